"""Three bots. A bot is a function of what its seat may know, and a source of randomness."""

from collections import Counter
from collections.abc import Callable
from pkgutil import resolve_name
from random import Random
from typing import TypeAlias

from .. import _native
from ..cards import RANKS, Card, ace_low, known, rank_of, suit_of
from ..errors import StudevalError
from ..evaluator import CATEGORIES, evaluate
from ..table import Action, View

Bot: TypeAlias = Callable[[View, Random], Action]

_WEAK, _FAIR, _STRONG, _HUGE = range(4)
_TEN = RANKS.index("T")


def random_bot(view: View, rng: Random) -> Action:
    """Any legal action, each as likely as another."""
    return rng.choice(view.legal)


def call_bot(view: View, rng: Random) -> Action:
    """Never folds and never bets."""
    return Action.CHECK_CALL if Action.CHECK_CALL in view.legal else Action.BRING_IN


def tight_bot(view: View, rng: Random) -> Action:
    """Bets made hands and good starts, calls with draws, and folds the rest. Seldom re-raises."""
    cards = known([*view.cards, view.community])
    game = view.rules.game
    strength = max(
        _WEAK if game == "razz" else _high_strength(view, cards),
        _WEAK if game == "stud" else _low_strength(cards, game),
    )
    is_raised = max(view.bets) > view.rules.step(view.street)
    if strength >= (_HUGE if is_raised else _STRONG) and Action.BET_RAISE in view.legal:
        return Action.DOUBLE_BET if Action.DOUBLE_BET in view.legal else Action.BET_RAISE
    if strength == _WEAK and view.to_call:
        return Action.FOLD
    return call_bot(view, rng)


def _matches(cards: list[Card]) -> list[tuple[int, int]]:
    """(how many, rank) for each pair or better, the best first."""
    counts = Counter(rank_of(card) for card in cards)
    return sorted(((count, rank) for rank, count in counts.items() if count > 1), reverse=True)


def _high_strength(view: View, cards: list[Card]) -> int:
    if len(cards) >= 5 and _native.category(evaluate(cards)[0]) >= CATEGORIES.index("straight"):
        return _HUGE
    mine = _matches(cards)
    showing = max(_matches(known(view.up_cards[seat])) for seat in view.live if seat != view.seat)
    if len(mine) > 1 or (mine and mine[0][0] > 2):
        return _STRONG if mine > showing else _FAIR
    if mine > showing:
        return _STRONG if mine[0][1] >= _TEN and len(cards) < 6 else _FAIR
    suited = max(Counter(suit_of(card) for card in cards).values())
    return _FAIR if len(cards) < 7 and suited >= min(len(cards), 4) else _WEAK


def _low_strength(cards: list[Card], game: str) -> int:
    ranks = {1 + rank_of(ace_low(card)) for card in cards}
    low_ranks = sum(rank <= 8 for rank in ranks)
    if sum(rank <= 6 for rank in ranks) >= 5:
        return _HUGE
    if low_ranks >= min(len(cards), 5):
        return _STRONG
    is_drawing = len(cards) < 7 and low_ranks >= (3 if len(cards) <= 4 else 4)
    is_rough_razz = game == "razz" and sum(rank <= 10 for rank in ranks) >= min(len(cards), 5)
    return _FAIR if is_drawing or is_rough_razz else _WEAK


BOTS: dict[str, Bot] = {
    "random": random_bot,
    "call": call_bot,
    "always-call": call_bot,
    "tight": tight_bot,
}


def load_bot(bot: Bot | str) -> Bot:
    """A bot from its built-in name, from `module:function`, or as it is."""
    found: object = bot
    if isinstance(bot, str):
        if bot not in BOTS and ":" not in bot:
            raise StudevalError(f"no bot {bot!r}: use {', '.join(BOTS)} or module:function")
        try:
            found = BOTS.get(bot) or resolve_name(bot)
        except Exception as error:  # importing runs the author's code
            raise StudevalError(f"cannot load the bot {bot!r}: {error!r}") from error
    if not callable(found):
        raise StudevalError(f"the bot {bot!r} is not a function of (view, rng)")
    return found
