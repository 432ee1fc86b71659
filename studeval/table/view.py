"""A hand as one seat sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from .._seeds import Seed, seed_key
from ..cards import Card, KnownCards
from ..errors import TableError
from .betting import Action
from .dealer import ShuffledDealer
from .events import Event, Move, retell
from .pots import Settlement
from .rules import Rules
from .showdown import Score

if TYPE_CHECKING:
    from .hand import Hand

_MOST_SHUFFLES = 20_000


class View(NamedTuple):
    """What a seat may know and nothing else. Names mean what they do on `Hand`."""

    seat: int
    rules: Rules
    cards: KnownCards  # this seat's, in the order dealt
    up_cards: tuple[KnownCards, ...]  # every seat's, folded or not
    community: Card | None
    street: int
    actor: int | None
    legal: tuple[Action, ...]
    to_call: int
    raise_to: int | None
    pot: int
    live: tuple[int, ...]
    starting_stacks: tuple[int, ...]
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    moves: tuple[Move, ...]
    showdown: tuple[tuple[int, KnownCards | None], ...]
    settlement: Settlement | None
    payoffs: tuple[int, ...] | None

    @property
    def is_over(self) -> bool:
        return self.settlement is not None

    def legal_actions(self) -> tuple[Action, ...]:
        return self.legal

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(retell(self, self._as_dealt()))

    def resample(self, seed: Seed = None) -> Hand:
        """A whole hand that fits this view, with all that the seat cannot see dealt afresh."""
        from .hand import Hand

        seen = self._as_dealt()
        for seat, shown in self.showdown:
            seen[seat] = shown or seen[seat]
        key = seed_key(seed)
        # The first shuffle fits, unless a record left out up cards that decide the order of play.
        for attempt in range(_MOST_SHUFFLES):
            dealer = _Rerun(self, b"resample %d %b" % (attempt, key), seen)
            hand = Hand(self.rules, self.starting_stacks, dealer=dealer)
            for _, seat, action, _ in self.moves:
                if hand.actor != seat or action not in hand.legal_actions():
                    break
                hand.act(action)
            else:
                if self.actor in (None, hand.actor):
                    return hand
        raise TableError("no deal of the unknown up cards fits the order of play")

    def _as_dealt(self) -> list[KnownCards]:
        """Each seat's cards, with None for those that this seat did not see."""
        seventh = set(self.live) | {seat for street, seat, _, _ in self.moves if street == 7}
        if self.street < 7 or self.community is not None:
            seventh.clear()
        cards = [
            (None, None, *up, None) if seat in seventh else (None, None, *up) if up else ()
            for seat, up in enumerate(self.up_cards)
        ]
        cards[self.seat] = self.cards
        return cards


class _Rerun(ShuffledDealer):
    """Deals what a view has seen. If the hand is over, it ends as it did."""

    __slots__ = ("_view",)

    def __init__(self, view: View, key: bytes, seen: Sequence[KnownCards]) -> None:
        super().__init__(key, len(seen), seen, view.community)
        self._view = view

    def showdown(self, hand: Hand, scores: Mapping[int, Score]) -> Sequence[tuple[int, bool]]:
        turns = [(seat, shown is not None) for seat, shown in self._view.showdown]
        return turns or super().showdown(hand, scores)

    def rake(self, hand: Hand, pots: list[int]) -> Sequence[int]:
        paid = self._view.settlement
        return [pot.rake for pot in paid.pots] if paid else super().rake(hand, pots)
