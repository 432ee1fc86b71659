"""Turns shares of the main pot and the side pots into each seat's expected chips."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from math import hypot
from operator import sub
from typing import Any

from .._util.checks import in_order, whole_number
from ..errors import TableError
from ..table.pots import called_chips, cut_pots, house_rake
from ..table.rules import Rules
from ..table.seats import chips_by_seat
from .results import SeatEquity

_MOST_CHIPS = 10**100  # small enough that a mean fits in a float


def read_chips(given: Any, folded: Any, dead_chips: int, seats: int) -> tuple[list[int], int]:
    """Returns the chips put in by each seat and then by each folded one, and the dead chips."""
    put_in = [0] * seats if given is None else chips_by_seat(given, "put_in", 0)
    if len(put_in) != seats:
        raise TableError(f"there are {len(put_in)} seats in put_in but {seats} hands")
    if folded is not None:
        put_in = chips_by_seat(chain(put_in, in_order(folded, "folded")), "folded", 0)
    dead_chips = whole_number(dead_chips, "dead_chips", 0, error=TableError)
    if max(*put_in, dead_chips) > _MOST_CHIPS:
        raise TableError(f"an amount of chips may be at most {_MOST_CHIPS:g}")
    return put_in, dead_chips


def with_chips(
    players: Sequence[SeatEquity],
    contenders: Sequence[int],
    put_in: Sequence[int],
    dead_chips: int,
    rules: Rules,
    side_pot: Callable[[Sequence[int]], Sequence[SeatEquity]],
) -> tuple[SeatEquity, ...]:
    """Adds each seat's expected chips, including any uncalled bet that it gets back.

    `side_pot(seats)` returns the shares of a side pot among those seats.
    """
    called = called_chips(put_in)
    amounts, rivals = cut_pots(called, list(contenders))
    if len(rivals[0]) < len(contenders):  # a seat that put in nothing can still win dead chips
        amounts, rivals = [0, *amounts], [tuple(contenders), *rivals]
    amounts[0] += dead_chips
    chips = [float(uncalled) for uncalled in map(sub, put_in, called)]
    errors = [0.0] * len(put_in)
    for pot, seats in zip(map(sub, amounts, house_rake(rules, amounts)), rivals, strict=True):
        if len(seats) == 1:
            chips[seats[0]] += pot
            continue
        is_side_pot = len(seats) < len(contenders)
        shares = side_pot(seats) if is_side_pot else [players[seat] for seat in seats]
        for seat, share in zip(seats, shares, strict=True):
            chips[seat] += pot * share.equity
            errors[seat] = hypot(errors[seat], pot * share.std_error)  # the samples are independent
    return tuple(
        replace(player, chips=taken, chips_error=error)
        for player, taken, error in zip(players, chips, errors, strict=True)
    )
