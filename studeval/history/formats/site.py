"""Splits a poker site's text into hands and parses their headers, in the same way for each site."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import time
from itertools import pairwise
from typing import Any

from ...cards import MOST_SEATS
from ...errors import HistoryError
from ...games import Game
from ..facts import PLAY_MONEY
from ..record import Record
from .site_hand import MONEY, SYMBOL, Grammar, SiteHand
from .text import GAP, Block, Format, Lines, Skipped

_LONGEST_LINE = 1000  # only chat is longer
_THIRD_STREET, _SUMMARY = "*** 3RD STREET ***", "*** SUMMARY ***"  # compared in upper case
_HOLE_CARDS = "*** HOLE CARDS ***"  # marks hold'em and similar games
_FIRST_DEALS = _THIRD_STREET, _HOLE_CARDS
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR"}
_PUNCTUATION = r"(?u:[\W_]{0,3})"  # between the words of a game's name
_HI_LO = f"(?:hi|high|h){_PUNCTUATION}(?:lo|low|l)"
_SPELLINGS = {"7": "(?:7|seven)", "Hi/Lo": _HI_LO, "H/L": _HI_LO}
_NUMERALS = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}
_NARROWEST_WRAP = 40  # characters
_WRAPPED = "a long line seems to have been wrapped, as in an email: join it to the next line"
_ONE_LINE = "its line breaks are missing: copy it again from the site's own file"

_NUMBER = re.compile(r"#([0-9]{1,20})(?::|\s-\s)")
_MARKER = re.compile(r"\*\*\* [\w -]+ \*\*\*(?: \[|$)")
_TWO_SEATS = re.compile(r"Seat [0-9]{1,2}: .{0,99}Seat [0-9]{1,2}: ", re.IGNORECASE)
_QUOTING = re.compile(r"(?:> ?)+")  # as an email quotes a line
_CANCELLED = re.compile(r"\nHand (?:was )?cancell?ed\.?\n", re.IGNORECASE)
_STAKES = re.compile(
    rf"[(,-] *({MONEY})(?: [A-Z]{{3}})? */ *({MONEY})(?: ([A-Z]{{3,4}}))? *(?:[),]| -)",
    re.IGNORECASE,
)
_SYMBOL = re.compile(SYMBOL)
_NEW_PHRASE = re.compile(r"[(,:]|(?:^| )- ")
_BUY_IN = re.compile(rf"Freeroll|(?>{SYMBOL}|[0-9.+ ])+(?:[A-Z]{{2,4}})?", re.IGNORECASE)
_ANY_GAME = re.compile(r"[^(),:]{1,40}?(?: ?\([a-z ]*limit\)|limit)", re.IGNORECASE)
_RELATED_GAME = re.compile(r"(?:stud|razz)[ -~]{0,40}limit", re.IGNORECASE | re.ASCII)
_TOURNAMENT = re.compile(r"Tournament #([0-9]*)", re.IGNORECASE)
_TOURNAMENT_AND_BUY_IN = re.compile(rf"Tournament #[0-9]*(?:, (?:{_BUY_IN.pattern}) | - )?")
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
        seat: str,
        after_name: str,
    ) -> None:
        """`header` matches the start of a hand, and has a group named `id`.

        `games` has the site's name for each game. `seat` matches what follows a name in the list of
        seats, and has a group named `stack`. `after_name` is the text between a player's name and
        their action, such as ":".
        """
        self._venue = venue
        self._header = re.compile(header, re.IGNORECASE)
        self._games = list(games.values())  # in the order of the groups of `_game`
        names = "|".join(f"({_any_spelling(name)})" for name in games)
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
        if _is_chat(line):
            return None
        if _TWO_SEATS.search(line) and (first := self._header.search(line, 0, _LONGEST_LINE)):
            return first.start()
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
        seat = self._grammar.seat.match(line[:_LONGEST_LINE])
        if seat and self._header.search(f"{seat['name']}{self._after_name} "):
            return seat["name"]
        return None

    def _split(self, lines: Lines, file: str) -> Iterator[Block]:
        """Yields a block for each hand, even one with a damaged header, so that it is reported."""
        block: Block | None = None
        is_dealt, is_summed, quoting = True, False, ""
        names: list[str] = []  # the names in this hand that look like a header
        for number, raw in lines:
            line = raw.replace("\xa0", " ").strip()
            if quoting:
                line = line.removeprefix(quoting).lstrip()
            if line == GAP:
                if block:
                    yield block
                block, is_summed = None, True
                continue
            start = None
            if "#" in line:
                if not is_dealt and (name := self._name_like_a_header(line)):
                    names = [*names[-MOST_SEATS:], name]
                start = self._find_header(line, names, is_in_a_hand=bool(block) and not is_summed)
            if start is not None:
                before, line = line[:start], line[start:][:_LONGEST_LINE]
                if not before or _QUOTING.fullmatch(before):
                    quoting = (_QUOTING.match(_tidied(raw)) or [""])[0].rstrip()
                elif block:
                    block.add(before.rstrip("\ufeff")[:_LONGEST_LINE])
                    # Joined files may lack a line end after the summary's last seat.
                    if not (is_summed and before.lower().startswith("seat ")):
                        block.fail("it is cut off by the next hand's header", number)
            elif len(line) > _LONGEST_LINE or ('"' in line and _is_chat(line)):
                line = ""
            if start is not None or "***" in line:
                marker = line.upper()
                # A marker that cannot belong to this hand starts a hand whose header is lost.
                is_stray = _MARKER.match(line) if is_summed else is_dealt and marker in _FIRST_DEALS
                if is_stray or start is not None:
                    if block:
                        yield block
                    block, is_dealt, is_summed, names = Block(file, number), False, False, []
                    block.id = header["id"] if (header := self._header.match(line)) else None
                is_summed = is_summed or marker == _SUMMARY
                is_dealt = is_dealt or is_summed or marker == _THIRD_STREET
            if block:
                block.add(line)
        if block:
            yield block

    def _game_in(self, header: str) -> Any:
        """Returns the match for the game in a header's text, if its whole name is one of ours."""
        game = self._game.search(header)
        before = _NEW_PHRASE.split(header[: game.start()])[-1].strip() if game else ""
        is_whole = not before or (_TOURNAMENT.search(header) and _BUY_IN.fullmatch(before))
        return game if is_whole else None

    def _parse(self, block: Block) -> Record | Skipped:
        first, second, *_ = *block.lines[:2], ""
        header = self._header.match(first)
        title = first[header.end() :] if header else ""
        game = self._game_in(title)
        # A header that names none of our games is damaged if stud follows it, or nothing does,
        # unless it names a relative such as "2-7 Razz".
        is_other_game = header and not game and any(block.lines[1:])
        if is_other_game and not _RELATED_GAME.search(title):
            is_other_game = _THIRD_STREET not in map(str.upper, block.lines)
        if is_other_game or first.upper() == _HOLE_CARDS:
            return Skipped("other game", _name_of_game(title))
        if _CANCELLED.search(f"{block.text}\n"):
            return Skipped("cancelled")
        block.check()
        stakes = game and _STAKES.search(title, game.end())
        if not header:
            raise HistoryError(
                f"the hand has no header in English from {self._venue}: either its start is cut "
                "off, or it is not in the same format as the file's first hand"
            )
        if _TWO_SEATS.search(title):
            raise HistoryError(_ONE_LINE)
        when, joined = _WHEN.search(title), f"{title} {second}"
        has_stakes = stakes or _STAKES.search(title)
        if (not has_stakes and _STAKES.search(joined)) or (not when and _WHEN.search(joined)):
            raise HistoryError(_WRAPPED)
        if not stakes:
            raise HistoryError("the hand has no header that gives a limit game and its stakes")
        hand = SiteHand(block, self._grammar)
        hand.details = {"venue": self._venue, **_details(title, stakes, when)}
        _read_lines(hand, block)
        return hand.record(self._games[game.lastindex - 1], stakes[1], stakes[2])


def _any_spelling(game: str) -> str:
    """Returns a pattern for a limit game's name, as a site and its converters spell it."""
    words = [_SPELLINGS.get(word) or re.escape(word) for word in game.split()]
    return _PUNCTUATION.join([*words, "(?:fixed)?", "limit"])


def _name_of_game(header: str) -> str:
    """Returns what a header calls its game, such as "Omaha Pot Limit"."""
    after_buy_in = _TOURNAMENT_AND_BUY_IN.split(header)[-1]
    game = _ANY_GAME.search(after_buy_in)
    return game[0].strip(" -") if game else "unnamed"


def hand_numbers(text: str) -> list[str]:
    """Returns whatever looks like the number in a header, on any of the sites."""
    return _NUMBER.findall(text)


def _read_lines(hand: SiteHand, block: Block) -> None:
    """Reads the lines below the header. If one can be read only with the next, says so."""
    try:
        hand.read(block.lines[1:], block.start + 1)
    except HistoryError as error:
        number = block.at or 0
        line, after, *_ = *block.lines[number - block.start :], ""
        if len(line) < _NARROWEST_WRAP or not after or line.lower().startswith("seat "):
            raise
        try:
            hand.read([f"{line} {after}"], number)
        except HistoryError:
            raise error from None
        finally:
            block.at = number
        raise HistoryError(_WRAPPED) from None


def _tidied(line: str) -> str:
    return line.replace("\xa0", " ").strip()


def _is_chat(line: str) -> bool:
    return line.endswith('"') and ' said, "' in line.lower()


def _details(header: str, stakes: re.Match[str], when: re.Match[str] | None) -> dict[str, Any]:
    """Returns the date, tournament and currency from a header, under PHH's field names."""
    details: dict[str, Any] = {}
    if when:
        details |= {part: int(when[part]) for part in ("year", "month", "day")}
        if when["time"]:
            with suppress(ValueError):
                details["time"] = time.fromisoformat(when["time"].zfill(len("hh:mm:ss")))
        details |= {"time_zone_abbreviation": when["zone"]} if when["zone"] else {}
    symbol = _SYMBOL.search(stakes[1])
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
