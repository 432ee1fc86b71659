"""The solid bot, as a policy. It plays every game, with two to eight seats, by the same rules.

1. It samples its equity against random down cards, and how often it would lose, winning nothing.
2. A player who is going to win bets more often than one who is going to lose. So the betting
   multiplies the odds of losing. By Bayes' rule, that gives the share of the pot that it expects.
3. It bets or raises if that share is large enough for the street and the number of opponents.
4. Against one opponent it sometimes bluffs, and more often if its up cards look strong.
5. Otherwise it calls if its share pays for the call and for the bets that are likely to follow.
6. On third street it never folds a pair of aces or three cards to a wheel to a single bet.

As the bring-in it never completes, or else posting only the bring-in would reveal a weak hand.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..cards import RANKS, STREETS, SUITS, UP
from ..games import Game, row_of
from ..odds.many import tallies
from ..table.betting import BET_RAISE, BRING_IN, CHECK_CALL, DOUBLE_BET, FOLD
from ..vector import ViewBatch
from ..vector.deals import Deals
from ..vector.view_batch import checked_views
from .turns import Turns

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

_SAMPLES, _SAMPLES_OF_BOARDS = 200, 40
_FIVE, _ACE = RANKS.index("5"), RANKS.index("A")

# The numbers below were tuned at the default stakes in all four games, against tight, loose and
# aggressive bots, and against bots that learn to exploit this one. An array is indexed by street.

# What the betting multiplies the odds of losing by. Larger numbers would let bluffs win too often.
_ODDS_WITH_NO_BET = np.array([1, 1.9, 1.9, 1.9, 1.9])  # on this street
_ODDS_PER_CALL = 0.78  # for each earlier street on which they only called solid's bet
_ODDS_WITH_BET = np.array([1.48, 1.45, 1.65, 2.5, 2.8])
_ODDS_PER_RAISE = 1.45  # for each raise on this street
_MOST_WAGERS = 4  # that count on a street, or an uncapped raise war would make it fold any hand
_ODDS_PER_EARLIER_BET = 1.07  # for each earlier street on which an opponent bet

# The share of the pot that it needs against one opponent, after allowing for the betting.
_SHARE_TO_BET = np.array([0.49, 0.39, 0.44, 0.5, 0.49])
_SHARE_TO_RAISE = np.array([0.485, 0.49, 0.55, 0.63, 0.72])

_BLUFF_CHANCE = np.array([0.5, 0.03, 0.03, 0.03, 0.12])  # if its up cards look unbeatable
_LATER_COST = np.array([1.45, 2, 0.85, 0.1, 0])  # further chips for each chip of a call


def solid_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Plays by its equity, the pot odds and its opponents' betting, and sometimes bluffs."""
    return decide(Turns.from_batch(checked_views(views, "solid_policy")), rng)


def decide(turns: Turns, rng: np.random.Generator) -> Ints:
    """Returns the solid bot's action at each turn."""
    legal, street, wagers = turns.legal, turns.street - STREETS.start, turns.wagers_now
    is_rival = _rivals(turns)
    rivals = is_rival.sum(axis=1)
    share, can_lose = share_by_betting(turns, is_rival, _SAMPLES, rng)

    # Against n opponents, it needs 1/n of the odds that it needs against one. A raise drives out
    # the weaker ones, so there it allows for only the square root of n.
    needed = np.where(wagers > 0, _SHARE_TO_RAISE[street], _SHARE_TO_BET[street])
    needed_odds = needed / (1 - needed) / np.where(wagers > 0, np.sqrt(rivals), rivals)
    is_worth_a_bet = share > (1 - share) * needed_odds
    may_bluff = ~is_worth_a_bet & (wagers == 0) & (turns.live.sum(axis=1) == 2)
    is_bluffing = _choose_bluffs(turns, may_bluff, rng)
    folds = can_lose & (share < _share_to_call(turns, is_rival))
    if (in_doubt := folds & (street == 0)).any():
        # An all-in for less, and then the completion, are two wagers but only one bet.
        is_small = turns.put_in.max(axis=1) <= turns.rules.ante + turns.rules.small_bet
        in_doubt &= (wagers <= 1) | is_small
        folds[in_doubt] = ~_is_premium(turns.known_cards[turns.own][in_doubt], turns.rules.game)

    actions = np.where(folds, FOLD.value, CHECK_CALL.value)
    actions[(is_worth_a_bet | is_bluffing) & legal[:, BET_RAISE]] = BET_RAISE
    actions[is_worth_a_bet & legal[:, DOUBLE_BET]] = DOUBLE_BET
    actions[legal[:, BRING_IN]] = BRING_IN
    return actions


def share_by_betting(
    turns: Turns, is_rival: Mask, samples: int, rng: np.random.Generator
) -> tuple[Floats, Mask]:
    """Returns the share that each actor expects against its rivals, and whether it can lose."""
    live = is_rival.copy()
    live[turns.own] = True
    deals, seed = Deals(turns.known_cards, live, turns.community), int(rng.integers(2**63))
    by_seat = tallies(deals, turns.rules, samples, seed, np.arange(len(live)))
    equity, wins = by_seat.equity[turns.own], by_seat.wins[turns.own]
    return equity / (wins + (1 - wins) * _odds_from_betting(turns, is_rival)), wins < 1


def _rivals(turns: Turns) -> Mask:
    """Returns the opponents that it plays against. One who is all in for less does not count."""
    stacks = np.where(turns.live, turns.starting_stacks, -1)
    stacks[turns.own] = -1
    to_match = np.minimum(turns.put_in[turns.own] + turns.to_call, stacks.max(axis=1))
    is_rival: Mask = stacks >= to_match[:, None]
    return is_rival


def _is_premium(cards: NDArray[np.int8], game: Game) -> Any:
    """Returns which starts are aces where highs play, or three to a wheel where lows do."""
    low, middle, high = np.sort(cards[:, : STREETS.start] // len(SUITS)).T
    is_wheel = (low < middle) & (middle < high) & (middle <= _FIVE)
    is_wheel &= (high <= _FIVE) | (high == _ACE)
    row = row_of(game)
    return np.logical_and(is_wheel, row.plays_low) | np.logical_and(middle == _ACE, row.plays_high)


def _odds_from_betting(turns: Turns, is_rival: Mask) -> Floats:
    """Returns how many times likelier the betting is if the actor is going to lose than win."""
    street, wagers = turns.street - STREETS.start, turns.wagers_now
    bet_earlier = (turns.wagers > 0) & (np.arange(len(STREETS)) < street[:, None, None])
    they_bet = (bet_earlier & is_rival[:, :, None]).any(axis=1).sum(axis=1)
    they_called = bet_earlier[turns.own].sum(axis=1)
    odds = _ODDS_PER_EARLIER_BET**they_bet * np.where(
        wagers > 0,
        _ODDS_WITH_BET[street] * _ODDS_PER_RAISE ** (np.minimum(wagers, _MOST_WAGERS) - 1),
        _ODDS_WITH_NO_BET[street] * _ODDS_PER_CALL**they_called,
    )
    # In a crowd, the odds of losing are high already, and the betting adds less to them.
    damped: Floats = odds ** (1 / np.sqrt(is_rival.sum(axis=1)))
    return damped


def _share_to_call(turns: Turns, is_rival: Mask) -> Floats:
    """Returns the share at which a call breaks even. A short stack risks less, and can win less."""
    own, call, stacks = turns.own, turns.to_call, turns.starting_stacks - turns.put_in
    behind = np.minimum(stacks[own] - call, (stacks * is_rival).max(axis=1))
    to_follow = np.minimum(_LATER_COST[turns.street - STREETS.start] * call, behind)
    pot = np.minimum(turns.put_in, (turns.put_in[own] + call)[:, None]).sum(axis=1) + call
    final_pot = pot + to_follow * (1 + is_rival.sum(axis=1))
    share: Floats = (call + to_follow) / np.maximum(final_pot, 1)
    return share


def _choose_bluffs(turns: Turns, may_bluff: Mask, rng: np.random.Generator) -> Mask:
    """Multiplies `_BLUFF_CHANCE` by the square of the equity that its up cards show, and draws."""
    chances = _BLUFF_CHANCE[turns.street - STREETS.start]
    is_bluffing: Mask = may_bluff & (rng.random(len(chances)) < chances)
    chosen, seed = np.flatnonzero(is_bluffing), int(rng.integers(2**63))
    if len(chosen):
        boards, rows = np.full_like(turns.known_cards[chosen], -1), np.arange(len(chosen))
        boards[:, :, UP] = turns.known_cards[chosen, :, UP]
        deals = Deals(boards, turns.live[chosen], turns.community[chosen])
        looks = tallies(deals, turns.rules, _SAMPLES_OF_BOARDS, seed, rows).equity
        is_bluffing[chosen] = rng.random(len(chosen)) < looks[rows, turns.seat[chosen]] ** 2
    return is_bluffing
