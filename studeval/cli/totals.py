"""Totals players' results for `replay --summary` and `--plot`. Only certain results count."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from decimal import MAX_PREC, Context, Decimal
from functools import reduce
from textwrap import fill
from typing import NamedTuple

from ..history import Record
from ..history.facts import PLAY_MONEY
from ..table import Hand
from .output import printable, say, say_json, say_table

_WIDTH = 100  # columns
_FEWEST_RATED_HANDS = 100  # a rate per 100 from fewer would only magnify luck
_EXACT = Context(prec=MAX_PREC)
_WHY_LEFT_OUT = {True: "with rake assumed", False: "that disagree", None: "with no recorded result"}


class _Stakes(NamedTuple):
    game: str
    small_bet: Decimal
    big_bet: Decimal

    def __str__(self) -> str:
        return f"{self.small_bet:f}/{self.big_bet:f}"


class _Sum(NamedTuple):
    hands: int = 0
    net: Decimal = Decimal(0)

    def plus(self, other: "_Sum") -> "_Sum":
        return _Sum(self.hands + other.hands, _EXACT.add(self.net, other.net))

    def per_100(self, stakes: _Stakes) -> float:
        return float(100 * self.net / stakes.big_bet / self.hands)

    def as_json(self) -> dict[str, object]:
        return {"hands": self.hands, "net": f"{self.net:f}"}


class Totals:
    """Each player's net result, by currency or tournament, and then by game and stakes."""

    def __init__(self, players: Collection[str], keeps_each: bool) -> None:
        """If `players` is empty, every player is totalled."""
        self._players, self._keeps_each = players, keeps_each
        self._sums: dict[tuple[str, str], dict[_Stakes, _Sum]] = defaultdict(dict)  # player, unit
        self.left_out: Counter[str] = Counter()  # by reason
        # For a chart: by unit and then player, when each hand was and what it won.
        self.each: dict[str, dict[str, list[tuple[datetime | None, float]]]] = defaultdict(dict)

    def add(self, record: Record, hand: Hand) -> None:
        if not record.is_certain(hand):
            self.left_out[_WHY_LEFT_OUT[record.agrees_with(hand)]] += 1
            return
        if (unit := _unit(record)) is None:
            self.left_out["from a tournament that is not named"] += 1
            return
        rules = record.rules
        stakes = _Stakes(rules.game, record.money(rules.small_bet), record.money(rules.big_bet))
        for name, chips in zip(record.players, hand.payoffs or (), strict=True):
            if name in self._players or not self._players:
                sums, net = self._sums[name, unit], record.money(chips)
                sums[stakes] = sums.get(stakes, _Sum()).plus(_Sum(1, net))
                if self._keeps_each:
                    self.each[unit].setdefault(name, []).append((_when(record), float(net)))

    def print(self, as_json: bool) -> None:
        """Prints a table for each unit, with the biggest winner first."""
        in_all = {key: reduce(_Sum.plus, sums.values()) for key, sums in self._sums.items()}
        tables: dict[str, list[list[str]]] = defaultdict(list)
        for name, unit in sorted(in_all, key=lambda key: (key[1], -in_all[key].net, key[0])):
            total, parts = in_all[name, unit], sorted(self._sums[name, unit].items())
            if as_json:
                by_stakes = [part.as_json() | _rate_json(at, part) for at, part in parts]
                say_json(player=name, currency=unit, **total.as_json(), by_stakes=by_stakes)
                continue
            lines = [(f"{at.game} {at}", part, _rate_text(at, part)) for at, part in parts]
            for what, part, rate in lines if len(lines) == 1 else [*lines, ("all", total, "")]:
                figures = f"{part.hands:,}", f"{part.net:+,f}", rate
                tables[unit].append([printable(name), what, *figures])
        for unit, rows in tables.items():
            has_rates = any(rate for *_, rate in rows)
            columns = ["player", "game", "hands", "net", *["big bets/100"] * has_rates]
            say(fill(f"In {printable(unit)}:", _WIDTH))
            say_table(columns, (row[: len(columns)] for row in rows), left=2, most_width=_WIDTH)
            say("")


def _rate_text(stakes: _Stakes, part: _Sum) -> str:
    return f"{part.per_100(stakes):+,.1f}" if part.hands >= _FEWEST_RATED_HANDS else ""


def _rate_json(stakes: _Stakes, part: _Sum) -> dict[str, object]:
    return {"game": stakes.game, "stakes": str(stakes), "big_bets_per_100": part.per_100(stakes)}


def _unit(record: Record) -> str | None:
    """Names what the amounts are counted in. Each tournament's chips are a unit of their own."""
    details = record.details
    if details.get(PLAY_MONEY):
        return "play money"
    if details.get("event"):  # a tournament's currency is that of its buy-in, not of its chips
        return f"chips of {details['event']}"
    currency = details.get("currency") or details.get("currency_symbol")
    if currency and "level" not in details:  # only a tournament has levels
        return str(currency)
    if details.get("venue") == "PokerStars":  # its tournament tables are named like "1234 5"
        table = re.fullmatch(r"([0-9]+) [0-9]+", str(details.get("table")))
        return f"chips of Tournament #{table[1]}" if table else None
    return None if "level" in details else "chips"


def _when(record: Record) -> datetime | None:
    details = record.details
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        day = datetime(details["year"], details["month"], details["day"])
        return datetime.combine(day, details["time"])
    return None
