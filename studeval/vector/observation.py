"""A view as a vector for learning. docs/embedding.md has the layout as a table."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK, UP, down_cards, known
from ..table import Action, Rules, View
from ..table.betting import Move

_STREETS = 5
_DOWN, _COMMUNITY, _STREET = 0, DECK, 2 * DECK
_POT, _TO_CALL, _SEATS = range(_STREET + _STREETS, _STREET + _STREETS + 3)
# Within each seat's block, after its up cards:
_IN_HAND, _TO_ACT, _STACK, _PUT_IN = range(DECK, DECK + 4)
_WAGERS = _PUT_IN + _STREETS
_SEAT_SIZE = _WAGERS + _STREETS

_HIGHEST_CAP = 100  # raises; a higher one is as good as none
_RAISES_KEPT_UNCAPPED = 10


def turns_kept(rules: Rules, seats: int) -> int:
    """The most turns that a seat can have on a capped street.

    After its first, each takes a wager: the opening one, a raise, or another seat's short all-in.
    """
    cap = rules.max_raises
    raises = _RAISES_KEPT_UNCAPPED if cap is None or cap > _HIGHEST_CAP else cap
    return 1 + (1 + raises) + (seats - 1)


def observation_size(rules: Rules, seats: int) -> int:
    return _SEATS + seats * _SEAT_SIZE + DECK + seats + seats * _STREETS * turns_kept(rules, seats)


def observe(view: View) -> NDArray[np.float32]:
    """All that a seat knows, as a float32 vector whose length depends on the seats and the cap.

    Chips are in big bets, and seats go clockwise from the observer's. Under a cap, no two
    different histories of the betting give the same vector.
    """
    observer = Observer(view.rules, len(view.stacks))
    observer.follow(view.moves)
    return observer.observe(view)


class Observer:
    """Keeps a tally of one hand's betting, so that a long hand is not gone over again each turn."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self._size = observation_size(rules, seats)
        self._turns_kept = turns_kept(rules, seats)
        self._streets: dict[tuple[int, int], _Street] = {}  # by seat, and street from 0
        self.followed = 0

    def follow(self, moves: Iterable[Move]) -> None:
        for street, seat, action, chips in moves:
            tally = self._streets.get((seat, street - 3))
            if tally is None:
                tally = self._streets[seat, street - 3] = _Street()
            tally.chips += chips
            tally.wagers += action is Action.BET_RAISE or action is Action.DOUBLE_BET
            if len(tally.turns) < self._turns_kept:
                tally.turns.append(action + 1)
            self.followed += 1

    def observe(self, view: View) -> NDArray[np.float32]:
        observer, stacks, live, big_bet = view.seat, view.stacks, view.live, view.rules.big_bet
        seats = len(stacks)
        seventh = _SEATS + seats * _SEAT_SIZE
        position, turns = seventh + DECK, seventh + DECK + seats

        vector = np.zeros(self._size, np.float32)
        for card in known(down_cards(view.cards)):
            vector[_DOWN + card] = 1
        for card in known(view.cards[UP.stop :]):
            vector[seventh + card] = 1
        if view.community is not None:
            vector[_COMMUNITY + view.community] = 1
        vector[_STREET + view.street - 3] = 1
        vector[position + observer] = 1
        vector[_POT] = view.pot / big_bet
        vector[_TO_CALL] = view.to_call / big_bet

        for seat, board in enumerate(view.up_cards):
            block = _SEATS + (seat - observer) % seats * _SEAT_SIZE
            for nth, up_card in enumerate(board, 1):
                if up_card is not None:
                    vector[block + up_card] = nth
            vector[block + _IN_HAND] = seat in live
            vector[block + _TO_ACT] = seat == view.actor
            vector[block + _STACK] = stacks[seat] / big_bet
        for (seat, street), tally in self._streets.items():
            place = (seat - observer) % seats
            block = _SEATS + place * _SEAT_SIZE
            vector[block + _PUT_IN + street] = tally.chips / big_bet
            vector[block + _WAGERS + street] = tally.wagers
            first = turns + (place * _STREETS + street) * self._turns_kept
            for index, code in enumerate(tally.turns, first):
                vector[index] = code
        return vector


class _Street:
    """What one seat has done on one street."""

    def __init__(self) -> None:
        self.chips = self.wagers = 0
        self.turns: list[int] = []
