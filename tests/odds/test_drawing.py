"""`equity` and the resamples draw holdings by one plan, however crowded or light the ranges are."""

import random
from collections import Counter
from itertools import product
from math import prod

import numpy as np
import pytest

from studeval import (
    EquityError,
    Hand,
    HandBatch,
    Range,
    Rules,
    equity,
    format_cards,
    parse_cards,
)
from studeval.drawing import plans

DOORS = ["9c", "9d", "9h", "9s", "Tc", "Td", "Th"]


def view_of(seats):
    cards = ["KhKdKc", *(f"????{door}" for door in DOORS[:seats])]
    return Hand(Rules(), [99] * len(cards), 1, cards).view(0)


def crowded_ranges(rng, seats, weights):
    """For each seat, the weights of a few pairs of hole cards, from barely enough cards."""
    deck = range(2 * seats + rng.randrange(2))
    return [
        {frozenset(rng.sample(deck, 2)): rng.choice(weights) for _ in range(10)}
        for _ in range(seats)
    ]


def as_texts(ranges):
    return {
        seat: ", ".join(
            f"({format_cards(sorted(hole))})x@{weight}" for hole, weight in each.items()
        )
        for seat, each in enumerate(ranges, 1)
    }


def chances_of(ranges):
    """The chance of each deal, by listing them all."""
    deals = {(): 1}
    for each in ranges:
        pairs = product(deals.items(), each.items())
        deals = {(*deal, h): w * v for (deal, w), (h, v) in pairs if all(map(h.isdisjoint, deal))}
    total = sum(deals.values())
    return {deal: weight / total for deal, weight in deals.items()}


@pytest.mark.slow
@pytest.mark.parametrize("weights", [[1, 0.01, 1e-4, 1e-6, 1e-9], [1, 0.5]])
def test_any_ranges_that_can_fit_are_drawn_with_the_right_chances(monkeypatch, weights):
    rng, ways, real = random.Random(1), Counter(), plans.plan
    monkeypatch.setattr("studeval.drawing.seats.plan", lambda spot: count(real(spot)))

    def count(plan):
        is_listed, is_rare = plan.spot.steps is not None, plan.tries > plans.RAREST_FIT
        ways["listed" if is_listed else "chains" if is_rare else "redrawn"] += 1
        return plan

    for seed in range(100):
        ranges = crowded_ranges(rng, seats := rng.randint(2, 7), weights)
        view, texts, chances = view_of(seats), as_texts(ranges), chances_of(ranges)
        if not chances:
            continue
        equity(view, ranges=texts, method="sample", samples=5000, seed=seed)
        holes = HandBatch.from_view(view, 2000, seed, texts).cards[:, 1:, :2].tolist()
        drawn = Counter(tuple(map(frozenset, deal)) for deal in holes)
        assert drawn.keys() <= chances.keys()
        for deal, chance in chances.items():
            assert abs(drawn[deal] - 2000 * chance) < 3 + 5.5 * (2000 * chance) ** 0.5, texts
    assert min(ways["redrawn"], ways["chains" if len(weights) == 2 else "listed"]) > 5


CLASHING = [
    "(2c2h)Ac, (3d4d)Ac",
    "(2d2s)Ad, (3h4c)Ad@0.01",
    "(2h3h)Ah, (3s4h)Ah@0.01, (2d4h)Ah",
    "(4c4h)As@0.01, (2d3c)As, (2s4h)As",
    "(2s4d)6c, (2c3c)6c@0.01, (3h4h)6c@1e-9",
]


def deals_of(ranges):
    """Each way to take a named hand from every range with no card twice, and its chance."""
    deals = {}
    for terms in product(*(text.split(", ") for text in ranges)):
        hands = tuple(term[1:5] + term[6:8] for term in terms)
        if len({card for hand in hands for card in parse_cards(hand)}) == 3 * len(hands):
            deals[hands] = prod(float(term[9:] or 1) for term in terms)
    return {hands: weight / sum(deals.values()) for hands, weight in deals.items()}


def test_no_heavy_deal_of_narrow_ranges_is_missed_beside_ranges_too_wide_to_list():
    wide = ["([7-K][7-K])[7-K]"] * 2  # they share no card with the others, so change no chance
    deals = deals_of(CLASHING)
    assert [*deals.values()] == pytest.approx([0.5, 0.5])
    answers = [
        [player.equity for player in equity([*hands, *wide], seed=1, samples=200_000).players]
        for hands in [*deals, CLASHING]
    ]
    assert answers[2] == pytest.approx(np.mean(answers[:2], axis=0), abs=0.005)


@pytest.mark.slow
def test_uneven_ranges_that_cannot_be_drawn_exactly_are_refused_and_more_even_ones_are_not():
    def sample(weight):
        ranges = [f"([J-A][J-A]){door}, (88){door}@{weight}" for door in DOORS]
        return equity(["QsQh6s", *ranges], dead="Ac2c3c", samples=1000, seed=1)

    with pytest.raises(EquityError, match="almost never"):
        sample(0.01)
    assert sum(player.equity for player in sample(0.2).players) == pytest.approx(1)


def test_ranges_past_the_end_of_a_list_are_drawn_with_the_right_chances(monkeypatch):
    texts = {1: "(AsAh)x, (2c2d)x@1e-5, (3c3d)x@3e-5", 2: "(AsKs)x, (Ah4c)x"}
    texts[3] = "(2c5c)x@2, (Ah5d)x, (6c6d)x, (Ks6h)x"
    monkeypatch.setattr("studeval.drawing.listing._MOST_STEPS", 7)  # enough for seats 1 and 2
    ranges = [
        {frozenset(parse_cards(term[1:5])): float(term[8:] or 1) for term in text.split(", ")}
        for text in texts.values()
    ]
    holes = HandBatch.from_view(view_of(3), 20_000, 1, texts).cards[:, 1:, :2].tolist()
    drawn = Counter(tuple(map(frozenset, deal)) for deal in holes)
    shares = {deal: count / 20_000 for deal, count in drawn.items()}
    assert shares == pytest.approx(chances_of(ranges), abs=0.012)


def test_a_single_resample_from_crowded_ranges_is_a_fair_draw():
    texts = {1: "(AsAh)x, (2c2d)x@1e-5, (3c3d)x@3e-5", 2: "(AsKs)x, (Ah4c)x, (4c4d)x@1e-9"}
    holes = [view_of(2).resample(seed, texts).cards[1][0] // 4 for seed in range(400)]
    assert (set(holes), np.mean(holes)) == ({0, 1}, pytest.approx(0.75, abs=0.08))


def test_seven_opponents_share_the_last_fourteen_wheel_cards_evenly():
    doors = "3c", "4c", "5c", "Ad", "Kc", "Qc", "Jc"
    view = Hand(Rules(), [99] * 8, 1, ["Ac2cKd", *(f"????{door}" for door in doors)]).view(0)
    batch = HandBatch.from_view(view, 7000, 1, dict.fromkeys(range(1, 8), "(WW)x"))
    assert batch.hand(5).view(0) == view
    for place in batch.cards[:, 1:, :2].reshape(7000, 14).T:
        counts = np.unique(place, return_counts=True)[1]
        assert (len(counts), np.abs(counts - 500).max() < 100) == (14, True)
    assert len(np.unique(batch.cards[:, 1:, :2].max(axis=2), axis=0)) > 6500


@pytest.mark.parametrize("weight", [0.1, 0.01, 0.003, 0.0001, 1e-9])
def test_whether_ranges_fit_does_not_depend_on_their_weights(weight):
    hands = [f"AsAh9c,KsKh9c@{weight}", f"AsKs3d,Ah2c3d@{weight},AsKh3d"]
    ranged, named = (
        equity(each, game="hilo-regular", samples=100_000, seed=1).players[0]
        for each in (hands, ["KsKh9c", "Ah2c3d"])
    )
    assert ranged.equity == pytest.approx(named.equity, abs=6 * ranged.std_error)


def light_ranges(weight):
    """Only the second holdings fit together."""
    pairs = ("AsAh9c4d4c", "KsKh9c4d4c"), ("AsKs3d5d6d", "Ah2c3d5d6d")
    return [Range.from_weights([*map(parse_cards, pair)], [1, weight]) for pair in pairs]


@pytest.mark.parametrize("weight", [1e-20, 1e-100, 1e-170])
@pytest.mark.parametrize("method", ["exact", "sample"])
def test_holdings_that_weigh_almost_nothing_count_when_no_others_fit(method, weight):
    truth = equity(["KsKh9c4d4c", "Ah2c3d5d6d"]).players[0].equity
    player = equity(light_ranges(weight), method=method, seed=1, by_holding=True).players[0]
    assert player.equity == pytest.approx(truth, abs=1e-9 + 4 * player.std_error)
    assert [*player.by_holding.values()] == pytest.approx([truth], abs=0.003)


@pytest.mark.parametrize("weight", [1e-300, 5e-324])
def test_weights_too_light_to_multiply_are_not_counted(weight):
    with pytest.raises(EquityError, match="almost nothing"):
        equity(light_ranges(weight), method="exact")


def test_crowded_ranges_that_are_too_large_say_so(monkeypatch):
    monkeypatch.setattr(plans, "MOST_CROWDED", 1000)
    with pytest.raises(EquityError, match="at most 1,000 sets"):
        equity(["(WW)W"] * 6)
