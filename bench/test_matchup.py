"""Range against range: the linear sweep, a dense product, and exact equity."""

import runpy
from pathlib import Path

import numpy as np
import pytest

from studeval import Matchup, Rules, equity, evaluate_many, parse_cards

BOARDS = ["7d4c5h2s", "9cKhQd3d"]
HOLDINGS = 13_244
WEIGHTS = np.random.default_rng(1).random(HOLDINGS, np.float32)
RANGES = {
    "any": ("(xx){}", "(xx){}"),
    "conditions": ("(xx){}:4low", "(xx){}:pair"),
    "weights": ("(xx){0}:no4flush, (AA){0}@0.3", "(xx){}:notrips+"),
}


@pytest.fixture(scope="module")
def matchup():
    return Matchup(BOARDS)


@pytest.fixture(scope="module")
def dense(matchup):
    """Seat 0's share for every pair of holdings, which takes 700 MB, and the unblocked sums."""
    ours, theirs = (
        np.int32(
            evaluate_many(np.hstack([np.tile(parse_cards(board), (HOLDINGS, 1)), matchup.holdings]))
        )
        for board in BOARDS
    )
    sets = (1 << matchup.holdings.astype(np.int64)).sum(axis=1)
    shares, met = np.empty((HOLDINGS, HOLDINGS), np.float32), np.empty(HOLDINGS)
    for row, own in enumerate(ours.T):
        high, low = (np.sign(own[:, None] - theirs) + 1) / 2
        fits = sets & sets[row] == 0
        shares[row], met[row] = (
            np.where(own[1] | theirs[1], (high + low) / 2, high) * fits,
            WEIGHTS @ fits,
        )
    return shares, met


def test_shares(measure, matchup, dense):
    found = measure(lambda: matchup.shares(0, WEIGHTS), HOLDINGS, rounds=1000)
    assert found == pytest.approx(dense[0] @ WEIGHTS, rel=1e-4, abs=1e-4)


def test_unblocked(measure, matchup, dense):
    found = measure(lambda: matchup.unblocked(WEIGHTS), HOLDINGS, rounds=1000)
    assert found == pytest.approx(dense[1], rel=1e-4)


def test_dense_product(measure, matchup, dense):
    found = measure(lambda: dense[0] @ WEIGHTS, HOLDINGS)
    assert found == pytest.approx(matchup.shares(0, WEIGHTS), rel=1e-4, abs=1e-4)


@pytest.mark.parametrize("kind", RANGES)
@pytest.mark.parametrize("street", [5, 6])
def test_two_ranges(measure, street, kind):
    boards = [board[: 2 * (street - 2)] for board in BOARDS]
    hands = [text.format(board) for text, board in zip(RANGES[kind], boards, strict=True)]
    result = measure(lambda: equity(hands), rounds=15)
    rough = equity(hands, method="sample", seed=1).players[0]
    assert result.exact
    assert result.players[0].equity == pytest.approx(rough.equity, abs=5 * rough.std_error)


@pytest.mark.parametrize(("street", "target"), [(7, 0.0005), (6, 0.005)])
def test_solving(measure, street, target):
    example = runpy.run_path(Path(__file__).parents[1] / "examples" / "solve.py")
    spot = example["BOARDS"], example["RANGES"], example["POT"], street, Rules()
    assert measure(lambda: example["Solver"](*spot).solve(target), rounds=3)[0] <= target
