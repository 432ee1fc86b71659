import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from studeval import (
    Rules,
    RulesError,
    StudevalError,
    TableError,
    evaluate_many,
    settle_many,
    settle_scores,
)
from support import GAMES, random_rows, reference
from support.batches import random_scores


@pytest.mark.parametrize("seats", range(2, 9))
def test_random_pots_are_paid_as_the_plain_reference_pays_them(seats):
    rng = random.Random(seats)
    for has_lows in True, False:
        for percent, cap in (0, None), (4.1, None), (Fraction(100, 3), 7):
            rules = Rules(rake_percent=percent, rake_cap=cap)
            put_in, high, low, live = random_scores(rng, 150, seats, has_lows)
            lows = low if has_lows else None
            paid = settle_scores(put_in, high, lows, live, rake_percent=percent, rake_cap=cap)
            assert paid.tolist() == [
                reference.payouts_by_score(rules, *row)
                for row in zip(put_in.tolist(), high.tolist(), low.tolist(), live, strict=True)
            ]


@pytest.mark.parametrize("game", GAMES)
def test_scoring_and_then_settling_is_settle_many(game):
    rng, rules = np.random.default_rng(1), Rules(game=game, rake_percent=3)
    cards = random_rows(9000, 42).reshape(-1, 6, 7)
    put_in, live = rng.choice([7, 20, 31], (9000, 6)), rng.random((9000, 6)) < 0.6
    live[:, 2] = True
    high, low = evaluate_many(cards, game, live=live)
    expected = settle_many(put_in, cards, live, replace(rules, odd_chip="position"))
    for dtype in "u2", "i4", ">u8", object:
        arrays = [np.asfortranarray(array.astype(dtype)) for array in (put_in, high, low)]
        assert np.array_equal(settle_scores(*arrays, live, rake_percent=3), expected)
    assert settle_scores(put_in[:0], high[:0], None, live[:0]).shape == (0, 6)


def test_a_player_who_is_alone_in_a_pot_needs_no_hand():
    live = [[True, False, False], [True, True, False]]
    paid = settle_scores([[5, 5, 5], [9, 5, 9]], [[0, 9, 9], [0, 1, 9]], None, live)
    assert paid.tolist() == [[15, 0, 0], [8, 15, 0]]


@pytest.mark.parametrize(
    ("name", "row", "error", "words"),
    [
        (
            "high",
            [1, 65_536, 1],
            StudevalError,
            ", seat 1: high must be from 0 to 65,535, not 65,536",
        ),
        ("low", [0, 0, -1], StudevalError, ", seat 2: low must be from 0 to 65,535, not -1"),
        ("high", [0, 0, 0], TableError, ": nobody in a pot has a hand: seat 0, seat 1, seat 2 all"),
        ("high", [5, 0, 0], TableError, ": nobody in a pot has a hand: seat 1, seat 2 all"),
        ("put_in", [1, -1, 1], TableError, ", seat 1: put_in must be at least 0, not -1"),
        ("put_in", [2**63 - 1, 2**63 - 1, 4], TableError, ": put_in may total at most"),
        ("live", [False] * 3, TableError, ": every seat has folded"),
    ],
)
def test_a_bad_row_is_named(name, row, error, words):
    given = {"put_in": [10, 30, 30], "high": [1, 2, 3], "low": [0, 0, 0], "live": [True] * 3}
    arrays = {key: np.tile(value, (5000, 1)) for key, value in given.items()}
    arrays[name][4321] = row
    with pytest.raises(error, match=f"^row 4321{words}"):
        settle_scores(**arrays)


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"put_in": [5, 5]}, TableError, r"put_in must have shape \(N, seats\)"),
        ({"put_in": [[5] * 9]}, TableError, "not 9"),
        ({"low": [[1, 2, 3]]}, TableError, r"low must have shape \(1, 2\)"),
        ({"live": [True, True]}, TableError, "live must have shape"),
        ({"live": [[1, 1]]}, TypeError, "live must be bools"),
        ({"live": [[True, 1]]}, TypeError, "live must be bools"),
        ({"high": [[1.0, 2.0]]}, TypeError, "high must be integers"),
        ({"rake_percent": 101}, RulesError, "rake_percent"),
        ({"rake_cap": -1}, RulesError, "rake_cap"),
    ],
)
def test_bad_arguments_are_named(changes, error, words):
    given = {"put_in": [[5, 5]], "high": [[1, 2]], "low": None, "live": [[True, True]]}
    with pytest.raises(error, match=words):
        settle_scores(**given | changes)
