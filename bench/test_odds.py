from itertools import combinations

import numpy as np
import poker_equity
import pytest

from studeval import Range, equity, equity_many, format_cards, parse_cards
from workloads import FIFTH, THIRD, plain_equity, random_rows

SIXTH = ["As2d3h4d9hQc", "KsKd9c9d2h7s"]
RANGES = {"(LL)8h": "(LL)8h", "weights": "(JJ)9c@0.5, (45)9c"}
LOW_CARDS = [*range(28), *range(48, 52)]
DEALS = 4_000_000
NOISE = 0.007  # over seven standard errors of the smallest sample


def sample(hands, threads=1):
    return lambda: ours(equity(hands, method="sample", samples=DEALS, seed=1, threads=threads))


def peer_sample(hands, deals):
    return lambda: theirs(
        poker_equity.chunk_from_text("stud_hi_lo", hands, samples=deals, threads=1)
    )


def ours(result):
    return [player.equity for player in result.players]


def theirs(result):
    return [player["equity"] for player in result["players"]]


@pytest.mark.parametrize("seats", [2, 4, 7])
def test_sample(measure, agree, seats):
    agree(("third", seats), measure(sample(THIRD[:seats]), DEALS), NOISE)


@pytest.mark.parametrize("seats", [2, 4, 7])
def test_sample_peer(measure, agree, seats):
    agree(("third", seats), measure(peer_sample(THIRD[:seats], 200_000), 200_000, rounds=6), NOISE)


@pytest.mark.parametrize("name", RANGES)
def test_sample_range(measure, name):
    found = measure(sample([THIRD[0], RANGES[name]]), DEALS)
    if name == "weights":
        jacks = [[*hole, 28] for hole in combinations(range(36, 40), 2)]
        lows = [[four, five, 28] for four in range(8, 12) for five in range(12, 16)]
        holdings, weights = jacks + lows, [0.5] * len(jacks) + [1] * len(lows)
    else:
        holdings, weights = [[*hole, 26] for hole in combinations(LOW_CARDS, 2)], None
    assert found == pytest.approx(
        plain_equity([[parse_cards(THIRD[0])], holdings], weights), abs=NOISE
    )


def test_sample_two_threads(measure, agree):
    agree(("third", 2), measure(sample(THIRD[:2], threads=2), DEALS), NOISE)


SPOTS = random_rows(2000, 6).reshape(-1, 2, 3)
TEXTS = [[*map(format_cards, spot)] for spot in SPOTS[:200]]
SMALL_NOISE = 0.15  # about seven standard errors of the difference between two samples of 1,000


@pytest.mark.parametrize("seats", [2, 6])
def test_to_an_error(measure, record, benchmark, agree, seats):
    """A unit is as much precision as one independent deal gives, measured by the real spread."""
    rows = [[*map(parse_cards, THIRD[:seats])]] * 4000
    shares = equity(THIRD[:seats], method="sample", samples=10**6, seed=1).players[0].shares
    mean = sum(share * chance for share, chance in shares.items())
    variance = sum((share - mean) ** 2 * chance for share, chance in shares.items())
    cards = np.array(rows)
    worth = variance / equity_many(cards, seed=1).equity[:, 0].var()
    result = measure(lambda: equity_many(cards, seed=2), len(rows) * worth)
    record(f"to_an_error[{seats}], a hand", benchmark.stats["min"] / len(rows) / 1000 / seats)
    agree(("third", seats), result.equity.mean(axis=0).tolist(), NOISE)


@pytest.mark.parametrize("seats", [2, 6])
def test_to_an_error_peer(measure, agree, seats):
    agree(("third", seats), measure(peer_sample(THIRD[:seats], 200_000), 200_000, rounds=6), NOISE)


def test_small(measure, agree):
    """A new spot each time, so that nothing can be remembered."""
    results = measure(
        lambda: [equity(hands, samples=1000).players[0].equity for hands in TEXTS],
        len(TEXTS),
        rounds=30,
    )
    agree("small", results, SMALL_NOISE)


def test_small_with_a_range(measure):
    rival = Range("(LL)L:nopair")
    spots = [[hero, rival] for hero, _ in TEXTS]
    results = measure(
        lambda: [equity(s, samples=1000, seed=1).players[0].equity for s in spots],
        len(spots),
        rounds=30,
    )
    lows = [
        cards for cards in combinations(LOW_CARDS, 3) if len({card // 4 for card in cards}) == 3
    ]
    expected = [plain_equity([[spot[0]], lows], deals=20_000)[0] for spot in SPOTS[:10]]
    assert results[:10] == pytest.approx(expected, abs=SMALL_NOISE / 2)


@pytest.mark.parametrize("by_holding", [False, True])
@pytest.mark.parametrize("method", ["sample", "exact"])
def test_holdings(measure, method, by_holding):
    hands = ["(xx)7d", "KhKd9c"] if method == "sample" else ["(xx)7d5c4h", "KhKd9c4d5h"]
    result = measure(lambda: equity(hands, method=method, samples=700_000, by_holding=by_holding))
    assert not by_holding or len(result.players[0].by_holding) > 900
    known = [[parse_cards(hand.removeprefix("(xx)"))] for hand in hands]
    assert ours(result) == pytest.approx(plain_equity(known), abs=NOISE)


def test_small_peer(measure, agree):
    results = measure(lambda: [peer_sample(hands, 1000)() for hands in TEXTS], len(TEXTS))
    agree("small", [result[0] for result in results], SMALL_NOISE)


def test_exact_third(measure, agree):
    agree(("third", 2), ours(measure(lambda: equity(THIRD[:2], method="exact"))), NOISE)


def test_peer_third(measure, agree):
    agree(("third", 2), measure(peer_sample(THIRD[:2], 250_000)), NOISE)


@pytest.mark.parametrize("threads", [1, 2])
def test_exact_fifth(measure, agree, threads):
    agree("fifth", ours(measure(lambda: equity(FIFTH, method="exact", threads=threads))), NOISE)


def test_peer_fifth(measure, agree):
    agree("fifth", measure(peer_sample(FIFTH, 2_000_000), rounds=3), NOISE)


def test_exact_sixth(measure, agree):
    agree("sixth", ours(measure(lambda: equity(SIXTH, method="exact"), rounds=500)), 1e-9)


def test_peer_sixth(measure, agree):
    result = measure(lambda: poker_equity.exact_from_text("stud_hi_lo", SIXTH), rounds=500)
    agree("sixth", theirs(result), 1e-9)
