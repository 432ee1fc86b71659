"""Turns the kernels' tallies into each seat's chances."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import compress
from operator import add
from typing import Any

from .. import _native
from .._frozen import FrozenDict
from .._native import WHOLE_POT, Game, Tally
from ..cards import Card
from ..evaluator import CATEGORIES
from .spot import Seat


@dataclass(frozen=True, slots=True)
class SeatEquity:
    """Every figure is a share of 1."""

    reading: str  # the hand as it was understood
    holdings: int  # how many the named and dead cards leave possible
    equity: float
    std_error: float  # of `equity`; 0 if exact
    scoop: float  # how often it takes the whole pot alone
    high: float  # the part of `equity` won with the high hand
    low: float  # and with the low
    shares: Mapping[Fraction, float]  # how often it gets each share of the pot
    makes_low: float
    categories: Mapping[str, float]  # of its final high hand; empty in razz
    by_next_card: Mapping[Card, float] | None  # its equity, given that card


@dataclass(frozen=True, slots=True)
class Equity:
    players: tuple[SeatEquity, ...]
    exact: bool
    deals: int  # sampled, or if exact the unordered run-outs, summed over holdings
    community: bool  # whether seventh street is a community card


NO_CLAIM = SeatEquity(
    "", 0, 0.0, 0.0, 0.0, 0.0, 0.0, FrozenDict({Fraction(0): 1.0}), 0.0, FrozenDict(), None
)


def added(total: Tally | None, more: Tally) -> Tally:
    if total is None:
        return more
    return Tally(*(list(map(add, a, b)) for a, b in zip(total, more, strict=True)))


def uncontested(game: Game) -> SeatEquity:
    """For the only seat left. As in a `Pot`, it counts as winning the game's first half."""
    is_razz = game == "razz"
    won = {"equity": 1.0, "scoop": 1.0, "high": float(not is_razz), "low": float(is_razz)}
    return replace(NO_CLAIM, holdings=1, shares=FrozenDict({Fraction(1): 1.0}), **won)  # type: ignore[arg-type]


@cache
def _halves(outcome: int) -> tuple[int, int]:
    return _native.shares(*divmod(outcome, _native.NO_LOW + 1))


@cache
def _fractions(parts: tuple[int, ...]) -> list[Fraction]:
    return [Fraction(part, WHOLE_POT) for part in parts]


def mean_error(spread: Any, deals: float) -> Any:
    """Of a sampled share, from its sum of squared deviations.

    It allows for one deal's worth of something rare that never came up.
    """
    return (spread + 1) ** 0.5 / deals


def seat_equity(seat: Seat, tally: Tally, layout: _native.Layout, exact: bool) -> SeatEquity:
    total = sum(tally.outcomes)
    parts: dict[int, float] = {}  # how often it gets so many parts of the pot
    high = low = squares = 0.0
    for outcome, weight in compress(enumerate(tally.outcomes), tally.outcomes):
        high_part, low_part = _halves(outcome)
        part = high_part + low_part
        parts[part] = parts.get(part, 0) + weight
        high += high_part * weight
        low += low_part * weight
        squares += part * part * weight
    mean = (high + low) / WHOLE_POT / total
    high, low = high / WHOLE_POT / total, low / WHOLE_POT / total
    spread = max(squares / WHOLE_POT**2 - total * mean**2, 0)
    makes_low = tally.lows[0] / total
    categories = FrozenDict(zip(CATEGORIES, [n / total for n in tally.categories], strict=True))
    if layout.game == "razz":  # the kernels put its low in the high's place
        high, low, makes_low, categories = 0.0, high, 1.0, FrozenDict()
    by_next_card = None
    if layout.next_card:
        by_next_card = FrozenDict(
            (card, tally.next_shares[card] / WHOLE_POT / weight)
            for card, weight in enumerate(tally.next_weights)
            if weight
        )
    met = tuple(sorted(parts))
    return SeatEquity(
        reading=seat.reading,
        holdings=seat.holdings,
        equity=mean,
        std_error=0.0 if exact else mean_error(spread, total),
        scoop=parts.get(WHOLE_POT, 0) / total,
        high=high,
        low=low,
        shares=FrozenDict(zip(_fractions(met), [parts[n] / total for n in met], strict=True)),
        makes_low=makes_low,
        categories=categories,
        by_next_card=by_next_card,
    )
