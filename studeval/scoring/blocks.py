"""The one way in for arrays of cards: any dtype, strides or text becomes small blocks of bytes.

`card_array` turns an argument into an array of integers, which copies nothing if it is one already.
`parts` cuts that into views, and `block` converts each view to the bytes that C reads. C checks the
cards. If it refuses a row, the caller finds the cause in the array, which still has the user's own
numbers.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import about, as_int, in_order
from .._fast import plain_cards, read_hands, to_bytes
from ..cards import DECK, MOST_CARDS, card_items, parse_cards, parse_dealt
from ..errors import CardError
from .arrays import DEEPEST, as_array, place
from .single import parse_hand

BLOCK = 1 << 18  # cards at a time, so that they are still in cache when C reads them

_INT8, _UINT8 = np.dtype(np.int8), np.dtype(np.uint8)
_NESTS = (list, tuple, np.ndarray)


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
        return _parsed(_listed(value, name, live is None and not is_padded), name, live, is_padded)
    if array.dtype.kind in "iu":
        return array
    if array.dtype.kind not in "UOT" and array.shape != (0,):
        raise TypeError(f"{name} must be integers or card names, not {array.dtype}")
    if not array.ndim:
        raise TypeError(f"{name} must be a list, not a single {type(array.item()).__name__}")
    return _parsed(array, name, live, is_padded)


def _listed(rows: Any, name: str, are_hands: bool = False) -> list[Any]:
    rows = in_order(rows, name)
    if type(rows) is list:
        return rows
    if are_hands and isinstance(rows, Iterator):  # it may yield the same memory again and again
        return [plain_cards(row) or row for row in rows]
    return list(rows)


def _parsed(given: Any, name: str, live: NDArray[np.bool_] | None, is_padded: bool) -> NDArray[Any]:
    axes = 2 if is_padded else live.ndim if live is not None and live.ndim else _axes(given, name)
    shape, hands = _flattened(given, axes, name)
    if live is not None and live.shape != shape:
        live = None  # the caller refuses it
    cards = np.empty((*shape, MOST_CARDS), _INT8)

    def parse(at: int, size: int) -> Sequence[int]:
        where = place(np.unravel_index(at, shape))
        with about(where):
            hand = _parse_padded(hands[at], name) if is_padded else parse_hand(hands[at])
        if size not in (0, len(hand)) and not is_padded:
            raise CardError(f"{where} has {len(hand)} cards, but the first has {size}")
        return hand

    flags = None if live is None else np.ascontiguousarray(live)
    size = read_hands(hands, flags, is_padded, parse, cards)
    return cards if is_padded or size in (0, MOST_CARDS) else cards[..., :size]


def _axes(nest: Any, name: str) -> int:
    """Returns how many axes lead to a hand, judging by the first one."""
    for axes in range(1, DEEPEST):
        nest = nest[0] if len(nest) else None
        if not isinstance(nest, _NESTS) or not getattr(nest, "ndim", 1) or not _has_hands(nest):
            return axes
    raise TypeError(f"{name} is nested too deeply")


def _has_hands(items: Any) -> bool:
    """Whether a row holds hands. One that holds the cards of a hand cannot start with two hands."""
    if len(items) and isinstance(items[0], _NESTS) and getattr(items[0], "ndim", 1):
        return True
    if len(items) > 1 and isinstance(items[0], str | bytes) and len(items[0]) >= 5:
        with suppress(CardError, TypeError):
            return min(len(parse_cards(items[0])), len(parse_cards(items[1]))) >= 5
    return False


def _flattened(nest: Any, axes: int, name: str) -> tuple[tuple[int, ...], Any]:
    """Returns the shape of the first `axes` axes, and their hands as `read_hands` takes them."""
    if isinstance(nest, np.ndarray):
        if nest.dtype.kind == "U" and 0 <= nest.ndim - axes <= 1:
            native = np.require(nest, nest.dtype.newbyteorder("="), "A")
            shape = nest.shape[:axes]
            return shape, native.reshape(prod(shape), prod(nest.shape[axes:]))
        nest = nest.tolist()
    shape = (len(nest),)
    while len(shape) < axes:
        if not set(map(type, nest)) <= {list, tuple}:
            nest = [_row_of_hands(row, name, at, shape) for at, row in enumerate(nest)]
        size = len(nest[0]) if nest else 0
        if len(set(map(len, nest))) > 1:
            at = next(at for at, row in enumerate(nest) if len(row) != size)
            where = place(np.unravel_index(at, shape))
            raise CardError(f"{where} has {len(nest[at])} hands, but the first has {size}")
        shape, nest = (*shape, size), list(chain.from_iterable(nest))
    return shape, nest


def _row_of_hands(row: Any, name: str, at: int, shape: tuple[int, ...]) -> list[Any]:
    try:
        return _listed(row, f"a row of {name}")
    except TypeError:
        with about(place(np.unravel_index(at, shape))):
            raise


def _parse_padded(hand: Any, name: str) -> list[int]:
    if isinstance(hand, _NESTS):
        hand = [None if as_int(item) == -1 else item for item in card_items(hand)]
    cards = parse_dealt(hand)
    # A lone card is what a hand looks like when the caller has left out an axis.
    if len(cards) > MOST_CARDS or (len(cards) == 1 and not isinstance(hand, list)):
        raise CardError(f"{name} must have shape (N, seats, up to 7), with a hand for each seat")
    return [-1 if card is None else card for card in cards]
