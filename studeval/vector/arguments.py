"""Reads the array arguments of a batch. C checks their values, and `check_` explains a refusal."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native.table import MOST_CHIPS
from .._util.checks import as_int, errors_about, whole_number
from ..cards import MOST_CARDS
from ..errors import CardError, TableError
from ..scoring.arrays import bool_array, int_array, narrowed
from ..table.seats import parse_fixed


def read_stacks(given: Any, name: str, size: int, seats: int) -> NDArray[Any]:
    """Parses stacks to shape (seats,) or (size, seats). C checks the amounts when it deals."""
    if as_int(given) is not None or not isinstance(given, Iterable):
        given = [whole_number(given, name, 1, error=TableError)] * seats
    stacks = int_array(given, name)
    if stacks.ndim == 1 and len(stacks) != seats:
        raise TableError(f"there are {seats} seats, but {len(stacks)} stacks")
    if stacks.ndim == 1 and (min(chips := stacks.tolist()) < 0 or sum(chips) > MOST_CHIPS):
        check_stacks(stacks, 0)
    if stacks.ndim != 1 and stacks.shape != (size, seats):
        raise TableError(f"{name} must have shape ({seats},) or {size, seats}, not {stacks.shape}")
    return stacks


def check_stacks(stacks: NDArray[Any], row: int) -> None:
    where, chips = (f"row {row}: ", stacks[row]) if stacks.ndim == 2 else ("", stacks)
    for seat, stack in enumerate(chips.tolist()):
        whole_number(stack, f"{where}the stack of seat {seat}", 0, error=TableError)
    if (total := sum(chips.tolist())) > MOST_CHIPS:
        raise TableError(
            f"{where}the stacks may total at most {MOST_CHIPS:,} (2^53), not {total:,}"
        )


def read_cards(given: Any, size: int, seats: int) -> NDArray[Any]:
    """Parses fixed cards to shape (seats, up to 7) or (size, seats, up to 7)."""
    cards = int_array(given, "cards")
    if cards.shape[:-1] not in ((seats,), (size, seats)) or cards.shape[-1] > MOST_CARDS:
        shapes = f"({seats}, up to 7) or ({size}, {seats}, up to 7)"
        raise CardError(f"cards must have shape {shapes}, not {cards.shape}")
    return cards


def padded(cards: NDArray[Any]) -> NDArray[np.int8]:
    """Returns fixed cards as C reads them, seven for each seat."""
    sevens = np.full((*cards.shape[:-1], MOST_CARDS), -1, np.int8)
    sevens[..., : cards.shape[-1]] = narrowed(cards, np.int8)
    return sevens


def check_cards(cards: NDArray[Any], row: int) -> None:
    hands = (cards[row] if cards.ndim == 3 else cards).tolist()
    with errors_about(f"row {row}" if cards.ndim == 3 else "cards"):
        parse_fixed(
            [[None if card == -1 else card for card in held] for held in hands], None, len(hands)
        )


def indices(rows: Any, size: int) -> NDArray[np.int64]:
    """Parses a list of indices, or a mask of `size` bools, to indices."""
    if np.asarray(rows).dtype.kind == "b":
        mask = bool_array(rows, "rows")
        if mask.shape != (size,):
            raise TableError(f"a mask of rows must have shape ({size},), not {mask.shape}")
        (rows,) = mask.nonzero()
    given = int_array(rows, "rows")
    if given.ndim != 1:
        raise TableError(f"rows must be a list of indices or a mask, not of shape {given.shape}")
    return narrowed(given, np.int64)
