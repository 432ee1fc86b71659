import json
import tracemalloc
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest

from studeval import (
    CATEGORIES,
    CardError,
    StudevalError,
    best_five,
    best_five_many,
    category,
    evaluate,
    evaluate_many,
    kernels,
    parse_cards,
)
from studeval.games import row_of
from support import GAMES, REAL_HANDS, needs_real_hands, random_rows, reference

ROWS = random_rows(40_000)
SCORES = np.transpose([evaluate(row) for row in ROWS.tolist()])
each_kernel = pytest.mark.parametrize("kernel", kernels())


@each_kernel
@pytest.mark.parametrize("count", [0, 1, 15, 511, 512, 513, 514, 515, 1026, 40_000])
def test_any_number_of_rows(kernel, count):
    high, low = evaluate_many(ROWS[:count], kernel=kernel)
    assert high.dtype == low.dtype == np.uint16
    assert np.array_equal((high, low), SCORES[:, :count])


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">i4", object])
def test_any_integer_type_and_strides(dtype):
    rows = ROWS.astype(dtype)
    assert np.array_equal(evaluate_many(rows), SCORES)
    assert np.array_equal(evaluate_many(np.asfortranarray(rows)), SCORES)
    assert np.array_equal(evaluate_many(rows[::-3, ::-1]), SCORES[:, ::-3])


@pytest.mark.parametrize("dtype", ["u1", "i8", "i4"])
def test_any_leading_shape(dtype):
    rows, scores = ROWS.astype(dtype).reshape(50, 100, 8, 7), SCORES.reshape(2, 50, 100, 8)
    assert np.array_equal(evaluate_many(rows), scores)
    assert np.array_equal(evaluate_many(rows[3].tolist()), scores[:, 3])
    assert np.array_equal(
        evaluate_many(rows[::2, :, 1:4].swapaxes(0, 1)), scores[:, ::2, :, 1:4].swapaxes(1, 2)
    )
    out = tuple(np.zeros((2, 100, 8), np.uint16))
    evaluate_many(rows[7], out=out)
    assert np.array_equal(out, scores[:, 7])
    assert np.shape(evaluate_many(rows[0, :, :0])) == (2, 100, 0)
    rows[7, 90, 5, 2] = 77
    for function in (evaluate_many, best_five_many):
        with pytest.raises(CardError, match=r"^row 90, seat 5: card 77"):
            function(rows[7])


@pytest.mark.parametrize("width", [5, 6, 7])
@pytest.mark.parametrize("game", GAMES)
def test_best_fives_are_those_of_best_five(game, width):
    rows = np.concatenate([ROWS[:9000], ROWS[:9000] % 13 * 4, ROWS[:3000] % 16])[
        :, :width
    ]  # flushes, pairs
    rows = rows[[len(set(row)) == width for row in rows.tolist()]]
    fives = np.stack(best_five_many(rows.astype(int), game), axis=1)
    assert fives.dtype == np.int8
    for row, halves in zip(rows[::3].tolist(), fives[::3].tolist(), strict=True):
        assert halves == [[*five.cards] if five else [-1] * 5 for five in best_five(row, game)]
    assert np.array_equal(
        best_five_many(rows[:60].reshape(4, 15, width), game)[1], fives[:60, 1].reshape(4, 15, 5)
    )


def test_the_category_of_every_high():
    expected = {n: reference.high_strength(*key)[0] for key, n in reference.HIGHS.items()}
    highs = np.uint16([*expected, *expected]).reshape(-1, 2).T
    assert category(highs).tolist() == [[expected[high] for high in row] for row in highs.tolist()]
    assert [category(high) for high in expected] == [*expected.values()]
    best = best_five("5d 5h 4c 5s Ac 8s 7h")
    assert (CATEGORIES[best.high.category], best.low.category) == ("three of a kind", None)
    assert type(category(np.uint16(7462))) is int


@pytest.mark.parametrize("high", [0, -1, 7463, 2**16 + 5, 2**70])
def test_what_is_no_high_has_no_category(high):
    for given, place in [(high, ""), ([[1, 1], [1, high]], "row 1, seat 1: ")]:
        with pytest.raises(StudevalError, match=f"^{place}a high must be from 1 to 7,462"):
            category(given)


def test_one_long_row_of_text_asks_for_no_more_memory_than_itself():
    rows = ["As Ks Qs Js Ts"] * 2000 + ["As Ks Qs Js Ts" + " " * 200_000]
    tracemalloc.start()
    assert set(evaluate_many(rows)[0]) == {7462}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_lists_and_names():
    assert np.array_equal(evaluate_many(ROWS.tolist()), SCORES)
    assert np.shape(evaluate_many([])) == (2, 0)
    wheel = "Ac 2d 3h 4s 5c"
    for rows in (
        [wheel],
        [wheel.split()],
        np.array([wheel]),
        np.array([wheel.split()]),
        iter([wheel]),
        [parse_cards(wheel), wheel],
    ):
        assert np.transpose(evaluate_many(rows))[-1].tolist() == [5854, 6175]


def refusal(rows, **options):
    with pytest.raises(CardError) as caught:
        evaluate_many(rows, **options)
    return str(caught.value)


@each_kernel
@pytest.mark.parametrize("game", ["stud8", "razz"])  # razz has a loop of its own
@pytest.mark.parametrize("width", [5, 6, 7])
def test_a_duplicate_in_any_two_places_of_any_lane_is_found(kernel, width, game):
    clean = ROWS[:1200, :width]
    for row in [*range(520, 553), 0, 511, 1199]:
        for first, second in combinations(range(width), 2):
            rows = clean.copy()
            rows[row, first] = rows[row, second]
            assert refusal(rows, game=game, kernel=kernel).startswith(f"row {row}: duplicate card")


@pytest.mark.slow
@each_kernel
@pytest.mark.parametrize("width", [5, 6, 7])
def test_every_byte_outside_the_deck_is_found_in_any_place_of_any_lane(kernel, width):
    clean = ROWS[:64, :width]
    for row, place, card in product(range(32), range(width), range(52, 256)):
        rows = clean.copy()
        rows[row, place] = card
        assert refusal(rows, kernel=kernel).startswith(f"row {row}: card {card} ")


@each_kernel
@pytest.mark.parametrize("width", [5, 6, 7])
@pytest.mark.parametrize("game", GAMES)
def test_every_pattern_of_ranks_and_every_flush_scores_as_one_hand_does(kernel, width, game):
    patterns = np.uint8([*combinations_with_replacement(range(13), width)])
    mixed = 4 * patterns + np.arange(width, dtype=np.uint8) % 4
    flushes = [
        [*(4 * rank + suit for rank in ranks), *((card + suit) % 52 for card in others)]
        for suited in range(5, width + 1)
        for ranks in combinations(range(13), suited)
        for suit, others in [(sum(ranks) % 4, [4 * ranks[0] + 1, 50][: width - suited])]
    ]
    rows = np.uint8([row for row in [*mixed.tolist(), *flushes] if len(set(row)) == width])
    rng = np.random.default_rng(1)
    for order in rows, rng.permuted(rng.permutation(rows), axis=1):  # flushes together, and apart
        expected = [evaluate(row, game) for row in order.tolist()]
        assert np.array_equal(evaluate_many(order, game, kernel=kernel), np.transpose(expected))


@pytest.mark.parametrize("card", [-1, -256, 256, 300, 2**32 + 1, -(2**63)])
def test_wide_cards_do_not_wrap_and_the_first_bad_row_is_named(card):
    rows = np.tile(ROWS, (5, 1)).astype(np.int64)
    rows[[90_000, 150_000], 3] = card
    with pytest.raises(CardError, match=f"row 90000: card {card} "):
        evaluate_many(rows, threads=2)


@pytest.mark.parametrize(
    ("rows", "error", "words"),
    [
        (ROWS.astype(float), TypeError, "float64"),
        (ROWS > 9, TypeError, "bool"),
        ([[0, 1, 2, 3, 4], [0, 1, 2, 3, 4.5]], TypeError, "row 1: .*float"),
        ([[0, 1, 2, 3, 4], [0, 1, 2, 3]], CardError, "row 1: .*not 4"),
        ([[0, 1, 2, 3, 4], [0, 1, 2, 3, 4, 5]], CardError, "row 1 has 6"),
        ([[0, 1, 2, 3, 10**30]], CardError, "row 0: card 1000"),
        (ROWS[:, :4], CardError, r"\(40000, 4\)"),
        (random_rows(3, 8), CardError, r"\(3, 8\)"),
        (ROWS[0], CardError, r"\(7,\)"),
        ("AsKsQsJsTs", TypeError, "str"),
        (None, TypeError, "None"),
    ],
)
def test_bad_arrays_are_named(rows, error, words):
    with pytest.raises(error, match=words):
        evaluate_many(rows)


@pytest.mark.parametrize("option", [{"game": "omaha"}, {"kernel": "sse"}, {"threads": 0}])
def test_bad_options_are_named(option):
    with pytest.raises(StudevalError, match=next(iter(option))):
        evaluate_many([], **option)


def test_out_is_filled_or_refused():
    high, low = np.zeros((2, len(ROWS)), np.uint16)
    assert evaluate_many(ROWS, out=(high, low))[0] is high
    assert np.array_equal((high, low), SCORES)
    frozen = low.copy()
    frozen.flags.writeable = False
    for bad in (low.astype(int), low[1:], np.repeat(low, 2)[::2], frozen, high, list(low)):
        with pytest.raises((StudevalError, TypeError), match="out"):
            evaluate_many(ROWS, out=(high, bad))


@pytest.mark.parametrize("threads", [2, 3, None])
def test_threads_change_nothing(threads):
    rows = np.tile(ROWS, (60, 1))[:-1]
    assert np.array_equal(evaluate_many(rows, threads=threads), np.tile(SCORES, 60)[:, :-1])


@pytest.mark.parametrize(("dtype", "allowance"), [(np.uint8, 20_000), (np.int64, 600_000)])
def test_memory_is_the_output_and_a_bounded_buffer(dtype, allowance):
    rows = np.tile(ROWS, (50, 1)).astype(dtype)
    tracemalloc.start()
    evaluate_many(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 4 * len(rows) <= peak < 4 * len(rows) + allowance


@needs_real_hands
@pytest.mark.parametrize("game", [game for game in GAMES if row_of(game).pokerstars])
def test_real_showdowns_on_the_tuned_kernel(game):
    shown = json.loads((REAL_HANDS / "showdowns.json").read_text())
    shown = [hand for hand in shown if hand["game"] == game] * 200  # enough for vector blocks
    scores = evaluate_many(np.uint8([parse_cards(hand["cards"]) for hand in shown]), game)
    assert len(shown) > 514
    assert np.transpose(scores).tolist() == [[hand["high"], hand["low"]] for hand in shown]


@pytest.mark.parametrize("width", [5, 6, 7])
def test_every_short_length_is_scored_and_checked_to_its_last_row(width):
    rows = random_rows(600, width).astype(np.uint8)
    expected = np.transpose([evaluate(row) for row in rows.tolist()])
    for count in [*range(1, 100), *range(500, 560)]:
        hands = rows[:count].copy()
        assert np.array_equal(evaluate_many(hands), expected[:, :count])
        hands[-1, -1] = hands[-1, 0]
        with pytest.raises(CardError, match=f"row {count - 1}: duplicate"):
            evaluate_many(hands)


def test_every_pattern_of_repeated_cards_is_refused():
    patterns = [[0]]
    for _ in range(6):
        patterns = [[*each, card] for each in patterns for card in range(max(each) + 2)]
    hands = random_rows(64).astype(np.uint8)
    assert len(patterns) == 877  # the ways to partition seven cards
    for pattern in patterns[:-1]:
        hands[37] = pattern
        with pytest.raises(CardError, match="row 37: duplicate"):
            evaluate_many(hands)
