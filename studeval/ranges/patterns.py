"""Parses and formats cards that are only partly known, such as `K`, `Lh` or `[2,4-6]`."""

import re
from functools import lru_cache
from itertools import groupby
from typing import TypeAlias

from .._util.checks import shortened
from ..cards import (
    NAMES,
    RANKS,
    SEPARATORS,
    SUITS,
    KnownCardsLike,
    card_items,
    format_cards,
    plain_spelling,
)
from ..errors import RangeError
from ..games import row_of
from . import habits
from .card_sets import ANY, OF_RANK, OF_SUIT, is_named

Pattern: TypeAlias = tuple[int, ...]  # for each card written, the set of cards that it may be

USE_SPACES = "in a range, separate cards with spaces, not with commas or square brackets"

_EXPECTED = "expected a rank, a suit, x (any card), L (A to 8), W (A to 5) or N (9 to K)"
_HINTS = {**dict.fromkeys(",[]", USE_SPACES), "-": "write cards without dashes, as in (A2)3"}
_LONGEST_DEAD = 1000  # characters
_ACE_HIGH = RANKS.lower()
_ACE_LOW = "a" + _ACE_HIGH[:-1]
_RANK = "[2-9tjqka]"
_CARD = re.compile(
    rf"(?P<ranks>{_RANK}|\$?[lwn]|\[[^\[\]]*\])(?P<suit>[cdhs])?|(?P<any_rank>[cdhs])|x|\*|\?\?"
)
_SPAN = re.compile(rf"\s*({_RANK})\s*(?:-\s*({_RANK})\s*)?")
_CLASSES = {"l": "a,2-8", "w": "a,2-5", "n": "9-k"}
_BRACKET_OF_CARDS = re.compile(r"\[(?![^\[\]]*-)")  # one that holds no span
_LIST_OF_RANKS = re.compile(rf"\[\s*{_RANK}\s*(?:,\s*{_RANK}\s*)+\]")


def parse_dead(dead: KnownCardsLike, game: str) -> Pattern:
    """Parses dead cards. They are a list, not a range, so commas and brackets may separate them."""
    if dead is None or (type(dead) is str and not dead):
        return ()
    items = card_items(dead)
    text = " ".join(item if isinstance(item, str) else format_cards([item]) for item in items)
    if len(text) > _LONGEST_DEAD:
        raise RangeError(f"dead cards may have at most {_LONGEST_DEAD:,} characters")
    habits.check_dead(text)
    text = plain_spelling(text)
    if ranks := _LIST_OF_RANKS.search(text):
        raise RangeError(f"{shortened(ranks[0])} may be one card or several: drop the brackets")
    return parse_pattern(_BRACKET_OF_CARDS.sub(" ", text), game, SEPARATORS)


def is_one_card(text: str) -> bool:
    """Whether `text`, which must be in `plain_spelling`, describes exactly one card."""
    return bool(_CARD.fullmatch(text.strip()))


def parse_pattern(text: str, game: str, separators: str = r"\s") -> Pattern:
    """Parses `text`, which must be in `plain_spelling`, into a set of possible cards per place."""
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
            hint = _HINTS.get(text[position], _EXPECTED)
            raise RangeError(f"cannot read {shortened(text[position:])}: {hint}")
    return tuple(pattern)


@lru_cache
def _ranks(text: str, game: str) -> int:
    cards = 0
    for item in _CLASSES.get(text.lstrip("$"), text.strip("[]")).split(","):
        span = _SPAN.fullmatch(item)
        if not span:
            raise RangeError(
                f"{shortened(text)} is not a span or list of ranks, such as [A-5] or [2,4,6]; "
                + USE_SPACES
            )
        cards |= sum(OF_RANK[_ACE_HIGH.index(rank)] for rank in _span(game, *span.groups(span[1])))
    return cards


def _span(game: str, first: str, last: str) -> str:
    """Returns the ranks from `first` to `last`.

    [A-5] has the ace low in every game. [9-A] has it high, but is ambiguous where the game's ace is
    low. [5-A] and [A-9] have it where the game does, and are ambiguous if that may be either.
    """
    if (first == "a") == (last == "a"):
        return _between(_ACE_HIGH, first, last)
    low, high = _between(_ACE_LOW, first, last), _between(_ACE_HIGH, first, last)
    is_small = "9" not in low  # the other end is eight or lower
    if first == "a" and is_small:
        return low
    ace = row_of(game).ace
    if last == "a" and not is_small:
        if ace != "low":
            return high
    elif ace != "either":
        return low if ace == "low" else high
    raise RangeError(
        f"in {game}, [{_run(first + last)}] is unclear: write [A,{_run(low[1:])}] for the ace low, "
        f"or [{_run(high[:-1])},A] for the ace high"
    )


def _between(ranks: str, one: str, other: str) -> str:
    start, end = sorted(map(ranks.index, (one, other)))
    return ranks[start : end + 1]


def _run(ranks: str) -> str:
    """Formats consecutive ranks as a span, such as `2-8`."""
    return (f"{ranks[0]}-{ranks[-1]}" if len(ranks) > 1 else ranks).upper()


def pairs_between(first: str, last: str, game: str) -> int:
    """Returns the cards in a span of pairs, such as `TT-QQ`. Aces are the best pair."""
    if first == "a" and last in "345678" and row_of(game).ace != "high":
        raise RangeError(
            f"in {game}, AA-{last * 2} is unclear: write ({last * 2}+) for that pair or better, or "
            f"([A-{last}][A-{last}]):pair for the ace low"
        )
    return sum(OF_RANK[_ACE_HIGH.index(rank)] for rank in _between(_ACE_HIGH, first, last))


@lru_cache(1024)
def spell_card(cards: int) -> str:
    """Formats a set of cards in notation that means the same in every game, such as `[A-8]h`."""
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
