"""The numba types of a table, a hand and views, and their conversion from Python objects."""

from functools import cache
from typing import Any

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
    register_model,
    typeof_impl,
    unbox,
)

from .._native import table as core
from .._native.table import MOST_CHIPS
from ..cards import DOWN_CARDS, MOST_SEATS
from ..errors import TableError
from ..numba.calls import add_stamp
from ..table import Hand
from ..table.hand import deck_order
from . import betting_table
from .betting_table import BettingTable
from .rows import PLAY
from .view_batch import ViewBatch

_NEVER_DEALT = "the hand was never dealt: its variable was read before anything was assigned to it"


class TableType(types.Type):
    """The address of a `studeval_table`."""


class _PlayType(types.Type):
    """A `studeval_play` by value."""


class HandType(types.Type):
    """A compiled hand: its table's address, and its state by value."""


class ViewsType(types.Type):
    """A `ViewBatch`: its table's address, and the bytes of each view, which start with a play."""


VIEWS = ViewsType("ViewBatch")
_VIEW_ROWS = types.Array(types.uint8, 2, "C", readonly=True)
# Room for what C reads or writes through a pointer.
_SCRATCH = np.dtype(
    [
        ("chips", np.int64, MOST_SEATS),
        ("share", np.float64, (1,)),
        ("known", np.int8, (MOST_SEATS, DOWN_CARDS)),
    ]
)
TABLE, HAND = TableType("BettingTable"), HandType("CompiledHand")
RECORD = from_dtype(PLAY)  # numba passes a record by address
_TABLE_RECORD = from_dtype(betting_table.TABLE)
# Every action copies the state twice, so it is held in 16-byte vectors, which fit in registers.
# The first eight bytes are kept apart: C has just written them one at a time, and a wide load of
# them would stall until those writes had finished.
_HEAD, _VECTOR = [ir.IntType(8)] * 8, ir.VectorType(ir.IntType(64), 2)
_STRUCT = ir.LiteralStructType([*_HEAD, ir.ArrayType(_VECTOR, PLAY.itemsize // 16)], packed=True)
assert PLAY.itemsize % 16 == len(_HEAD)
_PLAY = _PlayType("studeval_play")
_CHIPS = types.UniTuple(types.int64, MOST_SEATS)

register_model(TableType)(models.OpaqueModel)
register_model(_PlayType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _STRUCT))
register_model(HandType)(
    lambda manager, kind: models.StructModel(manager, kind, [("table", TABLE), ("play", _PLAY)])
)
register_model(ViewsType)(
    lambda manager, kind: models.StructModel(
        manager, kind, [("table", TABLE), ("rows", _VIEW_ROWS)]
    )
)
make_attribute_wrapper(HandType, "table", "_table")
make_attribute_wrapper(ViewsType, "table", "_table")
make_attribute_wrapper(ViewsType, "rows", "_rows")
typeof_impl.register(ViewBatch)(lambda views, context: VIEWS)
typeof_impl.register(BettingTable)(lambda table, context: TABLE)
typeof_impl.register(Hand)(lambda hand, context: HAND)


@cache
def _kept_for_good(packed: bytes) -> tuple[int, Any]:
    """Stores a table permanently and returns its address.

    A hand points to its table, and can outlive the call that dealt it, as in a typed list.
    """
    struct = np.frombuffer(packed, np.int64).copy()
    return struct.ctypes.data, struct


def _table_bytes(table: BettingTable) -> bytes:
    """Returns a table in the form that compiled code holds it: the bytes of its address."""
    return np.uintp(_kept_for_good(table.packed)[0]).tobytes()


def _hand_bytes(hand: Hand) -> bytes:
    """Replays a `Hand` in C, and returns it in the form that compiled code holds it."""
    stacks = hand.starting_stacks
    if sum(stacks) > MOST_CHIPS:
        raise TableError(f"a compiled hand holds at most {MOST_CHIPS:,} chips, not {sum(stacks):,}")
    table = BettingTable(hand.rules, len(stacks))
    actions = (action for _, _, action, _ in hand.moves)
    play = core.played(table.packed, bytes(deck_order(hand)), stacks, actions)
    if hand.payoffs and [*hand.payoffs] != core.payoffs(table.packed, play)[: len(stacks)]:
        raise TableError("a muck or a recorded rake decided this payout, so it cannot be compiled")
    return _table_bytes(table) + play


def _call(c: Any, function: Any, argument: Any) -> Any:
    """Generates a call of a Python function. Its result is null if it raises."""
    loaded = c.pyapi.unserialize(c.pyapi.serialize_object(function))
    result = c.pyapi.call_function_objargs(loaded, [argument])
    c.pyapi.decref(loaded)
    return result


def _unbox_with(kind: type, to_bytes: Any) -> None:
    """Tells numba to convert a Python argument of this kind by calling `to_bytes`."""

    @unbox(kind)
    def from_python(numba_type: Any, value: Any, c: Any) -> Any:
        data = _call(c, to_bytes, value)
        slot = cgutils.alloca_once(c.builder, c.context.get_value_type(numba_type), zfill=True)
        with c.builder.if_then(cgutils.is_not_null(c.builder, data)):
            source = c.builder.bitcast(c.pyapi.bytes_as_string(data), slot.type)
            c.builder.store(c.builder.load(source, align=1), slot)
            c.pyapi.decref(data)
        return NativeValue(c.builder.load(slot), is_error=c.pyapi.c_api_error())


_unbox_with(TableType, _table_bytes)
_unbox_with(HandType, _hand_bytes)


def _parts_of(views: ViewBatch) -> tuple[BettingTable, Any]:
    return BettingTable(views.rules, views._seats), views._bytes


@unbox(ViewsType)
def _views_from_python(numba_type: Any, value: Any, c: Any) -> Any:
    parts = _call(c, _parts_of, value)
    pair = cgutils.alloca_once(c.builder, c.context.get_value_type(VIEWS), zfill=True)
    with c.builder.if_then(cgutils.is_not_null(c.builder, parts)):
        c.builder.store(c.unbox(types.Tuple([TABLE, _VIEW_ROWS]), parts).value, pair)
        c.pyapi.decref(parts)
    return NativeValue(c.builder.load(pair), is_error=c.pyapi.c_api_error())


@lower_constant(TableType)
def _constant_table(context: Any, builder: Any, kind: Any, table: BettingTable) -> Any:
    """Copies a global table into the compiled code, as numba does with global arrays."""
    data = cgutils.make_bytearray(table.packed)
    constant = cgutils.global_constant(builder, "betting_table", data)
    constant.align = 8
    return builder.bitcast(constant, cgutils.voidptr_t)


def _on_the_stack(context: Any, builder: Any, state: Any, kind: Any = RECORD) -> Any:
    """Returns the address of a copy of `state`, which is how numba holds any record."""
    add_stamp(context)
    slot = cgutils.alloca_once_value(builder, state)
    slot.align = 16
    return builder.bitcast(slot, context.get_value_type(kind))


@intrinsic
def table_record(typing: Any, table: Any) -> Any:
    """Returns a table as a record, so that its fields can be read."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        add_stamp(context)
        return builder.bitcast(arguments[0], context.get_value_type(_TABLE_RECORD))

    return _TABLE_RECORD(TABLE), generate


@intrinsic
def blank_play(typing: Any) -> Any:
    """Returns a zeroed `studeval_play` record on the stack, valid until the caller returns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _on_the_stack(context, builder, _STRUCT(None))

    return RECORD(), generate


def zeroed(layout: np.dtype[Any]) -> Any:
    """Makes a function that puts a zeroed record on the stack, valid until its caller returns."""
    kind, zeros = from_dtype(layout), ir.ArrayType(ir.IntType(8), layout.itemsize)(None)

    @intrinsic
    def new_record(typing: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _on_the_stack(context, builder, zeros, kind)

        return kind(), generate

    return new_record


scratch = zeroed(_SCRATCH)


@intrinsic
def play_at(typing: Any, address: Any) -> Any:
    """Copies the `studeval_play` at an address into a record on the stack."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        state = builder.load(builder.bitcast(arguments[0], _STRUCT.as_pointer()), align=1)
        return _on_the_stack(context, builder, state)

    return RECORD(types.voidptr), generate


@intrinsic
def play_of(typing: Any, hand: Any) -> Any:
    """Copies a hand's state into a record on the stack.

    numba fills an unassigned variable with zeros, so a null table means that it was never dealt.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = context.make_helper(builder, HAND, arguments[0])
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, parts.table)):
            context.call_conv.return_user_exc(builder, TableError, (_NEVER_DEALT,))
        return _on_the_stack(context, builder, parts.play)

    return RECORD(HAND), generate


@intrinsic
def hand_from(typing: Any, table: Any, play: Any) -> Any:
    """Returns a compiled hand made from a table and a copy of the record `play`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        hand = context.make_helper(builder, HAND)
        hand.table = arguments[0]
        hand.play = builder.load(builder.bitcast(arguments[1], _STRUCT.as_pointer()))
        return hand._getvalue()

    return HAND(TABLE, RECORD), generate


@intrinsic
def by_seat(typing: Any, chips: Any) -> Any:
    """Returns a tuple of the eight amounts at an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(_CHIPS).as_pointer()
        return builder.load(builder.bitcast(arguments[0], kind))

    return _CHIPS(types.voidptr), generate
