import inspect
import pickle
import random
from itertools import combinations, combinations_with_replacement, product
from operator import eq, ge, gt, le, lt, ne

import numpy as np
import pytest

from studeval import (
    CardError,
    Five,
    Rules,
    RulesError,
    StudevalError,
    best_five,
    evaluate,
    evaluate_many,
    format_cards,
    kernels,
    name_of_high,
    name_of_low,
    parse_cards,
    rank_board,
)
from support import GAMES, cases, random_rows, reference
from support.referee import board_order


def unsuited(size):
    """A hand for each pattern of ranks. Suits go round in turn, so there is no flush."""
    for ranks in combinations_with_replacement(range(13), size):
        if max(map(ranks.count, ranks)) <= 4:
            yield [4 * rank + place % 4 for place, rank in enumerate(ranks)]


@cases("evaluate")
def test_known_hands(case):
    expected = case["high"], case["low"]
    cards = parse_cards(case["cards"])
    for form in (case["cards"], cards, list(cards), np.array(cards), iter(cards)):
        assert evaluate(form, case["game"]) == expected
    assert evaluate(list(cards), game="".join(case["game"])) == expected
    assert evaluate(cards=cards, game=case["game"]) == expected


def test_every_five_card_hand():
    hands = np.fromiter(combinations(range(52), 5), (np.uint8, 5))
    # The reference is asked once for each set of ranks, suited or not.
    is_flush = (hands % 4 == hands[:, :1] % 4).all(axis=1)
    classes = (hands // 4).astype(int) @ 13 ** np.arange(5) * 2 + is_flush
    _, examples, class_of = np.unique(classes, return_index=True, return_inverse=True)
    assert (len(hands), len(examples)) == (2_598_960, 7462)
    for game in GAMES:
        expected = np.array([reference.score(hand, game) for hand in hands[examples].tolist()])
        for kernel in kernels():
            assert np.array_equal(evaluate_many(hands, game, kernel=kernel), expected[class_of].T)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "patterns"), [(6, 18_395), (7, 49_205)])
def test_every_rank_pattern_and_every_flush(size, patterns):
    hands = list(unsuited(size))
    assert len(hands) == patterns
    rng = random.Random(size)
    for suited in range(5, size + 1):
        for ranks in combinations(range(13), suited):
            suit = rng.randrange(4)
            others = rng.sample([card for card in range(52) if card % 4 != suit], size - suited)
            hands.append([4 * rank + suit for rank in ranks] + others)
    # The best five of each half are the same in every game that counts that half.
    fives = [[*combinations(hand, 5)] for hand in hands]
    highs = [max(each, key=lambda five: reference.score(five, "stud")) for each in fives]
    lows = [max(each, key=lambda five: reference.score(five, "razz")) for each in fives]
    for game in GAMES:
        expected = [
            (reference.score(high, game)[0], reference.score(low, game)[1])
            for high, low in zip(highs, lows, strict=True)
        ]
        assert [evaluate(hand, game) for hand in hands] == expected
        for kernel in kernels():
            assert np.array_equal(evaluate_many(hands, game, kernel=kernel), np.transpose(expected))


@pytest.mark.parametrize("kernel", kernels())
def test_census_of_all_seven_card_hands(kernel):
    """It is taken in a game where every high and every low counts. The figures are published."""
    # In colex order, the fives below a card are the first rows of this array.
    fives = np.fromiter(combinations(range(49, -1, -1), 5), (np.uint8, 5))[::-1]
    hands = np.empty((len(fives), 7), np.uint8)
    hands[:, :5] = fives
    highs, lows = np.zeros(7463, int), np.zeros(6176, int)
    for sixth, seventh in combinations(range(5, 52), 2):
        rows = hands[: np.searchsorted(fives[:, 0], sixth)]
        rows[:, 5], rows[:, 6] = sixth, seventh
        high, low = evaluate_many(rows, "hilo-regular", kernel=kernel)
        highs += np.bincount(high, minlength=7463)
        lows += np.bincount(low, minlength=6176)

    by_category, by_top_card = [0] * 9, dict.fromkeys(range(5, 14), 0)
    for key, score in reference.HIGHS.items():
        by_category[reference.high_strength(*key)[0]] += highs[score]
    for five, score in reference.LOWS.items():
        if len(set(five)) == 5:
            by_top_card[reference.low_weakness(five)[1][0]] += lows[score]
    assert highs.sum() == lows[1:].sum() == 133_784_560
    assert by_category == [
        *(23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020),
        *(4_047_644, 3_473_184, 224_848, 41_584),
    ]
    assert list(by_top_card.values()) == [
        *(781_824, 3_151_360, 7_426_560, 13_171_200),
        *(19_174_400, 23_675_904, 24_837_120, 21_457_920, 13_939_200),
    ]
    assert np.count_nonzero(highs) == 4824


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", [5, 6, 7])
def test_the_best_five_are_held_and_score_the_same(game, size):
    for hand in random_rows(1500, size).tolist():
        for half, (five, score) in enumerate(
            zip(best_five(hand, game), reference.score(hand, game), strict=True)
        ):
            assert (five.rank if five else 0) == score
            if five:
                assert len(set(five.cards) & set(hand)) == 5
                assert reference.score_five(five.cards, game)[half] == score


@pytest.mark.parametrize(
    ("cards", "order", "name"),
    [
        ("TsJsQsKsAs2c3d", "AsKsQsJsTs", "royal flush"),
        ("Ac2c3c4c5cKdKh", "5c4c3c2cAc", "straight flush, five high"),
        ("6c6d6h6sAc2d3h", "6s6h6d6cAc", "four of a kind, sixes"),
        ("4c4d4h9c9dAs2h", "4h4d4c9d9c", "full house, fours full of nines"),
        ("Ah5h9h7h3h2cKd", "Ah9h7h5h3h", "flush, ace high"),
        ("TcJdQhKsAc2d2h", "AcKsQhJdTc", "straight, ace high"),
        ("5d5h4c5sAc8s7h", "5s5h5dAc8s", "three of a kind, fives"),
        ("2c2dKcKd9h8s7s", "KdKc2d2c9h", "two pair, kings and deuces"),
        ("JcJd2h4s9c", "JdJc9c4s2h", "pair of jacks"),
        ("2c4d6h8sQc", "Qc8s6h4d2c", "high card, queen"),
    ],
)
def test_names_of_highs(cards, order, name):
    assert best_five(cards).high[1:] == (parse_cards(order), name)


def test_fives_compare_by_strength_alone():
    hands = [*random_rows(150, seed=2).tolist(), "6c4c3d2hAs9s9d", "6s4h3c2dAc9h9c"]
    fives = [(best_five(h, game), evaluate(h, game)) for h in hands for game in ("stud8", "razz")]
    for half in (0, 1):
        scored = [(best[half], score[half]) for best, score in fives if best[half]]
        for (one, score), (other, other_score) in product(scored, repeat=2):
            for compare in (eq, ne, lt, le, gt, ge):
                assert compare(one, other) == compare(score, other_score)
        assert len({five for five, _ in scored}) == len({score for _, score in scored})
    assert best_five(hands[-1]) == best_five(hands[-2])


def test_a_high_is_not_a_low():
    high, low = best_five("Ac2d3h4s5c")
    low = low._replace(rank=high.rank)
    assert isinstance(low, Five)
    assert high != low
    with pytest.raises(TypeError, match="same half"):
        sorted([high, low])


@pytest.mark.parametrize("compare", [lt, le, gt, ge])
@pytest.mark.parametrize("game", GAMES)
def test_only_hands_that_play_for_one_half_have_an_order(game, compare):
    hands = "Ac2d3h4s5c", "KcKdKh9s9c", "KcKdKh9s9d"
    for one, other in product(hands, repeat=2):
        fives = best_five(one, game), best_five(other, game)
        assert repr(fives[0]).startswith("BestFive(high=")
        if game in ("stud", "razz"):
            assert compare(*fives) == compare(evaluate(one, game), evaluate(other, game))
        else:
            with pytest.raises(TypeError, match="split-pot hands have no order"):
                compare(*fives)


def test_a_score_is_named_as_best_five_names_it():
    for hand in random_rows(300):
        high, low = best_five(hand, "hilo-regular")
        assert (name_of_high(np.uint16(high.rank)), name_of_low(low.rank)) == (high.name, low.name)
    assert (name_of_high(7462), name_of_low(6175)) == ("royal flush", "5-4-3-2-A")
    for name_of, best in (name_of_high, 7462), (name_of_low, 6175):
        for score in 0, -1, best + 1, 1.0, True:
            with pytest.raises(StudevalError, match="must be"):
                name_of(score)


def test_names_of_lows():
    assert best_five("5d5h4c5sAc8s7h").low.name == "8-7-5-4-A"
    assert best_five("AcAd2h2s3c3dKh", "razz").low.name == "A-A-K-3-2"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("size", [2, 3, 4])
def test_every_board_is_ranked_in_order(game, size):
    boards = sorted(unsuited(size), key=lambda board: board_order(Rules(game=game), board))
    assert [rank_board(board, game) for board in boards] == list(range(1, len(boards) + 1))


@pytest.mark.parametrize("game", GAMES)
def test_of_single_cards_the_greatest_brings_it_in(game):
    doors = sorted(range(52), key=lambda card: board_order(Rules(game=game), [card]))
    assert [rank_board(door, game) for door in doors] == list(range(1, 53))
    for board in ("", "AsKsQsJsTs", "AsAs"):
        with pytest.raises(CardError):
            rank_board(board, game)


@pytest.mark.parametrize(
    "dtype", ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "q", ">i2", ">u8"]
)
def test_a_row_of_any_array(dtype):
    rows = random_rows(200)
    for row, typed in zip(rows.tolist(), np.asfortranarray(rows.astype(dtype)), strict=True):
        for form in (typed, typed[::-1], typed.copy(), bytes(row), memoryview(bytearray(row))):
            assert evaluate(form) == evaluate(row)
        assert evaluate(typed[:5], "razz") == evaluate(row[:5], "razz")
    for card in {
        np.iinfo(dtype).min or 52,
        np.iinfo(dtype).max,
        min(np.iinfo(dtype).max, 256 + 9),
        3,
    }:
        with pytest.raises(CardError):
            evaluate(np.array([0, 1, 2, 3, card], dtype))


def test_plain_text_is_read_as_any_text_is():
    for row in random_rows(500).tolist():
        assert (
            evaluate(format_cards(row)) == evaluate(f" {format_cards(row, ' ')} ") == evaluate(row)
        )
    for text in (
        "AsKsQsJsT",
        "AsKsQsJsT s",
        "AsKsQsJsTs9s8s7s",
        "AsKsQsJsAs",
        "AsKsQsJsTs\0",
        "AsKsQsJs\ud800s",
        "",
    ):
        with pytest.raises(CardError):
            evaluate(text)
    for other in (np.arange(5.0), np.arange(5).astype("M8[s]"), np.float64(1), np.arange(5) > 2):
        with pytest.raises(TypeError):
            evaluate(other)


@pytest.mark.parametrize("kind", [list, tuple])
@pytest.mark.parametrize(
    ("cards", "error", "words"),
    [
        ([0, 1, 2, 3, 3], CardError, "duplicate card 2s"),
        ([0, 1, 2, 3, 52], CardError, "52"),
        ([0, 1, 2, 3, -1], CardError, "-1"),
        ([0, 1, 2, 3, 300], CardError, "300"),
        ([0, 1, 2, 3, 2**64 + 9], CardError, str(2**64 + 9)),
        ([0, 1, 2, 3, 4.0], TypeError, "float"),
        ([0, True, 2, 3, 4], TypeError, "bool"),
        (range(4), CardError, "not 4"),
        (range(8), CardError, "not 8"),
        ([], CardError, "not 0"),
    ],
)
def test_bad_hands_are_named(kind, cards, error, words):
    for function in (evaluate, best_five):
        with pytest.raises(error, match=words):
            function(kind(cards))


def test_evaluate_is_an_ordinary_function_to_its_callers():
    assert str(inspect.signature(evaluate)) == "(cards, game='stud8')"
    assert pickle.loads(pickle.dumps(evaluate)) is evaluate
    hand = [0, 1, 2, 3, 4]
    with pytest.raises(RulesError, match="holdem"):
        evaluate(hand, "holdem")
    for args, keywords in [((), {}), ((hand, "stud", 1), {}), ((hand,), {"gaem": "stud"})]:
        with pytest.raises(TypeError, match="evaluate"):
            evaluate(*args, **keywords)
