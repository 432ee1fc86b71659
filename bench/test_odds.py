import numpy as np
import poker_equity
import pytest

from studeval import equity, equity_many, format_cards, parse_cards
from workloads import THIRD, random_rows

SIXTH = ["As2d3h4d9hQc", "KsKd9c9d2h7s"]
DEALS = 4_000_000
NOISE = 0.007  # over seven standard errors of the smallest sample


def sample(hands):
    return lambda: ours(equity(hands, method="sample", samples=DEALS, seed=1))


def peer_sample(hands, deals):
    return lambda: theirs(
        poker_equity.chunk_from_text("stud_hi_lo", hands, samples=deals, threads=1)
    )


def ours(result):
    return [player.equity for player in result.players]


def theirs(result):
    return [player["equity"] for player in result["players"]]


@pytest.mark.parametrize("seats", [2, 6])
def test_sample(measure, agree, seats):
    agree(("third", seats), measure(sample(THIRD[:seats]), DEALS), NOISE)


@pytest.mark.parametrize("seats", [2, 6])
def test_sample_peer(measure, agree, seats):
    agree(("third", seats), measure(peer_sample(THIRD[:seats], 200_000), 200_000, rounds=6), NOISE)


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


def test_small(measure, agree):
    """A new spot each time, so that nothing can be remembered."""
    results = measure(
        lambda: [equity(hands, samples=1000).players[0].equity for hands in TEXTS],
        len(TEXTS),
        rounds=30,
    )
    agree("small", results, SMALL_NOISE)


def test_small_peer(measure, agree):
    results = measure(lambda: [peer_sample(hands, 1000)() for hands in TEXTS], len(TEXTS))
    agree("small", [result[0] for result in results], SMALL_NOISE)


def test_exact_third(measure, agree):
    agree(("third", 2), ours(measure(lambda: equity(THIRD[:2], method="exact"))), NOISE)


def test_peer_third(measure, agree):
    agree(("third", 2), measure(peer_sample(THIRD[:2], 250_000)), NOISE)


def test_exact_sixth(measure, agree):
    agree("sixth", ours(measure(lambda: equity(SIXTH, method="exact"), rounds=500)), 1e-9)


def test_peer_sixth(measure, agree):
    result = measure(lambda: poker_equity.exact_from_text("stud_hi_lo", SIXTH), rounds=500)
    agree("sixth", theirs(result), 1e-9)
