import random
import tracemalloc
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from studeval import CardError, HandBatch, Rules, TableError, parse_cards, settle, settle_many
from support import cases, random_rows, random_rules, reference
from support.batches import random_actions


def showdowns(rng, rows, seats, chips):
    """Few ranks make for many ties. Some hands are short, and folded ones may be anything."""
    cards, live = np.full((rows, seats, 7), -1), np.zeros((rows, seats), bool)
    community = np.full(rows, -1)
    for row in range(rows):
        deck = sorted(range(52), key=lambda card: -rng.random() - (not 24 <= card < 48))[::-1]
        live[row, rng.sample(range(seats), rng.randint(1, seats))] = True
        has_community = live[row].sum() == 8 or rng.random() < 0.2
        community[row] = deck.pop() if has_community else -1
        for seat in np.argsort(~live[row]):
            size = (
                rng.choice([7, 7, 7, 6, 5]) - has_community if live[row, seat] else rng.randrange(7)
            )
            for place in rng.sample(range(7), min(size, len(deck))):
                cards[row, seat, place] = deck.pop()
    put_in = np.array([[rng.choice(chips) for _ in range(seats)] for _ in range(rows)])
    return put_in, cards, live, community


def hands_of(cards, live):
    return {seat: cards[seat][cards[seat] >= 0].tolist() for seat in np.flatnonzero(live).tolist()}


@cases("settle")
def test_known_payouts(case):
    hands = [parse_cards(hand or "") for hand in case["hands"]]
    cards = [[*hand, *[-1] * (7 - len(hand))] for hand in hands]
    live = [hand is not None for hand in case["hands"]]
    paid = settle_many([case["put_in"]], [cards], [live], Rules(**case["rules"]))
    assert paid.tolist() == [case["payouts"]]


@pytest.mark.parametrize("scale", [1, 10**16 // 7])
def test_random_pots_under_every_option_are_paid_as_settle_pays_them(scale):
    rng, odd_chips = random.Random(1), 0
    for _ in range(120):
        rules, seats = random_rules(rng), rng.randint(2, 8)
        percent = rng.choice([rules.rake_percent, 10 / 3, 0.1 + 0.2, 1e-19, Fraction(200, 3)])
        rules = replace(rules, rake_percent=percent)
        chips = [amount * scale for amount in (0, 3, 7, 7, 20, 20, 31)]
        put_in, cards, live, community = showdowns(rng, 40, seats, chips)
        for row, paid in enumerate(settle_many(put_in, cards, live, rules, community).tolist()):
            hands, shared = hands_of(cards[row], live[row]), int(community[row])
            shared = None if shared < 0 else shared
            expected = settle(put_in[row], map(hands.get, range(seats)), rules, shared)
            assert tuple(paid) == expected.payouts
            if scale == 1 and row < 5:
                assert paid == reference.payouts(rules, put_in[row].tolist(), hands, shared)[0]
            for pot in expected.pots:
                odd_chips += len({(a.half, a.chips) for a in pot.awards}) > len(
                    {a.half for a in pot.awards}
                )
    assert odd_chips > 20


def test_a_batch_s_arrays_fit_as_they_are():
    rules, rng = Rules(rake_percent=5), np.random.default_rng(1)
    batch = HandBatch(rules, 8, 5000, seed=1)
    while not batch.is_over.all():
        batch.act(random_actions(batch, rng, 0.05))
    paid = settle_many(batch.put_in, batch.cards, batch.live, rules, batch.community)
    assert np.array_equal(paid - batch.put_in, batch.payoffs)
    assert 0 < (batch.community >= 0).sum() < 5000


def table(rows=5000):
    cards = random_rows(rows, 21).reshape(rows, 3, 7).astype(int)
    return {"put_in": np.full((rows, 3), 5), "cards": cards, "live": np.ones((rows, 3), bool)}


def test_any_integers_and_strides():
    given = table()
    expected = settle_many(**given)
    for kind in ("u1", "i2", ">i4", "u8", object):
        other = {name: np.asfortranarray(given[name].astype(kind)) for name in ("put_in", "cards")}
        assert np.array_equal(settle_many(**given | other), expected)
    assert np.array_equal(settle_many(*(array[::-2] for array in given.values())), expected[::-2])
    assert settle_many(*(array[:0] for array in given.values())).shape == (0, 3)


@pytest.mark.parametrize(
    ("name", "index", "value", "error", "words"),
    [
        *(
            ("cards", (1, 3), card, CardError, f", seat 1: card {card} ")
            for card in (52, -2, 256, 255, 2**32)
        ),
        ("cards", (2, slice(2, 4)), 51, CardError, "(, seat 2)?: duplicate card As"),
        (
            "cards",
            (slice(0, 3, 2), 0),
            51,
            CardError,
            ".*duplicate card As: in seat 0 and in seat 2",
        ),
        ("cards", (2, slice(2, 5)), 51, CardError, "(, seat 2)?: duplicate card As"),
        ("cards", (1, slice(3)), -1, CardError, ", seat 1: a hand has 5 to 7 cards, not 4"),
        ("community", (), 51, CardError, ", seat 0: a hand has 5 to 7 cards, not 8"),
        ("community", (), 20, CardError, ": duplicate card 7c: in seat 2 and in the community"),
        ("community", (), 52, CardError, ", the community card: card 52"),
        ("put_in", (2,), -1, TableError, ", seat 2: put_in must be at least 0"),
        ("put_in", (), 2**62, TableError, ": put_in may total at most"),
        ("put_in", (), 2**63 - 1, TableError, ": put_in may total at most"),
        ("live", (), False, TableError, ": every seat has folded"),
    ],
)
def test_a_bad_row_is_named_with_its_seat(name, index, value, error, words):
    given = table() | {"community": np.full(5000, -1)}
    given["cards"][4321] = np.arange(21).reshape(3, 7)
    given[name][4321, *index] = value
    with pytest.raises(error, match=f"^row 4321{words}"):
        settle_many(**given)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"put_in": np.ones((2, 3))}, TypeError, "put_in must be integers, not float64"),
        ({"put_in": [[1, 1, 1], [1, True, 1]]}, TypeError, "row 1, seat 1: put_in"),
        ({"put_in": [[1, 1, 1], [1, 2**64, 1]]}, TableError, "row 1: put_in may total"),
        ({"put_in": np.full((2, 3), 2**63, "u8")}, TableError, "row 0: put_in may total"),
        ({"put_in": np.ones((2, 4), int)}, TableError, r"put_in must have shape \(2, 3\)"),
        ({"live": np.ones((2, 3), int)}, TypeError, "live must be bools"),
        ({"live": np.ones(3, bool)}, TableError, "live must have shape"),
        ({"live": np.ma.array(np.ones((2, 3), bool), mask=True)}, TypeError, "masked"),
        ({"cards": np.ones((2, 21), int)}, CardError, "cards must have shape"),
        ({"cards": np.ones((2, 9, 5), int)}, TableError, "not 9"),
        ({"community": [1]}, CardError, r"community must have shape \(2,\)"),
        ({"rules": "razz"}, TypeError, "Rules"),
    ],
)
def test_bad_arrays_are_named(changes, error, words):
    with pytest.raises(error, match=words):
        settle_many(**table(2) | changes)


def test_memory_is_the_output_and_a_bounded_buffer():
    given = {name: np.concatenate([array] * 60)[::2] for name, array in table().items()}
    tracemalloc.start()
    size = settle_many(**given).nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size + 500_000
