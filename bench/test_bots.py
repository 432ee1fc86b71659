"""Matches between bots, and beliefs."""

import numpy as np
import pytest

from studeval import Hand, HandBatch, Rules, equity, sim
from workloads import (
    STACKS,
    ace_bot,
    ace_policy,
)


@pytest.mark.parametrize("form", ["function", "policy"])
def test_against_tight(measure, agree, form):
    bot, hands = (ace_bot, 10_000) if form == "function" else (sim.BatchBot(ace_policy), 500_000)
    result = measure(lambda: sim.match([bot, "tight"], hands=hands, seed=1), hands, rounds=3)
    agree("against tight", result.players[0].mean, within=1.5)  # four standard errors of 10,000


@pytest.mark.parametrize("adjust_luck", [False, True])
@pytest.mark.parametrize("seats", [2, 6])
def test_match_to_an_error(measure, seats, adjust_luck):
    """A unit is a standard error of one chip. Equal bots must break even."""

    def work():
        return sim.match(["tight"] * seats, None, 60_000, 1, adjust_luck=adjust_luck).players[0]

    result = measure(work, work().std_error ** -2, rounds=3)
    assert abs(result.mean) < 4 * result.std_error


def test_solid(measure):
    result = measure(lambda: sim.match(["solid"] * 2, hands=30_000, seed=1), 30_000, rounds=3)
    assert abs(result.players[0].mean) < 4 * result.players[0].std_error


@pytest.mark.parametrize("form", ["bot", "policy"])
def test_against_solid(measure, agree, form):
    bots = [ace_bot, "solid" if form == "bot" else sim.BatchBot(sim.solid_policy)]
    result = measure(lambda: sim.match(bots, hands=3000, seed=1), 3000, rounds=3)
    agree("against solid", result.players[0].mean, within=3)  # four standard errors


def test_tight_loop(measure):
    """The loop in the README."""

    def work():
        batch, rng = HandBatch(Rules(), 6, 4096, seed=1), np.random.default_rng(1)
        while len(views := batch.views()):
            batch.act(sim.tight_policy(views, rng), views.rows)
        return batch

    assert measure(work, 4096).payoffs.sum() == 0


@pytest.mark.parametrize("street", [5, 7])
def test_belief(measure, street):
    """Seat 0 calls down with a pair, and seat 1 bets rolled-up nines as the tight bot would."""
    hand = Hand(Rules(), STACKS[:2], cards=["5c5d2hJs7dQc3s", "9s9h9cKd4h8s6d"])
    while (hand.street, hand.actor) != (street, 0) or not hand.to_call:
        hand.act((sim.call_bot, sim.tight_bot)[hand.actor](hand.view(hand.actor), None))
    view = hand.view(0)

    def work():
        belief = sim.infer_range(view, 1, "tight")
        return belief, equity(view, ranges={1: belief}, samples=1000).players[0].equity

    belief, share = measure(work, rounds=30)
    assert sorted(hand.cards[1]) in np.sort(belief.holdings()).tolist()
    assert share < equity(view).players[0].equity
