"""Splits a poker site's text into hands and parses their headers, in the same way for each site."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import Any

from ...errors import HistoryError
from ...games import Game
from ..facts import PLAY_MONEY
from ..record import Record
from .site_hand import MONEY, SYMBOL, Grammar, SiteHand
from .text import Block, Format, Lines, Skipped

_LONGEST_LINE = 1000  # only chat is longer
_THIRD_STREET, _SUMMARY = "*** 3RD STREET ***", "*** SUMMARY ***"  # compared in upper case
_HOLE_CARDS = "*** HOLE CARDS ***"  # marks hold'em and similar games
_FIRST_DEALS = _THIRD_STREET, _HOLE_CARDS
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_SPELLINGS = {"7": "(?:7|seven)", "Hi/Lo": "(?:hi/lo|h/l)"}
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_NARROWEST_WRAP = 40  # characters
_WRAPPED = "a long line seems to have been wrapped, as in an email: join it to the next line"

_MARKER = re.compile(r"\*\*\* [\w -]+ \*\*\*(?: \[|$)")
_QUOTING = re.compile(r"(?:> ?)+")  # as an email quotes a line
_CANCELLED = re.compile(r"Hand (?:was )?cancell?ed\.?", re.IGNORECASE)
_STAKES = re.compile(
    rf"[(,-] *({MONEY})(?: [A-Z]{{3}})? */ *({MONEY})(?: ([A-Z]{{3,4}}))? *(?:[),]| -)",
    re.IGNORECASE,
)
_NEW_PHRASE = re.compile(r"[(,:]|(?:^| )- ")
_BUY_IN = re.compile(rf"Freeroll|(?:{SYMBOL}|[0-9.+ ])+(?:[A-Z]{{2,4}})?", re.IGNORECASE)
_RELATIVE = re.compile(r"(?:stud|razz)[ -~]{0,40}limit", re.IGNORECASE | re.ASCII)
_TOURNAMENT = re.compile(r"Tournament #([0-9]*)", re.IGNORECASE)
_LEVEL = re.compile(r"Level (?:([0-9]{1,4})|([IVXLC]{1,12}))\b", re.IGNORECASE | re.ASCII)
_WHEN = re.compile(
    r"(?P<year>[0-9]{4})/(?P<month>[0-9]{1,2})/(?P<day>[0-9]{1,2})"
    r"(?: (?:- )?(?P<time>[0-9]{1,2}:[0-9]{2}:[0-9]{2})(?: \(?(?P<zone>[A-Z]{2,5}))?)?"
)


class Site:
    """The reader for one site's text, built from regular expressions for that site's wording."""

    def __init__(
        self,
        venue: str,
        header: str,
        games: dict[str, Game],
        limit: str,
        seat: str,
        after_name: str,
    ) -> None:
        """`header` matches the start of a hand, and has a group named `id`.

        `games` has the site's name for each game, and `limit` matches what follows that name in the
        header. `seat` matches what follows a name in the list of seats, and has a group named
        `stack`. `after_name` is the text between a player's name and their action, such as ":".
        """
        self._venue = venue
        self._header = re.compile(header, re.IGNORECASE)
        self._games = list(games.values())  # in the order of the groups of `_game`
        names = "|".join(f"({_any_spelling(name)}){limit}" for name in games)
        self._game = re.compile(names, re.IGNORECASE | re.ASCII)
        self._grammar, self._after_name = Grammar(seat, after_name), after_name

    def format(self) -> Format:
        return Format(f"{self._venue} text in English", self._recognises, self._split, self._parse)

    def _recognises(self, suffix: str, line: str) -> bool:
        return self._find_header(_tidied(line), (), is_in_a_hand=False) is not None

    def _find_header(self, line: str, names: Iterable[str], is_in_a_hand: bool) -> int | None:
        """Returns the index in `line` where a header starts, or None if there is no header.

        A header may follow quoting marks, or a line that was cut off. A player's name may look like
        a header. So within a hand, or after other text, a match counts only if a date or the stakes
        come after both the match and any such name.
        """
        if "#" not in line or _is_chat(line):
            return None
        names_end = max((line.rfind(name) + len(name) for name in names if name in line), default=0)
        found = None
        for header in self._header.finditer(line, max(len(line) - _LONGEST_LINE, 0)):
            end = max(header.end(), names_end)
            is_first = not header.start() or _QUOTING.fullmatch(line, 0, header.start())
            is_sure = _WHEN.search(line, end) or (is_first and _STAKES.search(line, end))
            if is_sure or (is_first and not is_in_a_hand and not names_end):
                found = header.start()
        return found

    def _name_like_a_header(self, line: str) -> str | None:
        """Returns the name in a line of the seat list, if it could be mistaken for a header."""
        seat = self._grammar.seat.match(line[:_LONGEST_LINE]) if "#" in line else None
        if seat and self._header.search(f"{seat['name']}{self._after_name} "):
            return seat["name"]
        return None

    def _split(self, lines: Lines, file: str) -> Iterator[Block]:
        """Yields a block for each hand, even one with a damaged header, so that it is reported."""
        block, is_dealt, is_summed, quoting = None, True, False, ""
        names: list[str] = []  # the names in this hand that look like a header
        for number, raw in lines:
            line = _tidied(raw).removeprefix(quoting).lstrip()
            if not is_dealt and (name := self._name_like_a_header(line)):
                names.append(name)
            start = self._find_header(line, names, is_in_a_hand=bool(block) and not is_summed)
            if start is not None:
                before, line = line[:start], line[start:]
                if not before or _QUOTING.fullmatch(before):
                    quoting = _tidied(raw).removesuffix(line).rstrip()
                elif block:
                    block.add(before.rstrip("\ufeff")[:_LONGEST_LINE])
                    # Joined files may lack a line end after the summary's last seat.
                    if not (is_summed and before.lower().startswith("seat ")):
                        block.fail("it is cut off by the next hand's header", number)
            if len(line) > _LONGEST_LINE or _is_chat(line):
                line = ""
            marker = line.upper() if _MARKER.match(line) else None
            # A marker that cannot belong to this hand starts a hand whose header is lost.
            is_stray = marker and (is_summed or (is_dealt and marker in _FIRST_DEALS))
            if is_stray or start is not None:
                if block:
                    yield block
                block, is_dealt, is_summed, names = Block(file, number), False, False, []
                block.id = header["id"] if (header := self._header.match(line)) else None
            if block:
                block.add(line)
                is_summed = is_summed or marker == _SUMMARY
                is_dealt = is_dealt or is_summed or marker == _THIRD_STREET
        if block:
            yield block

    def _game_in(self, header: str) -> Any:
        """Returns the match for the game in a header's text, if its whole name is one of ours."""
        game = self._game.search(header)
        words_before = _NEW_PHRASE.split(header[: game.start()])[-1].strip() if game else ""
        is_buy_in = _TOURNAMENT.search(header) and _BUY_IN.fullmatch(words_before)
        return game if is_buy_in or not words_before else None

    def _parse(self, block: Block) -> Record | Skipped:
        first, second = [*block.lines, ""][:2]
        header = self._header.match(first)
        title = first[header.end() :] if header else ""
        game = self._game_in(title)
        # A header that names none of our games is damaged if stud follows it, or nothing does,
        # unless it names a relative such as "2-7 Razz".
        is_stud = _THIRD_STREET in map(str.upper, block.lines) and not _RELATIVE.search(title)
        is_other_game = header and not game and any(block.lines[1:]) and not is_stud
        if is_other_game or first.upper() == _HOLE_CARDS:
            return Skipped.OTHER_GAME
        if any(map(_CANCELLED.fullmatch, block.lines)):
            return Skipped.CANCELLED
        block.check()
        stakes = game and _STAKES.search(title, game.end())
        if not header:
            raise HistoryError(
                f"the hand has no header in English from {self._venue}: either its start is cut "
                "off, or it is not in the same format as the file's first hand"
            )
        joined = f"{title} {second}"
        if any(part.search(joined) and not part.search(title) for part in (_STAKES, _WHEN)):
            raise HistoryError(_WRAPPED)
        if not stakes:
            raise HistoryError("the hand has no header that gives a limit game and its stakes")
        hand = SiteHand(block, self._grammar)
        hand.details = {"venue": self._venue, **_details(title, stakes)}
        for number, (line, after) in enumerate(pairwise([*block.lines[1:], ""]), block.start + 1):
            if line:
                block.at = number
                _read_line(hand, line, after)
        block.at = None
        return hand.record(self._games[game.lastindex - 1], stakes[1], stakes[2])


def _any_spelling(game: str) -> str:
    """Returns a pattern for a game's name, as a site and its converters spell it."""
    return " ?".join(_SPELLINGS.get(word) or re.escape(word) for word in game.split())


def _read_line(hand: SiteHand, line: str, after: str) -> None:
    """Reads a line. If it can be read only together with the line `after` it, says so."""
    try:
        hand.read(line)
    except HistoryError as error:
        if len(line) < _NARROWEST_WRAP or not after:
            raise
        try:
            hand.read(f"{line} {after}")
        except HistoryError:
            raise error from None
        raise HistoryError(_WRAPPED) from None


def _tidied(line: str) -> str:
    return line.replace("\xa0", " ").strip()


def _is_chat(line: str) -> bool:
    return line.endswith('"') and ' said, "' in line.lower()


def _details(header: str, stakes: re.Match[str]) -> dict[str, Any]:
    """Returns the date, tournament and currency from a header, under PHH's field names."""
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
        details["currency"] = currency.upper()
    elif not symbol:
        details[PLAY_MONEY] = True
    return details | ({"currency_symbol": symbol[0]} if symbol else {})


def _from_roman(numerals: str) -> int:
    values = [_NUMERALS[numeral] for numeral in numerals]
    return sum(-one if one < later else one for one, later in pairwise([*values, 0]))
