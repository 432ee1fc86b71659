"""`ViewBatch`, which holds what the actors of many hands can see, as arrays."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import struct_layout, table as core
from .._native.table import ACTIONS, MOVES
from .._util.checks import as_int
from ..cards import MOST_SEATS, STREETS, UP
from ..table import Rules, View
from ..table.betting import CHECK_CALL
from .arguments import indices
from .observation import c_form, vectors
from .rows import field_of, flags, replayed

VIEW = np.dtype(struct_layout("studeval_view"))


def _array(make: Callable[[ViewBatch], NDArray[Any]]) -> Any:
    """A property whose array is made when it is first read, and cannot be changed."""

    def get(views: ViewBatch) -> NDArray[Any]:
        if (array := views._arrays.get(make)) is None:
            array = views._arrays[make] = make(views)
            array.flags.writeable = False
        return array

    return property(get, doc=make.__doc__)


class ViewBatch:
    """What the actor can see in each of n rows of a batch. `batch.views()` returns one.

    Like a `View`, it is immutable, can be pickled, and holds only what the actor is allowed to
    know. Its arrays are read-only, and -1 stands for no card. `views[3]` is a `View`, and
    `views[rows]` is a `ViewBatch`, where `rows` is a slice, a list of indices or a mask.

    >>> views = HandBatch(Rules(), seats=6, size=100, seed=1).views()
    >>> len(views), views.cards.shape, views.up_cards.shape
    (100, (100, 7), (100, 6, 4))
    """

    __slots__ = ("_arrays", "_moves", "_plays", "_rows", "_rules", "_seats", "_views")

    def __init__(
        self, rules: Rules, seats: int, rows: NDArray[np.int64], views: NDArray[Any], moves: bytes
    ) -> None:
        self._rules, self._seats, self._rows, self._moves = rules, seats, rows, moves
        self._views = views.view(np.uint8).view(VIEW)
        self._plays: Any = self._views["play"]
        self._arrays: dict[object, NDArray[Any]] = {}

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: SupportsIndex) -> View: ...
    @overload
    def __getitem__(self, index: ArrayLike | slice) -> ViewBatch: ...
    def __getitem__(self, index: Any) -> View | ViewBatch:
        if (one := as_int(index)) is not None:
            play, log = self._plays[one], self._views["log"][one]
            logged = self._moves[log["first"] : log["first"] + log["count"]]
            return replayed(self._rules, self._seats, play, logged).view(int(play["actor"]))
        if not isinstance(index, slice):
            index = indices(index, len(self))
        views = self._bytes[index].copy().reshape(-1).view(VIEW)
        moves = core.copy_logs(views, self._moves)
        return ViewBatch(self._rules, self._seats, self._rows[index], views, moves)

    @property
    def _bytes(self) -> Any:
        """A row of bytes for each view. A copy of a structured array has stray padding."""
        return self._views.view(np.uint8).reshape(-1, VIEW.itemsize)

    def __reduce__(self) -> tuple[Any, ...]:
        return ViewBatch, (self._rules, self._seats, self._rows, self._bytes.ravel(), self._moves)

    def __repr__(self) -> str:
        return f"<ViewBatch of {self._rules.game}, {self._seats} seats, {len(self):,} views>"

    def observe(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """(n, width) float32: `sim.observe` of each view."""
        out = vectors(self._rules, self._seats, len(self), out)
        core.observe_views(self._views, self._moves, c_form(self._rules, self._seats), out)
        return out

    def _field(self, name: str, kind: type = np.int64) -> NDArray[Any]:
        return field_of(self._plays, name, self._seats, kind)

    @property
    def rules(self) -> Rules:
        """The stakes and the house rules."""
        return self._rules

    @_array
    def rows(self) -> NDArray[np.int64]:
        """(n,): the batch row that each view comes from."""
        return self._rows.copy()

    @_array
    def seat(self) -> NDArray[np.int64]:
        """(n,): the actor's seat."""
        return self._field("actor")

    @_array
    def cards(self) -> NDArray[np.int8]:
        """(n, 7): the actor's own cards, in the order dealt."""
        own: NDArray[Any] = self._plays["cards"][np.arange(len(self)), self.seat]
        return own.view(np.int8)

    @_array
    def up_cards(self) -> NDArray[np.int8]:
        """(n, seats, 4): each seat's up cards in the order dealt, folded or not."""
        boards: NDArray[Any] = self._plays["cards"][:, : self._seats, UP]
        return boards.astype(np.int8)

    @_array
    def known_cards(self) -> NDArray[np.int8]:
        """(n, seats, 7): every seat's cards in the order dealt, where the actor has seen them."""
        return self._field("cards", np.int8)

    @_array
    def community(self) -> NDArray[np.int8]:
        """(n,): the card that all share if the deck runs short."""
        return self._field("community", np.int8)

    @_array
    def legal(self) -> NDArray[np.bool_]:
        """(n, 5): whether the actor may take each `Action`."""
        return flags(self._plays["legal"], ACTIONS)

    @_array
    def street(self) -> NDArray[np.int64]:
        """(n,): the street, from 3 to 7."""
        return self._field("street")

    @_array
    def pot(self) -> NDArray[np.int64]:
        """(n,): every chip put in so far."""
        return self._field("pot")

    @_array
    def to_call(self) -> NDArray[np.int64]:
        """(n,): the chips that CHECK_CALL adds."""
        return self._field("to_call")

    @_array
    def raise_to(self) -> NDArray[np.int64]:
        """(n,): the actor's total on this street after BET_RAISE, or 0 if that is illegal."""
        totals: NDArray[np.int64] = self._views["raise_to"].copy()
        return totals

    @_array
    def key(self) -> NDArray[np.uint64]:
        """(n,): `betting_key` of each view, which is a hash of the betting so far."""
        return self._field("key", np.uint64)

    @_array
    def bets(self) -> NDArray[np.int64]:
        """(n, seats): each seat's chips on this street."""
        above: NDArray[np.int64] = self._field("put_in") - self._field("matched")[:, None]
        return above.clip(0)

    @_array
    def put_in(self) -> NDArray[np.int64]:
        """(n, seats): each seat's chips in the whole hand."""
        return self._field("put_in")

    @_array
    def wagers(self) -> NDArray[np.int64]:
        """(n, seats, 5): how often each seat has completed, bet or raised on each street."""
        counts: NDArray[Any] = self._views["observer"]["wagers"][:, :, : self._seats]
        return counts.transpose(0, 2, 1).astype(np.int64, order="C")

    @_array
    def checks(self) -> NDArray[np.int64]:
        """(n, seats, 5): how often each seat has checked on each street, which is 0 or 1."""
        view = np.arange(len(self)).repeat(self._views["log"]["count"])
        street, move = np.divmod(np.frombuffer(self._moves, np.uint8), MOVES)
        action, seat = np.divmod(move, MOST_SEATS)  # rows.h gives the encoding
        # CHECK_CALL is a check until somebody puts chips in. Rounds are numbered in order of play.
        rounds = view * len(STREETS) + street
        last_opened = np.maximum.accumulate(np.where(action > CHECK_CALL, rounds, -1))
        is_check = (action == CHECK_CALL) & (rounds != last_opened)
        counts = np.zeros((len(self), self._seats, len(STREETS)), np.int64)
        counts[view[is_check], seat[is_check], street[is_check]] = 1
        return counts

    @_array
    def starting_stacks(self) -> NDArray[np.int64]:
        """(n, seats): each seat's chips before the antes."""
        return self._field("starting_stacks")

    @_array
    def stacks(self) -> NDArray[np.int64]:
        """(n, seats): each seat's chips behind."""
        stacks: NDArray[np.int64] = self._field("starting_stacks") - self._field("put_in")
        return stacks

    @_array
    def live(self) -> NDArray[np.bool_]:
        """(n, seats): whether each seat was dealt in and has not folded."""
        return flags(self._plays["live"], self._seats)


def checked_views(views: ViewBatch, function: str) -> ViewBatch:
    """Returns `views`, or raises `TypeError` if `function` was given anything else."""
    if not isinstance(views, ViewBatch):
        raise TypeError(f"{function} takes a ViewBatch, from batch.views(), not {views!r}")
    return views
