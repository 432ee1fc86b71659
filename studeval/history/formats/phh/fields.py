"""The names of PHH's fields, shared by the reader and the writer."""

import re
from dataclasses import fields
from datetime import time
from typing import Any

from ....games import ROWS, Game
from ....table import Action, Rules
from ...facts import frozen

SUFFIXES = (".phh", ".phhs")
VARIANTS: dict[Game, str] = {row.name: row.phh for row in ROWS}
VERBS = {Action.FOLD: "f", Action.CHECK_CALL: "cc", Action.BRING_IN: "pb"}  # those with no amount
STAKES = ("bring_in", "small_bet", "big_bet")
REQUIRED = frozenset(("variant", "antes", "starting_stacks", "actions", *STAKES))

# Our own fields. Every house rule is written, as `_name`, so that a file never depends on defaults.
VERSION_FIELD, VERSION = "_studeval_format", 1
HOUSE_RULES = tuple(f.name for f in fields(Rules) if f.name not in ("game", "ante", *STAKES))
LONG_SYMBOL = "_currency_symbol"  # such as R$, since PHH's own field holds one character
FRACTION = re.compile(r"[0-9]{1,40}/[1-9][0-9]{0,40}")  # a rake's percentage that is not a float
NONE = "none"  # TOML has no null

OUR_FIELDS = {VERSION_FIELD, LONG_SYMBOL, "_rake", "_pots", *(f"_{name}" for name in HOUSE_RULES)}

_TEXTS = (
    *("author", "event", "url", "venue", "address", "city", "region", "postal_code", "country"),
    *("time_zone", "time_zone_abbreviation", "currency", "currency_symbol"),
)
# PHH's fields that describe a hand, and the types that they take.
_DESCRIPTIVE: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(_TEXTS, (str,)),
    **dict.fromkeys(("day", "month", "year", "level", "seat_count"), (int,)),
    **dict.fromkeys(("seats", "time_banks"), (list, tuple)),
    "time": (time,),
    "time_limit": (int, float),
    "table": (int, str),
}
_GIVEN_BY_CALLERS = _DESCRIPTIVE | {"hand": (int, str), "players": (list, tuple)}
_BY_PLAYER = {"players": (str,), "seats": (int,), "time_banks": (int, float)}  # their items' types


def checked_details(details: dict[str, Any], players: int) -> Any:
    """Returns the fields that a caller gave to be written, or raises if one may not be."""
    for name, value in details.items():
        if name in OUR_FIELDS or not (name.startswith("_") or name in _GIVEN_BY_CALLERS):
            raise ValueError(f"{name} is not a field that you can give; start your own with _")
        if (kinds := _GIVEN_BY_CALLERS.get(name)) and type(value) not in kinds:
            raise TypeError(f"the field {name} takes {_names(kinds)}, not {type(value).__name__}")
        kinds = _BY_PLAYER.get(name)
        if kinds and (len(value) != players or any(type(item) not in kinds for item in value)):
            raise ValueError(
                f"the field {name} takes one {_names(kinds)} for each of {players} players"
            )
    return frozen(details)


def _names(kinds: tuple[type, ...]) -> str:
    return " or ".join(kind.__name__ for kind in kinds)


def is_detail(name: str, value: object, is_our_file: bool) -> bool:
    """Returns whether a field is kept in `Record.details`, to be written back unchanged."""
    if name.startswith("_"):
        return not (is_our_file and name in OUR_FIELDS)
    return name in _DESCRIPTIVE and not isinstance(value, dict)
