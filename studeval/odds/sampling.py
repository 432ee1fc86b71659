"""Cuts a sample into streams for csrc/equity/sample.c, and chooses how its ranges are drawn.

Normally all the ranges are redrawn until they fit together, that is, share no card. Ranges that
seldom fit are crowded, and are drawn in chains, which equity.h describes. A spot with no ranges is
dealt in rings, which ring.h describes.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Self

from .._native import equity as core
from .._native.equity import FEWEST_RINGS, RING_DEALS, SAMPLE_BLOCK, Holdings, Spot, Sums
from .._seeds import seed_number
from ..errors import EquityError
from .options import STEPS_TO_SAMPLE, Options
from .spot import merged

MOST_SAMPLES = 10**12  # tallies stay exact in doubles
STREAM_SEATS = 1 << 20  # seats dealt by a stream: a few milliseconds
RAREST_FIT = 5_000  # without chains, ranges must fit together at least once in this many tries
MOST_CROWDED = 500_000  # total holdings, limited because each chain starts by examining them all

_FITS_TO_SEE = 100  # fits needed to estimate how often the ranges fit
_ROOMY_TRIES = 10  # most ranges fit within this many tries, so a short trial comes first
_MOST_MERGED = 20 * MOST_CROWDED  # holdings that merging might bring within MOST_CROWDED
_CROWDED_TRIES = 100  # above this many tries for each fit, chains are faster
_SCALE = 1 << core.WEIGHT_BITS
_MOST_STREAMS = 16  # in one task: enough to be worth sending to another process
_ROWS_A_STREAM = 5000  # clearing and adding this many subtotals takes a tenth of a stream's time
_HOLDINGS_SCANNED_A_SEAT = 24  # in the time that it takes to deal one seat
_CHAIN_SLOWNESS = 2  # a deal in a chain takes this many times as long to draw and tally
_FEWEST_CHAINS = 2048  # for an error bar that can be trusted
_PILOT_CHAINS, _PILOT_WORTH = 256, 8  # chains tried, and the effective sample size they need


class Sample:
    """A plan for sampling a spot: how its ranges are drawn, and what a deal costs.

    `of` gives it a number of `deals`, and the `spot` to pass to C for so many.
    """

    def __init__(self, spot: Spot) -> None:
        self.spot = self.asked = self._spot = spot
        self.deals = 0
        self._seats_a_deal = len(spot.named)  # costs are measured in seats dealt
        self._seats_a_chain = 0  # to start it
        if spot.ranges:
            plan = _plan(spot)
            if plan is None:
                raise clash_error(spot)
            self._spot, tries = plan
            self._seats_a_deal += (tries - 1) * len(spot.ranges)
        if self._spot.chain:
            self._seats_a_chain = _listed(self._spot) // _HOLDINGS_SCANNED_A_SEAT

    @property
    def steps_a_deal(self) -> int:
        """The work of one deal in a long run, in the steps that exact.py defines."""
        spot = self._spot
        seats = self._seats_a_deal + len(spot.ranges) + self._seats_a_chain // self.longest_chain
        return STEPS_TO_SAMPLE * seats * (_CHAIN_SLOWNESS if spot.chain else 1)

    @property
    def longest_chain(self) -> int:
        """The longest useful chain, whose deals cost as much as its start. It is a power of 2."""
        return min(1 << (self._seats_a_chain // self._seats_a_deal).bit_length(), SAMPLE_BLOCK)

    @property
    def fewest_deals(self) -> int:
        """The fewest deals that give enough chains when each chain is as long as is useful."""
        return _FEWEST_CHAINS * self.longest_chain

    def of(self, deals: int) -> Self:
        """Sets the number of deals, and makes any rings or chains many. Returns this plan."""
        spot = self._spot
        if spot.chain:
            room = 1 << (deals // _FEWEST_CHAINS or 1).bit_length() - 1
            spot = spot._replace(chain=min(self.longest_chain, room))
        elif not spot.ranges and not spot.next_card:
            spot = spot._replace(in_rings=deals >= FEWEST_RINGS * RING_DEALS)
        self.spot, self.deals = spot, deals
        return self

    def run(self, options: Options) -> Sums:
        spot, deals = self.spot, self.deals
        # Chain weights are summed with rounding, so the tasks must not depend on the executor.
        streams = _MOST_STREAMS if options.executor and not spot.chain else 1
        rows = sum([len(part.holdings) for part in spot.ranges if part.by_holding])
        tasks = self._tasks(max(streams, min(rows // _ROWS_A_STREAM, _MOST_STREAMS)))
        work = partial(core.sample, spot, seed_number(options.key))
        sums = options.add_up(work, tasks, deals, is_by_deal=True)
        if spot.chain and not sums.tallies[0].figures().weight:
            raise EquityError(f"the ranges are too crowded for {deals:,} samples: use more samples")
        return sums

    def _tasks(self, streams_a_task: int) -> Iterator[list[tuple[int, int]]]:
        """Yields lists of (stream, deals). The streams do not depend on the threads or executor."""
        chain, deals = self.spot.chain or 1, self.deals
        size = STREAM_SEATS // (self._seats_a_deal + self._seats_a_chain // chain)
        size = size // SAMPLE_BLOCK * SAMPLE_BLOCK or max(size, chain)
        streams = enumerate(min(size, deals - first) for first in range(0, deals, size))
        while task := list(islice(streams, streams_a_task)):
            yield task


def clash_error(spot: Spot) -> EquityError:
    """Returns an error that names the ranges that cannot be dealt together, and no others."""
    guilty = dict(enumerate(spot.ranges))
    for index in reversed(list(guilty)):
        others = tuple(part for other, part in guilty.items() if other != index)
        if _plan(spot._replace(ranges=others)) is None:
            del guilty[index]
    labels = Counter(part.label for part in guilty.values())
    listed = " and ".join(
        f"{label} ({count} of them)" if count > 1 else label for label, count in labels.items()
    )
    return EquityError(f"{listed} can never, or almost never, be dealt together")


def _plan(spot: Spot) -> tuple[Spot, int] | None:
    """Returns the spot prepared for sampling, and the tries per deal. None if its ranges clash."""
    ready = spot._replace(ranges=tuple(map(_with_totals, spot.ranges)))
    if tries := _tries_a_fit(ready, most=_ROOMY_TRIES) or _tries_a_fit(ready, most=_CROWDED_TRIES):
        return ready, tries
    if _listed(spot) <= _MOST_MERGED:
        narrowest_first = sorted(map(merged, spot.ranges), key=lambda part: len(part.holdings))
        crowded = spot._replace(ranges=tuple(map(_with_totals, narrowest_first)), chain=1)
        if _listed(crowded) <= MOST_CROWDED:
            from ..ranges.crowding import with_proposals

            crowded = crowded._replace(ranges=with_proposals(crowded.ranges))
            if core.chains_worth(crowded, _PILOT_CHAINS) >= _PILOT_WORTH:
                return crowded, 1
    tries = _tries_a_fit(ready, most=RAREST_FIT)
    return (ready, tries) if tries else None


def _listed(spot: Spot) -> int:
    return sum(len(part.holdings) for part in spot.ranges)


def _tries_a_fit(spot: Spot, most: int) -> int | None:
    """Estimates the tries until the ranges share no card. Returns None if it is above `most`."""
    if len(spot.ranges) < 2:
        return 1
    fits = core.count_fits(spot, _FITS_TO_SEE * most)
    return round(_FITS_TO_SEE * most / fits) if fits >= _FITS_TO_SEE else None


def _with_totals(part: Holdings) -> Holdings:
    """Adds the running totals of unequal weights, and the guide that C uses to search them."""
    import numpy as np

    if part.weights.min() == part.weights.max():
        return part
    running = np.cumsum(part.weights)
    totals = np.rint(running / running[-1] * _SCALE).astype(np.uint64)
    steps = np.arange(len(totals), dtype=np.uint64) * np.uint64(_SCALE) // np.uint64(len(totals))
    guide = np.searchsorted(totals, steps, side="right").astype(np.uint32)
    return part._replace(totals=totals, guide=guide)
