"""The solid bot, as a policy. It plays every game, with two to eight seats, by the same rules.

1. It samples its equity against random down cards, and how often it would win nothing.
2. A player who is going to win bets more often than one who is going to lose. So the betting
   multiplies the odds of winning nothing. By Bayes' rule, that gives the share that it expects.
3. It bets if that share of the pot is about an equal one or better. It needs more to raise.
4. Against one opponent it sometimes bluffs, and more often if its up cards look strong.
5. Otherwise it calls if its share pays for the call and for the bets that are likely to follow.

As the bring-in it never completes. If it did so with good hands, the bring-in would show a bad one.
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
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_SAMPLES, _SAMPLES_OF_BOARDS = 200, 40

# The numbers below were tuned in all four games, against tight, loose and aggressive bots, and
# against bots that learn to exploit this one. A row of five has a number for each street.

# What the betting multiplies the odds of losing by. Larger numbers would let bluffs win too often.
_STAYING_SAYS = np.array([1, 2, 2, 2, 2])  # until somebody bets on this street
_CALLING_SAID = 0.76  # on top of that, for each earlier street on which they called the actor's bet
_A_BET_SAYS = np.array([1.63, 1.55, 1.8, 2.5, 2.8])
_A_RAISE_SAYS = 1.45  # on top of the bet
_MOST_HEEDED = 4  # wagers on a street, or an uncapped raise war would make it fold any hand
_AN_EARLIER_BET_SAID = 1.07  # for each earlier street on which one of them bet

# The share of the pot that it needs against one opponent.
_TO_BET = np.array([0.52, 0.38, 0.46, 0.5, 0.49])
_TO_RAISE = np.array([0.46, 0.49, 0.54, 0.63, 0.72])

_BLUFFS = np.array([0.47, 0.03, 0.03, 0.03, 0.12])  # how often, if its up cards look unbeatable
_TO_FOLLOW = np.array([1.35, 2, 0.7, 0.1, 0])  # the further chips that each chip of a call leads to


def solid_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Plays by its equity, the pot odds and its opponents' betting, and sometimes bluffs."""
    legal, street = views.legal, views.street - STREETS.start
    is_rival = views.live & (np.arange(views.live.shape[1]) != views.seat[:, None])
    rivals = is_rival.sum(axis=1)
    wagers = views.wagers[np.arange(len(views)), :, street].sum(axis=1)  # on this street
    chances = _own_chances(views, slice(None), views.known_cards, _SAMPLES, rng)
    said = _what_the_betting_says(views, is_rival, wagers)
    share = chances.equity / (chances.wins + (1 - chances.wins) * said)

    # An equal share has odds of one to `rivals`. A raise drives out the weaker ones among them.
    needed = np.where(wagers > 0, _TO_RAISE[street], _TO_BET[street])
    callers = np.where(wagers > 0, np.sqrt(rivals), rivals)
    is_ahead = share * callers > (1 - share) * needed / (1 - needed)
    is_bluffing = _draw_bluffs(views, ~is_ahead & (wagers == 0) & (rivals == 1), rng)
    can_lose = chances.wins < 1

    actions = np.full(len(views), CHECK_CALL.value)
    actions[can_lose & (share < _share_to_call(views, is_rival))] = FOLD
    actions[(is_ahead | is_bluffing) & legal[:, BET_RAISE]] = BET_RAISE
    actions[is_ahead & legal[:, DOUBLE_BET]] = DOUBLE_BET
    actions[legal[:, BRING_IN]] = BRING_IN
    return actions


def _own_chances(
    views: ViewBatch,
    rows: Ints | slice,
    cards: NDArray[np.int8],
    samples: int,
    rng: np.random.Generator,
) -> Tallies:
    """Samples the actor's results in these rows, with `cards` known and the rest at random."""
    deals, each = Deals(cards, views.live[rows], views.community[rows]), np.arange(len(cards))
    by_seat = tallies(deals, views.rules, samples, int(rng.integers(2**63)), each)
    return Tallies(*(figure[each, views.seat[rows]] for figure in by_seat))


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
    # In a crowd, the odds of losing are high already, and one player's bet adds less to them.
    in_all: Floats = said ** (1 / np.sqrt(is_rival.sum(axis=1)))
    return in_all


def _share_to_call(views: ViewBatch, is_rival: Mask) -> Floats:
    """Returns the share at which a call breaks even. A short stack risks less, and can win less."""
    own, call = (np.arange(len(views)), views.seat), views.to_call
    behind = np.minimum(views.stacks[own] - call, (views.stacks * is_rival).max(axis=1))
    to_follow = np.minimum(_TO_FOLLOW[views.street - STREETS.start] * call, behind)
    pot = np.minimum(views.put_in, (views.put_in[own] + call)[:, None]).sum(axis=1) + call
    final_pot = pot + to_follow * views.live.sum(axis=1)
    share: Floats = (call + to_follow) / np.maximum(final_pot, 1)
    return share


def _draw_bluffs(views: ViewBatch, may_bluff: Mask, rng: np.random.Generator) -> Mask:
    """Chooses the rows that bluff, by the equity that an onlooker would give the up cards."""
    draws = rng.random(len(views)) / _BLUFFS[views.street - STREETS.start]
    rows = np.flatnonzero(may_bluff & (draws < 1))  # the others need no sampling
    boards = np.full((len(rows), views.live.shape[1], MOST_CARDS), -1, np.int8)
    boards[:, :, UP] = views.up_cards[rows]
    looks = np.zeros(len(views))
    looks[rows] = _own_chances(views, rows, boards, _SAMPLES_OF_BOARDS, rng).equity
    return draws < looks**2
