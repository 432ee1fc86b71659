"""Sorts a question's cards into those that are named, those in ranges and those left to chance."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import comb, perm
from typing import TYPE_CHECKING, NamedTuple

from .._checks import about
from .._native import Holdings, Layout
from ..cards import DECK, CardsLike, KnownCardsLike, check_distinct, parse_card
from ..errors import EquityError, RangeError
from ..ranges.card_sets import ANY, cards_in, is_named
from ..ranges.patterns import Pattern, parse_dead, spell_card
from ..ranges.reading import Holder, Known, RangeLike, Reading, listing_of, read_hand
from ..table.rules import Rules, needs_community_card
from ..table.seats import by_seat

if TYPE_CHECKING:
    from ..ranges.holdings import Listing

MOST_BY_HOLDING = 200_000


class Question(NamedTuple):
    rules: Rules
    hands: Sequence[Holder]
    dead: Pattern
    community: CardsLike | None
    folded: Sequence[Holder] = ()  # ranges for cards that are dead


class Seat(NamedTuple):
    cards: Known | Reading
    listing: Listing | None
    holdings: int  # that the named cards leave possible
    orders: int  # how many (holding, run-out) pairs give one set of drawn cards


class Spot(NamedTuple):
    layout: Layout  # all that the kernels need
    seats: tuple[Seat, ...]
    range_names: tuple[Holder | str, ...]  # for messages
    community: bool

    def among(self, rivals: Sequence[int]) -> Spot:
        """The contest for a side pot. The other seats' cards are as dead as ever."""

        def seats(part: Holdings) -> int:
            return sum(1 << new for new, seat in enumerate(rivals) if part.seats >> seat & 1)

        layout = self.layout._replace(
            named=tuple(self.layout.named[seat] for seat in rivals),
            draws=tuple(self.layout.draws[seat] for seat in rivals),
            ranges=tuple(part._replace(seats=seats(part)) for part in self.layout.ranges),
        )
        return self._replace(
            layout=layout.undivided(), seats=tuple(self.seats[seat] for seat in rivals)
        )


def ask(
    hands: Iterable[RangeLike], dead: KnownCardsLike, rules: Rules, community: CardsLike | None
) -> Question:
    given = by_seat(hands, "hands")
    read_hands = [read_hand(seat, hand, rules.game) for seat, hand in enumerate(given)]
    with about("dead cards"):
        return Question(rules, read_hands, parse_dead(dead, rules.game), community)


def build(question: Question, by_next_card: bool, by_holding: bool) -> Spot:
    rules, hands, dead, community, folded = question
    shared = 0 if community is None else 1 << parse_card(community, "community")
    written = _cards_written(hands) or (6 if shared else 3)
    gone = len(dead) + sum([hand.cards.written for hand in folded])
    draws_community = _draws_community(rules, len(hands), written, gone, bool(shared))
    own_cards = 6 if draws_community or shared else 7
    if by_next_card and (written == 7 or shared):
        raise EquityError("there is no next card on seventh street")
    deck = _cards_not_named([*hands, *folded], dead, shared)

    seats = [_seat(hand, written, own_cards, deck, by_holding) for hand in hands]
    ranges = [*_ranges(question, seats, deck, by_holding)]
    if draws_community:
        ranges.append(("the community card", any_of(deck, 1, seats=(1 << len(hands)) - 1)))
    next_card = "community" if draws_community and written == 6 else "drawn"
    layout = Layout(
        rules.game,
        deck,
        tuple([seat.cards.named | shared for seat in seats]),
        # Wholly unknown cards are drawn like the cards to come.
        tuple([own_cards - len(seat.cards.places) for seat in seats]),
        tuple([part for _, part in ranges]),
        next_card if by_next_card else None,
        by_holding,
    )
    return Spot(layout, tuple(seats), tuple([name for name, _ in ranges]), own_cards == 6)


def any_of(cards: int, count: int, seats: int) -> Holdings:
    """A range of every `count` cards from a set."""
    import numpy as np

    sets = map(sum, combinations([1 << card for card in cards_in(cards)], count))
    size = comb(cards.bit_count(), count)
    return Holdings(seats, np.fromiter(sets, np.int64, size), np.ones(size))


def merged(part: Holdings) -> Holdings:
    """Holdings with the same cards in another order run out alike, so they can go as one."""
    import numpy as np

    if part.copies is not None:
        return part
    holdings, group, copies = np.unique(part.holdings, return_inverse=True, return_counts=True)
    return part._replace(holdings=holdings, weights=np.bincount(group, part.weights), copies=copies)


def _cards_written(hands: Sequence[Holder]) -> int:
    """How many each seat has, or 0 if every hand is wholly unknown."""
    written = {hand.cards.written: hand for hand in hands if hand.cards.written}
    if len(written) > 1:
        counts = " but ".join(f"{hand.label} has {count}" for count, hand in written.items())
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


def _cards_not_named(hands: Sequence[Holder], dead: Pattern, shared: int) -> int:
    """Refuses a card that is named twice."""
    named = [*[hand.cards.named for hand in hands], *filter(is_named, dead), shared]
    if sum(named).bit_count() != sum(map(int.bit_count, named)):  # a bit has carried
        holders = [hand.label for hand in hands]
        holders += [*["the dead cards"] * (len(named) - len(hands) - 1), "the community card"]
        check_distinct(zip(holders, map(cards_in, named), strict=True))
    return ANY & ~sum(named)


def _seat(hand: Holder, written: int, own_cards: int, deck: int, by_holding: bool) -> Seat:
    cards = hand.cards.listed() if by_holding and hand.cards.written else hand.cards
    listing = listing_of(hand, cards, deck) if isinstance(cards, Reading) else None
    listed = 1 if listing is None else len(listing.cards)
    if by_holding and listed > MOST_BY_HOLDING:
        raise RangeError(
            f"{hand.label}: by_holding lists up to {MOST_BY_HOLDING:,}, not {listed:,}"
        )
    # Each that is listed stands for every way to fill the places that are wholly unknown.
    unknown = written - len(cards.places)
    left = deck.bit_count() + cards.named.bit_count() - len(cards.places)
    hole_orders = 1 if 0 in cards.places else 2  # unknown hole cards count once for both orders
    holdings = listed * perm(left, unknown) // hole_orders
    return Seat(
        cards, listing, holdings, perm(own_cards - len(cards.places), unknown) // hole_orders
    )


def _ranges(
    question: Question, seats: list[Seat], deck: int, by_holding: bool
) -> Iterator[tuple[Holder | str, Holdings]]:
    """All that is neither named nor wholly unknown. A dead card is a range that no seat plays."""

    def beyond_named(players: int, cards: Known | Reading, listing: Listing) -> Holdings:
        return Holdings(
            players, listing.cards ^ cards.named, listing.weights / listing.weights.max()
        )

    for index, (cards, listing, _, _) in enumerate(seats):
        if listing and len(cards.places) > cards.named.bit_count():
            part = beyond_named(1 << index, cards, listing)
            yield question.hands[index], merged(part)._replace(is_own=True) if by_holding else part
    for hand in question.folded:
        if isinstance(hand.cards, Reading):
            yield hand, beyond_named(0, hand.cards, listing_of(hand, hand.cards, deck))
    for gone in question.dead:
        if gone != ANY and not is_named(gone):
            label = f"the dead {spell_card(gone)}"
            if not gone & deck:
                raise RangeError(f"{label} cannot be dealt: every such card is named")
            yield label, any_of(gone & deck, 1, seats=0)
