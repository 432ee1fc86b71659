"""Sorts a question's cards into those that are named, those in ranges and those left to chance."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import combinations
from math import comb, perm
from operator import and_
from typing import NamedTuple

from .. import _native
from ..cards import (
    DECK,
    CardsLike,
    check_distinct,
    format_cards,
    parse_card,
    parse_cards,
    shortened,
)
from ..errors import EquityError, RangeError, about
from ..table.rules import needs_community_card
from ..table.seats import by_seat
from .notation import ANY, Term, cards_in, is_named, parse_dead, parse_range, spell_card


class Seat(NamedTuple):
    reading: str
    holdings: int  # that the named cards leave possible
    orders: int  # how many (holding, run-out) pairs give one set of drawn cards


class Spot(NamedTuple):
    cards: _native.Spot
    seats: tuple[Seat, ...]
    range_names: tuple[str, ...]  # for messages
    community: bool


def build(
    hands: Iterable[CardsLike],
    dead: CardsLike | None,
    game: str,
    community: CardsLike | None,
    by_next_card: bool,
) -> Spot:
    _native.game_code(game)
    labels, ranges, written = _read_hands(hands)
    written = written or (3 if community is None else 6)
    with about("dead cards"):
        gone = parse_dead("" if dead is None else dead)
    shared = 0 if community is None else 1 << parse_card(community, "community")
    short_deck = _is_deck_short(len(ranges), written, len(gone), bool(shared))
    own_cards = 6 if short_deck or shared else 7
    if by_next_card and (written == 7 or shared):
        raise EquityError("there is no next card on seventh street")

    named = [_named_cards(terms) for terms in ranges]
    named_dead = [cards for cards in gone if is_named(cards)]
    holders = [*zip(labels, named, strict=True), *(("the dead cards", c) for c in named_dead)]
    holders.append(("the community card", shared))
    check_distinct((holder, cards_in(cards)) for holder, cards in holders)
    deck = ANY & ~sum(cards for _, cards in holders)

    parts: list[tuple[str, _native.Range]] = []
    seats, draws = [], []
    for seat, terms in enumerate(ranges):
        places = _constrained_places(terms)
        holdings = 1
        if not _is_plain(terms, places):
            part = _seat_range(labels[seat], seat, terms, places, named[seat], deck)
            holdings = len(part.holdings)
            if holdings > 1 or len(places) > named[seat].bit_count():
                parts.append((labels[seat], part))
        # Wholly unknown cards are drawn like the cards to come.
        unknown, hole = written - len(places), 1 if 0 in places else 2
        left = deck.bit_count() + named[seat].bit_count() - len(places)
        draws.append(own_cards - len(places))
        seats.append(
            Seat(
                ", ".join(map(str, terms)) or "x",
                holdings * perm(left, unknown) // hole,
                perm(draws[-1], unknown) // hole,
            )
        )
    for cards in gone:
        if cards != ANY and not is_named(cards):
            label = f"the dead {spell_card(cards)}"
            if not cards & deck:
                raise RangeError(f"{label} cannot be dealt: every such card is named")
            parts.append((label, any_of(cards & deck, 1, seats=0)))
    if short_deck:
        parts.append(("the community card", any_of(deck, 1, seats=(1 << len(ranges)) - 1)))

    next_card = "community" if short_deck and written == 6 else "drawn"
    dealt = _native.Spot(
        game,
        deck,
        tuple(cards | shared for cards in named),
        tuple(draws),
        tuple(part for _, part in parts),
        next_card if by_next_card else None,
    )
    return Spot(dealt, tuple(seats), tuple(label for label, _ in parts), own_cards == 6)


def any_of(cards: int, count: int, seats: int) -> _native.Range:
    """A range of every `count` cards from a set."""
    import numpy as np

    sets = map(sum, combinations([1 << card for card in cards_in(cards)], count))
    size = comb(cards.bit_count(), count)
    return _native.Range(seats, np.fromiter(sets, np.int64, size), np.ones(size))


def _read_hands(hands: Iterable[CardsLike]) -> tuple[list[str], list[tuple[Term, ...]], int]:
    """Each seat's name in messages, its terms, and how many cards each has written, if any."""
    if isinstance(hands, str):
        raise TypeError("hands must be a list with a hand or range for each seat, not one string")
    labels, ranges = [], []
    for seat, hand in enumerate(by_seat(hands)):
        with about(f"seat {seat}"):
            text = hand if isinstance(hand, str) else format_cards(parse_cards(hand))
            ranges.append(parse_range(text))
        labels.append(f"seat {seat} {shortened(text)}")
    written = {len(terms[0].pattern): at for at, terms in zip(labels, ranges, strict=True) if terms}
    if len(written) > 1:
        counts = " but ".join(f"{label} has {count}" for count, label in written.items())
        raise RangeError(f"every seat must have as many cards written, x for an unknown: {counts}")
    return labels, ranges, min(written, default=0)


def _is_deck_short(seats: int, written: int, dead: int, has_community: bool) -> bool:
    """Whether a community card is still to be drawn. Refuses a spot that cannot be dealt."""
    if has_community and written != 6:
        raise EquityError(f"with a community card each seat has 6 cards, not {written}")
    short = needs_community_card(DECK - dead - 6 * seats, seats)
    needed = dead + (7 * seats if written == 7 else 6 * seats + 1)
    if needed > DECK:
        raise EquityError(
            f"{seats} seats and {dead} dead cards need {needed} cards, and the deck has {DECK}"
        )
    return short and not has_community


def _named_cards(terms: Sequence[Term]) -> int:
    """The cards that a seat is sure to hold."""
    named = [sum(filter(is_named, term.pattern)) for term in terms if term.weight]
    return reduce(and_, named) if named else 0


def _constrained_places(terms: Sequence[Term]) -> list[int]:
    """Where a card is written as anything but wholly unknown. The down cards go together."""
    patterns = [pattern for term in terms for pattern in (term.pattern, *term.exceptions)]
    has_condition = any(term.conditions for term in terms)
    places = {
        place
        for pattern in patterns
        for place, cards in enumerate(pattern)
        if has_condition or cards != ANY
    }
    return sorted(places | {0, 1} if places & {0, 1} else places)


def _is_plain(terms: Sequence[Term], places: Sequence[int]) -> bool:
    """Named and unknown cards need no expanding, nor NumPy."""
    return not terms or (
        terms == (Term(terms[0].pattern),)
        and all(is_named(terms[0].pattern[place]) for place in places)
    )


def _seat_range(
    label: str, seat: int, terms: Sequence[Term], places: Sequence[int], named: int, deck: int
) -> _native.Range:
    from .holdings import expand

    with about(label):
        cards, weights = expand(terms, places, deck | named)
        if not len(cards):
            raise RangeError("the range is empty: no holding fits it with the cards that are left")
    return _native.Range(1 << seat, cards ^ named, weights / weights.max())
