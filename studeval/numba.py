"""`evaluate` for numba. Once this module is imported, `@njit` code may call it.

The compiled code calls the checked C function by name, not by address, so it can be cached.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload, register_jitable

from . import _native
from .cards import DECK
from .errors import CardError, RulesError
from .evaluator import evaluate

__all__ = ["evaluate"]

_SYMBOL = "studeval_evaluate"
_GAMES = _native.GAMES
_NO_SUCH_GAME = f"game must be one of {', '.join(_GAMES)}"

binding.add_symbol(_SYMBOL, _native.evaluate_address())
_c_evaluate = types.ExternalFunction(
    _SYMBOL,
    types.intc(types.CPointer(types.uint8), types.uintp, types.intc, types.CPointer(types.uint16)),
)


@intrinsic
def _on_stack(_context: Any, item: Any) -> tuple[Any, Callable[..., Any]]:
    """A pointer to room for eight items. An array would come from the heap."""

    def generate(context: Any, builder: Any, _signature: Any, _arguments: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(item.dtype), size=8)

    return types.CPointer(item.dtype)(item), generate


@register_jitable(inline="always")
def _score(cards: Any, game: int) -> tuple[int, int]:
    count = len(cards)
    if not 5 <= count <= 7:
        raise CardError("a hand has 5 to 7 cards")
    hand, score = _on_stack(types.uint8), _on_stack(types.uint16)
    for index in range(count):
        if not 0 <= cards[index] < DECK:  # before it is cut down to a byte
            raise CardError("a card is outside the deck, 0 to 51")
        hand[index] = cards[index]
    if _c_evaluate(hand, count, game, score):
        raise CardError("a hand has a duplicate card")
    return types.int64(score[0]), types.int64(score[1])


@overload(evaluate, prefer_literal=True)
def _compile_evaluate(cards: Any, game: Any = "stud8") -> Callable[..., tuple[int, int]]:
    is_row = getattr(cards, "ndim", 1) == 1
    if not is_row or not isinstance(getattr(cards, "dtype", None), types.Integer):
        raise TypingError(f"cards must be a row, list or tuple of ints, not {cards}")
    name = getattr(game, "literal_value", getattr(game, "value", game))

    code = _native.game_code(name) if isinstance(name, str) else -1

    def with_known_game(cards: Any, game: Any = "stud8") -> Any:
        return _score(cards, code)

    def with_any_game(cards: Any, game: Any = "stud8") -> Any:
        for index, known in enumerate(_GAMES):
            if game == known:
                return _score(cards, index)
        raise RulesError(_NO_SUCH_GAME)

    return with_any_game if code < 0 else with_known_game
