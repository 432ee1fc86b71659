"""Parses the range notation into terms.

range = term, term, ...
term  = [{range}] cards and :conditions, in any order [!pattern ...] [@weight]
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._util.checks import shortened
from ..cards import MOST_CARDS, RANKS, STREETS, UP, plain_spelling
from ..errors import RangeError
from ..games import row_of
from . import habits
from .card_sets import ANY, is_named
from .conditions import CONDITIONS, USUAL_LOW
from .patterns import USE_SPACES, Pattern, is_one_card, pairs_between, parse_pattern, spell_card

MOST_CHARACTERS = 1_000_000
DEEPEST_GROUP = 8

_LIGHTEST, _HEAVIEST = 1e-9, 1e9
_PARENTHESES = "parentheses or a slash may set apart only the first two cards, and the seventh"
_CONDITION_NAMES = {name.lower(): name for name in CONDITIONS}
_CONDITION = re.compile(r":\s*([^\s:+]*\+?)")
_PUNCTUATION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|[{},]")  # skips commas inside brackets
_HOLE_AND_SLASH = re.compile(r"^\(?([^()/|]*+)\)? ?[/|]")
_SLASH_AND_CARD = re.compile(r"[/|]([^:()/|]*)")
_PAIRS = re.compile(r"\( ?([2-9tjqka]) ?\1(?:\+| ?- ?([2-9tjqka]) ?\2) ?\)")  # JJ+ or TT-QQ
# `plain_spelling` has made each 10 a t.
_NUMBER = re.compile(r" ?([0-9t]{0,9}\.[0-9t]{1,9}|[0-9t]{1,9}) ?(%?)")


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
    text = " ".join(text.split())
    return () if text.lower() in ("x", "*", "??") else _terms(text, game, STREETS.start)


def _terms(text: str, game: str, fewest: int) -> tuple[Term, ...]:
    parts = [part for part in map(str.strip, _split(text)) if part]
    if not parts:
        raise RangeError("the range is empty")
    terms: dict[str, Term] = {}
    first = 0
    for number, part in enumerate(parts, 1):
        try:
            terms[part] = term = terms.pop(part, None) or _term(part, game)  # only the last counts
            count, first = len(term.pattern), first or len(term.pattern)
            if not fewest <= count <= MOST_CARDS:
                advice = USE_SPACES if len(parts) > 1 else "write x for each unknown card"
                hint = f"; {advice}" if count < fewest else ""
                raise RangeError(f"a hand has {fewest} to {MOST_CARDS} cards, not {count}{hint}")
            if count != first:
                raise RangeError(f"it has {count} cards, but the first term has {first}")
        except RangeError as error:
            raise RangeError(f"term {number}, {shortened(part)}: {error}") from None
    return tuple(terms.values())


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
        habits.check_group(text)
        _, end = next(_marks(text), ("", None))
        if end is None:
            raise RangeError("a brace is not closed")
        group, text = _terms(text[1:end], game, fewest=UP.start), text[end + 1 :]
    if "{" in text or "}" in text:
        raise RangeError("braces may enclose alternatives only at the start of a term")
    body, at, weight = text.partition("@")
    for cards in body.split("!"):
        habits.check_hand(_CONDITION.sub(")", cards))
    wanted, *unwanted = " ".join(plain_spelling(body).split()).split("!")
    wanted, is_seventh_marked = _without_last_parentheses(_with_parentheses(wanted, bool(group)))

    first, *rest = _CONDITION.split(wanted)
    conditions = []
    if group:
        pattern = (ANY,) * len(group[0].pattern) + parse_pattern(first, game)
    elif pairs := _PAIRS.match(first):
        pattern = (pairs_between(pairs[1], pairs[2] or "a", game),) * UP.start
        pattern += parse_pattern(first[pairs.end() :], game)
        conditions.append((UP.start, "pair"))
    else:
        pattern = _start(first, game)
    for name, cards in zip(rest[::2], rest[1::2], strict=True):
        if len(pattern) < UP.start:
            raise RangeError("a condition needs the two down cards to its left")
        if len(pattern) > MOST_CARDS:
            raise RangeError(f"a hand has at most {MOST_CARDS} cards")
        conditions.append((len(pattern), _condition(name, game)))
        pattern += parse_pattern(cards, game)
    _check_distinct(pattern)
    _check_marked_card(pattern, is_seventh_marked)

    exceptions = tuple(_exception(cards, game) for cards in dict.fromkeys(unwanted))
    for exception in exceptions:
        if len(exception) != len(pattern):
            raise RangeError(f"it has {len(pattern)} cards, but {len(exception)} follow the '!'")
    conditions = [*dict.fromkeys(conditions)]
    return Term(pattern, tuple(conditions), exceptions, _weight(weight) if at else 1.0, group)


def _exception(text: str, game: str) -> Pattern:
    if ":" in text:
        raise RangeError("an exception ends its term, and cannot have a condition")
    text, is_seventh_marked = _without_last_parentheses(_with_parentheses(text))
    if _PAIRS.match(text):
        raise RangeError("an exception cannot be a span of pairs: add them as a term with @0")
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


def _condition(name: str, game: str) -> str:
    _refuse_number(name)
    if name not in _CONDITION_NAMES:
        raise RangeError(
            f"{shortened(name)} is not a condition: try pair, nopair, suited, low, low7, 4low, "
            "4flush, 4straight, TT+ or twopair+, and put a space before any cards that follow"
        )
    row = row_of(game)
    qualifier = RANKS[row.highest_low_rank] if row.has_qualifier else USUAL_LOW
    is_the_games_low = name.endswith("low") and qualifier != USUAL_LOW
    return _CONDITION_NAMES[name] + qualifier * is_the_games_low


def _refuse_number(text: str) -> None:
    """Raises if `text` is a weight that is not written as one."""
    if number := _NUMBER.fullmatch(text):
        weight = float(number[1].replace("t", "10")) / (100 if number[2] else 1)
        raise RangeError(f"a weight is a number after @, as in @{weight:g}")


def _weight(text: str) -> float:
    try:
        weight = float(text)
    except ValueError:
        _refuse_number(text)
        weight = -1
    if weight and not _LIGHTEST <= weight <= _HEAVIEST:
        raise RangeError(
            f"a weight comes last, and is 0 or a number from {_LIGHTEST:g} to {_HEAVIEST:g}, "
            f"not {shortened(text)}"
        )
    return weight


def _with_parentheses(text: str, is_after_group: bool = False) -> str:
    """Rewrites the down cards that slashes or bars set apart, so that `KK/9` becomes `(KK)9`."""
    text = text.strip() if is_after_group else _HOLE_AND_SLASH.sub(r"(\1)", text.strip())
    return _SLASH_AND_CARD.sub(r"(\1)", text)


def _start(text: str, game: str) -> Pattern:
    """Parses the cards that start a term, where parentheses may mark the hole cards."""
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
