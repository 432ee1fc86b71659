"""Equity in chips: each pot is a contest of its own, among the seats that are in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import hypot
from operator import sub

from .._checks import whole_number
from .._native import MOST_SETTLED
from ..errors import TableError
from ..table.pots import called_chips, cut_pots, house_rake
from ..table.rules import Rules
from .results import SeatEquity

Contest = Callable[[Sequence[int]], Sequence[SeatEquity]]  # the players for some of the seats


@dataclass(frozen=True, slots=True)
class Call:
    """A call that ends the betting. `pot` is all the other chips that will then be in it."""

    pot: int
    chips: int

    def __post_init__(self) -> None:
        whole_number(self.pot, "the pot", 0, MOST_SETTLED, TableError)
        whole_number(self.chips, "the call", 1, MOST_SETTLED, TableError)

    @property
    def break_even(self) -> float:
        return self.chips / (self.pot + self.chips)

    def gain(self, equity: float) -> float:
        """The mean chips by which calling does better than folding."""
        return equity * (self.pot + self.chips) - self.chips


def with_chips(
    players: Sequence[SeatEquity],
    contenders: Sequence[int],
    put_in: Sequence[int],
    dead_chips: int,
    rules: Rules,
    contest: Contest,
) -> tuple[SeatEquity, ...]:
    """As in a payout, a seat's chips include any bet of its own that is not called."""
    called = called_chips(put_in)
    amounts, rivals = cut_pots(called, list(contenders))
    if len(rivals[0]) < len(contenders):  # one who has put in nothing still plays for dead chips
        amounts, rivals = [0, *amounts], [tuple(contenders), *rivals]
    amounts[0] += dead_chips
    chips = [float(uncalled) for uncalled in map(sub, put_in, called)]
    errors = [0.0] * len(put_in)
    for pot, seats in zip(map(sub, amounts, house_rake(rules, amounts)), rivals, strict=True):
        if len(seats) == 1:
            chips[seats[0]] += pot
            continue
        shares = (
            [players[seat] for seat in seats] if len(seats) == len(contenders) else contest(seats)
        )
        for seat, share in zip(seats, shares, strict=True):
            chips[seat] += pot * share.equity
            errors[seat] = hypot(errors[seat], pot * share.std_error)  # the samples are independent
    return tuple(
        replace(player, _extras=player._extras._replace(chips=taken, chips_error=error))
        for player, taken, error in zip(players, chips, errors, strict=True)
    )
