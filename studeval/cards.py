"""Parses and formats cards, and says which cards are dealt face down.

A card is `rank * 4 + suit`: 0 is 2c and 51 is As.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex, TypeAlias

from ._fast import plain_cards, set_letters
from ._util.checks import as_int, in_any_order, shortened
from .errors import CardError

Card: TypeAlias = int
Cards: TypeAlias = tuple[Card, ...]
KnownCards: TypeAlias = tuple[Card | None, ...]  # None is a card that is there but not seen
CardsLike: TypeAlias = str | SupportsIndex | Iterable[str | SupportsIndex]
KnownCardsLike: TypeAlias = CardsLike | Iterable[str | SupportsIndex | None] | None

MOST_SEATS = 8
RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK = 52
MOST_CARDS = 7  # the most cards that one seat is dealt
STREETS = range(3, MOST_CARDS + 1)  # each is named for the cards that a seat has by then
NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
_PLAIN_SYMBOLS = "♣♦♥♠♧♢♡♤"
SUIT_SYMBOLS = f"{_PLAIN_SYMBOLS}❤"
UNKNOWN = "??"
UP = slice(2, 6)  # which of a seat's cards, in the order dealt, are face up
MOST_UP = UP.stop - UP.start
DOWN_CARDS = MOST_CARDS - MOST_UP
SEPARATORS = r"""\s,;/|\[\](){}'\""""

_BY_NAME = {name.lower(): card for card, name in enumerate(NAMES)}
# The last two characters, which are dropped, choose between text and emoji.
_SYMBOLS = str.maketrans(SUIT_SYMBOLS, f"{SUITS * 2}h", "\ufe0e\ufe0f")
# The space in `A ♠`, which is how treys and deuces print a card.
BEFORE_A_SYMBOL = re.compile(rf"(?<=[0{RANKS}])\s+(?=[{SUIT_SYMBOLS}])", re.IGNORECASE)
_WORD = re.compile(f"[^{SEPARATORS}]{{1,2}}")

for _rank, _letter in enumerate(RANKS):
    set_letters(_letter + _letter.lower(), _rank, -1)
for _suit, _letter in enumerate(SUITS):
    set_letters(_letter + _letter.upper() + _PLAIN_SYMBOLS[_suit :: len(SUITS)], -1, _suit)
set_letters(_WORD.sub("", bytes(range(128)).decode()), -1, -1)


def plain_spelling(text: str) -> str:
    """Normalises card text: lower case, letters for suit symbols, and `t` for 10."""
    return text.translate(_SYMBOLS).lower().replace("10", "t")


def count_words(text: str) -> int:
    """Returns how many cards the text would be read as, without checking that they are cards."""
    return sum(1 for _ in _words(text))


def rank_of(card: Card) -> int:
    """Returns a card's rank, from 0 for a deuce to 12 for an ace."""
    return card >> 2


def suit_of(card: Card) -> int:
    """Returns a card's suit: 0 to 3 for clubs, diamonds, hearts and spades."""
    return card & 3


def ace_low(card: Card) -> int:
    """Returns a sort key that puts aces below deuces."""
    return (card + len(SUITS)) % DECK


def is_up(place: int) -> bool:
    """Whether the card at this index of a seat's cards is dealt face up."""
    return UP.start <= place < UP.stop


def down_cards(cards: KnownCards) -> KnownCards:
    """Returns a seat's hole cards, and its seventh card if it has one."""
    return cards[: UP.start] + cards[UP.stop :]


def face_down(up_cards: KnownCards, count: int) -> KnownCards:
    """Returns a seat's `count` cards as opponents see them, with None for each down card."""
    return ((None,) * UP.start + up_cards + (None,))[:count]


def known(cards: Iterable[Card | None]) -> list[Card]:
    """Returns the cards that are not None."""
    return [card for card in cards if card is not None]


def card_items(cards: Any) -> Iterable[Any]:
    """Returns a cards argument as an iterable, wrapping a single string or int in a list."""
    if isinstance(cards, str) or not isinstance(cards, Iterable) or getattr(cards, "ndim", 1) == 0:
        return [cards]
    return in_any_order(cards, "cards")


def parse_cards(cards: CardsLike) -> Cards:
    """Parses text, ints or card names into a tuple of distinct cards.

    A card is `rank * 4 + suit`, with ranks 23456789TJQKA and suits cdhs: 0 is 2c and 51 is As.
    An unreadable or repeated card raises `CardError`.

    >>> parse_cards("As 10h 2c")
    (51, 34, 0)
    """
    if plain := plain_cards(cards):
        return tuple(plain)
    parsed: list[Card] = []
    for item in card_items(cards):
        for card in _read_text(item) if isinstance(item, str) else [_read_int(item)]:
            if card in parsed:
                raise CardError(f"duplicate card {NAMES[card]}")
            parsed.append(card)
    return tuple(parsed)


def parse_dealt(cards: KnownCardsLike) -> KnownCards:
    """Parses a seat's cards in the order dealt. None or `??` is a card that was not seen."""
    if plain := plain_cards(cards):
        return tuple(plain)
    if isinstance(cards, set | frozenset) and len(cards) > 1:
        raise TypeError("cards in the order dealt cannot be a set, which has no order")
    dealt: list[Card | None] = []
    for item in card_items(cards):
        if isinstance(item, str):
            for index, part in enumerate(item.split(UNKNOWN, DECK)):
                dealt += [None] if index else []
                dealt += parse_cards(part) if part else ()
        else:
            dealt.append(None if item is None else _read_int(item))
        if len(dealt) > DECK:
            raise CardError("there are more cards than the deck has")
    parse_cards(known(dealt))  # raises if a card is repeated
    return tuple(dealt)


def parse_card(card: CardsLike, role: str = "a card") -> Card:
    cards = parse_cards(card)
    if len(cards) != 1:
        raise CardError(f"{role} must be one card, not {len(cards)}")
    return cards[0]


def format_cards(cards: KnownCardsLike, separator: str = "") -> str:
    """Formats cards as text, such as `As2d`. None, an unseen card, is written `??`.

    >>> format_cards([51, None, 0], " ")
    'As ?? 2c'
    """
    names: list[str] = []
    for item in card_items(cards):
        names += [UNKNOWN] if item is None else [NAMES[card] for card in parse_cards([item])]
    return separator.join(names)


def check_distinct(holders: Iterable[tuple[str, Iterable[Card | None]]]) -> None:
    """Raises `CardError` if a card appears twice among these (holder's name, cards) pairs."""
    seen: dict[Card, str] = {}
    for holder, cards in holders:
        for card in cards:
            if card in seen:
                raise CardError(f"duplicate card {NAMES[card]}: in {seen[card]} and in {holder}")
            if card is not None:
                seen[card] = holder


def _words(text: str) -> Iterator[re.Match[str]]:
    return _WORD.finditer(plain_spelling(BEFORE_A_SYMBOL.sub("", text)))


def _read_text(text: str) -> Iterator[Card]:
    for match in _words(text):
        if (word := match[0]) not in _BY_NAME:
            where = f" in {shortened(text)}" if len(text) > 2 else ""
            advice = f"write a rank ({RANKS}) and a suit ({SUITS})"
            if word[0].upper() in RANKS and word[1:].upper() in ("", "-", *RANKS):
                advice = f"each card needs a suit, so {advice}"
            raise CardError(f"{word!r}{where} is not a card: {advice}")
        yield _BY_NAME[word]


def _read_int(item: SupportsIndex) -> Card:
    card = as_int(item)
    if card is None:
        raise TypeError(f"a card is an int or a name, not the {type(item).__name__} {item!r}")
    if not 0 <= card < DECK:
        raise CardError(f"card {card} is outside the deck, 0 to 51")
    return card
