"""A view as a vector for learning. docs/embedding.md has the layout as a table."""

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK
from ..table import Action, View

_DOWN, _COMMUNITY, _STREET = 0, DECK, 2 * DECK
_POT, _TO_CALL, _SEATS = _STREET + 5, _STREET + 6, _STREET + 7
# Within each seat's block, after its up cards:
_IN_HAND, _TO_ACT, _STACK, _PUT_IN, _WAGERS = DECK, DECK + 1, DECK + 2, DECK + 3, DECK + 8
_SEAT_SIZE = DECK + 13


def size(seats: int) -> int:
    return _SEATS + seats * _SEAT_SIZE


def observe(view: View) -> NDArray[np.float32]:
    """Chips are in big bets. Seats go clockwise, starting with the observer's."""
    seats, big_bet = len(view.stacks), view.rules.big_bet
    vector = np.zeros(size(seats), np.float32)
    for card in (*view.cards[:2], *view.cards[6:]):
        if card is not None:
            vector[_DOWN + card] = 1
    if view.community is not None:
        vector[_COMMUNITY + view.community] = 1
    vector[_STREET + view.street - 3] = 1
    vector[_POT] = view.pot / big_bet
    vector[_TO_CALL] = view.to_call / big_bet

    blocks = [_SEATS + (seat - view.seat) % seats * _SEAT_SIZE for seat in range(seats)]
    for seat, block in enumerate(blocks):
        for nth, card in enumerate(view.up_cards[seat], 1):
            if card is not None:
                vector[block + card] = nth
        vector[block + _IN_HAND] = seat in view.live
        vector[block + _TO_ACT] = seat == view.actor
        vector[block + _STACK] = view.stacks[seat] / big_bet
    for street, seat, action, chips in view.moves:
        if chips:
            vector[blocks[seat] + _PUT_IN + street - 3] += chips / big_bet
            vector[blocks[seat] + _WAGERS + street - 3] += action in (
                Action.BET_RAISE,
                Action.DOUBLE_BET,
            )
    return vector
