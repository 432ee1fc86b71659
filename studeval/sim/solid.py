"""The solid bot, as a policy. It plays every game, with two to eight seats, by the same rules.

1. It samples how often it would win all, part and none of the pot against random down cards.
2. A player who is going to win bets more often than one who is going to lose. So each bet that an
   opponent has made multiplies the odds of losing. That gives the share of the pot that it expects.
3. It bets or raises if that share is well above an equal one.
4. It sometimes bluffs, if its up cards look strong and few opponents are left.
5. Otherwise it calls if its share pays for the call and for the bets that are likely to follow.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..cards import MOST_CARDS, STREETS, UP
from ..odds.many import Tallies, tallies
from ..table.betting import BET_RAISE, BRING_IN, CHECK_CALL, DOUBLE_BET, FOLD
from ..vector import ViewBatch
from ..vector.deals import Deals

Floats: TypeAlias = NDArray[np.float64]

_SAMPLES, _SAMPLES_OF_BOARDS = 200, 40

# These numbers were tuned against a pool of tight, loose and aggressive bots, in all four games.
# A row of five has a number for each street.
_A_BET_SAYS = np.array([1.65, 1.8, 2.6, 2.6, 2.6])  # what it multiplies the odds of losing by
_STAYING_SAYS = 1.1  # the same, for each street that an opponent has stayed for
_MOST_SAID = 3.5  # believing more than this would let a bully win every pot
# To bet, its odds must be this many times those of an equal share.
_TO_BET_HEADS_UP = np.array([1.75, 1.04, 1.04, 1.04, 1.3])
_TO_BET_IN_A_CROWD = np.array([1.15, 0.88, 0.88, 0.88, 1.1])
_BIG_BETS_TO_FOLLOW = np.array([0.3, 0.25, 0.16, 0.08, 0])  # that a call is likely to lead to
_BLUFFS = 0.15  # how often, heads-up with a board that is a sure winner over the other


def solid_policy(views: ViewBatch, rng: np.random.Generator) -> NDArray[np.int64]:
    """Plays by its equity, the pot odds and its opponents' betting, and sometimes bluffs."""
    legal, street = views.legal, views.street - STREETS.start
    rivals = views.live & (np.arange(views.live.shape[1]) != views.seat[:, None])
    count = rivals.sum(axis=1)
    chances = _own_chances(views, views.known_cards, _SAMPLES, rng)
    share = _share_expected(chances, _what_the_betting_says(views, rivals))

    margin = np.where(count == 1, _TO_BET_HEADS_UP[street], _TO_BET_IN_A_CROWD[street])
    is_ahead = share * count > margin * (1 - share)
    is_bluffing = rng.random(len(views)) < _chance_of_a_bluff(views, count, rng)
    to_follow = _BIG_BETS_TO_FOLLOW[street] * float(views.rules.big_bet)
    is_too_dear = share * (views.pot + views.to_call + 2 * to_follow) < views.to_call + to_follow
    can_lose = chances.wins < 1

    actions = np.where(legal[:, CHECK_CALL], CHECK_CALL.value, BRING_IN.value)
    actions[is_too_dear & can_lose & (views.to_call > 0)] = FOLD
    actions[(is_ahead | is_bluffing) & legal[:, BET_RAISE]] = BET_RAISE
    actions[is_ahead & legal[:, DOUBLE_BET]] = DOUBLE_BET
    return actions


def _own_chances(
    views: ViewBatch, cards: NDArray[np.int8], samples: int, rng: np.random.Generator
) -> Tallies:
    """Samples each actor's results, with `cards` known and the rest at random."""
    rows, seed = np.arange(len(views)), int(rng.integers(2**63))
    by_seat = tallies(Deals(cards, views.live, views.community), views.rules, samples, seed, rows)
    return Tallies(*(figure[rows, views.seat] for figure in by_seat))


def _what_the_betting_says(views: ViewBatch, rivals: NDArray[np.bool_]) -> Floats:
    """Returns how many times likelier the betting is if the actor is going to lose than win."""
    bets = (views.wagers * rivals[:, :, None]).sum(axis=1)
    logs = (bets * np.log(_A_BET_SAYS)).sum(axis=1)
    logs += (views.street - STREETS.start) * np.log(_STAYING_SAYS)
    said: Floats = np.exp(np.minimum(logs, np.log(_MOST_SAID)))
    return said


def _share_expected(chances: Tallies, said: Floats) -> Floats:
    """Applies Bayes' rule. A deal in which the pot is split counts as halfway to a loss."""
    splits, losses, halfway = chances.wins - chances.scoop, 1 - chances.wins, np.sqrt(said)
    won = chances.scoop + (chances.equity - chances.scoop) * halfway
    share: Floats = won / (chances.scoop + splits * halfway + losses * said)
    return share


def _chance_of_a_bluff(
    views: ViewBatch, rivals: NDArray[np.int64], rng: np.random.Generator
) -> Floats:
    """A bluff is likelier with up cards that look like winning. It is never a raise of a bet."""
    boards = np.full((*views.live.shape, MOST_CARDS), -1, np.int8)
    boards[:, :, UP] = views.up_cards
    looks = _own_chances(views, boards, _SAMPLES_OF_BOARDS, rng).equity
    is_unopened = views.bets.max(axis=1) <= views.rules.bring_in
    chance: Floats = _BLUFFS * is_unopened * looks**2 / rivals
    return chance
