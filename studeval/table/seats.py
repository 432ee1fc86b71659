"""Checks and parses the arguments that have one item for each seat: chips, names and cards."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, TypeAlias, TypeVar

from .._util.checks import errors_about, in_order, whole_number
from ..cards import (
    MOST_CARDS,
    MOST_SEATS,
    Card,
    CardsLike,
    KnownCards,
    KnownCardsLike,
    check_distinct,
    parse_card,
    parse_cards,
    parse_dealt,
)
from ..errors import CardError, TableError

Item = TypeVar("Item")
FixedCards: TypeAlias = Iterable[KnownCardsLike] | Mapping[int, KnownCardsLike]
Names: TypeAlias = tuple[str | None, ...]  # an empty seat's may be None

_MOST_COUNTED = 100  # stop counting seats here, in case the iterable is infinite


def _count(seats: list[Any]) -> str:
    return f"{len(seats)}{' or more' if len(seats) == _MOST_COUNTED else ''}"


def by_seat(items: Iterable[Item], name: str) -> list[Item]:
    """Returns `items` as a list, or raises `TableError` unless there are two to eight."""
    seats = list(islice(in_order(items, name), _MOST_COUNTED))
    if not 2 <= len(seats) <= MOST_SEATS:
        raise TableError(f"{name}: stud takes 2 to {MOST_SEATS} seats, not {_count(seats)}")
    return seats


def chips_by_seat(amounts: Iterable[int], name: str, least: int) -> list[int]:
    chips = by_seat(amounts, name)
    for seat, amount in enumerate(chips):
        if type(amount) is not int or amount < least:
            chips[seat] = whole_number(amount, f"{name}: seat {seat}", least, error=TableError)
    return chips


def names_by_seat(players: Iterable[str | None], stacks: Sequence[int]) -> Names:
    names = tuple(islice(in_order(players, "players"), MOST_SEATS + 1))
    if len(names) != len(stacks) or not all(map(_is_name, names, stacks)):
        raise TableError(f"players must be {len(stacks)} names, one for each stack, not {names!r}")
    return names


def _is_name(name: object, stack: int) -> bool:
    return isinstance(name, str) or (name is None and not stack)


def parse_fixed(
    cards: FixedCards | None, community: CardsLike | None, seats: int
) -> tuple[list[KnownCards], Card | None]:
    """Parses the `cards` and `community` arguments of `Hand`."""
    if cards is None and community is None:
        return [], None
    if isinstance(cards, Mapping):
        for seat in cards:
            whole_number(seat, "a seat in cards", 0, seats - 1, TableError)
        hands = [cards.get(seat) for seat in range(seats)]
    else:
        hands = [] if cards is None else list(islice(in_order(cards, "cards"), _MOST_COUNTED))
    if len(hands) > seats:
        raise TableError(f"cards has {_count(hands)} seats, but there are {seats} stacks")
    fixed, shared = parse_deal(hands, community, parse_dealt)
    for seat, held in enumerate(fixed):
        if len(held) > MOST_CARDS:
            raise CardError(
                f"seat {seat}: a player gets at most {MOST_CARDS} cards, not {len(held)}"
            )
    return fixed, shared


def parse_deal(
    hands: Iterable[KnownCardsLike],
    community: CardsLike | None,
    parse: Callable[[Any], KnownCards] = parse_cards,
) -> tuple[list[KnownCards], Card | None]:
    """Parses each seat's cards and the community card. Raises `CardError` if a card repeats."""
    cards: list[KnownCards] = []
    try:
        for hand in hands:
            cards.append(() if hand is None else parse(hand))
    except (CardError, TypeError):
        with errors_about(f"seat {len(cards)}"):
            raise
    shared = None if community is None else parse_card(community, "community")
    may_repeat = len({shared}.union(*cards)) <= sum(map(len, cards))  # a repeat may be only None
    if may_repeat:
        check_distinct(holders(cards, shared))
    return cards, shared


def holders(cards: Iterable[KnownCards], community: Card | None) -> list[tuple[str, KnownCards]]:
    """Labels each seat's cards and the community card, for `check_distinct`."""
    seats = [(f"seat {seat}", held) for seat, held in enumerate(cards)]
    return [*seats, ("the community card", (community,))]
