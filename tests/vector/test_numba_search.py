"""Searching in numba: a Hand as an argument, resampling, and equity."""

import random
from collections import Counter
from itertools import combinations

import numba
import numpy as np
import pytest

from studeval import (
    Action,
    BettingTable,
    CardError,
    EquityError,
    Hand,
    HandBatch,
    Rules,
    StudevalError,
    TableError,
    equity,
    equity_many,
    history,
)
from studeval.numba import category, rank_board
from studeval.vector.numba import deal
from support import GAMES, call_down, chi_square_z, choose, play, random_hand, random_rules
from support.batches import played
from support.compiled import assert_is, described
from support.histories import FIXTURES


@numba.njit
def after(hand, actions):
    for action in actions:
        hand = hand.after(action)
    return described(hand)


@numba.njit
def called_down(hand):
    while not hand.is_over:
        hand = hand.after(Action.BRING_IN if hand.is_legal(Action.BRING_IN) else Action.CHECK_CALL)
    return hand


@numba.njit
def searched(hand, seat, seed):
    twin = hand.resample(seat, seed)
    return described(twin), described(called_down(twin)), hand.equity(seat, 50, seed)


def hands_in_play(rng, count):
    """At all stages, many with eight seats, where the deck runs short."""
    while count:
        hand = random_hand(rng) if rng.random() < 0.5 else Hand(random_rules(rng), [900] * 8, rng)
        street, folding = rng.choice([3, 4, 6, 7, 7]), rng.choice([0.01, 0.1, 0.3])
        while not hand.is_over and (hand.street < street or rng.random() < 0.6):
            hand.act(choose(hand, rng, folding))
        if not hand.is_over:
            count -= 1
            yield hand


def test_a_hand_arrives_at_the_same_point_with_the_same_cards_to_come():
    rng = random.Random(1)
    for hand in hands_in_play(rng, 300):
        hand = hand.view(hand.actor).resample(rng) if rng.random() < 0.5 else hand
        assert_is(described(hand), hand)
        end = hand.copy()
        while not end.is_over:
            end.act(choose(end, rng))
        assert_is(after(hand, np.array([move[2] for move in end.moves[len(hand.moves) :]])), end)
        assert_is(described(end), end)


def test_a_hand_that_c_cannot_hold_is_refused():
    for hand, words in [
        (Hand(Rules(), [2**53, 1]), "holds at most"),
        (next(history.read(FIXTURES / "razz.phh")).replay(), "no deck"),
        (Hand(Rules(), [99] * 8, community="As"), "fixed community card"),
    ]:
        with pytest.raises(TableError, match=words):
            described(hand)


def test_hands_that_a_seat_cannot_tell_apart_give_the_same_resample_and_equity():
    rng, met = random.Random(2), Counter()
    for hand in hands_in_play(rng, 300):
        seat = rng.randrange(len(hand.stacks))
        view = hand.view(seat)
        found = searched(hand, seat, 7)
        assert found == searched(view.resample(rng), seat, 7)
        now, end, _ = found
        cards = [[card for card in row if card >= 0] for row in end[3][1 : len(hand.stacks) + 1]]
        twin = Hand(
            hand.rules, hand.starting_stacks, 1, cards, None if end[0][5] < 0 else end[0][5]
        )
        for _, _, action, _ in hand.moves:
            twin.act(action)
        assert twin.view(seat) == view
        assert_is(now, twin)
        assert_is(end, call_down(twin))
        met.update(community=twin.community is not None, sevenths=len(hand.cards[-1]) == 7)
    assert min(met.values()) > 20


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 8])
def test_resampled_cards_are_uniform_even_with_the_deal_s_own_seed(seats):
    @numba.njit
    def places(table, count):
        found, hand = np.empty((count, 5), np.int64), deal(table, 0)
        for seed in range(count):
            end = called_down(hand.resample(0, seed))
            last = end.card(table.seats - 1, 6) if end.community < 0 else end.community
            found[seed] = end.card(1, 0), end.card(1, 1), end.card(0, 3), end.card(1, 5), last
        return found, (hand.card(1, 0), hand.card(1, 1))

    found, real = places(BettingTable(Rules(), seats), 60_000)
    unseen = 52 - 2 - seats
    assert tuple(found[0, :2]) != real
    for one, other in combinations(found.T.tolist(), 2):
        pairs = Counter(zip(one, other, strict=True))
        assert len(pairs) == unseen * (unseen - 1)
        assert abs(chi_square_z(pairs, len(pairs))) < 4


def test_equity_is_what_the_seat_s_view_gives_in_python():
    share = numba.njit(lambda hand, seat: hand.equity(seat, 40_000, 1))
    rng = random.Random(3)
    for hand in hands_in_play(rng, 80):
        seat = rng.randrange(len(hand.stacks))
        expected = equity(hand.view(seat), samples=100_000, seed=1).players[seat].equity
        assert share(hand, seat) == pytest.approx(expected, abs=0.013)
    won = play(Hand(Rules(), [99, 99], 1, ["2c2d3c", "KcKdAc"]), "BET_RAISE", "FOLD")
    assert (share(won, 0), share(won, 1)) == (1, 0)


def test_a_finished_hand_resamples_to_the_same_result():
    for seed in range(20):
        hand = call_down(Hand(Rules(), [30, 60, 90], seed))
        assert searched(hand, 0, 1)[0][-1][:3] == hand.payoffs


def test_a_bad_seat_or_count_raises_or_in_parallel_code_is_marked():
    hand = Hand(Rules(), [99, 99], 1)
    for seat in (-1, 2, 8, 2**32):
        with pytest.raises(TableError, match="seat"):
            searched(hand, seat, 1)
    with pytest.raises(EquityError, match="samples"):
        numba.njit(lambda hand: hand.equity(0, 0, 1))(hand)

    @numba.njit(parallel=True)
    def in_parallel(table):
        found = np.full((4, 3), 9.0)
        for seat in numba.prange(4):
            hand = deal(table, 1, (50, 100 - 50 * np.int64(seat)))
            found[seat, 0], found[seat, 1] = hand.pot, deal(table, 1).resample(seat, 1).pot
            found[seat, 2] = hand.equity(seat, 9, 1)
        return found

    pots, resampled, shares = in_parallel(BettingTable(Rules(), 2)).T
    assert (pots.tolist(), resampled.tolist()) == ([2, 2, 0, 0], [2, 2, 0, 0])
    assert np.isnan(shares).tolist() == [False, False, True, True]


def test_boards_and_categories_are_as_in_python():
    ranked = numba.njit(lambda cards, game: rank_board(cards, game))
    kind = numba.njit(lambda high: category(high))
    rng = random.Random(1)
    for _ in range(2000):
        board, game = rng.sample(range(52), rng.randint(1, 4)), rng.choice(GAMES)
        assert ranked(np.array(board), game) == rank_board(board, game)
    assert numba.njit(lambda: rank_board((28, 29)))() == rank_board("9c9d")
    assert [*map(kind, range(1, 7463))] == category(range(1, 7463)).tolist()
    for board in ([], [1, 1], [52], [256], [0, 1, 2, 3, 4]):
        with pytest.raises(CardError):
            ranked(np.array(board, int), "stud8")
    for high in (0, 7463, 2**16 + 1):
        with pytest.raises(StudevalError, match="a high must be"):
            kind(high)


@numba.njit
def from_views(views, seed):
    return [described(views.resample(at, seed)) for at in range(len(views))]


@numba.njit(parallel=True)
def shares_in_parallel(views, extra):
    shares = np.zeros(len(views) + extra)
    for at in numba.prange(len(shares)):
        hand = views.resample(at, 1)
        shares[at] = hand.equity(hand.actor, 20_000, 1)
    return shares


@pytest.mark.parametrize("seats", [2, 8])
def test_a_resampled_view_fits_it_and_uses_nothing_hidden(seats):
    batch = played(HandBatch(Rules(), seats, 20, seed=1), seats * 3, folding=0.03)
    views = batch.views()
    twins = HandBatch.from_views(views, seed=5).views()
    assert from_views(views, 1) == from_views(twins, 1) != from_views(views, 2)
    for description, view in zip(from_views(views, 1), views, strict=True):
        cards = [[card for card in row if card >= 0] for row in description[3][1 : seats + 1]]
        hand = Hand(view.rules, view.starting_stacks, cards=cards)
        for _, _, action, _ in view.moves:
            hand.act(action)
        assert_is(description, hand)
        assert hand.view(view.seat) == view
    *shares, beyond = shares_in_parallel(views, 1)
    expected = equity_many(views, samples=20_000).equity[np.arange(len(views)), views.seat]
    assert (shares, np.isnan(beyond)) == (pytest.approx(expected, abs=0.03), True)
    with pytest.raises(IndexError, match="len"):
        numba.njit(lambda views: views.resample(len(views), 1).pot)(views)


@numba.njit
def dealt_with(hand, seat, seed, known):
    return described(called_down(hand.resample(seat, seed, known)))[3]


@pytest.mark.parametrize("seats", [2, 8])
def test_known_down_cards_are_dealt_and_the_others_are_uniform(seats):
    hand = Hand(Rules(), [500] * seats, seed=4)
    while len(hand.live) > 4 or not hand.moves:
        hand.act(
            Action.FOLD if hand.moves and hand.actor not in (0, 7) else hand.legal_actions()[-1]
        )
    seen = {card for held in hand.view(0).known_cards for card in held}
    first, seventh = sorted({*range(52)} - seen)[:2]
    known, seconds = np.full((seats, 3), -1), Counter()
    known[0, :2], known[-1] = hand.cards[0][:2], (first, -1, seventh)
    for seed in range(1500):
        cards = dealt_with(hand, 0, seed, known)[seats][1:8]
        assert (cards[0], cards[6]) == (first, seventh)
        seconds[cards[1]] += 1
    assert abs(chi_square_z(seconds, 52 - len(seen - {None}) - 2)) < 4
    other = hand.view(0).resample(seed=9)
    assert dealt_with(other, 0, 1, known) == dealt_with(hand, 0, 1, known)


@pytest.mark.parametrize(
    ("known", "words"),
    [
        ([[-1, -1, -1], [20, -1, -1], [-1, -1, 20]], "seat 2"),
        ([[-1, -1, -1], [5, -1, -1], [-1, -1, -1]], "seat 1"),
        ([[20, -1, -1], [-1, -1, -1], [-1, -1, -1]], "seat 0"),
        ([[-1, -1, -1], [-1, 276, -1], [-2, -1, -1]], "seat 1"),
        ([[-1, -1, -1]] * 2, "shape"),
    ],
)
def test_bad_known_cards_name_their_seat(known, words):
    hand = Hand(Rules(), [500] * 3, cards=[[0, 1, 2], [3, 4, 5], [6, 7, 8]])
    with pytest.raises(CardError, match=words):
        dealt_with(hand, 0, 1, np.array(known))
