"""`HandBatch`, which plays many hands at once through NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native.table import ACTIONS, copy_logs
from .._util.checks import whole_number
from .._util.seeds import Seed, seed_key, seed_number
from ..cards import DECK, MOST_CARDS, STREETS
from ..drawing.seats import card_array, draw
from ..errors import IllegalActionError, TableError
from ..ranges import RangeLike
from ..scoring.arrays import int_array, narrowed
from ..table import Hand, Rules, View
from ..table.deck import Deck
from ..table.hand import checked_view
from .arguments import check_cards, check_stacks, indices, padded, read_cards, read_stacks
from .betting_table import BettingTable
from .observation import c_form, vectors
from .rows import MOST_ROWS, Rows, field_of, flags
from .view_batch import VIEW, ViewBatch, checked_views

Stacks: TypeAlias = ArrayLike | Iterable[int]


class HandBatch:
    """A batch of `size` hands, one in each row. Each call of `act` plays a turn in every row.

    `stack` is the chips that every hand starts with: one number, one for each seat, or an array of
    shape (size, seats). The default is `rules.deep_stack`. A seat with 0 chips is empty, and a row
    in which fewer than two seats have chips is over at once.

    `cards` fixes each seat's first cards in the first hand, as it does for a `Hand`. Its shape is
    (size, seats, up to 7), or (seats, up to 7) for every row, and -1 is a card from the shuffle.

    A row's other cards depend only on the seed, the row's index and how many hands it has been
    dealt. The batch never overwrites an array that it has returned, unless you pass it as `out`.

    >>> batch = HandBatch(Rules(), seats=6, size=1000, seed=1)
    >>> while not batch.is_over.all():
    ...     first_legal_actions = batch.legal.argmax(axis=1)
    ...     batch.act(first_legal_actions)
    >>> batch.payoffs.shape, int(batch.payoffs.sum())
    ((1000, 6), 0)
    """

    __slots__ = ("_rows", "_stacks")

    def __init__(
        self,
        rules: Rules,
        seats: int,
        size: int,
        seed: Seed = None,
        stack: Stacks | None = None,
        cards: ArrayLike | None = None,
    ) -> None:
        table = BettingTable(rules, seats)
        self._rows = Rows(table, size, seed_number(seed_key(seed)))
        given = table.rules.deep_stack if stack is None else stack
        self._stacks = read_stacks(given, "stack", self.size, self.seats).copy()
        self.deal(cards=cards)

    @classmethod
    def _undealt(cls, rows: Rows, stacks: NDArray[Any]) -> Self:
        batch = cls.__new__(cls)
        batch._rows, batch._stacks = rows, stacks
        return batch

    @classmethod
    def _part(cls, rules: Rules, stacks: Sequence[int], rows: range, seed: int) -> Self:
        """Returns some of the rows of a longer batch."""
        table = BettingTable(rules, len(stacks))
        chips = read_stacks(stacks, "stack", len(rows), table.seats)
        batch = cls._undealt(Rows(table, len(rows), seed, first_row=rows.start), chips)
        batch.deal()
        return batch

    def _decks(self) -> list[Deck]:
        """Returns the deck of each row, which must be newly dealt with no fixed cards."""
        places = self._field("cards", np.uint8).transpose(0, 2, 1).reshape(self.size, -1)
        return [Deck(order, self.seats) for order in places[:, :DECK].tolist()]

    @classmethod
    def from_view(
        cls, view: View, size: int, seed: Seed = None, ranges: Mapping[int, RangeLike] | None = None
    ) -> Self:
        """Returns a batch for rollouts, in which each row is `view` with the unseen cards redealt.

        `ranges` maps a seat to the range that its cards are drawn from. If the view's betting is
        over, there is nothing left to search, and this raises `TableError`.
        """
        checked_view(view, "from_view")
        if view.actor is None and not _has_betting_to_come(view):
            raise TableError("the view's betting is over, so there is nothing left to search")
        key = b"resample " + seed_key(seed)
        size = whole_number(size, "size", 0, MOST_ROWS, TableError)
        *_, batch = cls._retrace(view, size, _cards_for(view, size, key, ranges), key)
        return batch

    @classmethod
    def _retrace(cls, view: View, size: int, cards: NDArray[np.int8], key: bytes) -> Iterator[Self]:
        """Replays a view with fixed cards. Yields the batch before each move, and at the end."""
        if view.community is not None:  # reserves it, in a place that is never dealt
            cards = cards.copy()
            cards[..., view.live[0], -1] = view.community
        rows = Rows(BettingTable(view.rules, len(view.stacks)), size, seed_number(key))
        batch = cls._undealt(
            rows, read_stacks(view.starting_stacks, "stack", size, len(view.stacks))
        )
        batch.deal(cards=cards)
        actors, shared = rows.arrays.plays["actor"], rows.arrays.plays["community"]
        for _, seat, action, _ in view.moves:
            if size and actors[0] != seat:
                raise TableError("the view's order of play does not follow its rules")
            yield batch
            batch.act(np.full(size, action))
            if view.community is not None:
                shared[shared >= 0] = view.community
        yield batch

    @classmethod
    def from_views(cls, views: ViewBatch, repeats: int = 1, seed: Seed = None) -> Self:
        """Returns a batch in which row `i * repeats + j` is `views[i]`, with unseen cards redealt.

        >>> views = HandBatch(Rules(), seats=6, size=100, seed=1).views()
        >>> HandBatch.from_views(views, repeats=8, seed=1).views()[19] == views[2]
        True
        """
        checked_views(views, "from_views")
        most = MOST_ROWS // max(len(views), 1)
        repeats = whole_number(repeats, f"repeats of {len(views):,} views", 1, most, TableError)
        table, key = BettingTable(views.rules, views._seats), b"resample " + seed_key(seed)
        moves_made = views._views["log"]["count"].repeat(repeats)
        rows = Rows(table, len(views) * repeats, seed_number(key), moves_made)
        rows.c.resample(views._views, views._moves, repeats)
        return cls._undealt(rows, views.starting_stacks.repeat(repeats, axis=0))

    def act(self, actions: ArrayLike, rows: ArrayLike | None = None) -> None:
        """Plays one action in each row. The action is ignored in a row whose hand is over.

        With `rows`, a list of indices or a mask, `actions` has one action for each chosen row, and
        the other rows wait. An illegal action raises `IllegalActionError`, which names its row, and
        no row is changed.
        """
        given = int_array(actions, "actions")
        chosen = None if rows is None else indices(rows, self.size).copy()
        count = self.size if chosen is None else len(chosen)
        if given.shape != (count,):
            is_for_views = chosen is None and given.ndim == 1 and len(given) < count
            advice = ": for a policy's actions, call act(actions, views.rows)" * is_for_views
            raise TableError(f"actions must have shape ({count},), not {given.shape}{advice}")
        with self._rows.lock:
            at = self._rows.act(narrowed(given, np.int64), chosen)
            if at is None:
                return
            row = at if chosen is None else int(chosen[at])
            if chosen is not None and row in chosen[:at]:
                raise TableError(f"row {row} is in rows twice, and can take only one action")
            try:
                self.hand(row).act(int(given[at]))
            except IllegalActionError as error:
                raise IllegalActionError(f"row {row}: {error}") from None
            raise IllegalActionError(f"row {row}: its action changed while it was being played")

    def deal(
        self,
        stacks: Stacks | None = None,
        rules: Rules | None = None,
        cards: ArrayLike | None = None,
    ) -> None:
        """Starts a new hand in every row that is over. If it raises, no row is changed.

        `stacks` takes the same forms as the constructor's `stack`, which is its default. To carry
        the chips over from the last hand, pass `stacks=batch.stacks`. `cards` fixes cards in the
        new hands, as in the constructor. Both are read only for the rows that are dealt. You may
        pass new `rules` only when every row is over.
        """
        rows, given = self._rows, self._stacks
        if stacks is not None:
            given = read_stacks(stacks, "stacks", self.size, self.seats)
        fixed = None if cards is None else read_cards(cards, self.size, self.seats)
        in_c = narrowed(given, np.int64), None if fixed is None else padded(fixed)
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
            if (row := rows.c.deal(*in_c)) < self.size:
                rows.bind(table, rows.arrays)
                check_stacks(given, row)
                if fixed is not None:
                    check_cards(fixed, row)
                raise TableError(f"row {row}: its stacks changed while it was being dealt")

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
            chosen = _rows_playing(rows, self._rows.arrays.legal)
            views = np.empty(len(chosen), VIEW)
            self._rows.observed().view(chosen, views)
            moves = copy_logs(views, self._rows.arrays.moves)
            return ViewBatch(self.rules, self.seats, chosen, views, moves)

    def hand(self, row: int, *, players: Iterable[str | None] | None = None) -> Hand:
        """Returns a row as an independent `Hand`, in the same state and with the same deck.

        `players` names its seats, as it does for `Hand`.
        """
        with self._rows.lock:
            return self._rows.hand(whole_number(row, "row", 0, self.size - 1, TableError), players)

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


def _rows_playing(rows: Any, legal: NDArray[np.uint8]) -> NDArray[np.int64]:
    """Parses the `rows` of `views`. Raises if a chosen row is over."""
    if rows is None:
        return np.flatnonzero(legal).astype(np.int64, copy=False)
    chosen = indices(rows, len(legal)).copy()
    for row in (chosen.min(), chosen.max()) if len(chosen) else ():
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


def _cards_for(
    view: View, size: int, key: bytes, ranges: Mapping[int, RangeLike] | None
) -> NDArray[np.int8]:
    """Returns the cards to fix in the rows of `from_view`."""
    if not any(None in board for board in view.up_cards):
        count = 1 if ranges is None else size
        drawn = draw(view.known_cards, view.community, ranges, view.rules.game, count, key)
        return drawn[0] if ranges is None else drawn
    # A history left out some up cards, which must give the recorded order of play.
    hands = (view.resample(seed_number(b"%b row %d" % (key, row)), ranges) for row in range(size))
    sevens = [card_array(hand.cards) for hand in hands]
    return np.array(sevens, np.int8).reshape(size, len(view.stacks), MOST_CARDS)
