"""Arrays in which each row is a table of seats, as `settle_many` and `equity_many` take them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._arrays import bool_array, int_array, narrowed
from .._checks import about
from .._native import MOST_SEATS
from ..cards import MOST_CARDS, Card, KnownCards, check_distinct, known, parse_cards
from ..errors import CardError, TableError


class Deals:
    """Checks the shapes. The C checks the cards, and `row` then says what it found."""

    def __init__(
        self,
        cards: ArrayLike,
        live: ArrayLike | None,
        community: ArrayLike | None,
        dead: ArrayLike | None = None,
    ) -> None:
        self._cards = cards = int_array(cards, "cards")
        if cards.ndim != 3 or cards.shape[2] > MOST_CARDS:
            raise CardError(f"cards must have shape (N, seats, up to 7), not {cards.shape}")
        self.rows, self.seats = self.shape = cards.shape[:2]
        if not 2 <= self.seats <= MOST_SEATS:
            raise TableError(f"stud takes 2 to {MOST_SEATS} seats, not {self.seats}")
        self._live = np.broadcast_to(True, self.shape) if live is None else bool_array(live, "live")
        self.check_shape(self._live, "live")
        none = np.broadcast_to(np.int8(-1), (self.rows, 1))
        self._community = none[:, 0] if community is None else int_array(community, "community")
        if self._community.shape != (self.rows,):
            raise CardError(
                f"community must have shape ({self.rows},), not {self._community.shape}"
            )
        self._dead = none if dead is None else int_array(dead, "dead")
        if self._dead.ndim != 2 or len(self._dead) != self.rows:
            raise CardError(f"dead must have shape ({self.rows}, any), not {self._dead.shape}")

    def check_shape(self, by_seat: NDArray[Any], name: str) -> None:
        if by_seat.shape != self.shape:
            raise TableError(
                f"{name} must have shape {self.shape}, as cards does, not {by_seat.shape}"
            )

    def part(self, rows: slice) -> _native.DealArrays:
        cards, community, dead = (
            narrowed(array[rows], np.int8) for array in (self._cards, self._community, self._dead)
        )
        return _native.DealArrays(cards, np.ascontiguousarray(self._live[rows]), community, dead)

    def row(self, row: int) -> tuple[list[KnownCards], list[int], Card | None]:
        """Each seat's cards, the live seats and the community card. Raises for a bad card."""
        holders = {f"seat {seat}": cards for seat, cards in enumerate(self._cards[row])}
        holders |= {"the dead cards": self._dead[row], "the community card": [self._community[row]]}
        read: dict[str, KnownCards] = {}
        for holder, cards in holders.items():
            read[holder] = tuple(None if card == -1 else int(card) for card in cards)
            with about(f"row {row}, {holder}"):
                parse_cards(known(read[holder]))
        with about(f"row {row}"):
            check_distinct(read.items())
        if not self._live[row].any():
            raise TableError(f"row {row}: every seat has folded, and somebody must take the pot")
        *held, _, (community,) = read.values()
        return held, np.flatnonzero(self._live[row]).tolist(), community
