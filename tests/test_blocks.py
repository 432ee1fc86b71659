"""Every array call reads any dtype, layout or spelling of its cards in the same way."""

import random
from array import array
from collections import deque
from itertools import groupby

import numpy as np
import pandas as pd
import pytest

from studeval import (
    CardError,
    best_five_many,
    equity_many,
    evaluate,
    evaluate_many,
    format_cards,
    kernels,
    parse_cards,
    settle_many,
)
from studeval._fast import plain_cards
from studeval.cards import BEFORE_A_SYMBOL
from support import GAMES, random_rows

DECKS = random_rows(7000, 52).astype(np.int8)  # as six seats, more than one block
TABLES = DECKS[:, :42].reshape(-1, 6, 7).copy()
LIVE = np.random.default_rng(1).random((7000, 6)) < 0.5
LIVE[:, 0] |= ~LIVE.any(axis=1)
NAMES = np.array([format_cards([card]) for card in range(52)])

CALLS = {
    "evaluate_many": evaluate_many,
    "live": lambda cards: evaluate_many(cards, live=LIVE[: len(cards)]),
    "best_five_many": best_five_many,
    "settle_many": lambda cards: settle_many(LIVE[: len(cards)] + 4, cards, LIVE[: len(cards)]),
    "equity_many": lambda cards: equity_many(cards, samples=1, seed=1).equity,
}
each_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def layouts(cards):
    yield np.asfortranarray(cards)
    yield np.concatenate([cards, cards], axis=1)[:, :6]
    yield np.concatenate([cards, cards], axis=2)[..., :7]
    yield np.repeat(cards, 2, axis=2)[..., ::2]
    yield cards[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1]
    yield np.frombuffer(b"x" + cards.tobytes(), cards.dtype, offset=1).reshape(cards.shape)


@each_call
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u4", "i8", "u8", ">i4"])
def test_any_dtype_in_any_layout(call, dtype):
    expected = call(TABLES)
    for given in layouts(TABLES.astype(dtype)):
        assert np.array_equal(call(given), expected)
    limits = np.iinfo(dtype)
    for card in {52, limits.max, limits.min or 53, min(limits.max, 256 + 7)}:
        bad = TABLES.astype(dtype)
        bad[6900, np.argmax(LIVE[6900]), 6] = card
        for given in bad, *layouts(bad):
            with pytest.raises(
                CardError, match=f"^row 6900, seat {np.argmax(LIVE[6900])}: card {card} "
            ):
                call(given)


@each_call
def test_text_and_lists(call):
    cards = TABLES[:50]
    names = NAMES[cards]
    texts = [[" ".join(hand) for hand in table] for table in names]
    for given in (
        *(names, names.astype(">U5"), np.asfortranarray(names), names.astype(object)),
        *(names.tolist(), [[*map(list, table)] for table in names], list(names)),
        *(texts, np.array(texts), pd.DataFrame(texts), [*map(tuple, texts)]),
        *(cards.tolist(), list(cards), [*map(list, cards)], cards.astype(object)),
        [[[*hand] for hand in table] for table in cards],
        [[f"{hand[0]}\ufe0f{''.join(hand[1:])}" for hand in table] for table in names],
    ):
        assert np.array_equal(call(given), call(cards))
    for row in 40, 0:
        texts[row][np.argmax(LIVE[row])] = "As Kd 2c 3c 7x"
        for given in texts, np.array(texts):
            with pytest.raises(CardError, match=f"^row {row}, seat {np.argmax(LIVE[row])}: '7x'"):
                call(given)


def test_c_reads_text_as_python_does_or_else_leaves_it_to_python():
    """An iterator is never read by C, and the selector keeps C from reading the text within it."""
    rng, read = random.Random(1), 0
    ranks, suits = [*"23456789TJQKAtjqka", "10"], [*"cdhsCDHS♣♦♥♠♧♢♡♤"]
    gaps = [*" ,;/|[](){}'\"\t\n\x1c", "", "", ", "]
    strays = [*"10?x-\0é♨☃\u212a\xa0\U0001f0a1", *ranks, *suits, *gaps]
    for _ in range(5000):
        parts = [
            rng.choice(kind) for _ in range(rng.randint(1, 8)) for kind in (gaps, ranks, suits)
        ]
        if rng.random() < 0.5:
            parts.insert(rng.randrange(len(parts) + 1), rng.choice(strays))
        text = "".join(parts)
        try:
            expected = bytes(parse_cards(iter([text])))
        except CardError:
            expected = b""
        for given in text, [text], np.array([text + " "]):
            assert plain_cards(given) in (expected, b"")
        if 0 < len(expected) <= 7 and not (
            {*text} & {*"\u212a\xa0"} or BEFORE_A_SYMBOL.search(text)
        ):
            assert plain_cards(text) == expected
            read += 1
    assert read > 1500


def test_a_name_is_never_joined_to_the_next():
    for hand in ["A", "s", "Kd", "2c", "3c", "4c"], ["1", "0s", "Kd", "2c", "3c", "4c"]:
        for given in [hand], np.array([hand]):
            with pytest.raises(CardError, match="row 0"):
                evaluate_many(given)


def test_a_hand_may_be_given_in_pieces_or_from_memory_that_is_used_again():
    assert evaluate_many([["AsKsQsJsTs", "2c3d"], ["2c3d", "AsKsQsJsTs"]])[0].tolist() == [7462] * 2

    def reused(memory, rows):
        for row in rows.tolist():
            for at, item in enumerate(row):
                memory[at] = item
            yield memory

    hands = TABLES[:9, 0].copy()
    for memory in [0] * 7, np.empty(7, int), array("b", [0] * 7), deque([0] * 7):
        for live in None, [True] * 9:
            found = evaluate_many(reused(memory, hands), live=live)
            assert np.array_equal(found, evaluate_many(hands))
    for call in evaluate_many, lambda cards: equity_many(cards, samples=1, seed=1).equity:
        assert np.array_equal(call(reused(np.empty((6, 7), int), TABLES[:9])), call(TABLES[:9]))
    groups = (cards for _, cards in groupby(hands[0].tolist(), lambda _: 0))
    assert np.array_equal(evaluate_many(groups), evaluate_many(hands[:1]))
    hands[4, 0] = 99
    with pytest.raises(CardError, match="row 4: card 99"):
        evaluate_many(reused([0] * 7, hands))


@pytest.mark.parametrize("dtype", ["U2", object, float])
def test_an_empty_array_keeps_its_shape(dtype):
    for call in CALLS.values():
        assert np.shape(call(np.empty((0, 6, 7), dtype))) == np.shape(call(TABLES[:0]))
    assert np.shape(evaluate_many([], live=[])) == (2, 0)


def test_an_array_that_is_long_in_a_later_axis():
    cards = np.broadcast_to(TABLES.astype("i2"), (2, *TABLES.shape))
    assert np.array_equal(evaluate_many(cards, threads=2)[1], [evaluate_many(TABLES)[1]] * 2)


@pytest.mark.parametrize("kernel", kernels())
@pytest.mark.parametrize("width", [5, 6, 7])
@pytest.mark.parametrize("game", GAMES)
def test_a_hand_that_is_not_live_is_not_read_and_scores_0(game, width, kernel):
    cards = TABLES[..., :width]
    expected = np.array(evaluate_many(cards, game)) * LIVE
    assert expected[:, 0].T.tolist() == [
        [*evaluate(hand, game)] if is_live else [0, 0]
        for hand, is_live in zip(cards[0], LIVE[0], strict=True)
    ]
    for junk in np.int8(-1), np.int8(0), np.int64(999):
        given, out = np.where(LIVE[..., None], cards, junk), np.ones((2, 7000, 6), np.uint16)
        evaluate_many(given, game, out=tuple(out), kernel=kernel, live=np.asfortranarray(LIVE))
        assert np.array_equal(out, expected)
    assert not np.any(evaluate_many(given, game, live=LIVE & False))


def test_live_with_threads_and_with_hands_that_are_missing():
    cards, live = np.tile(TABLES, (9, 1, 1)), np.tile(LIVE, (9, 1))
    assert np.array_equal(evaluate_many(cards, threads=2, live=live), evaluate_many(cards) * live)
    hands = [[None, "AsKsQsJsTs"], ["AsKsQsJsTs", "no cards at all"]]
    assert evaluate_many(hands, live=[[False, True], [True, False]])[0].tolist() == [
        [0, 7462],
        [7462, 0],
    ]


def test_bad_live_hands_and_bad_flags_are_named():
    cards = np.where(LIVE[..., None], TABLES, -1)
    cards[6500, :, 6] = -1
    with pytest.raises(CardError, match=f"^row 6500, seat {np.argmax(LIVE[6500])}: card -1"):
        evaluate_many(cards, live=LIVE)
    for given in TABLES[:9], TABLES[:9].tolist():
        with pytest.raises(CardError, match=r"live must have shape \(9, 6\)"):
            evaluate_many(given, live=LIVE[:8])
    with pytest.raises(TypeError, match="live must be bools"):
        evaluate_many(TABLES, live=LIVE + 0)


def test_the_hands_of_a_deal_may_be_short_unknown_or_missing():
    texts, live = [["As2s3d", "????9c", None]], [[True, True, False]]
    numbers = np.array([[[51, 3, 5], [-1, -1, 28], [-1, -1, -1]]])
    for given in (
        texts,
        [[[51, 3, 5, -1], [None, -1, "9c"], ""]],
        [[array("b", [51, 3, 5]), deque([-1, -1, 28]), "??"]],
        [pd.DataFrame(numbers[0])],
        pd.DataFrame([["As2s3d", "????9c", np.nan]]),
    ):
        found = equity_many(given, live=live, seed=1).equity
        assert np.array_equal(found, equity_many(numbers, live=live, seed=1).equity)


@pytest.mark.parametrize(
    ("cards", "error", "words"),
    [
        ([[51, 3, 5], [46, 45, 28]], CardError, r"shape \(N, seats, up to 7\)"),
        ([["As", "2s", "3d"], ["Kh", "Kd", "9c"]], CardError, r"shape \(N, seats, up to 7\)"),
        (np.array([["As", "2s", "3d"]]), CardError, r"shape \(N, seats, up to 7\), not \(1, 3\)"),
        ([["As2s3d", "2c3c4c5c6c7c8c9c"]], CardError, "row 0, seat 1: .* at most 7 cards, not 8"),
        (["As2s3d", "KhKd9c"], TypeError, "row 0: .*must be a list"),
        ([["As2s3d", "KhKd9c"], ["As2s3d"]], CardError, "row 1 has 1 hands, but the first has 2"),
        ([["As2s3d", "KhAs9c"]], CardError, "row 0: duplicate card As: in seat 0 and in seat 1"),
        ([[{51, 3, 5}, "KhKd9c"]], TypeError, "row 0, seat 0: .*set"),
    ],
)
def test_a_deal_of_the_wrong_shape_is_refused(cards, error, words):
    with pytest.raises(error, match=words):
        equity_many(cards)


def test_a_list_that_contains_itself_is_refused():
    nest = []
    nest += [nest, nest]
    with pytest.raises(TypeError, match="nested too deeply"):
        evaluate_many(nest)
