"""Exact equity for weighted ranges, against a plain sum over every deal."""

import random
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, product

import pytest

from studeval import equity, format_cards
from studeval._native import equity as core
from studeval.odds import exact
from support import GAMES, reference

WEIGHTS = {"equal": [1], "mixed": [1, 0.5, 0.3, 0.07], "extreme": [1e9, 1, 0.7, 3e-5, 1e-9]}


def run_outs(left, seats, draws):
    if not seats:
        yield ()
        return
    for cards in combinations(left, draws):
        for others in run_outs(left - {*cards}, seats - 1, draws):
            yield cards, *others


@cache
def shares(scores):
    return [float(sum(parts)) for parts in reference.halves(scores)]


def plain_sums(ranges, left, game):
    """Returns the deals, and for each seat the weight and winnings of each thing that it has."""
    deals, sums = 0, [defaultdict(lambda: [0, 0]) for _ in ranges]
    score = cache(lambda cards: reference.score(cards, game))
    for holdings in product(*ranges):
        used = [card for holding in holdings for card in holding]
        if len({*used}) < len(used):
            continue
        weight = 1
        for holding, weights in zip(holdings, ranges, strict=True):
            weight *= weights[holding]
        for drawn in run_outs(left - {*used}, len(ranges), 7 - len(holdings[0])):
            deals += 1
            scores = [score(held + more) for held, more in zip(holdings, drawn, strict=True)]
            for seat, (own, share) in enumerate(zip(sums, shares(tuple(scores)), strict=True)):
                keys = [("next", card) for card in drawn[seat]]
                keys += [("all", 0), ("holding", holdings[seat]), ("share", share)]
                for key in [*keys, ("low", bool(scores[seat][1]))]:
                    own[key][0] += weight
                    own[key][1] += weight * share
    return deals, sums


def random_spot(rng, seats, street, spare, weights, open_boards):
    """With `open_boards`, a range's holdings differ in an up card as well as in the hole."""
    deck = sorted(range(52), key=lambda card: rng.random() + 0.4 * (28 <= card < 48))
    boards = [[deck.pop(0) for _ in range(min(street - 2, 4) - open_boards)] for _ in range(seats)]
    left = {deck.pop(0) for _ in range(seats * (7 - len(boards[0])) + spare)}
    ranges = []
    for board in boards:
        holdings = {}
        for _ in range(rng.choice([12, 40]) if seats == 2 else 9):
            first, second, *rest = rng.sample(sorted(left), street - len(board))
            holdings[max(first, second), min(first, second), *board, *rest] = rng.choice(weights)
        ranges.append(holdings)
    return ranges, left, deck


@pytest.fixture
def drawn(monkeypatch):
    """Makes a sweep look costly, so that even these small ranges are grouped. Lists how far."""
    found, count = Counter(), core.count

    def spy(spot, groups, piece):
        found.update(each.drawn for each in groups)
        return count(spot, groups, piece)

    monkeypatch.setattr(exact, "_STEPS_TO_START", 10**6)
    monkeypatch.setattr(core, "count", spy)
    return found


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize(
    ("seats", "street", "spare", "open_boards"),
    [(2, 5, 0, 0), (2, 6, 3, 0), (2, 7, 4, 0), (2, 5, 0, 1), (2, 6, 2, 1), (3, 6, 1, 0)],
)
def test_every_figure_is_the_plain_sum(seats, street, spare, open_boards, weights, drawn):
    rng = random.Random(f"{seats} {street} {open_boards} {weights}")
    game = GAMES[(list(WEIGHTS).index(weights) + street + spare + open_boards) % len(GAMES)]
    ranges, left, dead = random_spot(rng, seats, street, spare, WEIGHTS[weights], open_boards)
    texts = [", ".join(f"{format_cards(h)}@{w:.12f}" for h, w in each.items()) for each in ranges]
    deals, sums = plain_sums(ranges, left, game)

    for by_holding, by_next_card in product([False, True], [False, street < 7]):
        options = {"by_holding": by_holding, "by_next_card": by_next_card}
        result = equity(texts, dead, game, "exact", **options)
        assert result.deals == deals
        for player, own in zip(result.players, sums, strict=True):

            def of(kind, own=own):
                return {key: pair for (name, key), pair in own.items() if name == kind}

            total, won = own["all", 0]
            assert player.equity == close(won / total)
            assert player.shares == close(
                {k: weight / total for k, (weight, _) in of("share").items()}
            )
            assert player.makes_low == close(of("low").get(True, [0])[0] / total)
            assert sum(player.categories.values()) == close(1 * reference.GAMES[game].has_high)
            if by_holding:
                assert player.by_holding == close({k: b / a for k, (a, b) in of("holding").items()})
                assert player.holding_chances == close(
                    {k: a / total for k, (a, _) in of("holding").items()}
                )
            if by_next_card:
                assert player.by_next_card == close({k: b / a for k, (a, b) in of("next").items()})
    assert max(drawn) == min(2 + (street == 7) + open_boards, street - 3)


def close(expected):
    """Even a chance of 1e-30 must be right to nine places."""
    return pytest.approx(expected, rel=2e-9, abs=1e-300)


@pytest.mark.parametrize(
    "hands",
    [
        ["(xx)7d4c5h:4low", "(xx)9cKhQd:pair"],
        ["(LL)7d4c5h:nopair, (xx)7d4c5h:pair@0.3", "(xx)2c3h6d:notrips+"],
        ["(xx)7d4c5h2s:low", "{(KK)9c, (xx)9c:3flush@0.001} Kh Qd 3d"],
        ["(xx)7d4c5h2s(x):low", "(xx)9cKhQd3d(x):twopair+"],
        ["(AL)L4c5h", "(KK)9c2d3s"],
    ],
)
def test_two_ranges_from_fifth_street_on_are_exact_by_default(hands):
    result = equity(hands, dead="J", by_holding=True)
    sampled = equity(hands, dead="J", method="sample", samples=1_000_000, seed=1)
    assert result.exact
    for player, rough in zip(result.players, sampled.players, strict=True):
        assert player.equity == pytest.approx(rough.equity, abs=4.5 * rough.std_error)
        assert player.categories == pytest.approx(rough.categories, abs=0.0025)
