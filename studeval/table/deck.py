"""The deck: how it is shuffled, and which seat gets which card."""

from collections.abc import Sequence
from hashlib import shake_128
from struct import Struct
from typing import NamedTuple

from ..cards import DECK, MOST_CARDS, STREETS, Card, KnownCards, known
from ..errors import TableError

_SORT_KEYS = Struct(f"<{DECK}q")


def shuffled(key: bytes) -> list[Card]:
    """Returns the 52 cards, shuffled by sorting them on numbers hashed from `key`.

    The hash makes the order the same on every platform, and unrelated for similar keys.
    """
    numbers = _SORT_KEYS.unpack(shake_128(key).digest(_SORT_KEYS.size))
    return sorted(range(DECK), key=numbers.__getitem__)


class CardSource:
    """Where a `Hand` gets its cards: a `Deck`, or the record of a hand that is being replayed.

    A source never changes, so the copies of a hand share one. This is not an ABC, because every
    new hand calls `isinstance` on it, and that is slower for an ABC.
    """

    __slots__ = ()

    def deal(self, cards: list[KnownCards], live: Sequence[int], street: int) -> None:
        """Adds each live seat's cards for `street` to `cards`, in place."""
        raise NotImplementedError

    def community(self, cards: Sequence[KnownCards]) -> Card | None:
        """Returns the community card, given the `cards` dealt so far, or None if it is unknown."""
        raise NotImplementedError


class DeckParts(NamedTuple):
    """All that decides what a `Deck` deals."""

    order: Sequence[Card]  # every card, in the order that spare ones are taken
    set_aside: Sequence[KnownCards]  # seven for each seat, with None where it takes a spare
    community: Card | None  # only if it was fixed


class Deck(CardSource):
    """A shuffled deck, with seven cards set aside for each seat before the deal.

    Setting them aside means that a seat's cards do not depend on who folds. With eight seats, or
    many fixed cards, there are too few for every seat to get seven. A seat that runs out then takes
    spare cards, which are those that other seats did not need.
    """

    __slots__ = ("_community", "_order", "_set_aside", "_whole_streets")

    _set_aside: Sequence[KnownCards]

    def __init__(
        self,
        order: Sequence[Card],
        seats: int,
        fixed: Sequence[KnownCards] = (),
        community: Card | None = None,
    ) -> None:
        """`fixed` gives each seat's first cards. A None among them is drawn from `order`."""
        self._community = community
        # Card n of seat s is at place n * seats + s, as if they were dealt round the table.
        places: list[Card | None] = [None] * (MOST_CARDS * seats)
        if fixed or community is not None:
            for seat, cards in enumerate(fixed):
                places[seat : len(cards) * seats : seats] = cards
            reserved = {*places, community}
            stock = (card for card in order if card not in reserved)
            places = [next(stock, None) if card is None else card for card in places]
            order = sorted(order, key=reserved.__contains__)  # a fixed card is the last spare
        else:
            places[:DECK] = order[: len(places)]
        self._order = order
        self._set_aside = [tuple(places[seat::seats]) for seat in range(seats)]
        self._whole_streets = places.index(None) // seats if None in places else MOST_CARDS

    def parts(self) -> DeckParts:
        return DeckParts(self._order, self._set_aside, self._community)

    @classmethod
    def from_parts(cls, parts: DeckParts) -> "Deck":
        """Returns a deck that deals the same cards as the one that `parts` came from."""
        deck = object.__new__(cls)
        deck._order, deck._set_aside, deck._community = parts
        deck._whole_streets = min((*cards, None).index(None) for cards in parts.set_aside)
        return deck

    def deal(self, cards: list[KnownCards], live: Sequence[int], street: int) -> None:
        if street <= self._whole_streets:
            for seat in live:
                cards[seat] = self._set_aside[seat][:street]
            return
        for seat in live:
            for due in self._set_aside[seat][len(cards[seat]) : street]:
                undealt = self._undealt(cards)
                cards[seat] += (due if due in undealt else self._spare(undealt, live, street),)

    def community(self, cards: Sequence[KnownCards]) -> Card:
        undealt = self._undealt(cards)
        return next((card for card in undealt if card == self._community), undealt[0])

    def set_aside_order(self) -> list[Card | None]:
        """Returns the cards by their place in the deck, with None where no seat is due a card."""
        places = [card for cards in zip(*self._set_aside, strict=True) for card in cards]
        if len(places) > DECK and (None in places[:DECK] or self._community is not None):
            raise TableError(
                "with eight seats, a compiled hand cannot keep a fixed community card, or a "
                "seventh card for seats 4 to 7 that was fixed or came from another seat: pass "
                "the hand after that card has been dealt"
            )
        return (places + [None] * DECK)[:DECK]

    def _undealt(self, cards: Sequence[KnownCards]) -> list[Card]:
        dealt = {card for held in cards for card in held}
        return [card for card in self._order if card not in dealt]

    def _spare(self, undealt: list[Card], live: Sequence[int], street: int) -> Card:
        """Returns a card that is set aside for no live seat, or else the one needed latest."""
        never = MOST_CARDS + 1
        due_on = {card: due for seat in live for due, card in enumerate(self._set_aside[seat], 1)}
        # Before seventh street, take a seat's seventh card sooner than a fixed community card.
        due_on[self._community] = 6 if street < 7 else never
        return max(undealt, key=lambda card: due_on.get(card, never))


def places_dealt(
    cards: Sequence[KnownCards], live: Sequence[int], has_community: bool
) -> tuple[list[list[int]], list[int]]:
    """Returns the places in the deck of each seat's cards, and of the community card if any."""
    deck = Deck(range(DECK), len(cards))
    places: list[KnownCards] = [()] * len(cards)
    for street in range(STREETS.start, max(map(len, cards)) + 1):
        dealt_in = [seat for seat, held in enumerate(cards) if len(held) >= street or seat in live]
        deck.deal(places, dealt_in, street)
    shared = [deck.community(places)] if has_community else []
    # In a LiveHand, some seats may still be waiting for this street's card.
    return [known(at[: len(held)]) for at, held in zip(places, cards, strict=True)], shared
