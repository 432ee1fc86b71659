"""Converts a `Question` into a `Spot`, which is the input of the C kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, perm
from typing import TYPE_CHECKING

from .._native.equity import Holdings, Spot
from ..cards import DECK, check_distinct, parse_card
from ..errors import EquityError, RangeError
from ..games import game_code
from ..ranges.card_sets import ANY, cards_in, is_named
from ..ranges.patterns import Pattern, spell_card
from ..ranges.reading import Seat
from ..table.rules import Rules, needs_community_card
from .question import Question

if TYPE_CHECKING:
    from ..ranges.holdings import Listing

MOST_BY_HOLDING = 200_000


def build(question: Question, by_next_card: bool, by_holding: bool) -> tuple[Spot, list[Seat]]:
    """Builds the `Spot` that the C kernels count or sample, from a parsed question.

    Each card is either named, part of a range, or drawn at random. Returns the spot, and the
    question's seats with their holdings listed.
    """
    rules, hands, dead, community, folded = question
    shared = 0 if community is None else 1 << parse_card(community, "community")
    written = _cards_written(hands) or (6 if shared else 3)
    gone = len(dead) + sum([hand.reading.written for hand in folded])
    draws_community = _draws_community(rules, len(hands), written, gone, bool(shared))
    own_cards = 6 if draws_community or shared else 7
    if by_next_card and (written == 7 or shared):
        raise EquityError("there is no next card on seventh street")
    deck = _cards_not_named([*hands, *folded], dead, shared)

    seats = [_listed(hand, written, own_cards, deck, by_holding) for hand in hands]
    ranges = [*_ranges(question, seats, deck, by_holding)]
    if draws_community:
        ranges.append(any_of(deck, 1, (1 << len(hands)) - 1, "the community card"))
    next_card = None
    if by_next_card:
        next_card = "community" if draws_community and written == 6 else "drawn"
    named = tuple([seat.reading.named | shared for seat in seats])
    # Wholly unknown cards are drawn in the same way as the cards still to come.
    draws = tuple([own_cards - len(seat.reading.places) for seat in seats])
    spot = Spot(game_code(rules.game), deck, named, draws, tuple(ranges), next_card, by_holding)
    return spot, seats


def among(spot: Spot, rivals: Sequence[int]) -> Spot:
    """Returns the spot for a side pot among `rivals`. Other seats' cards stay out of the deck."""

    def renumbered(part: Holdings) -> Holdings:
        seats = sum(1 << new for new, seat in enumerate(rivals) if part.seats >> seat & 1)
        return part._replace(seats=seats)

    return spot._replace(
        named=tuple(spot.named[seat] for seat in rivals),
        draws=tuple(spot.draws[seat] for seat in rivals),
        ranges=tuple(map(renumbered, spot.ranges)),
    ).without_breakdowns()


def any_of(cards: int, count: int, seats: int, label: str) -> Holdings:
    """Returns the range of all combinations of `count` cards from the set `cards`."""
    import numpy as np

    sets = map(sum, combinations([1 << card for card in cards_in(cards)], count))
    size = comb(cards.bit_count(), count)
    return Holdings(label, seats, np.fromiter(sets, np.int64, size), np.ones(size))


def _cards_written(hands: Sequence[Seat]) -> int:
    """Returns how many cards are written for each seat, or 0 if every hand is wholly unknown."""
    written = {hand.reading.written: hand for hand in hands if hand.reading.written}
    if len(written) > 1:
        counts = " but ".join(f"{hand.label} has {count}" for count, hand in written.items())
        raise RangeError(f"write the same number of cards for each seat, x if unknown: {counts}")
    return min(written, default=0)


def _draws_community(rules: Rules, seats: int, written: int, dead: int, is_dealt: bool) -> bool:
    """Whether a community card is still to be drawn. Raises if the spot cannot be dealt."""
    if is_dealt and written != 6:
        raise EquityError(f"with a community card each seat has 6 cards, not {written}")
    needed = dead + (7 * seats if written == 7 else 6 * seats + 1)
    if needed > DECK:
        raise EquityError(
            f"{seats} seats and {dead} dead cards need {needed} cards, and the deck has {DECK}"
        )
    is_short = needs_community_card(DECK - dead - 6 * seats, seats, rules)
    return is_short and written < 7 and not is_dealt


def _cards_not_named(hands: Sequence[Seat], dead: Pattern, shared: int) -> int:
    """Returns the set of cards that nobody has named. Raises if a card is named twice."""
    named = [*[hand.reading.named for hand in hands], *filter(is_named, dead), shared]
    if sum(named).bit_count() != sum(map(int.bit_count, named)):  # adding a repeat carries a bit
        holders = [hand.label for hand in hands]
        holders += [*["the dead cards"] * (len(named) - len(hands) - 1), "the community card"]
        check_distinct(zip(holders, map(cards_in, named), strict=True))
    return ANY & ~sum(named)


def _listed(hand: Seat, written: int, own_cards: int, deck: int, by_holding: bool) -> Seat:
    """Lists and counts the holdings that the deck leaves a seat."""
    if by_holding and hand.reading.written:
        hand = hand._replace(reading=hand.reading.with_hole())
    reading, listing = hand.reading, hand.listed_in(deck)
    listed = 1 if listing is None else len(listing.cards)
    if by_holding and listed > MOST_BY_HOLDING:
        raise RangeError(
            f"{hand.label}: by_holding can list up to {MOST_BY_HOLDING:,} holdings, not {listed:,}"
        )
    # Each listed holding stands for every way to fill the places that are wholly unknown.
    unknown = written - len(reading.places)
    left = deck.bit_count() + reading.named.bit_count() - len(reading.places)
    hole_orders = 1 if 0 in reading.places else 2  # unknown hole cards count once for both orders
    holdings = listed * perm(left, unknown) // hole_orders
    orders = perm(own_cards - len(reading.places), unknown) // hole_orders
    return Seat(hand.number, hand.given, reading, listing, holdings, orders)


def _ranges(
    question: Question, seats: list[Seat], deck: int, by_holding: bool
) -> Iterator[Holdings]:
    """Yields a range for each seat, folded hand or dead card that is only partly known."""

    def beyond_named(players: int, seat: Seat, listing: Listing) -> Holdings:
        heaviest, named = listing.weights.max(), seat.reading.named  # large arrays are not copied
        weights = listing.weights if heaviest == 1 else listing.weights / heaviest
        return Holdings(
            seat.label, players, listing.cards ^ named if named else listing.cards, weights
        )

    for index, seat in enumerate(seats):
        if seat.listing and len(seat.reading.places) > seat.reading.named.bit_count():
            part = beyond_named(1 << index, seat, seat.listing)
            yield part.merged()._replace(by_holding=True) if by_holding else part
    for seat in question.folded:
        if listing := seat.listed_in(deck):
            yield beyond_named(0, seat, listing)
    for gone in question.dead:
        if gone != ANY and not is_named(gone):
            label = f"the dead {spell_card(gone)}"
            if not gone & deck:
                raise RangeError(f"{label} cannot be dealt: every such card is named")
            yield any_of(gone & deck, 1, 0, label)
