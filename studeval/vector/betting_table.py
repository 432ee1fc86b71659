"""Converts `Rules` to the `studeval_table` struct that numba and C play with."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from .._native import VERSION_NUMBER, struct_layout, table as core
from .._native.table import MOST_SETTLED, UNLIMITED
from .._util.checks import shortened, whole_number
from ..cards import MOST_SEATS, STREETS
from ..errors import StudevalError, TableError
from ..table import Rules
from ..table.pots import rake_rate
from ..table.rules import CHOICES, rules_or_default
from ..table.state import PublicState

TABLE = np.dtype(struct_layout("studeval_table"))

# The largest stake that C takes. No stack comes near half of it, so larger stakes play the same.
_LARGEST = 2**56


class BettingTable:
    """A set of rules and a number of seats, packed for numba and C.

    Pass it to `studeval.vector.numba.deal`, or compile its `c_source()` into a C program.

    >>> BettingTable(Rules(), seats=2).most_put_in
    321
    """

    __slots__ = ("_packed", "_rules", "_seats")

    def __init__(self, rules: Rules, seats: int) -> None:
        self._rules = rules = rules_or_default(rules)
        self._seats = whole_number(seats, "seats", 2, MOST_SEATS, TableError)
        self._packed = packed_table(rules, self._seats)

    @property
    def rules(self) -> Rules:
        """The rules that it was made from."""
        return self._rules

    @property
    def seats(self) -> int:
        """How many seats the table has."""
        return self._seats

    @property
    def packed(self) -> bytes:
        """The bytes of the `studeval_table` that studeval.h describes."""
        return self._packed

    @property
    def stack(self) -> int:
        """The chips that each seat starts with when compiled code deals without `stacks`."""
        return int(np.frombuffer(self._packed, TABLE)["stack"][0])

    @property
    def most_put_in(self) -> int | None:
        """The most that one hand can cost a seat, or None if a round can go without a cap."""
        rules = self._rules
        if rules.max_raises is None or rules.uncapped_heads_up:
            return None
        steps = [rules.big_bet if rules.allows_double(at) else rules.step(at) for at in STREETS]
        below_the_bets = rules.ante + (rules.bring_in if rules.first_raise == "on_top" else 0)
        return below_the_bets + (1 + rules.max_raises) * sum(steps)

    def c_source(self, name: str = "betting_table") -> str:
        """Returns the text of a C file that defines this table as `const studeval_table name`."""
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
            raise StudevalError(f"{shortened(name)} is not a valid name in C")
        (table,) = np.frombuffer(self._packed, TABLE)
        fields = "".join(f"    .{field} = {_in_c(table[field])},\n" for field in table.dtype.names)
        return (
            f"/* Made by studeval for {self._seats} seats and {self._rules!r} */\n"
            '#include "studeval.h"\n\n'
            f"#if STUDEVAL_VERSION_NUMBER != {VERSION_NUMBER}\n"
            '#error "this table is for another release of studeval: generate it again"\n'
            "#endif\n\n"
            f"const studeval_table {name} = {{\n{fields}}};\n"
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return BettingTable, (self._rules, self._seats)

    def __repr__(self) -> str:
        return f"<BettingTable of {self._rules.game}, {self._seats} seats>"


def betting_key(hand: PublicState) -> int:
    """Returns a 64-bit hash of the betting in a hand or view, equal to `key` in numba and C."""
    if not isinstance(hand, PublicState):
        raise TypeError(
            f"betting_key takes a Hand or a View: for a batch, use views.key, not {hand!r}"
        )
    key = 0
    for _, seat, action, _ in hand.moves:
        key = core.key_after(key, seat, action)
    return key


def packed_table(rules: Rules, seats: int) -> bytes:
    """Returns the bytes of a `studeval_table`."""
    # The float 4.1 and Fraction(4.1) are equal, but only the float means exactly 4.1%. The last
    # argument keeps them apart in the cache.
    return _packed_table(rules, seats, isinstance(rules.rake_percent, float))


@lru_cache
def _packed_table(rules: Rules, seats: int, is_float_rake: bool) -> bytes:
    return core.make_table(_c_rules(rules), seats)


def _c_rules(rules: Rules) -> dict[str, int]:
    """Returns the fields of `studeval_rules`, whose enums are in the order of `CHOICES`."""
    fields = {name: choices.index(getattr(rules, name)) for name, choices in CHOICES.items()}
    del fields["show_first"]  # it changes no payout, and C has no order of showing
    for name in ("small_bet", "big_bet", "ante", "max_raises"):
        amount = getattr(rules, name)
        fields[name] = UNLIMITED if amount is None else min(amount, _LARGEST)
    rate = _rounded_down(rake_rate(rules), MOST_SETTLED) if rules.rake_percent else Fraction(0)
    return fields | {
        "bring_in": min(rules.bring_in, _LARGEST - 1),
        "rake_numerator": rate.numerator,
        "rake_denominator": rate.denominator,
        "rake_cap": UNLIMITED if rules.rake_cap is None else min(rules.rake_cap, MOST_SETTLED),
    }


def _rounded_down(rate: Fraction, most: int) -> Fraction:
    """Returns the greatest fraction at or below `rate` whose denominator is at most `most`.

    No such fraction lies between the two, so both take the same rake from any pot of up to `most`
    chips.
    """
    near = rate.limit_denominator(most)
    if near <= rate:
        return near
    # The next fraction down, a/b, is the one for which near - a/b = 1 / (b * near.denominator).
    b = most - (most - pow(near.numerator, -1, near.denominator)) % near.denominator
    return Fraction((b * near.numerator - 1) // near.denominator, b)


def _in_c(value: Any) -> str:
    if isinstance(value, np.integer):
        return str(value)
    return f"{{{', '.join(map(_in_c, value))}}}"
