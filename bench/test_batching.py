import ctypes
import random

import numpy as np
import pytest

from studeval import BettingTable, Hand, HandBatch, Rules, sim
from workloads import STACKS, compiled_hands, play, record_actions, replay_actions

HANDS = 300_000


def test_hand_action(measure):
    def work():
        roll = random.Random(1).random
        return sum(len(play(Hand(Rules(), STACKS, seed), roll).moves) for seed in range(2000))

    measure(work, work())


def measure_steps(measure, seats, size, observing=False, rules=None, stack=None):
    """Only our calls are timed: the policy's actions are chosen beforehand, on a copy."""
    batch = HandBatch(rules or Rules(), seats, size, seed=1, stack=stack)
    record_actions(batch, 60)  # until the rows are at all stages
    out = batch.observe() if observing else None
    actions = record_actions(batch.copy(), 1_600_000 // size)
    played = measure(
        lambda twin: replay_actions(twin, actions, out), actions.size, rounds=15, setup=batch.copy
    )
    played.act(record_actions(played.copy(), 1)[0])
    for row, payoffs in enumerate(played.payoffs[:1000].tolist()):
        hand = played.hand(row)
        assert payoffs == list(hand.payoffs or [0] * seats)
    for row in np.flatnonzero(~played.is_over)[:100] if observing else ():
        hand = played.hand(row)
        assert np.array_equal(played.observe(out)[row], sim.observe(hand.view(hand.actor)))


@pytest.mark.parametrize("size", [4096, 65_536])
def test_rows(measure, size):
    measure_steps(measure, 6, size)


@pytest.mark.parametrize("big_bets", [3, 15])
def test_short_stacks(measure, big_bets):
    """The stacks differ a little, so that there are side pots."""
    measure_steps(measure, 6, 4096, stack=big_bets * Rules().big_bet + np.arange(-15, 15, 5))


def test_no_cap(measure):
    measure_steps(measure, 6, 4096, rules=Rules(max_raises=None))


def test_rows_observed(measure):
    measure_steps(measure, 2, 4096, observing=True)


@pytest.fixture(scope="module")
def mean_pot():
    """Of the same policy on Hand, to within its error."""
    roll = random.Random(1).random
    pots = [play(Hand(Rules(), STACKS, seed), roll).pot for seed in range(8000)]
    return pytest.approx(np.mean(pots), abs=5 * np.std(pots) / len(pots) ** 0.5)


def test_hands_numba(measure, agree, mean_pot):
    table, whole_hands = BettingTable(Rules(), 6), compiled_hands()
    whole_hands(table, 1)
    pots, winnings = measure(lambda: whole_hands(table, HANDS), HANDS)
    agree("compiled hands", (pots, winnings))
    assert pots / HANDS == mean_pot


def test_hands_c(measure, agree, mean_pot, loops):
    totals = (ctypes.c_int64 * 2)()
    measure(lambda: loops.whole_hands(ctypes.c_uint64(HANDS), totals), HANDS)
    agree("compiled hands", tuple(totals))
    assert totals[0] / HANDS == mean_pot


def test_batch_memory(peak_memory, short):
    script = """
import numpy, studeval
batch = studeval.HandBatch(studeval.Rules(), 6, {}, seed=1)
for _ in range({}):
    batch.act(numpy.where(batch.legal[:, 1], 1, 3))
    batch.payoffs
    batch.deal()"""
    peak_memory("batch memory", script.format(4096, 250))
    peak_memory("batch memory, long", script.format(4096, 2500 if short else 25_000))
    peak_memory("batch memory, a row", script.format(1_000_000, 40), units=1_000_000)
