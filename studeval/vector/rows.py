"""The arrays behind a `HandBatch`, and the lock that lets threads take turns with them."""

from collections.abc import Iterable
from itertools import chain
from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import struct_layout, table as core
from .._native.table import MOVES
from .._util.checks import whole_number
from ..cards import DECK, MOST_SEATS, STREETS, known
from ..errors import TableError
from ..table import Hand, Rules
from ..table.deck import Deck
from .betting_table import BettingTable

MOST_ROWS = 1 << 24
PLAY, _LOG, _OBSERVER = (
    np.dtype(struct_layout(f"studeval_{name}")) for name in ("play", "log", "observer")
)
# A row's log of moves starts with room for a capped round on every street, and grows if needed.
_USUAL_RAISES = 3  # assumed when there is no cap
_MOST_RAISES_LOGGED = 10
_GROWTH = 1.25  # leaves spare room, so that the array of logs is seldom copied
_FLAGS = np.arange(256)[:, None] >> np.arange(8) & 1 == 1  # indexed by byte, then by bit
_NEEDED = 1  # the index of `needed` in `studeval_space`


class Rows:
    """The arrays that hold a batch's hands, one row for each hand.

    A new row counts as a finished hand, with nothing dealt. Hold `lock` while you use `arrays`, or
    `c`, which runs the C functions on them.
    """

    def __init__(
        self, table: BettingTable, size: int, seed: int, moves_made: Any = 0, first_row: int = 0
    ) -> None:
        """`moves_made` is how many moves each row's log must be able to start with."""
        size = whole_number(size, "size", 0, MOST_ROWS, TableError)
        cap = table.rules.max_raises
        wagers = 1 + (_USUAL_RAISES if cap is None else min(cap, _MOST_RAISES_LOGGED))
        room = len(STREETS) * (table.seats + wagers * (table.seats - 1))
        logs = np.zeros(size, _LOG)
        logs["room"] = np.maximum(room, moves_made + 1)
        ends = logs["room"].cumsum(dtype=np.uint64)
        logs["first"], used = ends - logs["room"], int(ends[-1]) if size else 0
        arrays = core.PlayArrays(
            space=np.full(2, used, np.uint64),
            moves=np.zeros(used, np.uint8),
            plays=np.zeros(size, PLAY),
            legal=np.zeros(size, np.uint8),
            deals=np.zeros(size, np.uint64),
            fixed=np.zeros(size, np.uint64),
            logs=logs,
            streets=np.zeros(size * len(STREETS), np.int64),
            observers=None,
        )
        self.lock, self._seed = RLock(), (seed, first_row)
        self.bind(table, arrays)

    def bind(self, table: BettingTable, arrays: core.PlayArrays) -> None:
        """Sets the table and the arrays, and passes them to the C code."""
        self.c = core.Plays(table.packed, self._seed, arrays)
        self.table, self.arrays = table, arrays

    def __getstate__(self) -> tuple[Any, ...]:
        with self.lock:  # observers are left out, since they can be recomputed
            return self.table, self._seed, [array.tobytes() for array in self.arrays[:-1]]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        table, self._seed, contents = state
        kinds = np.uint64, np.uint8, PLAY, np.uint8, np.uint64, np.uint64, _LOG, np.int64
        arrays = (
            np.frombuffer(data, np.uint8).copy().view(kind)
            for data, kind in zip(contents, kinds, strict=True)
        )
        self.lock = RLock()
        self.bind(table, core.PlayArrays._make([*arrays, None]))

    def act(self, actions: NDArray[np.int64], chosen: NDArray[np.int64] | None) -> int | None:
        """Plays an action in each chosen row. Returns the index of the first refused, or None."""
        moves, needed = self.arrays.moves, int(self.arrays.space[_NEEDED])
        if needed > len(moves):
            longer = np.zeros(int(_GROWTH * needed), np.uint8)
            longer[: len(moves)] = moves
            self.bind(self.table, self.arrays._replace(moves=longer))
        refused = self.c.act(actions, chosen)
        return refused if refused < len(actions) else None

    def observed(self) -> core.Plays:
        """Returns `c`, after allocating the tallies that observations and views need."""
        if self.arrays.observers is None:
            observers = np.zeros(len(self.arrays.plays), _OBSERVER)
            self.bind(self.table, self.arrays._replace(observers=observers))
        return self.c

    def hand(self, row: int, players: Iterable[str | None] | None = None) -> Hand:
        """Returns one row as a `Hand`, by replaying its moves on the same deck."""
        arrays, table = self.arrays, self.table
        logged = arrays.moves[arrays.logs[row]["first"] :][: arrays.logs[row]["count"]].tobytes()
        return replayed(
            table.rules, table.seats, arrays.plays[row], logged, int(arrays.fixed[row]), players
        )


def replayed(
    rules: Rules,
    seats: int,
    play: Any,
    logged: bytes,
    fixed: int = 0,
    players: Iterable[str | None] | None = None,
) -> Hand:
    """Plays logged moves with the cards of a `studeval_play`. `fixed` is a set of those."""
    cards = play["cards"][:seats].tolist()
    set_aside = [tuple([card if card < DECK else None for card in each]) for each in cards]
    placed = known([*chain(*zip(*set_aside, strict=True))])
    order = sorted(dict.fromkeys([*placed, *range(DECK)]), key=lambda card: fixed >> card & 1)
    deck = Deck(order, seats, set_aside, None if play["community"] < 0 else int(play["community"]))
    hand = Hand(rules, play["starting_stacks"][:seats].tolist(), cards=deck, players=players)
    for move in logged:
        hand.act(move % MOVES // MOST_SEATS)  # rows.h gives the encoding
    return hand


def field_of(plays: NDArray[Any], name: str, seats: int, kind: type) -> NDArray[Any]:
    """Copies one field of an array of `studeval_play`. A field by seat is cut to `seats`."""
    field: NDArray[Any] = plays[name]
    return (field[:, :seats] if field.ndim > 1 else field).astype(kind)


def flags(bits: NDArray[np.uint8], count: int) -> NDArray[np.bool_]:
    """Unpacks the lowest `count` bits of each byte into a row of bools."""
    return np.ascontiguousarray(_FLAGS[:, :count]).take(bits, axis=0)
