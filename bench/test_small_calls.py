"""Calls on one table's worth of cards, and evaluate_many at every size.

Each call is timed in the same way, as a function with no arguments, and `evaluate` is the unit.
"""

import sys
from pathlib import Path
from timeit import Timer

import numpy as np
import pytest

from studeval import Rules, evaluate_many, rank_board
from workloads import (
    PUT_IN,
    SMALL_CALLS,
    SMALL_DEAL,
    SMALL_ROWS,
    SMALL_VIEW,
    plain_equity,
    random_rows,
)

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import reference

HANDS = SMALL_ROWS.tolist()


def is_right(name, answer):
    """Compares with the plain references of the tests."""
    hand, paid = HANDS[0], reference.payouts(Rules(), PUT_IN, dict(enumerate(SMALL_DEAL.tolist())))
    match name.partition(",")[0]:
        case "evaluate":
            return answer == reference.score(hand)
        case "evaluate_many":
            return [*zip(*answer, strict=True)] == [*map(reference.score, HANDS[: len(answer[0])])]
        case "best_five":
            halves = enumerate(zip(answer, reference.score(hand), strict=True))
            return all(reference.score(five.cards)[at] == score for at, (five, score) in halves)
        case "rank_board":
            return answer > rank_board("As Kd Qh Jc")  # it has a pair
        case "parse_cards":
            return answer == tuple(hand)
        case "settle" | "settle_many":
            return np.ravel(answer).tolist() == paid[0]
        case "equity_many":
            return answer[0] == pytest.approx(
                plain_equity([[cards] for cards in SMALL_DEAL[:2, :3]]), abs=0.2
            )
    known = [[[card for card in cards if card is not None]] for cards in SMALL_VIEW.known_cards]
    return [player.equity for player in answer.players] == pytest.approx(
        plain_equity(known), abs=0.05
    )


def repeated(measure, call, units=1):
    timer = Timer(call)
    times = max(1, int(0.003 / timer.timeit(5) * 5))
    measure(lambda: timer.timeit(times), times * units, rounds=60)
    return call()


@pytest.mark.parametrize("name", SMALL_CALLS)
def test_call(measure, name):
    assert is_right(name, repeated(measure, SMALL_CALLS[name]))


@pytest.mark.parametrize("rows", [10**power for power in range(7)])
def test_rows_scored(measure, rows):
    """The same rows are scored each time, so those of a short run stay in the cache."""
    hands = random_rows(max(rows, 20))[:rows]
    high, low = repeated(measure, lambda: evaluate_many(hands), rows)
    assert [*zip(high[-50:], low[-50:], strict=True)] == [
        *map(reference.score, hands[-50:].tolist())
    ]
