"""`Hand`, which deals its own cards, and `View`, which is what one seat may know of a hand.

The two share a module because each creates the other: `Hand.view` and `View.resample`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from .._util.seeds import Seed, seed_key
from ..cards import DECK, STREETS, Card, CardsLike, KnownCards, face_down, format_cards
from ..errors import TableError
from .betting import BET_RAISE, Action, Move
from .deck import CardSource, Deck, places_dealt, shuffled
from .events import Event, retell
from .machine import BaseHand
from .plain import view_as_dict
from .pots import called_chips
from .rules import Rules
from .seats import FixedCards, Names, parse_fixed
from .showdown import Showdown, Turns
from .state import Due, PublicState

_MOST_SHUFFLES = 20_000


class Hand(BaseHand):
    """One hand of stud. You supply the players' actions, and it deals and pays by itself.

    `stacks` gives the chips of each of two to eight seats, and `players` may give their names. A
    seat with 0 chips is empty: it is not dealt in, and its name may be None.

    `cards[seat]` fixes a seat's first cards, and `community` fixes the shared card, if one turns
    out to be needed. All other cards come from a shuffled deck. `seed` decides the shuffle, and is
    an int, a `random.Random` or a NumPy `Generator`.

    A hand knows every card, so give a player `view(seat)`, never the hand itself.

    >>> hand = Hand(Rules(), [100, 100], cards=["As2s3d", "KhKd9c"])
    >>> hand.act(Action.BRING_IN)
    >>> hand.actor, hand.to_call, hand.raise_to
    (1, 2, 10)
    >>> hand.act(Action.FOLD)
    >>> hand.payoffs
    (1, -1)
    """

    __slots__ = ("_deck",)

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int],
        seed: Seed = None,
        cards: FixedCards | CardSource | None = None,
        community: CardsLike | None = None,
        *,
        players: Iterable[str | None] | None = None,
    ) -> None:
        super().__init__(rules, stacks, players)
        if isinstance(cards, CardSource):  # a resampled or replayed hand brings its own deck
            self._deck = cards
        else:
            seats = len(self._stacks)
            fixed, shared = parse_fixed(cards, community, seats)
            self._deck = Deck(shuffled(seed_key(seed)), seats, fixed, shared)
        self._play_from(3)

    def view(self, seat: int | None) -> View:
        """Returns a `View` of all that `seat` may know now. With None, it is a spectator's."""
        return View(self, seat)

    def _deal(self, street: int) -> bool:
        if street == 7 and self._is_deck_short():
            self._community = self._deck.community(self._cards)
        else:
            self._deck.deal(self._cards, self._live, street)
        self._lay_out(street)
        return True

    def _show_down(self) -> Showdown | None:
        """Shows the hands in turn. A beaten one is mucked, unless an all-in ended betting early."""
        showdown = self._showdown_of(self._showdown)
        in_pots = called_chips(self.put_in)
        for seat in self._show_order():
            if seat not in showdown.cards:
                showdown.take_turn(seat, self._cards[seat], in_pots if self._round else None)
        return showdown


def deck_of(hand: Hand) -> Deck:
    """Returns the hand's deck, or raises `TableError` if it was replayed from a history."""
    if not isinstance(hand._deck, Deck):
        raise TableError(
            "a replayed hand has no deck, so it cannot be played on: "
            "use record.resume() or hand.view(seat).resample()"
        )
    return hand._deck


def deck_order(hand: Hand) -> list[Card]:
    """Returns the 52 cards in the order that makes a compiled hand deal the same as `hand`.

    A compiled hand has no fixed cards, so every card is put at the place that it is dealt from.
    """
    deck = deck_of(hand)
    if hand.street < STREETS[-1] and not hand.is_over:
        order: list[Card | None] = deck.set_aside_order()
    else:
        order = [None] * DECK
        places, shared = places_dealt(hand.cards, hand.live, hand.community is not None)
        cards = chain(*hand.cards, [hand.community])
        for place, card in zip(chain(*places, shared), cards, strict=False):
            order[place] = card
    rest = iter(sorted(set(range(DECK)) - set(order)))
    return [next(rest) if card is None else card for card in order]


class View(PublicState):
    """A snapshot of what one seat may know of a hand. It is immutable, comparable and hashable.

    `hand.view(seat)` returns one. Its attributes mean the same as the hand's, except that `cards`
    holds only this seat's cards. `hand.view(None)` is a spectator's view, which has no cards.

    >>> view = Hand(Rules(), [100, 100], cards=["As2s3d", "KhKd9c"]).view(1)
    >>> [format_cards(cards) for cards in view.known_cards]
    ['????3d', 'KhKd9c']
    >>> view.resample(seed=1).view(1) == view
    True
    """

    __slots__ = ("_cards", "_due", "_move_count", "_other_total", "_raise_to", "_seat", "_to_call")

    def __init__(self, hand: BaseHand, seat: int | None, due: Due | None = None) -> None:
        if seat is not None and (type(seat) is not int or not 0 <= seat < len(hand._cards)):
            seat = hand._seat(seat)
        self._seat, self._due = seat, due
        self._cards = () if seat is None else hand._cards[seat]
        # A bring-in and a double bet come last among the actions, and are never both legal.
        has_other = hand._legal and hand._legal[-1] > BET_RAISE
        self._other_total = hand.total_after(hand._legal[-1]) if has_other else None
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
        # The list is shared: copying it for each view would make a long raise war quadratic.
        self._moves = hand._moves
        self._move_count = len(hand._moves)

    @property
    def seat(self) -> int | None:
        """The seat whose view this is, or None for a spectator."""
        return self._seat

    @property
    def due(self) -> Due | None:
        """What a `LiveHand` was waiting for. It is always None in a view of a `Hand`."""
        return self._due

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
        """The actor's total on this street after BET_RAISE, or None if that action is illegal."""
        return self._raise_to

    def total_after(self, action: Action) -> int | None:
        """The same as on the hand: the actor's total on this street after a legal wager."""
        if action < BET_RAISE or action not in self._legal:
            return None
        return self._raise_to if action == BET_RAISE else self._other_total

    def to_dict(self) -> dict[str, Any]:
        """Returns plain data for `json.dumps`. Only the actor's own view lists the legal actions.

        >>> Hand(Rules(), [100, 100], cards=["As2s3d", "KhKd9c"]).view(1).to_dict()["known_cards"]
        ['????3d', 'KhKd9c']
        """
        return view_as_dict(self)

    @property
    def known_cards(self) -> tuple[KnownCards, ...]:
        """Every seat's cards in the order dealt, with None for each that this seat has not seen."""
        shown = dict(self._showdown)
        return tuple(shown.get(seat) or held for seat, held in enumerate(self._as_dealt()))

    @property
    def events(self) -> tuple[Event, ...]:
        """The events so far, with None in place of the other seats' down cards."""
        return tuple(retell(self, self._as_dealt()))

    def moves_since(self, count: int) -> tuple[Move, ...]:
        """Returns `moves[count:]`, without the cost of copying the earlier moves."""
        start, stop, _ = slice(count, None).indices(self._move_count)
        return tuple(self._moves[start:stop])

    def resample(self, seed: Seed = None, ranges: Mapping[int, Any] | None = None) -> Hand:
        """Returns a `Hand` that fits this view, with every card that the seat cannot see redealt.

        `ranges` maps an opponent's seat to the range that their cards are drawn from, as a `Range`
        or as text.
        """
        key = seed_key(seed)
        # The first shuffle always fits, unless the hand comes from a history that omits some up
        # cards. The redealt ones must then give the recorded order of play.
        for attempt in range(_MOST_SHUFFLES):
            shuffle = b"resample %d %b" % (attempt, key)
            cards = self.known_cards if ranges is None else self._dealt_from(ranges, shuffle)
            deck = Deck(shuffled(shuffle), len(cards), cards, self._community)
            if hand := self._played_with(deck):
                return hand
        raise TableError("no deal of the unknown up cards fits the order of play")

    def _played_with(self, deck: Deck) -> Hand | None:
        """Plays this view's moves with `deck`. Returns None if its cards make a move illegal."""
        rakes = self._settlement and [pot.rake for pot in self._settlement.pots]
        hand = rerun(self._rules, self._starting_stacks, self._players, deck, self._showdown, rakes)
        for _, seat, action, _ in self.moves:
            if hand._actor != seat or action not in hand._legal:
                return None
            hand.act(action)
        return hand if self._actor in (None, hand._actor) else None

    def _dealt_from(self, ranges: Mapping[int, Any], key: bytes) -> Sequence[KnownCards]:
        """Returns `known_cards`, with a holding drawn for each seat that has a range."""
        from ..drawing.seats import draw  # imported late, so that a Hand needs no NumPy

        drawn = draw(self.known_cards, self._community, ranges, self._rules.game, 1, key)
        return [
            tuple(None if card < 0 else card for card in row[: len(held)])
            for row, held in zip(drawn[0].tolist(), self.known_cards, strict=True)
        ]

    def _as_dealt(self) -> list[KnownCards]:
        cards = list(map(face_down, self._up_cards, self._card_counts))
        if self._seat is not None:
            cards[self._seat] = self._cards
        return cards

    def _values(self) -> dict[str, Any]:
        """Returns the fields that views are compared by. The players' names are not among them."""
        names = *PublicState.__slots__, *View.__slots__
        values = {name: getattr(self, name) for name in names}
        return values | {"_moves": self.moves, "_players": None}

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        return None, self._values() | {"_players": self._players}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and self._values() == other._values()

    def __hash__(self) -> int:
        return hash(tuple(self._values().values()))

    def __repr__(self) -> str:
        cards = " ".join(map(format_cards, self.known_cards))
        state = "over" if self.is_over else f"street {self._street}, actor {self._actor}"
        viewer = "a spectator" if self._seat is None else f"seat {self._seat}"
        return f"<View from {viewer} of {cards}, pot {self.pot}, {state}>"


def rerun(
    rules: Rules,
    stacks: Sequence[int],
    players: Names | None,
    deck: Deck,
    showdown: Turns,
    rakes: Sequence[int] | None,
) -> Hand:
    """Starts a hand again. If its showdown or its rakes are known, it will end with those."""
    if not showdown and not rakes:
        return Hand(rules, stacks, cards=deck, players=players)
    hand = object.__new__(_Rerun)  # it needs its ending first, as the antes alone may end a hand
    hand._turns, hand._rakes = showdown, rakes
    Hand.__init__(hand, rules, stacks, cards=deck, players=players)
    return hand


class _Rerun(Hand):
    """A hand that keeps a known showdown and rake, whatever the mucked cards are."""

    __slots__ = ("_rakes", "_turns")

    _rakes: Sequence[int] | None
    _turns: Turns

    def _show_down(self) -> Showdown | None:
        self._showdown = self._turns
        return super()._show_down()

    def _rake(self, pots: list[int]) -> Sequence[int]:
        return self._rakes or super()._rake(pots)


def checked_view(view: View, function: str) -> View:
    """Returns `view`, or raises `TypeError` if `function` was given anything else."""
    if not isinstance(view, View):
        raise TypeError(f"{function} takes a View, from hand.view(seat), not {view!r}")
    return view
