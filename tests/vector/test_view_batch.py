import pickle
import random

import numpy as np
import pytest

from studeval import Action, Hand, HandBatch, Rules, TableError, View, ViewBatch
from support import call_down, random_rules
from support.batches import assert_views_are, played, random_actions

NAMES = "rows seat cards up_cards legal street pot to_call community key bets stacks live".split()  # noqa: SIM905


def some_way_in(seats=4, size=30):
    batch, rng = HandBatch(Rules(), seats, size, 1, 70), np.random.default_rng(1)
    for _ in range(9):
        batch.act(random_actions(batch, rng, 2))
    assert 0 < batch.is_over.sum() < size
    return batch


def test_rows_are_chosen_by_index_or_by_mask():
    batch = some_way_in()
    playing = np.flatnonzero(~batch.is_over)
    mask = batch.actor == 2
    for rows, expected in [
        (None, playing),
        (playing[[3, 0, 3]], playing[[3, 0, 3]]),
        (playing[:2].tolist(), playing[:2]),
        (mask, np.flatnonzero(mask)),
        (mask.tolist(), np.flatnonzero(mask)),
        ([], playing[:0]),
    ]:
        views = batch.views(rows)
        assert (views.rows.tolist(), len(views), views.rules) == (
            [*expected],
            len(expected),
            Rules(),
        )
        assert_views_are(views, [batch.hand(row).view(batch.actor[row]) for row in expected])


def test_rows_that_cannot_be_viewed_are_named():
    batch = some_way_in()
    over = np.flatnonzero(batch.is_over)[0]
    for rows, words in [
        ([over], f"row {over} is over"),
        (np.ones(30, bool), f"row {over} is over"),
        ([30], "a row must be from 0 to 29"),
        ([-1], "a row must be from 0 to 29"),
        ([2**64], "a row must be from 0 to 29"),
        (np.ones(29, bool), "a mask of rows"),
        ([[1]], "a list of indices"),
        ([0.5], "integers"),
    ]:
        with pytest.raises((TableError, TypeError), match=words):
            batch.views(rows)


def test_views_never_change_and_pickle():
    batch = some_way_in()
    rows = np.flatnonzero(~batch.is_over)
    expected = [batch.hand(row).view(batch.actor[row]) for row in rows]
    views = batch.views(rows)
    rows[:] = 0
    batch.act(batch.legal.argmax(axis=1))
    batch.deal()
    for each in (views, pickle.loads(pickle.dumps(views))):
        assert_views_are(each, expected)
        for name in NAMES:
            with pytest.raises(ValueError, match="read-only"):
                getattr(each, name).fill(0)
            with pytest.raises(AttributeError):
                setattr(each, name, 0)


@pytest.mark.parametrize("seats", [2, 8])
def test_hands_that_the_actor_cannot_tell_apart_give_the_same_bytes(seats):
    """Each pair of batches has other hole cards for the others, and other cards to come."""
    hand = Hand(Rules(), [300] * seats, 1)
    ends = set()
    while not hand.is_over:
        batches = [HandBatch.from_view(hand.view(hand.actor), 3, seed) for seed in (1, 2)]
        assert not np.array_equal(batches[0].cards, batches[1].cards)
        assert pickle.dumps(batches[0].views()) == pickle.dumps(batches[1].views())
        ends.add(call_down(batches[0].hand(0)).cards)
        hand.act(
            Action.BET_RAISE if len(hand.moves) % 5 == 0 and hand.raise_to else Action.CHECK_CALL
        )
    assert len(ends) > 4


def test_a_view_has_no_field_that_views_lack_without_a_reason():
    excused = {
        "actor": "it is always `seat`",
        "legal_actions": "`legal` has them",
        "default_action": "a policy always answers",
        "due": "a batch deals for itself",
        "to_dict": "use views[i]",
        "total_after": "`raise_to` is the usual one, and views[i] has the others",
        "players": "a batch has no names",
        "resample": "`HandBatch.from_views` does it",
        **dict.fromkeys(["is_over", "payoffs", "settlement", "showdown"], "a hand is not over"),
        **dict.fromkeys(["events", "moves", "moves_since"], "they are ragged: use views[i]"),
    }
    missing = {name for name in dir(View) if name[0] != "_" and not hasattr(ViewBatch, name)}
    assert missing == set(excused)


def test_views_are_indexed_as_an_array_is():
    batch = played(HandBatch(Rules(), 5, 40, seed=1), 7)
    views = batch.views()
    each = [batch.hand(row).view(seat) for row, seat in zip(views.rows, views.seat, strict=True)]
    assert [*views] == each
    assert views[-1] == views[np.int8(len(views) - 1)]
    for index in [3, 0, 3, -2], [], views.seat == 1, slice(1, None, 3):
        places = np.arange(len(views))[index]
        part = pickle.loads(pickle.dumps(views[index]))
        assert_views_are(part, [each[at] for at in places])
        assert ([*part], part.rows.tolist()) == ([each[at] for at in places], [*views.rows[places]])
    for index in len(views), [0, len(views)], 2**70:
        with pytest.raises(IndexError):
            views[index]
    with pytest.raises(TableError, match="mask"):
        views[[True]]


def test_checks_are_the_moves_that_a_hand_calls_checks():
    rng, found = random.Random(1), 0
    for seed in range(40):
        seats = rng.randint(2, 8)
        stacks = [rng.choice([1, 2, 3, 30, 9999]) for _ in range(seats)]
        batch = played(HandBatch(random_rules(rng), seats, 20, seed, stacks), rng.randrange(25))
        views = batch.views()[::-1]
        expected = np.zeros_like(views.wagers)
        for at, row in enumerate(views.rows):
            for event in batch.hand(row).events:
                if getattr(event, "verb", "") == "check":
                    expected[at, event.seat, event.street - 3] += 1
        assert np.array_equal(views.checks, expected)
        found += expected.sum()
    assert found > 100
