"""A batch's rows as `Hand`s, for what the betting table cannot hold. The cards are the same."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._seeds import seed_number
from ..cards import DECK, MOST_CARDS
from ..table import Action, Hand, Rules, View
from ..table.deck import Deck
from .observation import observe


class HandRows:
    def __init__(self, rules: Rules, stacks: tuple[int, ...], size: int, seed: int) -> None:
        self._rules, self._stacks, self._seed = rules, stacks, seed
        self._deals = [0] * size
        self._hands: list[Hand] = []
        self._chips = np.int64 if sum(stacks) <= np.iinfo(np.int64).max else object

    def __deepcopy__(self, memo: object) -> "HandRows":
        twin = HandRows(self._rules, self._stacks, 0, self._seed)
        twin._deals, twin._hands = self._deals[:], [hand.copy() for hand in self._hands]
        return twin

    def deal(self) -> None:
        if not self._hands:
            self._hands = list(map(self._next_hand, range(len(self._deals))))
            return
        for row, hand in enumerate(self._hands):
            if hand.is_over:
                self._hands[row] = self._next_hand(row)

    def deal_around(self, view: View) -> None:
        rows = range(len(self._deals))
        self._hands = [view.resample(seed_number(b"%x row %d" % (self._seed, row))) for row in rows]
        self._deals = [1] * len(rows)

    def _next_hand(self, row: int) -> Hand:
        order = bytearray(DECK)
        _native.shuffle_rows(self._seed, row, self._deals[row], order)
        self._deals[row] += 1
        return Hand._from_deck(self._rules, self._stacks, Deck(order, len(self._stacks)))

    def act(self, actions: NDArray[np.int64]) -> int | None:
        turns = list(zip(self._hands, actions.tolist(), strict=True))
        for row, (hand, action) in enumerate(turns):
            if not hand.is_over and action not in hand.legal_actions():
                return row
        for hand, action in turns:
            if not hand.is_over:
                hand.act(action)
        return None

    def hand(self, row: int) -> Hand:
        return self._hands[row].copy()

    def column(self, name: str) -> NDArray[Any]:
        values = (getattr(hand, name) for hand in self._hands)
        kind = self._chips if name in ("pot", "to_call") else np.int64
        return np.array([-1 if value is None else value for value in values], kind)

    def is_over(self) -> NDArray[np.bool_]:
        return np.array([hand.is_over for hand in self._hands], bool)

    def legal(self) -> NDArray[np.bool_]:
        return self._flags((hand.legal_actions() for hand in self._hands), len(Action))

    def live(self) -> NDArray[np.bool_]:
        return self._flags((hand.live for hand in self._hands), len(self._stacks))

    def put_in(self) -> NDArray[Any]:
        return self._by_seat([hand.put_in for hand in self._hands])

    def payoffs(self) -> NDArray[Any]:
        return self._by_seat([hand.payoffs or (0,) * len(self._stacks) for hand in self._hands])

    def cards(self) -> NDArray[np.int8]:
        held = [cards for hand in self._hands for cards in hand.cards]
        padded = [cards + (-1,) * (MOST_CARDS - len(cards)) for cards in held]
        return np.array(padded, np.int8).reshape(-1, len(self._stacks), MOST_CARDS)

    def observe(self, out: NDArray[np.float32]) -> None:
        for row, hand in enumerate(self._hands):
            out[row] = 0 if hand.actor is None else observe(hand.view(hand.actor))

    def _by_seat(self, chips: list[tuple[int, ...]]) -> NDArray[Any]:
        return np.array(chips, self._chips).reshape(-1, len(self._stacks))

    @staticmethod
    def _flags(rows: Iterable[tuple[int, ...]], width: int) -> NDArray[np.bool_]:
        flags = [index in chosen for chosen in rows for index in range(width)]
        return np.array(flags, bool).reshape(-1, width)
