"""Splits a TOML file into hands, and parses each separately.

A TOML parser rejects a whole file for one error. Splitting at the table headers first means that a
damaged hand does not lose the others, even if it leaves a string or an array unclosed.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import tomli  # the compiled form of tomllib, and over twice as fast

from ..text import Block, Lines
from .fields import REQUIRED

# Beyond these limits, the TOML parser would use gigabytes of memory or overflow the stack.
MOST_DOTS, DEEPEST, LONGEST_NUMBER = 32, 100, 200

_KEY = r"""(?:[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*')"""
_PATH = rf"{_KEY}(?:\s*\.\s*{_KEY})*+"
_FIELD = re.compile(rf"\s*({_PATH})\s*=")
_TABLE = re.compile(rf"\s*\[\[?\s*({_PATH})\s*\]\]?\s*(?:#.*)?$")
_PLAIN = re.compile(r"""\s*(?:"[\w ?.-]+"|'[\w ?.-]+'|[0-9]{1,30}),""")  # most lines: a list's item
_MARKS = re.compile(r"""[\[\]{}]|'''|\"\"\"""")
_TOKEN = re.compile(r"""'''|\"\"\"|"(?:[^"\\]|\\.)*+"?|'[^']*'?|#.*|[\[\]{},=]|[^\[\]{},="'#]+""")
_STRING_ENDS = {
    "'''": re.compile(r".*?'{3,5}"),
    '"""': re.compile(r'(?:[^"\\]|\\.|"(?!""))*+"{3,5}'),
}
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


@dataclass(slots=True)
class HandBlock(Block):
    """The lines of one hand, with the fields that were parsed from them."""

    fields: dict[str, Any] = field(default_factory=dict)


class _Lexer:
    """A scanner that tracks whether the next line starts inside a string or an array."""

    def __init__(self) -> None:
        self.quotes = ""
        self.depth = 0

    def read(self, line: str) -> str | None:
        """Scans one line. Returns an error message if it exceeds a limit, and otherwise None."""
        if not self.quotes and len(line) <= 2 * MOST_DOTS and not _MARKS.search(line):
            return None
        at = dots = 0
        while at < len(line):
            if self.quotes:
                end = _STRING_ENDS[self.quotes].match(line, at)
                at, self.quotes = (end.end(), "") if end else (len(line), self.quotes)
                continue
            token = _TOKEN.match(line, at)[0]  # type: ignore[index]
            at += len(token)
            if token in _STRING_ENDS:
                self.quotes = token
            elif token in "[]{},=":
                self.depth, dots = self.depth + (token in "[{") - (token in "]}"), 0
                if self.depth > DEEPEST:
                    return f"it is nested more than {DEEPEST} deep"
            elif token[0] not in "\"'#":
                if (dots := dots + token.count(".")) > MOST_DOTS:
                    return f"a key has more than {MOST_DOTS} dots"
                if len(token.strip()) > LONGEST_NUMBER:
                    return f"a number or a bare key has more than {LONGEST_NUMBER} characters"
        return None


class _Table(NamedTuple):
    """A TOML table: the lines under one header, or the lines before the first header."""

    path: tuple[str, ...]
    block: HandBlock
    required: set[str]  # which of a hand's required fields the table has


def split(lines: Lines, file: str) -> Iterator[Block]:
    """Yields a block for each hand, with its fields parsed. Titles and other tables are skipped."""
    hand: _Table | None = None
    for table in _tables(lines, file):
        if hand and _belongs_to(hand, table):
            hand.block.extend(table.block)
            continue
        if hand:
            yield from _hands(hand)
        hand = table
    if hand:
        yield from _hands(hand)


def starts_a_required_field(line: str) -> bool:
    key = _FIELD.match(line)
    return key is not None and key[1] in REQUIRED


def _belongs_to(hand: _Table, table: _Table) -> bool:
    """Returns whether `table` is a subtable of `hand`, and not the start of something new."""
    if not hand.required:
        return False
    if not hand.path:  # a file of one hand may have others appended to it
        return len(table.required) < len(REQUIRED) // 2
    return table.path[: len(hand.path)] == hand.path != table.path


def _tables(lines: Lines, file: str) -> Iterator[_Table]:
    """Yields the file's tables in order.

    A line that looks like a header may be inside a string or an array. That is either valid TOML,
    or a sign that a damaged hand left one unclosed. The lines from there on are kept in `doubted`.
    If the table proves to be broken, it is cut at that line, and they are read again as a new
    table.
    """
    again: deque[tuple[int, str]] = deque()
    table, lexer = None, _Lexer()
    doubted: list[tuple[int, str]] = []
    while True:
        number, line = again.popleft() if again else next(lines, (0, ""))
        if table and not doubted and _PLAIN.fullmatch(line):
            table.block.add(line)
            continue
        header = _TABLE.match(line) if "[" in line else None
        is_inside = bool(lexer.quotes or lexer.depth > 0)
        key = None if lexer.quotes or "=" not in line else _FIELD.match(line)
        is_over = not number or (header and not is_inside)
        if table and doubted and (is_over or (key and is_inside) or table.block.is_too_long):
            # If the TOML is broken, the doubted line was a real header after all.
            if not is_over or _load(table.block) is None:
                table.block.cut(doubted[0][0])
                yield table
                again.extendleft(reversed([*doubted, (number, line)]))
                table, lexer, doubted = None, _Lexer(), []
                continue
            doubted = []
        if is_over and table:
            yield table
        if not number:
            return
        if header and not is_inside:
            table = _Table(_keys(header[1]), HandBlock(file, number), set())
        elif key and not table:
            table = _Table((), HandBlock(file, number), set())
        elif doubted or header:
            doubted.append((number, line))
        if table:
            table.block.add(line)
            if key:
                lexer.depth = 0  # a field cannot be in an array, so an open array is damaged
                table.required.update(REQUIRED.intersection(_keys(key[1])[:1]))
            if reason := lexer.read(line):
                table.block.fail(f"not valid TOML here: {reason}", number)
                lexer = _Lexer()


def _keys(path: str) -> tuple[str, ...]:
    if path.isidentifier():
        return (path,)
    return tuple(key.strip("\"'") for key in re.findall(_KEY, path))


def _load(block: HandBlock) -> dict[str, Any] | None:
    """Parses a block as TOML. If that fails, records the fault on the block and returns None."""
    if block.fault or block.is_too_long:
        return None
    try:
        return tomli.loads("\n".join(block.lines), parse_float=Decimal)
    except (ValueError, ArithmeticError) as error:
        place = _TOML_PLACE.search(str(error))
        line = block.start + int(place[1]) - 1 if place and place[1] else None
        block.fail(f"not valid TOML: {_TOML_PLACE.sub('', str(error))}", line)
        return None


def _hands(table: _Table) -> Iterator[HandBlock]:
    block = table.block
    loaded = _load(block)
    if loaded is None:
        yield block
        return
    for name, fields in _hands_within(Path(block.file).stem, loaded, is_root=True):
        hand = HandBlock(block.file, block.start, block.lines, block.characters, fields=fields)
        hand.id = str(fields["hand"] if type(fields.get("hand")) in (int, str) else name)
        yield hand


def _hands_within(
    name: str, value: Any, is_root: bool = False
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the name and fields of each hand in a parsed TOML value.

    A table usually holds one hand, but inline tables and dotted keys can put many in it.
    """
    if isinstance(value, dict):
        # Another table may happen to use one of a hand's names.
        needed = 1 if is_root or name.isdecimal() or "variant" in value else 2
        is_bare_header = name.isdecimal() and not is_root and not value
        if is_bare_header or len(REQUIRED.intersection(value)) >= needed:
            yield name, value
        else:
            for key, inner in value.items():
                yield from _hands_within(key, inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _hands_within(name, inner)
