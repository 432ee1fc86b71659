"""Policies, and matches that run on a batch."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from studeval import Action, BotError, Hand, HandBatch, Rules, sim
from studeval.sim import BatchBot, match
from support import GAMES, chi_square_z, ctrl_c_ends, random_rules
from support.batches import random_actions, stacks_by_row


@pytest.mark.parametrize("game", GAMES)
def test_the_tight_and_calling_policies_decide_as_their_bots_do(game):
    rng, dice, met = random.Random(game), np.random.default_rng(1), Counter()
    for _ in range(24):
        rules, seats = replace(random_rules(rng), game=game), rng.choice([2, 3, 5, 8])
        batch = HandBatch(rules, seats, 30, rng, rng.choice([900, stacks_by_row(rng, 30, seats)]))
        hands = list(map(batch.hand, range(30)))
        while len(views := batch.views()):
            seen = [hands[row].view(hands[row].actor) for row in views.rows]
            for policy, bot in (sim.call_policy, sim.call_bot), (sim.tight_policy, sim.tight_bot):
                decided = [bot(view, rng) for view in seen]
                assert policy(views, dice).tolist() == decided
            met.update(zip(views.street.tolist(), decided, strict=True))
            batch.act(actions := random_actions(batch, dice, 0.03))
            for row in views.rows:
                hands[row].act(actions[row])
    assert len(met) >= 16


@pytest.mark.parametrize("game", ["stud8", "stud"])
def test_and_so_with_the_hands_that_chance_seldom_brings(game):
    """Few ranks make trips, quads and full houses, and few suits make flushes."""
    rng = random.Random(1)
    for _ in range(150):
        ranks = rng.choice([rng.sample(range(13), 4), [12, 0, 1, 2, 3], range(8, 13), range(13)])
        deck = [card for card in range(52) if card // 4 in ranks and (len(ranks) < 9 or card % 2)]
        cards = rng.sample(deck, 14)
        hand = Hand(Rules(game=game), [999] * 2, 1, [cards[:7], cards[7:]])
        while not hand.is_over:
            view = hand.view(hand.actor)
            assert sim.tight_policy(HandBatch.from_view(view, 1).views(), None) == sim.tight_bot(
                view, rng
            )
            is_due = hand.raise_to and max(hand.bets) < 2 * hand.rules.step(hand.street)
            hand.act(Action.BET_RAISE if is_due else Action.CHECK_CALL)


def test_the_random_policy_takes_each_legal_action_as_often():
    batch = HandBatch(Rules(), 3, 30_000, 1)
    batch.act(np.full(30_000, Action.BRING_IN))
    counts = Counter(sim.random_policy(batch.views(), np.random.default_rng(1)).tolist())
    assert set(counts) == {0, 1, 2}
    assert chi_square_z(counts, 3) < 5


def maniac(view, rng):
    return Action.BET_RAISE if view.raise_to else sim.call_bot(view, rng)


def maniacs(views, rng):
    return np.where(views.legal[:, Action.BET_RAISE], Action.BET_RAISE, sim.call_policy(views, rng))


def test_a_batch_s_match_is_the_same_on_an_executor():
    bots, told = [BatchBot(sim.random_policy), "tight", "random"], []
    result = match(bots, hands=3001, seed=1, progress=lambda *counts: told.append(counts))
    assert (told == sorted(told), told[-1]) == (True, (3001, 3001))
    assert (len(result.checkpoints), result.checkpoints[-1].players) == (100, result.players)
    with ThreadPoolExecutor(2) as pool:
        assert match(bots, hands=3001, seed=1, executor=pool) == result


def test_huge_stakes_keep_their_statistics_exact():
    small = match(["tight", "random"], Rules(1680, 3360, 0, 840), 500, seed=1).players[0]
    chip = 2**30
    large = match(["tight", "random"], Rules(1680 * chip, 3360 * chip, 0, 840 * chip), 500, seed=1)
    assert large.players[0].std_error == pytest.approx(small.std_error * chip)
    assert match(["tight", "call"], hands=10, stack=10**30).hands == 10


@pytest.mark.parametrize("rival", ["tight", maniac])
@pytest.mark.parametrize(
    ("policy", "words"),
    [
        (lambda views, rng: 1 / 0, "raised ZeroDivisionError"),
        (lambda views, rng: 2, "did not return an array"),
        (lambda views, rng: None, "did not return an array"),
        (lambda views, rng: np.full(len(views), 2.0), "float64"),
        (lambda views, rng: views.legal, "bool"),
        (lambda views, rng: np.full((len(views), 1), 2), r"shape \(\d+, 1\)"),
        (lambda views, rng: np.full(len(views) + 1, 2), "returned shape"),
        (lambda views, rng: np.zeros(len(views), int), "FOLD is illegal"),
        (lambda views, rng: np.full(len(views), 258), "played 258"),
    ],
)
def test_a_faulty_policy_is_named(policy, words, rival):
    with pytest.raises(BotError, match=f"bot 1, 'faulty', .*{words}"):
        match([rival, BatchBot(policy, "faulty")], hands=100, seed=1)


def test_bots_with_one_name_are_told_apart():
    bots = ["tight", "tight", BatchBot(maniacs, "tight #2"), BatchBot(maniacs), "tight"]
    names = [player.name for player in match(bots, hands=10).players]
    assert names == ["tight", "tight #3", "tight #2", "maniacs", "tight #4"]


def test_ctrl_c_ends_a_match_on_a_batch():
    assert ctrl_c_ends("studeval.sim.match(['tight', 'random'], hands=10**11)")
