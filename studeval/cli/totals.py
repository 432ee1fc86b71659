"""`replay --summary`: each player's hands and net, over the hands whose result is certain."""

import re
from collections import Counter, defaultdict
from decimal import MAX_PREC, Context, Decimal

from ..history import Record
from ..table import Hand
from .output import printable, say_json, say_table

_EXACT = Context(prec=MAX_PREC)
_DOUBTS = {True: "with rake assumed", False: "that disagree", None: "with no recorded result"}


class Totals:
    def __init__(self) -> None:
        self.left_out: Counter[str] = Counter()  # by reason
        self._hands: Counter[tuple[str, str]] = Counter()  # by player and unit
        self._nets: dict[tuple[str, str], Decimal] = defaultdict(Decimal)

    def add(self, record: Record, hand: Hand) -> None:
        if not record.is_certain(hand):
            self.left_out[_DOUBTS[record.agrees_with(hand)]] += 1
        elif (unit := _unit(record)) is None:
            self.left_out["from a tournament that is not named"] += 1
        else:
            for name, net in zip(record.players, hand.payoffs or (), strict=True):
                self._hands[name, unit] += 1
                self._nets[name, unit] = _EXACT.add(self._nets[name, unit], record.money(net))

    def print(self, as_json: bool) -> None:
        keys = sorted(self._nets, key=lambda key: (key[1], -self._nets[key], key[0]))
        if as_json:
            for key in keys:
                net = f"{self._nets[key]:f}"
                say_json(player=key[0], currency=key[1], hands=self._hands[key], net=net)
        else:
            rows = (
                [*map(printable, key), f"{self._hands[key]:,}", f"{self._nets[key]:+,f}"]
                for key in keys
            )
            say_table(["player", "in", "hands", "net"], rows, left=2)


def _unit(record: Record) -> str | None:
    """What the amounts are in. Each tournament's chips are a unit of their own."""
    details = record.details
    if details.get("_play_money"):
        return "play money"
    currency = details.get("currency") or details.get("currency_symbol")
    if currency and "level" not in details:  # only a tournament has levels
        return str(currency)
    if details.get("event"):
        return f"chips of {details['event']}"
    if details.get("venue") == "PokerStars":  # which names a tournament's tables by its number
        table = re.fullmatch(r"([0-9]+) [0-9]+", str(details.get("table")))
        return f"chips of Tournament #{table[1]}" if table else None
    return None if "level" in details else "chips"
