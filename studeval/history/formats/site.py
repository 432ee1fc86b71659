"""What poker sites' text has in common: a header for each hand, and then a line for each thing."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from ..._native import Game
from ...errors import HistoryError
from ..record import Record
from .site_hand import MONEY, SYMBOL, VERBS, Grammar, SiteHand
from .text import Block, Format, Lines, Skipped

_LONGEST_LINE = 1000  # only chat is longer
_THIRD_STREET, _SUMMARY = "*** 3rd STREET ***", "*** SUMMARY ***"
_HOLE_CARDS = "*** HOLE CARDS ***"  # of hold'em and its kin
_FIRST_DEALS = _THIRD_STREET, _HOLE_CARDS
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}

_MARKER = re.compile(r"\*\*\* [\w -]+ \*\*\*(?: \[|$)")
_CANCELLED = re.compile(r"Hand (?:was )?cancell?ed\.?", re.IGNORECASE)
_STAKES = re.compile(
    rf"[(,-] *({MONEY})(?: [A-Z]{{3}})? */ *({MONEY})(?: ([A-Z]{{3,4}}))? *(?:[),]| -)"
)
_TOURNAMENT = re.compile(r"Tournament #([0-9]*)", re.IGNORECASE)
_LEVEL = re.compile(r"Level (?:([0-9]{1,4})|([IVXLC]{1,12}))\b", re.IGNORECASE | re.ASCII)
_WHEN = re.compile(
    r"(?P<year>[0-9]{4})/(?P<month>[0-9]{1,2})/(?P<day>[0-9]{1,2})"
    r"(?: (?:- )?(?P<time>[0-9]{1,2}:[0-9]{2}:[0-9]{2})(?: \(?(?P<zone>[A-Z]{2,5}))?)?"
)


class Site:
    """One site's wording, as regular expressions."""

    def __init__(
        self, venue: str, header: str, games: dict[Game, str], seat: str, after_name: str
    ) -> None:
        """`header` starts a hand and has its `id`. `seat` follows a name and has its `stack`."""
        self._venue = venue
        self._header = re.compile(header.replace("VERB", VERBS), re.IGNORECASE)
        named = "|".join(f"(?P<{game}>{words})" for game, words in games.items())
        self._game = re.compile(named, re.IGNORECASE | re.ASCII)
        self._grammar = Grammar(seat, after_name)

    def format(self) -> Format:
        return Format(f"{self._venue} text in English", self._recognises, self._split, self._parse)

    def _recognises(self, suffix: str, line: str) -> bool:
        line = line.replace("\xa0", " ").strip()
        return bool(self._header.match(line[:_LONGEST_LINE]) or self._glued_header(line))

    def _glued_header(self, line: str) -> int:
        """Where a whole header starts, after a line that was cut off. 0 if none does."""
        if "#" not in line or _is_chat(line):
            return 0
        headers = self._header.finditer(line, max(len(line) - _LONGEST_LINE, 0))
        return max((h.start() for h in headers if _WHEN.search(line, h.end())), default=0)

    def _split(self, lines: Lines, file: str) -> Iterator[Block]:
        """A block for each hand. One whose header is damaged still gets a block, to be reported."""
        block, is_dealt, is_summed = None, True, False
        for number, raw in lines:
            line = raw.replace("\xa0", " ").strip()
            if start := self._glued_header(line):
                if block:
                    block.add(line[:start].rstrip("\ufeff")[:_LONGEST_LINE])
                    # Joined files may lack a line end after the summary's last seat.
                    if not (is_summed and line.startswith("Seat ")):
                        block.fail("it is cut off by the next hand's header", number)
                line = line[start:]
            if len(line) > _LONGEST_LINE or _is_chat(line):
                line = ""
            is_stray = (is_dealt and line in _FIRST_DEALS) or (is_summed and _MARKER.match(line))
            if is_stray or self._header.match(line):
                if block:
                    yield block
                block, is_dealt, is_summed = Block(file, number), False, False
            if block:
                block.add(line)
                is_summed = is_summed or line == _SUMMARY
                is_dealt = is_dealt or is_summed or line == _THIRD_STREET
        if block:
            yield block

    def _parse(self, block: Block) -> Record | Skipped:
        first = block.lines[0]
        header = self._header.match(first)
        block.id = header["id"] if header else None
        game: Any = header and self._game.search(first, header.end())
        if first == _HOLE_CARDS:
            return Skipped.OTHER_GAME
        if header and not game and _THIRD_STREET not in block.lines and any(block.lines[1:]):
            return Skipped.OTHER_GAME
        if any(map(_CANCELLED.fullmatch, block.lines)):
            return Skipped.CANCELLED
        block.check()
        stakes = game and _STAKES.search(first, game.end())
        if not header:
            raise HistoryError(
                f"the hand has no header in English from {self._venue}: it is cut off, or is "
                "not a format that is read in this file"
            )
        if not stakes:
            raise HistoryError("the hand has no header that gives a limit game and its stakes")
        hand = SiteHand(block, self._grammar)
        hand.details = {"venue": self._venue, **_details(first[header.end() :], stakes)}
        for number, line in enumerate(block.lines[1:], block.start + 1):
            if line:
                block.at = number
                hand.read(line)
        block.at = None
        return hand.record(game.lastgroup, stakes[1], stakes[2])


def _is_chat(line: str) -> bool:
    return line.endswith('"') and ' said, "' in line


def _details(header: str, stakes: re.Match[str]) -> dict[str, Any]:
    """In PHH's names."""
    details: dict[str, Any] = {}
    if when := _WHEN.search(header):
        details |= {part: int(when[part]) for part in ("year", "month", "day")}
        with suppress(ValueError):
            details["time"] = datetime.strptime(when["time"] or "", "%H:%M:%S").time()
        details |= {"time_zone_abbreviation": when["zone"]} if when["zone"] else {}
    symbol = re.search(SYMBOL, stakes[1])
    if tournament := _TOURNAMENT.search(header):
        details["event"] = f"Tournament #{tournament[1]}"
        if level := _LEVEL.search(header):
            details["level"] = int(level[1]) if level[1] else _from_roman(level[2].upper())
    elif currency := stakes[3] or (symbol and _CURRENCIES.get(symbol[0])):
        details["currency"] = currency
    elif not symbol:
        details["_play_money"] = True
    return details | ({"currency_symbol": symbol[0]} if symbol else {})


def _from_roman(numerals: str) -> int:
    values = [_NUMERALS[numeral] for numeral in numerals]
    return sum(
        -one if one < later else one for one, later in zip(values, [*values[1:], 0], strict=True)
    )
