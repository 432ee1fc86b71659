"""Solves a heads-up spot on sixth or seventh street, with whole ranges and no buckets.

    python solve.py [STREET] [TARGET]

It runs discounted CFR (Brown and Sandholm, 2019) until neither seat could gain more than TARGET
percent of the pot, on average, by changing to its exact best response.

A seat's private state is its down cards: two on sixth street and three on seventh. Every value is
an array with a place for each. Seventh street is dealt face down, so one `Matchup` does for both.
"""

import sys
from collections import defaultdict
from functools import partial
from time import perf_counter

import numpy as np

from studeval import CATEGORIES, Action, Hand, Matchup, Rules, best_five, equity, format_cards

BOARDS = ["7d4c5h2s", "9cKhQd3d"]
RANGES = ["(xx)7d4c5h2s", "(xx)9cKhQd3d"]  # any ranges that are written through sixth street
POT = 100


class Node:
    """A point in the betting. `Hand` says whose turn it is and what is legal."""

    def __init__(self, hand, before, pot):
        self.hand, self.street, self.actor = hand, hand.street, hand.actor
        # What each seat stands to lose, counting half of the first pot as its own.
        self.stakes = [pot / 2 + now - then for now, then in zip(hand.put_in, before, strict=True)]
        self.actions = hand.legal_actions()
        self.children = [Node(after(hand, action), before, pot) for action in self.actions]
        self.regrets = self.totals = None


def after(hand, action):
    twin = hand.copy()
    twin.act(action)
    return twin


def normalised(rows):
    """Scales each column to sum to 1. A column of zeros becomes an even mix."""
    rows = rows + 1e-100
    return rows / rows.sum(axis=0)


class Solver:
    def __init__(self, boards, ranges, pot, street, rules, dead=""):
        self.boards, self.game, self.pot = boards, rules.game, pot
        self.matchup = matchup = Matchup(boards, dead, rules.game)
        # Each holding on seventh street comes from three on sixth, by which card came last.
        pairs = matchup.holdings[:, [[0, 1], [0, 2], [1, 2]]].reshape(-1, 2)
        holes, index = np.unique(pairs, axis=0, return_inverse=True)
        self.holes_of = index.reshape(-1, 3).T.copy()
        self.down_cards = {6: holes, 7: matchup.holdings}

        hand = Hand(rules, [rules.deep_stack] * 2, 1, [f"?? ?? {board}" for board in boards])
        while hand.street < street:
            hand.act(
                Action.BRING_IN if Action.BRING_IN in hand.legal_actions() else Action.CHECK_CALL
            )
        self.root = Node(hand, hand.put_in, pot)
        weights = matchup.weights if street == 7 else partial(self.hole_weights, dead=dead)
        self.ranges = [weights(seat, text) for seat, text in enumerate(ranges)]
        on_seventh = [self.dealt(each, street, 7) for each in self.ranges]
        self.deals = on_seventh[0] @ matchup.unblocked(on_seventh[1])
        self.iterations = 0

    def hole_weights(self, seat, text, dead):
        """How often a sixth-street range holds each pair of hole cards."""
        hands = [text, f"(xx){self.boards[1 - seat]}"]
        chances = equity(hands, dead, self.game, by_holding=True).players[0].holding_chances
        by_hole = {(low, high): chance for (high, low, *_), chance in chances.items()}
        return np.array([by_hole.get((low, high), 0) for low, high in self.down_cards[6].tolist()])

    def dealt(self, reach, street, later):
        """Carries the chance of each holding forward to a later street."""
        return reach if street == later else reach[self.holes_of].sum(axis=0)

    def summed(self, values, street, earlier):
        """Carries the value of each holding back to an earlier street."""
        if street == earlier:
            return values
        return sum(np.bincount(holes, values, len(self.down_cards[6])) for holes in self.holes_of)

    def ending(self, node, seat, theirs):
        """What each of the seat's holdings nets, summed over the other seat's weighted holdings."""
        theirs, stakes = self.dealt(theirs, node.street, 7), node.stakes
        met = self.matchup.unblocked(theirs)
        if len(node.hand.live) == 2:
            values = sum(stakes) * self.matchup.shares(seat, theirs) - stakes[seat] * met
        else:
            values = met * (stakes[1 - seat] if seat in node.hand.live else -stakes[seat])
        return self.summed(values, 7, node.street)

    def values(self, node, seat, ours, theirs, learns):
        """The value of each of the seat's holdings here. `ours` and `theirs` are how often each
        holding gets here. The seat either learns from the result, or plays its best response."""
        if node.hand.is_over:
            return self.ending(node, seat, theirs)
        if node.regrets is None:
            node.regrets, node.totals = np.zeros((2, len(node.actions), len(theirs)))
        strategy = normalised(np.maximum(node.regrets, 0) if learns else node.totals)
        values = np.empty_like(strategy)
        for action, child in enumerate(node.children):
            reach = (
                (ours * strategy[action], theirs)
                if node.actor == seat
                else (ours, theirs * strategy[action])
            )
            reach = [self.dealt(each, node.street, child.street) for each in reach]
            values[action] = self.summed(
                self.values(child, seat, *reach, learns), child.street, node.street
            )
        if node.actor != seat:
            return values.sum(axis=0)
        if not learns:
            return values.max(axis=0)
        value, count = (strategy * values).sum(axis=0), self.iterations
        node.regrets += values - value
        node.regrets *= np.where(node.regrets > 0, count**1.5 / (count**1.5 + 1), 0.5)
        node.totals += count**2 * ours * strategy
        return value

    def worth(self, seat, learns):
        """The chips that the seat nets on average."""
        ours, theirs = self.ranges[seat], self.ranges[1 - seat]
        return ours @ self.values(self.root, seat, ours, theirs, learns) / self.deals

    def solve(self, target):
        """Returns the exploitability as a share of the pot, and what each best response nets."""
        while True:
            for _ in range(10):
                self.iterations += 1
                for seat in range(2):
                    self.worth(seat, learns=True)
            best = [self.worth(seat, learns=False) for seat in range(2)]
            if (exploitability := sum(best) / 2 / self.pot) <= target:
                return exploitability, best

    def kind(self, seat, down):
        """A hand as a player would describe it."""
        best = best_five(f"{self.boards[seat]} {format_cards(down)}", self.game)
        low = best.low and f"{best.low.name[0]} low"
        return " and ".join(filter(None, [best.high and CATEGORIES[best.high.category], low]))

    def show(self, node, title):
        """Prints how often the seat to act takes each action, with each kind of hand."""
        seat, by_kind = node.actor, defaultdict(float)
        for down, totals in zip(self.down_cards[node.street], node.totals.T, strict=True):
            if totals.sum() > 1e-50:
                by_kind[self.kind(seat, down)] += totals
        names = [verb(node.hand, action) for action in node.actions]
        print(
            f"\n{f'Seat {seat} ({self.boards[seat]}), {title}':<40}{'holds':>7}",
            *(f"{name:>6}" for name in names),
        )
        for kind, totals in sorted(by_kind.items(), key=lambda item: -item[1].sum()):
            if (held := totals.sum() / node.totals.sum()) >= 0.005:
                print(
                    f"  {kind:<38}{held:7.0%}", *(f"{part:6.0%}" for part in totals / totals.sum())
                )


def verb(hand, action):
    return after(hand, action).events[len(hand.events)].verb


def main(street=7, target=None):
    if street not in (6, 7):
        sys.exit(f"the street must be 6 or 7, not {street}")
    start, target = perf_counter(), target or {6: 0.5, 7: 0.05}[street]
    solver = Solver(BOARDS, RANGES, POT, street, Rules())
    exploitability, best = solver.solve(target / 100)
    print(
        f"Exploitability is {exploitability:.3%} of the pot after {solver.iterations} iterations",
        end="",
    )
    print(f" and {perf_counter() - start:.1f} s.")
    print(f"Seat 0 takes about {POT / 2 + (best[0] - best[1]) / 2:.1f} of the {POT} chips in it.")
    root = solver.root
    solver.show(root, "first to act")
    for action, child in zip(root.actions, root.children, strict=True):
        if not child.hand.is_over:
            solver.show(child, f"after a {verb(root.hand, action)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *map(float, sys.argv[2:]))
