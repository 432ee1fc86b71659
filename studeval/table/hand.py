"""A hand that deals by itself, and a view of one. Each can make the other."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

from .._seeds import Seed, seed_key
from ..cards import DECK, STREETS, Card, CardsLike, KnownCards
from ..errors import TableError
from .deck import Deck, places_dealt, shuffled
from .machine import BaseHand
from .pots import called_chips
from .rules import Rules
from .seats import FixedCards, parse_fixed
from .showdown import Showdown
from .view import BaseView

_MOST_SHUFFLES = 20_000


class Hand(BaseHand):
    """Deals, moves from street to street and pays by itself: the caller only acts.

    `cards[seat]` fixes a seat's first cards, and `community` the shared card should one be needed.
    The shuffle that `seed` gives supplies the rest. A hand knows every card, so give a player
    `view(seat)`, never the hand.

    `stacks` has the chips of each of two to eight seats, and `players` may name them. A seat with 0
    chips is empty, and is not dealt in. `seed` is an int, a `random.Random` or a NumPy `Generator`.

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
        cards: FixedCards | None = None,
        community: CardsLike | None = None,
        *,
        players: Iterable[str] | None = None,
    ) -> None:
        super().__init__(rules, stacks, players)
        seats = len(self._stacks)
        fixed, shared = parse_fixed(cards, community, seats)
        self._deck = Deck(shuffled(seed_key(seed)), seats, fixed, shared)
        self._play_from(3)

    @classmethod
    def _from_deck(cls, rules: Rules, stacks: Iterable[int], deck: Deck) -> Self:
        hand = cls.__new__(cls)
        BaseHand.__init__(hand, rules, stacks, None)
        hand._deck = deck
        hand._play_from(3)
        return hand

    def view(self, seat: int) -> "View":
        """All that a seat may know now, and nothing else."""
        return View(self, seat)

    def _deal(self, street: int) -> bool:
        if street == 7 and self._is_deck_short():
            self._community = self._deck.community(self._cards)
        else:
            self._deck.deal(self._cards, self._live, street)
        self._lay_out(street)
        return True

    def _show_down(self) -> Showdown | None:
        """A beaten hand is mucked, unless an all-in ended the betting early."""
        showdown = self._showdown_of(self._showdown)
        in_pots = called_chips(self.put_in)
        for seat in self._show_order():
            if seat not in showdown.cards:
                showdown.take_turn(seat, self._cards[seat], in_pots if self._round else None)
        return showdown


def deck_order(hand: Hand) -> list[Card]:
    """A deck that deals the hand's cards so far, and the same cards to come, with none fixed."""
    deck = getattr(hand, "_deck", None)
    if deck is None:
        raise TableError("a replayed hand has no deck: use hand.view(seat).resample()")
    if hand.street < STREETS[-1] and not hand.is_over:
        order: list[Card | None] = deck.set_aside_order()
    else:
        order = [None] * DECK
        places, shared = places_dealt(hand.cards, hand.live, hand.community is not None)
        for place, card in zip(
            chain(*places, shared), chain(*hand.cards, [hand.community]), strict=False
        ):
            order[place] = card
    rest = iter(sorted(set(range(DECK)) - set(order)))
    return [next(rest) if card is None else card for card in order]


class View(BaseView):
    """What one seat may know of a hand at one moment: an immutable value that compares and hashes.

    It comes from `hand.view(seat)`, and its names mean what they do on the hand.

    >>> view = Hand(Rules(), [100, 100], cards=["As2s3d", "KhKd9c"]).view(1)
    >>> [format_cards(cards) for cards in view.known_cards]
    ['????3d', 'KhKd9c']
    >>> view.resample(seed=1).view(1) == view
    True
    """

    __slots__ = ()

    def resample(self, seed: Seed = None, ranges: Mapping[int, Any] | None = None) -> Hand:
        """A whole hand that fits this view, with all that the seat cannot see dealt afresh.

        `ranges` gives, by seat, the range or its text that an opponent's cards are drawn from.
        """
        key = seed_key(seed)
        # The first shuffle fits, unless a record left out up cards that decide the order of play.
        for attempt in range(_MOST_SHUFFLES):
            shuffle = b"resample %d %b" % (attempt, key)
            cards = self.known_cards if ranges is None else self._dealt_from(ranges, shuffle)
            if hand := self._replayed_on(
                Deck(shuffled(shuffle), len(cards), cards, self._community)
            ):
                return hand
        raise TableError("no deal of the unknown up cards fits the order of play")

    def _dealt_from(self, ranges: Mapping[int, Any], key: bytes) -> Sequence[KnownCards]:
        from ..ranges.drawing import draw  # it needs NumPy, which a plain hand does not load

        drawn = draw(self.known_cards, self._community, ranges, self._rules.game, 1, key)
        return [
            tuple(None if card < 0 else card for card in row[: len(held)])
            for row, held in zip(drawn[0].tolist(), self.known_cards, strict=True)
        ]

    def _replayed_on(self, deck: Deck) -> Hand | None:
        if self._showdown or self._settlement:
            hand: Hand = _Rerun(self, deck)
        else:
            hand = Hand._from_deck(self._rules, self._starting_stacks, deck)
        hand._players = self._players
        for _, seat, action, _ in self.moves:
            if hand._actor != seat or action not in hand._legal:
                return None
            hand.act(action)
        return hand if self._actor in (None, hand._actor) else None


class _Rerun(Hand):
    """Ends as a view saw it end, whatever the cards that were mucked are taken to be."""

    __slots__ = ("_view",)

    def __init__(self, view: View, deck: Deck) -> None:
        BaseHand.__init__(self, view.rules, view.starting_stacks, None)
        self._view, self._deck = view, deck
        self._play_from(3)

    def _show_down(self) -> Showdown | None:
        self._showdown = self._view.showdown
        return super()._show_down()

    def _rake(self, pots: list[int]) -> Sequence[int]:
        paid = self._view.settlement
        return [pot.rake for pot in paid.pots] if paid else super()._rake(pots)
