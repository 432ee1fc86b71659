"""Trains a heads-up bot by Monte Carlo CFR, then plays it against the tight one.

    python train_cfr.py [DEALS] [HANDS]

It needs the `numba` extra. The method is external sampling (Lanctot and others, 2009): the learner
tries every action, while the cards and the opponent's actions are drawn at random.
"""

import sys

import numpy as np
from numba import njit

from studeval import CATEGORIES, Action, BettingTable, Rules, sim
from studeval.numba import category, evaluate
from studeval.vector.numba import deal

SLOTS = 1 << 21  # situations share a slot when their hashes do, which is seldom
ACTIONS = 4  # there is no double bet in hi/lo
HOPELESS = -10_000  # chips of regret
STRAIGHT = CATEGORIES.index("straight")
DEALS_PER_ROUND = 50_000


@njit(cache=True)
def read_cards(cards):
    """Sorts any number of cards into six kinds of high and four of low."""
    held = paired = tripled = 0  # sets of ranks
    for card in cards:
        rank = 1 << card // 4
        tripled |= paired & rank
        paired |= held & rank
        held |= rank
    high = 4 if tripled else 3 if paired & paired - 1 else 2 if paired >> 8 else 1 if paired else 0
    if len(cards) >= 5 and category(evaluate(cards)[0]) >= STRAIGHT:
        high = 5
    lows = held >> 12  # the ace, and then deuce to eight
    for rank in range(7):
        lows += held >> rank & 1
    return high, min(max(min(len(cards), 5) - lows, 0), 3)  # the low cards that it lacks


@njit(cache=True)
def bucket(own, their_board):
    """All that the bot tells apart about the cards."""
    (high, low), (their_high, their_low) = read_cards(own), read_cards(their_board)
    return ((high * 4 + low) * 3 + min((their_high + 1) // 2, 2)) * 3 + min(their_low, 2)


@njit(cache=True)
def slot(key, street, pot, to_call, bucket):
    """On third street the bot knows the whole betting, and after that only the chips."""
    betting = np.int64(key >> np.uint64(8)) if street == 3 else (pot * 41 + to_call) * 8 + street
    return (betting * 1_000_003 + bucket) % SLOTS


@njit
def traverse(hand, learner, buckets, regrets, totals):
    """What the hand is worth to the learner from here, with the regrets brought up to date."""
    if hand.is_over:
        return float(hand.payoffs[learner])
    at = slot(hand.key, hand.street, hand.pot, hand.to_call, buckets[hand.actor, hand.street])
    regret = regrets[at]

    def weight(action):  # an action is played in proportion to the regret for not having played it
        return hand.is_legal(action) * (max(regret[action], 0) + 1e-9)

    weights = weight(0), weight(1), weight(2), weight(3)
    if hand.actor != learner:
        action, point = 0, np.random.random() * sum(weights)
        while (point := point - weights[action]) > 0:
            action += 1
        totals[at, action] += 1
        return traverse(hand.after(action), learner, buckets, regrets, totals)

    value, tried = 0.0, 0
    for action in range(ACTIONS):
        # What has long been a poor choice is seldom looked at again.
        is_worth_trying = regret[action] > HOPELESS or weights[action] == max(weights)
        if weights[action] and (is_worth_trying or np.random.random() < 0.05):
            worth = traverse(hand.after(action), learner, buckets, regrets, totals)
            value += worth * weights[action] / sum(weights)
            regret[action] += worth
            tried |= 1 << action
    for action in range(ACTIONS):
        regret[action] -= value * (tried >> action & 1)
    return value


@njit
def train(table, first_deal, deals, regrets, totals):
    np.random.seed(first_deal)
    cards, buckets = np.empty((2, 7), np.int64), np.zeros((2, 8), np.int64)
    for seed in range(first_deal, first_deal + deals):
        start = deal(table, seed)
        end = start.after(Action.BRING_IN)  # a seat's cards do not depend on the betting
        while not end.is_over:
            end = end.after(Action.CHECK_CALL)
        for seat, nth in np.ndindex(2, 7):
            cards[seat, nth] = end.card(seat, nth)
        for seat, street in np.ndindex(2, 8):
            buckets[seat, street] = bucket(cards[seat, :street], cards[1 - seat, :street][2:6])
        traverse(start, seed % 2, buckets, regrets, totals)


@njit
def slots_of(keys, streets, pots, to_calls, cards, their_boards):
    slots = np.empty(len(keys), np.int64)
    for row, street in enumerate(streets):
        cards_seen = bucket(cards[row, :street], their_boards[row, : street - 2])
        slots[row] = slot(keys[row], street, pots[row], to_calls[row], cards_seen)
    return slots


def policy_from(totals):
    def cfr(views, rng):
        """Plays the average of the policies, which is what converges. In the unknown, it calls."""
        their_boards = views.up_cards[np.arange(len(views)), 1 - views.seat]
        cards = views.cards.astype(np.int64), their_boards.astype(np.int64)
        slots = slots_of(views.key, views.street, views.pot, views.to_call, *cards)
        weights = totals[slots] * views.legal[:, :ACTIONS]
        drawn = np.argmax(weights / rng.exponential(size=weights.shape), axis=1)
        return np.where(weights.any(axis=1), drawn, sim.call_policy(views, rng))

    return cfr


def main(deals=6_000_000, hands=1_000_000):
    table = BettingTable(Rules(), seats=2)
    regrets, totals = np.zeros((2, SLOTS, ACTIONS))
    for first in range(0, deals, DEALS_PER_ROUND):
        totals *= 0.9  # the early policies were poor, so they fade
        train(table, first, min(DEALS_PER_ROUND, deals - first), regrets, totals)
    bot = sim.match([sim.BatchBot(policy_from(totals)), "tight"], hands=hands, seed=1).players[0]
    print(f"after {deals:,} deals, CFR wins {bot.mean:+.2f} ± {bot.std_error:.2f} chips a hand")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
