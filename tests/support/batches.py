"""Plays a HandBatch at random, and holds it to Hand."""

from collections import Counter

import numpy as np
import pytest

from studeval import Action, betting_key, sim
from support import random_stacks

ARRAYS = "actor legal street pot to_call is_over live put_in stacks payoffs cards community".split()  # noqa: SIM905
both_ways = pytest.mark.parametrize("stack", [None, 90], ids=["deep", "short"])


def state(batch):
    return [getattr(batch, name).tolist() for name in ARRAYS]


def played(batch, steps, seed=0, folding=0.3):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        batch.act(random_actions(batch, rng, folding))
    return batch


def called_down(batch):
    while not batch.is_over.all():
        batch.act(np.where(batch.legal[:, Action.BRING_IN], Action.BRING_IN, Action.CHECK_CALL))
    return batch


def random_actions(batch, rng, folding):
    weights = batch.legal * np.array([folding, 1, 0.6, 1, 1]) + 1e-300
    return (weights / rng.exponential(size=weights.shape)).argmax(axis=1)


def row_of(hand):
    seats = range(len(hand.stacks))
    return {
        "actor": -1 if hand.is_over else hand.actor,
        "legal": [action in hand.legal_actions() for action in Action],
        **{name: getattr(hand, name) for name in ("street", "pot", "to_call", "is_over")},
        "live": [seat in hand.live for seat in seats],
        "put_in": list(hand.put_in),
        "stacks": list(hand.stacks),
        "payoffs": list(hand.payoffs or [0 for _ in seats]),
        "cards": [[*cards, *[-1] * (7 - len(cards))] for cards in hand.cards],
        "community": -1 if hand.community is None else hand.community,
    }


def assert_rows_are(batch, hands):
    rows = list(map(row_of, hands))
    for name in rows[0] if rows else ():
        assert getattr(batch, name).tolist() == [row[name] for row in rows], name
    for vector, hand in zip(batch.observe(), hands, strict=True):
        assert np.array_equal(
            vector, 0 * vector if hand.is_over else sim.observe(hand.view(hand.actor))
        )
    assert_views_are(batch.views(), [hand.view(hand.actor) for hand in hands if not hand.is_over])


def assert_views_are(found, views):
    def padded(cards, length):
        return [*cards, *[-1] * (length - len(cards))]

    def wagers(view):
        raises = Action.BET_RAISE, Action.DOUBLE_BET
        made = Counter((seat, street) for street, seat, action, _ in view.moves if action in raises)
        return [[made[seat, street] for street in range(3, 8)] for seat in range(len(view.stacks))]

    expected = {
        "seat": lambda view: view.seat,
        "cards": lambda view: padded(view.cards, 7),
        "up_cards": lambda view: [padded(board, 4) for board in view.up_cards],
        "legal": lambda view: [action in view.legal for action in Action],
        "street": lambda view: view.street,
        "pot": lambda view: view.pot,
        "to_call": lambda view: view.to_call,
        "community": lambda view: -1 if view.community is None else view.community,
        "key": betting_key,
        "known_cards": lambda view: [
            padded([-1 if card is None else card for card in held], 7) for held in view.known_cards
        ],
        "raise_to": lambda view: view.raise_to or 0,
        "put_in": lambda view: list(view.put_in),
        "starting_stacks": lambda view: list(view.starting_stacks),
        "wagers": wagers,
        "bets": lambda view: list(view.bets),
        "stacks": lambda view: list(view.stacks),
        "live": lambda view: [seat in view.live for seat in range(len(view.stacks))],
    }
    for name, of in expected.items():
        assert getattr(found, name).tolist() == [of(view) for view in views], name
    assert found.observe().tolist() == [sim.observe(view).tolist() for view in views]


def stacks_by_row(rng, size, seats):
    return [random_stacks(rng, seats) for _ in range(size)]


def assert_batch_follows_hands(batch, rng, steps, new_stacks=False):
    """Each Hand is taken once, at the deal, and then plays by itself. Returns what came up."""
    hands, seen = list(map(batch.hand, range(batch.size))), Counter()
    generator, folding = np.random.default_rng(rng.getrandbits(32)), rng.choice([0.02, 0.1, 0.5])
    for step in range(steps):
        assert_rows_are(batch, hands)
        if step % 5 == 4:
            batch.deal(stacks_by_row(rng, batch.size, batch.seats) if new_stacks else None)
            for row, hand in enumerate(hands):
                if hand.is_over:
                    seen.update(kinds(hand))
                    hands[row] = batch.hand(row)
            assert [hand.events for hand in hands] == [
                batch.hand(r).events for r in range(len(hands))
            ]
        actions = random_actions(batch, generator, folding)
        batch.act(actions)
        for hand, action in zip(hands, actions, strict=True):
            if not hand.is_over:
                hand.act(action)
    return seen


def kinds(hand):
    yield from {action.name for _, _, action, _ in hand.moves}
    pot = hand.settlement.pots[-1]
    happened = {
        "community": hand.community is not None,
        "a spare seventh": len(hand.cards) == 8 and 7 in map(len, hand.cards[4:]),
        "rake": pot.rake,
        "side pot": len(hand.settlement.pots) > 1,
        "several side pots": len(hand.settlement.pots) > 2,
        "empty seat": 0 in hand.starting_stacks,
        "no betting": not hand.moves,
        "short bring-in": any(
            action is Action.BRING_IN and chips < hand.rules.bring_in
            for *_, action, chips in hand.moves
        ),
        "all-in with a community card": hand.community is not None
        and all(m[0] < 7 for m in hand.moves),
        "split": pot.high_winners and pot.low_winners,
        "tie": len(pot.high_winners) > 1 or len(pot.low_winners) > 1,
    }
    yield from (kind for kind, did in happened.items() if did)


def random_scores(rng, rows, seats, has_lows=True):
    """Returns put_in, high, low and live, with many ties and side pots. Everybody has a hand."""

    def drawn(choices):
        return np.array([rng.choices(choices, k=seats) for _ in range(rows)])

    low, live = drawn([0, 0, 1, 65_535]) * has_lows, drawn([True, True, False])
    live[np.arange(rows), [rng.randrange(seats) for _ in range(rows)]] = True
    high = np.maximum(drawn([0, 1, 2, 40_000, 65_535]), low == 0)
    return drawn([0, 3, 7, 20, 20, 20, 31]), high, low, live
