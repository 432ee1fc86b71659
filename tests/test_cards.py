import numpy as np
import pytest

from studeval import CardError, format_cards, parse_cards


def test_the_encoding():
    assert parse_cards("2c 2d 2h 2s 3c As") == (0, 1, 2, 3, 4, 51)
    assert parse_cards(format_cards(range(52))) == tuple(range(52))
    assert format_cards([51, None, 1]) == "As??2d"


@pytest.mark.parametrize(
    "cards",
    [
        "AsTh2d",
        " as  TH\t2D\n",
        "As, 10h, 2d",
        "A♠ 10♥ 2♦",
        "A♠\ufe0f T♡ 2♢",
        "[As Th] [2d]",
        " [ A ♠ ] , [ T ❤ ] , [ 2 ♦ ] ",
        "A ♠\ufe0f 10 ❤\ufe0f 2 ♦",
        "As Th / 2d",
        "(AsTh)2d",
        "['As', 'Th', '2d']",
        ["As", "10H", 1],
        np.array([51, 34, 1], np.int8),
        iter([np.uint64(51), 34, 1]),
    ],
)
def test_cards_as_people_write_them(cards):
    assert parse_cards(cards) == (51, 34, 1)


@pytest.mark.parametrize(
    ("cards", "error", "words"),
    [
        ("As2dAs", CardError, "duplicate card As"),
        ([51, "as"], CardError, "duplicate card As"),
        ("As 1d", CardError, "'1d'"),
        ("A s", CardError, "'a'"),
        ("As2", CardError, "'2'"),
        ([52], CardError, "52"),
        ([-1], CardError, "-1"),
        ([300], CardError, "300"),
        ([1.0], TypeError, "float"),
        ([True], TypeError, "bool"),
        (None, TypeError, "None"),
    ],
)
def test_bad_cards_are_named(cards, error, words):
    with pytest.raises(error, match=words):
        parse_cards(cards)
