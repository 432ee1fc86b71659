"""Computes the payouts of an array of finished hands, from their cards or from their scores."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import table as core
from .._native.table import MOST_SETTLED
from .._util.checks import errors_about, whole_number
from ..cards import known
from ..errors import StudevalError, TableError
from ..scoring import parse_hand
from ..scoring.arrays import bool_array, int_array, narrowed
from ..scoring.many import Hands
from ..table.pots import called_chips, cut_pots
from ..table.rules import Rules, rules_or_default
from .betting_table import packed_table
from .deals import Deals, check_seats, live_seats

BEST_SCORE = 2**16 - 1

_PART_ROWS = 1 << 12  # rows converted at a time, so that they are still in cache when paid


def settle_many(
    put_in: ArrayLike,
    cards: Hands,
    live: ArrayLike,
    rules: Rules | None = None,
    community: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """Returns the (N, seats) payouts of N hands, exactly as `settle` would compute them.

    `put_in` is (N, seats) chips, `cards` is (N, seats, 7) with -1 for none, and `live` is
    (N, seats) bool. `community` is (N,), with -1 for none. A payout includes uncalled chips.
    Hands may also be text, with None for one that is not known.

    >>> low = parse_cards("As2d3h4c6dJhTs")
    >>> high = parse_cards("KsKdKh9c9dQs5c")
    >>> settle_many([[30, 30]], [[low, high]], [[True, True]]).tolist()
    [[30, 30]]
    """
    deals, chips = Deals(cards, live, community), int_array(put_in, "put_in")
    deals.check_shape(chips, "put_in")
    table = packed_table(rules_or_default(rules), deals.seats)
    payouts = np.empty(deals.shape, np.int64)
    for first in range(0, deals.rows, _PART_ROWS):
        rows = slice(first, first + _PART_ROWS)
        part = narrowed(chips[rows], np.int64)
        paid = core.settle_rows(deals.part(rows), table, part, payouts[rows])
        if paid < len(part):
            _refuse(deals, first + paid, chips[first + paid])
    return payouts


def settle_scores(
    put_in: ArrayLike,
    high: ArrayLike,
    low: ArrayLike | None,
    live: ArrayLike,
    *,
    rake_percent: float | Decimal | Fraction = 0,
    rake_cap: int | None = None,
) -> NDArray[np.int64]:
    """Returns the (N, seats) payouts of N hands of any game, from the scores of its players' hands.

    Each array has shape (N, seats). A score is from 0 to 65,535, where bigger wins and 0 is no
    hand. `low` may be None. Pots are paid as by `settle_many`, but odd chips go by position. If
    several players are in a pot and none of them has a hand, it raises `TableError`.

    In this example seat 0 is all-in for less than the others, and has the only low:

    >>> settle_scores([[10, 30, 30]], [[1, 9, 5]], [[7, 0, 0]], [[True] * 3]).tolist()
    [[15, 55, 0]]
    """
    chips, flags = int_array(put_in, "put_in"), bool_array(live, "live")
    halves = {"high": int_array(high, "high")}
    if low is not None:
        halves["low"] = int_array(low, "low")
    if chips.ndim != 2:
        raise TableError(f"put_in must have shape (N, seats), not {chips.shape}")
    check_seats(chips.shape[1])
    for name, array in (*halves.items(), ("live", flags)):
        if array.shape != chips.shape:
            shapes = f"{chips.shape}, as put_in does, not {array.shape}"
            raise TableError(f"{name} must have shape {shapes}")
    table = _table_with_rake(rake_percent, rake_cap)
    payouts = np.empty(chips.shape, np.int64)
    for first in range(0, len(chips), _PART_ROWS):
        rows = slice(first, first + _PART_ROWS)
        part, is_live = narrowed(chips[rows], np.int64), np.ascontiguousarray(flags[rows])
        highs = _scores(halves["high"], rows, "high")
        lows = None if low is None else _scores(halves["low"], rows, "low")
        paid = core.settle_scored_rows(table, part, highs, lows, is_live, payouts[rows])
        if paid < len(part):
            _refuse_pots(first + paid, chips[first + paid], is_live[paid], halves)
    return payouts


@lru_cache(typed=True)
def _table_with_rake(percent: float | Decimal | Fraction, cap: int | None) -> bytes:
    return packed_table(Rules(rake_percent=percent, rake_cap=cap), 2)  # only its rake is read


def _scores(scores: NDArray[Any], rows: slice, half: str) -> NDArray[np.uint16]:
    """Returns some rows of scores as C reads them, or raises if one is out of range."""
    part = scores[rows]
    if part.dtype != np.uint16 and (int(part.min()) < 0 or int(part.max()) > BEST_SCORE):
        for (row, seat), score in np.ndenumerate(part):
            whole_number(score, f"row {rows.start + row}, seat {seat}: {half}", 0, BEST_SCORE)
    return np.require(part, np.uint16, ["C", "A"])


def _refuse(deals: Deals, row: int, put_in: NDArray[Any]) -> NoReturn:
    """Raises the error that explains why C rejected this row of cards."""
    cards, live, community = deals.row(row)
    _check_chips(row, put_in.tolist())
    for seat in live if len(live) > 1 else ():
        with errors_about(f"row {row}, seat {seat}"):
            parse_hand(known([*cards[seat], community]))
    raise StudevalError(f"row {row} changed while it was being read")


def _refuse_pots(
    row: int, put_in: NDArray[Any], is_live: NDArray[np.bool_], halves: dict[str, NDArray[Any]]
) -> NoReturn:
    """Raises the error that explains why C rejected this row of scores."""
    live = live_seats(is_live, row)
    _check_chips(row, put_in.tolist())
    _, pots = cut_pots(called_chips(put_in.tolist()), live)
    for seats in *pots, tuple(live):
        if len(seats) > 1 and not any(half[row, list(seats)].any() for half in halves.values()):
            listed = ", ".join(f"seat {seat}" for seat in seats)
            raise TableError(f"row {row}: nobody in a pot has a hand: {listed} all score 0")
    raise StudevalError(f"row {row} changed while it was being read")


def _check_chips(row: int, put_in: list[int]) -> None:
    for seat, chips in enumerate(put_in):
        whole_number(chips, f"row {row}, seat {seat}: put_in", 0, error=TableError)
    if sum(put_in) > MOST_SETTLED:
        raise TableError(
            f"row {row}: put_in may total at most {MOST_SETTLED:,}: for more, use settle"
        )
