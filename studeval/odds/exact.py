"""Sizes an exact count and cuts it into short pieces for csrc/equity_count.c.

Work is measured in steps, counted from the spot alone. A step is about half a nanosecond.
"""

from collections.abc import Iterator, Sequence
from math import comb, prod

from .. import _native
from .spot import Spot, any_of

MOST_STEPS = 120 * 10**9
AUTO_STEPS = 600 * 10**6
_PIECE_STEPS = 30 * 10**6
_MOST_DRAWS = 4  # by one seat, in the kernel
_WORTH_MERGING = 500_000


class Count:
    def __init__(self, spot: Spot) -> None:
        cards = spot.cards
        ranges = [_merged(part) for part in cards.ranges]
        # A seat's draws beyond the kernel's most become a range, which counts each deal again
        # for every way of choosing them.
        for seat, count in enumerate(cards.draws):
            if count > _MOST_DRAWS:
                ranges.append(_merged(any_of(cards.deck, count - _MOST_DRAWS, 1 << seat)))
        self._repeats = prod(comb(draws, _MOST_DRAWS) or 1 for draws in cards.draws)
        self._orders = prod(seat.orders for seat in spot.seats)
        self.cards = cards._replace(
            ranges=tuple(ranges), draws=tuple(min(draws, _MOST_DRAWS) for draws in cards.draws)
        )
        self._choices = prod(len(part.holdings) for part in ranges)
        self._undealt = cards.deck.bit_count() - sum(
            int(part.holdings[0]).bit_count() for part in ranges
        )
        # Each seat in turn is the hero. The opponent with most run-outs is counted, not walked.
        draws = self.cards.draws
        self._plans = []
        for hero in range(len(draws)):
            others = sorted(set(range(len(draws))) - {hero}, key=lambda seat: (-draws[seat], seat))
            order = (hero, *others[1:], others[0])
            self._plans.append((order, self._steps([draws[seat] for seat in order])))
        self.steps = self._choices * sum(steps for _, steps in self._plans)

    def _run_outs(self, draws: Sequence[int]) -> int:
        return prod(comb(self._undealt - sum(draws[:at]), count) for at, count in enumerate(draws))

    def _steps(self, draws: list[int]) -> int:
        """For one holding from each range."""
        *walked, last = draws
        lists = 20 * sum(comb(self._undealt, count) for count in draws)
        tables = 15 * comb(self._undealt, last) * (1 << last)
        subsets = sum(comb(sum(walked), size) for size in range(last + 1))
        return 700 + lists + tables + self._run_outs(walked) * (40 + 10 * subsets)

    @property
    def most_deals(self) -> int:
        """An upper bound: holdings that clash are not taken out."""
        holdings = prod(int(part.copies.sum()) for part in self.cards.ranges)
        return self.deals(holdings * self._run_outs(self.cards.draws))

    def deals(self, counted: int) -> int:
        return counted * self._orders // self._repeats

    def pieces(self) -> Iterator[_native.Piece]:
        for order, steps in self._plans:
            run_outs = comb(self._undealt, self.cards.draws[order[1]]) if len(order) > 2 else 1
            slices = min(run_outs, -(-steps // _PIECE_STEPS))
            stride = _PIECE_STEPS // steps or 1
            for first in range(0, self._choices, stride):
                end = min(first + stride, self._choices)
                yield from (_native.Piece(order, first, end, at, slices) for at in range(slices))


def _merged(part: _native.Range) -> _native.Range:
    """Holdings with the same cards in another order run out alike, so they are counted once."""
    import numpy as np

    if len(part.holdings) > _WORTH_MERGING:
        return part._replace(copies=np.ones(len(part.holdings), np.int64))
    holdings, group, copies = np.unique(part.holdings, return_inverse=True, return_counts=True)
    return _native.Range(part.seats, holdings, np.bincount(group, part.weights), copies)
