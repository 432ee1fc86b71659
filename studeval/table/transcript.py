"""`Transcript`: all that it takes to play a hand again. Stored hands are rebuilt from one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import NamedTuple, TypeVar

from ..cards import MOST_CARDS, MOST_SEATS, STREETS, Card, KnownCards
from ..errors import IllegalActionError, TableError
from .betting import Move
from .boards import clockwise
from .deck import Deck, DeckParts
from .hand import Hand, deck_of, rerun
from .live import LiveHand
from .machine import BaseHand
from .rules import Rules
from .seats import Names

Item = TypeVar("Item")


class Transcript(NamedTuple):
    """How a hand began and all that has been done in it. A `LiveHand` has no `deck`."""

    rules: Rules
    players: Names | None
    starting_stacks: Sequence[int]
    deck: DeckParts | None
    cards: Sequence[KnownCards]
    community: Card | None
    moves: Sequence[Move]
    showdown: Sequence[tuple[int, bool]]  # each seat in turn, and whether it showed
    rakes: Sequence[int] | None  # by pot, once it is paid. A history's may not follow the rules.

    @classmethod
    def from_hand(cls, hand: BaseHand, deck: Deck | None = None) -> Transcript:
        """Returns the transcript of a hand that is to go on with `deck`, or else as a LiveHand."""
        return cls(
            hand.rules,
            hand.players,
            hand.starting_stacks,
            None if deck is None else deck.parts(),
            hand.cards,
            hand.community,
            hand.moves,
            [(seat, cards is not None) for seat, cards in hand.showdown],
            hand.settlement and [pot.rake for pot in hand.settlement.pots],
        )

    def play(self) -> Hand | LiveHand:
        """Returns the hand. Raises `IllegalActionError` if anything in it is out of turn."""
        if self.deck is None:
            return self._play_live()
        return self._play_with(Deck.from_parts(self.deck))

    def _play_with(self, deck: Deck) -> Hand:
        turns = tuple((seat, self.cards[seat] if shows else None) for seat, shows in self.showdown)
        hand = rerun(self.rules, self.starting_stacks, self.players, deck, turns, self.rakes)
        for _, seat, action, _ in self.moves:
            hand.act(action, seat)
        return hand

    def _play_live(self) -> LiveHand:
        hand = LiveHand(self.rules, self.starting_stacks, self.players)
        for street in STREETS:
            for seat, cards in enumerate(self.cards):
                if len(cards) >= street:
                    hand.deal(seat, cards[len(hand.cards[seat]) : street])
            if street == STREETS[-1] and self.community is not None:
                hand.deal_community(self.community)
            for _, seat, action, _ in (move for move in self.moves if move[0] == street):
                hand.act(action, seat)
        turns = dict(self.showdown)  # a history may list them in an order of its own
        while (due := hand.due) and due.kind == "show" and due.seat in turns:
            (hand.show if turns.pop(due.seat) else hand.muck)(due.seat)
        if turns:
            raise IllegalActionError(f"seat {min(turns)} shows or mucks out of turn")
        return hand

    def reseated(self, new_seats: Mapping[int, int]) -> Transcript:
        """Returns the transcript with each seat that was dealt in moved to `new_seats[seat]`."""
        old_seats = {new: old for old, new in new_seats.items()}
        seats = range(max(old_seats) + 1)

        def moved(items: Sequence[Item], empty: Item) -> tuple[Item, ...]:
            return tuple(items[old_seats[seat]] if seat in old_seats else empty for seat in seats)

        deck, no_cards = self.deck, (None,) * MOST_CARDS
        return self._replace(
            players=self.players and moved(self.players, None),
            starting_stacks=moved(self.starting_stacks, 0),
            deck=deck and deck._replace(set_aside=moved(deck.set_aside, no_cards)),
            cards=moved(self.cards, ()),
            moves=[(at, new_seats[seat], action, chips) for at, seat, action, chips in self.moves],
            showdown=[(new_seats[seat], shows) for seat, shows in self.showdown],
        )


def transcript_of(hand: Hand | LiveHand) -> Transcript:
    """Returns the transcript of a hand that can be played on, or raises `TableError`."""
    return Transcript.from_hand(hand, deck_of(hand) if isinstance(hand, Hand) else None)


def at_seats(hand: Hand | LiveHand, new_seats: Mapping[int, int]) -> Hand | LiveHand:
    """Returns the hand, or a copy if any seat differs from `new_seats[seat]`.

    The seats must keep their clockwise order. One that `new_seats` leaves out has folded, and gets
    any empty place between its neighbours.
    """
    transcript = transcript_of(hand)
    if all(old == new for old, new in new_seats.items()):
        return hand
    gone = [
        seat for seat, stack in enumerate(hand.starting_stacks) if stack and seat not in new_seats
    ]
    empty = [seat for seat in range(MOST_SEATS) if seat not in new_seats.values()]
    for places in permutations(empty, len(gone)):
        seats = {**new_seats, **dict(zip(gone, places, strict=True))}
        if not _is_clockwise([seats[old] for old in sorted(seats)]):
            continue
        with suppress(IllegalActionError):  # a new lowest seat can break a tie another way
            moved = transcript.reseated(seats).play()
            if all(_standing(hand, old) == _standing(moved, new) for old, new in seats.items()):
                return moved
    order = ", ".join(repr(name) for name in hand.players or () if name)
    raise TableError(
        f"the hand's order of play does not fit these seats: seat {order} in that order, "
        "and leave an empty seat for any who have left"
    )


def _is_clockwise(seats: list[int]) -> bool:
    return seats == clockwise(sorted(seats), seats[0])


def _standing(hand: BaseHand, seat: int) -> object:
    return hand.cards[seat], hand.stacks[seat], hand.actor == seat
