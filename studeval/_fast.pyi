# The C is in csrc/python/. It trusts the sizes of the arrays that it is given to fill.

from collections.abc import Callable, Sequence
from typing import Any

from .cards import CardsLike
from .games import Game

def evaluate(cards: CardsLike, game: Game = "stud8") -> tuple[int, int]: ...
def bind(address: int, general: Callable[..., tuple[int, int]], /) -> None:
    """Gives `evaluate` its C function, and a Python one for what it cannot read."""

def set_letters(letters: str, rank: int, suit: int, /) -> None:
    """Makes each letter stand for a rank, or else a suit, or with both -1 for a separator."""

def plain_cards(cards: object, /) -> bytes:
    """Returns up to seven different cards as bytes, or else b""."""

def read_hands(
    hands: Any, live: Any, is_padded: bool, parse: Callable[[int, int], Sequence[int]], out: Any, /
) -> int:
    """Reads a list of hands, or an (N, any) array of text, into seven bytes each of `out`.

    It skips a hand that is not `live`. For one that it cannot read, it calls `parse` with the
    hand's index and the size of the hand before it, or 0. Unless `is_padded`, that includes a
    hand of another size or of under five cards, and one with a -1. It returns the size of the
    last hand.
    """

def read_lists(nest: object, out: Any, /) -> bool:
    """Fills an int64 or bool array from nested lists. Returns whether their items fitted it."""

def to_bytes(array: Any, is_signed: bool, decoder: bytes | None, out: Any, /) -> bool:
    """Writes a byte for each integer of an array. Returns whether all of them could be converted.

    With no `decoder`, bytes are copied, and wider integers must be from -1 to 126.
    """
