"""Matches between bots, and searching in numba."""

from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest

from studeval import BettingTable, Hand, Rules, equity, equity_many, sim
from workloads import (
    STACKS,
    ace_bot,
    ace_policy,
    compiled_equity,
    compiled_hands,
    compiled_rollouts,
)

HANDS = 300_000


@pytest.mark.parametrize("processes", [1, 2])
def test_match(measure, agree, processes):
    bots = [ace_bot, "tight", "random"]
    pool = ProcessPoolExecutor(2, get_context("spawn")) if processes == 2 else nullcontext()
    with pool as executor:
        sim.match(bots, hands=3000, executor=executor)  # starts the workers
        work = partial(sim.match, bots, hands=12_000, seed=1, executor=executor)
        agree("match", measure(work, 12_000, rounds=3))


@pytest.mark.parametrize("form", ["function", "policy"])
def test_against_tight(measure, agree, form):
    bot, hands = (ace_bot, 10_000) if form == "function" else (sim.BatchBot(ace_policy), 500_000)
    result = measure(lambda: sim.match([bot, "tight"], hands=hands, seed=1), hands, rounds=3)
    agree("against tight", result.players[0].mean, within=1.5)  # four standard errors of 10,000


def test_rollouts(measure):
    """From the first turn, so that each rollout has as much to play as a fresh hand."""
    hand, rollouts = Hand(Rules(), STACKS, seed=1), compiled_rollouts()
    rollouts(hand, 1)
    pots, _ = measure(lambda: rollouts(hand, HANDS), HANDS)
    # The policy never looks at a card, so the pots are those of any hand.
    fresh, _ = compiled_hands()(BettingTable(Rules(), 6), HANDS)
    assert pots == pytest.approx(fresh, rel=0.01)


@pytest.mark.parametrize("call", ["numba", "many"])
@pytest.mark.parametrize("seats", [2, 6])
def test_equity_in_a_search(measure, seats, call):
    hand, calls = Hand(Rules(), STACKS[:seats], seed=1), 500
    view, shares = hand.view(hand.actor), compiled_equity()
    known = [[-1 if card is None else card for card in cards] for cards in view.known_cards]
    rows = np.tile(np.int8(known), (calls, 1, 1))
    shares(hand, 1)

    def many():
        return equity_many(rows, samples=1000, seed=1).equity[:, hand.actor].mean()

    share = measure(many if call == "many" else lambda: shares(hand, calls), calls * 1000)
    assert share == pytest.approx(equity(view, seed=1).players[hand.actor].equity, abs=0.004)
