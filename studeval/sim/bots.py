"""The bundled bots. A bot is a function `(view, rng)` that returns an `Action`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pkgutil import resolve_name
from random import Random
from typing import Any, TypeAlias

import numpy as np

from .._native import scoring as core
from ..cards import RANKS, Card, ace_low, known, rank_of, suit_of
from ..errors import StudevalError, TableError
from ..games import row_of
from ..scoring import CATEGORIES, evaluate
from ..table import Action, View
from ..table.hand import checked_view
from .solid import decide
from .turns import Turns

Bot: TypeAlias = Callable[[View, Random], Action]

WEAK, FAIR, STRONG, MONSTER = range(4)  # how the tight bot rates a hand
TEN = RANKS.index("T")


@dataclass(frozen=True, slots=True)
class BatchBot:
    """Wraps a policy so that it can enter a match. A policy makes many decisions at once.

    - `policy`: a function `(views, rng)` that returns an array with one action for each view.
      `views` is a `ViewBatch`, and `rng` is a NumPy `Generator`.
    - `name`: what the results call it. By default it is the function's name.

    >>> def maniac(views, rng):
    ...     actions = sim.call_policy(views, rng)
    ...     actions[views.legal[:, Action.BET_RAISE]] = Action.BET_RAISE
    ...     return actions
    >>> result = sim.match([sim.BatchBot(maniac), "tight"], seed=1)
    >>> result.players[0].mean < 0
    True
    """

    policy: Callable[[Any, Any], Any]
    name: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.policy):
            raise TypeError(f"a policy is a function of (views, rng), not {self.policy!r}")
        if not isinstance(self.name, str | None):
            raise TypeError(f"a bot's name must be a string, not {self.name!r}")


Entrant: TypeAlias = Bot | BatchBot | str


def random_bot(view: View, rng: Random) -> Action:
    """Plays a legal action, chosen uniformly at random."""
    legal = checked_view(view, "random_bot").legal
    return rng.choice(legal)


def call_bot(view: View, rng: Random) -> Action:
    """Never folds and never bets."""
    legal = checked_view(view, "call_bot").legal
    return Action.CHECK_CALL if Action.CHECK_CALL in legal else Action.BRING_IN


def tight_bot(view: View, rng: Random) -> Action:
    """Bets made hands and good starts, calls with draws, and folds the rest. Seldom re-raises."""
    cards = known([*checked_view(view, "tight_bot").cards, view.community])
    game, ranks = row_of(view.rules.game), {1 + rank_of(ace_low(card)) for card in cards}
    strength = max(
        _high_strength(view, cards) if game.plays_high else WEAK,
        _low_strength(ranks, len(cards), game.has_qualifier) if game.plays_low else WEAK,
    )
    is_raised = max(view.bets) > view.rules.step(view.street)
    if strength >= (MONSTER if is_raised else STRONG) and Action.BET_RAISE in view.legal:
        return Action.DOUBLE_BET if Action.DOUBLE_BET in view.legal else Action.BET_RAISE
    if strength == WEAK and view.to_call:
        return Action.FOLD
    return call_bot(view, rng)


def solid_bot(view: View, rng: Random) -> Action:
    """Plays by its equity, the pot odds and its opponents' betting, and sometimes bluffs."""
    if checked_view(view, "solid_bot").seat != view.actor or view.seat is None:
        raise TableError("a bot needs the view of the seat that is to act")
    return Action(decide(Turns.from_view(view), np.random.default_rng(rng.getrandbits(64)))[0])


def _matches(cards: Iterable[Card | None]) -> list[tuple[int, int]]:
    """Returns (count, rank) for each rank that is held more than once, the best first."""
    ranks = [rank_of(card) for card in cards if card is not None]
    return sorted([(ranks.count(r), r) for r in set(ranks) if ranks.count(r) > 1], reverse=True)


def _high_strength(view: View, cards: list[Card]) -> int:
    """Rates a hand for high, against the best pairs that an opponent shows."""
    if len(cards) >= 5 and core.category(evaluate(cards)[0]) >= CATEGORIES.index("straight"):
        return MONSTER
    mine = _matches(cards)
    showing = max(_matches(view.up_cards[seat]) for seat in view.live if seat != view.seat)
    most_alike, top_rank = mine[0] if mine else (1, 0)
    if len(mine) > 1 or most_alike > 2:  # two pair or better
        return STRONG if mine > showing else FAIR
    if mine > showing:
        return STRONG if top_rank >= TEN and len(cards) < 6 else FAIR
    suits = [*map(suit_of, cards)]
    suited = max(map(suits.count, suits))
    has_flush_draw = len(cards) < 7 and suited >= min(len(cards), 4)
    return FAIR if has_flush_draw else WEAK


def _low_strength(ranks: set[int], cards: int, has_qualifier: bool) -> int:
    """Rates a hand of `cards` cards for low, from its distinct ranks with the ace as 1."""
    low_ranks = sum(rank <= 8 for rank in ranks)
    if sum(rank <= 6 for rank in ranks) >= 5:
        return MONSTER
    if low_ranks >= min(cards, 5):
        return STRONG
    is_drawing = cards < 7 and low_ranks >= (3 if cards <= 4 else 4)
    is_rough = not has_qualifier and sum(rank <= 10 for rank in ranks) >= min(cards, 5)
    return FAIR if is_drawing or is_rough else WEAK


BOTS: dict[str, Bot] = {
    "random": random_bot,
    "call": call_bot,
    "always-call": call_bot,
    "tight": tight_bot,
    "solid": solid_bot,
}


def load_bot(bot: Entrant) -> Bot | BatchBot:
    """Returns the bot that a bundled name or `module:function` stands for, or `bot` itself."""
    found: object = bot
    if isinstance(bot, str):
        if bot not in BOTS and ":" not in bot:
            raise StudevalError(f"no bot {bot!r}: use {', '.join(BOTS)} or module:function")
        try:
            found = BOTS.get(bot) or resolve_name(bot)
        except Exception as error:  # importing runs the author's code
            raise StudevalError(f"cannot load the bot {bot!r}: {error!r}") from error
    if not callable(found) and not isinstance(found, BatchBot):
        raise StudevalError(f"the bot {bot!r} is not a function of (view, rng), or a BatchBot")
    return found


def is_bundled(bot: object) -> bool:
    return any(bot is bundled for bundled in BOTS.values())


def names_of(entrants: Sequence[Entrant]) -> list[str]:
    """Returns a name for each entrant. Duplicates are numbered, as in `tight` and `tight #2`."""
    names: list[str] = []
    for entrant in entrants:
        own = name_of(entrant)
        numbered = (f"{own} #{number}" for number in count(2))
        taken = {*names, *map(name_of, entrants)}
        names.append(next(name for name in numbered if name not in taken) if own in names else own)
    return names


def name_of(entrant: object) -> str:
    if isinstance(entrant, BatchBot):
        return entrant.name or name_of(entrant.policy)
    if isinstance(entrant, str):
        return entrant
    return getattr(entrant, "__name__", type(entrant).__name__)
