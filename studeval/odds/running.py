"""Chooses between counting a spot exactly and sampling it, and runs the chosen method."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from math import ceil, prod
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from .. import _parallel
from .._native import equity as core
from .._native.equity import RING_DEALS, Spot, Sums
from .._seeds import seed_number
from ..errors import EquityError
from ..games import GAMES
from ..ranges.reading import Seat
from .exact import AUTO_STEPS, MOST_STEPS, Count, fewest_steps, sampling_steps
from .results import Equity, SeatEquity
from .sampling import Sample, clash_error

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from .breakdowns import Breakdowns

Method: TypeAlias = Literal["auto", "exact", "sample"]

TARGET_ERROR = 0.0005  # the default standard error of a seat's equity
BUDGET_STEPS = 8 * 10**9  # the most that a call samples for by default: about five seconds
_HEADS_UP_STEPS = 4 * 10**9  # the most that a count from fifth street on may take by default
_FIFTH_STREET = 5
_FIRST_PART = 0.8  # of the budget. The rest is kept for the rows that come up seldom.
_MOST_TOP_UPS = 4
_PILOT_DEALS = 2048
_PILOT_PARTS = 1024
_PILOT_MARGIN = 1.2  # oversamples where the pilot's own estimate is rough
_FEWEST_SAMPLES = 100_000
_ROUND_NUMBER = 10_000  # a default number of samples is a multiple of this
_MOST_STREAMS = 16  # streams in one task: enough to be worth sending to another process
_ROWS_A_STREAM = 5000  # clearing and adding this many subtotals takes a tenth of a stream's time


class How(NamedTuple):
    """The arguments of `equity` that say how to compute it."""

    method: Method
    samples: int | None
    key: bytes
    threads: int = 1
    executor: Executor | None = None
    progress: _parallel.Progress | None = None
    steps: int = BUDGET_STEPS

    def shared_among(self, runs: int) -> How:
        """Returns the same arguments for one of several runs that share the budget."""
        return self._replace(steps=self.steps // runs)


_PILOT = How("sample", None, b"pilot")


def run(spot: Spot, seats: Sequence[Seat], how: How) -> Equity:
    """Counts the spot if that was asked for or is quick enough, and otherwise samples it."""
    if how.method == "exact":
        return _count(Count.quickest(spot), seats, how)
    is_auto = how.method == "auto"
    if is_auto and (count := _count_within(spot, _steps_allowed(spot, seats, how.samples))):
        return _count(count, seats, how)
    sample = Sample(spot)
    deals = how.samples or _enough_samples(sample, seats, how.steps)
    has_row_target = _has_rows(spot) and not how.samples
    if has_row_target:
        from .breakdowns import first_deals

        most = int(_FIRST_PART * how.steps / sample.steps_a_deal)
        deals = max(deals, min(first_deals(spot), most))
        if is_auto and (count := _count_within(spot, deals * sample.steps_a_deal)):
            return _count(count, seats, how)
    ready = sample.ready(deals)
    sums = _sample(sample, ready, deals, how)
    rows = _breakdowns(ready, sums, is_sampled=True)
    if rows and has_row_target:
        _top_up(spot, rows, how.steps - deals * sample.steps_a_deal, how)
    return Equity(_players(spot, seats, sums, deals, rows), False, deals, spot.has_community)


def _steps_allowed(spot: Spot, seats: Sequence[Seat], samples: int | None) -> int:
    """Returns the most steps that the "auto" method may spend on counting."""
    if samples:
        return min(sampling_steps(spot, samples), MOST_STEPS)
    is_late = all(seat.reading.written >= _FIFTH_STREET for seat in seats)
    return _HEADS_UP_STEPS if len(seats) == 2 and is_late else AUTO_STEPS


def _count_within(spot: Spot, steps: int) -> Count | None:
    """Returns a plan that counts the spot within `steps`, or None if there is none."""
    if fewest_steps(spot) <= steps and (count := Count.quickest(spot)).steps <= steps:
        return count
    return None


def _count(count: Count, seats: Sequence[Seat], how: How) -> Equity:
    def as_deals(counted: int) -> int:
        return counted * prod(seat.orders for seat in seats) // count.repeats

    if count.steps > MOST_STEPS:
        raise EquityError(
            f"too large to count exactly: up to {as_deals(count.most_deals):,} deals, "
            f"{ceil(count.steps / MOST_STEPS):,} times the limit on work; sample it instead"
        )
    spot, pieces = count.spot, list(count.pieces())
    work = partial(core.count, spot, count.groups)
    sums = _add_up(work, pieces, how, len(pieces), lambda done, _: done)
    if not sums.deals:
        raise clash_error(spot)
    players = _players(spot, seats, sums, 0, _breakdowns(spot, sums, is_sampled=False))
    return Equity(players, True, as_deals(sums.deals), spot.has_community)


def _sample(sample: Sample, spot: Spot, deals: int, how: How) -> Sums:
    # Chain weights are summed with rounding, so the tasks must not depend on the executor.
    streams = _MOST_STREAMS if how.executor and not spot.chain else 1
    rows = sum([len(part.holdings) for part in spot.ranges if part.by_holding])
    tasks = sample.tasks(spot, deals, max(streams, min(rows // _ROWS_A_STREAM, _MOST_STREAMS)))
    work = partial(core.sample, spot, seed_number(how.key))
    sums = _add_up(work, tasks, how, deals, lambda _, so_far: so_far.deals)
    if spot.chain and not any(sums.tallies[0].outcomes):
        raise EquityError(f"the ranges are too crowded for {deals:,} samples: use more samples")
    return sums


def _add_up(work: Any, tasks: Iterable[Any], how: How, in_all: int, measure: Any) -> Sums:
    """Runs the tasks and adds their sums. `measure(tasks done, sums)` gives the progress."""
    total = None
    with _parallel.run(work, tasks, how.threads, how.executor) as results:
        for done, sums in enumerate(results, 1):
            total = sums if total is None else total.plus(sums)
            if how.progress:
                how.progress(measure(done, total), in_all)
    assert isinstance(total, Sums)
    return total


def _enough_samples(sample: Sample, seats: Sequence[Seat], steps: int) -> int:
    """Returns the samples needed for `TARGET_ERROR`, or as many as `steps` allow if that is fewer.

    The estimate comes from a pilot run that is then discarded. Stopping the real sample as soon as
    it looked good enough would bias it.
    """
    spot = sample.ready(sample.fewest_deals).undivided()
    part = RING_DEALS if spot.in_rings else spot.chain  # deals that are not independent
    tried = max(_PILOT_DEALS, _PILOT_PARTS * part)
    players = _players(spot, seats, _sample(sample, spot, tried, _PILOT), tried)
    error = max(player.std_error for player in players)
    needed = tried * (error / TARGET_ERROR) ** 2 * (_PILOT_MARGIN if part else 1)
    rounded = ceil(needed / _ROUND_NUMBER) * _ROUND_NUMBER
    affordable = steps // sample.steps_a_deal - tried
    return max(min(max(rounded, _FEWEST_SAMPLES), affordable), sample.fewest_deals)


def _has_rows(spot: Spot) -> bool:
    """Returns whether the spot asks for results by holding or by next card, called rows."""
    return spot.by_holding or spot.next_card is not None


def _breakdowns(spot: Spot, sums: Sums, is_sampled: bool) -> Breakdowns | None:
    if not _has_rows(spot):
        return None
    from .breakdowns import Breakdowns  # it needs NumPy, which a plain question does not load

    return Breakdowns(spot, sums, is_sampled)


def _top_up(spot: Spot, rows: Breakdowns, steps: int, how: How) -> None:
    """Samples the rows that are still above their target error, until the steps are spent."""
    for attempt in range(_MOST_TOP_UPS):
        wanted = list(rows.top_ups(spot)) if steps > 0 else []
        for index, (reweighted, deals) in enumerate(wanted):
            with suppress(EquityError):  # reweighted, the ranges may be too crowded to sample
                sample = Sample(reweighted)
                deals = max(deals, sample.fewest_deals)
                deals = min(deals, steps // (len(wanted) - index) // sample.steps_a_deal)
                if deals >= sample.fewest_deals:
                    key = b"%b top-up %d %d" % (how.key, attempt, index)
                    ready, quietly = sample.ready(deals), how._replace(key=key, progress=None)
                    rows.add(ready, _sample(sample, ready, deals, quietly))
                    steps -= deals * sample.steps_a_deal


def _players(
    spot: Spot, seats: Sequence[Seat], sums: Sums, samples: int, rows: Breakdowns | None = None
) -> tuple[SeatEquity, ...]:
    players = []
    for index, (seat, tally) in enumerate(zip(seats, sums.tallies, strict=True)):
        player = SeatEquity(str(seat.reading), seat.holdings, tally, GAMES[spot.game], samples)
        players.append(rows.added_to(player, index, seat) if rows else player)
    return tuple(players)
