"""Sets of cards, stored as ints in which bit n stands for card n."""

from collections.abc import Iterator

from ..cards import DECK, RANKS, SUITS, Card

ANY = (1 << DECK) - 1
OF_RANK = tuple(0b1111 << len(SUITS) * rank for rank in range(len(RANKS)))
OF_SUIT = tuple(ANY // 0b1111 << suit for suit in range(len(SUITS)))


def cards_in(cards: int) -> Iterator[Card]:
    """Yields the cards in a set, the lowest first."""
    while cards:
        yield (cards & -cards).bit_length() - 1
        cards &= cards - 1


def is_named(cards: int) -> bool:
    """Returns whether a set holds exactly one card, such as `Kh` but not `K`."""
    return cards.bit_count() == 1


def set_of(card: Card | None) -> int:
    """Returns the set that holds just `card`, or every card if `card` is None."""
    return ANY if card is None else 1 << card
