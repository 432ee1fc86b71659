"""Reads ranges as stud players write them. A set of cards is an int with bit n for card n."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from .._checks import shortened
from ..cards import (
    DECK,
    NAMES,
    RANKS,
    SEPARATORS,
    SUITS,
    Card,
    KnownCardsLike,
    card_items,
    format_cards,
    plain_spelling,
)
from ..errors import RangeError

Pattern: TypeAlias = tuple[int, ...]  # for each card written, the set of cards that it may be

MOST_CHARACTERS = 1_000_000
CONDITIONS = ("nopair", "pair", "suited")
ANY = (1 << DECK) - 1
OF_RANK = tuple(0b1111 << 4 * rank for rank in range(len(RANKS)))
OF_SUIT = tuple(ANY // 0b1111 << suit for suit in range(len(SUITS)))

_LIGHTEST, _HEAVIEST = 1e-9, 1e9
_ACE_HIGH = RANKS.lower()
_ACE_LOW = "a" + _ACE_HIGH[:-1]
_RANK = "[2-9tjqka]"
_CARD = re.compile(
    rf"(?P<ranks>{_RANK}|\$?[lwn]|\[[^\[\]]*\])(?P<suit>[cdhs])?|(?P<any_rank>[cdhs])|x|\*|\?\?"
)
_SPAN = re.compile(rf"\s*({_RANK})\s*(?:-\s*({_RANK})\s*)?")
_CLASSES = {"l": "a,2-8", "w": "a,2-5", "n": "9-k"}
_TERM = re.compile(r"(?:\[[^\[\]]*\]|\([^()]*\)|[^,])+")
_BRACKET_OF_CARDS = re.compile(r"\[(?![^\[\]]*-)")  # one that holds no span
_LIST_OF_RANKS = re.compile(rf"\[\s*{_RANK}\s*(?:,\s*{_RANK}\s*)+\]")
_NOT_PARTED = "in a range, commas and square brackets do not part cards"


class Term(NamedTuple):
    pattern: Pattern
    conditions: tuple[str, ...] = ()
    exceptions: tuple[Pattern, ...] = ()
    weight: float = 1.0

    def __str__(self) -> str:
        conditions = "".join(f":{condition}" for condition in self.conditions)
        exceptions = "".join(f" !{_spell(pattern)}" for pattern in self.exceptions)
        weight = "" if self.weight == 1 else f" @{self.weight:g}"
        return _spell(self.pattern) + conditions + exceptions + weight


def cards_in(cards: int) -> Iterator[Card]:
    while cards:
        yield (cards & -cards).bit_length() - 1
        cards &= cards - 1


def is_named(cards: int) -> bool:
    return cards.bit_count() == 1


def parse_range(text: str, game: str) -> tuple[Term, ...]:
    """The terms of one seat's hand. A wholly unknown hand has none."""
    if len(text) > MOST_CHARACTERS:
        raise RangeError(f"a range may have {MOST_CHARACTERS:,} characters, not {len(text):,}")
    if text.strip().lower() in ("x", "*", "??"):
        return ()
    parts = [part.strip() for part in _TERM.findall(text) if not part.isspace()]
    if not parts:
        raise RangeError("the range is empty")
    terms: list[Term] = []
    for number, part in enumerate(parts, 1):
        try:
            terms.append(_term(part, game, among_others=len(parts) > 1))
            if len(terms[-1].pattern) != len(terms[0].pattern):
                counts = len(terms[-1].pattern), len(terms[0].pattern)
                raise RangeError("it has {} cards, but the first term has {}".format(*counts))
        except RangeError as error:
            raise RangeError(f"term {number}, {shortened(part)}: {error}") from None
    return tuple(terms)


def parse_dead(dead: KnownCardsLike, game: str) -> Pattern:
    """Dead cards are a list, not a range, so commas and brackets may part them."""
    items = card_items(dead)
    text = " ".join(item if isinstance(item, str) else format_cards([item]) for item in items)
    if len(text) > 1000:
        raise RangeError(f"dead cards may have 1,000 characters, not {len(text):,}")
    text = plain_spelling(text)
    if ranks := _LIST_OF_RANKS.search(text):
        raise RangeError(f"{shortened(ranks[0])} may be one card or several: drop the brackets")
    return _cards(_BRACKET_OF_CARDS.sub(" ", text), game, SEPARATORS)


def _term(text: str, game: str, among_others: bool) -> Term:
    body, at, weight = text.partition("@")
    wanted, *unwanted = body.split("!")
    cards, *conditions = (part.strip().lower() for part in wanted.split(":"))
    pattern = _pattern(cards, game)
    if not 3 <= len(pattern) <= 7:
        hint = f"; {_NOT_PARTED}" if among_others and len(pattern) < 3 else ""
        raise RangeError(f"a hand has 3 to 7 cards, not {len(pattern)}{hint}")
    for condition in conditions:
        if condition not in CONDITIONS:
            listed = ", ".join(CONDITIONS)
            raise RangeError(f"the conditions are {listed}, not {shortened(condition)}")
    exceptions = tuple(_pattern(cards, game) for cards in unwanted)
    for exception in exceptions:
        if len(exception) != len(pattern):
            raise RangeError(f"it has {len(pattern)} cards, but {len(exception)} follow the '!'")
    return Term(pattern, tuple(conditions), exceptions, _weight(weight) if at else 1.0)


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        weight = -1
    if weight and not _LIGHTEST <= weight <= _HEAVIEST:
        raise RangeError(
            f"a weight comes last, and is 0 or a number from {_LIGHTEST:g} to {_HEAVIEST:g}, "
            f"not {shortened(text)}"
        )
    return weight


def _pattern(text: str, game: str) -> Pattern:
    text = plain_spelling(text).strip()
    if text.startswith("("):
        hole, closed, later = text[1:].partition(")")
        down = _cards(hole, game)
        if not closed or len(down) != 2:
            raise RangeError("parentheses go round the two down cards")
        pattern = down + _cards(later, game)
    else:
        pattern = _cards(text, game)
    named = [cards for cards in pattern[:8] if is_named(cards)]
    for cards in named:
        if named.count(cards) > 1:
            raise RangeError(f"duplicate card {spell_card(cards)}")
    return pattern


def _cards(text: str, game: str, separators: str = r"\s") -> Pattern:
    pattern = []
    position = 0
    while position < len(text):
        if card := _CARD.match(text, position):
            suit = card["suit"] or card["any_rank"]
            ranks = _ranks(card["ranks"], game) if card["ranks"] else ANY
            pattern.append(ranks & OF_SUIT[SUITS.index(suit)] if suit else ranks)
            position = card.end()
        elif re.match(f"[{separators}]", text[position]):
            position += 1
        else:
            hint = (
                _NOT_PARTED if text[position] in ",[]" else "expected a rank, a suit, L, W, N or x"
            )
            raise RangeError(f"cannot read {shortened(text[position:])}: {hint}")
    return tuple(pattern)


def _ranks(text: str, game: str) -> int:
    cards = 0
    for item in _CLASSES.get(text.lstrip("$"), text.strip("[]")).split(","):
        span = _SPAN.fullmatch(item)
        if not span:
            raise RangeError(
                f"{shortened(text)} is not a span or list of ranks, such as [A-5] or [2,4,6]; "
                + _NOT_PARTED
            )
        cards |= sum(OF_RANK[_ACE_HIGH.index(rank)] for rank in _span(game, *span.groups(span[1])))
    return cards


def _span(game: str, first: str, last: str) -> str:
    """The ranks from one to another. An ace is low or high as that game's players would mean it."""
    if (first == "a") == (last == "a"):
        return _between(_ACE_HIGH, first, last)
    low, high = _between(_ACE_LOW, first, last), _between(_ACE_HIGH, first, last)
    is_small = "9" not in low  # the other end is eight or lower
    if first == "a" and is_small:
        return low
    if last == "a" and not is_small:
        if game != "razz":
            return high
    elif game != "stud8":
        return low if game == "razz" else high
    raise RangeError(
        f"in {game}, [{_run(first + last)}] is unclear: write [A,{_run(low[1:])}] for the ace low, "
        f"or [{_run(high[:-1])},A] for the ace high"
    )


def _between(ranks: str, one: str, other: str) -> str:
    start, end = sorted(map(ranks.index, (one, other)))
    return ranks[start : end + 1]


def _run(ranks: str) -> str:
    return (f"{ranks[0]}-{ranks[-1]}" if len(ranks) > 1 else ranks).upper()


def _spell(pattern: Pattern) -> str:
    first, second, *later = map(spell_card, pattern)
    return f"({first} {second}) {' '.join(later)}"


def spell_card(cards: int) -> str:
    """Notation that leaves no doubt in any game of how a card was read, such as `[A-8]h`."""
    if is_named(cards):
        return NAMES[cards.bit_length() - 1]
    suits = "".join(name for name, suit in zip(SUITS, OF_SUIT, strict=True) if cards & suit)
    suit = suits if len(suits) == 1 else ""
    held = {name for name, rank in zip(RANKS, OF_RANK, strict=True) if cards & rank}
    if len(held) == len(RANKS):
        return suit or "x"
    if len(held) == 1:
        return held.pop()
    spans = []
    for ranks in ("A2345678", "9TJQK") if "2" in held else ("2345678", "9TJQK", "A"):
        spans += [_run("".join(run)) for inside, run in groupby(ranks, held.__contains__) if inside]
    return f"[{','.join(spans)}]{suit}"
