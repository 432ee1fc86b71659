"""The dealer, whom a Hand asks for all that the rules cannot know, and the one who shuffles."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from hashlib import shake_128
from struct import Struct
from typing import TYPE_CHECKING

from ..cards import DECK, Card, KnownCards
from . import boards
from .pots import called_chips, house_rake
from .showdown import Score, show_or_muck

if TYPE_CHECKING:
    from .hand import Hand

_SORT_KEYS = Struct(f"<{DECK}q")


class OutOfCards(Exception):
    """A dealer's record ends here. The hand stops where it is: not over, and nobody's turn."""


class Dealer(ABC):
    """A dealer keeps no state, so copies of a hand share one. By default it follows the rules."""

    __slots__ = ()

    @abstractmethod
    def deal(self, hand: Hand, seat: int, street: int) -> KnownCards:
        """All of a seat's cards, up to and with that street's."""

    @abstractmethod
    def community(self, hand: Hand) -> Card: ...

    def opener(self, hand: Hand) -> int:
        return boards.opener(hand.rules, hand.street, hand.cards, hand.live)

    def showdown(self, hand: Hand, scores: Mapping[int, Score]) -> Sequence[tuple[int, bool]]:
        """Each seat still in, in turn, and whether it shows."""
        first = hand.first_to_show
        order = boards.clockwise(list(hand.live), self.opener(hand) if first is None else first)
        if first is None:  # an all-in ended the betting early
            return [(seat, True) for seat in order]
        return show_or_muck(order, scores, called_chips(hand.put_in))

    def rake(self, hand: Hand, pots: list[int]) -> Sequence[int]:
        return house_rake(hand.rules, pots)


def shuffled(key: bytes) -> list[Card]:
    """The deck in order of hashed numbers: the same everywhere, and unrelated for near keys."""
    numbers = _SORT_KEYS.unpack(shake_128(key).digest(_SORT_KEYS.size))
    return sorted(range(DECK), key=numbers.__getitem__)


class ShuffledDealer(Dealer):
    """Sets cards aside for each seat at the start, so that a seat's cards do not depend on who
    folds. Where the deck is too short for that, it deals from what others did not need."""

    __slots__ = ("_community", "_deck", "_plan", "_planned_for_all")

    def __init__(
        self,
        key: bytes,
        seats: int,
        fixed: Sequence[KnownCards] = (),
        community: Card | None = None,
    ) -> None:
        """`fixed` is each seat's first cards, where None leaves one to the shuffle."""
        self._deck = shuffled(key)
        self._community = community
        plan: list[Card | None] = [*self._deck, None, None, None, None]
        if fixed or community is not None:
            plan = self._around(fixed, seats)
        self._plan = [tuple(plan[seat : 7 * seats : seats]) for seat in range(seats)]
        self._planned_for_all = plan.index(None) // seats

    def _around(self, fixed: Sequence[KnownCards], seats: int) -> list[Card | None]:
        """The cards street by street, with the shuffle filling the gaps for as long as it lasts."""
        plan: list[Card | None] = [None] * (7 * seats)
        for seat, cards in enumerate(fixed):
            plan[seat : len(cards) * seats : seats] = cards
        reserved = {*plan, self._community}
        self._deck.sort(key=reserved.__contains__)  # a fixed card is the last resort as a spare
        stock = (card for card in self._deck if card not in reserved)
        return [*(next(stock, None) if card is None else card for card in plan), None]

    def deal(self, hand: Hand, seat: int, street: int) -> KnownCards:
        if street <= self._planned_for_all:
            return self._plan[seat][:street]
        held = hand.cards[seat]
        for card in self._plan[seat][len(held) : street]:
            undealt = [spare for spare in self._undealt(hand) if spare not in held]
            held += (card if card in undealt else self._least_missed(hand, street, undealt),)
        return held

    def community(self, hand: Hand) -> Card:
        undealt = self._undealt(hand)
        return next((card for card in undealt if card == self._community), undealt[0])

    def _undealt(self, hand: Hand) -> list[Card]:
        dealt = {card for cards in hand.cards for card in cards}
        return [card for card in self._deck if card not in dealt]

    def _least_missed(self, hand: Hand, street: int, undealt: list[Card]) -> Card:
        """One that nobody in the hand is due, or else the one that is due last."""
        need = {due: 7 - at for seat in hand.live for at, due in enumerate(self._plan[seat])}
        need[self._community] = 2 if street < 7 else 0
        return min(undealt, key=lambda card: need.get(card, 0))
