"""A simulator's own arrays: six seats, of which three have folded, in its own numbering."""

from types import SimpleNamespace
from zlib import crc32

import numpy as np
import pytest
import treys

from studeval import Encoding, evaluate, evaluate_many, format_cards, settle_many, settle_scores
from workloads import random_rows

TABLES, LISTED = 1_000_000, 100_000
NAMES = np.array([format_cards([card]) for card in range(52)])
BY_SUIT = np.uint8([card % 4 * 13 + card // 4 for card in range(52)])
TREYS = np.array([treys.Card.new(name) for name in NAMES.tolist()])
TREYS_SUITS = np.uint8([0, 3, 2, 0, 1, 0, 0, 0, 0])  # by the bit that treys sets for a suit


def digest(arrays):
    return crc32(np.array(arrays))


@pytest.fixture(scope="module")
def tables():
    rng, decks = np.random.default_rng(1), random_rows(TABLES, 52).view(np.int8)
    live = rng.permuted(np.tile(np.arange(6) < 3, (TABLES, 1)), axis=1)
    put_in = np.where(live, 100, rng.integers(1, 60, live.shape))
    cards = decks[:, :42].reshape(-1, 6, 7)
    return SimpleNamespace(sliced=cards, cards=cards.copy(), live=live, put_in=put_in)


def test_whole_path(measure, agree, tables):
    theirs, numbers = Encoding(BY_SUIT), BY_SUIT[tables.cards]
    paid = measure(lambda: settle_many(tables.put_in, theirs.decode(numbers), tables.live), TABLES)
    agree("payouts", digest(paid))
    assert np.array_equal(paid.sum(axis=1), tables.put_in.sum(axis=1))


def test_settle_many(measure, agree, tables):
    paid = measure(lambda: settle_many(tables.put_in, tables.cards, tables.live), TABLES)
    agree("payouts", digest(paid))


def test_settle_scores(measure, tables):
    high, low = evaluate_many(tables.cards, live=tables.live)
    paid = measure(lambda: settle_scores(tables.put_in, high, low, tables.live), TABLES)
    # Only the odd chips of a tie may go elsewhere.
    assert abs(paid - settle_many(tables.put_in, tables.cards, tables.live)).max() <= 2


@pytest.mark.parametrize("layout", ["cards", "sliced"])
def test_six_seats(measure, agree, tables, layout):
    agree("six seats", digest(measure(lambda: evaluate_many(getattr(tables, layout)), TABLES)))


@pytest.mark.parametrize("way", ["ours", "numpy"])
def test_live(measure, agree, tables, way):
    def gathered():
        scores, chosen = np.zeros((2, 6 * TABLES), np.uint16), np.flatnonzero(tables.live)
        hands = tables.cards.reshape(-1, 7).take(chosen, axis=0)
        scores[0][chosen], scores[1][chosen] = evaluate_many(hands)
        return scores

    work = {"ours": lambda: evaluate_many(tables.cards, live=tables.live), "numpy": gathered}
    agree("live", digest(measure(work[way], TABLES)))


@pytest.mark.parametrize("way", ["ours", "numpy"])
@pytest.mark.parametrize("kind", ["bytes", "treys", "masks"])
def test_decode(measure, tables, kind, way):
    hands, by_suit = tables.cards[:, 0], Encoding(BY_SUIT)
    ours_of = np.argsort(BY_SUIT).astype(np.uint8)
    if kind == "bytes":
        given, ours, numpy = BY_SUIT[hands], by_suit.decode, ours_of.take
    elif kind == "treys":
        given, ours = TREYS[hands], Encoding(TREYS).decode

        def numpy(cards):
            return (cards >> 6 & 60).astype(np.uint8) + TREYS_SUITS[cards >> 12 & 15]
    else:
        given, ours = (np.uint64(1) << BY_SUIT[hands]).sum(axis=1), by_suit.decode_masks

        def numpy(masks):
            return np.nonzero(masks[:, None] >> BY_SUIT & 1)[1].reshape(-1, 7)

    found = measure(lambda: (ours if way == "ours" else numpy)(given), TABLES, rounds=6)
    assert np.array_equal(np.sort(found), np.sort(hands))


@pytest.mark.parametrize("way", ["many", "loop"])
@pytest.mark.parametrize("kind", ["ints", "names", "texts"])
def test_lists(measure, agree, tables, kind, way):
    hands = tables.cards[:LISTED, 0]
    given = hands.tolist() if kind == "ints" else NAMES[hands].tolist()
    given = [*map(" ".join, given)] if kind == "texts" else given
    if way == "many":
        highs = measure(lambda: evaluate_many(given), LISTED)[0].tolist()
    else:
        highs = measure(lambda: [evaluate(hand)[0] for hand in given], LISTED)
    agree("lists", highs)
