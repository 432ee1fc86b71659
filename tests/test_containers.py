"""Wherever cards, chips or seats are taken, a container is read rightly or refused."""

import numpy as np
import pandas as pd
import pytest

import studeval
from studeval import (
    Hand,
    Rules,
    Table,
    best_five,
    equity,
    evaluate,
    evaluate_many,
    format_cards,
    parse_cards,
    settle,
    sim,
)
from support import random_rows

ROWS = random_rows(3)
KINGS, QUEENS = "KsKcKd9h9dQd2h", "QsQcJd9c8d3d2c"
CARDS = [20, 24, 28, 32, 37]


def table_deal(cards):
    table = Table(seed=1)
    table.sit("Ann", 9)
    table.sit("Bo", 9)
    return table.deal(cards)


TAKE_CARDS = {
    "evaluate": evaluate,
    "best_five": best_five,
    "parse_cards": parse_cards,
    "format_cards": format_cards,
    "a row": lambda cards: np.ravel(evaluate_many([CARDS, cards])).tolist(),
    "a hand's cards": lambda cards: Hand(Rules(), [1, 1], 1, [cards]).cards,
    "a table's cards": lambda cards: table_deal({1: cards}).cards,
    "settle": lambda cards: settle([5, 5], [cards, "AsKsQsJsTs"]),
    "equity": lambda cards: equity([cards, "AsKsQsJsTs"]),
    "dead": lambda cards: equity(["x", "x"], cards, samples=99, seed=1),
}
TAKE_SEATS = {
    "stacks": (lambda seats: Hand(Rules(), seats, 1).events, [30, 20]),
    "players": (lambda seats: Hand(Rules(), [9, 9], players=seats).players, ["b", "a"]),
    "put_in": (lambda seats: settle(seats, [KINGS, QUEENS]), [30, 20]),
    "hands": (lambda seats: settle([5, 5], seats), [KINGS, QUEENS]),
    "ranges": (equity, [KINGS, QUEENS]),
    "bots": (lambda seats: sim.match(seats, hands=4, seed=1), ["tight", "call"]),
    "rows": (lambda rows: np.ravel(evaluate_many(rows)).tolist(), [KINGS, QUEENS]),
}


@pytest.mark.parametrize("name", TAKE_CARDS)
def test_cards(name):
    take = TAKE_CARDS[name]
    labelled = pd.Series(CARDS, index=range(5, 10))
    for cards in (labelled, np.ma.array(CARDS), np.uint8(CARDS), bytes(CARDS)):
        assert take(cards) == take(CARDS)
    for cards in (
        pd.DataFrame([CARDS]),
        np.array([CARDS]),
        dict(enumerate(CARDS)),
        np.ma.array(CARDS, mask=[0, 0, 0, 0, 1]),
        [*CARDS[:4], np.ma.array(3, mask=True)],
        [*CARDS[:4], True],
        [*CARDS[:4], np.True_],
        np.array(CARDS) > 25,
    ):
        with pytest.raises(TypeError):
            take(cards)


@pytest.mark.parametrize("name", TAKE_SEATS)
def test_seats(name):
    take, values = TAKE_SEATS[name]
    by_name = dict(zip("xy", values, strict=True))
    for seats in (pd.Series(by_name), by_name.values(), dict.fromkeys(values).keys(), iter(values)):
        assert take(seats) == take(values)
    for seats in (
        dict(enumerate(values, 1)),
        set(values),
        np.ma.array(values, mask=[0, 1]),
        "ab",
        b"ab",
        bytearray(b"ab"),
    ):
        with pytest.raises(TypeError):
            take(seats)
    if name != "rows":
        with pytest.raises(TypeError, match="labels"):
            take(pd.Series(values, index=[1, 0]))
        with pytest.raises(TypeError, match="DataFrame"):
            take(pd.DataFrame([values], columns=[1, 2]))


def test_a_set_will_do_only_where_order_is_nothing():
    assert evaluate(set(CARDS)) == evaluate(CARDS)
    for cards in ([set(CARDS)], {KINGS, QUEENS}, pd.DataFrame(ROWS[:2, :2])):
        with pytest.raises(TypeError):
            Hand(Rules(), [9, 9], cards=cards)


def test_arrays_of_rows():
    for rows in (pd.DataFrame(ROWS), np.ma.array(ROWS), list(ROWS), memoryview(ROWS)):
        assert np.array_equal(evaluate_many(rows), evaluate_many(ROWS))
    masked = np.ma.masked_equal(ROWS, ROWS[1, 6])
    for rows in (masked, list(masked), [ROWS[0], ROWS[1] > 9]):
        with pytest.raises(TypeError):
            evaluate_many(rows)


@pytest.mark.parametrize("dtype", [">i2", ">i8", ">u4", "<i2"])
def test_a_memoryview_in_either_byte_order(dtype):
    view = memoryview(np.array([48, 1, 6, 11, 12], dtype))
    assert studeval.evaluate(view) == (5854, 6175)
    assert studeval.parse_cards(view) == (48, 1, 6, 11, 12)
    assert studeval.Hand(studeval.Rules(), view).starting_stacks == (48, 1, 6, 11, 12)
