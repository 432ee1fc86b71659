"""The arrays behind a `HandBatch`, and the lock that lets threads take turns with them."""

from threading import RLock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._checks import whole_number
from .._native import struct_layout, table as core
from .._native.table import MOVES
from ..cards import DECK, MOST_SEATS, STREETS
from ..errors import TableError
from ..table import Hand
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

    def __init__(self, table: BettingTable, size: int, seed: int) -> None:
        size = whole_number(size, "size", 0, MOST_ROWS, TableError)
        cap = table.rules.max_raises
        wagers = 1 + (_USUAL_RAISES if cap is None else min(cap, _MOST_RAISES_LOGGED))
        room = len(STREETS) * (table.seats + wagers * (table.seats - 1))
        logs = np.zeros(size, _LOG)
        logs["first"], logs["room"] = np.arange(size) * room, room
        arrays = core.PlayArrays(
            space=np.full(2, size * room, np.uint64),
            moves=np.zeros(size * room, np.uint8),
            plays=np.zeros(size, PLAY),
            legal=np.zeros(size, np.uint8),
            deals=np.zeros(size, np.uint64),
            logs=logs,
            streets=np.zeros(size * len(STREETS), np.int64),
            observers=None,
        )
        self.lock, self._seed = RLock(), seed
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
        kinds = np.uint64, np.uint8, PLAY, np.uint8, np.uint64, _LOG, np.int64
        arrays = (
            np.frombuffer(data, np.uint8).copy().view(kind)
            for data, kind in zip(contents, kinds, strict=True)
        )
        self.lock = RLock()
        self.bind(table, core.PlayArrays._make([*arrays, None]))

    def act(self, actions: NDArray[np.int64]) -> int | None:
        """Plays an action in each row. Returns the first row whose action is illegal, or None."""
        moves, needed = self.arrays.moves, int(self.arrays.space[_NEEDED])
        if needed > len(moves):
            longer = np.zeros(int(_GROWTH * needed), np.uint8)
            longer[: len(moves)] = moves
            self.bind(self.table, self.arrays._replace(moves=longer))
        row = self.c.act(actions)
        return row if row < len(actions) else None

    def observed(self) -> core.Plays:
        """Returns `c`, after allocating the tallies that observations and views need."""
        if self.arrays.observers is None:
            observers = np.zeros(len(self.arrays.plays), _OBSERVER)
            self.bind(self.table, self.arrays._replace(observers=observers))
        return self.c

    def hand(self, row: int) -> Hand:
        """Returns one row as a `Hand`, by replaying its moves on the same deck."""
        play, log, seats = self.arrays.plays[row], self.arrays.logs[row], self.table.seats
        order = play["cards"][:seats].T.ravel()[:DECK].tolist()
        stacks = play["starting_stacks"][:seats].tolist()
        hand = Hand(self.table.rules, stacks, cards=Deck(order, seats))
        for move in self.arrays.moves[log["first"] :][: log["count"]].tolist():
            hand.act(move % MOVES // MOST_SEATS)  # rows.h gives the encoding
        return hand


def field_of(plays: NDArray[Any], name: str, seats: int, kind: type) -> NDArray[Any]:
    """Copies one field of an array of `studeval_play`. A field by seat is cut to `seats`."""
    field: NDArray[Any] = plays[name]
    return (field[:, :seats] if field.ndim > 1 else field).astype(kind)


def flags(bits: NDArray[np.uint8], count: int) -> NDArray[np.bool_]:
    """Unpacks the lowest `count` bits of each byte into a row of bools."""
    return np.ascontiguousarray(_FLAGS[:, :count]).take(bits, axis=0)
