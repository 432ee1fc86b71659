"""Reads the text that PokerStars writes, in English.

Names may hold anything, so a line is read from its right-hand end and counts only if what is left
is the name of somebody seated. Whatever else a table prints is noise.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ..._checks import shortened
from ...cards import Card, KnownCards, face_down, parse_card
from ...errors import HistoryError
from ...table import Action, Rules
from ..record import Record
from ..transcript import Entry, could_be_rake
from .text import Block, Lines, equal_ante, read_cards, revealed

_LONGEST_LINE = 1000  # only chat is longer
_GAMES = {"7 card stud hi/lo": "stud8", "7 card stud": "stud", "razz": "razz"}
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_THIRD_STREET = "*** 3rd STREET ***"
_STREETS = {"3rd STREET": 3, "4th STREET": 4, "5th STREET": 5, "6th STREET": 6, "RIVER": 7}

_MONEY = r"[$€£]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,18})(?:\.[0-9]{1,2})?"
_AMOUNT = rf"(?P<amount>{_MONEY})(?: and is all-in)?"
_CARDS = r"\[(?P<cards>[^\[\]]*)\]"

_VERBS = "posts|brings|folds|checks|calls|bets|raises|shows|mucks"
_HEADER = re.compile(
    rf"PokerStars [\w ]{{1,30}}#(\d{{1,20}}):(?! (?:{_VERBS}|doesn't))(?: *\{{.*\}})?(.*)",
    re.IGNORECASE,
)
_GAME = re.compile(rf"({'|'.join(_GAMES)}) limit", re.IGNORECASE | re.ASCII)
_STAKES = re.compile(rf"[(,] ?({_MONEY})/({_MONEY})(?: ([A-Z]{{3}}))?\)")
_TOURNAMENT = re.compile(r"Tournament #([0-9]*)", re.IGNORECASE)
_DATE = re.compile(r"(?P<year>[0-9]{4})/(?P<month>[0-9]{1,2})/(?P<day>[0-9]{1,2})")
_TABLE = re.compile(r"Table '(.*)' .*-max.*")
_SEAT = re.compile(rf"Seat ([0-9]{{1,2}}): (.+) \(({_MONEY}) in chips(?:,[^()]*)?\).*")
_MARKER = re.compile(rf"\*\*\* ([\w ]+) \*\*\*(?: {_CARDS})?")
_TOTAL = re.compile(rf"Total pot {_MONEY}(?P<pots>.*?) ?\| Rake (?P<rake>{_MONEY})(?: *\|.*)?")
_POT = re.compile(rf"pot(?:-\d)? ({_MONEY})")
_SUMMARY_SEAT = re.compile(r"Seat ([0-9]{1,2}): (.*)")
_SUMMARY_CARDS = re.compile(rf" (?:mucked|showed) {_CARDS}")
_VERB = re.compile(rf"(.+): (?:{_VERBS})\b")


def _is_noise(line: str) -> bool:
    return len(line) > _LONGEST_LINE or (line.endswith('"') and ' said, "' in line)


def split(lines: Lines, file: str) -> Iterator[Block]:
    """A block for each hand. One whose header is damaged still gets a block, to be reported."""
    block, is_dealt = None, True
    for number, raw in lines:
        line = raw.strip()
        if _is_noise(line):
            line = ""
        if _HEADER.match(line) or (is_dealt and line == _THIRD_STREET):
            if block:
                yield block
            block, is_dealt = Block(file, number), False
        if block:
            block.add(line)
            is_dealt = is_dealt or line in (_THIRD_STREET, "*** SUMMARY ***")
    if block:
        yield block


def parse(block: Block) -> Record | None:
    """None for a hand of another game."""
    header = _HEADER.match(block.lines[0])
    block.id = header[1] if header else None
    game = header and _GAME.search(header[2])
    if header and not game and _THIRD_STREET not in block.lines and any(block.lines[1:]):
        return None
    stakes = header and game and _STAKES.search(header[2], game.end())
    if not (header and game and stakes):
        raise HistoryError("the hand has no header that gives a limit game and its stakes")
    hand = _Hand(block)
    for number, line in enumerate(block.lines[1:], block.start + 1):
        if line:
            block.at = number
            hand.read(line)
    block.at = None
    date = _DATE.search(header[2])
    hand.details |= {part: int(value) for part, value in date.groupdict().items()} if date else {}
    if tournament := _TOURNAMENT.search(header[2]):
        hand.details["event"] = f"Tournament #{tournament[1]}"
    elif currency := stakes[3] or _CURRENCIES.get(stakes[1][0]):
        hand.details["currency"] = currency
    else:
        hand.details["_play_money"] = True
    return hand.record(_GAMES[game[1].lower()], stakes[1], stakes[2])


class _Seat:
    """Amounts are in hundredths, until the hand turns out to have no use for them."""

    def __init__(self, number: int, stack: int) -> None:
        self.number, self.stack = number, stack
        self.ante = self.bet = self.net = 0
        self.cards: KnownCards = ()
        self.folded = False


class _Hand:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.seats: dict[str, _Seat] = {}
        self.street = 0
        self.collected: Counter[str] = Counter()  # by pot: "main pot" sorts before "side pot"
        self.in_summary = self.has_cents = False
        self.community: Card | None = None
        self.entries: list[tuple[int, _Seat, Action, int | None, int]] = []
        self.showdown: dict[_Seat, bool] = {}
        self.rake: int | None = None
        self.pots: list[int] = []
        self.details: dict[str, Any] = {"venue": "PokerStars"}

    def read(self, line: str) -> None:
        if marker := _MARKER.fullmatch(line):
            self._marker(marker[1], marker["cards"])
        elif self.in_summary:
            self._summary(line)
        elif not self.street and (seat := _SEAT.fullmatch(line)):
            self._seat(int(seat[1]), seat[2].strip(), seat[3])
        elif not self.seats and (table := _TABLE.fullmatch(line)):
            self.details["table"] = table[1]
        else:
            self._play(line)

    def _hundredths(self, money: str) -> int:
        if not money[0].isdigit():
            self.details["currency_symbol"] = money[0]
        whole, _, cents = money.lstrip("$€£").replace(",", "").partition(".")
        self.has_cents = self.has_cents or bool(cents) or not money[0].isdigit()
        return int(whole + cents.ljust(2, "0"))

    def _seat(self, number: int, name: str, stack: str) -> None:
        if name in self.seats or any(seat.number >= number for seat in self.seats.values()):
            raise HistoryError(f"seat {number}, {name!r}, is listed twice or out of order")
        self.seats[name] = _Seat(number, self._hundredths(stack))

    def _marker(self, name: str, community: str | None) -> None:
        self.in_summary = self.in_summary or name == "SUMMARY"
        if name not in _STREETS:
            return
        if _STREETS[name] != max(self.street + 1, 3) or self.in_summary:
            raise HistoryError(f"{name} is out of order")
        self.street = _STREETS[name]
        if community is not None:
            self.community = parse_card(community, "the community card")
        for seat in self.seats.values():
            seat.bet = 0
            if self.street == 3:
                seat.cards = (None,) * 3 if seat.ante else ()
            elif seat.cards and not seat.folded and community is None:
                seat.cards += (None,)

    def _play(self, line: str) -> None:
        stranger = None
        for pattern, handler in _THIRD_STREET_LINES if self.street <= 3 else _LATER_LINES:
            if match := pattern.fullmatch(line):
                stranger = match["name"].strip()
                if stranger in self.seats:
                    handler(self, self.seats[stranger], match)
                    return
        if stranger is not None:
            raise HistoryError(f"{shortened(stranger)} is not in the list of seats")
        verb = _VERB.match(line)
        looks_like_play = line.startswith("Dealt to ") or (verb and verb[1] in self.seats)
        if looks_like_play and not any(line.startswith(f"{name} ") for name in self.seats):
            raise HistoryError(f"cannot read {shortened(line)}")

    def _ante(self, seat: _Seat, match: re.Match[str]) -> None:
        chips = self._hundredths(match["amount"])
        seat.ante += chips
        seat.net -= chips

    def _dealt(self, seat: _Seat, match: re.Match[str]) -> None:
        cards = read_cards(match["cards"])
        if self.street == 3 and len(cards) in (1, 3):
            seat.cards = tuple(cards) if len(cards) == 3 else face_down(tuple(cards), 3)
        elif len(cards) == 1 and len(seat.cards) == self.street:
            seat.cards = (*seat.cards[:-1], cards[0])
        else:
            raise HistoryError(f"{match['name']!r} is not due [{match['cards']}] here")

    def _enter(self, seat: _Seat, action: Action, total: int | None) -> None:
        if not seat.cards:
            raise HistoryError("a player acts who has not been dealt in")
        self.entries.append((self.street, seat, action, total, self.block.at or 0))
        if total is not None:
            seat.net -= total - seat.bet
            seat.bet = total

    def _fold(self, seat: _Seat, match: re.Match[str]) -> None:
        self._enter(seat, Action.FOLD, None)
        seat.folded = True
        if match["cards"]:
            seat.cards = revealed(seat.cards, read_cards(match["cards"]))

    def _check(self, seat: _Seat, match: re.Match[str]) -> None:
        self._enter(seat, Action.CHECK_CALL, seat.bet)

    def _call(self, seat: _Seat, match: re.Match[str]) -> None:
        self._enter(seat, Action.CHECK_CALL, seat.bet + self._hundredths(match["amount"]))

    def _bring_in(self, seat: _Seat, match: re.Match[str]) -> None:
        self._enter(seat, Action.BRING_IN, self._hundredths(match["amount"]))

    def _bet(self, seat: _Seat, match: re.Match[str]) -> None:
        self._enter(seat, Action.BET_RAISE, self._hundredths(match["amount"]))

    def _show(self, seat: _Seat, match: re.Match[str]) -> None:
        seat.cards = revealed(seat.cards, read_cards(match["cards"]))
        self.showdown[seat] = True

    def _muck(self, seat: _Seat, match: re.Match[str]) -> None:
        self.showdown.setdefault(seat, False)

    def _take_back(self, seat: _Seat, match: re.Match[str]) -> None:
        seat.net += self._hundredths(match["amount"])

    def _collect(self, seat: _Seat, match: re.Match[str]) -> None:
        self._take_back(seat, match)
        self.collected[match["pot"]] += self._hundredths(match["amount"])

    def _summary(self, line: str) -> None:
        if line.startswith("Total pot"):
            total = _TOTAL.fullmatch(line)
            if not total:
                raise HistoryError(f"cannot read {shortened(line)}")
            self.rake = self._hundredths(total["rake"])
            self.pots = [self._hundredths(pot) for pot in _POT.findall(total["pots"])]
        elif summary := _SUMMARY_SEAT.fullmatch(line):
            for name, seat in self.seats.items():
                if seat.number == int(summary[1]) and not self.showdown.get(seat):
                    cards = _SUMMARY_CARDS.match(summary[2].strip().removeprefix(name))
                    seat.cards = revealed(seat.cards, read_cards(cards["cards"] if cards else ""))

    def _bring_in_amount(self, small_bet: int) -> int:
        """The header has none, and one posted short shows only in what the callers owe."""
        amounts = [0]
        for street, _, action, total, _ in self.entries:
            if street > 3 or action is Action.BET_RAISE or (total or 0) >= small_bet:
                break
            amounts.append(total or 0)
        return max(amounts)

    def record(self, game: str, small: str, big: str) -> Record:
        small_bet, big_bet = self._hundredths(small), self._hundredths(big)
        chip = 1 if self.has_cents else 100
        playing = {name: seat for name, seat in self.seats.items() if seat.ante or seat.cards}
        seats = list(playing.values())
        if not seats:
            raise HistoryError("it stops before anybody is dealt in")
        # Cut off before its summary, a hand still has a result if every pot has been collected.
        missing = -sum(seat.net for seat in seats)
        pots = self.pots or [chips for _, chips in sorted(self.collected.items())]
        is_paid = self.rake is not None or (pots and could_be_rake(missing, missing + sum(pots)))
        stacks = tuple(seat.stack // chip for seat in seats)
        rules = Rules.preset(
            "pokerstars",
            game=game,
            small_bet=small_bet // chip,
            big_bet=big_bet // chip,
            ante=equal_ante([seat.ante // chip for seat in seats], stacks),
            bring_in=self._bring_in_amount(small_bet) // chip or 1,
        )
        entries = []
        for street, seat, action, total, line in self.entries:
            is_full = action is Action.BRING_IN and total == small_bet
            meant = Action.BET_RAISE if is_full else action
            entries.append(Entry(street, seats.index(seat), meant, total and total // chip, line))
        return Record(
            id=self.block.id or "",
            file=self.block.file,
            line=self.block.start,
            rules=rules,
            players=tuple(playing),
            stacks=stacks,
            cards=tuple(seat.cards for seat in seats),
            community=self.community,
            entries=tuple(entries),
            showdown=tuple(
                (seats.index(s), shows) for s, shows in self.showdown.items() if s.cards
            ),
            places=2 if self.has_cents else 0,
            nets=tuple(seat.net // chip for seat in seats) if is_paid else None,
            rake=self.rake and self.rake // chip,
            pots=tuple(pot // chip for pot in pots),
            details=self.details | {"seats": [seat.number for seat in seats]},
        )


_Handler = Callable[[_Hand, _Seat, re.Match[str]], None]


def _compiled(*lines: tuple[str, _Handler]) -> list[tuple[re.Pattern[str], _Handler]]:
    return [(re.compile(line.replace("NAME", "(?P<name>.+)")), handler) for line, handler in lines]


_ANY_STREET_LINES = _compiled(
    (f"NAME: posts the ante {_AMOUNT}", _Hand._ante),
    (f"NAME: folds(?: {_CARDS})?", _Hand._fold),
    ("NAME: checks", _Hand._check),
    (f"NAME: calls {_AMOUNT}", _Hand._call),
    (f"NAME: (?:bets|raises {_MONEY} to|completes it to) {_AMOUNT}", _Hand._bet),
    (f"NAME: brings[ -]in (?:for|low) {_AMOUNT}", _Hand._bring_in),
    (rf"NAME: shows {_CARDS}(?: \(.*\))?", _Hand._show),
    ("NAME: mucks hand", _Hand._muck),
    (rf"NAME collected {_AMOUNT} from (?P<pot>(?:main |side )?pot(?:-\d)?)", _Hand._collect),
    (rf"Uncalled bet \({_AMOUNT}\) returned to NAME", _Hand._take_back),
)
_THIRD_STREET_LINES = _compiled((f"Dealt to NAME {_CARDS}", _Hand._dealt)) + _ANY_STREET_LINES
_LATER_LINES = (
    _compiled((rf"Dealt to NAME \[[^\[\]]*\] {_CARDS}", _Hand._dealt)) + _ANY_STREET_LINES
)
