"""The state machine of one hand, from the antes to the payout."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from operator import itemgetter
from types import EllipsisType
from typing import Self

from .._util.checks import whole_number
from ..cards import DECK, STREETS, UP, KnownCards
from ..errors import IllegalActionError, TableError
from . import boards
from .betting import BET_RAISE, FOLD, Action, Move, Round
from .events import Event, retell
from .pots import house_rake, pay
from .rules import Rules, needs_community_card, rules_or_default
from .seats import chips_by_seat, names_by_seat
from .showdown import Showdown, Turn
from .state import PublicState

_UP_CARDS = itemgetter(UP)


class BaseHand(PublicState, ABC):
    """The base class of `Hand` and `LiveHand`. It runs the betting and pays the pots.

    A subclass decides where the cards come from (`_deal`), and who shows them (`_show_down`).
    """

    __slots__ = ("_cards", "_round")

    _live: list[int]
    _moves: list[Move]  # append-only, so that views can share it
    _stacks: list[int]

    def __init__(
        self, rules: Rules, stacks: Iterable[int], players: Iterable[str | None] | None
    ) -> None:
        # This only posts the antes. A subclass gets ready to deal, and then calls `_play_from(3)`.
        self._rules = rules = rules_or_default(rules)
        self._starting_stacks = stacks = tuple(chips_by_seat(stacks, "stacks", 0))
        seats, ante = len(stacks), rules.ante
        self._players = None if players is None else names_by_seat(players, stacks)
        self._stacks = [stack - ante if stack > ante else 0 for stack in stacks]
        self._cards: list[KnownCards] = [()] * seats
        self._live = [seat for seat in range(seats) if stacks[seat]]  # the other seats are empty
        if len(self._live) < 2:
            raise TableError(f"stacks: a hand needs 2 seats with chips, not {len(self._live)}")
        self._moves = []
        self._round: Round | None = None
        self._actor = self._community = self._settlement = None
        self._legal = self._showdown = ()

    @abstractmethod
    def _deal(self, street: int) -> bool:
        """Deals as many of the street's cards as are available. Returns whether all were dealt."""

    @abstractmethod
    def _show_down(self) -> Showdown | None:
        """Returns who showed and who mucked, or None if some seat has yet to do either."""

    def act(self, action: Action | int, seat: int | EllipsisType | None = ...) -> None:
        """Plays the actor's action. If you pass a `seat`, it must be the actor's.

        An illegal action raises `IllegalActionError`, and leaves the hand unchanged. So does the
        seat None, which is a spectator's.
        """
        if seat is not ... and (seat is None or self._seat(seat) != self._actor):
            who = "a spectator" if seat is None else f"seat {seat}"
            raise IllegalActionError(f"{who} cannot act: {self._waiting_for()}")
        if type(action) is not Action:
            if isinstance(action, str):
                raise IllegalActionError(f"pass an Action, such as Action.FOLD, not {action!r}")
            action = Action(whole_number(action, "an action", 0, max(Action), IllegalActionError))
        seat, betting = self._actor, self._round
        if seat is None or betting is None or action not in betting.legal:
            raise IllegalActionError(f"{action.name} is illegal: {self._why_not()}")
        self._moves.append((self._street, seat, action, betting.act(action)))
        if action is FOLD:
            self._live.remove(seat)
        self._actor, self._legal = betting.actor, betting.legal
        if betting.actor is None:
            self._play_from(self._street + 1)

    def copy(self) -> Self:
        """Returns an independent copy of the hand, which will be dealt the same cards."""
        twin = object.__new__(type(self))  # as `copy.copy` does: `__init__` would deal again
        for name, value in self.__getstate__()[1].items():  # type: ignore[index]
            setattr(twin, name, value)
        twin._stacks, twin._cards = self._stacks[:], self._cards[:]
        twin._live, twin._moves = self._live[:], self._moves[:]
        if self._round:
            twin._round = self._round.copy(twin._stacks)
            twin._bets = twin._round.bets
        return twin

    __copy__ = copy

    @property
    def cards(self) -> tuple[KnownCards, ...]:
        """Each seat's cards in the order dealt, with None for a card that is unknown."""
        return tuple(self._cards)

    @property
    def to_call(self) -> int:
        """The chips that the actor's CHECK_CALL adds: 0 for a check, and before the bring-in."""
        return self._round.to_call() if self._round else 0

    @property
    def raise_to(self) -> int | None:
        """The actor's total on this street after BET_RAISE, or None if that action is illegal."""
        return self.total_after(BET_RAISE)

    def total_after(self, action: Action) -> int | None:
        """Returns the actor's total on this street after a bring-in, bet or raise.

        Returns None if `action` is illegal, or is a fold, check or call.
        """
        seat, betting = self._actor, self._round
        if seat is None or betting is None or action < BET_RAISE or action not in betting.legal:
            return None
        return betting.total_after(seat, action if type(action) is Action else Action(action))

    @property
    def events(self) -> tuple[Event, ...]:
        """The events so far, down cards included. Their classes are in `studeval.table.events`."""
        return tuple(retell(self, self._cards))

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"street {self._street}, actor {self._actor}"
        table = f"{self._rules.game}, {len(self._stacks)} seats, pot {self.pot}"
        return f"<{type(self).__name__} of {table}, {state}>"

    def _play_from(self, first_street: int) -> None:
        """Advances the hand until a player must act, a card or a show is awaited, or it is paid."""
        stacks, live = self._stacks, self._live
        if len(live) == 1:  # the last player shows nothing
            self._pay(self._showdown_of([(live[0], None)]))
            return
        can_bet = 0 not in stacks or sum(1 for seat in live if stacks[seat]) > 1
        for street in range(first_street, STREETS.stop):
            if not self._deal(street):
                return
            if can_bet:
                self._open_betting()
                return
        if showdown := self._show_down():
            self._showdown = tuple(showdown.cards.items())
            self._pay(showdown)

    def _is_deck_short(self) -> bool:
        """Returns whether the deck is so short that seventh street is one community card."""
        # A LiveHand may have been dealt some seventh cards already, so those are added back.
        undealt = DECK - sum(self._card_counts) + self._card_counts.count(7)
        return needs_community_card(undealt, len(self._live), self._rules)

    def _lay_out(self, street: int) -> None:
        """Moves to `street`: clears the bets, and updates the up cards from those dealt so far."""
        self._street, self._round = street, None
        self._bets = [0] * len(self._cards)
        self._card_counts = tuple(map(len, self._cards))
        self._up_cards = tuple(map(_UP_CARDS, self._cards))

    def _opener(self) -> int | None:
        """Returns the seat that opens this street, or None if a replayed hand does not know it."""
        return boards.opener(self._rules, self._street, self._up_cards, self._live)

    def _open_betting(self) -> None:
        rules, live, opener = self._rules, self._live, self._opener()
        if opener is None:
            return
        pairs: tuple[int, ...] = ()
        if rules.allows_double(self._street):
            pairs = tuple(seat for seat in live if boards.may_be_pair(self._up_cards[seat]))
        order = boards.clockwise(live, opener)
        self._round = betting = Round(rules, self._street, self._stacks, order, pairs)
        self._actor, self._legal, self._bets = betting.actor, betting.legal, betting.bets

    def _show_order(self) -> list[int]:
        betting = self._round
        if betting is None:  # an all-in ended the betting before seventh street
            first = self._opener()
        elif self._rules.show_first == "bettor" and betting.bettor is not None:
            first = betting.bettor
        else:
            first = betting.opener
        assert first is not None
        return boards.clockwise(self._live, first)

    def _rake(self, pots: list[int]) -> Sequence[int]:
        return house_rake(self._rules, pots)

    def _showdown_of(self, turns: Iterable[Turn]) -> Showdown:
        return Showdown(turns, self._community, self._rules.game)

    def _pay(self, showdown: Showdown) -> None:
        self._settlement = pay(self._rules, self.put_in, showdown, self._rake)
        for seat, chips in enumerate(self._settlement.payouts):
            self._stacks[seat] += chips

    def _seat(self, seat: int) -> int:
        return whole_number(seat, "seat", 0, len(self._cards) - 1, TableError)

    def _waiting_for(self) -> str:
        return "the hand is over" if self._actor is None else f"seat {self._actor} is to act"

    def _why_not(self) -> str:
        """Explains why an action is illegal now."""
        if self._actor is None:
            return self._waiting_for()
        legal = ", ".join(action.name for action in self._legal)
        return f"the legal actions for seat {self._actor} are {legal}"
