"""Sorts a question's cards into those that are named, those in ranges and those left to chance."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import combinations
from math import comb, perm
from operator import and_
from typing import NamedTuple

from .. import _native
from .._checks import about, shortened
from ..cards import (
    DECK,
    CardsLike,
    KnownCardsLike,
    card_items,
    check_distinct,
    format_cards,
    parse_card,
    parse_dealt,
)
from ..errors import EquityError, RangeError
from ..table.rules import Rules, needs_community_card
from ..table.seats import by_seat
from .notation import ANY, Pattern, Term, cards_in, is_named, parse_dead, parse_range, spell_card


class Seat(NamedTuple):
    reading: str
    holdings: int  # that the named cards leave possible
    orders: int  # how many (holding, run-out) pairs give one set of drawn cards


class Spot(NamedTuple):
    layout: _native.Layout  # all that the kernels need
    seats: tuple[Seat, ...]
    range_names: tuple[str, ...]  # for messages
    community: bool


class _Hand(NamedTuple):
    """One seat's text, read."""

    label: str  # its name in messages
    terms: tuple[Term, ...]
    named: int  # the cards that it is sure to hold
    places: list[int]  # where a card is written as anything but wholly unknown


def build(
    texts: Iterable[KnownCardsLike],
    dead: KnownCardsLike,
    rules: Rules,
    community: CardsLike | None,
    by_next_card: bool,
) -> Spot:
    hands = _read_hands(texts, rules.game)
    with about("dead cards"):
        gone = parse_dead("" if dead is None else dead, rules.game)
    shared = 0 if community is None else 1 << parse_card(community, "community")
    written = _cards_written(hands) or (6 if shared else 3)
    draws_community = _draws_community(rules, len(hands), written, len(gone), bool(shared))
    own_cards = 6 if draws_community or shared else 7
    if by_next_card and (written == 7 or shared):
        raise EquityError("there is no next card on seventh street")
    deck = _cards_not_named(hands, gone, shared)

    held = [_holdings(seat, hand, deck) for seat, hand in enumerate(hands)]
    ranges = [
        (hand.label, part)
        for hand, part in zip(hands, held, strict=True)
        if part and part.holdings.any()
    ]
    ranges += _dead_ranges(gone, deck)
    if draws_community:
        ranges.append(("the community card", any_of(deck, 1, seats=(1 << len(hands)) - 1)))

    next_card = "community" if draws_community and written == 6 else "drawn"
    layout = _native.Layout(
        rules.game,
        deck,
        named=tuple(hand.named | shared for hand in hands),
        # Wholly unknown cards are drawn like the cards to come.
        draws=tuple(own_cards - len(hand.places) for hand in hands),
        ranges=tuple(part for _, part in ranges),
        next_card=next_card if by_next_card else None,
    )
    seats = tuple(
        _seat(hand, len(part.holdings) if part else 1, written, own_cards, deck)
        for hand, part in zip(hands, held, strict=True)
    )
    return Spot(layout, seats, tuple(label for label, _ in ranges), own_cards == 6)


def any_of(cards: int, count: int, seats: int) -> _native.Holdings:
    """A range of every `count` cards from a set."""
    import numpy as np

    sets = map(sum, combinations([1 << card for card in cards_in(cards)], count))
    size = comb(cards.bit_count(), count)
    return _native.Holdings(seats, np.fromiter(sets, np.int64, size), np.ones(size))


def _read_hands(texts: Iterable[KnownCardsLike], game: str) -> list[_Hand]:
    hands = []
    for seat, given in enumerate(by_seat(texts, "hands")):
        with about(f"seat {seat}"):
            if given is None:  # which `settle` takes for a fold
                raise TypeError("write x for a hand that is unknown, or leave out one that folded")
            text = (
                given
                if isinstance(given, str)
                else format_cards(parse_dealt(iter(card_items(given))))
            )
            terms = parse_range(text, game)
        label = f"seat {seat} {shortened(text)}"
        hands.append(_Hand(label, terms, _named_cards(terms), _constrained_places(terms)))
    return hands


def _cards_written(hands: list[_Hand]) -> int:
    """How many each seat has, or 0 if every hand is wholly unknown."""
    written = {len(hand.terms[0].pattern): hand.label for hand in hands if hand.terms}
    if len(written) > 1:
        counts = " but ".join(f"{label} has {count}" for count, label in written.items())
        raise RangeError(f"every seat must have as many cards written, x for an unknown: {counts}")
    return min(written, default=0)


def _draws_community(rules: Rules, seats: int, written: int, dead: int, is_dealt: bool) -> bool:
    """Whether a community card is still to be drawn. Refuses a spot that cannot be dealt."""
    if is_dealt and written != 6:
        raise EquityError(f"with a community card each seat has 6 cards, not {written}")
    needed = dead + (7 * seats if written == 7 else 6 * seats + 1)
    if needed > DECK:
        raise EquityError(
            f"{seats} seats and {dead} dead cards need {needed} cards, and the deck has {DECK}"
        )
    is_short = needs_community_card(DECK - dead - 6 * seats, seats, rules)
    return is_short and written < 7 and not is_dealt


def _cards_not_named(hands: list[_Hand], gone: Pattern, shared: int) -> int:
    """Refuses a card that is named twice."""
    holders = [(hand.label, hand.named) for hand in hands]
    holders += [("the dead cards", cards) for cards in gone if is_named(cards)]
    holders.append(("the community card", shared))
    check_distinct((holder, cards_in(cards)) for holder, cards in holders)
    return ANY & ~sum(cards for _, cards in holders)


def _dead_ranges(gone: Pattern, deck: int) -> Iterator[tuple[str, _native.Holdings]]:
    """A dead card that is partly known, such as a king, is a range that no seat plays."""
    for cards in gone:
        if cards != ANY and not is_named(cards):
            label = f"the dead {spell_card(cards)}"
            if not cards & deck:
                raise RangeError(f"{label} cannot be dealt: every such card is named")
            yield label, any_of(cards & deck, 1, seats=0)


def _seat(hand: _Hand, listed: int, written: int, own_cards: int, deck: int) -> Seat:
    """Each of the `listed` holdings stands for every way to fill its wholly unknown places."""
    unknown = written - len(hand.places)
    left = deck.bit_count() + hand.named.bit_count() - len(hand.places)
    hole_orders = 1 if 0 in hand.places else 2  # unknown hole cards count once for both orders
    return Seat(
        reading=", ".join(map(str, hand.terms)) or "x",
        holdings=listed * perm(left, unknown) // hole_orders,
        orders=perm(own_cards - len(hand.places), unknown) // hole_orders,
    )


def _named_cards(terms: Sequence[Term]) -> int:
    """The cards that a seat is sure to hold."""
    named = [sum(filter(is_named, term.pattern)) for term in terms if term.weight]
    return reduce(and_, named) if named else 0


def _constrained_places(terms: Sequence[Term]) -> list[int]:
    """The two hole cards go together."""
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


def _holdings(seat: int, hand: _Hand, deck: int) -> _native.Holdings | None:
    """What a seat may hold besides its named cards. None if it has only those and unknown ones."""
    if _is_plain(hand.terms, hand.places):
        return None
    from .holdings import expand

    with about(hand.label):
        cards, weights = expand(hand.terms, hand.places, deck | hand.named)
        if not len(cards):
            raise RangeError("the range is empty: no holding fits it with the cards that are left")
    return _native.Holdings(1 << seat, cards ^ hand.named, weights / weights.max())
