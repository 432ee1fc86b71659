"""Computes each seat's equity by holding and by next card, from the kernels' subtotals.

A row is the result for one holding, or for one next card.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native.equity import WHOLE_POT, Holdings, Spot, Sums, variances
from .._util.frozen import FrozenDict
from ..cards import DECK
from ..errors import EquityError
from ..ranges.reading import Seat
from .blocking import always_blocked
from .options import Options
from .results import SeatEquity
from .sampling import Sample

Floats = NDArray[np.float64]

ROW_ERROR = 0.0025  # the standard error that a default run aims at, for each holding and next card
_DEALS_PER_ROW = 36_000  # enough for that error if a share's standard deviation is up to 0.47
_MOST_TOP_UPS = 4
_MARGIN = 1.1  # oversamples a little, so that one top-up is usually enough
_PART_AS_WRITTEN = 0.1  # the fraction of a top-up that keeps the range's own weights
_FEWEST_ROW_DEALS = 20  # a row with fewer deals than this, or fewer expected, is sampled again


class _Rows(NamedTuple):
    """Figures for each holding of a range, or for each next card."""

    deals: Floats  # the effective sample size, or 0 if the row never came up
    chances: Floats
    equities: Floats
    errors: Floats

    @classmethod
    def from_subtotals(cls, subtotals: Floats, is_sampled: bool = True) -> "_Rows":
        """Reads an array of `studeval_subtotal`."""
        weights, shares, weights_squared = subtotals.T[:3]
        equities = _ratio(shares, weights) / WHOLE_POT
        if not is_sampled:
            return cls(weights, weights / weights.sum(), equities, np.zeros(len(weights)))
        deals, errors = _ratio(weights**2, weights_squared), np.sqrt(variances(subtotals))
        return cls(deals, weights / weights.sum(), equities, errors)

    def plus(self, other: "_Rows") -> "_Rows":
        """Pools two independent samples."""
        deals = self.deals + other.deals
        ours, theirs = _ratio(self.deals, deals), _ratio(other.deals, deals)
        chances = ours * self.chances + theirs * other.chances
        equities = ours * self.equities + theirs * other.equities
        errors = np.hypot(ours * self.errors, theirs * other.errors)
        return _Rows(deals, chances / chances.sum(), equities, errors)

    @property
    def shortfall(self) -> Floats:
        """How many more deals each row needs, to come within `ROW_ERROR`."""
        needed = self.deals * (self.errors / ROW_ERROR) ** 2
        needed = np.where(self.deals < _FEWEST_ROW_DEALS, _DEALS_PER_ROW, needed)
        is_short = (self.errors > ROW_ERROR) & (self.deals > 0)
        return np.where(is_short, _MARGIN * needed - self.deals, 0)


def first_deals(spot: Spot) -> int:
    """Returns how many deals would bring every row to its target, if all were equally likely."""
    rows = [len(part.holdings) for part in spot.ranges if part.by_holding]
    return _DEALS_PER_ROW * max([*rows, DECK if spot.next_card else 0])


class Breakdowns:
    """The rows that a spot asks for, pooled over one count or several samples."""

    def __init__(self, spot: Spot, sums: Sums, is_sampled: bool) -> None:
        *by_range, by_next_card = sums.subtotals
        self._spot, self._is_sampled = spot, is_sampled
        self._first_deals = self._next_card_deals = sums.deals
        self._parts = {part.seats: part for part in spot.ranges if part.by_holding}
        self._by_holding = {
            part.seats: _Rows.from_subtotals(subtotals, is_sampled)
            for part, subtotals in zip(spot.ranges, by_range, strict=True)
            if part.by_holding
        }
        by_seat = by_next_card if spot.next_card else ()
        self._by_next_card = [_Rows.from_subtotals(subtotals, is_sampled) for subtotals in by_seat]
        # A chain's deals are correlated, so several are worth only one independent deal.
        self._repeats = {
            seats: sums.deals / rows.deals.sum() for seats, rows in self._by_holding.items()
        }
        self._topped_up: set[int] = set()

    def top_up(self, first: Sample, options: Options) -> None:
        """Samples the rows that are still above their target error, until the budget is spent."""
        steps = options.steps - first.deals * first.steps_per_deal
        for attempt in range(_MOST_TOP_UPS):
            wanted = list(self._top_ups(first.asked)) if steps > 0 else []
            for index, (reweighted, deals) in enumerate(wanted):
                with suppress(EquityError):  # reweighted, the ranges may be too crowded to sample
                    sample = Sample(reweighted)
                    affordable = steps // (len(wanted) - index) // sample.steps_per_deal
                    if affordable >= sample.fewest_deals:
                        sample = sample.with_deals(min(max(deals, sample.fewest_deals), affordable))
                        key = b"%b top-up %d %d" % (options.key, attempt, index)
                        self._add(sample.spot, sample.run(options._replace(key=key, progress=None)))
                        steps -= sample.deals * sample.steps_per_deal

    def _top_ups(self, spot: Spot) -> Iterator[tuple[Spot, int]]:
        """Yields the extra samples that are needed, each as (reweighted spot, number of deals).

        A holding's equity does not depend on its weight, so a range is reweighted to deal its rare
        holdings more often.
        """
        plain = spot.without_breakdowns()
        for index, part in enumerate(spot.ranges):
            if not part.by_holding:
                continue
            rows, written = self._by_holding[part.seats], part.weights / part.weights.sum()
            is_untried = (rows.deals == 0) & (written * self._first_deals < _FEWEST_ROW_DEALS)
            is_untried &= part.seats not in self._topped_up
            shortfall = np.where(is_untried, _DEALS_PER_ROW, rows.shortfall)
            if shortfall.any():
                deals = shortfall.sum() / (1 - _PART_AS_WRITTEN)
                # Clashes with other ranges make a holding rarer than written, by about this much.
                rarity = np.where(rows.deals > 0, _ratio(written, rows.chances), 1)
                weights = shortfall / deals * rarity + _PART_AS_WRITTEN * written
                ranges = [*plain.ranges]
                ranges[index] = part._replace(weights=weights / weights.max())
                yield plain._replace(ranges=tuple(ranges)), ceil(deals * self._repeats[part.seats])
        growth = max([_ratio(r.shortfall, r.deals).max() for r in self._by_next_card], default=0)
        if growth:
            yield plain._replace(next_card=spot.next_card), ceil(growth * self._next_card_deals)

    def _add(self, spot: Spot, sums: Sums) -> None:
        """Pools a top-up's sample with those before it."""
        *by_range, by_next_card = sums.subtotals
        for part, subtotals in zip(spot.ranges, by_range, strict=True):
            if part.by_holding:
                rows = _Rows.from_subtotals(subtotals)
                chances = rows.chances * self._parts[part.seats].weights / part.weights
                rows = rows._replace(chances=chances / chances.sum())
                self._by_holding[part.seats] = self._by_holding[part.seats].plus(rows)
                self._topped_up.add(part.seats)
        self._next_card_deals += sums.deals if spot.next_card else 0
        for seat, subtotals in enumerate(by_next_card if spot.next_card else ()):
            more = _Rows.from_subtotals(subtotals)
            self._by_next_card[seat] = self._by_next_card[seat].plus(more)

    def added_to(self, player: SeatEquity, index: int, seat: Seat) -> SeatEquity:
        """Returns the result of the spot's seat `index`, with its rows filled in."""
        if self._by_next_card:
            rows, cards = self._by_next_card[index], 1 << np.arange(DECK, dtype=np.int64)
            is_unnamed = self._spot.deck & cards != 0
            _, equities, errors = _keyed(range(DECK), rows, is_unnamed & self._may_be(rows, cards))
            player = replace(player, by_next_card=equities, next_card_errors=errors)
        if not self._spot.by_holding or seat.listing is None:
            return player
        listing, reading = seat.listing, seat.reading
        weights, ones = listing.weights / listing.weights.max(), np.ones(len(listing.weights))
        if part := self._parts.get(1 << index):
            at = part.holdings.searchsorted(listing.cards ^ reading.named)
            rows = _Rows(*(column[at] for column in self._by_holding[part.seats]))
            # Holdings that were merged for having the same cards share their set's chance.
            rows = rows._replace(chances=rows.chances * weights / part.weights[at])
            is_possible = self._may_be(rows, part.holdings[at], part)
        else:  # every card is named, so holdings can differ only in their order
            equities, errors = ones * player.equity, ones * player.std_error
            rows = _Rows(ones, weights / weights.sum(), equities, errors)
            is_possible = ones > 0
        keys = listing.as_dealt(reading.places, reading.written)
        chances, equities, errors = _keyed(keys, rows, is_possible)
        return replace(player, by_holding=equities, holding_chances=chances, holding_errors=errors)

    def _may_be(self, rows: _Rows, cards: Any, own: Holdings | None = None) -> NDArray[np.bool_]:
        """Returns which rows are possible. In a sample, one that never came up may only be rare."""
        is_possible = rows.deals > 0
        if self._is_sampled:
            others = [part.holdings for part in self._spot.ranges if part is not own]
            is_possible[~is_possible] = ~always_blocked(cards[~is_possible], others)
        return is_possible


def _keyed(keys: Any, rows: _Rows, is_kept: NDArray[np.bool_]) -> list[Any]:
    """Returns mappings of the chances, equities and errors, with NaN where nothing came up."""
    figures = (np.where(rows.deals > 0, column, np.nan) for column in (rows.equities, rows.errors))
    pairs = (zip(keys, column.tolist(), strict=True) for column in (rows.chances, *figures))
    return [FrozenDict(compress(each, is_kept.tolist())) for each in pairs]


def _ratio(above: Floats, below: Floats) -> Floats:
    """Returns `above / below`, or 0 where `below` is 0."""
    return np.divide(above, below, out=np.zeros(len(above)), where=below > 0)
