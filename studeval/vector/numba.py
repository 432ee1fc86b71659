"""Compiled hands for numba. Once this module is imported, `@njit` code can call `deal`.

A compiled hand is immutable: `after` returns the next one, and assigning a hand copies it.
docs/batch.md lists its attributes and methods.
"""

from typing import Any

import numpy as np
from numba import literal_unroll, types
from numba.core.errors import TypingError
from numba.extending import overload, overload_attribute, overload_method, register_jitable

from .._native.table import ACTIONS
from ..cards import DECK, DOWN_CARDS, MOST_SEATS
from ..errors import CardError, EquityError, IllegalActionError, TableError
from ..numba import check_row
from ..numba.calls import c_function
from ..numba.guard import can_raise, guard
from .betting_table import BettingTable
from .numba_settling import settle_scores
from .numba_types import (
    RECORD,
    TABLE,
    HandType,
    TableType,
    ViewsType,
    blank_play,
    by_seat,
    hand_from,
    play_at,
    play_of,
    scratch,
    table_record,
)

__all__ = ["deal", "settle_scores"]

_INLINED = {"forceinline": True}  # a call that is not inlined copies the hand two more times


def deal(table: BettingTable, seed: int, stacks: Any = None) -> Any:
    """In `@njit` code, returns a new hand. Consecutive seeds give unrelated deals.

    `stacks` is a row or tuple with the chips of each seat, where 0 is an empty seat. By default
    every seat has `table.stack`.

    The hand is a value that never changes. `hand.after(action)` returns the next one, and
    `after_if_legal` is the same for `parallel=True` code. A hand has `actor`, `street`, `pot`,
    `to_call`, `is_over`, `community`, `put_in`, `bets`, `stacks`, `payoffs`, `key`,
    `is_legal(action)`, `is_live(seat)`, `card(seat, nth)`, `resample(seat, seed, known=None)` and
    `equity(seat, samples, seed)`. A `Hand` that is passed to an `@njit` function arrives as such a
    hand. A `ViewBatch` has `len(views)` there, and `views.resample(i, seed)` returns a hand.
    """
    raise TypeError("deal works only in @njit code: in Python, use Hand or HandBatch")


def _c(name: str, result: Any, *arguments: Any) -> Any:
    """Declares a function of studeval.h whose first two arguments are a table and a hand."""
    return c_function(name, result(TABLE, RECORD, *arguments))


_c_deal = _c("studeval_deal", types.void, types.uint64)
_c_deal_with_stacks = _c("studeval_deal_with_stacks", types.intc, types.uint64, types.voidptr)
_c_act = _c("studeval_act", types.intc, types.int64)
_c_payoffs = _c("studeval_payoffs", types.void, types.voidptr)
_c_stacks = _c("studeval_stacks", types.void, types.voidptr)
_c_resample = _c("studeval_resample", types.intc, types.int64, types.uint64)
_c_resample_with_known = _c(
    "studeval_resample_with_known", types.intc, types.int64, types.uint64, types.voidptr
)
_c_equity = _c("studeval_equity", types.intc, types.int64, types.int64, types.uint64, types.voidptr)


def _is_int(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.IntEnumMember)


def _is_left_out(kind: Any) -> bool:
    return kind is None or isinstance(kind, types.NoneType | types.Omitted)


@register_jitable(**_INLINED)
def _copy_row(stacks: Any, chips: Any) -> None:
    for seat in range(len(stacks)):
        chips[seat] = stacks[seat]


@register_jitable(**_INLINED)
def _copy_tuple(stacks: Any, chips: Any) -> None:
    """Like `_copy_row`, for a tuple whose ints may be of different types."""
    seat = 0
    for stack in literal_unroll(stacks):
        chips[seat] = stack
        seat += 1  # noqa: SIM113 (numba cannot unroll an enumerate)


@register_jitable(**_INLINED)
def _empty_hand(table: Any) -> Any:
    """Returns a finished hand with every seat empty, to signal an error that cannot be raised."""
    play = blank_play()
    _c_deal_with_stacks(table, play, types.uint64(0), scratch().chips.ctypes)
    return hand_from(table, play)


def _dealing_with(copy: Any) -> Any:
    """Returns a compiled function that deals with given stacks, which it reads with `copy`."""

    @register_jitable(**_INLINED)
    def deal_with(table: Any, seed: Any, stacks: Any, may_raise: bool) -> Any:
        play, chips, seats = blank_play(), scratch().chips, table.seats
        is_one_each = len(stacks) in (seats, MOST_SEATS)  # hand.stacks has eight, the extra ones 0
        if is_one_each:
            copy(stacks, chips)
            for seat in range(seats, MOST_SEATS):
                is_one_each &= chips[seat] == 0
        if is_one_each and not _c_deal_with_stacks(table, play, types.uint64(seed), chips.ctypes):
            return hand_from(table, play)
        if may_raise and not is_one_each:
            raise TableError("stacks must have one amount for each of the table's seats")
        if may_raise:
            raise TableError("stacks cannot be negative, and may total at most 2^53")
        return _empty_hand(table)

    return deal_with


_deal_with_row, _deal_with_tuple = _dealing_with(_copy_row), _dealing_with(_copy_tuple)


@register_jitable(**_INLINED)
def _deal_deep(table: Any, seed: Any) -> Any:
    play = blank_play()
    _c_deal(table, play, types.uint64(seed))
    return hand_from(table, play)


@overload(deal, inline="always")
def _deal(table: Any, seed: Any, stacks: Any = None) -> Any:
    def without_stacks(table: Any, seed: Any, stacks: Any = None) -> Any:
        return _deal_deep(table, seed)

    def with_stacks(table: Any, seed: Any, stacks: Any = None) -> Any:
        return deal_with(table, seed, stacks, can_raise())

    if table != TABLE or not _is_int(seed):
        return None
    if _is_left_out(stacks):
        return without_stacks
    deal_with = _deal_with_tuple if check_row(stacks, "stacks") else _deal_with_row
    return with_stacks


overload_attribute(TableType, "seats")(
    lambda table: lambda table: np.int64(table_record(table).seats)
)


def _field(name: str) -> None:
    """Defines an attribute of a compiled hand that reads a field of its `studeval_play`."""
    widened = types.uint64 if name == "key" else types.int64
    overload_attribute(HandType, name, jit_options=_INLINED)(
        lambda hand: lambda hand: widened(play_of(hand)[name])
    )


for _name in ("actor", "street", "pot", "to_call", "community", "key"):
    _field(_name)


@overload_attribute(HandType, "is_over", jit_options=_INLINED)
def _is_over(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        return hand.actor < 0

    return implementation


@overload_attribute(HandType, "put_in", jit_options=_INLINED)
def _put_in(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        return by_seat(play_of(hand).put_in.ctypes)

    return implementation


@overload_attribute(HandType, "bets", jit_options=_INLINED)
def _bets(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        play, bets = play_of(hand), scratch().chips
        for seat in range(MOST_SEATS):
            bets[seat] = max(play.put_in[seat] - play.matched, 0)
        return by_seat(bets.ctypes)

    return implementation


def _chips_from(name: str, c_call: Any) -> None:
    """Defines an attribute of a compiled hand whose eight amounts a C function fills in."""

    def implementation(hand: Any) -> Any:
        chips = scratch().chips
        c_call(hand._table, play_of(hand), chips.ctypes)
        return by_seat(chips.ctypes)

    def typed(hand: Any) -> Any:
        return implementation

    overload_attribute(HandType, name, jit_options=_INLINED)(typed)


_chips_from("payoffs", _c_payoffs)
_chips_from("stacks", _c_stacks)


@overload_method(HandType, "is_legal", jit_options=_INLINED)
def _is_legal(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        number = np.int64(action + 0)  # adding 0 converts an Action to an int
        legal = play_of(hand).legal
        return 0 <= number < ACTIONS and legal >> number & 1 == 1

    return implementation if _is_int(action) else None


@overload_method(HandType, "is_live", jit_options=_INLINED)
def _is_live(hand: Any, seat: Any) -> Any:
    def implementation(hand: Any, seat: Any) -> Any:
        live = play_of(hand).live
        return 0 <= seat < MOST_SEATS and live >> np.int64(seat) & 1 == 1

    return implementation if _is_int(seat) else None


@overload_method(HandType, "card", jit_options=_INLINED)
def _card(hand: Any, seat: Any, nth: Any) -> Any:
    def implementation(hand: Any, seat: Any, nth: Any) -> Any:
        play = play_of(hand)
        is_dealt = 0 <= seat < MOST_SEATS and 0 <= nth < play.dealt[seat]
        return np.int64(play.cards[seat, nth]) if is_dealt else -1

    return implementation if _is_int(seat) and _is_int(nth) else None


@overload_method(HandType, "after_if_legal", jit_options=_INLINED)
def _after_if_legal(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        play = play_of(hand)
        _c_act(hand._table, play, np.int64(action + 0))
        return hand_from(hand._table, play)

    return implementation if _is_int(action) else None


_not_in_parallel = guard(instead="after_if_legal")


@overload_method(HandType, "after", inline="always")
def _after(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        _not_in_parallel()
        return _checked(hand, action).after_if_legal(action)

    return implementation if _is_int(action) else None


@register_jitable(**_INLINED)
def _checked(hand: Any, action: Any) -> Any:
    if not hand.is_legal(action):
        raise IllegalActionError("the action is not legal in this hand now")
    return hand


_NO_SUCH_SEAT = "the seat must be one of the table's, counted from 0"


@register_jitable(**_INLINED)
def _resampled(hand: Any, seat: Any, seed: Any, may_raise: bool) -> Any:
    play = play_of(hand)
    if not _c_resample(hand._table, play, seat, types.uint64(seed)):
        return hand_from(hand._table, play)
    if may_raise:
        raise TableError(_NO_SUCH_SEAT)
    return _empty_hand(hand._table)


_BAD_KNOWN = tuple(
    f"known, row {seat}: seat {seat} cannot be given a card that is not from -1 to 51, "
    "is repeated, or differs from what has been seen"
    for seat in range(MOST_SEATS)
)


@register_jitable
def _resampled_with(hand: Any, seat: Any, seed: Any, known: Any, may_raise: bool) -> Any:
    table, play, cards = hand._table, play_of(hand), scratch().known
    if not 0 <= seat < table.seats:
        return _resampled(hand, seat, seed, may_raise)
    if known.shape != (table.seats, DOWN_CARDS):
        if may_raise:
            raise CardError("known must have shape (seats, 3)")
        return _empty_hand(table)
    for other in range(table.seats):
        for nth in range(DOWN_CARDS):
            cards[other, nth] = known[other, nth] if -1 <= known[other, nth] < DECK else DECK
    blamed = table.seats  # the first seat whose cards do not go with those before them
    while _c_resample_with_known(table, play, seat, types.uint64(seed), cards.ctypes):
        blamed -= 1
        cards[blamed] = -1
    if blamed == table.seats:
        return hand_from(table, play)
    if may_raise:
        raise CardError(_BAD_KNOWN[blamed])
    return _empty_hand(table)


@overload_method(HandType, "resample", inline="always")
def _resample(hand: Any, seat: Any, seed: Any, known: Any = None) -> Any:
    def with_any(hand: Any, seat: Any, seed: Any, known: Any = None) -> Any:
        return _resampled(hand, np.int64(seat), seed, can_raise())

    def with_known(hand: Any, seat: Any, seed: Any, known: Any = None) -> Any:
        return _resampled_with(hand, np.int64(seat), seed, known, can_raise())

    if not (_is_int(seat) and _is_int(seed)):
        return None
    if _is_left_out(known):
        return with_any
    if isinstance(known, types.Array) and known.ndim == 2 and _is_int(known.dtype):
        return with_known
    raise TypingError(f"known must be a (seats, 3) array of integers, not {known}")


@overload(len)
def _len(views: Any) -> Any:
    def implementation(views: Any) -> Any:
        return len(views._rows)

    return implementation if isinstance(views, ViewsType) else None


@register_jitable(**_INLINED)
def _hand_for(views: Any, at: Any, seed: Any, may_raise: bool) -> Any:
    if 0 <= at < len(views):
        play = play_at(views._rows[at].ctypes)
        _c_resample(views._table, play, np.int64(play.actor), types.uint64(seed))
        return hand_from(views._table, play)
    if may_raise:
        raise IndexError("the index of a view must be from 0 to len(views) - 1")
    return _empty_hand(views._table)


@overload_method(ViewsType, "resample", inline="always")
def _resample_view(views: Any, i: Any, seed: Any) -> Any:
    def implementation(views: Any, i: Any, seed: Any) -> Any:
        return _hand_for(views, np.int64(i), seed, can_raise())

    return implementation if _is_int(i) and _is_int(seed) else None


@register_jitable(**_INLINED)
def _share(hand: Any, seat: Any, samples: Any, seed: Any, may_raise: bool) -> Any:
    share = scratch().share
    if not _c_equity(hand._table, play_of(hand), seat, samples, types.uint64(seed), share.ctypes):
        return share[0]
    if may_raise and 0 <= seat < hand._table.seats:
        raise EquityError("samples must be from 1 to 10^12")
    if may_raise:
        raise TableError(_NO_SUCH_SEAT)
    return np.nan


@overload_method(HandType, "equity", inline="always")
def _equity(hand: Any, seat: Any, samples: Any, seed: Any) -> Any:
    def implementation(hand: Any, seat: Any, samples: Any, seed: Any) -> Any:
        return _share(hand, np.int64(seat), np.int64(samples), seed, can_raise())

    return implementation if all(map(_is_int, (seat, samples, seed))) else None
