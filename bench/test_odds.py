import poker_equity
import pytest

from studeval import equity

THIRD = ["As2s3d", "KhKd9c", "4c5c6h", "QsJsTs", "7d7h8c", "Ad4d5h", "9h9s2c"]
FIFTH = ["As2s3d7cJs", "KhKd9c4h5h", "4c5c6h8d8h"]
SIXTH = ["As2d3h4d9hQc", "KsKd9c9d2h7s"]
RANGES = {"(LL)8h": "(LL)8h", "weights": "(JJ)9c@0.5, (45)9c"}
DEALS = 4_000_000


def sample(hands, threads=1):
    return lambda: equity(hands, method="sample", samples=DEALS, seed=1, threads=threads)


def peer_sample(hands, deals):
    return lambda: poker_equity.chunk_from_text("stud_hi_lo", hands, samples=deals, threads=1)


@pytest.mark.parametrize("seats", [2, 4, 7])
def test_sample(measure, seats):
    measure(sample(THIRD[:seats]), DEALS)


@pytest.mark.parametrize("seats", [2, 4, 7])
def test_sample_peer(measure, seats):
    measure(peer_sample(THIRD[:seats], 200_000), 200_000, rounds=6)


@pytest.mark.parametrize("name", RANGES)
def test_sample_range(measure, name):
    measure(sample([THIRD[0], RANGES[name]]), DEALS)


def test_sample_two_threads(measure):
    measure(sample(THIRD[:2], threads=2), DEALS)


def test_exact_third(measure):
    assert measure(lambda: equity(THIRD[:2], method="exact")).deals == 18_265_297_050


def test_peer_third(measure):
    measure(peer_sample(THIRD[:2], 250_000))


@pytest.mark.parametrize("threads", [1, 2])
def test_exact_fifth(measure, threads):
    assert measure(lambda: equity(FIFTH, method="exact", threads=threads)).deals == 209_230_560


def test_peer_fifth(measure):
    measure(peer_sample(FIFTH, 2_000_000), rounds=3)


def test_exact_sixth(measure):
    measure(lambda: equity(SIXTH, method="exact"), rounds=500)


def test_peer_sixth(measure):
    measure(lambda: poker_equity.exact_from_text("stud_hi_lo", SIXTH), rounds=500)
