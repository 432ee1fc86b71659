import copy
import pickle
import random
import threading
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from studeval import (
    Action,
    HandBatch,
    IllegalActionError,
    Rules,
    StudevalError,
    TableError,
    format_cards,
    sim,
)
from studeval.games import row_of
from support import (
    GAMES,
    chi_square_z,
    random_rules,
)
from support.batches import (
    ARRAYS,
    assert_batch_follows_hands,
    assert_rows_are,
    assert_views_are,
    both_ways,
    called_down,
    played,
    random_actions,
    stacks_by_row,
    state,
)


@pytest.mark.slow
def test_under_random_rules_and_short_stacks_every_row_agrees_with_hand_step_by_step():
    rng, seen = random.Random(2), Counter()
    for _ in range(90):
        seats, is_deep = rng.choice([*range(2, 9), 8, 8]), rng.random() < 0.25
        stacks = 900 if is_deep else stacks_by_row(rng, 8, seats)
        batch = HandBatch(random_rules(rng), seats, 8, rng, stacks)
        seen += assert_batch_follows_hands(batch, rng, steps=70, new_stacks=not is_deep)
    del seen["tie"]  # chance seldom brings one, so the next test deals them
    assert len(seen) == 15
    assert min(seen.values()) > 10
    assert seen["side pot"] > 500


def test_under_random_rules_rows_that_are_dealt_a_tie_agree_with_hand_step_by_step():
    """Four seats get the same ranks, in suits that make no flush, so every showdown is a tie."""
    rng, seen = random.Random(2), Counter()
    for _ in range(12):
        ranks = np.array([rng.sample(range(rng.choice([7, 13])), 7) for _ in range(8)])
        cards = 4 * ranks[:, None, :] + (np.arange(4)[:, None] + np.arange(7)) % 4
        batch = HandBatch(random_rules(rng), 4, 8, rng, stacks_by_row(rng, 8, 4), cards)
        seen += assert_batch_follows_hands(batch, rng, steps=70, new_stacks=True)
    assert seen["tie"] > 12


@pytest.mark.parametrize("tie", ["suit", "position", "best_five"])
@pytest.mark.parametrize("game", GAMES)
def test_ties_which_chance_seldom_brings_are_broken_as_hand_breaks_them(game, tie):
    """For the pot, with odd chips in it, and for who opens."""
    opener_tie = "position" if tie == "position" else "suit"
    rules = Rules(11, 23, 1, 3, game, odd_chip=tie, opener_tie=opener_tie, rake_percent=9)
    for seats in (7, 8):
        batch, actors = HandBatch(rules, seats, 20_000, seed=1), []
        while not batch.is_over.all():
            actors.append(batch.actor)
            batch.act(np.where(batch.legal[:, Action.BRING_IN], Action.BRING_IN, Action.CHECK_CALL))
        actors = np.array(actors)
        payoffs, cards = batch.payoffs, batch.cards
        is_shared = (payoffs > payoffs.min()).sum(axis=1) > 1 + row_of(game).is_split
        ranks = cards[:, :, 2:4] // 4
        boards = np.sort(ranks.max(axis=2) * np.int64(13) + ranks.min(axis=2))
        is_level = (boards[:, 1:] == boards[:, :-1]).any(axis=1)
        assert is_shared.sum() > 25
        for row in [*np.flatnonzero(is_shared)[:100], *np.flatnonzero(is_level)[:150]]:
            hand = batch.hand(row)
            assert payoffs[row].tolist() == list(hand.payoffs)
            assert [seat for _, seat, _, _ in hand.moves] == actors[:, row].tolist()


def test_eight_seats_that_are_all_in_early_get_their_last_cards_as_hand_deals_them():
    rng, seen = random.Random(2), Counter()
    for _ in range(12):
        stacks = [
            [rng.choice([0, 1, 2, 5, 5, 30, 30, 30, 30]) for _ in range(8)] for _ in range(20)
        ]
        batch = HandBatch(Rules(burns=rng.random() < 0.5), 8, 20, rng, stacks)
        seen += assert_batch_follows_hands(batch, rng, steps=35)
    assert min(seen["all-in with a community card"], seen["a spare seventh"]) > 20


def test_a_seed_gives_the_cards_that_it_always_has():
    """The figures are from the release 0.2.0."""
    batch = called_down(HandBatch(Rules(), 8, 2, seed=1, stack=[50, 9, 999, 3] * 2))
    assert format_cards(batch.cards[1, 7, :6]) + format_cards(batch.community) == "6d9s2cKc9hKd7d3h"


@pytest.mark.parametrize(
    ("rules", "stack"),
    [
        (Rules(max_raises=11), 10**6),
        (Rules(max_raises=10**30), 10**6),
        (Rules(max_raises=None), 10**6),
        (Rules(uncapped_heads_up=True), None),
        (Rules(), [2**53 - 20, 11, 9]),
        (Rules(10**13, 2 * 10**13, 7, 3, rake_percent=10 / 3), None),
        (Rules(10**13, 2 * 10**13, 7, 3, rake_percent=0.1 + 0.2, rake_cap=10**30), None),
        (Rules(2**62, 2**63, game="stud"), 2**51),
        (Rules(2**70, 2**71, 1, 2**69, first_raise="on_top"), [2**51, 2**50, 7]),
        (Rules(ante=2**70), [2**51, 2**50, 7]),
    ],
)
def test_any_cap_and_any_size_of_stakes(rules, stack):
    assert_batch_follows_hands(HandBatch(rules, 3, 12, 1, stack), random.Random(1), steps=30)


def test_chips_are_carried_through_a_tournament_as_a_table_of_hands_carries_them():
    batch, rng = HandBatch(Rules(), 5, 12, seed=1, stack=60), np.random.default_rng(1)
    stacks, rules = [[60] * 5] * 12, Rules()
    for level in range(1, 40):
        contested = [row for row, chips in enumerate(stacks) if np.count_nonzero(chips) > 1]
        hands = {row: batch.hand(row) for row in contested}
        assert all(
            (hands[r].rules, [*hands[r].starting_stacks]) == (rules, stacks[r]) for r in hands
        )
        while not batch.is_over.all():
            batch.act(actions := random_actions(batch, rng, 0.5))
            for row, hand in hands.items():
                if not hand.is_over:
                    hand.act(actions[row])
        stacks = [list(hands[r].stacks) if r in hands else stacks[r] for r in range(12)]
        assert batch.stacks.tolist() == stacks
        rules = Rules(10 * level, 20 * level, level, 2 * level, max_raises=level % 5)
        batch.deal(stacks=batch.stacks, rules=rules)
    assert np.sort(stacks).tolist() == [[0, 0, 0, 0, 300]] * 12


def test_a_row_with_fewer_than_two_stacks_is_over_at_once():
    stacks = [[0, 0, 0], [0, 7, 0], [5, 0, 5]]
    batch = HandBatch(Rules(rake_percent=100), 3, 3, 1, stacks)
    assert (batch.is_over.tolist(), batch.pot.tolist()) == ([True, True, False], [0, 0, 2])
    assert (batch.stacks[:2].tolist(), batch.payoffs.any()) == (stacks[:2], False)
    assert (batch.cards[:2] == -1).all()
    with pytest.raises(TableError, match="2 seats with chips"):
        batch.hand(1)


def test_stacks_are_read_only_for_the_rows_dealt_and_are_otherwise_the_batch_s_own():
    given = np.array([[50, 60], [70, 80]])
    batch = HandBatch(Rules(), 2, 2, 1, given)
    given[:] = 9
    for stacks, expected in [([[-1, 2**63], [11, 12]], (11, 12)), (None, (70, 80)), (33, (33, 33))]:
        batch.act(np.where(batch.legal[:, Action.CHECK_CALL], Action.CHECK_CALL, Action.BET_RAISE))
        while not batch.is_over[1]:
            batch.act([batch.legal[0, 1:].argmax() + 1, batch.legal[1].argmax()])
        batch.deal(stacks)
        assert [batch.hand(row).starting_stacks for row in (0, 1)] == [(50, 60), expected]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"stacks": [[9, 9], [9, -1]]}, TableError, "row 1: the stack of seat 1 .* not -1"),
        ({"stacks": [[9, 9], [2**53, 1]]}, TableError, "row 1: .*2\\^53"),
        ({"stacks": [[9, 9], [2**63 - 1, 2**63 - 1]]}, TableError, "row 1: .*2\\^53"),
        ({"stacks": [[9, 9], [2**64 + 5, 5]]}, TableError, "row 1: .*2\\^53"),
        ({"stacks": [[9, 9], [9, -1]], "rules": Rules(ante=5)}, TableError, "row 1"),
        ({"stacks": [[9, 9]] * 3}, TableError, r"shape \(2,\) or \(2, 2\)"),
        ({"stacks": np.ones((2, 2))}, TypeError, "float64"),
        ({"rules": "wsop"}, TypeError, "Rules"),
    ],
)
def test_a_refused_deal_changes_nothing(options, error, words):
    batch = called_down(HandBatch(Rules(), 2, 2, 1))
    twin = batch.copy()
    with pytest.raises(error, match=words):
        batch.deal(**options)
    assert (state(batch), batch.rules) == (state(twin), Rules())
    batch.deal(), twin.deal()
    assert state(batch) == state(twin)


def test_rules_change_only_when_every_row_is_over():
    batch = HandBatch(Rules(), 2, 2, 1, [[1, 1], [99, 99]])
    before = state(batch)
    with pytest.raises(TableError, match="row 1 is not"):
        batch.deal(rules=Rules(ante=2))
    assert (state(batch), batch.rules) == (before, Rules())


def test_a_raise_war_is_logged_and_observed_and_only_its_own_row_grows():
    rules, turns = Rules(max_raises=None), 3000
    batch = HandBatch(rules, 3, 200, 1, [[10**6] * 3] * 2 + [[1] * 3] * 198)
    hands, size = [batch.hand(row) for row in (0, 1)], len(pickle.dumps(batch))
    for turn in range(turns):
        wishes = [Action.BET_RAISE, Action.BET_RAISE if turn % 700 < 698 else Action.CHECK_CALL]
        batch.act([*wishes, *[0] * 198])
        for hand, wish in zip(hands, wishes, strict=True):
            hand.act(wish)
        if turn % 499 == 0:
            views = [hand.view(hand.actor) for hand in hands]
            assert_views_are(batch.views(), views)
            assert batch.observe()[:2].tolist() == [sim.observe(view).tolist() for view in views]
            batch = batch.copy()
    assert [batch.hand(row).moves for row in (0, 1)] == [hand.moves for hand in hands]
    assert (hands[0].street, hands[1].street) == (3, 7)
    assert len(pickle.dumps(batch)) - size < 20 * turns


@both_ways
def test_a_row_s_cards_depend_on_nothing_but_the_seed_the_row_and_its_hands(stack):
    def third_streets(size, seed):
        batch, rng = HandBatch(Rules(), 3, size, 7, stack), np.random.default_rng(seed)
        dealt = [[] for _ in range(size)]
        is_new = np.ones(size, bool)
        while min(map(len, dealt)) < 4:
            for row in np.flatnonzero(is_new):
                dealt[row].append(batch.cards[row].tobytes())
            batch.act(random_actions(batch, rng, 2))
            is_new = batch.is_over
            batch.deal()
        return [hands[:4] for hands in dealt[:5]]

    first = third_streets(5, 1)
    assert first == third_streets(11, 2)
    assert len({hand for hands in first for hand in hands}) == 20


@pytest.mark.parametrize(("seats", "folding"), [(2, 0), (7, 0), (8, 0), (8, 0.15)])
def test_the_deal_is_uniform_at_every_place(seats, folding):
    """With eight seats, folds decide where the last sevenths come from, and know no cards."""
    batch = HandBatch(Rules(), seats, 40_000, seed=seats)
    cards = called_down(played(batch, 8 if folding else 0, folding=folding)).cards
    places = [cards[:, seat, nth] for seat, nth in np.ndindex(seats, 7)] + [batch.community]
    dealt = [place[place >= 0] for place in places]
    if folding:  # who has the bring-in cannot fold, so later up cards alone are free of the play
        dealt = [held for at, held in enumerate(dealt) if at % 7 > 2 or at == 56]
    counts = [np.bincount(held, minlength=52) for held in dealt if len(held)]
    assert len(counts) == {0: min(7 * seats, 49), 0.15: 33}[folding]
    assert max(abs(chi_square_z(Counter(dict(enumerate(c))), 52)) for c in counts) < 4.5
    every = np.sort(np.column_stack(places), axis=1)
    assert not ((every[:, 1:] == every[:, :-1]) & (every[:, 1:] >= 0)).any()


def test_cards_are_independent_within_a_deal_between_rows_and_between_hands():
    batch = HandBatch(Rules(), 2, 60_000, seed=1)
    first = called_down(batch).cards
    batch.deal()
    for one, other, cells in [
        (first[:, 0, 0], first[:, 1, 0], 52 * 51),
        (first[:, 1, 1], first[:, 0, 6], 52 * 51),
        (first[1:, 0, 0], first[:-1, 0, 0], 52 * 52),
        (first[:, 0, 0], batch.cards[:, 0, 0], 52 * 52),
    ]:
        assert abs(chi_square_z(Counter(zip(one, other, strict=True)), cells)) < 4


@both_ways
@pytest.mark.parametrize(
    "clone", [HandBatch.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_a_copy_has_the_same_future_and_a_life_of_its_own(clone, stack):
    def future(batch):
        played(batch, 30).deal()
        return state(played(batch, 5)), batch.observe().tobytes(), batch.hand(3).events

    batch = played(HandBatch(Rules(), 4, 20, 1, stack), 6)
    before = state(batch)
    twin_s = future(clone(batch))
    assert state(batch) == before
    assert future(batch) == twin_s


@both_ways
def test_what_is_given_out_is_the_caller_s_own(stack):
    batch, twin = (HandBatch(Rules(), 3, 9, 1, stack) for _ in range(2))
    given = [*(getattr(batch, name) for name in ARRAYS), batch.observe()]
    kept = [array.copy() for array in given]
    played(batch, 40).deal()
    assert all(map(np.array_equal, given, kept))
    for name in ARRAYS:
        getattr(batch, name).fill(1)
        with pytest.raises(AttributeError):
            setattr(batch, name, 0)
    batch.hand(0).act(Action.BET_RAISE if batch.legal[0, 2] else Action.CHECK_CALL)
    played(twin, 40).deal()
    assert state(batch) == state(twin)


@both_ways
@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        ([2, 3, 0, 1], IllegalActionError, "row 2: FOLD is illegal.* BET_RAISE, BRING_IN"),
        *(
            ([2, 2, 2, bad], IllegalActionError, "row 3: an action must be from 0 to 4")
            for bad in (5, -1, 256 + 2, 2**32 + 2, 2**64 + 2)
        ),
        (np.uint64([2, 2**63 + 2, 2, 2]), IllegalActionError, "row 1"),
        ([2, 2, 2], TableError, r"shape \(4,\), not \(3,\)"),
        ([[2], [2], [2], [2]], TableError, r"not \(4, 1\)"),
        (np.full(4, 2.0), TypeError, "float64"),
        (np.ones(4, bool), TypeError, "bool"),
        ([2, True, 2, 2], TypeError, "row 1: .*True"),
        ([2, 2, None, 2], TypeError, "row 2: .*None"),
        ([2, 2, [2, 2], 2], TypeError, "row 2"),
        (np.ma.array([2] * 4, mask=[0, 1, 0, 0]), TypeError, "masked"),
        (dict.fromkeys(range(4), 2), TypeError, "dict"),
        (2, TypeError, "single int"),
    ],
)
def test_bad_actions_are_named_and_change_no_row(stack, actions, error, words):
    batch = HandBatch(Rules(), 3, 4, 1, stack)
    before = state(batch)
    with pytest.raises(error, match=words):
        batch.act(actions)
    assert state(batch) == before


@both_ways
def test_any_integers_will_do_and_a_row_that_is_over_ignores_them(stack):
    batches = [HandBatch(Rules(), 2, 3, 1, stack) for _ in range(4)]
    forms = [[Action.BET_RAISE] * 3, np.full(6, 2, ">i2")[::2], np.uint8([2] * 3), iter([2] * 3)]
    for batch, actions in zip(batches, forms, strict=True):
        batch.act(actions)
        batch.act([0, 1, 0])
        batch.act([-1, 2, 10**30])
        assert state(batch) == state(batches[0])
    assert batches[0].is_over.tolist() == [True, False, True]


@both_ways
def test_out_is_filled_or_refused(stack):
    batch = played(HandBatch(Rules(), 2, 9, 1, stack), 4)
    out = np.full_like(batch.observe(), 7)
    assert batch.observe(out) is out
    assert np.array_equal(out, batch.observe())
    for bad in (
        out.astype(float),
        out[1:],
        np.asfortranarray(out),
        np.broadcast_to(out, out.shape),
    ):
        with pytest.raises((StudevalError, TypeError), match="out must"):
            batch.observe(out=bad)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seats": 9}, "seats"),
        ({"size": -1}, "size"),
        ({"size": 10**12}, "size"),
        ({"stack": 0}, "stack"),
        ({"stack": 2**53}, r"2\^53"),
        ({"stack": [5, -5]}, "seat 1"),
        ({"stack": 9.5}, "9.5"),
        ({"stack": [9, 9, 9]}, "2 seats, but 3 stacks"),
    ],
)
def test_bad_batches_are_named(options, words):
    with pytest.raises(TableError, match=words):
        HandBatch(**{"rules": Rules(), "seats": 2, "size": 3} | options)


@both_ways
def test_no_rows_and_no_such_row(stack):
    batch = HandBatch(Rules(), 2, 0, 1, stack)
    batch.act([])
    assert_rows_are(batch, [])
    assert (batch.cards.shape, batch.legal.shape, batch.payoffs.shape) == (
        (0, 2, 7),
        (0, 5),
        (0, 2),
    )
    with pytest.raises(TableError, match="row"):
        HandBatch(Rules(), 2, 3, 1, stack).hand(3)


def test_a_row_takes_under_a_kilobyte_at_the_highest_cap():
    rules = replace(Rules(game="stud"), max_raises=10)
    HandBatch(rules, 8, 1, stack=9999)
    tracemalloc.start()
    batch = HandBatch(rules, 8, 10_000, stack=9999)
    batch.views([0])
    while not batch.is_over.all():  # every round is capped
        batch.act(np.where(batch.legal[:, Action.BET_RAISE], Action.BET_RAISE, Action.CHECK_CALL))
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 1024 * batch.size


def test_the_gil_is_released():
    """Another thread sees the C at work: the first row of `out` written, and not yet the last."""
    batch = HandBatch(Rules(), 2, 60_000, 1)
    out, is_seen = batch.observe(), threading.Event()

    def observe():
        for _ in range(300):
            if not is_seen.is_set():
                out[-1, 0] = out[0, 0] = -1
                batch.observe(out)

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(observe)
        while not work.done():
            first, last = out[[0, -1], 0].tolist()
            if first != -1 and last == -1 and out[0, 0] != -1:
                is_seen.set()
    assert is_seen.is_set()


def test_a_batch_can_be_copied_and_pickled_while_another_thread_plays_it():
    batch, is_done = HandBatch(Rules(max_raises=None), 3, 3000, 1), threading.Event()

    def keep_playing():
        while not is_done.is_set():
            played(batch, 20, folding=0.05).deal()

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(keep_playing)
        try:
            for clone in [HandBatch.copy, lambda b: pickle.loads(pickle.dumps(b))] * 20:
                twin = clone(batch)
                assert twin.pot[::60].tolist() == [twin.hand(r).pot for r in range(0, 3000, 60)]
                assert not called_down(twin).payoffs.sum()
        finally:
            is_done.set()
        work.result()


def test_a_row_s_hand_takes_its_players_names():
    batch = HandBatch(Rules(), 2, 3, seed=1)
    assert batch.hand(1, players=["Ann", "Bo"]).players == ("Ann", "Bo")
    with pytest.raises(TableError, match="players must be 2 names"):
        batch.hand(1, players=["Ann"])
