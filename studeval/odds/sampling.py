"""Works out what a sample costs, and cuts it into streams for csrc/equity/sample.c."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Self

from .._native import equity as core
from .._native.equity import RING_DEALS, SAMPLE_BLOCK, Spot, Sums
from .._util.seeds import seed_number
from ..errors import EquityError
from .options import STEPS_TO_SAMPLE, Options

MOST_SAMPLES = 10**12  # tallies stay exact in doubles
STREAM_SEATS = 1 << 20  # seats dealt by a stream: a few milliseconds

_MOST_STREAMS = 16  # in one task: enough to be worth sending to another process
_ROWS_PER_STREAM = 5000  # clearing and adding this many subtotals takes a tenth of a stream's time
_SCANS_PER_SEAT = 24  # holdings scanned in the time that it takes to deal one seat
_CHAIN_SLOWNESS = 2  # a deal in a chain takes this many times as long to draw and tally
_FEWEST_CHAINS, _FEWEST_RINGS = 2048, 20  # for a close estimate of the error


class Sample:
    """A plan for sampling a spot: how its ranges are drawn, and what a deal costs.

    `with_deals` gives it a number of `deals`, and the `spot` to pass to C for so many.
    """

    def __init__(self, spot: Spot) -> None:
        self.spot = self.asked = self._spot = spot
        self.deals = 0
        self._seats_per_deal = len(spot.named)  # costs are measured in seats dealt
        self._seats_per_chain = 0  # to start it
        if spot.ranges:
            from ..drawing import plans  # it needs NumPy, which named cards do not

            if not (plan := plans.plan(spot)):
                raise EquityError(plans.describe_clash(spot))
            self._spot = plan.spot
            self._seats_per_deal += 0 if plan.spot.chain else int(plan.tries - 1) * len(spot.ranges)
        if self._spot.chain:
            self._seats_per_chain = self._spot.holdings // _SCANS_PER_SEAT

    @property
    def steps_per_deal(self) -> int:
        """The work of one deal in a long run, in the steps that exact.py defines."""
        spot, start = self._spot, self._seats_per_chain // self.longest_chain
        seats = self._seats_per_deal + len(spot.ranges) + start
        return STEPS_TO_SAMPLE * seats * (_CHAIN_SLOWNESS if spot.chain else 1)

    @property
    def longest_chain(self) -> int:
        """The longest useful chain, whose deals cost as much as its start. It is a power of 2."""
        return min(1 << (self._seats_per_chain // self._seats_per_deal).bit_length(), SAMPLE_BLOCK)

    @property
    def fewest_deals(self) -> int:
        """The fewest deals that give enough chains when each chain is as long as is useful."""
        return _FEWEST_CHAINS * self.longest_chain

    def with_deals(self, deals: int) -> Self:
        """Sets the number of deals, and makes any rings or chains many. Returns this plan."""
        spot = self._spot
        if spot.chain:
            room = 1 << (deals // _FEWEST_CHAINS or 1).bit_length() - 1
            spot = spot._replace(chain=min(self.longest_chain, room))
        elif not spot.ranges and not spot.next_card:
            spot = spot._replace(in_rings=deals >= _FEWEST_RINGS * RING_DEALS)
        self.spot, self.deals = spot, deals
        return self

    def run(self, options: Options) -> Sums:
        spot, deals = self.spot, self.deals
        # Chain weights are summed with rounding, so the tasks must not depend on the executor.
        streams = _MOST_STREAMS if options.executor and not spot.chain else 1
        rows = sum([len(part.holdings) for part in spot.ranges if part.by_holding])
        tasks = self._tasks(max(streams, min(rows // _ROWS_PER_STREAM, _MOST_STREAMS)))
        work = partial(core.sample, spot, seed_number(options.key))
        sums = options.add_up(work, tasks, deals, is_by_deal=True)
        if spot.chain and not sums.tallies[0].figures().weight:
            raise EquityError(f"the ranges are too crowded for {deals:,} samples: use more samples")
        return sums

    def _tasks(self, streams_per_task: int) -> Iterator[list[tuple[int, int]]]:
        """Yields lists of (stream, deals). The streams do not depend on the threads or executor."""
        chain, deals = self.spot.chain or 1, self.deals
        size = STREAM_SEATS // (self._seats_per_deal + self._seats_per_chain // chain)
        size = size // SAMPLE_BLOCK * SAMPLE_BLOCK or max(size, chain)
        streams = enumerate(min(size, deals - first) for first in range(0, deals, size))
        while task := list(islice(streams, streams_per_task)):
            yield task
