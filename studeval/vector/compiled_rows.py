"""A batch's rows as arrays that the C steps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._native import MOST_SEATS
from ..cards import DECK, MOST_CARDS, STREETS, Card, KnownCards
from ..table import Hand, View
from ..table.deck import Deck
from .betting_table import BettingTable
from .observation import layout

PLAY = np.dtype(_native.struct_layout("studeval_play"))


class CompiledRows:
    """They start over, with nothing dealt. Every array that is given out is a new one."""

    def __init__(self, table: BettingTable, stacks: tuple[int, ...], size: int, seed: int) -> None:
        self._table, self._stacks, self._seed = table, stacks, seed
        self._arrays = _native.PlayArrays(
            plays=np.zeros(size, PLAY),
            legal=np.zeros(size, np.uint8),
            deals=np.zeros(size, np.uint64),
            move_counts=np.zeros(size, np.uint16),
            moves=np.zeros((size, table._built.most_moves), np.uint8),
        )
        self._bind()

    def _bind(self) -> None:
        self._c = _native.Plays(self._table._built.struct, self._seed, self._arrays)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_c"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        # Arrays that came through shared memory may be read-only, or another process's too.
        self._arrays = _native.PlayArrays(*(np.require(a, None, ["W", "O"]) for a in self._arrays))
        self._bind()

    def deal(self) -> None:
        self._c.deal(None)

    def deal_around(self, view: View) -> None:
        """Deals every row what the view has seen and a shuffle of the rest, and plays its moves."""
        size, seen = len(self._arrays.plays), _seen_by_place(view)
        decks = np.empty((size, DECK), np.uint8)
        _native.shuffle_rows(self._seed, 0, 0, decks)
        is_unseen, is_free = np.ones((2, DECK), bool)
        is_unseen[list(seen.values())] = is_free[list(seen)] = False
        decks[:, is_free] = decks[is_unseen[decks]].reshape(size, DECK - len(seen))
        decks[:, list(seen)] = list(seen.values())
        self._c.deal(decks)
        for _, _, action, _ in view.moves:
            refused = self.act(np.full(size, action, np.int64))
            assert refused is None

    def act(self, actions: NDArray[np.int64]) -> int | None:
        row = self._c.act(actions)
        return row if row < len(actions) else None

    def hand(self, row: int) -> Hand:
        arrays, seats = self._arrays, self._table.seats
        order = arrays.plays[row]["cards"][:seats].T.ravel()[:DECK].tolist()
        hand = Hand._from_deck(self._table.rules, self._stacks, Deck(order, seats))
        for move in arrays.moves[row, : arrays.move_counts[row]].tolist():
            hand.act(move // MOST_SEATS)
        return hand

    def column(self, name: str) -> NDArray[Any]:
        column: NDArray[Any] = self._arrays.plays[name].astype(np.int64)
        return column

    def is_over(self) -> NDArray[np.bool_]:
        return ~np.array(self._arrays.legal, bool)

    def legal(self) -> NDArray[np.bool_]:
        legal = np.empty((len(self._arrays.plays), _native.ACTIONS), bool)
        self._c.legal(legal)
        return legal

    def live(self) -> NDArray[np.bool_]:
        bits = self._arrays.plays["live"][:, None]
        return np.unpackbits(bits, axis=1, count=self._table.seats, bitorder="little").view(bool)

    def put_in(self) -> NDArray[Any]:
        return np.array(self._arrays.plays["put_in"][:, : self._table.seats])

    def payoffs(self) -> NDArray[Any]:
        payoffs = np.empty((len(self._arrays.plays), self._table.seats), np.int64)
        self._c.pay(payoffs)
        return payoffs

    def cards(self) -> NDArray[np.int8]:
        plays, seats = self._arrays.plays, self._table.seats
        is_dealt = np.arange(MOST_CARDS, dtype=np.uint8) < plays["dealt"][:, :seats, None]
        return np.where(is_dealt, plays["cards"][:, :seats].view(np.int8), np.int8(-1))

    def observe(self, out: NDArray[np.float32]) -> None:
        rules = self._table.rules
        self._c.observe(layout(rules, self._table.seats), self._stacks, rules.big_bet, out)


def _seen_by_place(view: View) -> dict[int, int]:
    """Where in the deck each card that a view has seen was, found by dealing the places out."""
    cards = view.known_cards
    deck = Deck(range(DECK), len(cards))
    places: list[KnownCards] = [()] * len(cards)
    for street in range(STREETS.start, max(map(len, cards)) + 1):
        dealt_in = [s for s, held in enumerate(cards) if len(held) >= street or s in view.live]
        deck.deal(places, dealt_in, street)
    pairs: list[tuple[Any, Card | None]]
    pairs = [(deck.community(places), view.community)] if view.community is not None else []
    for seat_places, held in zip(places, cards, strict=True):
        pairs += zip(seat_places, held, strict=False)  # a LiveHand may still be owed cards
    return {place: card for place, card in pairs if card is not None}
