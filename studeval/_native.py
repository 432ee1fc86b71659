"""Wraps the C core in plain Python functions. No other module touches `ffi` or `lib`."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from ._core import ffi, lib
from .cards import GAMES, MOST_SEATS, Game, game_code
from .errors import StudevalError

# Each in the order of its C enum.
Kernel: TypeAlias = Literal["portable", "neon", "avx2"]
KERNELS: tuple[Any, ...] = (None, *get_args(Kernel))
HIGH, LOW = 0, 1  # the halves of a score
NEXT_CARDS = (None, "drawn", "community")

BAD_COUNT: int = lib.STUDEVAL_BAD_COUNT
BAD_CARD: int = lib.STUDEVAL_BAD_CARD
DUPLICATE_CARD: int = lib.STUDEVAL_DUPLICATE_CARD
VERSION_NUMBER: int = lib.STUDEVAL_VERSION_NUMBER
ACTIONS: int = lib.STUDEVAL_ACTIONS
BEST_HIGH: int = lib.STUDEVAL_BEST_HIGH
MOST_CHIPS: int = lib.STUDEVAL_MOST_CHIPS  # in a compiled hand
MOST_SETTLED: int = 1 << lib.STUDEVAL_CHIP_BITS  # chips, in a row of settle_many
MOVES: int = lib.STUDEVAL_MOVES
UNLIMITED: int = lib.STUDEVAL_UNLIMITED
NO_LOW: int = lib.STUDEVAL_NO_LOW
WHOLE_POT: int = lib.STUDEVAL_WHOLE_POT
BUNCH: int = lib.STUDEVAL_BUNCH
MOST_DRAWS: int = lib.STUDEVAL_MOST_DRAWS
SAMPLE_BLOCK: int = lib.STUDEVAL_SAMPLE_BLOCK
UNIT_BITS: int = lib.STUDEVAL_UNIT_BITS
MOST_WEIGHT: float = lib.STUDEVAL_MOST_WEIGHT  # in a matchup
WEIGHT_BITS: int = lib.STUDEVAL_WEIGHT_BITS


def _check(status: int) -> None:
    if status:
        raise StudevalError(ffi.string(lib.studeval_status_text(status)).decode())


def address(function: str) -> int:
    """Returns the address of a C function, for callers that bypass cffi."""
    return int(ffi.cast("uintptr_t", ffi.addressof(lib, function)))


def struct_layout(name: str) -> Any:
    """Describes a C type in the form that `numpy.dtype` takes, so no layout is copied by hand."""

    def described(kind: Any) -> Any:
        shape: tuple[int, ...] = ()
        while kind.kind == "array":
            kind, shape = kind.item, (*shape, kind.length)
        if shape:
            return described(kind), shape
        if kind.kind == "primitive":
            return kind.cname.removesuffix("_t")
        return {
            "names": [name for name, _ in kind.fields],
            "formats": [described(field.type) for _, field in kind.fields],
            "offsets": [field.offset for _, field in kind.fields],
            "itemsize": ffi.sizeof(kind),
            "aligned": True,
        }

    return described(ffi.typeof(name))


# Returns a pointer to a contiguous array's data, which keeps the array alive.
_data = partial(ffi.from_buffer, ffi.typeof("void *"))


def _pointer(array: Any) -> Any:
    """Returns a pointer to a contiguous array's data, or NULL for None."""
    return ffi.NULL if array is None else _data(array)


def evaluate(cards: Sequence[int], game: str) -> tuple[int, int]:
    score = ffi.new("studeval_score *")
    _check(lib.studeval_evaluate(bytes(cards), len(cards), game_code(game), score))
    return score.high, score.low


def pick_five(cards: bytes, score: int, half: int) -> tuple[int, ...]:
    """Returns the five cards that make `score`, which must be the hand's score for that half."""
    return tuple(lib.studeval_pick_five(cards, len(cards), score, half).to_bytes(5, "little"))


def ranks_of(score: int, half: int) -> list[int]:
    """Returns the five ranks that make a score, the most significant first."""
    return [lib.studeval_five_ranks(score, half) >> 4 * place & 15 for place in range(5)]


def rank_boards(boards: Iterable[Any], game: str) -> list[int]:
    code, rank = GAMES.index(game), lib.studeval_rank_board
    ranks = [rank(bytes(board), len(board), code) for board in boards]
    if min(ranks) < 0:
        _check(-min(ranks))
    return ranks


def rank_board(cards: bytes, game: str) -> int:
    packed = int.from_bytes(cards, "little")
    rank: int = lib.studeval_rank_board_packed(packed, len(cards), game_code(game))
    return rank


def category(high: int) -> int:
    return int(lib.studeval_category(high))


def fastest_kernel() -> Kernel:
    kernel: Kernel = KERNELS[lib.studeval_fastest_kernel()]
    return kernel


_evaluate_rows = lib.studeval_evaluate_rows  # looked up once: a lookup is 5% of a small call


def evaluate_rows(game: int, kernel: int, cards: Any, high: Any, low: Any) -> int:
    """Scores contiguous uint8 or int64 rows. Returns how many were scored before any bad row."""
    done: int = _evaluate_rows(
        _data(cards),
        cards.itemsize,
        high.size,
        cards.shape[-1],
        game,
        kernel,
        _data(high),
        _data(low),
    )
    return done


def best_five_rows(cards: Any, game: str, high: Any, low: Any) -> int:
    arguments = _pointer(cards), *cards.shape, game_code(game), _pointer(high), _pointer(low)
    return int(lib.studeval_best_five_rows(*arguments))


def make_table(rules: dict[str, int], seats: int) -> bytes:
    """Returns a `studeval_table`, from the fields of a `studeval_rules`."""
    table = ffi.new("studeval_table *")
    _check(lib.studeval_make_table(table, ffi.new("studeval_rules *", rules), seats))
    return bytes(ffi.buffer(table))


_DEALS = ffi.typeof("studeval_deals *")


class DealArrays(NamedTuple):
    """The arrays of `studeval_deals` in arrays.h."""

    cards: Any
    live: Any
    community: Any
    dead: Any


def _c_deals(deals: DealArrays) -> Any:
    dead_width = 0 if deals.dead is None else deals.dead.shape[1]
    return ffi.new(_DEALS, (*deals.cards.shape, dead_width, *map(_pointer, deals)))


def settle_rows(deals: DealArrays, table: bytes, put_in: Any, payouts: Any) -> int:
    house = _data(table)  # the house rules are a table's first field
    done: int = lib.studeval_settle_rows(_c_deals(deals), house, _data(put_in), _data(payouts))
    return done


def sample_rows(
    deals: DealArrays,
    game: str,
    burns: int,
    seed: int,
    first: int,
    piece: int,
    samples: int,
    sums: Any,
) -> int:
    how = game_code(game), burns, seed, first, piece, samples
    return int(lib.studeval_sample_rows(_c_deals(deals), *how, _pointer(sums)))


def played(table: bytes, deck: bytes, stacks: Sequence[int], actions: Iterable[int]) -> bytes:
    """Deals a `studeval_play` from `deck`, plays `actions` on it, and returns it."""
    rules, play = _pointer(table), ffi.new("studeval_play *")
    _check(lib.studeval_deal_deck_with_stacks(rules, play, deck, stacks))
    for action in actions:
        _check(lib.studeval_act(rules, play, action))
    return bytes(ffi.buffer(play))


def payoffs(table: bytes, play: bytes) -> list[int]:
    chips = ffi.new("int64_t[]", MOST_SEATS)
    lib.studeval_payoffs(_pointer(table), _pointer(play), chips)
    return list(chips)


class PlayArrays(NamedTuple):
    """The arrays of `studeval_plays` in rows.h."""

    space: Any
    moves: Any
    plays: Any
    legal: Any
    deals: Any
    logs: Any
    streets: Any
    observers: Any


class Plays:
    """The functions of rows.h, bound to one batch.

    They release the GIL, so the caller must hold a lock.
    """

    def __init__(self, table: bytes, seed: int, arrays: PlayArrays) -> None:
        self._alive = table, arrays
        fields = (_pointer(table), seed, len(arrays.plays), *map(_pointer, arrays))
        self._rows = ffi.new("studeval_plays *", fields)

    def fill_decks(self, decks: Any) -> None:
        lib.studeval_fill_decks(self._rows, _pointer(decks))

    def deal(self, stacks: Any, decks: Any) -> int:
        stride = stacks.shape[1] if stacks.ndim == 2 else 0
        return int(lib.studeval_deal_rows(self._rows, _pointer(stacks), stride, _pointer(decks)))

    def act(self, actions: Any) -> int:
        return int(lib.studeval_act_rows(self._rows, _pointer(actions)))

    def legal(self, out: Any) -> None:
        lib.studeval_legal_rows(self._rows, _pointer(out))

    def payoffs(self, out: Any) -> None:
        lib.studeval_payoffs_rows(self._rows, _pointer(out))

    def stacks(self, out: Any) -> None:
        lib.studeval_stacks_rows(self._rows, _pointer(out))

    def observe(self, form: Any, out: Any) -> None:
        lib.studeval_observe_rows(self._rows, [form], _pointer(out))

    def view(self, form: Any, chosen: Any, views: Any) -> bytes:
        """Fills in `views`, and returns their moves."""
        where = _pointer(chosen), len(chosen), _pointer(views)
        moves = bytearray(lib.studeval_view_rows(self._rows, [form], *where))
        lib.studeval_copy_moves(self._rows, *where, _pointer(moves))
        return bytes(moves)


def observe_views(views: Any, moves: bytes, form: Any, out: Any) -> None:
    lib.studeval_observe_views(_pointer(views), len(views), moves, [form], _pointer(out))


def key_after(key: int, seat: int, action: int) -> int:
    return int(lib.studeval_key_after(key, seat, action))


class Matchup:
    """A `studeval_matchup`. Its sums take float64 arrays, and return False for a bad weight."""

    def __init__(self, boards: Sequence[int], dead: Sequence[int], game: str) -> None:
        self._struct = ffi.new("studeval_matchup *")
        cards = bytes(boards), bytes(dead), len(dead)
        _check(lib.studeval_make_matchup(self._struct, *cards, game_code(game)))

    def holdings(self) -> bytes:
        return bytes(ffi.buffer(self._struct.holdings[0 : self._struct.size]))

    def shares(self, seat: int, weights: Any, out: Any) -> bool:
        return not lib.studeval_shares(self._struct, seat, _pointer(weights), _pointer(out))

    def unblocked(self, weights: Any, out: Any) -> bool:
        return not lib.studeval_unblocked(self._struct, _pointer(weights), _pointer(out))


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
    is_own: bool = False  # whether these are one seat's holdings, to be given `by_holding`

    @property
    def cards(self) -> int:
        """The number of cards in each holding."""
        return int(self.holdings[0]).bit_count()


class Spot(NamedTuple):
    """`studeval_spot` in equity.h."""

    game: Game
    deck: int
    named: tuple[int, ...]
    draws: tuple[int, ...]
    ranges: tuple[Holdings, ...]
    next_card: str | None
    by_holding: bool = False
    chain: int = 0

    @property
    def has_community(self) -> bool:
        """Whether the seats share a seventh card, either named or still to come."""
        is_named = self.named[0] & self.named[1] != 0
        return is_named or any(part.seats.bit_count() > 1 for part in self.ranges)

    def undivided(self) -> "Spot":
        """Returns this spot without subtotals by holding or by next card."""
        ranges = tuple([part._replace(is_own=False) for part in self.ranges])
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


def _tally_field(name: str) -> Any:
    field = dict(ffi.typeof("studeval_tally").fields)[name]
    part = slice(field.offset, field.offset + ffi.sizeof(field.type))
    return property(lambda tally: memoryview(tally)[part].cast("d").tolist())


class Tally(bytes):
    """`studeval_tally` in equity.h. Each field reads as a flat list."""

    __slots__ = ()

    outcomes = _tally_field("outcomes")
    categories = _tally_field("categories")
    lows = _tally_field("lows")
    chains = _tally_field("chains")

    @classmethod
    def of_one_outcome(cls, outcome: int) -> "Tally":
        struct = ffi.new("studeval_tally *")
        ffi.cast("double *", struct.outcomes)[outcome] = 1
        return cls(ffi.buffer(struct))

    def plus(self, other: "Tally") -> "Tally":
        total = bytearray(self)
        lib.studeval_add_tally(_pointer(total), _pointer(other))
        return Tally(total)


class Sums(NamedTuple):
    """The results of one counting or sampling task."""

    deals: int
    tallies: list[Tally]  # by seat
    # Arrays of `studeval_subtotal`, or None: for each range, and last the next cards.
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
            _subtotals(len(part.holdings)) if part.is_own else None for part in spot.ranges
        ]
        self._subtotals.append(_subtotals(seats, lib.STUDEVAL_DECK) if spot.next_card else None)
        *by_holding, by_next_card = map(_pointer, self._subtotals)
        self._ranges = ffi.new("studeval_holdings[]", count)
        for at, part in enumerate(spot.ranges):
            _, players, *arrays, _ = part
            self._ranges[at] = (players, len(part.holdings), *map(_pointer, arrays), by_holding[at])
        game, next_card = GAMES.index(spot.game), NEXT_CARDS.index(spot.next_card)
        cards = spot.deck, spot.named, spot.draws
        how = next_card, by_next_card, spot.chain
        self.spot = ffi.new("studeval_spot *", (game, seats, count, self._ranges, *cards, *how))

    def sums(self, deals: int) -> Sums:
        every, size = ffi.buffer(self.tallies), ffi.sizeof("studeval_tally")
        tallies = [Tally(every[at : at + size]) for at in range(0, len(every), size)]
        return Sums(deals, tallies, self._subtotals)


def _subtotals(*shape: int) -> Any:
    """An array of `studeval_subtotal`, with the fields along its last axis."""
    import numpy as np

    return np.zeros((*shape, ffi.sizeof("studeval_subtotal") // ffi.sizeof("double")))


def shares(high_ways: int, low_ways: int) -> tuple[int, int]:
    return lib.studeval_high_share(high_ways, low_ways), lib.studeval_low_share(low_ways)


def count_fits(spot: Spot, tries: int) -> int:
    in_c = _SpotInC(spot.undivided())
    return int(lib.studeval_count_fits(in_c.spot, tries))


def chains_worth(spot: Spot, chains: int) -> float:
    in_c = _SpotInC(spot.undivided())
    return float(lib.studeval_chains_worth(in_c.spot, chains))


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
    c_groups = [(len(each.dealt), each.drawn, *map(_pointer, each[1:])) for each in groups]
    deals = lib.studeval_count(in_c.spot, c_groups, [piece], in_c.tallies)
    if deals < 0:
        raise MemoryError("no memory for the tables of an exact count")
    return in_c.sums(deals if piece.is_mirrored or piece.order[0] == 0 else 0)
