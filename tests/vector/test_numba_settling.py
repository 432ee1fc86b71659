import random

import numpy as np
import pytest
from numba import njit, prange
from numba.core.errors import TypingError

import studeval
from studeval import RulesError, StudevalError, TableError
from studeval.vector.numba import settle_scores
from support.batches import random_scores


def pay_each(put_in, high, low, live, percent, cap):
    payouts = np.empty(put_in.shape, np.int64)
    for row in prange(len(put_in)):
        payouts[row] = settle_scores(
            put_in[row], high[row], low[row], live[row], rake_percent=percent, rake_cap=cap
        )
    return payouts


in_turn, in_parallel = njit(pay_each), njit(parallel=True)(pay_each)


@pytest.mark.parametrize(
    ("percent", "cap"), [(0.0, 9), (4.1, 10**18), (0.07, 2**63 - 1), (100.0, 3)]
)
def test_it_pays_as_the_arrays_are_paid(percent, cap):
    for seats in 2, 5, 8:
        put_in, *rest = random_scores(random.Random(seats), 200, seats)
        arrays = put_in * 1000, *rest
        expected = studeval.settle_scores(*arrays, rake_percent=percent, rake_cap=cap)
        for pay in pay_each, in_turn, in_parallel:
            assert np.array_equal(pay(*arrays, percent, cap), expected)


def test_tuples_lists_no_lows_and_the_default_rake():
    @njit
    def paid():
        chips, high, live = (10, 30, 30), [9, 5, 5], (True, True, True)
        return settle_scores(chips, high, None, live), settle_scores(chips, high, None, live, 10)

    assert [each.tolist() for each in paid()] == [[30, 20, 20], [27, 18, 18]]


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"high": [1, 65_536]}, StudevalError, "seat 1: a score must be from 0 to 65,535"),
        ({"low": [-1, 0]}, StudevalError, "seat 0: a score must be from 0 to 65,535"),
        ({"high": [0, 0]}, TableError, "nobody in a pot has a hand"),
        ({"put_in": [5, -5]}, TableError, "seat 1: put_in must be at least 0"),
        ({"put_in": [2**61, 1]}, TableError, "total at most"),
        ({"live": [False, False]}, TableError, "every seat has folded"),
        ({"low": [0] * 9}, TableError, "an item for each"),
        ({"put_in": [5] * 9, "high": [1] * 9, "low": [1] * 9, "live": [True] * 9}, TableError, "8"),
        *(({"percent": bad}, RulesError, "rake_percent") for bad in (-1.0, np.nan, 10 / 3)),
        ({"cap": -1}, RulesError, "rake_cap"),
    ],
)
def test_bad_input_raises_or_in_parallel_pays_minus_1(changes, error, words):
    given = {"put_in": [5, 5], "high": [1, 2], "low": [0, 0], "live": [True, True]}
    given |= {"percent": 0.0, "cap": 0} | changes
    arguments = [np.array([item]) if type(item) is list else item for item in given.values()]
    with pytest.raises(error, match=words):
        in_turn(*arguments)
    assert set(in_parallel(*arguments).flat) == {-1}


def test_flags_must_be_bools():
    with pytest.raises(TypingError, match="live must be a row, list or tuple of bools"):
        njit(lambda: settle_scores((5, 5), (1, 2), None, (1, 1)))()
