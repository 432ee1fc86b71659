"""Chooses between counting a spot and sampling it, and runs the one chosen."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from .. import _native, _parallel
from .._native import Layout, Sums
from .._seeds import seed_number
from ..errors import EquityError
from .exact import AUTO_STEPS, MOST_STEPS, Count, fewest_steps, sampling_steps
from .results import Equity, SeatEquity
from .sampling import Sample, clash_error
from .spot import Spot

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .breakdowns import Breakdowns

Method: TypeAlias = Literal["auto", "exact", "sample"]

TARGET_ERROR = 0.0005  # of a seat's equity, by default
_BREAKDOWN_STEPS = 8 * 10**9  # the most that a default run spends on its rows: about five seconds
_FIRST_PART = 0.8  # of those steps. The rest is kept for the rows that come up seldom.
_MOST_TOP_UPS = 4
_PILOT_DEALS = 2048
_PILOT_CHAINS = 1024
_PILOT_MARGIN = 1.2  # more deals than a pilot asks for, where its own estimate is rough
_FEWEST_SAMPLES = 100_000
_MOST_STREAMS = 16  # in a task, which is then worth sending to another process
_ROWS_A_STREAM = 5000  # subtotals that take a tenth of a stream's time to clear and add up


class How(NamedTuple):
    method: Method
    samples: int | None
    key: bytes
    threads: int = 1
    executor: Executor | None = None
    progress: _parallel.Progress | None = None


_PILOT = How("sample", None, b"pilot")


def run(spot: Spot, how: How) -> Equity:
    if how.method == "exact":
        return _count(spot, Count(spot), how)
    steps = min(sampling_steps(spot, how.samples), MOST_STEPS) if how.samples else AUTO_STEPS
    if how.method == "auto" and (count := _count_within(spot, steps)):
        return _count(spot, count, how)
    sample = Sample(spot)
    deals = how.samples or _enough_samples(spot, sample)
    has_row_target = _has_rows(spot.layout) and not how.samples
    if has_row_target:
        from .breakdowns import first_deals

        most = int(_FIRST_PART * _BREAKDOWN_STEPS / sample.steps_a_deal)
        deals = max(deals, min(first_deals(spot.layout), most))
        if how.method == "auto" and (count := _count_within(spot, deals * sample.steps_a_deal)):
            return _count(spot, count, how)
    layout = sample.layout(deals)
    sums = _sample(sample, layout, deals, how)
    rows = _breakdowns(layout, sums, is_sampled=True)
    if rows and has_row_target:
        _top_up(spot, rows, _BREAKDOWN_STEPS - deals * sample.steps_a_deal, how)
    return Equity(_players(spot, sums, deals, rows), False, deals, spot.community)


def _count_within(spot: Spot, steps: int) -> Count | None:
    if fewest_steps(spot) <= steps and (count := Count(spot)).steps <= steps:
        return count
    return None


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
    players = _players(spot, sums, 0, _breakdowns(count.layout, sums, is_sampled=False))
    return Equity(players, True, count.deals(sums.deals), spot.community)


def _sample(sample: Sample, layout: Layout, deals: int, how: How) -> Sums:
    # Chains' weights add up with rounding, so their tasks must not depend on who runs them.
    streams = _MOST_STREAMS if how.executor and not layout.chain else 1
    rows = sum([len(part.holdings) for part in layout.ranges if part.is_own])
    tasks = sample.tasks(layout, deals, max(streams, min(rows // _ROWS_A_STREAM, _MOST_STREAMS)))
    work = partial(_native.sample, layout, seed_number(how.key))
    sums = _run(work, tasks, how, deals, lambda _, so_far: so_far.deals)
    if layout.chain and not any(sums.tallies[0].outcomes):
        raise EquityError(f"the ranges are too crowded for {deals:,} samples: take more")
    return sums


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
    layout = sample.layout(sample.fewest_for_longest).undivided()
    tried = max(_PILOT_DEALS, _PILOT_CHAINS * layout.chain)
    players = _players(spot, _sample(sample, layout, tried, _PILOT), tried)
    error = max(player.std_error for player in players)
    needed = tried * (error / TARGET_ERROR) ** 2 * (_PILOT_MARGIN if layout.chain else 1)
    return max(ceil(needed / 10_000) * 10_000, _FEWEST_SAMPLES, sample.fewest_for_longest)


def _has_rows(layout: Layout) -> bool:
    return layout.by_holding or layout.next_card is not None


def _breakdowns(layout: Layout, sums: Sums, is_sampled: bool) -> Breakdowns | None:
    if not _has_rows(layout):
        return None
    from .breakdowns import Breakdowns  # it needs NumPy, which a plain question does not load

    return Breakdowns(layout, sums, is_sampled)


def _top_up(spot: Spot, rows: Breakdowns, steps: int, how: How) -> None:
    """Samples the rows that are still above their target error, until the steps are spent."""
    for attempt in range(_MOST_TOP_UPS):
        wanted = list(rows.top_ups(spot.layout)) if steps > 0 else []
        for index, (layout, deals) in enumerate(wanted):
            with suppress(EquityError):  # reweighted, the ranges may be too crowded to sample
                sample = Sample(spot._replace(layout=layout))
                deals = max(deals, sample.fewest_for_longest)
                deals = min(deals, steps // (len(wanted) - index) // sample.steps_a_deal)
                if deals >= sample.fewest_for_longest:
                    key = b"%b top-up %d %d" % (how.key, attempt, index)
                    ready, quietly = sample.layout(deals), how._replace(key=key, progress=None)
                    rows.add(ready, _sample(sample, ready, deals, quietly))
                    steps -= deals * sample.steps_a_deal


def _players(
    spot: Spot, sums: Sums, samples: int, rows: Breakdowns | None = None
) -> tuple[SeatEquity, ...]:
    players = []
    for index, (seat, tally) in enumerate(zip(spot.seats, sums.tallies, strict=True)):
        player = SeatEquity(str(seat.cards), seat.holdings, tally, spot.layout.game, samples)
        players.append(
            replace(player, _extras=rows.of_seat(index, seat, player)) if rows else player
        )
    return tuple(players)
