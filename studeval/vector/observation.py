"""Encodes a view as a vector for machine learning. docs/embedding.md gives the layout."""

import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK, MOST_UP, STREETS, UP, down_cards, known
from ..errors import TableError
from ..scoring.arrays import check_out
from ..table import Action, Rules, View
from ..table.betting import Move
from ..table.hand import checked_view

_HIGHEST_CAP = 100  # a higher cap on raises is treated as no cap
_RAISES_KEPT_UNCAPPED = 10


class Offsets(NamedTuple):
    """Where each part of an observation starts. It is `studeval_offsets` in csrc/table/rows.h."""

    down: int
    community: int
    street: int
    pot: int
    to_call: int
    seats: int
    seventh: int
    position: int
    turns: int
    size: int
    # Within a seat's block, after its up cards:
    in_hand: int
    to_act: int
    stack: int
    put_in: int
    wagers: int
    seat_size: int
    turns_kept: int  # for each seat on each street


def layout(rules: Rules, seats: int) -> Offsets:
    """Returns the layout of an observation, which depends only on the seats and the cap."""
    cap = rules.max_raises
    return _layout(_RAISES_KEPT_UNCAPPED if cap is None or cap > _HIGHEST_CAP else cap, seats)


@cache
def _layout(raises: int, seats: int) -> Offsets:
    # A seat gets another turn only after a wager: the opening bet, a raise, or a short all-in.
    kept = 1 + (1 + raises) + (seats - 1)
    streets = len(STREETS)
    block = [*accumulate([DECK, 1, 1, 1, streets, streets])]
    widths = [DECK, DECK, streets, 1, 1, seats * block[-1], DECK, seats, seats * streets * kept]
    return Offsets._make([0, *accumulate(widths), *block, kept])


def c_form(rules: Rules, seats: int) -> tuple[Offsets, int, float]:
    """Returns the fields of `studeval_observation` in csrc/table/rows.h."""
    return layout(rules, seats), seats, float(min(rules.big_bet, sys.float_info.max))


def vectors(rules: Rules, seats: int, count: int, out: Any) -> NDArray[np.float32]:
    """Returns an array for `count` observations: `out` after checking it, or else a new one."""
    shape = count, layout(rules, seats).size
    if out is not None:
        check_out(out, np.float32, shape)
    return np.empty(shape, np.float32) if out is None else out


def bounds(rules: Rules, stacks: Sequence[int]) -> NDArray[np.float32]:
    """Returns the upper bound of each value in an observation. The lower bound is 0."""
    at, chips = layout(rules, len(stacks)), sum(stacks) / rules.big_bet
    most = np.ones(at.size, np.float32)
    most[[at.pot, at.to_call]] = chips
    most[at.turns :] = len(Action)
    blocks = most[at.seats : at.seventh].reshape(len(stacks), at.seat_size)
    blocks[:, : at.in_hand] = MOST_UP
    blocks[:, at.stack : at.wagers] = chips
    blocks[:, at.wagers :] = max(stacks) // rules.small_bet + 2  # 2: a completion and an all-in
    return most


def observe(view: View) -> NDArray[np.float32]:
    """Encodes what a seat knows as a float32 vector. Its length depends on the seats and the cap.

    It has the seat's own cards, the street and the pot; every seat's up cards, stack and chips
    bet; and each action so far. Chips are in big bets, and seats go clockwise from the observer's.
    Under a cap, no two different histories of the betting give the same vector.

    >>> sim.observe(Hand(Rules(), [100, 100], seed=1).view(0)).shape
    (355,)
    """
    checked_view(view, "observe")
    observer = Observer(view.rules, len(view.stacks))
    observer.follow(view.moves)
    return observer.observe(view)


class Observer:
    """Builds observations for one hand, keeping a tally so that old actions are not reread."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self._at = layout(rules, seats)
        self._streets: dict[tuple[int, int], _Street] = {}  # by seat, and street from 0
        self.followed = 0

    def follow(self, moves: Iterable[Move]) -> None:
        """Adds new moves to the tally. `followed` counts all the moves added so far."""
        for street, seat, action, chips in moves:
            tally = self._streets.get((seat, street - 3))
            if tally is None:
                tally = self._streets[seat, street - 3] = _Street()
            tally.chips += chips
            tally.wagers += action is Action.BET_RAISE or action is Action.DOUBLE_BET
            if len(tally.turns) < self._at.turns_kept:
                tally.turns.append(action + 1)
            self.followed += 1

    def observe(self, view: View) -> NDArray[np.float32]:
        if (own := view.seat) is None:
            raise TableError("an observation is a seat's, and this view is a spectator's")
        observer, stacks, live, big_bet = own, view.stacks, view.live, view.rules.big_bet
        at, seats = self._at, len(stacks)
        vector = np.zeros(at.size, np.float32)
        for card in known(down_cards(view.cards)):
            vector[at.down + card] = 1
        for card in known(view.cards[UP.stop :]):
            vector[at.seventh + card] = 1
        if view.community is not None:
            vector[at.community + view.community] = 1
        vector[at.street + view.street - 3] = 1
        vector[at.position + observer] = 1
        vector[at.pot] = view.pot / big_bet
        vector[at.to_call] = view.to_call / big_bet

        for seat, board in enumerate(view.up_cards):
            block = at.seats + (seat - observer) % seats * at.seat_size
            for nth, up_card in enumerate(board, 1):
                if up_card is not None:
                    vector[block + up_card] = nth
            vector[block + at.in_hand] = seat in live
            vector[block + at.to_act] = seat == view.actor
            vector[block + at.stack] = stacks[seat] / big_bet
        for (seat, street), tally in self._streets.items():
            place = (seat - observer) % seats
            block = at.seats + place * at.seat_size
            vector[block + at.put_in + street] = tally.chips / big_bet
            vector[block + at.wagers + street] = tally.wagers
            first = at.turns + (place * len(STREETS) + street) * at.turns_kept
            for index, code in enumerate(tally.turns, first):
                vector[index] = code
        return vector


class _Street:
    """What one seat has done on one street."""

    def __init__(self) -> None:
        self.chips = self.wagers = 0
        self.turns: list[int] = []
