"""The one way in for arrays of cards: any dtype, strides or text becomes small blocks of bytes.

`card_array` turns an argument into an array of integers, which copies nothing if it is one already.
`parts` cuts that into views, and `block` converts each view to the bytes that C reads. C checks the
cards. If it refuses a row, the caller finds the cause in the array, which still has the user's own
numbers.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._fast import to_bytes
from ..cards import DECK
from .arrays import as_array
from .parsing import parse_hands

BLOCK = 1 << 18  # cards at a time, so that they are still in cache when C reads them

_INT8, _UINT8 = np.dtype(np.int8), np.dtype(np.uint8)


def parts(array: NDArray[Any], most: int = BLOCK, first: int = 0) -> Iterator[tuple[int, Any]]:
    """Cuts an array into views of at most `most` items. Yields (first flat index, view) pairs."""
    if array.size <= most:
        yield first, array
        return
    each = array.size // len(array)
    step = max(most // each, 1)
    for row in range(0, len(array), step):
        part = array[row] if each > most else array[row : row + step]
        yield from parts(part, most, first + row * each)


def block(cards: NDArray[Any], is_padded: bool = False) -> NDArray[Any]:
    """Returns integers as contiguous bytes. One that is not a card does not become one.

    If `is_padded`, only a -1 becomes the byte that C reads as no card.
    """
    kind, out = cards.dtype, cards
    if kind.itemsize > 1 or not cards.flags.c_contiguous:
        out, is_signed = np.empty(cards.shape, _INT8), kind.kind != "u"
        if kind.hasobject or not kind.isnative or not to_bytes(cards, is_signed, None, out):
            out[...] = cards.clip(-2 if is_signed else 0, DECK)
    return np.minimum(out.view(_UINT8), DECK) if is_padded and kind == _UINT8 else out


def card_array(
    value: Any, name: str, live: NDArray[np.bool_] | None = None, is_padded: bool = False
) -> NDArray[Any]:
    """Returns an array of integers whose last axis has the cards of a hand.

    Text and lists are parsed here, except for hands that are not `live`. If `is_padded`, they are
    (N, seats) hands of any size, in which -1 or `??` is no card.
    """
    array = value if type(value) is np.ndarray else as_array(value, name)
    if array is None:
        return parse_hands(value, name, live, is_padded)
    if array.dtype.kind in "iu":
        return array
    if not array.size and array.ndim != 2:  # with two axes, the last may be cards or seats
        return np.empty(array.shape, _INT8)
    if array.dtype.kind not in "UOT":
        raise TypeError(f"{name} must be integers or card names, not {array.dtype}")
    if not array.ndim:
        raise TypeError(f"{name} must be a list, not a single {type(array.item()).__name__}")
    return parse_hands(array, name, live, is_padded)
