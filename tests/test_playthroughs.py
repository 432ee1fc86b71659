"""Whole hands, told turn by turn as text that can be read against a rule book.

After a change that is meant, write them again with `python tests/test_playthroughs.py`, and read
the difference.
"""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

from studeval import Action, Hand, Rules, format_cards, sim

FOLDER = Path(__file__).with_name("playthroughs")
LETTERS = dict(zip("fcrid", Action, strict=True))
# Rules, stacks, cards, and the actions of each street.
PLAYTHROUGHS = {
    "stud8-quartered": (
        Rules(),
        [200, 200, 200],
        ["Ac2d3h4s6cKdKh", "As2c4h3d6dQdQh", "9c9d8hTsJc5s7c"],
        "ircc rcc crcc ccc rrcc",
    ),
    "stud-double-bet": (
        Rules.preset("home", game="stud"),
        [200, 200],
        ["7c2dKsKc4h9s3c", "AsAd5c8d5dJh5h"],
        "irc drc cc rf",
    ),
    "razz-all-in-with-rake": (
        Rules(game="razz", rake_percent=5, rake_cap=4),
        [16, 45, 200, 200],
        ["As2s3d4c5cKdKh", "2c4d6h7sQcQd9s", "3c5d8h9dTcJcJd", "KsKcQh"],
        "ircrfcc rrc rc",
    ),
    "stud8-community-card": (
        Rules.preset("wsop"),
        [1, 1, 1, 1, 1, 1, 99, 99],
        [],
        "ic cc cc cc rc",
    ),
}


def told(event):
    def spelt(name, value):
        if name in ("down", "up", "card", "cards"):
            return format_cards(value) or "-"
        if name == "award":
            hands = " and ".join(five.name for five in value.hands) or "no cards"
            return f"{value.chips} to seat {value.seat}, {value.half}, with {hands}"
        return getattr(value, "name", value)

    parts = (f"{f.name}={spelt(f.name, getattr(event, f.name))}" for f in fields(event))
    return f"{type(event).__name__} {' '.join(parts)}"


def seen(view):
    vector = sim.observe(view)
    yield f"    seat {view.seat} sees {' '.join(map(format_cards, view.known_cards))}"
    yield f"    pot {view.pot}, stacks {view.stacks}, to call {view.to_call}"
    yield f"    may {[action.name for action in view.legal]}, raising to {view.raise_to}"
    yield f"    observes {' '.join(f'{at}={vector[at]:.4g}' for at in np.flatnonzero(vector))}"


def playthrough(name):
    rules, stacks, cards, streets = PLAYTHROUGHS[name]
    hand = Hand(rules, stacks, 1, cards)
    lines = [str(rules), f"stacks {stacks}", *map(told, hand.events)]
    for street in streets.split():
        for turn, letter in enumerate(street, 1):
            if turn == len(street):
                lines += seen(hand.view(hand.actor))
            count = len(hand.events)
            hand.act(LETTERS[letter])
            lines += map(told, hand.events[count:])
    return "\n".join([*lines, *seen(hand.view(0)), f"payoffs {hand.payoffs}", ""])


@pytest.mark.parametrize("name", PLAYTHROUGHS)
def test_a_hand_is_told_as_it_was(name):
    assert playthrough(name) == (FOLDER / f"{name}.txt").read_text("utf-8")


if __name__ == "__main__":
    for name in PLAYTHROUGHS:
        (FOLDER / f"{name}.txt").write_text(playthrough(name), "utf-8")
