"""Lets `@njit` code call `evaluate`, `rank_board` and `category`, once this module is imported.

The compiled code calls the checked C function by name, not by address, so it can be cached.
"""

from collections.abc import Callable
from traceback import walk_stack
from typing import Any

from llvmlite import binding
from numba import literal_unroll, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.targetconfig import ConfigStack
from numba.extending import lower_builtin, overload, register_jitable, type_callable

from ._native import address
from ._native.scoring import BAD_CARD, BAD_COUNT, BEST_HIGH, DUPLICATE_CARD
from .cards import GAMES, CardsLike, Game
from .errors import CardError, RulesError, StudevalError
from .evaluator import evaluate, rank_board
from .scoring import category

__all__ = ["category", "evaluate", "evaluate_or_zero", "rank_board"]

_MARK = "studeval.instead."  # prefixes a global that marks compiled code as able to raise
_LOSES_EXCEPTIONS = (
    "numba can lose an exception under parallel=True, in a ufunc and in a cfunc: use {} there"
)
# The modules that compile a ufunc and a cfunc. A ufunc's target makes no difference, since even
# one for "cpu" loses exceptions when @njit code calls it.
_LOSING_COMPILERS = ("numba.np.ufunc.ufuncbuilder", "numba.core.ccallback")
_NO_SUCH_HIGH = f"a high must be from 1 to {BEST_HIGH:,}"
_NO_SUCH_GAME = f"game must be one of {', '.join(GAMES)}"


def c_function(name: str, signature: Any, suffix: str = "") -> Any:
    """Declares a C function for compiled code, under the symbol `name + suffix`."""
    binding.add_symbol(name + suffix, address(name))
    return types.ExternalFunction(name + suffix, signature)


_OF_PACKED_CARDS = types.int32(types.uint64, types.uintp, types.intc)
_c_evaluate = c_function("studeval_evaluate_packed", _OF_PACKED_CARDS)
_c_rank_board = c_function("studeval_rank_board_packed", _OF_PACKED_CARDS)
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
def _game_code(game: Any) -> int:
    for code, name in enumerate(GAMES):
        if game == name:
            return code
    return -1


@register_jitable
def _score_or_raise(both: int) -> tuple[int, int]:
    """Splits C's result into (high, low). A negative result is a status, and is raised."""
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


def _may_lose_exceptions() -> bool:
    """Returns whether the function being compiled, or a caller of it, would lose an exception."""
    callers = ConfigStack()._stk._stack  # the flags of every function being compiled
    modules = (frame.f_globals.get("__name__") for frame, _ in walk_stack(None))
    return any(flags.auto_parallel.enabled for flags in callers) or any(
        module in _LOSING_COMPILERS for module in modules
    )


def refuse_parallel(instead: str) -> Callable[[], None]:
    """Returns a no-op guard that fails to compile where numba could lose an exception.

    The error tells the user to call `instead`. The guard must be inlined into the user's function.
    Unlike an overload, it is typed again at each use.
    """

    def guard() -> None: ...

    def typer() -> Any:
        if _may_lose_exceptions():
            raise TypingError(_LOSES_EXCEPTIONS.format(instead))
        return types.none

    def leave_mark(context: Any, builder: Any, *_: Any) -> Any:
        if _MARK + instead not in builder.module.globals:
            cgutils.global_constant(builder, _MARK + instead, cgutils.true_byte, "weak_odr")
        return context.get_dummy_value()

    type_callable(guard)(lambda context: typer)
    lower_builtin(guard)(leave_mark)
    return guard


def can_raise() -> bool:
    """In compiled code, a constant that is False where numba could lose an exception.

    Like the guard above, it must be inlined into the user's function.
    """
    return True


type_callable(can_raise)(lambda context: lambda: types.literal(not _may_lose_exceptions()))
lower_builtin(can_raise)(
    lambda context, builder, signature, _: context.get_constant(
        types.boolean, signature.return_type.literal_value
    )
)


@register_rewrite("after-inference")
class _RefuseMarked(Rewrite):
    """Applies the guard to callees that were compiled earlier or loaded from the cache.

    numba does not type those again, so this looks for the mark that the guard left in their code.
    """

    def __init__(self, state: Any) -> None:
        kinds = state.typemap.values() if _may_lose_exceptions() else ()
        for function in (kind.dispatcher for kind in kinds if type(kind) is types.Dispatcher):
            for callee in function.overloads.values():
                for variable in callee.library._get_module_for_linking().global_variables:
                    if variable.name.startswith(_MARK):
                        raise TypingError(_LOSES_EXCEPTIONS.format(variable.name[len(_MARK) :]))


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


def _compile(function: Callable[..., tuple[int, int]], finish: Any, guard: Any) -> None:
    """Gives numba an implementation of `function`. `finish` converts the result that C returns."""

    # numba drops the row's reference counting, which would double the time, only if this is inlined
    # and has finished with the row before anything can raise.
    @overload(function, prefer_literal=True, inline="always")
    def implementation(cards: Any, game: Any = "stud8") -> Any:
        pack = _packed_tuple if check_row(cards, "cards") else _packed
        name = getattr(game, "literal_value", getattr(game, "value", game))
        code = GAMES.index(name) if name in GAMES else -1

        def with_known_game(cards: Any, game: Any = "stud8") -> Any:
            guard()
            return finish(_c_evaluate(pack(cards), len(cards), code))

        def with_any_game(cards: Any, game: Any = "stud8") -> Any:
            guard()
            return finish(_c_evaluate(pack(cards), len(cards), _game_code(game)))

        return with_any_game if code < 0 else with_known_game


_compile(evaluate, _score_or_raise, refuse_parallel("evaluate_or_zero"))
_compile(evaluate_or_zero, _score_or_zero, _no_guard)


@overload(rank_board, inline="always")
def _rank_board(cards: Any, game: Any = "stud8") -> Any:
    pack = _packed_tuple if check_row(cards, "cards") else _packed

    def implementation(cards: Any, game: Any = "stud8") -> Any:
        rank = _c_rank_board(pack(cards), len(cards), _game_code(game))
        return _rank_or_raise(rank, can_raise())

    return implementation


@register_jitable
def _category_or_raise(high: int, may_raise: bool) -> int:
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
