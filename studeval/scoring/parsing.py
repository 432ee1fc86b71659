"""Parses many hands from text and lists. C reads the usual forms, and Python the rest."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from itertools import chain
from math import isnan, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._fast import plain_cards, read_hands
from .._util.checks import as_int, errors_about, in_order
from ..cards import MOST_CARDS, card_items, count_words, parse_dealt
from ..errors import CardError
from .arrays import DEEPEST, as_array, place
from .single import parse_hand

_SEQUENCES = (list, tuple, np.ndarray)


def parse_hands(
    given: Any, name: str, live: NDArray[np.bool_] | None, is_padded: bool
) -> NDArray[np.int8]:
    """Does the work of `card_array`, for anything that is not an array of integers."""
    axes = 2 if is_padded else 0 if live is None else live.ndim
    if not isinstance(given, np.ndarray):
        given = _listed(given, name, are_hands=axes < 2)
    shape, hands = _flattened(given, axes or _axes(given, name), name)
    if is_padded and 0 not in shape:
        first_row = given[0] if isinstance(given, np.ndarray) else hands[: shape[1]]
        if all(map(_is_one_card, first_row)):
            raise CardError(f"{name} must have shape (N, seats, up to 7), not {shape}")
    if live is not None and live.shape != shape:
        live = np.zeros(shape, bool)  # read nothing, as the caller is about to refuse `live`
    cards = np.empty((*shape, MOST_CARDS), np.int8)

    def parse(at: int, size: int) -> Sequence[int]:
        try:
            hand = _parse_padded(hands[at]) if is_padded else parse_hand(hands[at])
        except (CardError, TypeError):
            with errors_about(_place(at, shape)):
                raise
        if size not in (0, len(hand)) and not is_padded:
            raise CardError(f"{_place(at, shape)} has {len(hand)} cards, but the first has {size}")
        return hand

    flags = None if live is None else np.ascontiguousarray(live)
    size = read_hands(hands, flags, is_padded, parse, cards)
    return cards if is_padded or size in (0, MOST_CARDS) else cards[..., :size]


def _place(at: int, shape: tuple[int, ...]) -> str:
    return place(np.unravel_index(at, shape))


def _listed(rows: Any, name: str, are_hands: bool = False) -> Sequence[Any]:
    """Lists the rows. Each is copied as it comes, since a generator may use its memory again."""
    if type(rows) in (list, tuple):
        return rows  # type: ignore[no-any-return]
    return [(are_hands and plain_cards(row)) or _copied(row) for row in in_order(rows, name)]


def _copied(item: Any) -> Any:
    keeps_its_type = isinstance(item, str | bytes | set | frozenset | Mapping)
    if keeps_its_type or hasattr(item, "__array__") or not isinstance(item, Iterable):
        return copy(item)
    return [each if type(each) is int else _copied(each) for each in item]


def _axes(nest: Any, name: str) -> int:
    """Returns how many axes lead to a hand, judging by the first one."""
    for axes in range(1, DEEPEST):
        nest = nest[0] if len(nest) else None
        if not isinstance(nest, _SEQUENCES) or not getattr(nest, "ndim", 1) or not _has_hands(nest):
            return axes
    raise TypeError(f"{name} is nested too deeply")


def _has_hands(items: Any) -> bool:
    """Whether a row holds hands. One that holds the cards of a hand cannot start with two hands."""
    if len(items) and isinstance(items[0], _SEQUENCES) and getattr(items[0], "ndim", 1):
        return True
    first_two = [item for item in items[:2] if isinstance(item, str) and len(item) >= 10]
    return len(first_two) == 2 and min(map(count_words, first_two)) >= 5


def _is_one_card(item: Any) -> bool:
    return count_words(item) == 1 if isinstance(item, str) else as_int(item) is not None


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
            where = _place(at, shape)
            raise CardError(f"{where} has {len(nest[at])} hands, but the first has {size}")
        shape, nest = (*shape, size), list(chain.from_iterable(nest))
    return shape, nest


def _row_of_hands(row: Any, name: str, at: int, shape: tuple[int, ...]) -> Any:
    try:
        array = as_array(row, name)
        return _listed(row if array is None else array.tolist(), f"a row of {name}")
    except TypeError:
        with errors_about(_place(at, shape)):
            raise


def _parse_padded(hand: Any) -> list[int]:
    if isinstance(hand, float) and isnan(hand):  # what a data frame makes of None
        return []
    if not isinstance(hand, set | frozenset):
        hand = [None if as_int(item) == -1 else item for item in card_items(hand)]
    cards = parse_dealt(hand)
    if len(cards) > MOST_CARDS:
        raise CardError(f"a player gets at most {MOST_CARDS} cards, not {len(cards)}")
    return [-1 if card is None else card for card in cards]
