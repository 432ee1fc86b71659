import pickle

import numpy as np
import pandas as pd
import pytest
import treys

from studeval import CardError, Encoding, evaluate_many, format_cards
from support import random_rows

NAMES = [format_cards([card]) for card in range(52)]
BY_SUIT = [card % 4 * 13 + card // 4 for card in range(52)]
SPACED = [card % 4 * 16 + 3 + card // 4 for card in range(52)]  # the ace of spades is bit 63
CARDS = random_rows(8000, 42).astype(np.int8).reshape(-1, 6, 7)  # more than one block
PADDED = np.where(np.arange(7) < np.arange(48_000).reshape(-1, 6, 1) % 8, CARDS, -1)


@pytest.mark.parametrize(
    ("numbers", "none", "dtypes"),
    [
        (BY_SUIT, -1, ["i1", "i2", "i4", "i8", ">i4", object]),
        (BY_SUIT, 255, ["u1", "i2", "u2", "u4", "u8"]),
        ([number + 1 for number in BY_SUIT], 0, ["u1", "i1", "i8"]),
        ([number - 100 for number in BY_SUIT], 127, ["i1", "i2", "i8"]),
        ([*map(treys.Card.new, NAMES)], -1, ["i4", "i8", ">i8", object]),
        ([1 << bit for bit in SPACED], 0, ["u8", object]),
        ([card << 57 for card in range(52)], -(2**63), ["i8"]),
    ],
)
def test_any_numbers_in_any_array_go_both_ways(numbers, none, dtypes):
    theirs = Encoding(numbers, none=none)
    for dtype in dtypes:
        given = np.array([*numbers, none], dtype)[PADDED]
        for part in (..., np.s_[::-3, 1:, ::2], np.s_[:, 0], np.s_[5, 1], np.s_[:0]):
            cards = theirs.decode(given[part])
            assert (cards.dtype, np.array_equal(cards, PADDED[part])) == (np.int8, True)
        assert np.array_equal(theirs.decode(np.asfortranarray(given)), PADDED)
    assert theirs.encode(PADDED).tolist() == given.tolist()
    assert theirs.decode(given[:9].tolist()).tolist() == PADDED[:9].tolist()
    assert (theirs.decode(numbers[7]), theirs.encode(7)) == (7, numbers[7])


def test_treys_cards_score_as_treys_scores_them():
    theirs, judge = pickle.loads(pickle.dumps(Encoding(treys.Card.new))), treys.Evaluator()
    hands = [[treys.Card.new(NAMES[card]) for card in row] for row in CARDS[:200, 0]]
    expected = [7463 - judge.evaluate(hand[:2], hand[2:]) for hand in hands]
    for given in hands, pd.DataFrame(hands):
        assert evaluate_many(theirs.decode(given))[0].tolist() == expected


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2"])
@pytest.mark.parametrize("first", [0, 1, 2, -26])
def test_no_other_number_passes_for_a_card(dtype, first):
    theirs, limits = Encoding(range(first, first + 52), none=-100), np.iinfo(dtype)
    for number in {
        *range(max(limits.min, -300), min(limits.max, 1100) + 1),
        limits.min,
        limits.max,
    }:
        given = np.array([[first + 40, number]], dtype)
        if number == -100 or 0 <= number - first < 52:
            assert theirs.decode(given)[0, 1] == max(number - first, -1)
        else:
            with pytest.raises(CardError, match=f"^row 0: .* the number {number}$"):
                theirs.decode(given)


@pytest.mark.parametrize(
    ("number", "dtype"),
    [(52, "u1"), (255, "u1"), (-2, "i8"), (2**32, "i8"), (2**64 - 1, "u8"), (2**70, object)],
)
def test_an_unknown_number_is_named_with_its_row_and_seat(number, dtype):
    given = CARDS.astype(dtype)
    given[7000, 4, 2] = given[7500, 0, 0] = number
    with pytest.raises(CardError, match=f"^row 7000, seat 4: .* the number {number}$"):
        Encoding(BY_SUIT).decode(given)
    with pytest.raises(CardError, match=f"^row 7000, seat 4: card {number} is outside the deck"):
        Encoding(BY_SUIT).encode(given)


@pytest.mark.parametrize("bits", [BY_SUIT, SPACED, [*range(52)]])
def test_masks_list_their_cards_from_the_lowest_bit(bits):
    hands = [sorted(row[row >= 0].tolist(), key=bits.__getitem__) for row in PADDED[:, 0][:400]]
    masks = [sum(1 << bits[card] for card in hand) for hand in hands]
    expected = [hand + [-1] * (7 - len(hand)) for hand in hands]
    wide = np.array(masks, np.uint64)
    for given in masks, wide, wide.view(np.int64), wide.astype(">u8"), np.repeat(wide, 2)[::2]:
        assert Encoding(bits).decode_masks(given).tolist() == expected
    many = Encoding(bits).decode_masks(np.tile(wide, (700, 1)))
    assert (many.dtype, many.shape, many[-1].tolist()) == (np.int8, (700, 400, 7), expected)
    assert Encoding(bits).decode_masks(masks[1]).tolist() == expected[1]


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (255, r"255 \(0xff\) has 8 cards"),
        (1 << 52, "has bit 52, and no card"),
        (-1, r"-1 \(-0x1\) has bit 63"),
        (1 << 64, "has more than 64 bits"),
    ],
)
def test_a_bad_mask_is_named_with_its_row_and_seat(mask, words):
    with pytest.raises(CardError, match=f"^row 1, seat 2: the mask .*{words}"):
        Encoding(BY_SUIT).decode_masks([[31, 31, 31], [31, 0, mask]])
    with pytest.raises(CardError, match=f"^the mask .*{words}"):
        Encoding(BY_SUIT).decode_masks(mask)


@pytest.mark.parametrize(
    ("numbers", "none", "words"),
    [
        ([*range(51), 3], -1, "2s and As both have the number 3"),
        (lambda name: ord(name[0]), -1, "2c and 2d both have the number 50"),
        (range(52), 0, "2c and none both have the number 0"),
        (range(51), -1, "52 cards, not 51"),
        (range(10**12), -1, "52 cards, not more"),
        (str, -1, "the number for 2c must be a whole number"),
        ([*range(51), 2**63], -1, "negative numbers and ones of 2"),
    ],
)
def test_a_bad_encoding_is_refused(numbers, none, words):
    with pytest.raises(CardError, match=words):
        Encoding(numbers, none=none)


def test_only_integers_are_converted():
    theirs = Encoding(BY_SUIT)
    for call in theirs.decode, theirs.encode, theirs.decode_masks:
        for given in np.ones(3), [1, True], np.ma.array([1, 2], mask=[0, 1]), "As", [[1], [1, 2]]:
            with pytest.raises(TypeError):
                call(given)
