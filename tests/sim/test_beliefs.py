"""Ranges made from arrays, and `infer_range`."""

import pickle
import random
from itertools import combinations, product

import numpy as np
import pytest

from studeval import (
    Action,
    CardError,
    Hand,
    HandBatch,
    Matchup,
    Range,
    RangeError,
    Rules,
    equity,
    format_cards,
    parse_cards,
    sim,
)
from support import GAMES


def table(belief, game="stud8"):
    pairs = zip(belief.holdings(game).tolist(), belief.weights(game).tolist(), strict=True)
    return {(frozenset(cards[:2]), *cards[2:]): weight for cards, weight in pairs}


def test_a_range_of_text_lists_its_holdings():
    nine, kings = parse_cards("9c")[0], parse_cards("KcKdKhKs")
    expected = {(frozenset(hole), nine, -1): 0.5 for hole in combinations(kings, 2)}
    assert table(Range("(KK)9c x@0.5")) == expected
    assert table(Range("xx9c")) == {(frozenset([-1]), nine): 1}
    assert Range("x").holdings().shape == (1, 0)
    assert len(Range("xx[A-3]").holdings("razz")) == 12
    assert len(Range("xx[Q-A]").holdings("stud")) == 12


TEXTS = ["(KK)9c, (LL)9c:nopair@0.3", "(QQ)9c x 4h@2, (8c7c)9c x 4h", "xx9c[2-8]", "x", "(Ah2h)9c"]


@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("by_holding", [False, True])
def test_arrays_go_wherever_their_text_goes(text, by_holding):
    cards = ["As2s3d7c8d5hJc", "KhKd9c4d4h6sTc"]
    hand, written = Hand(Rules(), [500, 500], cards=cards), Range(text)
    arrays = pickle.loads(pickle.dumps(Range.from_weights(written.holdings(), written.weights())))
    while hand.street < 6:
        hand.act(sim.call_bot(hand.view(hand.actor), None))
    view, results = hand.view(0), []
    for given in written, arrays:
        player = equity(view, ranges={1: given}, by_holding=by_holding).players[1]
        rows = HandBatch.from_view(view, 3000, 1, {1: given}).cards[:, 1, :2] // 4
        weights = Matchup([each[4:12] for each in cards]).weights(1, given)
        results.append([player.equity, player.holdings, *weights / weights.sum()])
        results[-1] += [value for _, value in sorted((player.holding_chances or {}).items())]
        assert view.resample(1, {1: given}).view(0) == view
        results.append(np.bincount(rows.ravel(), minlength=13) / 6000)
    assert results[2] == pytest.approx(results[0])
    assert results[3] == pytest.approx(results[1], abs=0.03)


def test_one_unknown_hole_card_and_hole_cards_alone():
    ace, rival = parse_cards("Ah")[0], "QsQd3d7c8d5h"
    rest = parse_cards("9c4d4h6s")
    from_arrays = equity([Range.from_weights([[-1, ace, *rest]]), rival]).players[0]
    from_text = equity([f"(Ah x){format_cards(rest)}", rival]).players[0]
    assert (from_arrays.equity, from_arrays.holdings) == (pytest.approx(from_text.equity), 41)
    view = Hand(Rules(), [9, 9], cards=["2c2d2h", "3c3d3h"]).view(0)
    assert {*view.resample(1, {1: Range.from_weights([[50, 51]])}).cards[1][:2]} == {50, 51}


def test_the_arrays_come_back_and_a_repeated_holding_adds_up():
    holdings, weights = (
        np.array([[0, 1, 2], [1, 0, 2], [3, 4, 2], [5, 6, 2]]),
        [1e300, 2e300, 1e300, 0],
    )
    belief = Range.from_weights(holdings, weights)
    assert (belief.holdings().tolist(), belief.weights().tolist()) == (holdings.tolist(), weights)
    assert {belief, Range.from_weights(holdings, weights)} == {belief}
    assert belief != Range.from_weights(holdings)
    holdings[:] = belief.holdings()[:] = 0
    chances = equity([belief, "AsAdAh"], samples=50_000, seed=1, by_holding=True).players[0]
    assert chances.holding_chances == pytest.approx({(1, 0, 2): 0.75, (4, 3, 2): 0.25}, abs=0.01)


@pytest.mark.parametrize(
    ("holdings", "weights", "error", "words"),
    [
        ([[0, 1, 2], [3, 4, 3]], None, CardError, "row 1: "),
        ([[0, 1, 2], [3, 4, 258]], None, CardError, "row 1: .*258"),
        ([[0, 1, 2], [3, 4, -1]], None, RangeError, "row 1: .*every row"),
        ([[0, 1, -1], [3, 4, 5]], None, RangeError, "row 1: .*every row"),
        ([[0, 1, 2], [3, 4, 5]], [1, -1], RangeError, "row 1: .*-1"),
        ([[0, 1, 2], [3, 4, 5]], [np.nan, 1], RangeError, "row 0: .*nan"),
        ([[0, 1, 2], [3, 4, 5]], [1, np.inf], RangeError, "row 1: .*inf"),
        ([[0, 1, 2]], [0], RangeError, "empty"),
        ([[0, 1, 2]], [1, 2], RangeError, "shape"),
        ([[0, 1, 2]], ["1"], TypeError, "numbers"),
        ([0, 1, 2], None, RangeError, "shape"),
        (np.zeros((0, 3), int), None, RangeError, "not 0"),
    ],
)
def test_bad_arrays_are_refused_by_row(holdings, weights, error, words):
    with pytest.raises(error, match=words):
        Range.from_weights(holdings, weights)


def hand_against_tight(rules, seats, street, wanted=lambda hand: True):
    """The last seat plays as `tight`, and the others call, except that a few may fold at once."""
    for seed in range(9999):
        hand, rng = Hand(rules, [500] * seats, seed), random.Random(seed)
        folding = rng.sample(range(1, seats - 1), rng.randrange(seats - 1))
        while not hand.is_over and seats - 1 in hand.live:
            view = hand.view(hand.actor)
            folds = view.seat in folding and Action.FOLD in view.legal
            bot = sim.tight_bot if view.seat == seats - 1 else sim.call_bot
            hand.act(Action.FOLD if folds else bot(view, rng))
            if hand.moves[-1][:2] == (street, seats - 1) and not hand.is_over and wanted(hand):
                return hand
    raise AssertionError


def fits_by_hand(view, seat, down):
    cards = [*view.known_cards]
    cards[seat] = (*down[:2], *view.up_cards[seat], *down[2:])
    hand = Hand(view.rules, view.starting_stacks, 1, cards, view.community)
    for _, actor, action, _ in view.moves:
        if actor == seat and sim.tight_bot(hand.view(seat), None) != action:
            return False
        hand.act(action)
    return True


@pytest.mark.parametrize(
    ("game", "seats", "street", "has_community"),
    [*product(GAMES, [3], [4, 7], [False]), ("stud8", 8, 7, False), ("stud", 8, 7, True)],
)
def test_the_belief_is_the_holdings_with_which_a_hand_replays(game, seats, street, has_community):
    def wanted(hand):
        return (hand.community is not None) == has_community

    hand, seat = hand_against_tight(Rules(game=game), seats, street, wanted), seats - 1
    view, rng = hand.view(0), random.Random(1)
    found = table(sim.infer_range(view, seat, "tight", seed=1))
    held, count = hand.cards[seat], 2 + (len(hand.cards[seat]) == 7)
    assert found[frozenset(held[:2]), *held[2:]] == 1
    unseen = sorted({*range(52)} - {view.community}.union(*view.known_cards))
    kept = [(*hole, *later[4:]) for hole, *later in rng.choices([*found], k=40)]
    assert len(found) < len(unseen) ** count / 2
    for down in kept + [rng.sample(unseen, count) for _ in range(120)]:
        holding = frozenset(down[:2]), *view.up_cards[seat], *down[2:]
        assert (holding in found) == fits_by_hand(view, seat, down)
    twin = view.resample(seed=2).view(0)
    assert sim.infer_range(twin, seat, sim.tight_bot, seed=1) == sim.infer_range(
        view, seat, "tight"
    )


def test_a_weight_is_the_chance_of_every_move():
    def mixed(views, rng):
        chance = np.where(views.cards[:, 0] >= 48, 0.9, 0.5)  # its first card is an ace
        actions = sim.call_policy(views, rng)
        return np.where(rng.random(len(views)) < chance, Action.BET_RAISE, actions)

    hand = Hand(Rules(), [500, 500], cards=["5c6c2d", "KhKd9c"])
    for _ in range(4):
        hand.act(Action.BET_RAISE)
    belief = sim.infer_range(hand.view(0), 1, sim.BatchBot(mixed), repeats=30, seed=1)
    aces = (belief.holdings()[:, :2] >= 48).sum(axis=1)
    means = [belief.weights()[aces == count].mean() for count in range(3)]
    assert means == pytest.approx([0.25, (0.25 + 0.81) / 2, 0.81], abs=0.04)
    assert belief == sim.infer_range(hand.view(0), 1, mixed, 30, 1)


@pytest.mark.parametrize("place", [0, 1])
def test_a_policy_may_tell_the_hole_cards_apart(place):
    def by_one_card(views, rng):
        is_ace = views.cards[:, place] >= 48
        return np.where(is_ace, Action.BET_RAISE, sim.call_policy(views, rng))

    hand = Hand(Rules(), [500, 500], cards=["5cAs2d", "KhKd9c"])
    hand.act(Action.BRING_IN)
    hand.act(Action.BET_RAISE)
    weights = sim.infer_range(hand.view(0), 1, by_one_card).weights().tolist()
    assert (weights.count(1), weights.count(0.5), len(weights)) == (3, 3 * 45, 138)


def test_what_cannot_be_inferred_says_why():
    hand = Hand(Rules(), [500, 500, 0], cards=["5c6c2d", "KhKd9c"])
    hand.act(Action.BET_RAISE)
    for seat, policy, error, words in [
        (0, "call", RangeError, "no holding"),
        (1, "call", RangeError, "no down cards"),
        (2, "call", RangeError, "no down cards"),
        (0, lambda views, rng: [2], TypeError, "shape"),
        (0, "loose", ValueError, "no bot"),
    ]:
        with pytest.raises(error, match=words):
            sim.infer_range(hand.view(1), seat, policy)
