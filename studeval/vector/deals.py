"""The array arguments of `settle_many` and `equity_many`, with one deal in each row."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import table as core
from .._util.checks import errors_about
from ..cards import MOST_CARDS, MOST_SEATS, Card, KnownCards, check_distinct, known, parse_cards
from ..errors import CardError, TableError
from ..scoring.arrays import bool_array, int_array
from ..scoring.blocks import block, card_array
from ..scoring.many import Hands


def check_seats(seats: int) -> None:
    if not 2 <= seats <= MOST_SEATS:
        raise TableError(f"a table has 2 to {MOST_SEATS} seats, not {seats}")


def live_seats(live: NDArray[np.bool_], row: int) -> list[int]:
    """Returns the seats that are live in one row, or raises `TableError` if there are none."""
    if not live.any():
        raise TableError(f"row {row}: every seat has folded, and somebody must take the pot")
    return np.flatnonzero(live).tolist()


class Deals:
    """Arrays of deals whose shapes have been checked.

    The C code checks the cards. If it rejects a row, call `row` to raise the error.
    """

    def __init__(
        self,
        cards: Hands,
        live: ArrayLike | None,
        community: ArrayLike | None,
        dead: ArrayLike | None = None,
    ) -> None:
        self._cards = cards = card_array(cards, "cards", is_padded=True)
        if cards.ndim != 3 or cards.shape[2] > MOST_CARDS:
            raise CardError(f"cards must have shape (N, seats, up to 7), not {cards.shape}")
        self.rows, self.seats = self.shape = cards.shape[:2]
        check_seats(self.seats)
        self._live = self._community = self._dead = None
        if live is not None:
            self._live = bool_array(live, "live")
            self.check_shape(self._live, "live")
        if community is not None:
            self._community = shared = int_array(community, "community")
            if shared.shape != (self.rows,):
                raise CardError(f"community must have shape ({self.rows},), not {shared.shape}")
        if dead is not None:
            self._dead = gone = int_array(dead, "dead")
            if gone.ndim != 2 or len(gone) != self.rows:
                raise CardError(f"dead must have shape ({self.rows}, any), not {gone.shape}")

    def check_shape(self, by_seat: NDArray[Any], name: str) -> None:
        if by_seat.shape != self.shape:
            raise TableError(
                f"{name} must have shape {self.shape}, as cards does, not {by_seat.shape}"
            )

    def part(self, rows: slice) -> core.DealArrays:
        """Returns some of the rows, as the arrays that C reads."""
        live, community, dead = self._live, self._community, self._dead
        return core.DealArrays(
            block(self._cards[rows], is_padded=True),
            None if live is None else np.ascontiguousarray(live[rows]),
            None if community is None else block(community[rows], is_padded=True),
            None if dead is None else block(dead[rows], is_padded=True),
        )

    def row(self, row: int) -> tuple[list[KnownCards], list[int], Card | None]:
        """Returns a row's cards, live seats and community card. Raises if the row is invalid."""
        holders = {f"seat {seat}": cards for seat, cards in enumerate(self._cards[row])}
        holders["the dead cards"] = [] if self._dead is None else self._dead[row]
        holders["the community card"] = [-1 if self._community is None else self._community[row]]
        live = np.ones(self.seats, bool) if self._live is None else self._live[row]
        read: dict[str, KnownCards] = {}
        for holder, cards in holders.items():
            read[holder] = tuple(None if card == -1 else int(card) for card in cards)
            with errors_about(f"row {row}, {holder}"):
                parse_cards(known(read[holder]))
        with errors_about(f"row {row}"):
            check_distinct(read.items())
        *held, _, (community,) = read.values()
        return held, live_seats(live, row), community
