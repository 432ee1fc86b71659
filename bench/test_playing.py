import copy
import random

import pokerkit
import pytest

from studeval import Hand, Rules, sim
from workloads import BRING_IN, CALL, play, play_from_views

CHIP = 1680  # so that no odd chip arises, which PokerKit gives to another seat
RULES = Rules(10 * CHIP, 20 * CHIP, CHIP, 2 * CHIP)
STACKS = [10_000 * CHIP] * 6
POKERKIT = pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter(
    tuple(pokerkit.Automation), True, RULES.ante, RULES.bring_in, RULES.small_bet, RULES.big_bet
)


def play_pokerkit(state, roll):
    """The same policy, asking PokerKit no more than it needs to know."""
    while state.status:
        chance = roll()
        if chance < 0.2 and state.can_fold():
            state.fold()
        elif chance > 0.8 and state.can_complete_bet_or_raise_to():
            state.complete_bet_or_raise_to()
        elif state.can_check_or_call():
            state.check_or_call()
        else:
            state.post_bring_in()
    return state


def same_deal(state):
    """Our hand with the cards that PokerKit dealt."""
    cards = [""] * 6
    for operation in state.operations:
        if isinstance(operation, pokerkit.HoleDealing):
            cards[operation.player_index] += "".join(map(repr, operation.cards))
    return Hand(RULES, STACKS, 1, cards)


POLICIES = {"actions": play, "views": play_from_views}


@pytest.mark.parametrize("asking", POLICIES)
def test_hands(measure, asking):
    def work():
        roll = random.Random(1).random
        for seed in range(3000):
            POLICIES[asking](Hand(RULES, STACKS, seed), roll)

    measure(work, 3000)


def test_hands_pokerkit(measure):
    def work():
        random.seed(1)
        roll = random.Random(1).random
        return [play_pokerkit(POKERKIT(STACKS, 6), roll) for _ in range(300)]

    states = measure(work, 300, rounds=3)
    for policy in POLICIES.values():
        roll = random.Random(1).random
        for state in states:
            assert policy(same_deal(state), roll).stacks == tuple(state.stacks)


@pytest.fixture(scope="module")
def on_fifth_street():
    state = POKERKIT(STACKS, 6)
    state.post_bring_in()
    while state.street_index < 2:
        state.check_or_call()
    hand = same_deal(state)
    while hand.street < 5:
        hand.act(CALL if CALL in hand.legal_actions() else BRING_IN)
    return hand, state


def test_copy(measure, on_fifth_street):
    hand, state = on_fifth_street
    twin = measure(lambda: [hand.copy() for _ in range(100)], 100, rounds=300)[-1]
    assert (twin.actor, twin.stacks) == (state.actor_index, tuple(state.stacks))


def test_copy_pokerkit(measure, on_fifth_street):
    hand, state = on_fifth_street
    twin = measure(lambda: copy.deepcopy(state), rounds=100)
    assert (twin.actor_index, tuple(twin.stacks)) == (hand.actor, hand.stacks)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("game", ["stud", "holdem"])
def test_env(measure, game):
    from pettingzoo.classic import texas_holdem_v4

    env = sim.env(2) if game == "stud" else texas_holdem_v4.env(num_players=2)
    env.reset(seed=1)

    def work():
        rng, rewards = random.Random(1), []
        env.reset()
        for _ in range(3000):
            if not env.agents:
                env.reset()
            observation, reward, is_over, _, _ = env.last()
            rewards += [reward] if is_over else []
            env.step(None if is_over else rng.choice(observation["action_mask"].nonzero()[0]))
        return rewards

    # The games differ, so all that they can agree on is that one player wins what the other loses.
    rewards = measure(work, 3000, rounds=6)
    assert any(rewards)
    assert sum(rewards[: len(rewards) // 2 * 2]) == 0


@pytest.mark.parametrize("which", ["ours", "pokerkit"])
def test_openspiel(measure, which):
    """Random playouts of heads-up stud high, at the same stakes, with each card a chance node."""
    import pyspiel
    from open_spiel.python.games import pokerkit_wrapper  # noqa: F401

    import studeval.sim.openspiel  # noqa: F401

    stakes = {"small_bet": 10, "big_bet": 20, "bring_in": 2}
    if which == "ours":
        game = pyspiel.load_game("studeval", stakes | {"variant": "stud", "stack": 2000})
    else:
        theirs = {"variant": "FixedLimitSevenCardStud", "antes": "1 1", "num_streets": 5}
        game = pyspiel.load_game("python_pokerkit_wrapper", stakes | theirs)

    def work():
        rng, steps, results = random.Random(1), 0, []
        for _ in range(100):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(rng.choice(state.legal_actions()))
            steps += len(state.history())
            results.append(state.returns())
        return steps, results

    # Their actions differ a little, and so do the playouts' lengths: the unit is a step.
    _, results = measure(work, work()[0], rounds=3)
    assert all(first == -second for first, second in results)
    assert any(first for first, _ in results)
