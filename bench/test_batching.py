import ctypes
import random

import numpy as np
import pytest

from studeval import BettingTable, Hand, HandBatch, Rules
from workloads import STACKS, compiled_hands, play, record_actions, replay_actions

HANDS = 300_000


def test_rows(measure):
    """Only our calls are timed: the policy's actions are chosen beforehand, on a copy."""
    batch = HandBatch(Rules(), 6, 4096, seed=1)
    record_actions(batch, 60)  # until the rows are at all stages
    actions = record_actions(batch.copy(), 400)
    roll = random.Random(1).random
    turns = np.mean([len(play(Hand(Rules(), STACKS, seed), roll).moves) for seed in range(3000)])
    hands = actions.size / turns
    played = measure(lambda twin: replay_actions(twin, actions), hands, 15, setup=batch.copy)
    played.act(record_actions(played.copy(), 1)[0])
    for row, payoffs in enumerate(played.payoffs[:1000].tolist()):
        assert payoffs == list(played.hand(row).payoffs or [0] * 6)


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
