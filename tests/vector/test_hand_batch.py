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
    Hand,
    HandBatch,
    IllegalActionError,
    LiveHand,
    Rules,
    StudevalError,
    TableError,
    betting_key,
    history,
)
from support import (
    GAMES,
    call_down,
    capped_rules,
    chi_square_z,
    choose,
    random_hand,
    random_rules,
)
from support.batches import assert_batch_follows_hands, assert_rows_are, random_actions
from support.histories import FIXTURES

ARRAYS = "actor legal street pot to_call is_over live put_in payoffs cards community".split()  # noqa: SIM905
both_ways = pytest.mark.parametrize("stack", [None, 90], ids=["compiled", "on Hand"])


def state(batch):
    return [getattr(batch, name).tolist() for name in ARRAYS]


def played(batch, steps, seed=0, folding=0.3):
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        batch.act(random_actions(batch, rng, folding))
    return batch


def called_down(batch):
    while not batch.is_over.all():
        batch.act(np.where(batch.legal[:, Action.BRING_IN], Action.BRING_IN, Action.CHECK_CALL))
    return batch


def test_under_random_rules_every_row_agrees_with_hand_step_by_step():
    rng, seen = random.Random(1), Counter()
    for _ in range(60):
        seats = rng.choice([*range(2, 9), 8, 8])
        stacks = [rng.randint(2000, 9000) for _ in range(seats)]
        batch = HandBatch(capped_rules(rng), seats, 10, rng, stacks)
        assert batch.is_compiled
        seen += assert_batch_follows_hands(batch, rng, steps=120)
    assert len(seen) == 10
    assert min(seen.values()) > 1


@pytest.mark.parametrize("tie", ["suit", "position"])
@pytest.mark.parametrize("game", GAMES)
def test_ties_which_chance_seldom_brings_are_broken_as_hand_breaks_them(game, tie):
    """For the pot, with odd chips in it, and for who opens."""
    rules = Rules(11, 23, 1, 3, game, odd_chip=tie, opener_tie=tie, rake_percent=9)
    for seats in (7, 8):
        batch = called_down(HandBatch(rules, seats, 20_000, seed=1))
        payoffs, cards = batch.payoffs, batch.cards
        is_shared = (payoffs > payoffs.min()).sum(axis=1) > (2 if game == "stud8" else 1)
        ranks = cards[:, :, 2:4] // 4
        boards = np.sort(ranks.max(axis=2) * np.int64(13) + ranks.min(axis=2))
        is_level = (boards[:, 1:] == boards[:, :-1]).any(axis=1)
        assert is_shared.sum() > 25
        for row in [*np.flatnonzero(is_shared)[:100], *np.flatnonzero(is_level)[:250]]:
            hand = batch.hand(row)
            assert payoffs[row].tolist() == list(hand.payoffs)
            assert batch._rows._arrays.plays["key"][row] == betting_key(hand)  # who acted when


def test_and_so_do_short_stacks_and_no_cap():
    rng = random.Random(2)
    for _ in range(25):
        seats = rng.randint(2, 8)
        batch = HandBatch(random_rules(rng), seats, 4, rng, rng.choice([1, 2, 4, 6, 7]))
        assert not batch.is_compiled
        assert_batch_follows_hands(batch, rng, steps=30)


@pytest.mark.parametrize("seats", [2, 7, 8])
def test_both_ways_deal_the_same_cards(seats):
    compiled, plain = (HandBatch(Rules(), seats, 30, 1, stack) for stack in (322, 321))
    assert (compiled.is_compiled, plain.is_compiled) == (True, False)
    for seed in range(3):
        assert state(played(compiled, 90, seed, 0.05)) == state(played(plain, 90, seed, 0.05))
        compiled.deal()
        plain.deal()


@pytest.mark.parametrize(
    ("rules", "stack", "is_compiled"),
    [
        (Rules(max_raises=10), None, True),
        (Rules(max_raises=11), 10**6, False),
        (Rules(max_raises=None), 10**6, False),
        (Rules(uncapped_heads_up=True), None, False),
        (Rules(), 10**30, True),
        (Rules(10**13, 2 * 10**13, 7, 3, rake_percent=10 / 3), None, True),
        (Rules(10**13, 2 * 10**13, 7, 3, rake_percent=0.1 + 0.2, rake_cap=10**30), None, True),
        (Rules(10**15, 2 * 10**15), None, False),
        (Rules(2**62, 2**63), None, False),
    ],
)
def test_any_cap_and_any_size_of_chips(rules, stack, is_compiled):
    batch = HandBatch(rules, 3, 20, 1, stack)
    assert batch.is_compiled == is_compiled
    assert_batch_follows_hands(batch, random.Random(1), steps=40)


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


def test_every_row_from_a_view_fits_it_and_plays_on_as_hand_does():
    rng, ways = random.Random(3), Counter()
    for _ in range(120):
        seats = rng.choice([2, 5, 8, 8, 8])
        hand = (
            Hand(capped_rules(rng), [5000] * seats, rng) if rng.random() < 0.8 else random_hand(rng)
        )
        street, folding = rng.choice([3, 5, 7, 7, 8]), rng.choice([0.01, 0.2])
        while not hand.is_over and (hand.street < street or rng.random() < 0.6):
            hand.act(choose(hand, rng, folding))
        view = hand.view(rng.randrange(len(hand.stacks)))
        batch = HandBatch.from_view(view, 3, rng)
        assert [batch.hand(row).view(view.seat) for row in range(3)] == [view] * 3
        assert_batch_follows_hands(batch, rng, steps=8)
        ways[batch.is_compiled, view.community is not None, len(view.cards) == 7] += 1
    assert len(ways) == 6


@both_ways
def test_two_hands_that_a_seat_cannot_tell_apart_give_the_same_rows(stack):
    hands = [
        Hand(Rules(), [stack or 999] * 2, seed, ["As2s3d7c", f"{hole}9c4h"])
        for seed, hole in enumerate(["KhKd", "5c6c"])
    ]
    for hand in hands:
        hand.act(Action.BET_RAISE)
        hand.act(Action.CHECK_CALL)
    one, other = (called_down(HandBatch.from_view(hand.view(0), 50, seed=1)) for hand in hands)
    assert state(one) == state(other)


def test_a_view_s_unseen_cards_are_uniform_even_with_the_batch_s_own_seed():
    source = HandBatch(Rules(), 8, 1, seed=1)
    view = source.hand(0).view(5)
    batch = called_down(HandBatch.from_view(view, 20_000, seed=1))
    assert batch.cards[0, :, :3].tolist() != source.cards[0, :, :3].tolist()
    for place in (batch.cards[:, 0, 0], batch.cards[:, 5, 3], batch.community):
        counts = Counter(place.tolist())
        assert set(counts) == set(range(52)) - {*view.cards, *sum(view.up_cards, ())}
        assert abs(chi_square_z(counts, 42)) < 4


def test_views_of_live_and_replayed_hands():
    live = LiveHand(Rules(), [999, 999, 999])
    live.deal(1, "????9c")
    batch = HandBatch.from_view(live.view(1), 9, 1)
    assert batch.is_compiled
    assert set(batch.cards[:, 1, 2].tolist()) == {28}
    hand, live = Hand(Rules(), [999] * 8, 1), LiveHand(Rules(), [999] * 8)
    call_down(hand)
    while not live.due or live.due.kind == "cards":
        if due := live.due:
            live.deal(due.seat, hand.cards[due.seat][len(live.cards[due.seat]) : live.street])
        else:
            live.act(hand.moves[len(live.moves)][2])
    assert len(set(HandBatch.from_view(live.view(0), 99, 1).community.tolist())) == 18
    replayed = next(history.read(FIXTURES / "razz.phh")).replay()
    assert HandBatch.from_view(replayed.view(1), 2, 1).payoffs.tolist() == [[-3, -16, 19]] * 2
    with pytest.raises(TypeError, match="View"):
        HandBatch.from_view(replayed, 2)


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
    used = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert batch.is_compiled
    assert used < 1000 * batch.size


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
