"""A hand as one seat sees it."""

from typing import Any

from .._checks import whole_number
from ..cards import KnownCards, face_down, format_cards
from ..errors import TableError
from .betting import Action, Move
from .events import Event, retell
from .machine import BaseHand
from .state import PublicState


class BaseView(PublicState):
    """All of `View` but `resample`, which makes a `Hand` and so stands beside that."""

    __slots__ = ("_cards", "_move_count", "_raise_to", "_seat", "_to_call")

    def __init__(self, hand: BaseHand, seat: int) -> None:
        if type(seat) is not int or not 0 <= seat < len(hand._cards):
            seat = whole_number(seat, "seat", 0, len(hand._cards) - 1, TableError)
        self._seat = seat
        self._cards = hand._cards[seat]
        self._to_call = hand.to_call
        self._raise_to = hand.raise_to
        self._actor = hand._actor
        self._bets = tuple(hand._bets)
        self._card_counts = hand._card_counts
        self._community = hand._community
        self._legal = hand._legal
        self._live = tuple(hand._live)
        self._players = hand._players
        self._rules = hand._rules
        self._settlement = hand._settlement
        self._showdown = hand._showdown
        self._stacks = tuple(hand._stacks)
        self._starting_stacks = hand._starting_stacks
        self._street = hand._street
        self._up_cards = hand._up_cards
        # To copy the moves for every view would make a long raise war quadratic.
        self._moves = hand._moves
        self._move_count = len(hand._moves)

    @property
    def seat(self) -> int:
        """Whose view it is."""
        return self._seat

    @property
    def cards(self) -> KnownCards:
        """This seat's own cards, in the order dealt."""
        return self._cards

    @property
    def legal(self) -> tuple[Action, ...]:
        """The same as `legal_actions()`."""
        return self._legal

    @property
    def to_call(self) -> int:
        """The chips that the actor's CHECK_CALL adds."""
        return self._to_call

    @property
    def raise_to(self) -> int | None:
        """The actor's street total after BET_RAISE. None if that is illegal."""
        return self._raise_to

    @property
    def known_cards(self) -> tuple[KnownCards, ...]:
        """Every seat's cards in the order dealt, with None for each that this seat has not seen."""
        shown = dict(self._showdown)
        return tuple(shown.get(seat) or held for seat, held in enumerate(self._as_dealt()))

    @property
    def events(self) -> tuple[Event, ...]:
        """All that has happened, with None for the other seats' down cards."""
        return tuple(retell(self, self._as_dealt()))

    def moves_since(self, count: int) -> tuple[Move, ...]:
        """`moves[count:]`, in a time that does not grow with the moves before them."""
        return tuple(self._moves[slice(*slice(count, None).indices(self._move_count))])

    def _as_dealt(self) -> list[KnownCards]:
        cards = list(map(face_down, self._up_cards, self._card_counts))
        cards[self._seat] = self._cards
        return cards

    def _values(self) -> dict[str, Any]:
        names = *PublicState.__slots__, *BaseView.__slots__
        values = {name: getattr(self, name) for name in names}
        return values | {"_moves": self.moves, "_players": None}  # names change nothing in play

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, self._values() | {"_players": self._players}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, BaseView) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(tuple(self._values().values()))

    def __repr__(self) -> str:
        cards = " ".join(map(format_cards, self.known_cards))
        state = "over" if self.is_over else f"street {self._street}, actor {self._actor}"
        return f"<View from seat {self._seat} of {cards}, pot {self.pot}, {state}>"
