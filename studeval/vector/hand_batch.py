"""`HandBatch`, which plays many hands at once through NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from itertools import chain
from typing import Any, NoReturn, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arrays import bool_array, int_array, narrowed
from .._checks import as_int, whole_number
from .._native.table import ACTIONS, MOST_CHIPS
from .._seeds import Seed, seed_key, seed_number
from ..cards import DECK, MOST_CARDS, STREETS
from ..errors import IllegalActionError, TableError
from ..ranges import RangeLike
from ..ranges.drawing import draw
from ..table import Hand, Rules, View
from ..table.deck import places_dealt
from ..table.hand import deck_order
from .betting_table import BettingTable
from .observation import c_form, vectors
from .rows import Rows, field_of, flags
from .view_batch import VIEW, ViewBatch

Stacks: TypeAlias = ArrayLike | Iterable[int]


class HandBatch:
    """A batch of `size` hands, one in each row. Each call of `act` plays a turn in every row.

    `stack` is the chips that every hand starts with: one number, one for each seat, or an array of
    shape (size, seats). The default is `rules.deep_stack`. A seat with 0 chips is empty, and a row
    in which fewer than two seats have chips is over at once.

    A row's cards depend only on the seed, the row's index and how many hands it has been dealt. The
    batch never overwrites an array that it has returned, unless you pass it as `out`.

    >>> batch = HandBatch(Rules(), seats=6, size=1000, seed=1)
    >>> while not batch.is_over.all():
    ...     first_legal_actions = batch.legal.argmax(axis=1)
    ...     batch.act(first_legal_actions)
    >>> batch.payoffs.shape, int(batch.payoffs.sum())
    ((1000, 6), 0)
    """

    __slots__ = ("_rows", "_stacks")

    def __init__(
        self, rules: Rules, seats: int, size: int, seed: Seed = None, stack: Stacks | None = None
    ) -> None:
        table = BettingTable(rules, seats)
        self._rows = Rows(table, size, seed_number(seed_key(seed)))
        given = table.rules.deep_stack if stack is None else stack
        self._stacks = _read_stacks(given, "stack", self.size, self.seats).copy()
        self.deal()

    @classmethod
    def from_view(
        cls, view: View, size: int, seed: Seed = None, ranges: Mapping[int, RangeLike] | None = None
    ) -> Self:
        """Returns a batch for rollouts, in which each row is `view` with the unseen cards redealt.

        `ranges` maps a seat to the range that its cards are drawn from. If the view's betting is
        over, there is nothing left to search, and this raises `TableError`.
        """
        if not isinstance(view, View):
            raise TypeError(f"from_view takes a View, from hand.view(seat), not {view!r}")
        if view.actor is None and not _has_betting_to_come(view):
            raise TableError("the view's betting is over, so there is nothing left to search")
        key = b"resample " + seed_key(seed)
        # The batch starts with no rows, so that the constructor deals nothing.
        batch = cls(view.rules, len(view.stacks), size=0, seed=0, stack=view.starting_stacks)
        batch._rows = Rows(batch._rows.table, size, seed_number(key))
        decks = _decks_for(view, batch.size, key, ranges)
        batch._rows.c.fill_decks(decks)
        batch._deal(batch._stacks, decks)
        for _, seat, action, _ in view.moves:
            if batch.size and batch._rows.arrays.plays[0]["actor"] != seat:
                raise TableError("the view's order of play does not follow its rules")
            batch.act(np.full(batch.size, action))
        return batch

    def act(self, actions: ArrayLike) -> None:
        """Plays one action in each row. The action is ignored in a row whose hand is over.

        An illegal action raises `IllegalActionError`, which names its row, and no row is changed.
        """
        given = int_array(actions, "actions")
        if given.shape != (self.size,):
            raise TableError(f"actions must have shape ({self.size},), not {given.shape}")
        with self._rows.lock:
            row = self._rows.act(narrowed(given, np.int64))
            if row is not None:
                try:
                    self.hand(row).act(int(given[row]))
                except IllegalActionError as error:
                    raise IllegalActionError(f"row {row}: {error}") from None
                raise IllegalActionError(f"row {row}: its action changed while it was being played")

    def deal(self, stacks: Stacks | None = None, rules: Rules | None = None) -> None:
        """Starts a new hand in every row that is over. If it raises, no row is changed.

        `stacks` takes the same forms as the constructor's `stack`, which is its default, and is
        read only for the rows that are dealt. To carry the chips over from the last hand, pass
        `stacks=batch.stacks`. You may pass new `rules` only when every row is over.
        """
        rows, given = self._rows, self._stacks
        if stacks is not None:
            given = _read_stacks(stacks, "stacks", self.size, self.seats)
        with rows.lock:
            table = rows.table
            if rules is not None and rules is not table.rules:
                new_table = BettingTable(rules, table.seats)
                if rules != table.rules and rows.arrays.legal.any():
                    row = np.flatnonzero(rows.arrays.legal)[0]
                    raise TableError(
                        f"rules can change only when every row is over, and row {row} is not"
                    )
                rows.bind(new_table, rows.arrays)
            try:
                self._deal(given, None)
            except TableError:
                rows.bind(table, rows.arrays)
                raise

    def _deal(self, stacks: NDArray[Any], decks: NDArray[np.int8] | None) -> None:
        row = self._rows.c.deal(narrowed(stacks, np.int64), decks)
        if row < self.size:
            _refuse_stacks(stacks, row)

    def observe(self, out: NDArray[np.float32] | None = None) -> NDArray[np.float32]:
        """(size, n) float32: `sim.observe` of each actor's view, or zeros in a row that is over."""
        with self._rows.lock:
            out = vectors(self.rules, self.seats, self.size, out)
            self._rows.observed().observe(c_form(self.rules, self.seats), out)
        return out

    def views(self, rows: ArrayLike | None = None) -> ViewBatch:
        """Returns what the actor can see in each of the chosen rows, to pass to a policy.

        `rows` is a list of indices or a mask, and by default every row that is not over.
        """
        with self._rows.lock:
            chosen = _read_rows(rows, self._rows.arrays.legal)
            views = np.empty(len(chosen), VIEW)
            moves = self._rows.observed().view(c_form(self.rules, self.seats), chosen, views)
            return ViewBatch(self.rules, self.seats, chosen, views, moves)

    def hand(self, row: int) -> Hand:
        """Returns a row as an independent `Hand`, in the same state and with the same deck."""
        with self._rows.lock:
            return self._rows.hand(whole_number(row, "row", 0, self.size - 1, TableError))

    def copy(self) -> Self:
        """Returns an independent copy, which will deal the same cards and hands."""
        return deepcopy(self)

    __copy__ = copy

    def _field(self, name: str, kind: type = np.int64) -> NDArray[Any]:
        with self._rows.lock:
            return field_of(self._rows.arrays.plays, name, self.seats, kind)

    @property
    def rules(self) -> Rules:
        """The stakes and the house rules."""
        return self._rows.table.rules

    @property
    def seats(self) -> int:
        """How many seats each row has, including any that are empty."""
        return self._rows.table.seats

    @property
    def size(self) -> int:
        """How many rows there are."""
        return len(self._rows.arrays.legal)

    @property
    def actor(self) -> NDArray[np.int64]:
        """(size,): whose turn it is, or -1 in a row that is over."""
        return self._field("actor")

    @property
    def legal(self) -> NDArray[np.bool_]:
        """(size, 5): whether the actor may take each `Action`."""
        legal = np.empty((self.size, ACTIONS), bool)
        with self._rows.lock:
            self._rows.c.legal(legal)
        return legal

    @property
    def street(self) -> NDArray[np.int64]:
        """(size,): the street, from 3 to 7."""
        return self._field("street")

    @property
    def pot(self) -> NDArray[np.int64]:
        """(size,): every chip put in so far."""
        return self._field("pot")

    @property
    def to_call(self) -> NDArray[np.int64]:
        """(size,): the chips that CHECK_CALL adds."""
        return self._field("to_call")

    @property
    def is_over(self) -> NDArray[np.bool_]:
        """(size,): whether the row's hand has been paid."""
        with self._rows.lock:
            return np.logical_not(self._rows.arrays.legal)  # type: ignore[no-any-return]

    @property
    def live(self) -> NDArray[np.bool_]:
        """(size, seats): whether each seat was dealt in and has not folded."""
        return flags(self._field("live", np.uint8), self.seats)

    @property
    def put_in(self) -> NDArray[np.int64]:
        """(size, seats): each seat's chips in the whole hand."""
        return self._field("put_in")

    @property
    def payoffs(self) -> NDArray[np.int64]:
        """(size, seats): each seat's net chips, or 0 until the row is over."""
        payoffs = np.empty((self.size, self.seats), np.int64)
        with self._rows.lock:
            self._rows.c.payoffs(payoffs)
        return payoffs

    @property
    def stacks(self) -> NDArray[np.int64]:
        """(size, seats): each seat's chips behind, with its winnings once the row is over."""
        stacks = np.empty((self.size, self.seats), np.int64)
        with self._rows.lock:
            self._rows.c.stacks(stacks)
        return stacks

    @property
    def cards(self) -> NDArray[np.int8]:
        """(size, seats, 7): every card in the order dealt, down cards too, or -1 until dealt."""
        with self._rows.lock:
            cards, dealt = self._field("cards", np.int8), self._field("dealt", np.int8)
        return np.where(np.arange(MOST_CARDS, dtype=np.int8) < dealt[..., None], cards, np.int8(-1))

    @property
    def community(self) -> NDArray[np.int8]:
        """(size,): the card that all share if the deck runs short, or -1."""
        return self._field("community", np.int8)

    def __repr__(self) -> str:
        return f"<HandBatch of {self.rules.game}, {self.seats} seats, {self.size:,} rows>"


def _read_stacks(given: Any, name: str, size: int, seats: int) -> NDArray[Any]:
    """Parses stacks to shape (seats,) or (size, seats). C checks the amounts when it deals."""
    if as_int(given) is not None or not isinstance(given, Iterable):
        given = [whole_number(given, name, 1, error=TableError)] * seats
    stacks = int_array(given, name)
    if stacks.ndim == 1 and len(stacks) != seats:
        raise TableError(f"there are {seats} seats, but {len(stacks)} stacks")
    if stacks.ndim == 1 and (min(chips := stacks.tolist()) < 0 or sum(chips) > MOST_CHIPS):
        _refuse_stacks(stacks, 0)
    if stacks.ndim != 1 and stacks.shape != (size, seats):
        raise TableError(f"{name} must have shape ({seats},) or {size, seats}, not {stacks.shape}")
    return stacks


def _refuse_stacks(stacks: NDArray[Any], row: int) -> NoReturn:
    """Raises the error that explains what is wrong with a row's stacks."""
    where, chips = (f"row {row}: ", stacks[row]) if stacks.ndim == 2 else ("", stacks)
    for seat, stack in enumerate(chips.tolist()):
        whole_number(stack, f"{where}the stack of seat {seat}", 0, error=TableError)
    total = sum(chips.tolist())
    raise TableError(f"{where}the stacks may total at most {MOST_CHIPS:,} (2^53), not {total:,}")


def _read_rows(rows: Any, legal: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Parses indices or a mask to row indices. Raises if a chosen row is over."""
    if rows is None:
        return np.flatnonzero(legal).astype(np.int64, copy=False)
    if np.asarray(rows).dtype == bool:
        mask = bool_array(rows, "rows")
        if mask.shape != legal.shape:
            raise TableError(f"a mask of rows must have shape {legal.shape}, not {mask.shape}")
        rows = np.flatnonzero(mask)
    given = int_array(rows, "rows")
    if given.ndim != 1:
        raise TableError(f"rows must be a list of indices or a mask, not of shape {given.shape}")
    chosen = narrowed(given, np.int64).copy()
    for row in (given.min(), given.max()) if len(given) else ():
        whole_number(row, "a row", 0, len(legal) - 1, TableError)
    if not (is_playing := legal[chosen]).all():
        row = chosen[is_playing.argmin()]
        raise TableError(f"row {row} is over, so it has no actor and no view")
    return chosen


def _has_betting_to_come(view: View) -> bool:
    """Whether a view with no actor is only waiting for cards, with more betting to follow."""
    with_chips = [seat for seat in view.live if view.stacks[seat]]
    has_bet_seventh = any(street == STREETS[-1] for street, *_ in view.moves_since(-1))
    return len(with_chips) > 1 and not (view.is_over or has_bet_seventh)


def _decks_for(
    view: View, size: int, key: bytes, ranges: Mapping[int, RangeLike] | None
) -> NDArray[np.int8]:
    """Returns a deck for each row, with -1 at each place that the shuffle is to fill."""
    if any(None in board for board in view.up_cards):  # the order of play constrains those cards
        seeds = (seed_number(b"%b row %d" % (key, row)) for row in range(size))
        orders = [deck_order(view.resample(seed, ranges)) for seed in seeds]
        return np.array(orders, np.int8).reshape(size, DECK)
    cards, community = view.known_cards, view.community
    places, shared = places_dealt(cards, view.live, community is not None)
    drawn = draw(cards, community, ranges, view.rules.game, 1 if ranges is None else size, key)
    is_dealt = np.arange(MOST_CARDS) < np.array([*map(len, cards)])[:, None]
    decks = np.full((size, DECK), -1, np.int8)
    decks[:, [*chain(*places)]] = drawn[:, is_dealt]
    decks[:, shared] = community or 0
    return decks
