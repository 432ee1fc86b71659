"""The solid bot, as a policy. It plays every game, with two to eight seats, by the same rules.

1. It samples its equity against random down cards, and how often it would lose, winning nothing.
2. A player who is going to win bets more often than one who is going to lose. So the betting
   multiplies the odds of losing. By Bayes' rule, that gives the share of the pot that it expects.
3. It bets or raises if that share is large enough for the street and the number of opponents.
4. Against one opponent it sometimes bluffs, and more often if its up cards look strong.
5. Otherwise it calls if its share pays for the call and for the bets that are likely to follow.

As the bring-in it never completes, or else posting only the bring-in would reveal a weak hand.
"""

from typing import TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from ..cards import MOST_CARDS, STREETS, UP
from ..odds.many import Tallies, tallies
from ..table.betting import BET_RAISE, BRING_IN, CHECK_CALL, DOUBLE_BET, FOLD
from ..vector import ViewBatch
from ..vector.deals import Deals

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_SAMPLES, _SAMPLES_OF_BOARDS = 200, 40

# The numbers below were tuned at the default stakes in all four games, against tight, loose and
# aggressive bots, and against bots that learn to exploit this one. An array is indexed by street.

# What the betting multiplies the odds of losing by. Larger numbers would let bluffs win too often.
_STAYING_SAYS = np.array([1, 1.9, 1.9, 1.9, 1.9])  # if nobody has bet on this street
_CALLING_SAID = 0.78  # multiplies that, for each earlier street on which solid bet or raised
_A_BET_SAYS = np.array([1.48, 1.45, 1.65, 2.5, 2.8])
_A_RAISE_SAYS = 1.45  # on top of the bet
_MOST_HEEDED = 4  # wagers on a street, or an uncapped raise war would make it fold any hand
_AN_EARLIER_BET_SAID = 1.07  # for each earlier street on which one of them bet

# The share of the pot that it needs against one opponent, after allowing for the betting.
_TO_BET = np.array([0.49, 0.39, 0.44, 0.5, 0.49])
_TO_RAISE = np.array([0.485, 0.49, 0.55, 0.63, 0.72])

_BLUFFS = np.array([0.5, 0.03, 0.03, 0.03, 0.12])  # how often, if its up cards look unbeatable
_TO_FOLLOW = np.array([1.45, 2, 0.85, 0.1, 0])  # further chips for each chip of a call


def solid_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Plays by its equity, the pot odds and its opponents' betting, and sometimes bluffs."""
    legal, street = views.legal, views.street - STREETS.start
    is_rival = _rivals(views)
    rivals = is_rival.sum(axis=1)
    wagers = views.wagers[np.arange(len(views)), :, street].sum(axis=1)  # on this street
    chances = _own_chances(views, views.known_cards, is_rival, _SAMPLES, rng)
    said = _what_the_betting_says(views, is_rival, wagers)
    share = chances.equity / (chances.wins + (1 - chances.wins) * said)

    # Against n opponents, it needs 1/n of the odds that it needs against one. A raise drives out
    # the weaker ones, so there it allows for only the square root of n.
    needed = np.where(wagers > 0, _TO_RAISE[street], _TO_BET[street])
    needed_odds = needed / (1 - needed) / np.where(wagers > 0, np.sqrt(rivals), rivals)
    is_worth_a_bet = share > (1 - share) * needed_odds
    may_bluff = ~is_worth_a_bet & (wagers == 0) & (views.live.sum(axis=1) == 2)
    is_bluffing = _choose_bluffs(views, may_bluff, rng)
    can_lose = chances.wins < 1

    actions = np.full(len(views), CHECK_CALL.value)
    actions[can_lose & (share < _share_to_call(views, is_rival))] = FOLD
    actions[(is_worth_a_bet | is_bluffing) & legal[:, BET_RAISE]] = BET_RAISE
    actions[is_worth_a_bet & legal[:, DOUBLE_BET]] = DOUBLE_BET
    actions[legal[:, BRING_IN]] = BRING_IN
    return actions


def _rivals(views: ViewBatch) -> Mask:
    """Returns the opponents that it plays against. One who is all in for less does not count."""
    own = np.arange(len(views)), views.seat
    stacks = np.where(views.live, views.starting_stacks, -1)
    stacks[own] = -1
    to_match = np.minimum(views.put_in[own] + views.to_call, stacks.max(axis=1))
    is_rival: Mask = stacks >= to_match[:, None]
    return is_rival


def _own_chances(
    views: ViewBatch, cards: NDArray[np.int8], is_in: Mask, samples: int, rng: np.random.Generator
) -> Tallies:
    """Samples each actor's results against the seats in `is_in`, with only `cards` known."""
    rows, seed = np.arange(len(views)), int(rng.integers(2**63))
    live = is_in | (np.arange(cards.shape[1]) == views.seat[:, None])
    by_seat = tallies(Deals(cards, live, views.community), views.rules, samples, seed, rows)
    return Tallies(*(figure[rows, views.seat] for figure in by_seat))


def _what_the_betting_says(views: ViewBatch, is_rival: Mask, wagers: Ints) -> Floats:
    """Returns how many times likelier the betting is if the actor is going to lose than win."""
    street = views.street - STREETS.start
    bet_earlier = (views.wagers > 0) & (np.arange(len(STREETS)) < street[:, None, None])
    they_bet = (bet_earlier & is_rival[:, :, None]).any(axis=1).sum(axis=1)
    they_called = bet_earlier[np.arange(len(views)), views.seat].sum(axis=1)
    said = _AN_EARLIER_BET_SAID**they_bet * np.where(
        wagers > 0,
        _A_BET_SAYS[street] * _A_RAISE_SAYS ** (np.minimum(wagers, _MOST_HEEDED) - 1),
        _STAYING_SAYS[street] * _CALLING_SAID**they_called,
    )
    # In a crowd, the odds of losing are high already, and the betting adds less to them.
    damped: Floats = said ** (1 / np.sqrt(is_rival.sum(axis=1)))
    return damped


def _share_to_call(views: ViewBatch, is_rival: Mask) -> Floats:
    """Returns the share at which a call breaks even. A short stack risks less, and can win less."""
    own, call = (np.arange(len(views)), views.seat), views.to_call
    behind = np.minimum(views.stacks[own] - call, (views.stacks * is_rival).max(axis=1))
    to_follow = np.minimum(_TO_FOLLOW[views.street - STREETS.start] * call, behind)
    pot = np.minimum(views.put_in, (views.put_in[own] + call)[:, None]).sum(axis=1) + call
    final_pot = pot + to_follow * (1 + is_rival.sum(axis=1))
    share: Floats = (call + to_follow) / np.maximum(final_pot, 1)
    return share


def _choose_bluffs(views: ViewBatch, may_bluff: Mask, rng: np.random.Generator) -> Mask:
    """Bluffs with a chance of `_BLUFFS` times the square of the equity that its up cards show."""
    is_bluffing: Mask = may_bluff & (rng.random(len(views)) < _BLUFFS[views.street - STREETS.start])
    chosen = cast("ViewBatch", views[is_bluffing])
    boards = np.full((*chosen.live.shape, MOST_CARDS), -1, np.int8)
    boards[:, :, UP] = chosen.up_cards
    looks = _own_chances(chosen, boards, chosen.live, _SAMPLES_OF_BOARDS, rng).equity
    is_bluffing[np.flatnonzero(is_bluffing)] = rng.random(len(chosen)) < looks**2
    return is_bluffing
