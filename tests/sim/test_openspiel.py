import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import generate_playthrough

import studeval.sim.openspiel  # noqa: F401 (registers the game)
from studeval import Action, Hand, IllegalActionError, Rules, StudevalError, parse_cards, sim
from studeval.table.rules import PRESETS
from support import GAMES


def load(**parameters):
    return pyspiel.load_game("studeval", parameters)


def playout(game, rng, folds=0.1):
    """Each state in turn. It is one object, which changes."""
    state = game.new_initial_state()
    while not state.is_terminal():
        yield state
        legal = state.legal_actions()
        may_fold = state.is_chance_node() or rng.random() < folds
        state.apply_action(rng.choice(legal if may_fold else [a for a in legal if a]))
    yield state


def after(game, cards, *actions):
    state = game.new_initial_state()
    for action in (*parse_cards(cards), *actions):
        state.apply_action(action)
    return state


@pytest.mark.parametrize("players", [2, 8])
@pytest.mark.parametrize("variant", GAMES)
def test_openspiel_s_own_checks(players, variant):
    game = load(players=players, variant=variant)
    pyspiel.random_sim_test(game, num_sims=16 // players, serialize=True, verbose=False)


def test_it_plays_and_pays_as_hand_does_within_its_stated_bounds():
    rng, communities = random.Random(1), 0
    for _ in range(120):
        variant, preset = rng.choice(GAMES), rng.choice([*PRESETS])
        seats, stack = rng.choice([2, 3, 8]), rng.choice([2, 30, 1000])
        game = load(players=seats, variant=variant, preset=preset, stack=stack, big_bet=30)
        *_, state = playout(game, rng, rng.choice([0, 0.5]))
        rules = Rules.preset(preset, game=variant, big_bet=30)
        hand = Hand(rules, [stack] * seats, 1, state.hand.cards, state.hand.community)
        for step in state.full_history():
            if step.player >= 0:
                assert step.player == hand.actor
                hand.act(step.action)
        assert state.returns() == list(hand.payoffs)
        assert game.min_utility() <= min(hand.payoffs) <= max(hand.payoffs) <= game.max_utility()
        assert len(hand.moves) <= game.max_game_length()
        communities += hand.community is not None
    assert communities


def test_an_information_state_has_what_the_player_saw_and_no_more():
    game, play = load(), (Action.BRING_IN, Action.CHECK_CALL)
    state = after(game, "As2s3d KhKd9c", *play)
    assert state.information_state_string(0) == "seat 0: 2sAs3d ????9c / bc / "
    assert np.array_equal(state.information_state_tensor(1), sim.observe(state.hand.view(1)))
    other = after(game, "2sAs3d QhQd9c", *play)
    for tell in (pyspiel.State.information_state_string, pyspiel.State.information_state_tensor):
        assert (tell(state, 0) == tell(other, 0), tell(state, 1) == tell(other, 1)) == (True, False)
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert game.make_py_observer(public) is None


def test_openspiel_can_write_a_playthrough():
    text = generate_playthrough.playthrough("studeval", None, seed=1)
    assert "Returns() = " in text


def test_recall_is_perfect_in_strings_and_tensors():
    game, rng, pasts = load(players=3, variant="stud"), random.Random(1), {}
    deck = rng.sample(range(52), 52)  # one deal, so that different betting meets the same cards
    for _ in range(150):
        state, cards, past = game.new_initial_state(), iter(deck), [(), (), ()]
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(next(cards))
                continue
            seat, text = state.current_player(), state.information_state_string()
            for key in (text, np.float32(state.information_state_tensor()).tobytes()):
                assert pasts.setdefault(key, (text, past[seat])) == (text, past[seat])
            action = rng.choice(state.legal_actions())
            past[seat] += (text, action)
            state.apply_action(action)


@pytest.mark.parametrize("players", [2, 8])
def test_a_resample_is_the_same_to_its_player_at_every_point(players):
    rng = random.Random(players)
    for state in playout(load(players=players), rng, folds=0):
        seat = rng.randrange(players)
        twin = state.resample_from_infostate(seat, pyspiel.UniformProbabilitySampler(1, 0, 1))
        assert twin.information_state_string(seat) == state.information_state_string(seat)
        assert twin.current_player() == state.current_player()


def test_a_resample_deals_every_unseen_card_equally():
    state, rng = after(load(), "As2s3d KhKd9c"), random.Random(1)
    twins = (state.resample_from_infostate(0, rng.random) for _ in range(2400))
    counts = Counter(card for twin in twins for card in twin.hand.cards[1][:2])
    assert set(counts) == set(range(52)) - set(parse_cards("As2s3d9c"))
    assert 60 < min(counts.values()) < max(counts.values()) < 140


def test_clones_and_pickles_go_on_by_themselves():
    game = pickle.loads(pickle.dumps(load(players=2, variant="razz")))
    state = after(game, "As2s3d KhKd9c", Action.BRING_IN)
    for twin in (state.clone(), pickle.loads(pickle.dumps(state))):
        twin.apply_action(Action.FOLD)
        assert (twin.returns(), state.is_terminal()) == ([-1, 1], False)


def test_bad_input_is_named():
    for bad, words in [({"players": 9}, "players"), ({"variant": "omaha"}, "omaha")]:
        with pytest.raises(StudevalError, match=words):
            load(**bad)
    state = after(load(), "As")
    for card in (*parse_cards("As"), 52):
        with pytest.raises(IllegalActionError, match="still to be dealt"):
            state.apply_action(card)
    assert str(state) == "As / "
