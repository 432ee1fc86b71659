"""The primitives of a search on a batch: fixed cards, rows that wait, and resampled views."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest

from studeval import (
    Action,
    CardError,
    EquityError,
    Hand,
    HandBatch,
    IllegalActionError,
    Rules,
    TableError,
    equity,
    equity_many,
    sim,
)
from support import GAMES, chi_square_z, random_rows, random_rules
from support.batches import (
    assert_batch_follows_hands,
    assert_rows_are,
    called_down,
    played,
    random_actions,
    stacks_by_row,
    state,
)


def some_cards(rng, size, seats):
    """Each row has its own share of fixed cards, up to the whole deck."""
    cards = np.full((size, seats * 7), -1)
    for row in cards:
        count = rng.choice([0, 3, rng.randint(0, min(len(row), 52)), min(len(row), 52)])
        row[rng.sample(range(len(row)), count)] = rng.sample(range(52), count)
    return cards.reshape(size, seats, 7)


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 5, 7, 8, 8, 8])
def test_rows_with_fixed_cards_play_as_hands_do(seats, request):
    rng = random.Random(request.node.name)
    for _ in range(4):
        cards, stacks = some_cards(rng, 16, seats), stacks_by_row(rng, 16, seats)
        batch = HandBatch(random_rules(rng), seats, 16, rng, stacks, cards)
        is_fixed = (cards >= 0) & (batch.cards >= 0)
        assert seats == 8 or np.array_equal(batch.cards[is_fixed], cards[is_fixed])
        assert_batch_follows_hands(batch, rng, 45)


@pytest.mark.parametrize("burns", [False, True])
def test_the_cards_of_a_finished_table_of_eight_deal_it_again(burns):
    first, rng, turns = HandBatch(Rules(burns=burns), 8, 600, seed=1), np.random.default_rng(1), []
    while not first.is_over.all():
        turns.append(random_actions(first, rng, 0.04))
        first.act(turns[-1])
    assert (first.cards[:, :, 6] >= 0).sum(axis=1).max() >= 5
    again = HandBatch(first.rules, 8, 600, seed=2, cards=first.cards)
    for actions in turns:
        again.act(actions)
    assert np.array_equal(again.cards, first.cards)
    assert np.array_equal(again.community >= 0, first.community >= 0)


def test_a_fixed_card_is_the_last_to_be_spared():
    cards = np.full((8, 7), -1)
    cards[0, 6] = 0
    assert called_down(HandBatch(Rules(), 8, 50, seed=1, cards=cards)).community.min() > 0


def test_cards_are_fixed_for_one_hand_and_the_rest_are_uniform():
    plain, unfixed = (HandBatch(Rules(), 3, 9000, 1, cards=c) for c in (None, [[-1]] * 3))
    assert state(plain) == state(unfixed)
    batch = called_down(HandBatch(Rules(), 3, 9000, seed=1, cards=[[-1, 7], [8, -1], [9, 10]]))
    for seat, nth in (0, 0), (1, 1), (2, 6):
        assert abs(chi_square_z(Counter(batch.cards[:, seat, nth].tolist()), 48)) < 4
    batch.deal()
    called_down(plain).deal()
    assert state(batch) == state(plain)


@pytest.mark.parametrize(
    ("cards", "error", "words"),
    [
        ([[[0], [1]], [[5], [5]]], CardError, "row 1: .*in seat 0 and in seat 1"),
        ([[[0, 0], [1, 2]], [[5, 6], [7, 8]]], CardError, "row 0: .*seat 0"),
        ([[[0], [1]], [[5], [256]]], CardError, "row 1: seat 1: .*256"),
        ([[0], [-2]], CardError, "cards: seat 1: .*-2"),
        ([[0] * 8] * 2, CardError, "up to 7"),
        ([0, 1], CardError, "shape"),
        ([[0.0], [1.0]], TypeError, "integers"),
    ],
)
def test_bad_cards_are_named_and_change_nothing(cards, error, words):
    batch = called_down(HandBatch(Rules(), 2, 2, seed=1))
    before = pickle.dumps(batch)
    with pytest.raises(error, match=words):
        batch.deal(rules=Rules(ante=2), cards=cards)
    assert pickle.dumps(batch) == before


@pytest.mark.parametrize("max_raises", [3, None])
def test_rows_that_are_not_chosen_wait(max_raises):
    batch, rng = HandBatch(Rules(max_raises=max_raises), 3, 12, 1), np.random.default_rng(1)
    hands = [*map(batch.hand, range(12))]
    for step in range(260):
        rows = rng.permutation(12)[: rng.integers(13)]
        rows = np.isin(range(12), rows) if step % 2 else rows
        actions = random_actions(batch, rng, 0.01)
        actions[batch.legal[:, Action.BET_RAISE] & (np.arange(12) < 6)] = Action.BET_RAISE
        batch.act(actions[rows], rows)
        for row in np.arange(12)[rows]:
            if not hands[row].is_over:
                hands[row].act(actions[row])
        if step % 20 == 19:
            assert_rows_are(batch, hands)


def test_a_log_that_ends_exactly_full_takes_no_more_memory():
    batch, sizes = HandBatch(Rules(first_raise="on_top"), 2, 50, seed=1), set()
    for _ in range(30):
        while len(views := batch.views()):
            may_wait = (views.bets.max(axis=1) == 0) & (views.key % 2 < 1)
            calls = sim.call_policy(views, None)
            batch.act(np.where(views.legal[:, 2] & ~may_wait, 2, calls), views.rows)
        batch.deal()
        sizes.add(len(pickle.dumps(batch)))
    assert max(sizes) < 1.5 * min(sizes)


@pytest.mark.parametrize(
    ("actions", "rows", "error", "words"),
    [
        ([3, 3, 3], [2, 0, 2], TableError, "row 2 is in rows twice"),
        ([3, 0], [0, 2], IllegalActionError, "row 2: FOLD is illegal.*seat"),
        ([3, 3], [0, 4], TableError, "from 0 to 3, not 4"),
        ([3], [-1], TableError, "not -1"),
        ([3] * 4, [0, 1], TableError, r"shape \(2,\)"),
        ([3], [True], TableError, "mask"),
    ],
)
def test_bad_rows_are_named_and_change_nothing(actions, rows, error, words):
    batch = HandBatch(Rules(), 2, 4, seed=1)
    before = state(batch)
    with pytest.raises(error, match=words):
        batch.act(actions, rows)
    assert state(batch) == before


@pytest.mark.parametrize("seats", [2, 6, 8])
def test_rows_from_views_have_those_views_and_play_on_as_hands_do(seats):
    rng = random.Random(seats)
    for steps in 0, 5, 14, 38:
        source = HandBatch(random_rules(rng), seats, 12, rng, rng.choice([None, 150]))
        views = played(source, steps, folding=0.02).views()
        batch = HandBatch.from_views(views, 2, rng)
        assert [*batch.views()] == [view for view in views for _ in range(2)]
        assert_batch_follows_hands(batch, rng, 25)


def test_a_long_raise_war_is_kept_whole():
    batch = HandBatch(Rules(max_raises=None), 2, 3, seed=1, stack=10**6)
    for _ in range(500):
        batch.act([Action.BET_RAISE] * 3)
    twin = HandBatch.from_views(batch.views()[1:], seed=1)
    twin.act([Action.BET_RAISE] * 2)
    assert twin.hand(0).moves[:-1] == batch.views()[1].moves == batch.hand(1).moves


def test_hidden_cards_are_redealt_uniformly():
    views = HandBatch(Rules(), 3, 2, seed=1).views()
    cards = called_down(HandBatch.from_views(views, 8000, seed=1)).cards[8000:]
    for nth in 0, 3, 6:
        drawn = Counter(cards[:, views.seat[1] - 1, nth].tolist())
        assert abs(chi_square_z(drawn, 47)) < 4


@pytest.mark.parametrize("seats", [2, 8])
def test_what_is_made_from_views_does_not_depend_on_hidden_cards(seats):
    """The twins differ in every card that seat 0 has not seen, including those to come."""
    first = HandBatch(
        Rules(), seats, 30, seed=1, cards=random_rows(30, seats * 3).reshape(30, -1, 3)
    )
    turns, rng = [], np.random.default_rng(1)
    while not first.is_over.all():
        if (rows := first.actor == 0).any():
            seen = np.full((30, seats, 7), -1)
            seen[rows] = first.views(rows).known_cards
            twin = HandBatch(Rules(), seats, 30, seed=2, cards=seen)
            for actions in turns:
                twin.act(actions[rows], rows)
            rows &= twin.community < 0  # which no public call can fix
            assert not rows.any() or not np.array_equal(twin.cards[rows], first.cards[rows])
            made = [
                (HandBatch.from_views(views, 2, seed=3), equity_many(views, samples=24, seed=3))
                for views in (first.views(rows), twin.views(rows))
            ]
            assert pickle.dumps(made[0]) == pickle.dumps(made[1])
        turns.append(random_actions(first, rng, 0.1))
        first.act(turns[-1])


@pytest.mark.parametrize("game", GAMES)
def test_equity_many_of_views_is_the_equity_of_each_view(game):
    batch = played(HandBatch(Rules(game=game, burns=True), 8, 10, seed=1), 22, folding=0.08)
    views = batch.views()
    found = equity_many(views, samples=20_000, seed=1).equity
    for shares, view in zip(found, views, strict=True):
        players = equity(view, samples=20_000, seed=2).players
        assert shares == pytest.approx([player.equity for player in players], abs=0.02)
    for more in {"live": views.live}, {"rules": Rules()}:
        with pytest.raises(EquityError, match="their own"):
            equity_many(views, **more)


def test_from_views_refuses_other_things():
    views = HandBatch(Rules(), 2, 100).views()
    assert HandBatch.from_views(views[:0]).size == 0
    with pytest.raises(TypeError, match="ViewBatch"):
        HandBatch.from_views([Hand(Rules(), [9, 9]).view(0)])
    for repeats in 0, 10**6:
        with pytest.raises(TableError, match="repeats"):
            HandBatch.from_views(views, repeats)
