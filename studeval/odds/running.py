"""Chooses between counting a spot and sampling it, and runs the one chosen."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from .. import _native, _parallel
from .._frozen import FrozenDict
from .._native import WHOLE_POT, Layout, Sums
from .._seeds import seed_number
from ..errors import EquityError
from .exact import AUTO_STEPS, MOST_STEPS, Count, fewest_steps, sampling_steps
from .results import Equity, Extras, SeatEquity
from .sampling import Sample, clash_error
from .spot import Seat, Spot

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "exact", "sample"]

TARGET_ERROR = 0.0005
_PILOT_DEALS = 2048
_PILOT_CHAINS = 256
_FEWEST_SAMPLES = 100_000
_STREAMS_AN_EXECUTOR_TASK = 16  # to be worth sending to another process


class How(NamedTuple):
    method: Method
    samples: int | None
    key: bytes
    threads: int = 1
    executor: Executor | None = None
    progress: _parallel.Progress | None = None


def run(spot: Spot, how: How) -> Equity:
    budget = min(sampling_steps(spot, how.samples), MOST_STEPS) if how.samples else AUTO_STEPS
    may_count = how.method == "exact" or (how.method == "auto" and fewest_steps(spot) <= budget)
    if may_count:
        count = Count(spot)
        if how.method == "exact" or count.steps <= budget:
            return _count(spot, count, how)
    sample = Sample(spot)
    deals = how.samples or _enough_samples(spot, sample)
    return _sample(spot, sample, sample.layout(deals), deals, how)


def _count(spot: Spot, count: Count, how: How) -> Equity:
    if count.steps > MOST_STEPS:
        raise EquityError(
            f"too large to count exactly: up to {count.most_deals:,} deals, "
            f"{ceil(count.steps / MOST_STEPS):,} times the limit on work; sample it instead"
        )
    pieces = list(count.pieces())
    sums = _run(
        partial(_native.count, count.layout), pieces, how, len(pieces), lambda done, _: done
    )
    if not sums.deals:
        raise clash_error(spot)
    return Equity(
        _players(spot, count.layout, sums, 0), True, count.deals(sums.deals), spot.community
    )


def _sample(spot: Spot, sample: Sample, layout: Layout, deals: int, how: How) -> Equity:
    tasks = sample.tasks(layout, deals, _STREAMS_AN_EXECUTOR_TASK if how.executor else 1)
    work = partial(_native.sample, layout, seed_number(how.key))
    sums = _run(work, tasks, how, deals, lambda _, so_far: so_far.deals)
    if layout.chain and not any(sums.tallies[0].outcomes):
        raise EquityError(f"the ranges are too crowded for {deals:,} samples: take more")
    return Equity(_players(spot, layout, sums, deals), False, deals, spot.community)


def _run(work: Any, tasks: Iterable[Any], how: How, in_all: int, measure: Any) -> Sums:
    total = None
    with _parallel.run(work, tasks, how.threads, how.executor) as results:
        for done, sums in enumerate(results, 1):
            total = sums if total is None else total.plus(sums)
            if how.progress:
                how.progress(measure(done, total), in_all)
    assert isinstance(total, Sums)
    return total


def _enough_samples(spot: Spot, sample: Sample) -> int:
    """Decided by a pilot that is thrown away: stopping when a sample looks good would bias it."""
    layout = sample.layout(sample.fewest_for_longest)._replace(by_holding=False)
    tried = max(_PILOT_DEALS, _PILOT_CHAINS * layout.chain)
    pilot = _sample(spot, sample, layout, tried, How("sample", tried, b"pilot"))
    error = max(player.std_error for player in pilot.players)
    deals = ceil(tried * (error / TARGET_ERROR) ** 2 / 10_000) * 10_000
    return max(deals, _FEWEST_SAMPLES, sample.fewest_for_longest)


def _players(spot: Spot, layout: Layout, sums: Sums, samples: int) -> tuple[SeatEquity, ...]:
    players = []
    for index, (seat, tally) in enumerate(zip(spot.seats, sums.tallies, strict=True)):
        player = SeatEquity(str(seat.cards), seat.holdings, tally, layout.game, samples)
        if layout.by_holding:
            extras = _by_holding(seat, index, layout, sums, player.equity)
            player = SeatEquity(player.reading, seat.holdings, tally, layout.game, samples, extras)
        players.append(player)
    return tuple(players)


def _by_holding(seat: Seat, index: int, layout: Layout, sums: Sums, equity: float) -> Extras:
    listing, cards = seat.listing, seat.cards
    if listing is None:
        return Extras()
    holdings = listing.as_dealt(cards.places, cards.written)
    equities, chances = [equity] * len(holdings), listing.weights / listing.weights.sum()
    for part, by_set in zip((*layout.ranges, *layout.holes), sums.by_holding, strict=True):
        if part.seats == 1 << index and by_set is not None:
            at = part.holdings.searchsorted(listing.cards ^ cards.named)
            weights, shares = by_set[at].T
            # Holdings that were merged for having the same cards share its weight by their own.
            chances = (
                weights
                / by_set[:, 0].sum()
                * listing.weights
                / listing.weights.max()
                / part.weights[at]
            )
            equities = (shares / WHOLE_POT / (weights + (weights == 0))).tolist()
    met = [row for row in zip(holdings, equities, chances.tolist(), strict=True) if row[2]]
    return Extras(
        by_holding=FrozenDict({holding: share for holding, share, _ in met}),
        holding_chances=FrozenDict({holding: chance for holding, _, chance in met}),
    )
