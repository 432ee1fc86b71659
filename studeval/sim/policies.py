"""The bundled bots as policies, which decide for a whole `ViewBatch` at once.

A set of ranks is 13 bits, with the deuce lowest.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK, MOST_CARDS, RANKS, STREETS, SUITS, rank_of, suit_of
from ..games import row_of
from ..scoring.arrays import int_array, narrowed
from ..table.betting import BET_RAISE, BRING_IN, CHECK_CALL, DOUBLE_BET, FOLD
from ..vector import ViewBatch
from .bots import (
    FAIR,
    HUGE,
    STRONG,
    TEN,
    WEAK,
    BatchBot,
    call_bot,
    is_bundled,
    load_bot,
    low_strength,
    random_bot,
    solid_bot,
    tight_bot,
)
from .solid import solid_policy

Ints: TypeAlias = NDArray[np.int64]
Policy: TypeAlias = Callable[[ViewBatch, np.random.Generator], Any]
PolicyLike: TypeAlias = Policy | BatchBot | str

_RANK_BITS = len(RANKS)
_EVERY_RANK = (1 << _RANK_BITS) - 1
# Each card as one bit, with 13 bits for each suit. The last entry is for a card of -1.
_BITS = np.array([1 << _RANK_BITS * suit_of(c) + rank_of(c) for c in range(DECK)] + [0], np.int64)
_SETS = np.arange(1 << _RANK_BITS)
_SIZES = sum(_SETS >> rank & 1 for rank in range(_RANK_BITS))
_ACE_TOO = _SETS << 1 | _SETS >> _RANK_BITS - 1  # with the ace at both ends
_IS_STRAIGHT = np.bitwise_and.reduce([_ACE_TOO >> shift for shift in range(5)]) > 0


def random_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Plays a legal action in each row, chosen uniformly at random."""
    draws = views.legal * (1 + rng.random(views.legal.shape, np.float32))
    actions: Ints = draws.argmax(axis=1)
    return actions


def call_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Never folds and never bets."""
    return np.where(views.legal[:, CHECK_CALL], CHECK_CALL.value, BRING_IN.value)


def tight_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Makes the same decisions as `tight_bot`."""
    rules, street, legal = views.rules, views.street, views.legal
    suits = _by_suit(_as_set(views.cards) | _BITS[views.community])
    strength = np.full(len(views), WEAK)
    game = row_of(rules.game)
    if game.plays_high:
        strength = _high_strength(views, suits)
    if game.plays_low:
        held = suits[0] | suits[1] | suits[2] | suits[3]
        strength = np.maximum(strength, _low_strengths(game.has_qualifier)[street, held])

    most = np.iinfo(np.int64).max  # no bet is as large, whatever the stakes
    steps = np.array([min(rules.step(each), most) for each in range(STREETS.stop)])
    is_raised = _greatest(views.bets) > steps[street]
    actions = call_policy(views, rng)
    actions[(strength == WEAK) & (views.to_call > 0)] = FOLD
    raises = (strength >= np.where(is_raised, HUGE, STRONG)) & legal[:, BET_RAISE]
    actions[raises] = BET_RAISE
    actions[raises & legal[:, DOUBLE_BET]] = DOUBLE_BET
    return actions


POLICIES: dict[object, Callable[[ViewBatch, np.random.Generator], Ints]] = {
    random_bot: random_policy,
    call_bot: call_policy,
    tight_bot: tight_policy,
    solid_bot: solid_policy,
}


def load_policy(given: PolicyLike) -> Policy:
    """Returns the policy of a `BatchBot` or a bundled bot, or `given` itself if it is a policy."""
    bot: Any = load_bot(cast("Any", given))
    if isinstance(bot, BatchBot):
        return bot.policy
    return POLICIES[bot] if is_bundled(bot) else bot


def actions_for(views: ViewBatch, result: Any) -> Ints:
    """Returns a policy's result, or raises `TypeError` unless it is an action for each view."""
    try:
        actions = int_array(result, "actions")
    except TypeError as error:
        raise TypeError(f"did not return an array of actions ({error})") from None
    if actions.shape != (len(views),):
        raise TypeError(f"returned shape {actions.shape} for {len(views):,} views")
    return narrowed(actions, np.int64)


def _as_set(cards: NDArray[np.int8]) -> Any:
    """Converts each row of cards to a set. It avoids `sum`, which is slow along a short axis."""
    return sum(_BITS.take(cards[..., nth]) for nth in range(cards.shape[-1]))


def _greatest(by_seat: Ints) -> Any:
    return np.maximum.reduce(list(by_seat.T))


def _by_suit(cards: Ints) -> list[Ints]:
    return [cards >> _RANK_BITS * suit & _EVERY_RANK for suit in range(len(SUITS))]


def _matches(suits: list[Ints]) -> Any:
    """Packs the ranks held four, three and two times into one number, where greater is better."""
    c, d, h, s = suits
    twice = c & d | h & s | (c | d) & (h | s)  # the ranks held at least twice
    thrice = c & d & (h | s) | h & s & (c | d)
    quads = c & d & h & s
    return (quads << _RANK_BITS | thrice ^ quads) << _RANK_BITS | twice ^ thrice


def _high_strength(views: ViewBatch, suits: list[Ints]) -> Any:
    """Rates each hand for high, as the function of the same name in bots.py does."""
    count, mine = views.street, _matches(suits)
    boards = _matches(_by_suit(_as_set(views.up_cards))) * views.live
    boards[np.arange(len(views)), views.seat] = 0
    is_ahead = mine > _greatest(boards)
    suited = np.maximum.reduce([_SIZES[ranks] for ranks in suits])  # type: ignore[index]
    has_several, has_trips = mine & mine - 1 > 0, mine > _EVERY_RANK
    is_full_or_quads = has_trips & has_several | (mine >> 2 * _RANK_BITS > 0) & (count >= 5)
    is_straight = _IS_STRAIGHT[suits[0] | suits[1] | suits[2] | suits[3]]
    is_big_pair = (mine >= 1 << TEN) & (count < 6)
    has_flush_draw = (count < MOST_CARDS) & (suited >= np.minimum(count, 4))
    is_huge = is_straight | (suited >= 5) | is_full_or_quads
    is_strong = is_ahead & (has_several | has_trips | is_big_pair)
    is_fair = is_ahead | has_several | has_trips | has_flush_draw
    return np.select([is_huge, is_strong, is_fair], [HUGE, STRONG, FAIR], WEAK)


@cache
def _low_strengths(has_qualifier: bool) -> NDArray[np.int8]:
    """Returns a table of `low_strength`, indexed by the number of cards and their set of ranks."""
    lows = range(1, 11)  # ace to ten. No higher rank counts, so the table repeats.
    sets = [{rank for rank in lows if bits >> rank - 1 & 1} for bits in range(1 << len(lows))]
    counts = range(STREETS.stop)
    table = [[low_strength(ranks, count, has_qualifier) for ranks in sets] for count in counts]
    return np.array(table, np.int8)[:, _ACE_TOO % len(sets)]
