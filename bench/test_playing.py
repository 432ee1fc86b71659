import copy
import random
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from multiprocessing import get_context

import pokerkit
import pytest

from studeval import Action, Hand, Rules, sim

FOLD, CALL, RAISE, BRING_IN, _ = Action
STACKS = [10_000] * 6
POKERKIT = pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter(
    tuple(pokerkit.Automation), True, 1, 2, 10, 20
)


def play(hand, roll):
    """Folds a fifth of the time, raises a fifth, and otherwise calls."""
    while not hand.is_over:
        legal, chance = hand.legal_actions(), roll()
        if chance < 0.2 and FOLD in legal:
            hand.act(FOLD)
        elif chance > 0.8 and RAISE in legal:
            hand.act(RAISE)
        else:
            hand.act(CALL if CALL in legal else BRING_IN)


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


def test_hands(measure):
    def work():
        rules, roll = Rules(), random.Random(1).random
        for seed in range(3000):
            play(Hand(rules, STACKS, seed), roll)

    measure(work, 3000)


def test_hands_pokerkit(measure):
    def work():
        random.seed(1)
        for _ in range(300):
            play_pokerkit(POKERKIT(STACKS, 6), random.random)

    measure(work, 300, rounds=3)


def test_copy(measure):
    hand = Hand(Rules(), STACKS, 1)
    while hand.street < 5:
        hand.act(CALL if CALL in hand.legal_actions() else BRING_IN)
    measure(lambda: [hand.copy() for _ in range(100)], 100, rounds=300)


def test_copy_pokerkit(measure):
    state = POKERKIT(STACKS, 6)
    state.post_bring_in()
    while state.street_index < 2:
        state.check_or_call()
    measure(lambda: copy.deepcopy(state), rounds=100)


def test_table_memory(peak_memory, short):
    script = """
import random, studeval
table, rng = studeval.Table(seed=1), random.Random(1)
for name in "abcdef":
    table.sit(name, 10**9)
for _ in range({}):
    hand = table.deal()
    while not hand.is_over:
        hand.act(rng.choice(hand.legal_actions()))"""
    hands = 500 if short else 10_000
    peak_memory("table memory", script.format(hands))
    peak_memory("table memory, long", script.format(100 * hands))


@pytest.mark.parametrize("processes", [1, 2])
def test_match(measure, processes):
    bots = ["tight", "call", "random"]
    pool = ProcessPoolExecutor(2, get_context("spawn")) if processes == 2 else nullcontext()
    with pool as executor:
        sim.match(bots, hands=3000, executor=executor)  # starts the workers
        measure(lambda: sim.match(bots, hands=12_000, seed=1, executor=executor), 12_000, rounds=3)


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::UserWarning")
@pytest.mark.parametrize("game", ["stud", "holdem"])
def test_env(measure, game):
    from pettingzoo.classic import texas_holdem_v4

    env = sim.env(2) if game == "stud" else texas_holdem_v4.env(num_players=2)
    env.reset(seed=1)

    def work():
        rng = random.Random(1)
        for _ in range(3000):
            if not env.agents:
                env.reset()
            observation, _, is_over, _, _ = env.last()
            env.step(None if is_over else rng.choice(observation["action_mask"].nonzero()[0]))

    measure(work, 3000, rounds=6)
