"""One hand as a small value for numba. Once this module is imported, `@njit` code may `deal`.

A hand never changes: `after` gives the next one, and so to copy one is to name it. docs/batch.md
lists what can be asked of it. The C is called by name, not by address, so the code can be cached.
"""

from typing import Any, NoReturn

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import (
    NativeValue,
    intrinsic,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_jitable,
    register_model,
    typeof_impl,
    unbox,
)

from .._native import ACTIONS, MOST_SEATS
from ..errors import IllegalActionError
from ..numba import c_function, refuse_parallel
from .betting_table import BettingTable
from .compiled_rows import PLAY

__all__ = ["deal"]


def deal(table: BettingTable, seed: int) -> NoReturn:
    """In `@njit` code, a new hand. Near seeds, such as a loop's counter, give unrelated deals.

    The hand is a value that never changes: `hand.after(action)` is the next, and
    `after_if_legal` is the same for `parallel=True` code. It has `actor`, `street`, `pot`,
    `to_call`, `is_over`, `community`, `put_in`, `payoffs`, `key`, `is_legal(action)`,
    `is_live(seat)` and `card(seat, nth)`.
    """
    raise TypeError("deal works only in @njit code: in Python, use Hand or HandBatch")


class _TableType(types.Type):
    """The address of a `studeval_table`."""


class _BytesType(types.Type):
    """A `studeval_play` by value."""


class _HandType(types.Type):
    """One of each."""


_TABLE, _HAND = _TableType("BettingTable"), _HandType("CompiledHand")
_PLAY = from_dtype(PLAY)  # numba passes a record by address
# The small fields are moved as the C wrote them, since a wider load would wait. Arrays go in words.
_STRUCT = ir.LiteralStructType(
    [
        ir.ArrayType(ir.IntType(64), kind.itemsize // 8)
        if kind.shape
        else ir.IntType(8 * kind.itemsize)
        for kind in map(PLAY.__getitem__, PLAY.names or ())
    ]
)
_BYTES = _BytesType("studeval_play")
_CHIPS = types.UniTuple(types.int64, MOST_SEATS)

_c_deal = c_function("studeval_deal", types.void(_TABLE, _PLAY, types.uint64))
_c_act = c_function("studeval_act", types.intc(_TABLE, _PLAY, types.int64))
_c_payoffs = c_function("studeval_payoffs", types.void(_TABLE, _PLAY, types.voidptr))

register_model(_TableType)(models.OpaqueModel)
register_model(_BytesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _STRUCT))
register_model(_HandType)(
    lambda manager, kind: models.StructModel(manager, kind, [("table", _TABLE), ("play", _BYTES)])
)
make_attribute_wrapper(_HandType, "table", "_table")
typeof_impl.register(BettingTable)(lambda table, context: _TABLE)

_in_use: dict[int, Any] = {}


def _address(table: BettingTable) -> int:
    """A hand can outlive the call that dealt it, in a typed list, so its table is kept for good."""
    struct = table._built.struct
    return int(_in_use.setdefault(id(struct), struct).ctypes.data)


@unbox(_TableType)
def _unbox_table(kind: Any, table: Any, c: Any) -> Any:
    find = c.pyapi.unserialize(c.pyapi.serialize_object(_address))
    address = c.pyapi.call_function_objargs(find, [table])
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(find)
    c.pyapi.decref(address)
    return NativeValue(pointer, is_error=c.pyapi.c_api_error())


@lower_constant(_TableType)
def _constant_table(context: Any, builder: Any, kind: Any, table: BettingTable) -> Any:
    """A global is copied into the code, as numba does with arrays."""
    data = cgutils.make_bytearray(table._built.struct.tobytes())
    constant = cgutils.global_constant(builder, "betting_table", data)
    constant.align = 8
    return builder.bitcast(constant, cgutils.voidptr_t)


# A record from these is on the stack, and lasts as long as the function that asked for it.


@intrinsic
def _blank(typing: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = cgutils.alloca_once(builder, _STRUCT, zfill=True)
        return builder.bitcast(words, context.get_value_type(_PLAY))

    return _PLAY(), generate


@intrinsic
def _opened(typing: Any, hand: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = context.make_helper(builder, _HAND, arguments[0]).play
        copy = cgutils.alloca_once_value(builder, words)
        return builder.bitcast(copy, context.get_value_type(_PLAY))

    return _PLAY(_HAND), generate


@intrinsic
def _closed(typing: Any, table: Any, play: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        hand = context.make_helper(builder, _HAND)
        hand.table = arguments[0]
        hand.play = builder.load(builder.bitcast(arguments[1], _STRUCT.as_pointer()))
        return hand._getvalue()

    return _HAND(_TABLE, _PLAY), generate


@intrinsic
def _by_seat(typing: Any, chips: Any) -> Any:
    """A tuple of a record's `put_in`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(_CHIPS).as_pointer()
        return builder.load(builder.bitcast(arguments[0], kind))

    return _CHIPS(types.voidptr), generate


def _is_int(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.IntEnumMember)


@overload(deal)
def _deal(table: Any, seed: Any) -> Any:
    def implementation(table: Any, seed: Any) -> Any:
        play = _blank()
        _c_deal(table, play, types.uint64(seed))
        return _closed(table, play)

    return implementation if table == _TABLE and _is_int(seed) else None


def _field(name: str) -> None:
    widened = types.uint64 if name == "key" else types.int64
    overload_attribute(_HandType, name)(lambda hand: lambda hand: widened(_opened(hand)[name]))


for _name in ("actor", "street", "pot", "to_call", "community", "key"):
    _field(_name)


@overload_attribute(_HandType, "is_over")
def _is_over(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        return hand.actor < 0

    return implementation


@overload_attribute(_HandType, "put_in")
def _put_in(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        return _by_seat(_opened(hand).put_in.ctypes)

    return implementation


@overload_attribute(_HandType, "payoffs")
def _payoffs(hand: Any) -> Any:
    def implementation(hand: Any) -> Any:
        chips = _blank().put_in  # zeros, with a place for every seat
        _c_payoffs(hand._table, _opened(hand), chips.ctypes)
        return _by_seat(chips.ctypes)

    return implementation


@overload_method(_HandType, "is_legal")
def _is_legal(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        number = np.int64(action + 0)
        return 0 <= number < ACTIONS and _opened(hand).legal >> number & 1 == 1

    return implementation if _is_int(action) else None


@overload_method(_HandType, "is_live")
def _is_live(hand: Any, seat: Any) -> Any:
    def implementation(hand: Any, seat: Any) -> Any:
        return 0 <= seat < MOST_SEATS and _opened(hand).live >> np.int64(seat) & 1 == 1

    return implementation if _is_int(seat) else None


@overload_method(_HandType, "card")
def _card(hand: Any, seat: Any, nth: Any) -> Any:
    def implementation(hand: Any, seat: Any, nth: Any) -> Any:
        play = _opened(hand)
        is_dealt = 0 <= seat < MOST_SEATS and 0 <= nth < play.dealt[seat]
        return np.int64(play.cards[seat, nth]) if is_dealt else -1

    return implementation if _is_int(seat) and _is_int(nth) else None


@overload_method(_HandType, "after_if_legal")
def _after_if_legal(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        play = _opened(hand)
        _c_act(hand._table, play, np.int64(action + 0))
        return _closed(hand._table, play)

    return implementation if _is_int(action) else None


_not_in_parallel = refuse_parallel("after_if_legal")


@overload_method(_HandType, "after", inline="always")
def _after(hand: Any, action: Any) -> Any:
    def implementation(hand: Any, action: Any) -> Any:
        _not_in_parallel()
        return _checked(hand, action).after_if_legal(action)

    return implementation if _is_int(action) else None


@register_jitable
def _checked(hand: Any, action: Any) -> Any:
    if not hand.is_legal(action):
        raise IllegalActionError("the action is not legal in this hand now")
    return hand
