"""`Turns`, the arrays that the solid bot decides by, from a `ViewBatch` or from one `View`."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..cards import STREETS
from ..drawing.seats import card_array
from ..table import Action, Rules, View
from ..table.betting import BET_RAISE, DOUBLE_BET
from ..vector import ViewBatch


class Turns(NamedTuple):
    """Each field is as on a `ViewBatch`."""

    rules: Rules
    seat: NDArray[np.int64]
    street: NDArray[np.int64]
    legal: NDArray[np.bool_]
    live: NDArray[np.bool_]
    known_cards: NDArray[np.int8]
    community: NDArray[np.int8]
    wagers: NDArray[np.int64]
    starting_stacks: NDArray[Any]
    put_in: NDArray[Any]
    to_call: NDArray[Any]

    @classmethod
    def from_batch(cls, views: ViewBatch) -> Self:
        return cls._make(getattr(views, name) for name in cls._fields)

    @classmethod
    def from_view(cls, view: View, rows: int = 1) -> Self:
        """Repeats an actor's view. Its chips are floats, since a history's stack may be endless."""
        seats = range(len(view.stacks))
        wagers = np.zeros((len(seats), len(STREETS)), np.int64)
        for street, seat, action, _ in view.moves:
            if action is BET_RAISE or action is DOUBLE_BET:
                wagers[seat, street - STREETS.start] += 1
        return cls(
            view.rules,
            np.array([view.seat] * rows),
            np.array([view.street] * rows),
            np.array([[action in view.legal for action in Action]] * rows),
            np.array([[seat in view.live for seat in seats]] * rows),
            np.array([card_array(view.known_cards)] * rows),
            np.array([-1 if view.community is None else view.community] * rows, np.int8),
            np.array([wagers] * rows),
            np.array([view.starting_stacks] * rows, float),
            np.array([view.put_in] * rows, float),
            np.array([view.to_call] * rows, float),
        )

    @property
    def own(self) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """The index of each actor, in an array that has a column for each seat."""
        return np.arange(len(self.seat)), self.seat

    @property
    def wagers_now(self) -> NDArray[np.int64]:
        """How many bets and raises there have been on this street."""
        by_seat = self.wagers[np.arange(len(self.seat)), :, self.street - STREETS.start]
        count: NDArray[np.int64] = by_seat.sum(axis=1)
        return count
