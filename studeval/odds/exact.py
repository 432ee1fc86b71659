"""Plans an exact count, estimates its work, and cuts it into pieces for csrc/equity/count.c.

A run-out is the cards that one seat takes from the deck. A sweep counts all the deals for one
choice of a group of holdings from each range. In a sweep, the run-outs of one seat, the "counted"
one, are entered in tables. Those of the other seats are "walked" one by one, and each is looked up
in the tables.

Work is measured in steps, which are estimated from the spot alone and never timed. A step is about
half a nanosecond.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from math import comb, factorial, prod
from typing import NamedTuple

from .._native import equity as core
from .._native.equity import MOST_DRAWS, SAMPLE_BLOCK, Groups, Holdings, Piece, Spot, Sums
from .._native.games import BEST_LOW
from ..cards import RANKS
from ..errors import EquityError
from ..games import ROWS
from ..ranges.card_sets import OF_RANK
from ..ranges.reading import Seat
from .options import STEPS_TO_SAMPLE, Options
from .spot import any_of

MOST_STEPS = 120 * 10**9  # a minute
AUTO_STEPS = 600 * 10**6  # a third of a second
_BANDS = 3  # of highs, each of which has a table
_PIECE_STEPS = 30 * 10**6  # short enough for Ctrl-C
_MOST_SORTED = 500_000  # holdings. Sorting more than this would delay Ctrl-C.
_SCALE = 2.0**900  # of every deal's weight, so that a product of light ones does not underflow
_LOW_CARDS = sum(OF_RANK[RANKS.index(rank)] for rank in "A2345678")

# The cost in steps of each part of the kernels, fitted to their timings.
_STEPS_TO_START = 700  # to start a sweep
_STEPS_TO_LIST = 20  # to list and score a run-out
_STEPS_TO_WEIGH = 50  # to weigh a run-out that includes cards of a holding
_STEPS_TO_ENTER = 15  # to enter one subset of a run-out in the counted seat's tables
_STEPS_TO_WALK = 40  # to walk one run-out of all the other seats
_STEPS_TO_LOOK_UP = 10  # to look up one subset of their cards in the tables
_STEPS_TO_SCAN = 3  # to see whether one of the game's lows needs a column in the tables
_FREE_COLUMNS = 57  # what _STEPS_TO_ENTER covers. Each further column costs about a step.
_MOST_TABLE_ENTRIES = 1 << 24  # 128 MB


def sampling_steps(spot: Spot, deals: int) -> int:
    """Returns the steps that it takes to sample this many deals."""
    return STEPS_TO_SAMPLE * len(spot.named) * max(deals, SAMPLE_BLOCK)


def fewest_steps(spot: Spot) -> int:
    """Returns a quick lower bound on a count's steps: the cost of listing one seat's run-outs."""
    undealt, sweeps, grouped = spot.deck.bit_count(), 1, []
    for part in spot.ranges:
        undealt -= part.cards
        # Holdings with the same cards in another order will be merged.
        sweeps *= len(part.holdings) // (1 if part.by_holding else factorial(part.cards)) or 1
        if drawn := _most_drawn(part, spot.draws):
            grouped.append(spot.draws[part.seats.bit_length() - 1] + drawn)
    one_by_one = sweeps * (
        _STEPS_TO_START + _STEPS_TO_LIST * comb(undealt, min(*spot.draws, MOST_DRAWS))
    )
    return min([one_by_one, *(_STEPS_TO_WEIGH * comb(undealt, size) for size in grouped)])


class _Pass(NamedTuple):
    """The part of a count that tallies one seat, the hero."""

    order: tuple[int, ...]  # the hero, the seats that are walked, and the one that is counted
    steps: int  # of one sweep

    @property
    def counted(self) -> int:
        return self.order[-1]


class Count:
    """A plan for counting a spot exactly, with its ranges split into the given groups."""

    def __init__(self, spot: Spot, groups: Sequence[Groups]) -> None:
        deck = spot.deck.bit_count()
        self._spot, self._groups = spot, groups
        # The kernel draws at most MOST_DRAWS cards for a seat, so any others become a range. Each
        # deal is then counted `repeats` times: once for each choice of the cards in that range.
        self._draws = tuple(min(count, MOST_DRAWS) for count in spot.draws)
        self._excess = [max(count - MOST_DRAWS, 0) for count in spot.draws]
        self.repeats = prod(comb(count, MOST_DRAWS) or 1 for count in spot.draws)
        self._sweeps = prod(len(each.dealt) for each in groups)
        self._sweeps *= prod(comb(deck, count) for count in self._excess)

        self._undealt = deck - sum(self._excess)
        self._drawn, self._holdings = [0] * len(spot.draws), [1.0] * len(spot.draws)
        for part, each in zip(spot.ranges, groups, strict=True):
            self._undealt -= part.cards - each.drawn
            if each.drawn:
                seat = part.seats.bit_length() - 1
                self._drawn[seat] = each.drawn
                self._holdings[seat] = len(part.holdings) / len(each.dealt)  # in a sweep

        self._passes = [self._pass(hero) for hero in range(len(spot.draws))]
        if len(spot.draws) == 2 and not spot.next_card:
            # Heads-up, one pass gives both seats' results. The exception is a result by holding for
            # the counted seat, if its holdings are grouped.
            enough = [p for p in self._passes if not (spot.by_holding and self._drawn[p.counted])]
            enough.sort(key=lambda each: (each.steps, self._lows(each.counted)))
            self._passes = enough[:1] or self._passes
        self.steps = self._sweeps * sum(each.steps for each in self._passes)

    @classmethod
    def quickest(cls, spot: Spot) -> "Count":
        """Returns the cheapest plan. It tries no grouping, then groups each range, widest first."""
        spot = spot._replace(ranges=tuple(map(_merged, spot.ranges)))
        groups = [Groups(0, part.holdings, part.weights) for part in spot.ranges]
        counts = [cls(spot, tuple(groups))]
        for at, part in sorted(enumerate(spot.ranges), key=lambda item: -len(item[1].holdings)):
            if (drawn := _most_drawn(part, spot.draws)) and len(part.holdings) <= _MOST_SORTED:
                from .groups import grouped  # it needs NumPy, which named cards do not

                groups[at] = grouped(part, drawn)
                counts.append(cls(spot, tuple(groups)))
        return min(counts, key=lambda count: count.steps)

    @cached_property
    def spot(self) -> Spot:
        """The spot as the kernel takes it."""
        excess = [
            _merged(any_of(self._spot.deck, count, 1 << seat, "unknown cards"))
            for seat, count in enumerate(self._excess)
            if count
        ]
        ranges = *self._spot.ranges, *excess
        return self._spot._replace(ranges=ranges, draws=self._draws, scale=_SCALE)

    @property
    def groups(self) -> list[Groups]:
        excess = self.spot.ranges[len(self._groups) :]
        return [*self._groups, *(Groups(0, part.holdings, part.weights) for part in excess)]

    def _pass(self, hero: int) -> _Pass:
        """Plans the pass for `hero`. The rival with the most run-outs is the counted seat."""
        seats = range(len(self._draws))
        counted, *middle = sorted(set(seats) - {hero}, key=lambda at: (-self._run_outs([at]), at))
        walked = [hero, *middle]
        in_use = sum(map(self._size, walked))
        subsets = sum(comb(in_use, size) for size in range(self._size(counted) + 1))
        to_list = sum(
            (_STEPS_TO_LIST + _STEPS_TO_WEIGH * bool(self._drawn[seat]))
            * comb(self._undealt, self._size(seat))
            for seat in seats
        )
        to_walk = (_STEPS_TO_WALK + _STEPS_TO_LOOK_UP * subsets) * self._run_outs(walked)
        return _Pass(
            (*walked, counted), _STEPS_TO_START + to_list + self._to_tabulate(counted) + to_walk
        )

    def _to_tabulate(self, seat: int) -> int:
        """Returns the steps to fill the counted seat's tables, which have a column for each low."""
        game, size = ROWS[self._spot.game], self._size(seat)
        lows = 2 + BEST_LOW - game.worst_low if game.is_split else 1
        columns = min(lows, comb(len(RANKS) + size - 1, size))  # its ranks decide a run-out's low
        entries = _BANDS * columns * sum(comb(self._undealt, fewer) for fewer in range(size))
        if entries > _MOST_TABLE_ENTRIES:
            return 2 * MOST_STEPS
        to_enter = _STEPS_TO_ENTER + max(columns - _FREE_COLUMNS, 0)
        to_clear = _STEPS_TO_SCAN * lows + entries if lows > _FREE_COLUMNS else 0
        return to_clear + to_enter * self._run_outs([seat]) * (1 << size)

    def _size(self, seat: int) -> int:
        """How many cards each of the seat's run-outs has."""
        return self._draws[seat] + self._drawn[seat]

    def _run_outs(self, seats: Sequence[int]) -> int:
        """Returns an upper bound on the combinations of these seats' run-outs in one sweep."""
        ways, left = 1, self._undealt
        for seat in seats:
            of_holdings = self._holdings[seat] * comb(left - self._drawn[seat], self._draws[seat])
            ways *= min(comb(left, self._size(seat)), int(of_holdings))
            left -= self._size(seat)
        return ways

    def _lows(self, seat: int) -> int:
        """Counts the seat's named low cards. More of them make a counted seat's tables wider."""
        return (self._spot.named[seat] & _LOW_CARDS).bit_count()

    @property
    def most_deals(self) -> int:
        """An upper bound on the number of deals, which includes holdings that clash."""
        ways, left = 1, self._undealt - sum(self._drawn)
        for draws in self._draws:
            ways, left = ways * comb(left, draws), left - draws
        return ways * prod(int(part.copies.sum()) for part in self.spot.ranges)

    def as_dealt(self, counted: int, seats: Sequence[Seat]) -> int:
        """Converts the kernel's number of deals to the number that `Equity.deals` describes."""
        return counted * prod(seat.orders for seat in seats) // self.repeats

    def run(self, options: Options) -> Sums:
        pieces, work = list(self._pieces()), partial(core.count, self.spot, self.groups)
        sums = options.add_up(work, pieces, len(pieces), is_by_deal=False)
        if not sums.deals:
            from ..drawing.plans import describe_clash

            raise EquityError(describe_clash(self._spot))
        if self._groups and sums.tallies[0].figures().weight < 1 / _SCALE:
            raise EquityError("every deal that fits weighs almost nothing: pass method='sample'")
        return sums

    def _pieces(self) -> Iterator[Piece]:
        """Cuts the count into short pieces: several small sweeps, or a slice of a large one."""
        for order, steps in self._passes:
            run_outs = self._run_outs([order[1]]) if len(order) > 2 else 1
            slices = min(run_outs, -(-steps // _PIECE_STEPS))
            stride = _PIECE_STEPS // steps or 1
            for first in range(0, self._sweeps, stride):
                end = min(first + stride, self._sweeps)
                for at in range(slices):
                    yield Piece(order, first, end, at, slices, len(self._passes) == 1)


def _most_drawn(part: Holdings, draws: Sequence[int]) -> int:
    """Returns how many of each holding's cards can be drawn as part of its seat's run-out."""
    if part.seats.bit_count() != 1 or len(part.holdings) == 1:
        return 0
    return max(min(part.cards, MOST_DRAWS - draws[part.seats.bit_length() - 1]), 0)


def _merged(part: Holdings) -> Holdings:
    import numpy as np

    if part.copies is None and len(part.holdings) > _MOST_SORTED:
        return part._replace(copies=np.ones(len(part.holdings), np.int64))
    return part.merged()
