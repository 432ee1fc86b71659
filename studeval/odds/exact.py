"""Sizes an exact count and cuts it into short pieces for csrc/equity/count.c.

Work is measured in steps, counted from the spot alone. A step is about half a nanosecond.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import comb, factorial, prod

from .. import _native
from .._native import MOST_DRAWS, SAMPLE_BLOCK
from ..cards import RANKS
from ..ranges.card_sets import OF_RANK
from .spot import Spot, any_of, merged

MOST_STEPS = 120 * 10**9  # a minute
AUTO_STEPS = 600 * 10**6  # a third of a second
_PIECE_STEPS = 30 * 10**6  # short enough for Ctrl-C
_WORTH_MERGING = 500_000  # holdings; sorting more would hold up Ctrl-C
_LOW_CARDS = sum(OF_RANK[RANKS.index(rank)] for rank in "A2345678")

# What the kernels' parts take in steps, fitted to their timings.
_TO_START = 700  # a sweep, which is one holding from each range
_TO_LIST = 20  # and score a run-out
_TO_ENTER = 15  # one subset of a run-out in the counted seat's tables
_TO_WALK = 40  # one run-out of all the other seats
_TO_LOOK_UP = 10  # one subset of their cards in the tables
TO_SAMPLE = 16  # one seat's cards in a random deal


def sampling_steps(spot: Spot, deals: int) -> int:
    return TO_SAMPLE * len(spot.seats) * max(deals, SAMPLE_BLOCK)


def fewest_steps(spot: Spot) -> int:
    """A bound that is quicker to find than a `Count`: only to list one seat's run-outs."""
    layout = spot.layout
    undealt, sweeps = layout.deck.bit_count(), 1
    for part in layout.ranges:
        cards = int(part.holdings[0]).bit_count()
        undealt -= cards
        sweeps *= 1 if part.is_own else len(part.holdings) // factorial(cards) or 1  # once merged
    return sweeps * (_TO_START + _TO_LIST * comb(undealt, min(*layout.draws, MOST_DRAWS)))


class Count:
    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        deck, draws = spot.layout.deck.bit_count(), list(spot.layout.draws)
        # Hole cards that are listed only for `by_holding` are quicker drawn, where there is room.
        self._ranges, self._holes, self._pairs = [], [], 1
        for part in spot.layout.ranges:
            seat = part.seats.bit_length() - 1
            if (
                part.is_own
                and _is_any_two(part, deck)
                and draws[seat] + 2 <= MOST_DRAWS
                and not spot.layout.next_card
            ):
                self._holes.append(part)
                draws[seat] += 2
                self._pairs *= comb(draws[seat], 2)  # the holdings that each run-out stands for
            else:
                self._ranges.append(_merged(part))
        # A seat's draws beyond the kernel's most become a range, which counts each deal again
        # for every way of choosing them.
        self._draws = tuple(min(count, MOST_DRAWS) for count in draws)
        self._excess = [max(count - MOST_DRAWS, 0) for count in draws]
        self._repeats = prod(comb(count, MOST_DRAWS) or 1 for count in draws)
        self._sweeps = prod(len(part.holdings) for part in self._ranges)
        self._sweeps *= prod(comb(deck, count) for count in self._excess)
        in_ranges = sum(int(part.holdings[0]).bit_count() for part in self._ranges)
        self._undealt = deck - in_ranges - sum(self._excess)
        self._plans = [self._plan(hero) for hero in range(len(draws))]
        if len(draws) == 2 and not spot.layout.next_card:
            # One seat's count tells the other's, but not by the cards that the other draws.
            drawn = sum(part.seats for part in self._holes)
            enough = [plan for plan in self._plans if not drawn >> plan[0][-1] & 1]
            self._plans = (
                sorted(enough, key=lambda plan: (plan[1], self._lows(plan[0][-1])))[:1]
                or self._plans
            )
        self.steps = self._sweeps * sum(steps for _, steps in self._plans)

    @cached_property
    def layout(self) -> _native.Layout:
        layout = self._spot.layout
        excess = (
            _merged(any_of(layout.deck, count, 1 << seat))
            for seat, count in enumerate(self._excess)
            if count
        )
        return layout._replace(
            ranges=(*self._ranges, *excess), draws=self._draws, holes=tuple(self._holes)
        )

    def _plan(self, hero: int) -> tuple[tuple[int, ...], int]:
        """The order of the seats, and a sweep's steps. The rival with most draws is not walked."""
        draws = self._draws
        others = sorted(set(range(len(draws))) - {hero}, key=lambda seat: (-draws[seat], seat))
        order = (hero, *others[1:], others[0])
        *walked, counted = (draws[seat] for seat in order)
        subsets = sum(comb(sum(walked), size) for size in range(counted + 1))
        return order, (
            _TO_START
            + _TO_LIST * sum(comb(self._undealt, count) for count in draws)
            + _TO_ENTER * comb(self._undealt, counted) * 2**counted
            + (_TO_WALK + _TO_LOOK_UP * subsets) * self._run_outs(walked)
        )

    def _lows(self, seat: int) -> int:
        """The more low cards the counted seat has, the wider its tables."""
        return (self._spot.layout.named[seat] & _LOW_CARDS).bit_count()

    def _run_outs(self, draws: Sequence[int]) -> int:
        return prod(comb(self._undealt - sum(draws[:at]), count) for at, count in enumerate(draws))

    @property
    def most_deals(self) -> int:
        """An upper bound: holdings that clash are not taken out."""
        holdings = prod(int(part.copies.sum()) for part in self.layout.ranges)
        return self.deals(holdings * self._run_outs(self._draws))

    def deals(self, counted: int) -> int:
        return (
            counted * self._pairs * prod(seat.orders for seat in self._spot.seats) // self._repeats
        )

    def pieces(self) -> Iterator[_native.Piece]:
        for order, steps in self._plans:
            run_outs = comb(self._undealt, self._draws[order[1]]) if len(order) > 2 else 1
            slices = min(run_outs, -(-steps // _PIECE_STEPS))
            stride = _PIECE_STEPS // steps or 1
            for first in range(0, self._sweeps, stride):
                end = min(first + stride, self._sweeps)
                for at in range(slices):
                    yield _native.Piece(order, first, end, at, slices, len(self._plans) == 1)


def _is_any_two(part: _native.Holdings, deck: int) -> bool:
    is_two = int(part.holdings[0]).bit_count() == 2 and len(part.holdings) == comb(deck, 2)
    return is_two and bool((part.weights == part.weights[0]).all() and (part.copies == 1).all())


def _merged(part: _native.Holdings) -> _native.Holdings:
    import numpy as np

    if len(part.holdings) > _WORTH_MERGING:
        return part._replace(copies=np.ones(len(part.holdings), np.int64))
    return merged(part)
