"""Turns the kernels' tallies into each seat's chances."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import sqrt
from operator import add

from .. import _native
from .._frozen import FrozenDict
from .._native import WHOLE_POT, Tally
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


def added(total: Tally | None, more: Tally) -> Tally:
    if total is None:
        return more
    return Tally(*(list(map(add, a, b)) for a, b in zip(total, more, strict=True)))


@cache
def _halves(outcome: int) -> tuple[int, int]:
    return _native.shares(*divmod(outcome, _native.NO_LOW + 1))


def _parts(tally: Tally) -> dict[int, float]:
    """The weight of the deals that give each number of parts of the pot."""
    parts: dict[int, float] = defaultdict(float)
    for outcome, weight in enumerate(tally.outcomes):
        if weight:
            parts[sum(_halves(outcome))] += weight
    return parts


def std_error(tally: Tally) -> float:
    """For sampled deals. It allows for one deal's worth of something rare that never came up."""
    parts, deals = _parts(tally), sum(tally.outcomes)
    mean = sum(part * count for part, count in parts.items()) / deals
    squares = sum(((part - mean) / WHOLE_POT) ** 2 * count for part, count in parts.items())
    return sqrt(squares + 1) / deals


def seat_equity(seat: Seat, tally: Tally, spot: _native.Layout, exact: bool) -> SeatEquity:
    parts = _parts(tally)
    total = sum(parts.values())
    won = [(_halves(outcome), weight) for outcome, weight in enumerate(tally.outcomes) if weight]
    high, low = (sum(h[half] * weight for h, weight in won) / WHOLE_POT / total for half in (0, 1))
    makes_low = tally.lows[0] / total
    categories = {name: n / total for name, n in zip(CATEGORIES, tally.categories, strict=True)}
    if spot.game == "razz":  # the kernels put its low in the high's place
        high, low, makes_low, categories = 0.0, high, 1.0, {}
    by_next_card = None
    if spot.next_card:
        by_next_card = {
            card: tally.next_shares[card] / WHOLE_POT / weight
            for card, weight in enumerate(tally.next_weights)
            if weight
        }
    return SeatEquity(
        reading=seat.reading,
        holdings=seat.holdings,
        equity=sum(part * weight for part, weight in parts.items()) / WHOLE_POT / total,
        std_error=0.0 if exact else std_error(tally),
        scoop=parts.get(WHOLE_POT, 0) / total,
        high=high,
        low=low,
        shares=FrozenDict((Fraction(n, WHOLE_POT), parts[n] / total) for n in sorted(parts)),
        makes_low=makes_low,
        categories=FrozenDict(categories),
        by_next_card=by_next_card and FrozenDict(by_next_card),
    )
