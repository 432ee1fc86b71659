"""Finds a game's code from its name, in compiled code.

numba's `==` on text takes longer than scoring a hand, so the name's bytes are compared instead.
If the name is a constant, the compiler removes the comparisons.
"""

import sys
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic

from ..games import GAMES


@intrinsic
def game_code(typing: Any, game: Any) -> Any:
    """Returns the index in `GAMES` of a str, or of an item of an array of text, or else -1."""
    may_be_none = isinstance(game, types.Optional)  # as `dict.get` returns
    text = game.type if may_be_none else types.unliteral(game)
    if not isinstance(text, types.UnicodeType | types.UnicodeCharSeq):
        raise TypingError(f"game must be text, not {game}")
    is_named = _str_is if isinstance(text, types.UnicodeType) else _array_item_is

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (value,), found = arguments, cgutils.intp_t(-1)
        if may_be_none:  # None is read as empty text, since converting it would raise
            parts = context.make_helper(builder, game, value)
            is_text = cgutils.as_bool_bit(builder, parts.valid)
            value = builder.select(is_text, parts.data, parts.data.type(None))
        for code, name in enumerate(GAMES):
            matches = is_named(context, builder, value, name)
            found = builder.select(matches, cgutils.intp_t(code), found)
        return found

    return types.intp(game if may_be_none else text), generate


def _str_is(context: Any, builder: Any, value: Any, name: str) -> Any:
    """A str has a length, and a `kind` that is its bytes per character. That is 1 for ASCII."""
    text = context.make_helper(builder, types.unicode_type, value)
    is_as_long = builder.icmp_signed("==", text.length, text.length.type(len(name)))
    is_narrow = builder.icmp_signed("==", text.kind, text.kind.type(1))
    # Other text must not be read. A branch would stop numba from dropping its reference counting.
    blank = context.insert_const_string(builder.module, " " * len(name))
    address = builder.select(builder.and_(is_as_long, is_narrow), text.data, blank)
    return _starts_with(builder, address, name.encode())


def _array_item_is(context: Any, builder: Any, value: Any, name: str) -> Any:
    """An item of a NumPy array of text is padded with zeros to the array's width."""
    width = len(value.type)
    if len(name) > width:
        return cgutils.false_bit
    padded = np.array(name, f"U{width}").tobytes()
    return _starts_with(builder, cgutils.alloca_once_value(builder, value), padded)


def _starts_with(builder: Any, address: Any, expected: bytes) -> Any:
    word = ir.IntType(8 * len(expected))(int.from_bytes(expected, sys.byteorder))
    found = builder.load(builder.bitcast(address, word.type.as_pointer()), align=1)
    return builder.icmp_unsigned("==", found, word)
