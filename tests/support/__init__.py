"""Helpers that several test files use."""

import json
import subprocess
import sys
from itertools import compress
from pathlib import Path

import numpy as np
import pytest

from studeval import Action, Hand, Rules
from studeval.games import GAMES as GAMES
from studeval.table.rules import CHOICES

ROOT = Path(__file__).parents[2]

# Other people's records, which are not part of the project.
REAL_HANDS = ROOT.parent / "shared" / "hands"
REAL_FOLDERS = [REAL_HANDS / "phh", REAL_HANDS / "pokerstars"]
needs_real_hands = pytest.mark.skipif(not REAL_HANDS.is_dir(), reason="no ../shared/hands")


def cases(name):
    rows = json.loads((ROOT / "tests" / "cases" / f"{name}.json").read_text())
    return pytest.mark.parametrize("case", rows, ids=[row["why"] for row in rows])


def random_rows(count, width=7, seed=0):
    decks = np.tile(np.arange(52, dtype=np.uint8), (count, 1))
    return np.random.default_rng(seed).permuted(decks, axis=1)[:, :width].copy()


def random_rules(rng):
    small = rng.choice([2, 3, 4, 10, 11])
    return Rules(
        small_bet=small,
        big_bet=small * rng.choice([1, 2, 2, 3]),
        ante=rng.choice([0, 1, 3]),
        bring_in=rng.randrange(1, small),
        max_raises=rng.choice([0, 1, 3, 4, None]),
        rake_percent=rng.choice([0, 0, 5, 4.1, 100]),
        rake_cap=rng.choice([None, 0, 3]),
        **{name: rng.choice(values) for name, values in CHOICES.items()},
    )


def chi_square_z(counts, cells):
    expected = sum(counts.values()) / cells
    chi = sum(count**2 for count in counts.values()) / expected - sum(counts.values())
    return (chi - (cells - 1)) / (2 * (cells - 1)) ** 0.5


def random_stacks(rng, seats):
    """Unequal and often very short, with some seats empty. At least two have chips."""
    deepest = rng.choice([4, 15, 40, 300])
    stacks = [rng.randint(1, rng.choice([deepest, deepest, 300])) for _ in range(seats)]
    for seat in rng.sample(range(seats), rng.choice([0, 0, 0, rng.randrange(seats - 1)])):
        stacks[seat] = 0
    return stacks


def random_hand(rng):
    """Any rules, any number of seats, and often very short stacks."""
    return Hand(random_rules(rng), random_stacks(rng, rng.randint(2, 8)), rng)


def dealt_in(hand, by_seat):
    """Leaves out the empty seats, as PHH does."""
    return tuple(compress(by_seat, hand.starting_stacks))


def choose(hand, rng, folding=0.1):
    legal = hand.legal_actions()
    return rng.choices(legal, [folding if action is Action.FOLD else 1 for action in legal])[0]


def step(hand, rng, deck, folding=0.1):
    """Does whatever the hand is waiting for. A LiveHand is dealt in any order, and may muck."""
    due = getattr(hand, "due", None)
    if not due:
        hand.act(choose(hand, rng, folding), hand.actor)
    elif due.kind == "cards":
        seat = rng.choice([seat for seat in hand.live if len(hand.cards[seat]) < hand.street])
        hand.deal(seat, [deck.pop() for _ in range(hand.street - len(hand.cards[seat]))])
    elif due.kind == "community":
        hand.deal_community(deck.pop())
    else:
        rng.choice([hand.show, hand.muck])(due.seat)


def play_out(hand, rng):
    folding = rng.choice([0.01, 0.1, 0.6])
    while not hand.is_over:
        hand.act(choose(hand, rng, folding))
    return hand


def call_down(hand):
    while not hand.is_over:
        hand.act(Action.BRING_IN if Action.BRING_IN in hand.legal_actions() else Action.CHECK_CALL)
    return hand


def play(hand, *actions):
    for action in actions:
        hand.act(Action[action])
    return hand


def studeval(*arguments, stdin="", **options):
    """Runs the command line in a process of its own."""
    command = [sys.executable, "-I", "-m", "studeval", *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", **options)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def ctrl_c_ends(call):
    """Whether a call that would take minutes gives way to an interrupt."""
    script = f"""
import _thread, signal, threading, numpy, studeval
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.5, _thread.interrupt_main).start()
{call}"""
    result = subprocess.run([sys.executable, "-I", "-c", script], capture_output=True, timeout=30)
    return b"KeyboardInterrupt" in result.stderr
