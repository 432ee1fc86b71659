"""Many hands at once, behind arrays."""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import check_out, int_array, narrowed
from .._checks import as_int, whole_number
from .._native import MOST_SEATS
from .._seeds import Seed, seed_key, seed_number
from ..errors import IllegalActionError, RulesError, TableError
from ..table import Hand, Rules, View
from ..table.rules import rules_or_default
from ..table.seats import chips_by_seat
from .betting_table import BettingTable
from .compiled_rows import CompiledRows
from .hand_rows import HandRows
from .observation import layout

MOST_ROWS = 1 << 24


class HandBatch:
    """`size` hands, one a row, that are all played a turn at a time.

    `stack` is one number or one for each seat, by default `rules.deep_stack`, and every hand starts
    from it. A row's cards depend on the seed, the row and how many hands it has had. An array that
    is given out never changes afterwards.

    >>> batch = HandBatch(Rules(), seats=6, size=1000, seed=1)
    >>> while not batch.is_over.all():
    ...     batch.act(batch.legal.argmax(axis=1))  # each row's first legal action
    >>> batch.payoffs.shape, int(batch.payoffs.sum())
    ((1000, 6), 0)
    """

    __slots__ = ("_rows", "_rules", "_size", "_stacks")

    _rows: CompiledRows | HandRows

    def __init__(
        self,
        rules: Rules,
        seats: int,
        size: int,
        seed: Seed = None,
        stack: int | Iterable[int] | None = None,
    ) -> None:
        rules = rules_or_default(rules)
        seats = whole_number(seats, "seats", 2, MOST_SEATS, TableError)
        given: Any = rules.deep_stack if stack is None else stack
        is_one = as_int(given) is not None or not isinstance(given, Iterable)
        stacks = tuple(chips_by_seat([given] * seats if is_one else given, "stack", 1))
        if len(stacks) != seats:
            raise TableError(f"there are {seats} seats, but {len(stacks)} stacks")
        self._set_up(rules, stacks, size, seed_key(seed), may_compile=True)
        self._rows.deal()

    @classmethod
    def from_view(cls, view: View, size: int, seed: Seed = None) -> Self:
        """So many resamples of one view, all at its point in the hand, to search by rollouts."""
        if not isinstance(view, View):
            raise TypeError(f"from_view takes a View, from hand.view(seat), not {view!r}")
        # The C follows the up cards to the opener, and has its own way to end a hand.
        is_told = view.showdown or view.is_over or any(None in board for board in view.up_cards)
        batch = cls.__new__(cls)
        key = b"resample " + seed_key(seed)
        batch._set_up(view.rules, view.starting_stacks, size, key, may_compile=not is_told)
        batch._rows.deal_around(view)
        return batch

    def _set_up(
        self, rules: Rules, stacks: tuple[int, ...], size: int, key: bytes, may_compile: bool
    ) -> None:
        self._rules, self._stacks = rules, stacks
        self._size = size = whole_number(size, "size", 0, MOST_ROWS, TableError)
        table = None
        with suppress(RulesError):
            table = BettingTable(rules, len(stacks))
        if may_compile and table and min(stacks) > table.most_put_in:
            self._rows = CompiledRows(table, stacks, size, seed_number(key))
        else:
            self._rows = HandRows(rules, stacks, size, seed_number(key))

    def act(self, actions: ArrayLike) -> None:
        """Plays one action in each row, ignoring those that are over.

        An illegal one raises `IllegalActionError`, names its row, and changes no row.
        """
        given = int_array(actions, "actions")
        if given.shape != (self._size,):
            raise TableError(f"actions must have shape ({self._size},), not {given.shape}")
        row = self._rows.act(narrowed(given, np.int64))
        if row is not None:
            try:
                self.hand(row).act(int(given[row]))
            except IllegalActionError as error:
                raise IllegalActionError(f"row {row}: {error}") from None
            raise IllegalActionError(f"row {row}: its action changed while it was being played")

    def deal(self) -> None:
        """Starts a new hand in every row that is over."""
        self._rows.deal()

    def observe(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """(size, n) float32: `sim.observe` of each actor's view, or zeros in a row that is over."""
        shape = self._size, layout(self._rules, self.seats).size
        if out is None:
            out = np.empty(shape, np.float32)
        else:
            check_out(out, np.float32, shape)
        self._rows.observe(out)
        return out

    def hand(self, row: int) -> Hand:
        """That row as a `Hand` of its own, at the same point, with the same cards to come."""
        return self._rows.hand(whole_number(row, "row", 0, self._size - 1, TableError))

    def copy(self) -> Self:
        """A batch that goes on by itself from here, with the same cards and hands to come."""
        return deepcopy(self)

    __copy__ = copy

    @property
    def rules(self) -> Rules:
        """The stakes and the house rules."""
        return self._rules

    @property
    def seats(self) -> int:
        """How many are dealt into each hand."""
        return len(self._stacks)

    @property
    def size(self) -> int:
        """How many rows there are."""
        return self._size

    @property
    def is_compiled(self) -> bool:
        """Whether C steps the rows. `Hand` does if a stack could run out, or for a high cap."""
        return isinstance(self._rows, CompiledRows)

    @property
    def actor(self) -> NDArray[np.int64]:
        """(size,): whose turn it is, or -1 in a row that is over."""
        return self._rows.column("actor")

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(size, 5): whether the actor may take each `Action`."""
        return self._rows.legal()

    @property
    def street(self) -> NDArray[np.int64]:
        """(size,): 3 to 7."""
        return self._rows.column("street")

    @property
    def pot(self) -> NDArray[np.int64]:
        """(size,): every chip put in so far."""
        return self._rows.column("pot")

    @property
    def to_call(self) -> NDArray[np.int64]:
        """(size,): the chips that CHECK_CALL adds."""
        return self._rows.column("to_call")

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """(size,): whether the row's hand has been paid."""
        return self._rows.is_over()

    @property
    def live(self) -> NDArray[np.bool_]:
        """(size, seats): whether each seat has not folded."""
        return self._rows.live()

    @property
    def put_in(self) -> NDArray[np.int64]:
        """(size, seats): each seat's chips in the whole hand."""
        return self._rows.put_in()

    @property
    def payoffs(self) -> NDArray[np.int64]:
        """(size, seats): each seat's net chips, or 0 until the row is over."""
        return self._rows.payoffs()

    @property
    def cards(self) -> NDArray[np.int8]:
        """(size, seats, 7): every card in the order dealt, down cards too, or -1 until dealt."""
        return self._rows.cards()

    @property
    def community(self) -> NDArray[np.int8]:
        """(size,): the card that all share if the deck runs short, or -1."""
        return self._rows.column("community").astype(np.int8)

    def __repr__(self) -> str:
        return f"<HandBatch of {self._rules.game}, {self.seats} seats, {self._size:,} rows>"
