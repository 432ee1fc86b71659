"""A point in a played hand, as a question for `equity`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..cards import STREETS, Card, KnownCards, face_down
from ..table import Action, Rules, View
from ..table.machine import BaseHand


class Position(NamedTuple):
    rules: Rules
    cards: Sequence[KnownCards]  # by seat, with None for a card dealt but not known
    contenders: Sequence[int]
    community: Card | None

    def hands(self) -> list[KnownCards]:
        """The contenders' cards. One who is still owed this street's has them as unknown."""
        held = [self.cards[seat] for seat in self.contenders]
        written = max(STREETS.start, *map(len, held))
        return [cards + (None,) * (written - len(cards)) for cards in held]

    def dead(self) -> list[Card | None]:
        """Those that are not known tell nothing, but they do shorten the deck."""
        out = (cards for seat, cards in enumerate(self.cards) if seat not in self.contenders)
        return [card for cards in out for card in cards]


def now(hand: BaseHand | View) -> Position:
    mucked = [seat for seat, shown in hand.showdown if shown is None]
    contenders = [seat for seat in hand.live if seat not in mucked] or mucked[-1:]
    return Position(hand.rules, _known(hand), contenders, hand.community)


def by_street(hand: BaseHand | View) -> Iterator[tuple[int, Position]]:
    """As each whole street was dealt. Of a hand folded by then, only the up cards are known."""
    cards = _known(hand)
    folded_on = {seat: street for street, seat, action, _ in hand.moves if action is Action.FOLD}
    last = min(len(cards[seat]) for seat in hand.live) + (hand.community is not None)
    for street in range(STREETS.start, last + 1):
        contenders = [seat for seat in range(len(cards)) if folded_on.get(seat, street) >= street]
        then = [
            held[:street] if seat in contenders else face_down(hand.up_cards[seat], len(held))
            for seat, held in enumerate(cards)
        ]
        community = hand.community if street == STREETS[-1] else None
        yield street, Position(hand.rules, then, contenders, community)


def _known(hand: BaseHand | View) -> Sequence[KnownCards]:
    return hand.known_cards if isinstance(hand, View) else hand.cards
