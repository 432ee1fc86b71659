"""Compares two policies over 10,000 eight-seat tournaments with rising limits.

    python tournament.py [TOURNAMENTS]

Each row of one batch is a tournament. Its stacks are carried from hand to hand, a seat that runs
out of chips is empty from then on, and the row is finished when one seat has all the chips.
"""

import sys

import numpy as np

from studeval import Action, HandBatch, Rules, sim

SEATS, STACK, HANDS_PER_LEVEL = 8, 500, 10


def stealing_policy(views, rng):
    """Plays like the tight policy, but completes the bring-in when it shows the highest card."""
    actions = sim.tight_policy(views, rng)
    doors = np.where(views.live, views.up_cards[:, :, 0], -1)
    is_unraised = (views.street == 3) & (views.bets.max(axis=1) < views.rules.small_bet)
    steals = is_unraised & (doors.argmax(axis=1) == views.seat) & views.legal[:, Action.BET_RAISE]
    return np.where(steals, Action.BET_RAISE, actions)


POLICIES = stealing_policy, sim.tight_policy  # for the even seats, and for the odd ones


def limits(hands_played):
    """The stakes rise by half at each level."""
    ante = round(2 * 1.5 ** (hands_played // HANDS_PER_LEVEL))
    return Rules(ante=ante, bring_in=2 * ante, small_bet=5 * ante, big_bet=10 * ante)


def play_hands(batch, rng):
    actions = np.zeros(batch.size, int)
    while not batch.is_over.all():
        actor = batch.actor
        for parity, policy in enumerate(POLICIES):
            views = batch.views((actor >= 0) & (actor % 2 == parity))
            actions[views.rows] = policy(views, rng)
        batch.act(actions)


def main(tournaments=10_000):
    batch = HandBatch(limits(0), SEATS, tournaments, seed=1, stack=STACK)
    rng, hands_played = np.random.default_rng(1), 1
    play_hands(batch, rng)
    while ((batch.stacks > 0).sum(axis=1) > 1).any():
        batch.deal(stacks=batch.stacks, rules=limits(hands_played))
        play_hands(batch, rng)
        hands_played += 1

    won = np.mean(batch.stacks.argmax(axis=1) % 2 == 0)
    error = np.sqrt(won * (1 - won) / tournaments)
    print(f"The longest of {tournaments:,} tournaments took {hands_played} hands.")
    print(f"With half of the seats, stealing won {won:.1%} ± {error:.1%} of them.")
    print("The ± is one standard error. Tournaments are independent, so the true rate is within")
    print("two of these of the measured one about 95% of the time. Equal policies would win 50%.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
