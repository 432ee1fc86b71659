"""Chips, holdings, lows, and ranges that crowd each other."""

import random
from collections import Counter, defaultdict
from itertools import permutations, product
from math import perm

import numpy as np
import pytest

from studeval import (
    EquityError,
    Hand,
    Range,
    RangeError,
    Rules,
    TableError,
    equity,
    format_cards,
    parse_cards,
    settle_many,
)
from studeval.cli.grouping import like_holdings
from studeval.drawing import plans
from studeval.games import ROWS
from support import GAMES, chi_square_z, play, reference

CALL = "CHECK_CALL"
# Five ranks for each kind of low, with the ace as 14.
LOW_BY_TOP = {top: (14, 2, 3, 4, rank) for rank, top in enumerate("56789TJQK", 5)}
LOW_BY_TOP["pair"] = (14, 14, 2, 3, 4)


@pytest.mark.parametrize(
    ("start", "published"),
    [
        ("x", [0.0058, 0.0294, 0.0849, 0.1834]),
        ("Ac2d3h", [0.0715, 0.1895, 0.3325, 0.4827]),
        ("Ac2d3hKs", [0.0398, 0.1119, 0.2091, 0.3238]),
    ],
)
@pytest.mark.parametrize("game", [row.name for row in ROWS if row.plays_low])
def test_the_published_chances_of_a_low(game, start, published):
    """conjelco.com/faq/odds-stud.html, for a wheel, a six, a seven and an eight or better."""
    lows = equity([start, "x"], game=game, samples=2_000_000, seed=1).players[0].lows
    assert np.cumsum([*lows.values()])[:4] == pytest.approx(published, abs=0.0013)
    qualifies = reference.GAMES[game].qualifies
    assert list(lows) == ([top for top, low in LOW_BY_TOP.items() if qualifies(low)])


def test_how_often_is_not_how_much():
    _, kings = equity(["As2s3d", "KhKd9c"]).players
    assert (round(kings.high, 4), round(kings.wins_high, 4), kings.wins_low) == (0.4981, 0.6908, 0)
    assert equity(["As2s3d", "(KK)9c"]).exact


@pytest.mark.parametrize("game", GAMES)
def test_chips_are_the_mean_of_what_every_run_out_pays(game):
    rng = random.Random(game)
    for _ in range(6):
        seats, deck = (
            rng.randint(3, 4),
            sorted(range(52), key=lambda card: rng.random() + (28 <= card < 48)),
        )
        hands, stock = [[deck.pop(0) for _ in range(6)] for _ in range(seats)], deck[:9]
        rival = [stock[0], *hands[0][1:]]  # the first seat has a range of two holdings
        put_in = [1680 * rng.choice([0, 1, 2, 2, 5, 9]) for _ in range(seats)]
        rules, ends = Rules(game=game, rake_percent=50, rake_cap=1680), []
        for first, left in [(hands[0], stock), (rival, [hands[0][0], *stock[1:]])]:
            for sevenths in permutations(left, seats):
                ends.append(
                    [
                        [*held, card]
                        for held, card in zip([first, *hands[1:]], sevenths, strict=True)
                    ]
                )
        paid = settle_many([put_in] * len(ends), ends, np.ones((len(ends), seats), bool), rules)
        texts = [f"{format_cards(hands[0])}, {format_cards(rival)}", *hands[1:]]
        options = {"dead": deck[9:], "rules": rules, "put_in": put_in}
        exact = equity(texts, method="exact", **options).players
        assert [p.chips for p in exact] == pytest.approx(paid.mean(axis=0).tolist(), abs=1e-6)
        for player, truth in zip(
            equity(texts, method="sample", seed=1, **options).players, exact, strict=True
        ):
            assert abs(player.chips - truth.chips) <= 4.5 * player.chips_error + 1e-6
            assert player.chips_error < 0.001 * sum(put_in)


def test_dead_chips_and_folded_seats():
    hands = ["As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h"]

    def chips(*arguments, **options):
        return [player.chips for player in equity(*arguments, **options).players]

    assert chips(hands, put_in=[10, 30, 35], dead_chips=6) == [18, 58, 5]
    assert chips(hands, put_in=[0, 30, 30], dead_chips=6) == [3, 63, 0]
    assert (chips(hands, dead_chips=6), chips(hands)) == ([3, 3, 0], [None] * 3)
    hand = play(Hand(Rules(), [6, 99, 99], 1, hands), "BRING_IN", "BET_RAISE", "FOLD")
    assert sum(chips(hand.view(1), put_in=hand.put_in, seed=1)) == pytest.approx(hand.pot)
    for options in (
        {"put_in": [1, 2]},
        {"put_in": [1, 2, -3]},
        {"dead_chips": 0.5},
        {"dead_chips": 10**400},
    ):
        with pytest.raises(TableError):
            equity(hands, **options)


@pytest.mark.parametrize(
    "hands",
    [
        ["(KhKd)9c4d2c8h", "(xx)6h5s8dQs"],
        ["(xx)6h5s8d", "(KK)9c4d2c"],
        ["(xx)9c4d2c8h", "(xx)6h5s8dQs"],
        ["(xx)9c4d2c8h", "(AA)6h5s8dx"],
        ["(AL)6h5s8dQs@3, (K6)Lh5s8dQs", "(KK)9c4d2c8h, (AA)9c4d2c8h@0.5"],
        ["(AsW)6h5s8dQs", "(KK)9c4d2c8h", "(7c7d)3h3sJdJc"],
    ],
)
def test_by_holding_is_each_holding_asked_about_alone(hands):
    exact = equity(hands, method="exact", by_holding=True)
    sampled = equity(hands, method="sample", samples=2_000_000, seed=1, by_holding=True, threads=2)
    assert exact.deals == equity(hands, method="exact").deals
    for seat, (player, rough) in enumerate(zip(exact.players, sampled.players, strict=True)):
        shares, chances = player.by_holding, player.holding_chances
        assert sum(chances[cards] * shares[cards] for cards in shares) == pytest.approx(
            player.equity
        )
        assert sum(chances.values()) == pytest.approx(1)
        assert rough.holding_chances == pytest.approx(chances, abs=0.002)
        assert rough.by_holding == pytest.approx(shares, abs=0.12)
        for cards in random.Random(1).choices([*shares], k=6):
            alone = equity([*hands[:seat], cards, *hands[seat + 1 :]], method="exact")
            assert shares[cards] == pytest.approx(alone.players[seat].equity)


def test_a_starting_hand_chart():
    result = equity(["(xx)7d", "(KK)9c"], "Ah", samples=300_000, seed=1, by_holding=True)
    assert len(result.players[0].by_holding) == result.players[0].holdings == 49 * 48 // 2
    assert parse_cards("As2s7d") in result.players[0].by_holding
    groups = like_holdings(result.players[0], "stud8")
    assert (len(groups), str(groups[0]), groups[0].holdings) == (91 + 66, "(77)7", 3)
    assert "(86)7, 3-flush" in map(str, groups[:15])
    lows = equity(["LLL", "x"], game="razz", samples=300_000, seed=1, by_holding=True)
    assert len(like_holdings(lows.players[0], "razz")) == 120  # a door card is one of the three
    assert lows.players[1].by_holding is None
    with pytest.raises(RangeError, match="by_holding can list up to"):
        equity(["LLLL", "x"], by_holding=True)


@pytest.fixture
def chains_only(monkeypatch):
    monkeypatch.setattr(plans, "_tries_per_fit", lambda spot, most: None)
    monkeypatch.setattr(plans, "list_layers", lambda spot: [])
    monkeypatch.setattr(plans, "_are_crowded", lambda spot, first: False)


@pytest.mark.slow
@pytest.mark.usefixtures("chains_only")
@pytest.mark.parametrize("samples", [3000, 40_000])
@pytest.mark.parametrize(
    "hands",
    [
        # The first seat's choice leaves the others few or many, and some choices leave nothing.
        [
            "(A[A,2])9c8d7h2cKs@5, (33)9c8d7h2cKs",
            "(A[A,3])5c5d6hQcJs",
            "(AA)4c4d8hTdTs@9, (23)4c4d8hTdTs",
        ],
        ["(AA)9c8d7h2c@3, (KK)9c8d7h2c", "(AK)5c5d6h3c", "(AW)4c4d8h3d"],
    ],
)
def test_chains_have_no_bias_and_honest_error_bars(hands, samples):
    truth = equity(hands, method="exact").players
    runs = [
        equity(hands, method="sample", samples=samples, seed=seed).players for seed in range(150)
    ]
    misses = np.array(
        [
            [(p.equity - t.equity) / p.std_error for p, t in zip(run, truth, strict=True)]
            for run in runs
        ]
    )
    assert np.abs(misses.mean(axis=0)).max() < 0.28
    assert 0.86 < misses[:, [0.05 < t.equity < 0.95 for t in truth]].std() < 1.14


@pytest.mark.usefixtures("chains_only")
@pytest.mark.parametrize("game", GAMES)
def test_chains_give_every_other_figure_too(game):
    hands = ["(AA)9c8d7h2c@3, (K3)9c8d7h2c", "(AK)5c5d6h3c", "(AW)4c4d8h3d"]
    options = {"game": game, "dead": "K", "by_holding": True, "by_next_card": True}
    exact, sampled = (
        equity(hands, method=m, samples=600_000, seed=1, **options) for m in ("exact", "sample")
    )
    for truth, player in zip(exact.players, sampled.players, strict=True):
        for name in ("scoop", "wins_low", "lows", "categories", "holding_chances"):
            assert getattr(player, name) == pytest.approx(getattr(truth, name), abs=0.006), name
        assert player.by_next_card == pytest.approx(truth.by_next_card, abs=0.08)


@pytest.mark.slow
@pytest.mark.parametrize(
    "hands", [["(LL)L"] * 8, ["(LL)L:nopair"] * 8, ["(WW)W"] * 6, ["(LL)LL"] * 8]
)
def test_crowded_ranges_share_the_pot_evenly(hands):
    result = equity(hands, samples=5000, seed=1)
    assert result == equity(hands, samples=5000, seed=1, threads=2)
    for player in result.players:
        assert abs(player.equity - 1 / len(hands)) < 4 * player.std_error < 0.04


@pytest.mark.slow
@pytest.mark.parametrize(
    ("others", "weight", "room"),
    [
        # Three cards of the others' class leave them so many fewer deals than three kings do.
        (["(WW)W"] * 5, 0.0001, perm(20, 15) / perm(17, 15)),
        (["(WW)W"] * 5, 0.01, perm(20, 15) / perm(17, 15)),
        (["(LL)L"] * 7, 0.01, perm(32, 21) / perm(29, 21)),
    ],
)
def test_a_light_holding_that_leaves_more_deals_is_drawn_as_often_as_it_counts(
    others, weight, room
):
    low, kings = (
        equity([cards, *others], seed=1).players[0].equity for cards in ("As2s3d", "KsKhKd")
    )
    truth = (low + weight * room * kings) / (1 + weight * room)
    hands = [f"(As2s)3d,(KsKh)Kd@{weight}", *others]
    runs = [equity(hands, samples=20_000, seed=seed).players[0] for seed in range(25)]
    misses = np.array([(run.equity - truth) / run.std_error for run in runs])
    assert abs(misses.mean()) < 0.8
    assert 0.6 < misses.std() < 1.4
    assert max(run.std_error for run in runs) < 0.005


def test_a_seat_that_must_take_a_very_light_holding_may_be_any_of_them():
    for player in equity(["(WW)W,(NN)N@1e-9"] * 7, samples=20_000, seed=1).players:
        assert abs(player.equity - 1 / 7) < 4 * player.std_error < 0.03


@pytest.mark.parametrize("in_chains", [False, True])
def test_by_default_every_row_has_the_target_error_and_that_error_is_honest(in_chains, request):
    hands = ["(AL)9c8d7h2c, (KK)9c8d7h2c@0.000001", "(AK)5c5d6h3c, (AA)5c5d6h3c"]
    options = {"by_holding": True, "by_next_card": True}
    exact = equity(hands, method="exact", **options)
    if in_chains:
        request.getfixturevalue("chains_only")
    sampled, misses = equity(hands, method="sample", seed=1, threads=2, **options), []
    for truth, player in zip(exact.players, sampled.players, strict=True):
        assert player.holding_chances == pytest.approx(truth.holding_chances, rel=0.05)
        for name, errors in ("by_holding", "holding_errors"), ("by_next_card", "next_card_errors"):
            assert set(getattr(truth, errors).values()) == {0}
            for key, share in getattr(truth, name).items():
                error = getattr(player, errors)[key]
                assert error <= 0.0025
                misses += [(getattr(player, name)[key] - share) / error] * (0.05 < share < 0.95)
    assert len(misses) > 100
    assert 0.8 < np.sqrt(np.mean(np.square(misses))) < 1.2


def test_a_seat_s_range_may_be_anything_at_all():
    view = fourth_street()
    for anything in ("x", "*", Range("x"), "(xx)x"):
        assert view.resample(1, {1: anything}).view(0) == view


def test_ranges_that_cannot_fit_are_still_refused():
    with pytest.raises(EquityError, match="never"):
        equity(["(WW)W"] * 7)


def fourth_street():
    hand = Hand(Rules(), [99] * 4, 1, ["KhKd9c4d", "????8h4c", "????3d5s", "????Ah"])
    return play(hand, "BRING_IN", "FOLD", CALL, CALL).view(0)


@pytest.mark.parametrize(
    "thought", ["(LL)8h:nopair 4c", "(LL)8h:nopair", Range("(LL)L:nopair"), "{LLx:nopair, KKQ}"]
)
def test_a_view_s_ranges_are_narrowed_to_the_cards_that_show(thought):
    options = {"samples": 9999, "seed": 1}
    typed = equity(["KhKd9c4d", "(LL)8h:nopair 4c", "(xx)3d5s"], "xxAh", **options)
    result = equity(fourth_street(), ranges={1: thought}, **options)
    assert [(p.equity, p.holdings) for p in result.players[:3]] == [
        (p.equity, p.holdings) for p in typed.players
    ]


def test_a_folded_seat_s_range_is_dead():
    view, options = fourth_street(), {"samples": 9999, "seed": 1, "by_next_card": True}
    kings = equity(view, ranges={3: "(KK)x"}, **options).players[0]
    assert not {44, 47} & set(kings.by_next_card)
    assert {44, 47} <= set(equity(view, **options).players[0].by_next_card)


def test_a_resample_draws_from_the_ranges_as_equity_weighs_them():
    view, ranges = fourth_street(), {1: Range("(AA)x@4, (A2)x"), 2: "(AK)x, (22)x@0.5"}
    players = equity(view, ranges=ranges, by_holding=True, samples=2_000_000, seed=1).players
    drawn, firsts = defaultdict(Counter), Counter()
    for seed in range(1500):
        hand = view.resample(seed, ranges)
        assert hand.view(0) == view
        firsts[hand.cards[1][0] > hand.cards[1][1]] += 1
        for seat in ranges:
            drawn[seat][*sorted(hand.cards[seat][:2], reverse=True), *hand.cards[seat][2:]] += 1
    for seat, counts in drawn.items():
        expected = {cards: 1500 * chance for cards, chance in players[seat].holding_chances.items()}
        assert set(counts) <= set(expected)
        chi = sum((counts[cards] - due) ** 2 / due for cards, due in expected.items())
        assert chi < len(expected) + 4 * (2 * len(expected)) ** 0.5
    assert chi_square_z(firsts, 2) < 5
    assert view.resample(1, ranges).cards == view.resample(1, ranges).cards
    assert view.resample(1, {}).cards == view.resample(1).cards


@pytest.mark.parametrize(
    ("use", "refusal"),
    [
        *product(
            [
                lambda view, ranges: equity(view, ranges=ranges),
                lambda view, ranges: view.resample(1, ranges),
            ],
            [
                ({0: "LLL"}, "seat 0 .*down cards are known"),
                ({4: "LLL"}, "a seat in ranges"),
                ({1: "LLLLL"}, "seat 1: it has 5 cards, but the seat has only 4"),
                ({1: "(LL)N"}, "seat 1 .*empty"),
                ({1: "(LL)7h"}, "seat 1 .*empty"),
                ({1: "(AA)x", 2: "(AA)x"}, "seat 1 .* and seat 2 .*never"),
                ({1: "(KhL)x"}, "Kh"),
                (["LLL"], "dict by seat"),
            ],
        )
    ],
)
def test_a_range_that_does_not_fit_the_view_is_named(use, refusal):
    with pytest.raises((ValueError, TypeError), match=refusal[1]):
        use(fourth_street(), refusal[0])
