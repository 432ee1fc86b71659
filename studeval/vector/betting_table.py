"""A set of rules in the form that the C stepper follows."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._checks import shortened, whole_number
from .._native import MOST_SEATS
from ..errors import RulesError, StudevalError, TableError
from ..table import Rules
from ..table.rules import rules_or_default
from ..table.state import PublicState
from .automaton import Automaton
from .house import house

HIGHEST_CAP = 10  # raises. Its turns fit the table, and a batch's moves a kilobyte a row.

_LARGEST_POT = 2**53  # up to here chips are exact as doubles, which observations need
_TABLE = np.dtype(_native.struct_layout("studeval_table"))


class BettingTable:
    """The betting of some rules for so many seats, as a lookup table for numba and C.

    It is for stacks that cannot run out. Rules with no cap, or one above ten raises, have none.

    Give it to `studeval.vector.numba.deal`, or compile its `c_source()`.

    >>> BettingTable(Rules(), seats=2).most_put_in
    321
    """

    __slots__ = ("_built", "_rules", "_seats")

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules = rules = rules_or_default(rules)
        self._seats = whole_number(seats, "seats", 2, MOST_SEATS, TableError)
        if rules.max_raises is None or rules.uncapped_heads_up or rules.max_raises > HIGHEST_CAP:
            raise RulesError(f"a betting table needs a cap of at most {HIGHEST_CAP} raises")
        self._built = _build(rules, self._seats, house(rules))

    @property
    def rules(self) -> Rules:
        """The rules that it was made from."""
        return self._rules

    @property
    def seats(self) -> int:
        """How many are dealt in."""
        return self._seats

    @property
    def most_put_in(self) -> int:
        """The most that one hand can cost a seat. With more than this, a stack plays no part."""
        return self._built.most_put_in

    def c_source(self, name: str = "betting_table") -> str:
        """A C file that defines the table as `const studeval_table name`, for studeval.h."""
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise StudevalError(f"{shortened(name)} is not a name in C")
        table = self._built.struct[0]
        fields = [f".{field} = {_in_c(table[field])}" for field in table.dtype.names[:-1]]
        turns = ",\n        ".join(map(_in_c, table["turns"][: self._built.turn_count]))
        version = _native.VERSION_NUMBER
        return (
            f"/* Made by studeval for {self._seats} seats and {self._rules!r} */\n"
            '#include "studeval.h"\n\n'
            f"#if STUDEVAL_VERSION_NUMBER != {version}\n"
            '#error "this table is for another release of studeval: write it again"\n'
            "#endif\n\n"
            f"const studeval_table {name} = {{\n"
            + "".join(f"    {field},\n" for field in fields)
            + f"    .turns = {{\n        {turns},\n    }},\n}};\n"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return BettingTable, (self._rules, self._seats)

    def __repr__(self) -> str:
        return f"<BettingTable of {self._rules.game}, {self._seats} seats>"


def betting_key(hand: PublicState) -> int:
    """The `key` that numba and C give the betting so far of this hand or view: 64 hashed bits."""
    key = 0
    for _, seat, action, _ in hand.moves:
        key = _native.key_after(key, seat, action)
    return key


class _Built(NamedTuple):
    struct: NDArray[np.void]  # one studeval_table
    turn_count: int
    most_put_in: int
    most_moves: int


@lru_cache(maxsize=128)
def _build(rules: Rules, seats: int, paying: _native.House) -> _Built:
    automaton = Automaton(rules, seats)
    if seats * automaton.most_put_in > _LARGEST_POT:
        raise RulesError(f"a betting table needs stakes that keep a pot within {_LARGEST_POT:,}")
    struct = np.zeros(1, _TABLE)
    table = struct[0]
    table["house"] = paying
    table["ante"], table["seats"] = rules.ante, seats
    table["burns"] = rules.burn_cards
    table["bring_in_by_suit"] = rules.bring_in_tie == "suit"
    table["opener_by_suit"] = rules.opener_tie == "suit"
    table["anyone_doubles"] = rules.may_double == "anyone"
    for (street, players), turn in automaton.first_turns.items():
        table["first_turns"][street - 3, players] = turn
    table["turns"][: len(automaton.turns)] = automaton.turns
    struct.flags.writeable = False
    return _Built(struct, len(automaton.turns), automaton.most_put_in, automaton.most_moves)


def _in_c(value: Any) -> str:
    if isinstance(value, np.integer):
        return str(value)
    return f"{{{', '.join(map(_in_c, value))}}}"
