"""Lets `@njit` code pay one hand from its scores."""

from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable
from numpy.typing import ArrayLike, NDArray

from .._native import struct_layout
from .._native.table import MOST_SETTLED
from ..cards import MOST_SEATS
from ..errors import RulesError, StudevalError, TableError
from ..numba.calls import c_function
from ..numba.guard import can_raise
from . import settling
from .numba_types import zeroed
from .settling import BEST_SCORE

_MOST_PLACES = 12  # a float holds a percentage with this many decimals exactly enough to find them

# The arguments of the C function. Its first is `house`, so that is the record's own address.
_ARGUMENTS = np.dtype(
    [
        ("house", struct_layout("studeval_house")),
        ("put_in", np.int64, MOST_SEATS),
        ("high", np.uint16, MOST_SEATS),
        ("low", np.uint16, MOST_SEATS),
        ("live", np.uint8, MOST_SEATS),
    ],
    align=True,
)
_arguments = zeroed(_ARGUMENTS)
_c_settle = c_function(
    "studeval_settle_scored_rows",
    types.uintp(from_dtype(_ARGUMENTS), types.uintp, types.uintp, *[types.voidptr] * 5),
)

# What can be wrong, as an index into the messages. A bad score or amount has one for each seat.
_BAD_RAKE, _BAD_SEATS, _NOBODY_LIVE, _NO_HAND, _BAD_CHIPS = range(1, 6)
_BAD_SCORE = _BAD_CHIPS + MOST_SEATS
_MESSAGES = (
    "",
    f"rake_percent must be from 0 to 100, with at most {_MOST_PLACES} decimal places, "
    "and rake_cap must be at least 0",
    f"put_in, high, low and live must have an item for each of 2 to {MOST_SEATS} seats",
    "every seat has folded, and somebody must take the pot",
    "nobody in a pot has a hand: its players all score 0",
    *(f"seat {n}: put_in must be at least 0, and total at most 2^61" for n in range(MOST_SEATS)),
    *(f"seat {n}: a score must be from 0 to {BEST_SCORE:,}" for n in range(MOST_SEATS)),
)


def settle_scores(
    put_in: ArrayLike,
    high: ArrayLike,
    low: ArrayLike | None,
    live: ArrayLike,
    rake_percent: float = 0,
    rake_cap: int | None = None,
) -> NDArray[np.int64]:
    """Like `studeval.settle_scores`, but pays one hand, and works in `@njit` code.

    Each of `put_in`, `high`, `low` and `live` is a row, list or tuple with an item for each seat,
    and `low` may be None. It returns an array of each seat's payout. Where numba could lose an
    exception, as in `parallel=True` code, bad input makes every payout -1.
    """
    rows: Any = [None if row is None else [row] for row in (put_in, high, low, live)]
    payouts = settling.settle_scores(*rows, rake_percent=rake_percent, rake_cap=rake_cap)
    return payouts.reshape(-1)


@register_jitable
def _set_rake(house: Any, percent: Any, cap: Any) -> bool:
    """Reads the percentage as its decimal text, as `Rules` does. Returns whether it could."""
    house.rake_cap = MOST_SETTLED if cap is None or cap > MOST_SETTLED else cap
    scale = 1
    for _ in range(_MOST_PLACES + 1 if 0 <= percent <= 100 else 0):
        house.rake_numerator, house.rake_denominator = round(percent * scale), 100 * scale
        if type(percent)(house.rake_numerator / scale) == percent:
            return bool(house.rake_cap >= 0)
        scale *= 10
    return False


@register_jitable
def _pay(put_in: Any, high: Any, low: Any, live: Any, percent: Any, cap: Any, out: Any) -> int:
    """Fills `out` and returns 0, or else returns what is wrong."""
    seats, given = len(put_in), _arguments()
    if not 2 <= seats <= MOST_SEATS or len(high) != seats or len(live) != seats:
        return _BAD_SEATS
    if (seats if low is None else len(low)) != seats:
        return _BAD_SEATS
    if not _set_rake(given.house, percent, cap):
        return _BAD_RAKE
    room = np.int64(MOST_SETTLED)
    for seat in range(seats):
        amount, its_low = np.int64(put_in[seat]), 0 if low is None else np.int64(low[seat])
        if not 0 <= amount <= room:
            return _BAD_CHIPS + seat
        if not (0 <= high[seat] <= BEST_SCORE and 0 <= its_low <= BEST_SCORE):
            return _BAD_SCORE + seat
        room -= amount
        given.put_in[seat], given.live[seat] = amount, live[seat]
        given.high[seat], given.low[seat] = high[seat], its_low
    chips, highs, lows = given.put_in.ctypes, given.high.ctypes, given.low.ctypes
    is_paid = _c_settle(given, 1, seats, chips, highs, lows, given.live.ctypes, out.ctypes)
    return 0 if is_paid else _NO_HAND if given.live.any() else _NOBODY_LIVE


@register_jitable
def _paid(
    put_in: Any, high: Any, low: Any, live: Any, percent: Any, cap: Any, may_raise: bool
) -> Any:
    payouts = np.empty(len(put_in), np.int64)
    fault = _pay(put_in, high, low, live, percent, cap, payouts)
    if fault and may_raise:
        if fault == _BAD_RAKE:
            raise RulesError(_MESSAGES[fault])
        if fault >= _BAD_SCORE:
            raise StudevalError(_MESSAGES[fault])
        raise TableError(_MESSAGES[fault])
    if fault:
        payouts[:] = -1
    return payouts


def _check(row: Any, name: str, kind: type, items: str) -> None:
    if getattr(row, "ndim", 1) != 1 or not isinstance(getattr(row, "dtype", None), kind):
        raise TypingError(f"{name} must be a row, list or tuple of {items} of one type, not {row}")


@overload(settle_scores, inline="always")
def _settle_scores(
    put_in: Any, high: Any, low: Any, live: Any, rake_percent: Any = 0, rake_cap: Any = None
) -> Any:
    def implementation(
        put_in: Any, high: Any, low: Any, live: Any, rake_percent: Any = 0, rake_cap: Any = None
    ) -> Any:
        return _paid(put_in, high, low, live, rake_percent, rake_cap, can_raise())

    _check(put_in, "put_in", types.Integer, "ints")
    _check(high, "high", types.Integer, "ints")
    _check(high if low == types.none else low, "low", types.Integer, "ints")
    _check(live, "live", types.Boolean, "bools")
    if isinstance(rake_cap, types.Float):
        raise TypingError(f"rake_cap must be an int or None, not {rake_cap}")
    return implementation
