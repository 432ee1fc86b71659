"""Lets `@njit` code call `evaluate`, `rank_board` and `category`."""

from collections.abc import Callable
from typing import Any

from numba import literal_unroll, types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

from .._native.scoring import BAD_CARD, BAD_COUNT, BEST_HIGH, DUPLICATE_CARD
from ..cards import CardsLike
from ..errors import CardError, RulesError, StudevalError
from ..games import GAMES, Game
from ..scoring import evaluate, rank_board
from ..scoring.many import category
from .calls import c_function, stamp
from .games import game_code
from .guard import can_raise, guard

__all__ = ["category", "evaluate", "evaluate_or_zero", "rank_board"]

_NO_SUCH_HIGH = f"a high must be from 1 to {BEST_HIGH:,}"
_NO_SUCH_GAME = f"game must be one of {', '.join(GAMES)}"

_PACKED_SIGNATURE = types.int32(types.uint64, types.uintp, types.intc)
_c_evaluate = c_function("studeval_evaluate_packed", _PACKED_SIGNATURE)
_c_rank_board = c_function("studeval_rank_board_packed", _PACKED_SIGNATURE)
_c_category = c_function("studeval_category", types.intc(types.uint16))


@register_jitable
def _pack(cards: Any, count: int) -> Any:
    """Packs cards into a uint64, one per byte. If any does not fit, every byte becomes 255."""
    packed = seen = 0
    for index in range(count - 1, -1, -1):
        card = types.int64(cards[index])
        packed = packed << 8 | card
        seen |= card
    return types.uint64(packed if 0 <= seen <= 255 else -1)


@register_jitable
def _packed(cards: Any) -> Any:
    """Packs a row of cards. Seven has its own call, because a constant count is unrolled."""
    return _pack(cards, 7) if len(cards) >= 7 else _pack(cards, len(cards))


@register_jitable
def _packed_tuple(cards: Any) -> Any:
    """Like `_packed`, for a tuple whose ints may be of different types."""
    packed = seen = 0
    for card in literal_unroll(cards):
        packed = packed << 8 | types.int64(card)
        seen |= types.int64(card)
    return types.uint64(packed if 0 <= seen <= 255 else -1)


@register_jitable
def _score_or_raise(both: int) -> tuple[int, int]:
    """Splits C's result into (high, low). A negative result is a status, and is raised."""
    stamp()
    if both >= 0:
        return both & 0xFFFF, both >> 16
    if both == -BAD_COUNT:
        raise CardError("a hand has 5 to 7 cards")
    if both == -BAD_CARD:
        raise CardError("a card is outside the deck, 0 to 51")
    if both == -DUPLICATE_CARD:
        raise CardError("a hand has a duplicate card")
    raise RulesError(_NO_SUCH_GAME)


@register_jitable
def _rank_or_raise(rank: int, may_raise: bool) -> int:
    if rank < 0 and may_raise:
        if rank == -BAD_COUNT:
            raise CardError("a board has 1 to 4 cards")
        _score_or_raise(rank)
    return max(rank, 0)


@register_jitable
def _score_or_zero(both: int) -> tuple[int, int]:
    return _score_or_raise(max(both, 0))


@register_jitable
def _no_guard() -> None: ...


def evaluate_or_zero(cards: CardsLike, game: Game = "stud8") -> tuple[int, int]:
    """Like `evaluate`, but returns (0, 0) for bad input.

    Use it in `parallel=True` code and ufuncs.
    """
    try:
        return evaluate(cards, game)
    except StudevalError:
        return 0, 0


def check_row(row: Any, name: str) -> bool:
    """Raises unless the numba type `row` is a sequence of ints. Returns whether it is a tuple."""
    is_tuple = isinstance(row, types.BaseTuple)
    items = row.types if is_tuple else [getattr(row, "dtype", None)]
    if getattr(row, "ndim", 1) != 1 or not all(isinstance(item, types.Integer) for item in items):
        raise TypingError(f"{name} must be a row, list or tuple of ints, not {row}")
    return is_tuple


def _compile(function: Callable[..., tuple[int, int]], finish: Any, check: Any) -> None:
    """Gives numba an implementation of `function`. `finish` converts the result that C returns."""

    # numba drops the row's reference counting, which would double the time, only if this is inlined
    # and has finished with the row before anything can raise.
    @overload(function, prefer_literal=True, inline="always")
    def implementation(cards: Any, game: Any = "stud8") -> Any:
        pack = _packed_tuple if check_row(cards, "cards") else _packed

        def score(cards: Any, game: Any = "stud8") -> Any:
            check()
            return finish(_c_evaluate(pack(cards), len(cards), game_code(game)))

        return score


_compile(evaluate, _score_or_raise, guard(instead="evaluate_or_zero"))
_compile(evaluate_or_zero, _score_or_zero, _no_guard)


@overload(rank_board, inline="always")
def _rank_board(cards: Any, game: Any = "stud8") -> Any:
    pack = _packed_tuple if check_row(cards, "cards") else _packed

    def implementation(cards: Any, game: Any = "stud8") -> Any:
        rank = _c_rank_board(pack(cards), len(cards), game_code(game))
        return _rank_or_raise(rank, can_raise())

    return implementation


@register_jitable
def _category_or_raise(high: int, may_raise: bool) -> int:
    stamp()
    if 1 <= high <= BEST_HIGH:
        return int(_c_category(high))
    if may_raise:
        raise StudevalError(_NO_SUCH_HIGH)
    return -1


@overload(category, inline="always")
def _category(high: Any) -> Any:
    def implementation(high: Any) -> Any:
        return _category_or_raise(high, can_raise())

    return implementation if isinstance(high, types.Integer) else None
