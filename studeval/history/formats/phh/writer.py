"""Encodes a hand as PHH."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, starmap
from math import inf
from operator import add
from typing import Any, TypeAlias

import tomli
import tomli_w

from ...._util.files import PathLike
from ....cards import NAMES, UNKNOWN, KnownCards
from ....errors import HistoryError
from ....table import View
from ....table.machine import BaseHand
from ...facts import UNLIMITED, Anchor, Comment, Facts, unnamed
from ...replay import Replayed
from .fields import (
    FRACTION,
    HOUSE_RULES,
    LONG_SYMBOL,
    NONE,
    OUR_FIELDS,
    STAKES,
    VARIANTS,
    VERBS,
    VERSION,
    VERSION_FIELD,
    checked_details,
)
from .limits import check_limits
from .money import checked_amount

Writable: TypeAlias = BaseHand | View

_TOML_INTEGER = re.compile("0|[1-9][0-9]{0,17}")  # it fits in 64 bits, and has no leading zero


def encode_hand(
    hand: Writable, number: int, is_alone: bool, path: PathLike, details: dict[str, Any]
) -> bytes:
    """Returns the bytes to write for the file's hand `number`, counting from 1."""
    if not isinstance(hand, Writable):
        advice = ": write record.replay()" if isinstance(hand, Facts) else ""
        raise TypeError(f"only Hands and Views can be written, not {type(hand).__name__}{advice}")
    if is_alone and number > 1:
        raise HistoryError("a .phh file holds one hand: use .phhs for more", str(path))
    try:
        text = ("" if is_alone else f"[{number}]\n") + _toml(_fields(hand, details))
        check_limits(text)
        if any(name.startswith("_") for name in details):  # a caller's own may be of any type
            tomli.loads(text)
        return text.encode()
    except (ValueError, OverflowError, TypeError) as error:
        cause = error.cause if isinstance(error, HistoryError) else error
        raise HistoryError(f"hand {number} cannot be stored: {cause}", str(path)) from None


def _toml(fields: dict[str, Any]) -> str:
    """Returns the fields in their order. `tomli_w` would move those that hold tables to the end."""
    return "".join(
        "".join(f"{_inline_field(*field)}\n" for field in run)
        if are_tables
        else tomli_w.dumps(dict(run))
        for are_tables, run in groupby(fields.items(), lambda field: _holds_a_table(field[1]))
    )


def _holds_a_table(value: Any) -> bool:
    return isinstance(value, dict) or (type(value) is tuple and any(map(_holds_a_table, value)))


def _inline_field(name: str, value: Any) -> str:
    return tomli_w.dumps({name: 0}).removesuffix("0\n") + _inline(value)


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(starmap(_inline_field, value.items()))}}}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"_": value}).removeprefix("_ = ").removesuffix("\n")


def _fields(hand: Writable, details: dict[str, Any]) -> dict[str, Any]:
    """Returns all the PHH fields of a hand, in the order that they are written."""
    rules, seats = hand.rules, _dealt_in(hand)
    record = hand.record if isinstance(hand, Replayed) else None

    def money(chips: int, name: str = "an amount") -> int | Decimal:
        amount = record.money(chips) if record and record.places else chips
        return checked_amount(amount, name)

    def stacks(chips: Sequence[int], name: str) -> list[int | Decimal | float]:
        return [
            inf if record and chips[s] > UNLIMITED // 2 else money(chips[s], name) for s in seats
        ]

    fields: dict[str, Any] = {"variant": VARIANTS[rules.game]}
    if record and record.is_numbered:
        fields["hand"] = int(record.id) if _TOML_INTEGER.fullmatch(record.id) else record.id
    if "hand" in details:
        fields["hand"] = details["hand"]
    fields |= {
        "ante_trimming_status": True,
        "antes": [money(rules.ante)] * len(seats),
        **{name: money(getattr(rules, name)) for name in STAKES},
        "starting_stacks": stacks(hand.starting_stacks, "starting_stacks"),
        **(record.details if record else {}),
    }
    if hand.players:
        fields["players"] = [
            "" if record and hand.players[seat] == unnamed(seat) else hand.players[seat]
            for seat in seats
        ]
    fields |= checked_details(details, len(seats))
    if hand.settlement:
        # A record keeps its own result, or its lack of one: converting never changes a verdict.
        if nets := record.recorded_payoffs(hand) if record else hand.payoffs:
            ends = [*map(add, hand.starting_stacks, nets)]
            fields["finishing_stacks"] = stacks(ends, "finishing_stacks")
        if record and record.winnings and not record.slack:
            fields["winnings"] = [*map(money, record.winnings)]
    has_long_symbol = len(str(fields.get("currency_symbol", ""))) > 1
    symbol = fields.pop("currency_symbol") if has_long_symbol else None
    # If another program's field has one of our names, keep it and omit ours, which are optional.
    if OUR_FIELDS.isdisjoint(fields):
        fields |= _own_fields(hand, money, is_rake_known=not record or record.rake is not None)
        fields |= {LONG_SYMBOL: symbol} if symbol else {}
    # With this last, a hand that is cut off anywhere is not valid, and cannot pass for a whole one.
    fields["actions"] = _actions(hand, money, record.commentary if record else ())
    return fields


def _dealt_in(hand: Writable) -> list[int]:
    """Returns the seats that were dealt in. They are PHH's players, as PHH has no empty seats."""
    return [seat for seat, stack in enumerate(hand.starting_stacks) if stack]


def _own_fields(hand: Writable, money: Callable[..., Any], is_rake_known: bool) -> dict[str, Any]:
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
        fields["_rake_cap"] = money(rules.rake_cap, "rake_cap")
    if isinstance(hand, Replayed) and not hand.follows_opener_tie:
        del fields["_opener_tie"]  # no one rule fits every street, so the reader must guess again
    if type(rules.rake_percent) not in (int, float):
        percent = Fraction(str(rules.rake_percent))
        fields["_rake_percent"] = f"{percent.numerator}/{percent.denominator}"
        if not FRACTION.fullmatch(fields["_rake_percent"]):
            raise ValueError("rake_percent has too many digits")
    return fields


def _actions(
    hand: Writable, money: Callable[[int], Any], commentary: Sequence[Comment]
) -> list[str]:
    """Returns the `actions` field, with each comment put back beside or after its action."""
    if not commentary:
        return [action for _, action in _play(hand, money)]
    met: Counter[Anchor] = Counter()
    lines: dict[tuple[Anchor, int], list[str]] = {(("start", 0, 0), 1): []}
    for anchor, action in _play(hand, money):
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


def _play(hand: Writable, money: Callable[[int], Any]) -> Iterator[tuple[Anchor, str]]:
    """Yields each deal, move and turn at the showdown, in PHH's words."""
    names = {seat: unnamed(index) for index, seat in enumerate(_dealt_in(hand))}
    cards, moves = hand._as_dealt() if isinstance(hand, View) else hand.cards, hand.moves
    for street in range(3, hand.street + 1):
        for seat, held in enumerate(cards):
            if len(held) >= street:
                new = held[street - 1 if street > 3 else 0 : street]
                yield ("deal", seat, street), f"d dh {names[seat]} {_text(new)}"
        if street == 7 and hand.community is not None:
            yield ("community", 0, 0), f"d db {NAMES[hand.community]}"
        bets = [0] * len(cards)
        for at, seat, action, chips in moves:
            if at == street:
                bets[seat] += chips
                verb = VERBS.get(action) or f"cbr {Decimal(money(bets[seat])):f}"
                yield ("act", seat, street), f"{names[seat]} {verb}"
    for seat, shown in hand.showdown:
        yield ("show", seat, 0), f"{names[seat]} sm {_text(shown or ())}".rstrip()


def _text(cards: KnownCards) -> str:
    """Like `format_cards`, for cards that come from a played hand and so need no checking."""
    return "".join([UNKNOWN if card is None else NAMES[card] for card in cards])
