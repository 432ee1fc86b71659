"""Chooses between counting a spot exactly and sampling it, and how many deals to sample."""

from collections.abc import Sequence
from math import ceil

from .._native.equity import RING_DEALS, Spot
from ..errors import EquityError
from ..ranges.reading import Seat
from .exact import AUTO_STEPS, MOST_STEPS, Count, fewest_steps, sampling_steps
from .options import Options
from .sampling import Sample

TARGET_ERROR = 0.0005  # the default standard error of a seat's equity
_HEADS_UP_STEPS = 4 * 10**9  # the most that a count from fifth street on may take by default
_FIFTH_STREET = 5
_FIRST_PART = 0.8  # of the budget. The rest is kept for the rows that come up seldom.
_PILOT_DEALS, _PILOT_PARTS = 2048, 1024  # the least of each. A part is a ring or a chain.
_PILOT_MARGIN = 1.2  # oversamples where the pilot's own estimate is rough
_FEWEST_SAMPLES = 100_000
_ROUND_NUMBER = 10_000  # a default number of samples is a multiple of this


def choose(spot: Spot, seats: Sequence[Seat], options: Options) -> Count | Sample:
    """Returns a count if that was asked for or is quick enough, and otherwise a sample."""
    if options.method == "exact":
        return _affordable(Count.quickest(spot), seats)
    is_auto = options.method == "auto"
    if is_auto and (count := _count_within(spot, _steps_allowed(spot, seats, options.samples))):
        return count
    sample = Sample(spot)
    if options.samples:
        return sample.with_deals(options.samples)
    deals = _enough_deals(sample, options.steps)
    if spot.has_breakdowns:
        from .breakdowns import first_deals  # it needs NumPy, which a plain question does not load

        most = int(_FIRST_PART * options.steps / sample.steps_per_deal)
        deals = max(deals, min(first_deals(spot), most))
        if is_auto and (count := _count_within(spot, deals * sample.steps_per_deal)):
            return count
    return sample.with_deals(deals)


def _affordable(count: Count, seats: Sequence[Seat]) -> Count:
    if count.steps > MOST_STEPS:
        raise EquityError(
            f"too large to count exactly: up to {count.as_dealt(count.most_deals, seats):,} deals, "
            f"{ceil(count.steps / MOST_STEPS):,} times the limit on work; sample it instead"
        )
    return count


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


def _enough_deals(sample: Sample, steps: int) -> int:
    """Returns the deals needed for `TARGET_ERROR`, or as many as `steps` allow if that is fewer.

    The estimate comes from a pilot run that is then discarded. Stopping the real sample as soon as
    it looked good enough would bias it.
    """
    pilot = sample.with_deals(sample.fewest_deals)
    part = RING_DEALS if pilot.spot.in_rings else pilot.spot.chain
    pilot.spot = pilot.spot.without_breakdowns()
    pilot.deals = max(_PILOT_DEALS, _PILOT_PARTS * part)
    tallies = pilot.run(Options("sample", None, b"pilot")).tallies
    variance: float = max(tally.figures(pilot.deals).variance for tally in tallies)
    needed = pilot.deals * variance / TARGET_ERROR**2 * (_PILOT_MARGIN if part else 1)
    rounded = ceil(needed / _ROUND_NUMBER) * _ROUND_NUMBER
    affordable = steps // sample.steps_per_deal - pilot.deals
    return max(min(max(rounded, _FEWEST_SAMPLES), affordable), sample.fewest_deals)
