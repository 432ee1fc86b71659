"""Splits a TOML file into hands, and parses each separately.

A TOML parser rejects a whole file for one error. So the file is first cut into pieces, at every
line that looks like a table's header, and a damaged hand spoils only its own piece.

Such a line may really be inside a string or an array. The pieces are then joined again, but only if
that makes valid TOML. Otherwise a hand that leaves a string unclosed would swallow those after it.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, pairwise, tee
from pathlib import Path
from typing import Any

import tomli  # the compiled form of tomllib, and over twice as fast

from ...._util.checks import shortened
from ....errors import HistoryError
from ..text import GAP, MOST_CHARACTERS, Block, Lines
from .fields import REQUIRED
from .limits import DEEPEST, QUOTED, TOO_DEEP, check_limits

# A piece that was in this many trial joins starts no other. That keeps the time linear.
_MOST_JOINS = 4
_CONTEXT = 40  # how many characters an error quotes from before the place where the TOML is wrong

_KEY = r"""(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')"""
_PATH = rf"{_KEY}(?:\s*\.\s*{_KEY})*+"
_FIELD = re.compile(rf"\s*({_PATH})\s*=")
_HEADER = re.compile(rf"\s*\[\[?\s*({_PATH})\s*\]\]?\s*(?:#.*)?$")
_HALF_A_HEADER = re.compile(r"\[[0-9]*\s*$")
# A comma or a closing bracket can follow an array's item, such as `[2]`, but never a header.
_ARRAY_ITEM = re.compile(r".*+(?:\s|#.*)*+[,\]]")
_REQUIRED_KEY = re.compile(rf"""\n[ \t]*+["']?({"|".join(REQUIRED)})["']?[ \t]*[=.]""")
_HAND_NUMBER = re.compile(r"""hand["']?[ \t]*=[ \t]*(?=((["']{1,3}).{1,200}?\2|[+\w-]{1,200}))""")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")


@dataclass
class HandBlock(Block):
    """The lines of one hand, with the fields that were parsed from them."""

    fields: dict[str, Any] = field(default_factory=dict)
    nth: int = 0  # among the hands that these lines hold

    @property
    def content(self) -> str:
        header = _HEADER.match(self.lines[0])
        return f"{self.nth} {super().content[header.end() if header else 0 :]}"


class _Table(HandBlock):
    """The lines under one header, or the lines before the first header."""

    joins_tried = times_previewed = 0

    @cached_property
    def path(self) -> tuple[str, ...]:
        """The keys in the header, such as ("1", "source") for `[1.source]`."""
        header = _HEADER.match(self.lines[0]) if self.lines else None
        return tuple(key.strip("\"'") for key in re.findall(_KEY, header[1] if header else ""))

    @cached_property
    def required(self) -> frozenset[str]:
        """Which of a hand's required fields the table has."""
        text = f"\n{self.text}"
        if _has_long_strings(text):
            text = QUOTED.sub(lambda quoted: quoted[0].replace("\n", " "), text)
        return frozenset(_REQUIRED_KEY.findall(text))

    def has_subtable(self, other: "_Table") -> bool:
        """Returns whether this table is a hand, and `other` is part of it."""
        if self.path:
            is_inside = other.path[: len(self.path)] == self.path != other.path
        else:  # a file of one hand may have other hands appended to it
            is_numbered = bool(other.path) and other.path[0].isdecimal()
            is_inside = not is_numbered and len(other.required) < len(REQUIRED) // 2
        return is_inside and bool(self.required)

    def is_stray(self, hands: set[tuple[str, ...]]) -> bool:
        """Returns whether this is a field that is kept, such as `[1._notes]`, of another hand."""
        owners = (self.path[:at] for at, key in enumerate(self.path) if at and key.startswith("_"))
        return any(owner in hands or owner[-1].isdecimal() for owner in owners)


def split(lines: Lines, file: str) -> Iterator[Block]:
    """Yields a block for each hand, with its fields parsed. Titles and other tables are skipped."""
    hand: _Table | None = None
    earlier: set[tuple[str, ...]] = set()  # the paths of the hands so far
    for table in _tables(_pieces(lines, file)):
        if hand and not table.fault and hand.has_subtable(table):
            hand.extend(table)
            continue
        if hand:
            yield from _hands(hand)
        if table.required:
            earlier.add(table.path)
        elif table.is_stray(earlier):
            name = shortened(".".join(table.path))
            table.fail(f"the table {name} must come directly after the rest of its hand", None)
        hand = table
    if hand:
        yield from _hands(hand)


def hand_numbers(text: str) -> Iterator[str]:
    """Yields the value of whatever looks like a `hand` field."""
    for value, _ in _HAND_NUMBER.findall(text):
        with suppress(ValueError):
            yield str(tomli.loads(f"hand = {value}")["hand"])


def starts_a_required_field(line: str) -> bool:
    key = _FIELD.match(line)
    return key is not None and key[1] in REQUIRED


def _pieces(lines: Lines, file: str) -> Iterator[_Table]:
    """Cuts a file at each line that looks like a header. Text before the first field is dropped."""
    piece, is_after_gap = None, False
    for number, line in lines:
        if line == GAP:
            is_after_gap = piece is not None
            continue
        if "[" in line and _HEADER.match(line):
            start = _Table(file, number)
        elif is_after_gap and line.strip():
            start = _Table(file, number, fault="NUL bytes have replaced the start of a hand")
        elif not piece and _FIELD.match(line):
            start = _Table(file, number)
        else:
            if piece:
                piece.add(line)
            continue
        if piece:
            yield from _apart_from_half_a_header(piece)
        piece, is_after_gap = start, False
        piece.add(line)
    if piece:
        yield from _apart_from_half_a_header(piece)


def _apart_from_half_a_header(piece: _Table) -> list[_Table]:
    """A crash can cut a file inside a header, such as `[12`. That is no part of the hand before."""
    last = len(piece.lines) - 1
    while last > 0 and not piece.lines[last].strip():
        last -= 1
    lines = piece.lines
    if last > 0 and _HALF_A_HEADER.match(lines[last]) and not lines[last - 1].strip():
        piece.lines = lines[:last]
        return [piece, _Table(piece.file, piece.start + last, lines[last:])]
    return [piece]


def _tables(pieces: Iterator[_Table]) -> Iterator[_Table]:
    """Yields the pieces, joining those that were cut inside a string or an array of valid TOML."""
    while table := next(pieces, None):
        pieces, ahead = tee(pieces)
        if table.joins_tried < _MOST_JOINS and (rest := list(_continuation(table, ahead))):
            for piece in table, *rest:
                piece.joins_tried += 1
            whole, (pieces, ahead) = _joined(table, *rest), tee(pieces)
            after = islice(ahead, len(rest), None)
            if _load(whole) is not None and not _opens_its_own_string(rest[-1], after):
                table = whole
                list(islice(pieces, len(rest)))  # skips the pieces that it took in
        yield table


def _joined(*pieces: _Table) -> _Table:
    whole = _Table(pieces[0].file, pieces[0].start)
    for piece in pieces:
        whole.extend(piece)
    return whole


def _opens_its_own_string(piece: _Table, later: Iterator[_Table]) -> bool:
    """Returns whether quotes in `piece` that could close an earlier string must open one instead.

    They must if that makes the `later` pieces valid TOML without hiding a hand in the string, and
    the other reading does not make them valid.
    """
    later, ahead = tee(later)
    inside = list(_continuation(piece, ahead)) if piece.times_previewed < _MOST_JOINS else []
    for each in inside:
        each.times_previewed += 1
    hides_a_hand = any(each.required == REQUIRED for each in inside)
    if not inside or hides_a_hand or _load(_joined(piece, *inside)) is None:
        return False
    outside = _joined(*inside)
    rest = _continuation(outside, islice(later, len(inside), None))
    return _load(_joined(outside, *rest)) is None


def _continuation(first: _Table, later: Iterator[_Table]) -> Iterator[_Table]:
    """Yields the `later` pieces for as long as they start inside a string or an array."""
    quotes, open_arrays, characters = "", 0, 0
    for previous, piece in pairwise(chain([first], later)):
        text = quotes + previous.text
        quotes, characters = _open_quotes(text), characters + previous.characters
        if characters > MOST_CHARACTERS or not (quotes or _ARRAY_ITEM.match(piece.text)):
            return
        bare = QUOTED.sub("", text)
        open_arrays += bare.count("[") - bare.count("]")
        if not quotes and open_arrays <= 0:
            return
        yield piece


def _open_quotes(text: str) -> str:
    """Returns the quotes of the multi-line string that `text` leaves open, or "" if it does not."""
    last = QUOTED.findall(f"{text}\n")[-1] if _has_long_strings(text) else ""
    return last[:3] if last.endswith("\n") else ""


def _has_long_strings(text: str) -> bool:
    return "'''" in text or '"""' in text


def _load(block: Block) -> dict[str, Any] | None:
    """Parses a block as TOML. If that fails, records the fault on the block and returns None."""
    if block.is_too_long:
        block.at = block.start + len(block.lines)
        return None
    if block.fault:
        return None
    text = block.text
    try:
        check_limits(text)
        loaded = tomli.loads(text, parse_float=Decimal)
    except HistoryError as error:
        block.fail(f"not valid TOML here: {error.cause}", block.start + (error.line or 1) - 1)
        return None
    except (ValueError, ArithmeticError) as error:
        place = _TOML_PLACE.search(str(error))
        cause, line = _TOML_PLACE.sub("", str(error)), None
        if place and place[1]:
            line = block.start + int(place[1]) - 1
            skipped = max(int(place[2]) - _CONTEXT, 0)
            quoted = "..." * bool(skipped) + block.lines[line - block.start][skipped:]
            cause += f", in {shortened(quoted)}"
        elif place:
            last = block.start + text.rstrip().count("\n")
            cause += f" at the hand's end, line {last}: it is cut off, or something is not closed"
        block.fail(f"not valid TOML: {cause}", line)
        return None
    # Dotted keys in nested inline tables can keep to each limit, and still overflow the stack.
    if "{" in text and _is_deeper_than(2 * DEEPEST, loaded):
        block.fail(f"not valid TOML here: {TOO_DEEP}", None)
        return None
    return loaded


def _is_deeper_than(levels: int, value: Any) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper_than(levels - 1, item) for item in items)


def _hands(table: _Table) -> Iterator[HandBlock]:
    loaded = _load(table)
    if loaded is None:
        yield table
        return
    for nth, (name, fields) in enumerate(_hands_within(Path(table.file).stem, loaded, True)):
        hand = HandBlock(table.file, table.start, table.lines, table.characters)
        hand.fields, hand.nth = fields, nth
        hand.is_numbered = type(fields.get("hand")) in (int, str) and fields["hand"] != ""
        hand.id = str(fields["hand"] if hand.is_numbered else name)
        yield hand


def _hands_within(
    name: str, value: Any, is_root: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the name and fields of each hand in a parsed TOML value.

    A table usually holds one hand, but inline tables and dotted keys can put many in it.
    """
    if isinstance(value, dict):
        # An unrelated table may happen to have one field of the same name as a hand's.
        needed = 1 if is_root or name.isdecimal() or "variant" in value else 2
        needed = len(REQUIRED) // 2 if name.startswith("_") and not is_root else needed
        is_bare_header = name.isdecimal() and not is_root and not value
        if is_bare_header or len(REQUIRED.intersection(value)) >= needed:
            yield name, value
        else:
            for key, inner in value.items():
                yield from _hands_within(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _hands_within(name, inner)
