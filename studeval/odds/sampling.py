"""Cuts a sample into streams for csrc/equity/sample.c, and refuses ranges that do not fit."""

from collections.abc import Iterator
from itertools import islice

from .. import _native
from .._native import SAMPLE_BLOCK
from ..errors import EquityError
from .spot import Spot

MOST_SAMPLES = 10**12  # tallies stay exact in doubles
RAREST_FIT = 5_000  # ranges must fit together in one try of this many
STREAM_SEATS = 1 << 20  # seats dealt by a stream: a few milliseconds

_FITS_TO_SEE = 100
_SCALE = 1 << _native.WEIGHT_BITS


class Sample:
    def __init__(self, spot: Spot) -> None:
        self.layout = spot.layout._replace(ranges=tuple(map(_with_totals, spot.layout.ranges)))
        tries = _tries_a_fit(self.layout)
        if tries is None:
            raise clash_error(spot)
        cost = len(self.layout.named) + (tries - 1) * len(self.layout.ranges)
        self._stream_deals = max(STREAM_SEATS // cost // SAMPLE_BLOCK, 1) * SAMPLE_BLOCK

    def tasks(self, deals: int, streams_a_task: int) -> Iterator[list[tuple[int, int]]]:
        """Lists of (stream, deals). Streams depend on the spot alone, not on who runs them."""
        size = self._stream_deals
        streams = enumerate(min(size, deals - first) for first in range(0, deals, size))
        while task := list(islice(streams, streams_a_task)):
            yield task


def clash_error(spot: Spot) -> EquityError:
    """Names the ranges that are in each other's way, leaving out any that make no difference."""
    guilty = dict(enumerate(map(_with_totals, spot.layout.ranges)))
    for index in reversed(list(guilty)):
        others = tuple(part for other, part in guilty.items() if other != index)
        if _tries_a_fit(spot.layout._replace(ranges=others)) is None:
            del guilty[index]
    names = " and ".join(spot.range_names[index] for index in guilty)
    return EquityError(
        f"{names} can never, or almost never, be dealt together: "
        f"ranges must fit in 1 try of {RAREST_FIT:,}"
    )


def _tries_a_fit(layout: _native.Layout) -> int | None:
    """About how many tries it takes for the ranges to share no card. None if too many."""
    if len(layout.ranges) < 2:
        return 1
    for tries in (_FITS_TO_SEE * 10, _FITS_TO_SEE * 200, _FITS_TO_SEE * RAREST_FIT):
        if (fits := _native.count_fits(layout, tries)) >= _FITS_TO_SEE:
            return round(tries / fits)
    return None


def _with_totals(part: _native.Holdings) -> _native.Holdings:
    import numpy as np

    if part.weights.min() == part.weights.max():
        return _native.Holdings(part.seats, part.holdings)
    running = np.cumsum(part.weights)
    totals = np.rint(running / running[-1] * _SCALE).astype(np.uint64)
    steps = np.arange(len(totals), dtype=np.uint64) * np.uint64(_SCALE) // np.uint64(len(totals))
    guide = np.searchsorted(totals, steps, side="right").astype(np.uint32)
    return _native.Holdings(part.seats, part.holdings, totals=totals, guide=guide)
