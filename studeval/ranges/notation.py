"""Parses the range notation into terms.

range = term, term, ...
term  = [{range}] cards and :conditions, in any order [!pattern ...] [@weight]
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._checks import shortened
from ..cards import MOST_CARDS, RANKS, STREETS, UP, plain_spelling
from ..errors import RangeError
from . import habits
from .card_sets import ANY, is_named
from .conditions import CONDITIONS
from .patterns import USE_SPACES, Pattern, is_one_card, parse_pattern, spell_card

MOST_CHARACTERS = 1_000_000
DEEPEST_GROUP = 8

_LIGHTEST, _HEAVIEST = 1e-9, 1e9
_PARENTHESES = "parentheses may enclose only the first two cards, or the seventh"
_CONDITION_NAMES = {name.lower(): name for name in CONDITIONS}
_CONDITION = re.compile(r":\s*([^\s:+]*\+?)")
_PUNCTUATION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[{},]")  # skips commas inside brackets
_HOLE_AND_SLASH = re.compile(r"^\(?([^()/|]*)\)?\s*[/|]")
_PAIRS_AND_UP = re.compile(r"\(\s*(?P<rank>[2-9tjqka]) ?(?P=rank)\+\s*\)(?P<later>.*)", re.DOTALL)


class Term(NamedTuple):
    """One comma-separated part of a range, such as `(LL)8h:nopair@0.5`."""

    pattern: Pattern  # every card. One that `group` supplies is ANY, unless a view shows it.
    conditions: tuple[tuple[int, str], ...] = ()  # each is (number of cards to its left, name)
    exceptions: tuple[Pattern, ...] = ()
    weight: float = 1.0
    group: tuple["Term", ...] = ()  # the alternatives in braces at its start
    listed: Any = None  # a `Listed`, if its holdings were given as arrays

    def __str__(self) -> str:
        if self.listed:
            return str(self.listed)
        text = _spell(self.pattern, self.conditions, self.group)
        text += "".join(f" !{_spell(pattern)}" for pattern in self.exceptions)
        return text if self.weight == 1 else f"{text} @{self.weight:g}"


def parse_range(text: str, game: str) -> tuple[Term, ...]:
    """Parses one seat's range into terms. A wholly unknown hand, `x`, has no terms."""
    if len(text) > MOST_CHARACTERS:
        raise RangeError(f"a range may have at most {MOST_CHARACTERS:,} characters")
    return () if text.strip().lower() in ("x", "*", "??") else _terms(text, game, STREETS.start)


def _terms(text: str, game: str, fewest: int) -> tuple[Term, ...]:
    parts = [part for part in map(str.strip, _split(text)) if part]
    if not parts:
        raise RangeError("the range is empty")
    terms: list[Term] = []
    for number, part in enumerate(parts, 1):
        try:
            terms.append(term := _term(part, game))
            count, first = len(term.pattern), len(terms[0].pattern)
            if not fewest <= count <= MOST_CARDS:
                advice = USE_SPACES if len(parts) > 1 else "write x for each unknown card"
                hint = f"; {advice}" if count < fewest else ""
                raise RangeError(f"a hand has {fewest} to {MOST_CARDS} cards, not {count}{hint}")
            if count != first:
                raise RangeError(f"it has {count} cards, but the first term has {first}")
        except RangeError as error:
            raise RangeError(f"term {number}, {shortened(part)}: {error}") from None
    return tuple(terms)


def _marks(text: str) -> Iterator[tuple[str, int]]:
    """Yields each top-level comma and closing brace, with its position."""
    depth = 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth > DEEPEST_GROUP:
            raise RangeError(f"braces may nest at most {DEEPEST_GROUP} deep")
        if depth <= 0 and mark[0] in (",", "}"):
            yield mark[0], mark.start()


def _split(text: str) -> Iterator[str]:
    start = 0
    for mark, at in _marks(text):
        if mark == ",":
            yield text[start:at]
            start = at + 1
    yield text[start:]


def _term(text: str, game: str) -> Term:
    """Parses one term: its group, cards and conditions, then its exceptions and its weight."""
    group: tuple[Term, ...] = ()
    if text.startswith("{"):
        habits.refuse(plain_spelling(text), habits.IN_A_TERM)
        _, end = next(_marks(text), ("", None))
        if end is None:
            raise RangeError("a brace is not closed")
        group, text = _terms(text[1:end], game, fewest=UP.start), text[end + 1 :]
    if "{" in text or "}" in text:
        raise RangeError("braces may enclose alternatives only at the start of a term")
    body, at, weight = text.partition("@")
    wanted, *unwanted = plain_spelling(body).split("!")
    if not group and (pairs := _PAIRS_AND_UP.match(_with_parentheses(wanted))):
        ranks = RANKS[RANKS.index(pairs["rank"].upper()) :]
        group = _terms(",".join(rank * 2 for rank in ranks), game, fewest=UP.start)
        wanted = pairs["later"]
    wanted, is_seventh_marked = _without_last_parentheses(wanted)

    first, *rest = _CONDITION.split(wanted)
    if group:
        pattern = (ANY,) * len(group[0].pattern) + parse_pattern(first, game)
    else:
        pattern = _start(first, game)
    conditions = []
    for name, cards in zip(rest[::2], rest[1::2], strict=True):
        if len(pattern) < UP.start:
            raise RangeError("a condition needs the two down cards to its left")
        conditions.append((len(pattern), _condition(name)))
        pattern += parse_pattern(cards, game)
    _check_distinct(pattern)
    _check_marked_card(pattern, is_seventh_marked)

    if any(":" in cards for cards in unwanted):
        raise RangeError("an exception ends its term: to add a condition, put the term in braces")
    exceptions = tuple(_exception(cards, game) for cards in unwanted)
    for exception in exceptions:
        if len(exception) != len(pattern):
            raise RangeError(f"it has {len(pattern)} cards, but {len(exception)} follow the '!'")
    conditions = [*dict.fromkeys(conditions)]
    return Term(pattern, tuple(conditions), exceptions, _weight(weight) if at else 1.0, group)


def _exception(text: str, game: str) -> Pattern:
    text, is_seventh_marked = _without_last_parentheses(text)
    pattern = _check_distinct(_start(text, game))
    _check_marked_card(pattern, is_seventh_marked)
    return pattern


def _without_last_parentheses(text: str) -> tuple[str, bool]:
    """Strips the parentheses from a seventh card, as in `(Kc Kd) 9c 9d 2c 5s (Jh)`."""
    before, opened, rest = text.rpartition("(")
    card, closed, after = rest.partition(")")
    is_last = not after.strip() or after.lstrip().startswith(":")
    if opened and closed and is_last and is_one_card(card):
        return f"{before} {card} {after}", True
    return text, False


def _check_marked_card(pattern: Pattern, is_marked: bool) -> None:
    if is_marked and len(pattern) != MOST_CARDS:
        raise RangeError(_PARENTHESES)


def _condition(name: str) -> str:
    if re.fullmatch(r"[0-9t]*\.[0-9t]+|[0-9t]+%?", name):  # `plain_spelling` has made 10 a t
        raise RangeError(f"a weight is written with @, as in @{name.replace('t', '10')}")
    if name not in _CONDITION_NAMES:
        raise RangeError(
            f"{shortened(name)} is not a condition: try pair, nopair, suited, low, low7, 4low, "
            "4flush, 4straight, TT+ or twopair+, and put a space before any cards that follow"
        )
    return _CONDITION_NAMES[name]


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


def _with_parentheses(text: str) -> str:
    """Rewrites hole cards that a slash or a bar sets apart, so that `KK/9` becomes `(KK)9`."""
    return _HOLE_AND_SLASH.sub(r"(\1)", text.strip())


def _start(text: str, game: str) -> Pattern:
    """Parses the cards that start a term, where parentheses may mark the hole cards."""
    text = _with_parentheses(text)
    habits.refuse(text, habits.IN_A_HAND)
    if not text.startswith("("):
        return parse_pattern(text, game)
    hole, closed, later = text[1:].partition(")")
    down = parse_pattern(hole, game)
    if not closed:
        raise RangeError("the parentheses are not closed")
    if len(down) != UP.start:
        raise RangeError(_PARENTHESES)
    return down + parse_pattern(later, game)


def _check_distinct(pattern: Pattern) -> Pattern:
    named = [cards for cards in pattern[: MOST_CARDS + 1] if is_named(cards)]
    for cards in named:
        if named.count(cards) > 1:
            raise RangeError(f"duplicate card {spell_card(cards)}")
    return pattern


def _spell(
    pattern: Pattern, conditions: tuple[tuple[int, str], ...] = (), group: tuple[Term, ...] = ()
) -> str:
    words = [*map(spell_card, pattern)]
    if group:
        grouped, start = len(group[0].pattern), f"{{{', '.join(map(str, group))}}}"
    else:
        grouped, start = UP.start, f"({words[0]} {words[1]})"
    words[:grouped] = [start]
    for count, name in conditions:
        words[count - grouped] += f":{name}"
    return " ".join(words)
