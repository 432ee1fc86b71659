import ctypes
import subprocess
import sys
import timeit
from zlib import crc32

import numba
import numpy as np
import pkrbot
import pytest
from llvmlite import binding
from phevaluator import _pheval, evaluate_cards

import studeval
from studeval.numba import evaluate
from workloads import random_rows

ROWS = 4_000_000
CALLS = 200_000


@pytest.fixture(scope="module")
def hands():
    return random_rows(ROWS)


def test_limit(measure, hands, loops):
    high, low = np.ones((2, ROWS), np.uint16)
    arguments = hands.ctypes, ctypes.c_size_t(ROWS), high.ctypes, low.ctypes
    measure(lambda: loops.limit_loop(*arguments), ROWS, rounds=60)
    assert low.view(np.uint8).sum(dtype=np.uint8) == hands.sum(dtype=np.uint8)


def test_plain_lookup(measure, hands, loops):
    rng = np.random.default_rng(1)
    keys = rng.integers(0, 2**64, 52, np.uint64)
    table = rng.integers(0, 2**32, 2**16, np.uint32)
    out = np.ones(ROWS, np.uint32)
    arguments = hands.ctypes, ctypes.c_size_t(ROWS), keys.ctypes, table.ctypes, out.ctypes
    measure(lambda: loops.plain_loop(*arguments), ROWS, rounds=60)
    assert out[-1] == table[sum(keys[hands[-1]].tolist()) % 2**64 >> 48]


@pytest.mark.parametrize("threads", [1, 2])
def test_batch(measure, agree, hands, threads):
    out = tuple(np.ones((2, ROWS), np.uint16))  # like the limit's, its output is already there
    measure(lambda: studeval.evaluate_many(hands, threads=threads, out=out), ROWS, rounds=60)
    agree("scores", crc32(np.array(out)))


def test_running_sum(measure, hands, loops):
    loops.all_hands.restype = ctypes.c_uint64
    mean = measure(loops.all_hands, 133_784_560, rounds=6) / 133_784_560
    assert mean == pytest.approx(np.sum(studeval.evaluate_many(hands), dtype=int) / ROWS, rel=0.003)


def calls(function, hands):
    """A bare loop of calls, over a thousand different hands."""
    names = {"function": function, "hands": hands}
    timer = timeit.Timer("for hand in hands: function(hand)", globals=names)
    return lambda: timer.timeit(CALLS // len(hands))


def test_evaluate(measure, hands):
    rows = hands[:1000].tolist()
    measure(calls(studeval.evaluate, rows), CALLS, rounds=30)
    assert [7463 - studeval.evaluate(row)[0] for row in rows] == [
        evaluate_cards(*row) for row in rows
    ]


def test_pkrbot(measure, hands):
    deck = [pkrbot.Card(studeval.format_cards(card)) for card in range(52)]
    theirs = [[deck[card] for card in hand] for hand in hands[:1000]]
    measure(calls(pkrbot.evaluate, theirs), CALLS, rounds=30)
    # Its scale is another, so it is the order of the hands that must be the same.
    scales = [*map(pkrbot.evaluate, theirs)], studeval.evaluate_many(hands[:1000])[0]
    assert np.array_equal(*(np.unique(scale, return_inverse=True)[1] for scale in scales))


def test_numba(measure, hands):
    @numba.njit(nogil=True)
    def total(rows):
        both = 0
        for index in range(len(rows)):
            high, low = evaluate(rows[index])
            both += high + low
        return both

    assert total(hands) == np.sum(studeval.evaluate_many(hands), dtype=int)
    measure(lambda: total(hands), ROWS)


def test_numba_with_a_variable_game(measure, hands):
    @numba.njit(nogil=True)
    def total(rows, game):
        both = 0
        for index in range(len(rows)):
            high, low = evaluate(rows[index], game)
            both += high + low
        return both

    assert total(hands, "stud8") == np.sum(studeval.evaluate_many(hands), dtype=int)
    measure(lambda: total(hands, "stud8"), ROWS)


def test_numba_phevaluator(measure, hands):
    binding.load_library_permanently(_pheval.__file__)
    rank = numba.types.ExternalFunction("evaluate_7cards", numba.intc(*[numba.intc] * 7))

    @numba.njit(nogil=True)
    def total(rows):
        highs = 0
        for index in range(len(rows)):
            row = rows[index]
            highs += 7463 - rank(row[0], row[1], row[2], row[3], row[4], row[5], row[6])
        return highs

    assert total(hands) == studeval.evaluate_many(hands)[0].sum(dtype=int)
    measure(lambda: total(hands), ROWS)


@pytest.mark.parametrize("module", ["studeval", "numpy"])
def test_import(measure, module):
    """A whole process is timed, so both sides carry the interpreter's own start."""
    measure(lambda: subprocess.check_call([sys.executable, "-I", "-c", f"import {module}"]))
