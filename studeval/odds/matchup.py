"""Range against range, for two players on seventh street."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import equity as core
from .._native.equity import MOST_WEIGHT
from .._util.checks import check_unmasked, errors_about, in_order, whole_number
from ..cards import (
    DECK,
    MOST_CARDS,
    MOST_UP,
    Cards,
    CardsLike,
    KnownCardsLike,
    check_distinct,
    format_cards,
    known,
    parse_cards,
    parse_dealt,
)
from ..errors import EquityError, RangeError, TableError
from ..games import Game, game_code
from ..ranges.card_sets import ANY
from ..ranges.reading import RangeLike, read_seat

_DOWN = MOST_CARDS - MOST_UP
_SEVENTH = MOST_CARDS - 1


class Matchup:
    """A range-against-range calculator for two players on seventh street.

    It computes what each holding of one seat wins against a weighted range of the other, in time
    that is linear in the number of holdings.

    `boards` is each seat's four up cards in the order dealt, and `dead` is any cards that are out
    of play. A holding is three down cards. Threads may share one `Matchup`.

    >>> matchup = Matchup(["7d4c5h2s", "9cKhQd3d"])
    >>> kings = matchup.weights(1, "(Kx)9c")
    >>> won, met = matchup.shares(0, kings), matchup.unblocked(kings)
    >>> format_cards(matchup.holdings[-1]), round(float(won[-1] / met[-1]), 2)
    ('AdAhAs', 0.97)
    """

    __slots__ = ("_boards", "_dead", "_game", "_holdings", "_in_c")

    def __init__(
        self, boards: Iterable[CardsLike], dead: KnownCardsLike = "", game: Game = "stud8"
    ) -> None:
        self._boards, self._game = _read_boards(boards), game
        with errors_about("dead cards"):
            self._dead = tuple(known(parse_dealt(dead)))
        holders = "seat 0's board", "seat 1's board", "the dead cards"
        check_distinct(zip(holders, (*self._boards, self._dead), strict=True))
        if (left := DECK - 2 * MOST_UP - len(self._dead)) < 2 * _DOWN:
            raise EquityError(f"two seats need {2 * _DOWN} down cards, and only {left} are left")
        self._in_c = core.Matchup(sum(self._boards, ()), self._dead, game_code(game))
        self._holdings = np.frombuffer(self._in_c.holdings(), np.int8).reshape(-1, _DOWN)

    @property
    def holdings(self) -> NDArray[np.int8]:
        """Every holding in lexicographic order, with shape (n, 3). Both seats use this list."""
        return self._holdings

    def weights(self, seat: int, range: RangeLike) -> NDArray[np.float64]:
        """Converts a range for `seat` to a weight for each holding. "x" returns all ones.

        If the range is written for an earlier street, the rest of the seat's board is appended to
        it. A holding's weight is the mean over the three choices of which of its cards came last.
        """
        seat = whole_number(seat, "seat", 0, 1, TableError)
        board = self._boards[seat]
        held = read_seat(seat, range, self._game, (None, None, *board, None))
        gone = sum(1 << card for cards in (*self._boards, self._dead) for card in cards)
        listing, places = held.listed_in(ANY & ~gone), held.reading.places
        if listing is None:
            return np.ones(len(self._holdings))
        # The weights are indexed by higher hole card, lower hole card and seventh card. The listing
        # has card 0 at a place that the range leaves open, so such a place is looked up at 0.
        by_cards = np.zeros((DECK, DECK, DECK))
        by_cards[tuple(map(listing.card_at, (0, 1, _SEVENTH)))] = listing.weights
        low, middle, high = self._holdings.T
        has_hole, has_seventh = 0 in places, _SEVENTH in places
        orders = (high, middle, low), (high, low, middle), (middle, low, high)
        weights: NDArray[np.float64] = np.mean(
            [by_cards[a * has_hole, b * has_hole, c * has_seventh] for a, b, c in orders], axis=0
        )
        if not weights.any():
            raise RangeError(f"{held.label}: the range is empty with the cards that are left")
        return weights

    def shares(self, seat: int, weights: ArrayLike) -> NDArray[np.floating[Any]]:
        """Returns what each holding of `seat` wins against the other seat's weighted holdings.

        For each holding, this sums weight times share of the pot won, over the opposing holdings
        that have no card in common with it. Divide by `unblocked(weights)` to get its equity.
        `weights` is float32 or float64, of shape (n,) or (k, n), and the result has the same type
        and shape.
        """
        seat = whole_number(seat, "seat", 0, 1, TableError)
        return self._sums(partial(self._in_c.shares, seat), weights)

    def unblocked(self, weights: ArrayLike) -> NDArray[np.floating[Any]]:
        """Returns each holding's total weight of holdings that have no card in common with it."""
        return self._sums(self._in_c.unblocked, weights)

    def _sums(self, kernel: Callable[[Any, Any], bool], weights: Any) -> NDArray[np.floating[Any]]:
        check_unmasked(weights, "weights")
        given, size = np.asarray(weights), len(self._holdings)
        if given.dtype.kind not in "fiub":
            raise TypeError(f"weights must be real numbers, not {given.dtype}")
        if given.ndim not in (1, 2) or given.shape[-1] != size:
            raise EquityError(
                f"weights must have shape ({size},) or (k, {size}), not {given.shape}"
            )
        out = np.empty(given.shape, np.float32 if given.dtype == np.float32 else np.float64)
        sums = np.empty(size)
        for row, out_row in zip(given.reshape(-1, size), out.reshape(-1, size), strict=True):
            if not kernel(np.require(row, np.float64, ["C", "A"]), sums):
                raise _bad_weight(given)
            out_row[:] = sums
        return out

    def __reduce__(self) -> tuple[Any, ...]:
        return Matchup, (self._boards, self._dead, self._game)

    def __repr__(self) -> str:
        boards = " v ".join(map(format_cards, self._boards))
        return f"<Matchup of {self._game}, {boards}, {len(self._holdings):,} holdings>"


def _read_boards(given: Iterable[CardsLike]) -> tuple[Cards, ...]:
    boards = []
    for seat, board in enumerate(in_order(given, "boards")):
        with errors_about(f"seat {seat}"):
            boards.append(parse_cards(board))
            if len(boards[-1]) != MOST_UP:
                raise EquityError(f"a board has {MOST_UP} up cards, not {len(boards[-1])}")
    if len(boards) != 2:
        raise EquityError(f"a matchup has two boards, not {len(boards)}")
    return tuple(boards)


def _bad_weight(weights: NDArray[Any]) -> EquityError:
    exact = weights.astype(np.float64)
    index = np.unravel_index(np.argmin((exact >= 0) & (exact <= MOST_WEIGHT)), weights.shape)
    return EquityError(
        f"a weight must be from 0 to {MOST_WEIGHT:g}, "
        f"but weights[{', '.join(map(str, index))}] is {weights[index]}"
    )
