"""Parses the lines of one hand in a poker site's text.

A player's name may contain anything. So a line is matched from its right-hand end, and counts only
if the rest of it is the name of a seated player. Other lines that a table prints are ignored.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from ..._util.checks import shortened
from ...cards import UNKNOWN, UP, Card, KnownCards, face_down, parse_card, parse_dealt
from ...errors import HistoryError
from ...games import Game
from ...table import Action, Rules
from ...table.betting import BET_RAISE, BRING_IN, CHECK_CALL, FOLD
from ...table.pots import called_chips
from ..facts import Entry
from ..record import Record
from ..replay import could_be_rake
from .text import Block, equal_ante, revealed

SYMBOL = r"(?:[A-Z]{0,2}[$¢-¥฿￥\u20a0-\u20c0]|Rs\.?|CHF|kr|zł|Kč)"  # such as €, ₹ or R$
# A comma before three final digits separates thousands, and one before fewer marks cents. So
# 1,080.5, 1,00,000 and 1.080,50 can all be read.
_WHOLE = r"[0-9]{1,3}(?:(?:,[0-9]{2,3}){0,6},[0-9]{3}|(?:\.[0-9]{3}){1,5}(?=,[0-9]))|[0-9]{1,18}"
_NUMBER = rf"(?:{_WHOLE})(?:[.,][0-9]{{1,2}}(?![0-9]))?"
MONEY = rf"(?:{SYMBOL} ?{_NUMBER}|{_NUMBER}(?: ?{SYMBOL})?)"
_VERBS = "posts|antes|brings|folds|checks|calls|bets|raises|completes|shows|mucks"

_STREETS = {"3RD STREET": 3, "4TH STREET": 4, "5TH STREET": 5, "6TH STREET": 6}
_STREETS |= {"7TH STREET": 7, "RIVER": 7}
_CARDS = r"\[(?P<cards>[^\[\]]*)\]"
_ASIDE = r"(?: \([A-Za-z -]*\))?"  # such as (disconnect)

_compile = partial(re.compile, flags=re.IGNORECASE)  # the site's own words come in any case
_cached = lru_cache(1024)  # at a table, the same moves, amounts and rules come up again and again
_DASH = re.compile(r"(?<![^\s,])-+(?![^\s,])")
_PARTS = _compile(r"([0-9][0-9.,]*?)(?:[.,]([0-9]{1,2}))?[^0-9]*$")
_TABLE = _compile(r"(?:Table '(.*)'|(.+)) ([0-9])-max.*")
_match_marker = _cached(_compile(rf"\*\*\* ([\w ]+) \*\*\*(?: {_CARDS})?").fullmatch)
_TOTAL = _compile(
    rf"Total pot {MONEY}(?P<pots>[^|]*)(?:\| Rake (?P<rake>{MONEY})(?P<more> *\|.*)?)?"
)
_POT = _compile(rf"pot(?:-\d)? ({MONEY})")
_FEE = _compile(rf"Fee ({MONEY})")
_SUMMARY_SEAT = _compile(r"Seat ([0-9]{1,2}): (.*)")
_SUMMARY_CARDS = _compile(rf" (?:mucked|showed) {_CARDS}")
_SUMMARY_WIN = _compile(rf" and won ({MONEY})")


@_cached
def _read_cards(text: str) -> KnownCards:
    """Parses cards, where a dash stands for a card that was not shown."""
    return parse_dealt(_DASH.sub(UNKNOWN, text) if "-" in text else text)


@_cached
def _read_money(text: str) -> tuple[int, bool]:
    """Returns an amount in hundredths, and whether it was written with any."""
    whole, cents = _PARTS.search(text).groups("")  # type: ignore[union-attr]
    return int(whole.replace(",", "").replace(".", "") + cents.ljust(2, "0")), bool(cents)


_rules = _cached(partial(Rules.preset, "pokerstars"))


class _Seat:
    """One player in the hand. Amounts are in hundredths: `SiteHand.record` converts to chips."""

    def __init__(self, number: int, name: str, stack: int) -> None:
        self.number, self.name, self.stack = number, name, stack
        self.ante = self.bet = self.put_in = self.won = 0
        self.cards: KnownCards = ()
        self.folded = False


class SiteHand:
    """The parser for one hand. Call `read` with its lines, and then `record` for the result."""

    def __init__(self, block: Block, grammar: "Grammar") -> None:
        self.block, self.grammar, self.matchers = block, grammar, grammar.third_street
        self.seats: dict[str, _Seat] = {}
        self.by_number: dict[int, _Seat] = {}
        self.street = 0
        self.collected: dict[str, int] = defaultdict(int)  # "main pot" sorts before "side pot"
        self.in_summary = self.has_cents = self.is_dealing = False
        self.community: Card | None = None
        self.entries: list[tuple[int, _Seat, Action, int | None, int]] = []
        self.showdown: dict[_Seat, bool] = {}
        self.rake: int | None = None
        self.pots: list[int] = []
        self.details: dict[str, Any] = {}

    def read(self, lines: list[str], first: int) -> None:
        """Reads lines of the hand. `first` is the number of the first of them."""
        block, seats = self.block, self.seats
        for number, line in enumerate(lines, first):
            block.at = number
            if not line:
                continue
            if line[0] == "*" and (marker := _match_marker(line)):
                self._marker(marker[1], marker[2])
            elif self.in_summary:
                self._summary(line)
            elif self.street or not self._read_heading(line):
                name = ""
                for matcher in self.matchers:
                    if (match := matcher(line)) and (name := match[1].strip()) in seats:
                        kind = match.lastgroup or ""
                        _HANDLERS[kind](self, seats[name], match[kind])
                        break
                else:
                    self._check_harmless(line, name)
        block.at = None

    def _read_heading(self, line: str) -> bool:
        """Reads a line if it describes the table or a seat, and returns whether it does."""
        if seat := self.grammar.seat.fullmatch(line):
            number, name = int(seat["number"]), seat["name"].strip()
            if name in self.seats or number in self.by_number:
                raise HistoryError(f"seat {number}, {name!r}, is listed twice")
            stack = self._hundredths(seat["stack"])
            self.seats[name] = self.by_number[number] = _Seat(number, name, stack)
        elif not self.seats and (table := _TABLE.fullmatch(line)):
            self.details |= {"table": table[1] or table[2] or "", "seat_count": int(table[3])}
        else:
            return False
        return True

    def _hundredths(self, money: str) -> int:
        hundredths, has_cents = _read_money(money)
        self.has_cents |= has_cents
        return hundredths

    def _marker(self, name: str, community: str | None) -> None:
        if self.is_dealing:
            self._check_up_cards()
        street = _STREETS.get(name.upper())
        if not street:
            self.in_summary |= name.upper() == "SUMMARY"
            return
        if street != max(self.street + 1, 3) or self.in_summary:
            raise HistoryError(f"{name} is out of order")
        self.street, self.is_dealing = street, True
        self.matchers = self.grammar.third_street if street == 3 else self.grammar.later
        if community is not None:
            self.community = parse_card(community, "the community card")
        for seat in self.seats.values():
            seat.bet = 0
            if self.street == 3:
                seat.cards = (None,) * 3 if seat.ante else ()
            elif seat.cards and not seat.folded and community is None:
                seat.cards += (None,)

    def _check_up_cards(self) -> None:
        """Raises if an up card is missing. Sites give them all, so its line must be damaged."""
        for name, seat in self.seats.items():
            if None in seat.cards[UP]:
                raise HistoryError(f"{name!r} has no readable up card on street {self.street}")
        self.is_dealing = False

    def _check_harmless(self, line: str, stranger: str) -> None:
        """Raises if a line that was not read looks like play. It may be by a `stranger`."""
        if stranger:
            for number, text in enumerate(self.block.lines, self.block.start):
                if text.lower().startswith("seat ") and f": {stranger} (" in text:
                    self.block.at = number
                    raise HistoryError(f"cannot read {shortened(text)}")
            raise HistoryError(f"{shortened(stranger)} is not in the list of seats")
        verb = self.grammar.verb.match(line)
        is_deal = line.lower().startswith("dealt to ")
        actor = verb["name"] if verb and verb["name"] in self.seats else None
        # The line is harmless if it is about another player, whose name starts the same way.
        others = (f"{name} " for name in self.seats if name != actor)
        if (is_deal or actor) and not line.startswith(tuple(others)):
            raise HistoryError(f"cannot read {shortened(line)}")

    def _ante(self, seat: _Seat, amount: str) -> None:
        chips = self._hundredths(amount)
        seat.ante += chips
        seat.put_in += chips

    def _dealt(self, seat: _Seat, text: str) -> None:
        cards = _read_cards(text)
        if self.street == 3 and len(cards) in (1, 3):
            seat.cards = cards if len(cards) == 3 else face_down(cards, 3)
        elif len(cards) == 1 and len(seat.cards) == self.street > 3:
            seat.cards = (*seat.cards[:-1], cards[0])
        else:
            raise HistoryError(f"{seat.name!r} cannot be dealt [{text}] here")

    def _enter(self, seat: _Seat, action: Action, total: int | None) -> None:
        if not seat.cards:
            raise HistoryError("this player acts, but has not been dealt in")
        if self.is_dealing:
            self._check_up_cards()
        self.entries.append((self.street, seat, action, total, self.block.at or 0))
        if total is not None:
            seat.put_in += total - seat.bet
            seat.bet = total

    def _fold(self, seat: _Seat, text: str) -> None:
        self._enter(seat, FOLD, None)
        seat.folded = True
        if text:
            seat.cards = revealed(seat.cards, _read_cards(text))

    def _check(self, seat: _Seat, _: str) -> None:
        self._enter(seat, CHECK_CALL, seat.bet)

    def _call(self, seat: _Seat, amount: str) -> None:
        self._enter(seat, CHECK_CALL, seat.bet + self._hundredths(amount))

    def _bring_in(self, seat: _Seat, amount: str) -> None:
        self._enter(seat, BRING_IN, self._hundredths(amount))

    def _bet(self, seat: _Seat, amount: str) -> None:
        self._enter(seat, BET_RAISE, self._hundredths(amount))

    def _show(self, seat: _Seat, text: str) -> None:
        seat.cards = revealed(seat.cards, _read_cards(text))
        self.showdown[seat] = True

    def _muck(self, seat: _Seat, _: str) -> None:
        self.showdown.setdefault(seat, False)

    def _take_back(self, seat: _Seat, amount: str) -> None:
        seat.put_in -= self._hundredths(amount)

    def _collect(self, seat: _Seat, words: str) -> None:
        amount, _, pot = words.lower().partition(" from ")
        chips = self._hundredths(amount)
        seat.won += chips
        self.collected[pot] += chips

    def _summary(self, line: str) -> None:
        if row := _SUMMARY_SEAT.fullmatch(line):
            if seat := self.by_number.get(int(row[1])):
                self._summary_of(seat, row[2].strip().removeprefix(seat.name))
        elif line.lower().startswith("total pot"):
            total = _TOTAL.fullmatch(line)
            if not total:
                raise HistoryError(f"cannot read {shortened(line)}")
            if total["rake"]:  # a jackpot fee counts as rake
                fees = [total["rake"], *_FEE.findall(total["more"] or "")]
                self.rake = sum(map(self._hundredths, fees))
            self.pots = [self._hundredths(pot) for pot in _POT.findall(total["pots"])]

    def _summary_of(self, seat: _Seat, words: str) -> None:
        if not self.showdown.get(seat) and (cards := _SUMMARY_CARDS.match(words)):
            seat.cards = revealed(seat.cards, _read_cards(cards["cards"]))
        if not seat.won and (win := _SUMMARY_WIN.search(words)):  # some give the win only here
            seat.won = self._hundredths(win[1])
            self.collected["pot"] += seat.won

    def _nets(self, seats: list[_Seat]) -> list[int] | None:
        """Returns each seat's net win, or None if the text gives no result.

        A hand that is cut off before its summary still has a result if every pot was collected.
        """
        paid = sum(self.collected.values())
        put_in = [seat.put_in for seat in seats]
        # If no line returns an uncalled bet, it was returned silently or as part of the pot.
        for spent in [called_chips(put_in), put_in] if len(seats) > 1 else ():
            missing = sum(spent) - paid
            may_be_rake = self.rake is None and paid and could_be_rake(missing, sum(spent))
            if missing == self.rake or may_be_rake:
                return [seat.won - chips for seat, chips in zip(seats, spent, strict=True)]
        return None if self.rake is None else [seat.won - seat.put_in for seat in seats]

    def _bring_in_amount(self, small_bet: int) -> int:
        """Infers the bring-in from the betting, because the header does not give it.

        If the bring-in was posted short, the full amount appears only in the calls.
        """
        amounts = [0]
        for street, _, action, total, _ in self.entries:
            if street > 3 or action is BET_RAISE or (total or 0) >= small_bet:
                break
            amounts.append(total or 0)
        return max(amounts)

    def record(self, game: Game, small: str, big: str) -> Record:
        """Returns the hand that was read. `small` and `big` are the stakes in its header."""
        small_bet, big_bet = self._hundredths(small), self._hundredths(big)
        has_cents = self.has_cents or "currency_symbol" in self.details
        chip = 1 if has_cents else 100  # in hundredths
        seats = [seat for _, seat in sorted(self.by_number.items()) if seat.ante or seat.cards]
        if not seats:
            raise HistoryError("it stops before anybody is dealt in")
        nets = self._nets(seats)
        pots = self.pots or [chips for _, chips in sorted(self.collected.items())]
        stacks = tuple(seat.stack // chip for seat in seats)
        rules = _rules(
            game=game,
            small_bet=small_bet // chip,
            big_bet=big_bet // chip,
            ante=equal_ante([seat.ante // chip for seat in seats], stacks),
            bring_in=self._bring_in_amount(small_bet) // chip or 1,
        )
        entries = []
        for street, seat, action, total, line in self.entries:
            meant = BET_RAISE if action is BRING_IN and total == small_bet else action
            entries.append((street, seats.index(seat), meant, total and total // chip, line))
        turns = [(seats.index(seat), shows) for seat, shows in self.showdown.items() if seat.cards]
        return Record(
            id=self.block.id or "",
            file=self.block.file,
            line=self.block.start,
            rules=rules,
            players=tuple(seat.name for seat in seats),
            stacks=stacks,
            cards=tuple(seat.cards for seat in seats),
            community=self.community,
            entries=tuple(map(Entry._make, entries)),
            showdown=tuple(turns),
            places=2 if has_cents else 0,
            nets=tuple(net // chip for net in nets) if nets else None,
            rake=self.rake and self.rake // chip,
            pots=tuple(pot // chip for pot in pots),
            details=self.details | {"seats": [seat.number for seat in seats]},
        )


class Grammar:
    """The patterns for the lines of play, as worded by one site and by converters to its format.

    The last group that a line matches is named for the handler that its text is passed to.
    """

    def __init__(self, seat: str, after_name: str) -> None:
        def amount(kind: str) -> str:
            return rf"(?P<{kind}>{MONEY})(?: and is all[- ]in)?{_ASIDE}"

        def cards(kind: str) -> str:
            return rf"\[(?P<{kind}>[^\[\]]*)\]"

        name = "(?P<name>.+)"
        actions = (
            f"(?:posts (?:the )?ante|antes) {amount('ante')}",
            f"folds(?: {cards('fold_showing')}|(?P<fold>)){_ASIDE}",
            f"checks(?P<check>){_ASIDE}",
            f"calls {amount('call')}",
            f"(?:bets|raises(?: {MONEY})? to|completes(?: it)? to) {amount('bet')}",
            f"brings[ -]in(?: low| high)?(?: for)? {amount('bring_in')}",
            rf"shows {cards('show')}(?: \(.*\))?",
            "mucks(?P<muck>)(?: hand)?",
        )
        collected = rf"{name} collected (?P<collect>{MONEY} from (?:main |side )?pot(?:-\d)?)"
        uncalled = rf"Uncalled bet \((?=[^()]*\) returned to {name}){amount('take_back')}\).*"
        others = (
            _cached(_compile(f"{name}{after_name} (?:{'|'.join(actions)})").fullmatch),
            _compile(collected).fullmatch,
            _compile(uncalled).fullmatch,
        )
        first_deal = _compile(f"Dealt to {name} {cards('deal')}")
        later_deal = _compile(rf"Dealt to {name} \[[^\[\]]*\] {cards('deal')}")
        self.third_street: tuple[_Matcher, ...] = first_deal.fullmatch, *others
        self.later: tuple[_Matcher, ...] = later_deal.fullmatch, *others
        self.seat = _compile(rf"Seat (?P<number>[0-9]{{1,2}}): {name} {seat}.*")
        self.verb = _compile(rf"{name}{after_name} (?:{_VERBS})\b")


_Matcher = Callable[[str], re.Match[str] | None]
_HANDLERS: dict[str, Callable[[SiteHand, _Seat, str], None]] = {
    "ante": SiteHand._ante,
    "deal": SiteHand._dealt,
    "fold": SiteHand._fold,
    "fold_showing": SiteHand._fold,
    "check": SiteHand._check,
    "call": SiteHand._call,
    "bet": SiteHand._bet,
    "bring_in": SiteHand._bring_in,
    "show": SiteHand._show,
    "muck": SiteHand._muck,
    "collect": SiteHand._collect,
    "take_back": SiteHand._take_back,
}
