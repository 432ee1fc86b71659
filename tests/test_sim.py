import random
from collections import defaultdict
from statistics import fmean, stdev

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from support import GAMES, random_hand

from studeval import Action, BotError, IllegalActionError, Rules, StudevalError, parse_cards, sim
from studeval.sim import call_bot, match, observation
from studeval.table import Hand


@pytest.mark.parametrize("name", sim.BOTS)
def test_the_bots_play_legally_under_any_rules(name):
    rng = random.Random(1)
    for _ in range(300):
        hand = random_hand(rng)
        while not hand.is_over:
            action = sim.BOTS[name](hand.view(hand.actor), rng)
            assert action in hand.legal_actions()
            hand.act(action)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("rivals", [["random"], ["call"], ["random", "call"] * 2])
def test_tight_beats_the_others_beyond_doubt(game, rivals):
    tight = match(["tight", *rivals], Rules(game=game), hands=2000, seed=1).players[0]
    assert tight.mean > 5 * tight.std_error > 0


def test_duplicate_deals_cancel_the_luck_of_equal_bots():
    result = match(["tight"] * 3, hands=100, seed=1)
    assert (result.hands, result.deals) == (102, 34)
    assert {(player.mean, player.std_error) for player in result.players} == {(0, 0)}


def test_every_bot_holds_every_seat_s_cards():
    held = defaultdict(set)

    def spy(name):
        def bot(view, rng):
            held[name].add((view.seat, view.cards[:3]))
            return call_bot(view, rng)

        return bot

    match([spy(name) for name in "abc"], hands=30, seed=1)
    assert held["a"] == held["b"] == held["c"]
    assert len(held["a"]) == 30


def test_the_standard_error_is_the_spread_of_the_mean():
    runs = [match(["tight", "random"], hands=100, seed=seed).players[0] for seed in range(100)]
    claimed = fmean(run.std_error for run in runs)
    assert stdev(run.mean for run in runs) == pytest.approx(claimed, rel=0.2)


def crashes_on_an_ace(view, rng):
    return 1 / 0 if 51 in view.cards else call_bot(view, rng)


def always_folds(view, rng):
    return Action.FOLD


@pytest.mark.parametrize(
    ("bot", "words"),
    [(crashes_on_an_ace, "raised ZeroDivisionError"), (always_folds, "FOLD is illegal")],
)
def test_a_faulty_bot_is_reported_with_a_seed_that_repeats_it(bot, words):
    with pytest.raises(BotError, match=f"bot 1, '{bot.__name__}', .*{words}") as first:
        match(["random", bot])
    with pytest.raises(BotError) as again:
        match(["random", bot], seed=first.value.seed)
    assert str(again.value) == str(first.value)
    assert f"seed {first.value.seed}" in str(first.value)


@pytest.mark.parametrize(
    ("bots", "words"),
    [
        (["tight"], "not 1"),
        (["tight", "loose"], "no bot 'loose'"),
        (["tight", "nowhere:bot"], "cannot load"),
        (["tight", "math:pi"], "not a function"),
    ],
)
def test_bad_entrants_are_named(bots, words):
    with pytest.raises(StudevalError, match=words):
        match(bots)


@pytest.mark.filterwarnings("ignore:Observation")  # said of every environment with an action mask
@pytest.mark.parametrize("players", [2, 8])
def test_pettingzoo_s_own_tests(players):
    api_test(sim.env(players), num_cycles=300)
    seed_test(lambda: sim.env(players), num_cycles=300)


def test_an_episode_is_a_hand_and_its_rewards_are_the_payoffs():
    env, rng = sim.env(4, Rules(game="stud"), stack=40), random.Random(1)
    for seed in range(100):
        env.reset(seed)
        hand, rewards = env.unwrapped.hand, {}
        for agent in env.agent_iter():
            seen, rewards[agent], is_over, _, _ = env.last()
            assert env.observation_space(agent).contains(seen)
            assert tuple(np.flatnonzero(seen["action_mask"])) == hand.legal_actions()
            env.step(None if is_over else rng.choice(hand.legal_actions()))
        assert tuple(rewards[agent] for agent in env.possible_agents) == hand.payoffs


def test_the_observation_has_the_documented_layout():
    hand = Hand(Rules(), [101, 201], cards=["AsAd2c", "KsKd3c"])
    hand.act(Action.BET_RAISE)
    vector = observation.observe(hand.view(1))
    own, other = 111, 111 + 65
    king_s, king_d = parse_cards("KsKd")
    assert len(vector) == 111 + 2 * 65
    assert {index: vector[index] for index in np.flatnonzero(vector)} == pytest.approx(
        {king_s: 1, king_d: 1, 104: 1, 109: 0.6, 110: 0.5}
        | {own + 4: 1, own + 52: 1, own + 53: 1, own + 54: 10}
        | {other + 0: 1, other + 52: 1, other + 54: 4.5, other + 55: 0.5, other + 60: 1}
    )


def test_rendering_hides_down_cards_and_a_masked_action_raises():
    env = sim.env(2)
    env.reset(seed=1)
    shown = [word for word in env.render().split() if len(word) == 2 and word[1] in "cdhs"]
    assert parse_cards(shown) == sum(env.unwrapped.hand.up_cards, ())
    with pytest.raises(IllegalActionError):
        env.step(Action.FOLD)
