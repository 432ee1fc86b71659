"""The names of PHH's fields, shared by the reader and the writer."""

from dataclasses import fields

from ....games import ROWS, Game
from ....table import Action, Rules

SUFFIXES = (".phh", ".phhs")
VARIANTS: dict[Game, str] = {row.name: row.phh for row in ROWS}
VERBS = {Action.FOLD: "f", Action.CHECK_CALL: "cc", Action.BRING_IN: "pb"}  # those with no amount
STAKES = ("bring_in", "small_bet", "big_bet")
REQUIRED = frozenset(("variant", "antes", "starting_stacks", "actions", *STAKES))

# Our own fields. Every house rule is written, as `_name`, so that a file never depends on defaults.
VERSION_FIELD, VERSION = "_studeval_format", 1
HOUSE_RULES = tuple(f.name for f in fields(Rules) if f.name not in ("game", "ante", *STAKES))
LONG_SYMBOL = "_currency_symbol"  # such as R$, since PHH's own field holds one character
NONE = "none"  # TOML has no null

OURS = {VERSION_FIELD, LONG_SYMBOL, "_rake", "_pots", *(f"_{name}" for name in HOUSE_RULES)}

_DESCRIPTIVE = (
    *("author", "event", "url", "venue", "address", "city", "region", "postal_code", "country"),
    *("time", "time_zone", "time_zone_abbreviation", "day", "month", "year", "level"),
    *("seats", "seat_count", "table", "currency", "currency_symbol", "time_limit", "time_banks"),
)


def is_detail(name: str, value: object, is_our_file: bool) -> bool:
    """Returns whether a field is kept in `Record.details`, to be written back unchanged."""
    if name.startswith("_"):
        return not (is_our_file and name in OURS)
    return name in _DESCRIPTIVE and not isinstance(value, dict)
