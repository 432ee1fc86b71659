"""The part of a hand that everybody at the table can see."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import sub
from typing import Literal

from ..cards import Card, KnownCards
from .betting import BRING_IN, CHECK_CALL, FOLD, Action, Move
from .pots import Settlement
from .rules import Rules
from .seats import Names
from .showdown import Turns


@dataclass(frozen=True, slots=True)
class Due:
    """What a `LiveHand` waits for: a seat's cards, the community card, or a show or muck.

    - `kind`: "cards", "community" or "show".
    - `seat`: the seat that is due, or None for the community card.
    """

    kind: Literal["cards", "community", "show"]
    seat: int | None

    def __str__(self) -> str:
        return {
            "cards": f"seat {self.seat} is due cards",
            "community": "the community card is due",
            "show": f"seat {self.seat} is due to show or muck",
        }[self.kind]


class PublicState:
    """The base class of hands and views: read-only properties for all that is public."""

    __slots__ = (
        "_actor",
        "_bets",
        "_card_counts",
        "_community",
        "_legal",
        "_live",
        "_moves",
        "_players",
        "_rules",
        "_settlement",
        "_showdown",
        "_stacks",
        "_starting_stacks",
        "_street",
        "_up_cards",
    )

    _actor: int | None
    _bets: Sequence[int]
    _card_counts: tuple[int, ...]
    _community: Card | None
    _legal: tuple[Action, ...]
    _live: Sequence[int]
    _moves: Sequence[Move]
    _players: Names | None
    _rules: Rules
    _settlement: Settlement | None
    _showdown: Turns
    _stacks: Sequence[int]
    _starting_stacks: tuple[int, ...]
    _street: int
    _up_cards: tuple[KnownCards, ...]

    @property
    def rules(self) -> Rules:
        """The stakes and the house rules."""
        return self._rules

    @property
    def players(self) -> Names | None:
        """Each seat's name, if they were given. A `Table` gives None for an empty seat."""
        return self._players

    @property
    def street(self) -> int:
        """The current street, from 3 to 7. It is the number of cards that each player has."""
        return self._street

    @property
    def actor(self) -> int | None:
        """The seat whose turn it is to act, or None if it is nobody's turn."""
        return self._actor

    def legal_actions(self) -> tuple[Action, ...]:
        """Returns the actor's legal actions in ascending order, or `()` if there is no actor."""
        return self._legal

    @property
    def to_call(self) -> int:
        """The chips that the actor's CHECK_CALL adds."""
        raise NotImplementedError

    @property
    def default_action(self) -> Action | None:
        """The action for a player who does not answer, or None if there is no actor.

        It is a check if that is free, or else the bring-in if that is due, or else a fold.
        """
        if self._actor is None:
            return None
        if BRING_IN in self._legal:
            return BRING_IN
        return FOLD if self.to_call else CHECK_CALL

    @property
    def is_over(self) -> bool:
        """Whether the pots have been paid. It is true at once if the antes leave nobody to bet."""
        return self._settlement is not None

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that were dealt in and have not folded."""
        return tuple(self._live)

    @property
    def up_cards(self) -> tuple[KnownCards, ...]:
        """Each seat's face-up cards in the order dealt, folded or not."""
        return self._up_cards

    @property
    def community(self) -> Card | None:
        """The card that all share on seventh street if the deck runs short."""
        return self._community

    @property
    def starting_stacks(self) -> tuple[int, ...]:
        """Each seat's chips before the antes."""
        return self._starting_stacks

    @property
    def stacks(self) -> tuple[int, ...]:
        """The chips that each seat has left. Once the hand is over, they include its winnings."""
        return tuple(self._stacks)

    @property
    def bets(self) -> tuple[int, ...]:
        """The chips that each seat has put in on this street."""
        return tuple(self._bets)

    @property
    def put_in(self) -> tuple[int, ...]:
        """Each seat's chips put in during the whole hand, with its ante and any uncalled bet."""
        paid = self._settlement
        behind = map(sub, self._stacks, paid.payouts) if paid else self._stacks
        return tuple(map(sub, self._starting_stacks, behind))

    @property
    def pot(self) -> int:
        """The total of all chips put in so far. It is not reset when the hand ends."""
        return sum(self.put_in)

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every action so far, as (street, seat, action, chips put in)."""
        return self.moves_since(0)

    def moves_since(self, count: int) -> tuple[Move, ...]:
        """Returns `moves[count:]`, without the cost of copying the earlier moves."""
        return tuple(self._moves[count:])

    @property
    def showdown(self) -> Turns:
        """(seat, cards) in the order of showing, with None for the cards of a seat that mucked."""
        return self._showdown

    @property
    def settlement(self) -> Settlement | None:
        """The pots and who won them, or None until the hand is over."""
        return self._settlement

    @property
    def payoffs(self) -> tuple[int, ...] | None:
        """Each seat's net win or loss in chips, or None until the hand is over."""
        return tuple(map(sub, self._stacks, self._starting_stacks)) if self._settlement else None
