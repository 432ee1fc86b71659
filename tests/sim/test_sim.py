import random
import tracemalloc
from collections import Counter, defaultdict
from statistics import fmean, stdev

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from studeval import (
    Action,
    BotError,
    Hand,
    IllegalActionError,
    Rules,
    StudevalError,
    parse_cards,
    sim,
)
from studeval.sim import call_bot, match
from support import GAMES, random_hand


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
    tight = match(["tight", *rivals], Rules(game=game), hands=20_000, seed=1).players[0]
    assert tight.mean > 5 * tight.std_error > 0


def test_duplicate_deals_cancel_the_luck_of_equal_bots():
    result = match(["tight"] * 3, hands=100, seed=1, duplicate=True)
    assert (result.hands, result.deals) == (102, 34)
    assert {(player.mean, player.std_error) for player in result.players} == {(0, 0)}


def test_every_bot_holds_every_seat_s_cards():
    held = defaultdict(set)

    def spy(name):
        def bot(view, rng):
            held[name].add((view.seat, view.cards[:3]))
            return call_bot(view, rng)

        return bot

    match([spy(name) for name in "abc"], hands=30, seed=1, duplicate=True)
    assert held["a"] == held["b"] == held["c"]
    assert len(held["a"]) == 30


@pytest.mark.parametrize("duplicate", [True, False])
def test_the_standard_error_is_the_spread_of_the_mean(duplicate):
    options = {"hands": 100, "duplicate": duplicate}
    runs = [match(["tight", "random"], seed=seed, **options).players[0] for seed in range(100)]
    claimed = fmean(run.std_error for run in runs)
    assert stdev(run.mean for run in runs) == pytest.approx(claimed, rel=0.2)


def maniac(view, rng):
    return Action.BET_RAISE if view.raise_to else call_bot(view, rng)


def test_every_order_round_the_table_comes_up_as_often():
    def spy(name):  # all have one name, so only the draw can mix them
        def bot(view, rng):
            if view.street == 3:
                turns.append(name)
            return call_bot(view, rng)

        return bot

    turns = []
    match([spy(name) for name in "abcd"], hands=2400, seed=1, duplicate=True)
    rounds = ("".join(turns[at : at + 4]) * 2 for at in range(0, len(turns), 16))
    orders = Counter(twice[twice.index("a") :][:4] for twice in rounds)
    assert len(orders) == 6
    assert 65 < min(orders.values()) <= max(orders.values()) < 135


def test_a_bot_gets_a_fresh_generator_each_hand():
    first_draws = []

    def hoarder(view, rng):
        if not hasattr(rng, "cards"):
            rng.cards = view.cards[:3]
            first_draws.append(rng.random())
        assert rng.cards == view.cards[:3]
        return call_bot(view, rng)

    match([hoarder] * 3, hands=30, seed=1)
    assert len(set(first_draws)) == len(first_draws) == 90


def test_by_default_no_deal_comes_twice():
    deals = Counter()

    def spy(view, rng):
        if view.street == 7:
            deals[view.up_cards] += 1
        return call_bot(view, rng)

    result = match([spy, "call", "call"], hands=100, seed=1)
    assert (result.hands, result.deals, list(deals.values())) == (100, 100, [1] * 100)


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


@pytest.mark.filterwarnings("ignore:reset takes")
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


def bytes_a_turn(turns):
    """What the last of many turns allocates, which would grow if it went over those before."""
    for _ in range(3000):
        next(turns)
    tracemalloc.start()
    next(turns)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_a_turn_of_a_raise_war_does_not_go_over_the_turns_before():
    rules = Rules(max_raises=None)

    def as_in_a_match(hand):
        while True:
            yield hand.act(maniac(hand.view(hand.actor), None))

    def in_the_environment(env):
        env.reset(1)
        while True:
            yield env.step(Action.BET_RAISE), env.last()

    assert bytes_a_turn(as_in_a_match(Hand(rules, [10**9] * 2))) < 8000
    assert bytes_a_turn(in_the_environment(sim.env(2, rules, 10**9))) < 8000


def test_the_environment_observes_as_observe_does():
    env, rng = sim.env(3), random.Random(1)
    for seed in range(30):
        env.reset(seed)
        hand = env.unwrapped.hand
        while not hand.is_over:
            env.step(rng.choice(hand.legal_actions()))
            for seat in rng.sample(range(3), rng.randrange(3)):
                seen = env.observe(f"player_{seat}")["observation"]
                assert np.array_equal(seen, sim.observe(hand.view(seat)))


def test_rendering_hides_down_cards_and_a_masked_action_raises():
    env = sim.env(2)
    env.reset(seed=1)
    shown = [word for word in env.render().split() if len(word) == 2 and word[1] in "cdhs"]
    assert parse_cards(shown) == sum(env.unwrapped.hand.up_cards, ())
    with pytest.raises(IllegalActionError):
        env.step(Action.FOLD)


def test_reset_fixes_cards_and_names_an_option_that_it_does_not_know():
    env = sim.env(2)
    env.reset(options={"cards": ["As2s3d", "KhKd9c"]})
    assert env.unwrapped.hand.cards == (parse_cards("As2s3d"), parse_cards("KhKd9c"))
    with pytest.warns(UserWarning, match="card'"):
        env.reset(options={"card": ["As2s3d"]})


@pytest.mark.parametrize("everybody", [True, False])
def test_an_episode_ends_when_a_wrapper_truncates_it(everybody):
    env, left = sim.env(3), []
    env.reset(seed=1)
    env.step(Action.BRING_IN)
    env.truncations.update(dict.fromkeys(env.agents if everybody else [env.agent_selection], True))
    for agent in env.agent_iter():
        left.append((agent, *env.last()[1:4]))
        env.step(None)
    assert sorted(left) == [(agent, 0, False, True) for agent in env.possible_agents]


@pytest.mark.parametrize("rules", [Rules(), Rules(2, 2, 0, 1, max_raises=None)])
def test_the_state_is_every_observation_and_the_bounds_are_each_value_s_own(rules):
    env, rng = sim.env(3, rules, stack=45), random.Random(1)
    most = env.observation_space("player_0")["observation"].high
    assert (set(most[:109]), set(most[111:163]), most[-1]) == ({1}, {4}, 5)
    for seed in range(20):
        env.reset(seed)
        while not (hand := env.unwrapped.hand).is_over:
            env.step(rng.choice([*hand.legal_actions(), *hand.legal_actions()[-1:] * 9]))
            assert env.state_space.contains(env.state())
            seen = [sim.observe(hand.view(seat)).tolist() for seat in range(3)]
            assert env.state().reshape(3, -1).tolist() == seen
