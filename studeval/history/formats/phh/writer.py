"""Encodes a hand as PHH."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from math import inf
from pathlib import Path
from typing import Any, TypeAlias

import tomli_w

from ...._files import PathLike
from ....cards import format_cards
from ....errors import HistoryError
from ....table import View, events
from ....table.machine import BaseHand
from ...facts import UNLIMITED, Anchor, Comment, unnamed
from ...replay import Replayed
from .fields import (
    HOUSE_RULES,
    LONG_SYMBOL,
    NONE,
    OURS,
    STAKES,
    VARIANTS,
    VERBS,
    VERSION,
    VERSION_FIELD,
    checked_details,
)
from .reader import FORMAT

Writable: TypeAlias = BaseHand | View

_TOML_INTEGER = re.compile("0|[1-9][0-9]{0,17}")  # it fits in 64 bits, and has no leading zero


def encode_hand(hand: Writable, number: int, path: PathLike, details: dict[str, Any]) -> bytes:
    """Returns the bytes to write for the file's hand `number`, counting from 1."""
    if not isinstance(hand, Writable):
        raise TypeError(f"only Hands and Views can be written, not {type(hand).__name__}")
    is_alone = Path(path).suffix.lower() == ".phh"
    if is_alone and number > 1:
        raise HistoryError("a .phh file holds one hand: use .phhs for more", str(path))
    try:
        text = _encoded(_fields(hand, checked_details(details)), None if is_alone else str(number))
    except (ValueError, OverflowError, TypeError) as error:
        raise HistoryError(f"hand {number} cannot be stored: {error}", str(path)) from None
    return b"\n" + text if number > 1 else text


def _encoded(fields: dict[str, Any], table: str | None) -> bytes:
    """Returns a hand as TOML. It is parsed again here, so that `read` is sure to accept it."""
    text = tomli_w.dumps({table: fields} if table else fields)
    for block in FORMAT.split(enumerate(text.split("\n"), 1), ""):
        FORMAT.parse(block)
    return text.encode()


def _fields(hand: Writable, details: dict[str, Any]) -> dict[str, Any]:
    """Returns all the PHH fields of a hand, in the order that they are written."""
    rules, seats = hand.rules, _dealt_in(hand)
    record = hand.record if isinstance(hand, Replayed) else None

    def money(chips: int) -> int | Decimal | float:
        if record and chips > UNLIMITED // 2:
            return inf
        return record.money(chips) if record and record.places else chips

    fields: dict[str, Any] = {"variant": VARIANTS[rules.game]}
    if record and record.is_numbered:  # early, so that a copy which is cut off still has it
        fields["hand"] = int(record.id) if _TOML_INTEGER.fullmatch(record.id) else record.id
    if "hand" in details:
        fields["hand"] = details["hand"]
    fields |= {
        "ante_trimming_status": True,
        "antes": [money(rules.ante)] * len(seats),
        **{name: money(getattr(rules, name)) for name in STAKES},
        "starting_stacks": [money(hand.starting_stacks[seat]) for seat in seats],
        "actions": _actions(hand, money, record.commentary if record else ()),
        **(record.details if record else {}),
    }
    if hand.players:
        fields["players"] = [
            "" if record and hand.players[seat] == unnamed(seat) else hand.players[seat]
            for seat in seats
        ]
    fields |= details
    if hand.settlement:
        # A record keeps its own result, or its lack of one: converting never changes a verdict.
        if nets := record.recorded_payoffs(hand) if record else hand.payoffs:
            fields["finishing_stacks"] = [money(hand.starting_stacks[s] + nets[s]) for s in seats]
        if record and record.winnings and not record.slack:
            fields["winnings"] = [*map(money, record.winnings)]
    has_long_symbol = len(str(fields.get("currency_symbol", ""))) > 1
    symbol = fields.pop("currency_symbol") if has_long_symbol else None
    # If another program's field has one of our names, keep it and omit ours, which are optional.
    if OURS.isdisjoint(fields):
        fields |= _own_fields(hand, money, is_rake_known=not record or record.rake is not None)
        fields |= {LONG_SYMBOL: symbol} if symbol else {}
    return fields


def _dealt_in(hand: Writable) -> list[int]:
    """Returns the seats that were dealt in. They are PHH's players, as PHH has no empty seats."""
    return [seat for seat, stack in enumerate(hand.starting_stacks) if stack]


def _own_fields(hand: Writable, money: Callable[[int], Any], is_rake_known: bool) -> dict[str, Any]:
    """Returns the fields that studeval adds to PHH: the rake, the pots and the house rules."""
    rules = hand.rules
    fields: dict[str, Any] = {}
    if hand.settlement and is_rake_known:
        fields["_rake"] = money(hand.settlement.rake)
    if hand.settlement and hand.settlement.rake:
        fields["_pots"] = [money(pot.amount - pot.rake) for pot in hand.settlement.pots]
    fields[VERSION_FIELD] = VERSION
    for name in HOUSE_RULES:
        value = getattr(rules, name)
        fields[f"_{name}"] = NONE if value is None else value
    if rules.rake_cap is not None:
        fields["_rake_cap"] = money(rules.rake_cap)
    if isinstance(hand, Replayed) and not hand.follows_opener_tie:
        del fields["_opener_tie"]  # no one rule fits every street, so the reader must guess again
    if type(rules.rake_percent) not in (int, float):
        percent = Fraction(str(rules.rake_percent))
        fields["_rake_percent"] = f"{percent.numerator}/{percent.denominator}"
    return fields


def _events(hand: Writable) -> list[events.Event]:
    """Returns `hand.events`, plus any cards that it omits because they were dealt out of turn."""
    told = list(hand.events)
    if hand.actor is None and not hand.is_over:
        cards = hand.known_cards if isinstance(hand, View) else hand.cards
        seats = [(seat, held) for seat, held in enumerate(cards) if len(held) == hand.street]
        had = {e.seat for e in told if isinstance(e, events.Dealt) and e.street == hand.street}
        told += [events.dealt(hand.street, seat, held) for seat, held in seats if seat not in had]
    return told


def _actions(
    hand: Writable, money: Callable[[int], Any], commentary: Iterable[Comment]
) -> list[str]:
    """Returns the `actions` field, with each comment put back beside or after its action."""
    met: Counter[Anchor] = Counter()
    lines: dict[tuple[Anchor, int], list[str]] = {(("start", 0, 0), 1): []}
    names = {seat: unnamed(index) for index, seat in enumerate(_dealt_in(hand))}
    for anchor, action in filter(None, (_action(event, names, money) for event in _events(hand))):
        met[anchor] += 1
        lines[anchor, met[anchor]] = [action]
    group = next(iter(lines.values()))
    for anchor, nth, text, is_apart in commentary:
        # If a comment's action is not written (an idle check), it follows the previous comment.
        group, has_action = lines.get((anchor, nth), group), (anchor, nth) in lines
        if has_action and not is_apart and len(group) == 1 and "#" not in group[0]:
            group[0] += f" {text}"
        else:
            group.append(text)
    return [line for group in lines.values() for line in group]


def _action(
    event: events.Event, names: dict[int, str], money: Callable[[int], Any]
) -> tuple[Anchor, str] | None:
    match event:
        case events.Dealt(street, seat, down, up):
            return ("deal", seat, street), f"d dh {names[seat]} {format_cards(down + up)}"
        case events.CommunityDealt(card):
            return ("community", 0, 0), f"d db {format_cards([card])}"
        case events.Acted(street, seat, action, total=total):
            verb = VERBS.get(action) or f"cbr {Decimal(money(total)):f}"
            return ("act", seat, street), f"{names[seat]} {verb}"
        case events.Showed(seat, cards):
            return ("show", seat, 0), f"{names[seat]} sm {format_cards(cards)}"
        case events.Mucked(seat):
            return ("show", seat, 0), f"{names[seat]} sm"
        case _:
            return None
