"""`settle_many`, which computes the payouts of an array of finished hands."""

from __future__ import annotations

from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import int_array, narrowed
from .._checks import about, whole_number
from .._native import table as core
from .._native.table import MOST_SETTLED
from ..cards import known
from ..errors import TableError
from ..evaluator import parse_hand
from ..table.rules import Rules, rules_or_default
from .betting_table import packed_table
from .deals import Deals

_PART_ROWS = 1 << 11  # rows converted at a time, so that they are still in cache when paid


def settle_many(
    put_in: ArrayLike,
    cards: ArrayLike,
    live: ArrayLike,
    rules: Rules | None = None,
    community: ArrayLike | None = None,
) -> NDArray[np.int64]:
    """Returns the (N, seats) payouts of N hands, exactly as `settle` would compute them.

    `put_in` is (N, seats) chips, `cards` is (N, seats, 7) with -1 for none, and `live` is
    (N, seats) bool. `community` is (N,), with -1 for none. A payout includes uncalled chips.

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


def _refuse(deals: Deals, row: int, put_in: NDArray[Any]) -> NoReturn:
    """Raises the error that explains why C rejected this row."""
    cards, live, community = deals.row(row)
    for seat, chips in enumerate(put_in.tolist()):
        whole_number(chips, f"row {row}, seat {seat}: put_in", 0, error=TableError)
    for seat in live if len(live) > 1 else ():
        with about(f"row {row}, seat {seat}"):
            parse_hand(known([*cards[seat], community]))
    raise TableError(f"row {row}: put_in may total at most {MOST_SETTLED:,}: for more, use settle")
