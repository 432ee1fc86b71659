"""Turns the TOML fields of one PHH hand into a `Record`."""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...._util.checks import shortened
from ....errors import HistoryError
from ....table import Rules
from ...facts import UNLIMITED, unnamed
from ...record import Record
from ..text import Block, Format, Skipped, equal_ante
from .actions import Play
from .fields import (
    FRACTION,
    HOUSE_RULES,
    LONG_SYMBOL,
    NONE,
    STAKES,
    SUFFIXES,
    VARIANTS,
    VERSION,
    VERSION_FIELD,
    is_detail,
)
from .money import Money, number
from .splitting import HandBlock, split

_GAMES = {variant: game for game, variant in VARIANTS.items()}
_OTHER_GAMES = ("FT", "NT", "NS", "PO", "FO/8", "N2L1D", "F2L3D", "FB")  # the rest of PHH's codes
_NUMBER, _TEXT, _LIST, _OPTION = (int, Decimal), (str,), (list,), (str, int, bool, Decimal)
_KINDS: dict[Any, str] = {_NUMBER: "a number", _TEXT: "text", _LIST: "a list", _OPTION: "one value"}
_AMOUNTS = ("antes", "starting_stacks", "finishing_stacks", "winnings", *STAKES)
_OUR_AMOUNTS = ("_pots", "_rake", "_rake_cap")
# PHH has no fields for these rules, so another program's file gets the ones that allow the most.
_PERMISSIVE: dict[str, Any] = {"max_raises": None, "free_fold": True, "open_pair": "anyone"}
_STORED = {f"_{name}": name for name in HOUSE_RULES}
_rules = lru_cache(typed=True)(Rules)
_GUESSED = frozenset(("opener_tie", "odd_chip"))  # the replay takes whichever fits the hand


def parse(block: Block) -> Record | Skipped:
    """Returns the record of one hand, or raises `HistoryError` if the hand is damaged."""
    assert isinstance(block, HandBlock)
    variant = block.fields.get("variant")
    if variant in _OTHER_GAMES:
        return Skipped("other game", variant)
    block.check()
    fields = _Fields(block.fields)
    if fields.one("variant", _TEXT) not in _GAMES:
        ours = ", ".join(_GAMES)
        raise HistoryError(f"unknown variant {shortened(str(variant))}: those of stud are {ours}")
    if block.fields.get(VERSION_FIELD, VERSION) != VERSION:
        raise HistoryError(f"{VERSION_FIELD} is not {VERSION}: a later studeval wrote this hand")
    return _record(block, fields)


FORMAT = Format(
    f"PHH in {' or '.join(SUFFIXES)}", lambda suffix, line: suffix in SUFFIXES, split, parse
)


class _Fields:
    """A hand's fields, with methods that return a value after checking its type."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given, self.is_ours = given, VERSION_FIELD in given

    def one(self, name: str, kinds: tuple[type, ...]) -> Any:
        if name not in self.given:
            raise HistoryError(f"the field {name} is missing")
        if type(value := self.given[name]) not in kinds:
            found = f"cannot be {shortened(str(value))}"
            raise HistoryError(f"the field {name} {found}: it must be {_KINDS[kinds]}")
        return value

    def each(self, name: str, kinds: tuple[type, ...], size: int | None = None) -> list[Any]:
        items: list[Any] = self.one(name, _LIST)
        for item in items:
            if type(item) not in kinds:
                found = f"cannot hold {shortened(str(item))}"
                raise HistoryError(f"the field {name} {found}: each must be {_KINDS[kinds]}")
        if size not in (None, len(items)):
            raise HistoryError(f"the field {name} has {len(items)} values for {size} players")
        return items

    def amounts(self) -> list[Any]:
        names = _AMOUNTS + _OUR_AMOUNTS if self.is_ours else _AMOUNTS
        values = (self.given[name] for name in names if name in self.given)
        return [a for value in values for a in (value if isinstance(value, list) else [value])]


def _record(block: Block, fields: _Fields) -> Record:
    given, is_ours = fields.given, fields.is_ours
    actions = [action.partition("#")[0].split() for action in fields.each("actions", _TEXT)]
    wagers = [number(words[2]) for words in actions if words[1:2] == ["cbr"] and words[2:]]
    money = Money([*fields.amounts(), *wagers], is_ours)

    def chips(name: str) -> int:
        return money.chips(fields.one(name, _NUMBER), name)

    def each(name: str, size: int | None = None) -> tuple[int, ...]:
        return tuple([money.chips(a, name) for a in fields.each(name, _NUMBER, size)])

    stacks = each("starting_stacks")
    seats = len(stacks)
    ante = equal_ante(list(each("antes", seats)), stacks)
    if any(stack < ante for stack in stacks) and given.get("ante_trimming_status") is not True:
        raise HistoryError("a short ante with ante_trimming_status off is not supported")
    play = Play(block, seats, money, is_ours)
    play.read(given["actions"], actions)
    rules = _house_rules(fields) if is_ours else _PERMISSIVE | {"burns": play.community is not None}
    if rules.get("rake_cap") is not None:
        rules["rake_cap"] = chips("_rake_cap")
    rules |= {name: chips(name) for name in STAKES}
    names = fields.each("players", _TEXT, seats) if "players" in given else [""] * seats
    nets = None
    if "finishing_stacks" in given:
        ends = zip(stacks, each("finishing_stacks", seats), strict=True)
        nets = tuple(None if UNLIMITED in pair else pair[1] - pair[0] for pair in ends)
    details = {name: value for name, value in given.items() if is_detail(name, value, is_ours)}
    if is_ours and LONG_SYMBOL in given:
        details["currency_symbol"] = given[LONG_SYMBOL]
    return Record(
        id=block.id or "",
        file=block.file,
        line=block.start,
        rules=_rules(game=_GAMES[given["variant"]], ante=ante, **rules),
        players=tuple(name or unnamed(seat) for seat, name in enumerate(names)),
        stacks=stacks,
        cards=tuple(play.cards),
        community=play.community,
        entries=tuple(play.entries),
        showdown=play.showdown,
        places=money.places,
        nets=nets if nets and set(nets) != {None} else None,
        winnings=each("winnings", seats) if "winnings" in given else None,
        rake=chips("_rake") if is_ours and "_rake" in given else None,
        pots=each("_pots") if is_ours and "_pots" in given else (),
        details=details,
        lists_showdown=is_ours or play.is_undecided,
        slack=seats if money.is_rounded else 0,
        commentary=play.commentary,
        unstated_rules=_GUESSED.difference(rules),
        is_numbered=block.is_numbered,
        has_names="players" in given,
    )


def _house_rules(fields: _Fields) -> dict[str, Any]:
    """Returns the options of `Rules` that studeval stored in its own fields."""
    stored = {
        name: fields.one(key, _OPTION) for key, name in _STORED.items() if key in fields.given
    }
    rules = {name: None if value == NONE else value for name, value in stored.items()}
    percent = rules.get("rake_percent")
    if isinstance(percent, Decimal):
        rules["rake_percent"] = float(percent)
    elif isinstance(percent, str) and FRACTION.fullmatch(percent):
        rules["rake_percent"] = Fraction(percent)
    return rules
