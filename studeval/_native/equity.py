"""The C functions that count and sample equity, and the structs that they take and fill in."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from .._core import ffi, lib
from . import check, pointer, pointer_or_null
from .table import DealArrays

BUNCH: int = lib.STUDEVAL_BUNCH
MOST_DRAWS: int = lib.STUDEVAL_MOST_DRAWS
MOST_WEIGHT: float = lib.STUDEVAL_MOST_WEIGHT  # in a matchup
RING_DEALS: int = lib.STUDEVAL_RING_DEALS
SAMPLE_BLOCK: int = lib.STUDEVAL_SAMPLE_BLOCK
UNIT_BITS: int = lib.STUDEVAL_UNIT_BITS
WEIGHT_BITS: int = lib.STUDEVAL_WEIGHT_BITS
WHOLE_POT: int = lib.STUDEVAL_WHOLE_POT

_NEXT_CARDS = (None, "drawn", "community")  # in the order of the C enum


class Holdings(NamedTuple):
    """`studeval_holdings` in equity.h, with NumPy arrays for its pointers."""

    label: str  # for messages
    seats: int
    holdings: Any
    weights: Any = None
    copies: Any = None
    totals: Any = None
    guide: Any = None
    proposals: Any = None
    in_common: Any = None
    by_holding: bool = False  # whether to keep a subtotal for each holding

    @property
    def cards(self) -> int:
        """The number of cards in each holding."""
        return int(self.holdings[0]).bit_count()

    def merged(self) -> "Holdings":
        """Merges holdings that have the same cards in another order, unless it has `copies`."""
        import numpy as np

        if self.copies is not None:
            return self
        holdings, group, copies = np.unique(self.holdings, return_inverse=True, return_counts=True)
        weights = np.bincount(group, self.weights)
        return self._replace(holdings=holdings, weights=weights, copies=copies)


class Spot(NamedTuple):
    """`studeval_spot` in equity.h."""

    game: int
    deck: int
    named: tuple[int, ...]
    draws: tuple[int, ...]
    ranges: tuple[Holdings, ...]
    next_card: str | None
    by_holding: bool = False
    steps: Any = None
    chain: int = 0
    scale: float = 1
    in_rings: bool = False

    @property
    def holdings(self) -> int:
        """How many holdings its ranges have in all."""
        return sum([len(part.holdings) for part in self.ranges])

    @property
    def has_community(self) -> bool:
        """Whether the seats share a seventh card, either named or still to come."""
        is_named = self.named[0] & self.named[1] != 0
        return is_named or any(part.seats.bit_count() > 1 for part in self.ranges)

    @property
    def has_breakdowns(self) -> bool:
        """Whether it asks for results by holding or by next card."""
        return self.by_holding or self.next_card is not None

    def without_breakdowns(self) -> "Spot":
        """Returns this spot without subtotals by holding or by next card."""
        ranges = tuple([part._replace(by_holding=False) for part in self.ranges])
        return self._replace(ranges=ranges, next_card=None, by_holding=False)


class Groups(NamedTuple):
    """`studeval_groups` in equity.h, with NumPy arrays for its pointers."""

    drawn: int
    dealt: Any
    unit_weights: Any
    starts: Any = None
    members: Any = None
    units: Any = None


class Piece(NamedTuple):
    """`studeval_piece` in equity.h."""

    order: tuple[int, ...]
    first: int
    end: int
    slice: int
    slices: int
    is_mirrored: bool


Figures: TypeAlias = Any  # a `studeval_figures`, whose fields are attributes
_FIGURES = ffi.typeof("studeval_figures *")


class Tally(bytes):
    """`studeval_tally` in equity.h."""

    __slots__ = ()

    def figures(self, samples: int = 0) -> Figures:
        """`samples` is how many deals were sampled, or 0 for a count."""
        figures = ffi.new(_FIGURES)
        lib.studeval_sum_up(pointer(self), samples, figures)
        return figures

    def plus(self, other: "Tally") -> "Tally":
        total = bytearray(self)
        lib.studeval_add_tally(pointer(total), pointer(other))
        return Tally(total)


class Sums(NamedTuple):
    """The results of one counting or sampling task."""

    deals: int
    tallies: list[Tally]  # by seat
    # An array of `studeval_subtotal`, or None, for each range and then for the next cards.
    subtotals: list[Any]

    def plus(self, other: "Sums") -> "Sums":
        pairs = zip(self.subtotals, other.subtotals, strict=True)
        return Sums(
            self.deals + other.deals,
            list(map(Tally.plus, self.tallies, other.tallies)),
            [ours if ours is None else ours + theirs for ours, theirs in pairs],
        )


class _SpotInC:
    """A `studeval_spot`, with the memory that it points to and the buffers for its results."""

    def __init__(self, spot: Spot) -> None:
        seats, count = len(spot.named), len(spot.ranges)
        self.tallies = ffi.new("studeval_tally[]", seats)
        self._subtotals = [
            _subtotals(len(part.holdings)) if part.by_holding else None for part in spot.ranges
        ]
        self._subtotals.append(_subtotals(seats, lib.STUDEVAL_DECK) if spot.next_card else None)
        *by_holding, by_next_card = map(pointer_or_null, self._subtotals)
        self._ranges = ffi.new("studeval_holdings[]", count)
        for at, part in enumerate(spot.ranges):
            _label, players, *arrays, _by_holding = part
            pointers = map(pointer_or_null, arrays)
            self._ranges[at] = (players, len(part.holdings), *pointers, by_holding[at])
        cards = spot.game, seats, count, self._ranges, spot.deck, spot.named, spot.draws
        rows = _NEXT_CARDS.index(spot.next_card), by_next_card
        drawing = pointer_or_null(spot.steps), spot.chain, spot.scale, spot.in_rings
        self.spot = ffi.new("studeval_spot *", cards + rows + drawing)

    def sums(self, deals: int) -> Sums:
        every, size = ffi.buffer(self.tallies), ffi.sizeof("studeval_tally")
        tallies = [Tally(every[at : at + size]) for at in range(0, len(every), size)]
        return Sums(deals, tallies, self._subtotals)


def _subtotals(*shape: int) -> Any:
    """An array of `studeval_subtotal`, with the fields along its last axis."""
    import numpy as np

    return np.zeros((*shape, ffi.sizeof("studeval_subtotal") // ffi.sizeof("double")))


def count_fits(spot: Spot, tries: int) -> int:
    """Draws from every range `tries` times, and returns how often no card was drawn twice."""
    in_c = _SpotInC(spot.without_breakdowns())
    return int(lib.studeval_count_fits(in_c.spot, tries))


def estimate_chances(spot: Spot, rounds: int) -> list[Any]:
    """Returns an array for each range, of the chances that its holdings should be proposed by."""
    in_c = _SpotInC(spot.without_breakdowns())
    chances = [part.weights.copy() for part in spot.ranges]
    lib.studeval_estimate_chances(in_c.spot, rounds, [*map(pointer, chances)])
    return chances


def start_chains(spot: Spot, chains: int) -> Any:
    """Starts `chains` chains, and returns an array of their weights."""
    import numpy as np

    in_c, weights = _SpotInC(spot.without_breakdowns()), np.empty(chains)
    lib.studeval_start_chains(in_c.spot, chains, pointer(weights))
    return weights


def draw(spot: Spot, seed: int, stream: int, steps: int, picks: Any) -> None:
    """Fills each row of a uint32 array with the index of a holding from each range."""
    in_c = _SpotInC(spot)
    lib.studeval_draw(in_c.spot, seed, stream, steps, len(picks), pointer(picks))


def variances(subtotals: Any) -> Any:
    """Returns the variance of the mean share, for each of an array of `studeval_subtotal`."""
    out = subtotals[:, 0].copy()
    lib.studeval_variances(pointer(subtotals), len(out), pointer(out))
    return out


def sample(spot: Spot, seed: int, streams: Sequence[tuple[int, int]]) -> Sums:
    """Samples each (stream, number of deals) in `streams`, and returns the totals."""
    in_c, sampled = _SpotInC(spot), 0
    for stream, deals in streams:
        lib.studeval_sample(in_c.spot, seed, stream, deals, in_c.tallies)
        sampled += deals
    return in_c.sums(sampled)


def count(spot: Spot, groups: Sequence[Groups], piece: Piece) -> Sums:
    """Counts one piece of an exact count.

    Only pieces that tally seat 0 report their deals, so that the total includes each deal once.
    """
    in_c = _SpotInC(spot)
    c_groups = [(len(each.dealt), each.drawn, *map(pointer_or_null, each[1:])) for each in groups]
    deals = lib.studeval_count(in_c.spot, c_groups, [piece], in_c.tallies)
    if deals < 0:
        raise MemoryError("no memory for the tables of an exact count")
    return in_c.sums(deals if piece.is_mirrored or piece.order[0] == 0 else 0)


def sample_rows(
    deals: DealArrays,
    game: int,
    burns: int,
    seed: int,
    streams: Any,
    piece: int,
    samples: int,
    sums: Any,
) -> int:
    """Samples each row, and returns how many were sampled before any bad row."""
    draws = seed, pointer(streams), piece, samples
    return int(lib.studeval_sample_rows(deals.in_c(), game, burns, *draws, pointer(sums)))


class Matchup:
    """A `studeval_matchup`. Its sums take float64 arrays, and return False for a bad weight."""

    def __init__(self, boards: Sequence[int], dead: Sequence[int], game: int) -> None:
        self._struct = ffi.new("studeval_matchup *")
        cards = bytes(boards), bytes(dead), len(dead)
        check(lib.studeval_make_matchup(self._struct, *cards, game))

    def holdings(self) -> bytes:
        return bytes(ffi.buffer(self._struct.holdings[0 : self._struct.size]))

    def shares(self, seat: int, weights: Any, out: Any) -> bool:
        return not lib.studeval_shares(self._struct, seat, pointer(weights), pointer(out))

    def unblocked(self, weights: Any, out: Any) -> bool:
        return not lib.studeval_unblocked(self._struct, pointer(weights), pointer(out))
