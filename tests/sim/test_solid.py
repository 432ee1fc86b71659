import random

import numpy as np
import pytest

from studeval import Action, Hand, HandBatch, Rules, TableError, equity_many, parse_cards, sim
from support import GAMES, random_hand
from support.batches import played


def maniac(views, rng):
    return np.where(views.legal[:, Action.BET_RAISE], Action.BET_RAISE, sim.call_policy(views, rng))


def by_pot_odds(views, rng):
    share = equity_many(views, samples=48, seed=rng).equity[np.arange(len(views)), views.seat]
    actions = np.where(share > 0.55, maniac(views, rng), sim.call_policy(views, rng))
    return np.where(share * (views.pot + views.to_call) < views.to_call, Action.FOLD, actions)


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


def test_the_bot_plays_legally_under_any_rules():
    rng = random.Random(1)
    for _ in range(40):
        hand = random_hand(rng)
        while not hand.is_over:
            hand.act(sim.solid_bot(hand.view(hand.actor), rng))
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
