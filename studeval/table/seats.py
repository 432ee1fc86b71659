"""Checks what a caller gives for each seat: how many there are, their chips and their cards."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import TypeVar

from .._checks import about, in_order, whole_number
from .._native import MOST_SEATS
from ..cards import Card, Cards, CardsLike, check_distinct, parse_card, parse_cards
from ..errors import TableError

Item = TypeVar("Item")


def by_seat(items: Iterable[Item], name: str) -> list[Item]:
    seats = list(islice(in_order(items, name), 100))  # in case it is endless
    if not 2 <= len(seats) <= MOST_SEATS:
        count = len(seats) if len(seats) < 100 else "100 or more"
        raise TableError(f"stud takes 2 to {MOST_SEATS} seats, not {count}")
    return seats


def chips_by_seat(amounts: Iterable[int], name: str, least: int) -> list[int]:
    chips = by_seat(amounts, name)
    for seat, amount in enumerate(chips):
        if type(amount) is not int or amount < least:
            chips[seat] = whole_number(amount, f"{name}: seat {seat}", least, error=TableError)
    return chips


def parse_deal(
    hands: Iterable[CardsLike | None],
    community: CardsLike | None,
    parse: Callable[[CardsLike], Cards] = parse_cards,
) -> tuple[list[tuple[Card, ...]], Card | None]:
    """Reads each seat's cards and the community card, none of them twice."""
    cards = []
    for seat, hand in enumerate(hands):
        with about(f"seat {seat}"):
            cards.append(() if hand is None else parse(hand))
    shared = None if community is None else parse_card(community, "community")
    seats = [(f"seat {seat}", held) for seat, held in enumerate(cards)]
    check_distinct([*seats, ("the community card", [shared])])
    return cards, shared
