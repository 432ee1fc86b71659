import random

import numpy as np
import pytest

from studeval import Action, Hand, HandBatch, Rules, TableError, equity_many, parse_cards, sim
from studeval.sim.policies import ask_policy
from studeval.sim.solid import _share_to_call
from studeval.sim.turns import Turns
from support import GAMES, play, random_hand
from support.batches import played


def maniac(views, rng):
    return np.where(views.legal[:, Action.BET_RAISE], Action.BET_RAISE, sim.call_policy(views, rng))


def by_pot_odds(views, rng):
    share = equity_many(views, samples=48, seed=rng).equity[np.arange(len(views)), views.seat]
    actions = np.where(share > 0.55, maniac(views, rng), sim.call_policy(views, rng))
    return np.where(share * (views.pot + views.to_call) < views.to_call, Action.FOLD, actions)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("rival", ["tight", "call", "random", maniac, by_pot_odds])
def test_solid_wins_beyond_doubt(game, rival):
    bots = ["solid", rival if isinstance(rival, str) else sim.BatchBot(rival)]
    hands = 6000 if rival == "tight" else 1500
    solid = sim.match(bots, Rules(game=game), hands, 1, adjust_luck=True).players[0]
    assert solid.mean > max(4 * solid.std_error, 0.8)


def test_solid_beats_five_tight_bots():
    assert (
        sim.match(["solid", *["tight"] * 5], None, 8000, 1, adjust_luck=True).players[0].mean > 1.5
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_table_of_maniacs_does_not_raise_solid_out_of_its_pots(game):
    bots = ["solid", *[sim.BatchBot(maniac)] * 5]
    solid = sim.match(bots, Rules(game=game), 3000, 1, adjust_luck=True).players[0]
    assert solid.mean > 3 * solid.std_error


def test_as_the_bring_in_it_hides_even_three_of_a_kind():
    views = HandBatch(Rules(), 2, 50, 1, cards=[*map(parse_cards, ["2c2d2h", "Js4d9c"])]).views()
    assert set(sim.solid_policy(views, np.random.default_rng(1))) == {Action.BRING_IN}


def facing(wagers, street, stack=1000):
    """Heads-up views of the same deals, checked down to `street` and then bet and raised."""
    batch, rng = HandBatch(Rules(), 2, 2000, seed=1, stack=stack), np.random.default_rng(1)
    while (views := batch.views()).street[0] < street:
        batch.act(sim.call_policy(views, rng))
    for action in [Action.CHECK_CALL] * (wagers % 2) + [Action.BET_RAISE] * wagers:
        batch.act(np.full(batch.size, action))
    return batch.views()


def how_often(action, views):
    return np.mean(sim.solid_policy(views, np.random.default_rng(1)) == action)


def test_the_same_hands_raise_a_bet_more_often_than_a_reraise():
    bet, reraised = facing(1, street=6), facing(3, street=6)
    assert (bet.cards == reraised.cards).all()
    assert how_often(Action.BET_RAISE, bet) > 1.5 * how_often(Action.BET_RAISE, reraised) > 0


def test_the_same_hands_call_more_often_if_no_bets_can_follow():
    deep, all_in = facing(1, street=4), facing(1, street=4, stack=13)
    assert (deep.to_call == all_in.stacks.max(axis=1)).all()
    assert how_often(Action.FOLD, deep) > how_often(Action.FOLD, all_in) + 0.03


def test_a_short_stack_counts_only_the_chips_that_it_can_win():
    hand = Hand(Rules(), [100, 100, 6], cards=["KsKd2c", "AsAdQc", "7s7d9c"])
    hand.act(Action.BET_RAISE)
    hand.act(Action.BET_RAISE)
    assert hand.pot == 33
    assert _share_to_call(
        Turns.from_view(hand.view(2)), np.array([[True, True, False]])
    ).tolist() == [5 / 18]


@pytest.mark.parametrize(
    ("game", "start", "is_premium"),
    [
        *(("stud8", start, True) for start in ("As2d3h", "3s4d5h", "AsAd9h", "As7dAh")),
        ("razz", "5s4dAh", True),
        ("stud", "AsAd2h", True),
        ("razz", "AsAd9h", False),
        ("stud", "2s4d5h", False),
        ("stud8", "2s2d5h", False),
        ("stud8", "KsAd5h", False),
    ],
)
def test_it_never_folds_a_premium_start_to_one_bet(game, start, is_premium):
    rng, faced, folded = np.random.default_rng(1), 0, 0
    for seats in 3, 8:
        cards = [parse_cards(start), *[[-1] * 3] * (seats - 1)]
        batch = HandBatch(Rules(game=game, ante=0), seats, 1500, 1, cards=cards)
        for _ in range(seats):
            views = batch.views(batch.street == 3)
            is_unraised = ~views.wagers.any(axis=(1, 2))
            actions = np.where(is_unraised, maniac(views, rng), sim.call_policy(views, rng))
            own = sim.solid_policy(views[(views.seat == 0) & ~is_unraised], rng)
            faced, folded = faced + len(own), folded + np.sum(own == Action.FOLD)
            batch.act(actions, views.rows)
    assert (faced > 500, folded == 0) == (True, is_premium)


def test_a_short_all_in_and_its_completion_are_one_bet():
    hand = Hand(Rules(), [100, 4, 100, 100], cards=["9s9d2c", "7s6d8c", "4s2d3s", "Ac3d5h"])
    view = play(hand, "BRING_IN", "BET_RAISE", "BET_RAISE").view(3)
    assert view.bets == (2, 3, 10, 0)
    assert Action.FOLD not in {sim.solid_bot(view, random.Random(seed)) for seed in range(50)}


def test_the_bot_decides_as_its_policy_does_under_any_rules():
    rng = random.Random(2)
    for _ in range(40):
        hand = random_hand(rng)
        while not hand.is_over:
            view, seed = hand.view(hand.actor), rng.random()
            action = sim.solid_bot(view, random.Random(seed))
            assert action == ask_policy(sim.solid_policy, view, random.Random(seed))
            hand.act(action)


def test_the_bot_needs_the_actor_s_view():
    rng = random.Random(1)
    with pytest.raises(TableError, match="to act"):
        sim.solid_bot(Hand(Rules(), [9, 9], cards=["AsAd2c", "KsKdKc"]).view(1), rng)


@pytest.mark.parametrize(
    ("game", "cards"),
    [
        ("stud", ["AsKsQsJsTs2d3c", "9h9d9c8h8d8c7h"]),
        ("razz", ["Js4d3h2cAs9d9h", "5c6cKhKdQhQd7c"]),
        ("stud8", ["As2d3h4c5sKdKh", "6c7cAc2c3c4d8c", "6h7hAh2h3d4h8h", "6s7sAd2s3s4s8s"]),
        ("hilo-regular", ["As2d3h4c5sKdKh", "6c7cQcQdQhQs8c"]),
    ],
)
def test_it_never_folds_a_hand_that_cannot_lose(game, cards):
    """The others raise at every turn. Seat 0 is asked only once it has all seven cards."""
    rules, rng = Rules(game=game, ante=0, max_raises=8), np.random.default_rng(1)
    batch = HandBatch(rules, len(cards), 200, 1, cards=[*map(parse_cards, cards)])
    while len(views := batch.views()):
        own = np.where(views.street == 7, sim.solid_policy(views, rng), sim.call_policy(views, rng))
        theirs = np.where(views.street == 7, maniac(views, rng), sim.call_policy(views, rng))
        batch.act(np.where(views.seat == 0, own, theirs), views.rows)
    assert batch.live[:, 0].all()


@pytest.mark.parametrize("short", [2, 3, 4])  # all in on third street, or for part of the last bet
def test_it_never_folds_a_side_pot_that_it_cannot_lose(short):
    """Seat 0 is all in with four nines showing, and seat 2 cannot beat seat 1's four eights."""
    cards = ["TcJd9s9h9d9cQh", "8s8h8d8cKhKsAd", "3d3h2c4d5h7sQs"]
    hand, rng = Hand(Rules(game="stud"), [short, 1000, 1000], cards=cards), random.Random(1)
    while (hand.street, hand.actor) != (7, 2):
        hand.act(sim.call_bot(hand.view(hand.actor), rng))
    hand.act(Action.BET_RAISE)
    while hand.actor != 1:
        hand.act(Action.CHECK_CALL)
    assert sim.solid_bot(hand.view(1), rng) == Action.BET_RAISE


def test_it_sometimes_bluffs():
    rules, rng = Rules(game="razz"), np.random.default_rng(1)
    cards = [[44, 45, 0, 4, 8, 12, 46], [-1, -1, 16, 20, 24, 28, -1]]  # three kings down
    batch = HandBatch(rules, 2, 1000, 1, cards=cards)
    while (views := batch.views()).street[0] < 7:
        batch.act(sim.call_policy(views, rng))
    assert views.seat[0] == 0
    assert 0.01 < np.mean(sim.solid_policy(views, rng) == Action.BET_RAISE) < 0.2


def test_a_seed_repeats_its_decisions():
    views = played(HandBatch(Rules(), 8, 50, seed=1), 12).views()
    first, again = (sim.solid_policy(views, np.random.default_rng(1)) for _ in range(2))
    assert first.tolist() == again.tolist()
