"""Reads PHH, the TOML format specified by uoftcprg/phh-std."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from ...._checks import shortened
from ....cards import Card, KnownCards, parse_card
from ....errors import HistoryError, StudevalError
from ....table import Action, Rules
from ...record import Record
from ...transcript import UNLIMITED, Entry, unnamed
from ..text import Block, Lines, equal_ante, read_cards, revealed
from .fields import HOUSE_RULES, NONE, STAKES, VARIANTS, VERSION, VERSION_FIELD, is_detail

MOST_DIGITS = 30  # of an amount, on each side of the point
_TOO_MUCH = 10**MOST_DIGITS

_GAMES = {variant: game for game, variant in VARIANTS.items()}
_OTHER_GAMES = re.compile(r"[FNP][A-Z0-9/]{1,6}")
_SIMPLE_ACTIONS = {"f": Action.FOLD, "cc": Action.CHECK_CALL, "pb": Action.BRING_IN}
_AMOUNTS = ("antes", "starting_stacks", "finishing_stacks", "winnings", *STAKES)
_OUR_AMOUNTS = ("_pots", "_rake")
# PHH has no field for these, so a file that is not ours may have been played under any.
_PERMISSIVE = {"max_raises": None, "free_fold": True, "open_pair": "anyone"}

_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_FIELD = re.compile(rf"\s*{_KEY}\s*=")
_TABLE = re.compile(rf"\s*\[\s*({_KEY}(?:\s*\.\s*{_KEY})*)\s*\]\s*(?:#.*)?$")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


def split(lines: Lines, file: str) -> Iterator[Block]:
    """A block for each table, and one for any fields before them. A title is left out.

    Lines are told apart by their looks, not parsed, so that one hand's damage cannot hide the next.
    """
    block, has_long_text = None, False
    for (number, line), (_, following) in pairwise(chain(lines, [(0, "")])):
        starts_hand = "[" in line and _is_hand_table(line, block)
        if starts_hand and has_long_text and following.strip() and not _FIELD.match(following):
            starts_hand = False  # it is inside a multi-line string
        if starts_hand or (block is None and _FIELD.match(line)):
            if block:
                yield block
            block, has_long_text = Block(file, number), False
        if block:
            block.add(line)
            has_long_text = has_long_text or "'''" in line or '"""' in line
    if block:
        yield block


def _is_hand_table(line: str, block: Block | None) -> bool:
    """Whether a line heads a new hand, and not a `_` field of the hand before it."""
    table = _TABLE.match(line)
    if not table or not block:
        return bool(table)
    keys = re.findall(_KEY, table[1])
    within_hand = keys[1:] if _TABLE.match(block.lines[0]) else keys
    return not any(key.lstrip("\"'").startswith("_") for key in within_hand)


def parse(block: Block) -> Record | None:
    """None for a hand of another game."""
    fields = _load(block)
    variant = _field(fields, "variant", (str,))
    if variant not in _GAMES:
        if _OTHER_GAMES.fullmatch(variant):
            return None
        raise HistoryError(f"unknown variant {shortened(variant)}")
    if fields.get(VERSION_FIELD, VERSION) != VERSION:
        raise HistoryError(f"{VERSION_FIELD} is not {VERSION}: a later studeval wrote this hand")

    is_ours = VERSION_FIELD in fields
    actions = [action.partition("#")[0].split() for action in _list(fields, "actions", (str,))]
    money = _Money(fields, [words[2] for words in actions if words[1:2] == ["cbr"] and words[2:]])
    stacks = money.each("starting_stacks")
    seats = len(stacks)
    ante = equal_ante(list(money.each("antes", seats)), stacks)
    if any(stack < ante for stack in stacks) and fields.get("ante_trimming_status") is not True:
        raise HistoryError("a short ante with ante_trimming_status off is not supported")

    play = _Play(block, seats, money)
    play.read(fields["actions"], actions)
    stakes: dict[str, Any] = {name: money.one(name) for name in STAKES}
    house = _house_rules(fields, money, has_community=play.community is not None)
    names = _list(fields, "players", (str,), seats) if "players" in fields else [""] * seats
    finish = money.each("finishing_stacks", seats) if "finishing_stacks" in fields else None
    nets = None
    if finish and UNLIMITED not in (*stacks, *finish):
        nets = tuple(end - start for end, start in zip(finish, stacks, strict=True))
    return Record(
        id=block.id or "",
        file=block.file,
        line=block.start,
        rules=Rules(game=_GAMES[variant], ante=ante, **stakes, **house),
        players=tuple(name or unnamed(seat) for seat, name in enumerate(names)),
        stacks=stacks,
        cards=tuple(play.cards),
        community=play.community,
        entries=tuple(play.entries),
        showdown=tuple(play.showdown.items()),
        places=money.places,
        nets=nets,
        winnings=money.each("winnings", seats) if "winnings" in fields else None,
        rake=money.one("_rake") if is_ours and "_rake" in fields else None,
        pots=money.each("_pots") if is_ours and "_pots" in fields else (),
        lists_showdown=is_ours,
        details={name: value for name, value in fields.items() if is_detail(name, value, is_ours)},
    )


def _load(block: Block) -> dict[str, Any]:
    try:
        fields = tomllib.loads("\n".join(block.lines), parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        place = _TOML_PLACE.search(str(error))
        block.at = block.start + int(place[1]) - 1 if place and place[1] else None
        raise HistoryError(f"not valid TOML: {_TOML_PLACE.sub('', str(error))}") from None
    name = Path(block.file).stem
    while len(fields) == 1 and isinstance(inner := next(iter(fields.values())), dict):
        name, fields = next(iter(fields)), inner
    block.id = str(fields["hand"] if isinstance(fields.get("hand"), int | str) else name)
    return fields


def _field(fields: dict[str, Any], name: str, kinds: tuple[type, ...]) -> Any:
    if name not in fields:
        raise HistoryError(f"the field {name} is missing")
    if type(fields[name]) not in kinds:
        raise HistoryError(f"the field {name} cannot be {shortened(str(fields[name]))}")
    return fields[name]


def _list(
    fields: dict[str, Any], name: str, kinds: tuple[type, ...], size: int | None = None
) -> list[Any]:
    items: list[Any] = _field(fields, name, (list,))
    for item in items:
        if type(item) not in kinds:
            raise HistoryError(f"the field {name} cannot hold {shortened(str(item))}")
    if size not in (None, len(items)):
        raise HistoryError(f"the field {name} has {len(items)} values for {size} players")
    return items


def _house_rules(fields: dict[str, Any], money: "_Money", has_community: bool) -> dict[str, Any]:
    if VERSION_FIELD not in fields:
        return _PERMISSIVE | {"burns": has_community}
    given = {name: fields[f"_{name}"] for name in HOUSE_RULES if f"_{name}" in fields}
    rules = {name: None if value == NONE else value for name, value in given.items()}
    if rules.get("rake_cap") is not None:
        rules["rake_cap"] = money.one("_rake_cap")
    percent = rules.get("rake_percent")
    if isinstance(percent, Decimal):
        rules["rake_percent"] = float(percent)
    elif isinstance(percent, str) and re.fullmatch(r"[0-9]{1,40}/[1-9][0-9]{0,40}", percent):
        rules["rake_percent"] = Fraction(percent)
    return rules


class _Money:
    """Turns a hand's amounts into chips. A chip is the finest decimal place in any of them."""

    def __init__(self, fields: dict[str, Any], wagers: list[str]) -> None:
        self._fields = fields
        amounts: list[Any] = [*map(self._number, wagers)]
        for value in map(fields.get, _AMOUNTS + _OUR_AMOUNTS * (VERSION_FIELD in fields)):
            amounts += value if isinstance(value, list) else [value]
        decimals = [a for a in amounts if isinstance(a, Decimal) and a.is_finite()]
        self.places = max([0, *(-int(amount.as_tuple().exponent) for amount in decimals)])
        if self.places > MOST_DIGITS:
            raise HistoryError(f"an amount may have at most {MOST_DIGITS} decimal places")

    def one(self, name: str) -> int:
        return self._chips(_field(self._fields, name, (int, Decimal)), name)

    def each(self, name: str, size: int | None = None) -> tuple[int, ...]:
        return tuple(self._chips(a, name) for a in _list(self._fields, name, (int, Decimal), size))

    def wager(self, text: str) -> int:
        return self._chips(self._number(text), "the amount")

    @staticmethod
    def _number(text: str) -> Decimal:
        try:
            return Decimal(text)
        except InvalidOperation:
            return Decimal("nan")

    def _chips(self, amount: int | Decimal, name: str) -> int:
        is_number = isinstance(amount, int) or not amount.is_nan()
        if is_number and 0 <= amount < _TOO_MUCH:
            numerator, denominator = amount.as_integer_ratio()
            return int(numerator * 10**self.places // denominator)
        if is_number and amount == Decimal("inf") and name.endswith("stacks"):
            return UNLIMITED
        raise HistoryError(f"{name} must be a number from 0 to 1e{MOST_DIGITS}")


class _Play:
    """The `actions` field."""

    def __init__(self, block: Block, seats: int, money: _Money) -> None:
        self._block, self._money = block, money
        self._seats = {f"p{seat + 1}": seat for seat in range(seats)}
        self.cards: list[KnownCards] = [()] * seats
        self.community: Card | None = None
        self.entries: list[Entry] = []
        self.showdown: dict[int, bool] = {}

    def read(self, texts: list[str], actions: list[list[str]]) -> None:
        source = "\n".join(self._block.lines)
        position = max(source.find("actions"), 0)
        line = self._block.start + source.count("\n", 0, position)
        for text, words in zip(texts, actions, strict=True):
            if not words:
                continue
            # TOML keeps no line numbers, so each action is looked for a little after the last.
            found = source.find(text, position, position + len(text) + 2000)
            if found >= 0:
                line += source.count("\n", position, found + len(text))
                position = found + len(text)
            try:
                self._action(words, line)
            except StudevalError as error:
                self._block.at = line
                raise HistoryError(f"action {shortened(text)}: {error}") from None

    def _action(self, words: list[str], line: int) -> None:
        match words:
            case [player, "cbr", amount]:
                self._enter(player, Action.BET_RAISE, self._money.wager(amount), line)
            case [player, verb] if verb in _SIMPLE_ACTIONS:
                self._enter(player, _SIMPLE_ACTIONS[verb], None, line)
            case ["d", "dh", player, *cards] if cards:
                seat = self._seat(player)
                self.cards[seat] += tuple(read_cards(" ".join(cards)))
                if len(self.cards[seat]) > 7:
                    raise HistoryError("a player gets at most 7 cards")
            case ["d", "db", card] if self.community is None:
                self.community = parse_card(card, "the community card")
            case [player, "sm", *cards]:
                seat = self._seat(player)
                if cards not in ([], ["-"]):
                    self.cards[seat] = revealed(self.cards[seat], read_cards(" ".join(cards)))
                self.showdown[seat] = self.showdown.pop(seat, False) or bool(cards)
            case _:
                raise HistoryError("it is not an action of stud")

    def _enter(self, player: str, action: Action, total: int | None, line: int) -> None:
        seat = self._seat(player)
        street = len(self.cards[seat]) + (self.community is not None)
        self.entries.append(Entry(street, seat, action, total, line))

    def _seat(self, player: str) -> int:
        if player not in self._seats:
            raise HistoryError(f"the players are p1 to p{len(self._seats)}")
        return self._seats[player]
