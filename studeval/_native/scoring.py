"""The C functions that score hands and rank boards."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

from .._core import ffi, lib
from . import check, pointer

# The kernels and the halves are in the order of their C enums.
Kernel: TypeAlias = Literal["portable", "neon", "avx2"]
KERNELS: tuple[Any, ...] = (None, *get_args(Kernel))
HIGH, LOW = 0, 1  # the halves of a score

BAD_COUNT: int = lib.STUDEVAL_BAD_COUNT
BAD_CARD: int = lib.STUDEVAL_BAD_CARD
DUPLICATE_CARD: int = lib.STUDEVAL_DUPLICATE_CARD
BEST_HIGH: int = lib.STUDEVAL_BEST_HIGH
BEST_LOW: int = lib.STUDEVAL_BEST_LOW


def pick_five(cards: bytes, score: int, half: int) -> tuple[int, ...]:
    """Returns the five cards that make `score`, which must be the hand's score for that half."""
    return tuple(lib.studeval_pick_five(cards, len(cards), score, half).to_bytes(5, "little"))


def ranks_of(score: int, half: int) -> list[int]:
    """Returns the five ranks that make a score, the most significant first."""
    return [lib.studeval_five_ranks(score, half) >> 4 * place & 15 for place in range(5)]


def rank_board(cards: Sequence[int], game: int) -> int:
    packed = int.from_bytes(cards, "little")
    rank: int = lib.studeval_rank_board_packed(packed, len(cards), game)
    if rank < 0:
        check(-rank)
    return rank


def category(high: int) -> int:
    return int(lib.studeval_category(high))


def fastest_kernel() -> Kernel:
    kernel: Kernel = KERNELS[lib.studeval_fastest_kernel()]
    return kernel


_evaluate_rows = lib.studeval_evaluate_rows  # looked up once: a lookup is 5% of a small call


def evaluate_rows(game: int, kernel: int, cards: Any, live: Any, high: Any, low: Any) -> int:
    """Scores contiguous rows of bytes. Returns how many were scored before any bad row."""
    flags, width = ffi.NULL if live is None else pointer(live), cards.shape[-1]
    done: int = _evaluate_rows(
        pointer(cards), flags, high.size, width, game, kernel, pointer(high), pointer(low)
    )
    return done


def best_five_rows(cards: Any, game: int, high: Any, low: Any) -> int:
    """Picks the best fives of rows of bytes. Returns how many were done before any bad row."""
    arguments = pointer(cards), len(high), cards.shape[-1], game, pointer(high), pointer(low)
    return int(lib.studeval_best_five_rows(*arguments))


def unpack_masks(masks: Any, known_bits: int, card_of_bit: bytes, cards: Any) -> int:
    """Lists the cards of uint64 masks. Returns how many were done before any bad mask."""
    arguments = pointer(masks), masks.size, known_bits, card_of_bit, pointer(cards)
    return int(lib.studeval_unpack_masks(*arguments))
