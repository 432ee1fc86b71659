"""Range against range: the linear sweep, and a dense product."""

import numpy as np
import pytest

from studeval import Matchup, evaluate_many, parse_cards

BOARDS = ["7d4c5h2s", "9cKhQd3d"]
HOLDINGS = 13_244
WEIGHTS = np.random.default_rng(1).random(HOLDINGS, np.float32)


@pytest.fixture(scope="module")
def matchup():
    return Matchup(BOARDS)


@pytest.fixture(scope="module")
def dense(matchup):
    """Seat 0's share for every pair of holdings, which takes 700 MB."""
    ours, theirs = (
        np.int32(
            evaluate_many(np.hstack([np.tile(parse_cards(board), (HOLDINGS, 1)), matchup.holdings]))
        )
        for board in BOARDS
    )
    sets = (1 << matchup.holdings.astype(np.int64)).sum(axis=1)
    shares = np.empty((HOLDINGS, HOLDINGS), np.float32)
    for row, own in enumerate(ours.T):
        high, low = (np.sign(own[:, None] - theirs) + 1) / 2
        fits = sets & sets[row] == 0
        shares[row] = np.where(own[1] | theirs[1], (high + low) / 2, high) * fits
    return shares


def test_shares(measure, matchup, dense):
    found = measure(lambda: matchup.shares(0, WEIGHTS), HOLDINGS, rounds=1000)
    assert found == pytest.approx(dense @ WEIGHTS, rel=1e-4, abs=1e-4)


def test_dense_product(measure, matchup, dense):
    found = measure(lambda: dense @ WEIGHTS, HOLDINGS)
    assert found == pytest.approx(matchup.shares(0, WEIGHTS), rel=1e-4, abs=1e-4)
