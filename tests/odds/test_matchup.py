"""Range against range, against the plain sum over pairs of holdings."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import fsum

import numpy as np
import pytest

from studeval import (
    CardError,
    EquityError,
    Matchup,
    Range,
    RangeError,
    RulesError,
    TableError,
    equity,
    parse_cards,
)
from support import GAMES, reference

BOARDS = ["7d4c5h2s", "9cKhQd3d"]


@pytest.fixture(scope="module")
def matchup():
    return Matchup(BOARDS)


def pair_by_pair(boards, holdings, rows, game):
    """Seat 0's share with `rows` against every holding, and whether both can be dealt."""
    scores = [
        np.array([reference.score([*board, *cards], game) for cards in held.tolist()])
        for board, held in zip(boards, (holdings[rows], holdings), strict=True)
    ]
    ours, theirs = scores[0][:, None], scores[1][None]
    high, low = np.moveaxis((np.sign(ours - theirs) + 1) / 2, -1, 0)
    has_low = (ours[..., 1] > 0) | (theirs[..., 1] > 0)
    shares = np.where(has_low, (high + low) / 2, high) if reference.GAMES[game].has_high else low
    sets = (1 << holdings.astype(np.int64)).sum(axis=1)
    return shares, sets[rows, None] & sets == 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("unseen", [6, 7, 13, 18])
@pytest.mark.parametrize("twins", [False, True])
def test_every_sum_is_the_plain_one(game, unseen, twins):
    """Twin boards have the same ranks, which makes many ties."""
    rng = random.Random(f"{game} {unseen}")
    deck = sorted(range(52), key=lambda card: rng.random() + 0.3 * (28 <= card < 48))
    first = [card for card in deck if card % 2][:4]
    second = [card - 1 for card in first] if twins else [c for c in deck if c not in first][:4]
    rest = [card for card in deck if card not in first + second]
    matchup = Matchup([first, second], rest[unseen:], game)
    assert matchup.holdings.tolist() == [*map(list, combinations(sorted(rest[:unseen]), 3))]

    rows = np.arange(len(matchup.holdings))
    weights = np.random.default_rng(1).random((3, len(rows))) ** 4
    weights[1, ::2] = 0
    shares, fits = pair_by_pair([first, second], matchup.holdings, rows, game)
    assert matchup.unblocked(weights) == pytest.approx(weights @ fits, abs=1e-10)
    assert matchup.shares(0, weights) == pytest.approx(weights @ (shares * fits).T, abs=1e-10)
    assert matchup.shares(1, weights) == pytest.approx(weights @ ((1 - shares) * fits), abs=1e-10)


def test_a_whole_deck(matchup):
    rng = np.random.default_rng(1)
    rows, weights = rng.choice(13_244, 300), rng.random(13_244)
    shares, fits = pair_by_pair([*map(parse_cards, BOARDS)], matchup.holdings, rows, "stud8")
    assert (matchup.holdings.shape, matchup.holdings.dtype) == ((13_244, 3), np.int8)
    assert matchup.shares(0, weights)[rows] == pytest.approx(shares * fits @ weights)
    assert matchup.unblocked(weights)[rows] == pytest.approx(fits @ weights)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("(xx)7d4c5h2s(x)", "(KK)9cKhQd3d(x)"),
        ("(LL)7d:nopair 4c5h2s(x)", "(xx)9cKhQd3d(x):twopair+, (AA)9cKhQd3d(L)@0.2"),
        ("(xx)7d4c5h2s(A)", "{(JT)9c@3, (99)9c} KhQd3d(x)"),
    ],
)
def test_ranges_give_the_same_answer_as_equity(first, second):
    matchup = Matchup(BOARDS, dead="Ah 6s")
    ours, theirs = matchup.weights(0, first), matchup.weights(1, Range(second))
    share = ours @ matchup.shares(0, theirs) / (ours @ matchup.unblocked(theirs))
    assert share == pytest.approx(equity([first, second], "Ah 6s").players[0].equity)


def test_a_weight_is_the_mean_over_which_card_came_last(matchup):
    def weight(text, cards):
        index = matchup.holdings.tolist().index(sorted(parse_cards(cards)))
        return matchup.weights(1, text)[index]

    assert matchup.weights(0, "x").tolist() == [1] * 13_244
    assert [weight("(AA)9c@6", cards) for cards in ("AcAdAh", "AcAd8h", "Ac8d8h")] == [6, 2, 0]
    assert weight("(xx)9cKhQd3d(A)", "AcAd8h") == pytest.approx(2 / 3)
    assert weight("(xx)9c@0.5", "AcAd8h") == 0.5
    for text in "(KK)8c", "(7d4c)9c", "(KhKd)9c":
        with pytest.raises(RangeError, match=r"seat 1.*empty"):
            matchup.weights(1, text)


def test_the_result_has_the_type_and_shape_of_the_weights(matchup):
    weights = np.random.default_rng(1).random((13_244, 4)).T
    for call in matchup.unblocked, lambda given: matchup.shares(1, given):
        expected = np.array([call(row.copy()) for row in weights])
        for given in weights, weights.astype(np.float32), weights.astype(">f8"), weights[:0]:
            result = call(given)
            assert (result.shape, result.itemsize) == (given.shape, given.itemsize)
            assert np.allclose(result, expected[: len(given)], rtol=1e-6)
        assert np.array_equal(call([1] * 13_244), call(np.ones(13_244)))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("heavy", [1 / 3, 1e9, 1e30, 1e-300])
@pytest.mark.parametrize("light", [0, 1e-9])
def test_a_holding_wins_no_more_than_it_meets_and_nothing_where_all_is_blocked(game, heavy, light):
    matchup, rng = Matchup(BOARDS, game=game), np.random.default_rng(1)
    kings = matchup.weights(1, "(Kx)9c")
    is_blocked = (matchup.holdings // 4 == 11).all(axis=1)
    for noise in 1, rng.random(13_244):
        weights = np.where(kings, heavy * kings, light) * noise
        won, met = matchup.shares(0, weights), matchup.unblocked(weights)
        assert ((won >= 0) & (won <= met)).all()
        assert light or (is_blocked.sum(), met[is_blocked].sum()) == (1, 0)
        sets = (1 << matchup.holdings.astype(np.int64)).sum(axis=1)
        for row in range(0, 13_244, 500):
            truth = fsum(weights[sets & sets[row] == 0])
            assert abs(met[row] - truth) <= max(3e-14 * weights.sum(), 1e-280)


@pytest.mark.parametrize("bad", [-1e-30, np.nan, np.inf, -np.inf, 1e31])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_bad_weights_are_refused_by_their_place(matchup, bad, dtype):
    weights = np.ones((2, 13_244), dtype)
    weights[1, -1] = bad
    for call in matchup.unblocked, lambda given: matchup.shares(0, given):
        with pytest.raises(EquityError, match=r"weights\[1, 13243\]"):
            call(weights)


def test_other_bad_input(matchup):
    ones = np.ones(13_244)
    for error, call in [
        (EquityError, lambda: matchup.unblocked(ones[1:])),
        (EquityError, lambda: matchup.unblocked(ones[:, None])),
        (EquityError, lambda: matchup.unblocked(ones[None, None])),
        (TypeError, lambda: matchup.unblocked("x")),
        (TypeError, lambda: matchup.unblocked(ones + 1j)),
        (TypeError, lambda: matchup.unblocked(np.ma.masked_equal(ones, 1))),
        (TableError, lambda: matchup.shares(2, ones)),
        (TableError, lambda: matchup.weights(-1, "x")),
        (ValueError, lambda: matchup.holdings.fill(0)),
        (EquityError, lambda: Matchup(BOARDS[:1])),
        (EquityError, lambda: Matchup(["7d4c5h", "9cKhQd3d"])),
        (EquityError, lambda: Matchup([range(4), range(4, 8)], range(8, 47))),
        (CardError, lambda: Matchup(BOARDS, "7d")),
        (CardError, lambda: Matchup(BOARDS, "K")),
        (RulesError, lambda: Matchup(BOARDS, game="holdem")),
    ]:
        with pytest.raises(error):
            call()


def test_threads_share_one_and_processes_get_a_copy(matchup):
    weights = np.random.default_rng(1).random((200, 13_244))
    with ThreadPoolExecutor(4) as pool:
        found = [*pool.map(lambda row: matchup.shares(0, row), weights)]
    assert np.array_equal(found, pickle.loads(pickle.dumps(matchup)).shares(0, weights))
