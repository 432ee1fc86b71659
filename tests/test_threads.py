"""Threads that share arguments and objects. These matter most on free-threaded Python."""

import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event

import numpy as np
import pytest

from studeval import (
    CardError,
    HandBatch,
    IllegalActionError,
    Matchup,
    Range,
    Rules,
    best_five,
    equity,
    evaluate,
    parse_cards,
    sim,
)
from support import random_rows, reference

ROWS = random_rows(2000).tolist()


def on_threads(work, count=4):
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, range(count)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_gil_stays_off():
    assert not sys._is_gil_enabled()


def test_scores_and_names_that_threads_ask_for_together():
    found = on_threads(lambda _: [(evaluate(row), best_five(row).high.name) for row in ROWS])
    assert found == [[(reference.score(row), best_five(row).high.name) for row in ROWS]] * 4


def test_a_list_may_change_while_it_is_being_read():
    """It is refused or read rightly, and no item is used after it has been freed."""
    first = ROWS[0]
    hand, done = list(first), Event()

    def work(thread):
        scores = set()
        while not thread and not done.is_set():
            hand[:] = [1000 + card for card in first] * 5  # new ints, in a new block of memory
            hand[:] = first
        for _ in range(20_000 if thread else 0):
            with suppress(CardError):
                scores.add(evaluate(hand))
                parse_cards(hand)
        done.set()
        return scores

    assert set.union(*on_threads(work, 3)) <= {reference.score(first)}


def test_threads_share_a_range_and_a_matchup():
    lows, matchup = Range("(LL)L:nopair"), Matchup(["7d4c5h2s", "9cKhQd3d"])

    def work(seed):
        shares = [equity([row[:3], lows], samples=300, seed=seed) for row in ROWS[:50]]
        return shares, matchup.shares(1, matchup.weights(0, lows)).tolist()

    assert on_threads(work) == list(map(work, range(4)))


def test_threads_that_play_one_batch_lose_no_chip():
    batch = HandBatch(Rules(max_raises=None), seats=4, size=64, seed=1, stack=90)

    def work(seed):
        rng = np.random.default_rng(seed)
        for _ in range(300):
            views, actions = batch.views(), np.zeros(batch.size, int)
            actions[views.rows] = sim.random_policy(views, rng)
            with suppress(IllegalActionError):  # another thread has moved the hands on
                batch.act(actions)
            batch.deal()

    on_threads(work)
    for row in range(batch.size):
        assert batch.hand(row).put_in == tuple(batch.put_in[row])
    assert ((batch.stacks + batch.put_in)[~batch.is_over] == 90).all()
