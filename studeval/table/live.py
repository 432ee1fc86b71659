"""`LiveHand`: a hand whose cards are supplied by the caller."""

from collections.abc import Iterable

from .._util.checks import errors_about
from ..cards import (
    CardsLike,
    KnownCards,
    KnownCardsLike,
    check_distinct,
    down_cards,
    format_cards,
    is_up,
    known,
    parse_card,
    parse_dealt,
)
from ..errors import CardError, IllegalActionError
from .hand import View
from .machine import BaseHand
from .rules import Rules
from .seats import holders
from .showdown import Showdown
from .state import Due


class LiveHand(BaseHand):
    """A hand whose cards you supply, from your own deck or from a game that you are following.

    It starts with the antes posted and nothing dealt, and never invents a card or a result. When it
    needs cards, or a show or muck, `due` says so and `actor` is None. A call that raises an error
    leaves the hand unchanged.

    >>> hand = LiveHand(Rules(), [100, 100])
    >>> hand.deal(0, "As 2s 3d")
    >>> hand.due
    Due(kind='cards', seat=1)
    >>> hand.deal(1, "?? ?? 9c")
    >>> hand.due, hand.actor
    (None, 0)
    """

    __slots__ = ()

    def __init__(
        self, rules: Rules, stacks: Iterable[int], players: Iterable[str | None] | None = None
    ) -> None:
        super().__init__(rules, stacks, players)
        self._play_from(3)

    @property
    def due(self) -> Due | None:
        """What the hand is waiting for, or None if a player is to act or the hand is over."""
        if self._actor is not None or self.is_over:
            return None
        if waiting := self._waiting():
            if self._street == 7 and self._is_deck_short():
                return Due("community", None)
            return Due("cards", waiting[0])
        return Due("show", self._show_order()[len(self._showdown)])

    def deal(self, seat: int, cards: KnownCardsLike) -> None:
        """Deals a seat its cards for this street: three on third street, and one on each later one.

        Pass None, or `??` in text, for a down card that was not seen. Within a street, you can deal
        to the seats in any order.
        """
        seat, due = self._seat(seat), self.due
        if not due or due.kind != "cards" or seat not in self._waiting():
            raise self._refusal(f"deal to seat {seat}")
        held = self._cards[seat]
        with errors_about(f"seat {seat}"):
            new = parse_dealt(cards)
            if len(held + new) != self._street:
                count = self._street - len(held)
                raise CardError(f"the number of cards due is {count}, not {len(new)}")
            if any(card is None and is_up(at) for at, card in enumerate(new, len(held))):
                raise CardError(f"an up card must be known, and in {format_cards(new)} it is not")
        self._check_new(new)
        self._cards[seat] = held + new
        self._play_from(self._street)

    def deal_community(self, card: CardsLike) -> None:
        """Deals the card that all players share on seventh street when the deck is short."""
        if self.due != Due("community", None):
            raise self._refusal("deal a community card")
        shared = parse_card(card, "the community card")
        self._check_new((shared,))
        self._community = shared
        self._play_from(self._street)

    def show(self, seat: int, cards: KnownCardsLike = None) -> None:
        """Shows the hand of the seat that is due. Pass all its cards, or only the unknown ones."""
        seat = self._seat_to_show(seat, "show")
        with errors_about(f"seat {seat}"):
            whole = self._revealed(self._cards[seat], () if cards is None else parse_dealt(cards))
        self._check_new(tuple(card for card in whole if card not in self._cards[seat]))
        self._cards[seat] = whole
        self._end_turn(seat, whole)

    def muck(self, seat: int) -> None:
        """Mucks the hand of the seat that is due.

        If all the players in a pot muck, the last of them to do so wins it.
        """
        self._end_turn(self._seat_to_show(seat, "muck"), None)

    def view(self, seat: int | None) -> View:
        """Returns a `View` of all that `seat` may know now. With None, it is a spectator's."""
        return View(self, seat, self.due)

    def _deal(self, street: int) -> bool:
        self._lay_out(street)
        return not self._waiting()

    def _show_down(self) -> Showdown | None:
        return self._showdown_of(self._showdown) if len(self._showdown) == len(self._live) else None

    def _waiting(self) -> list[int]:
        """Returns the live seats that have not yet been dealt this street's cards."""
        own_cards = self._street - (self._community is not None)
        return [seat for seat in self._live if len(self._cards[seat]) < own_cards]

    def _end_turn(self, seat: int, cards: KnownCards | None) -> None:
        self._showdown += ((seat, cards),)
        self._play_from(self._street + 1)

    def _revealed(self, held: KnownCards, shown: KnownCards) -> KnownCards:
        """Returns `held` with its unknown cards filled in from `shown`, which is in any order."""
        seen = {*known(shown)}
        new = [card for card in known(shown) if card not in held and card != self._community]
        whole = {*known(held), *new}
        # The caller may list only the new cards, the whole hand with or without the community
        # card, or only the down cards.
        forms = {*new}, whole, whole | {self._community}, {*known(down_cards(held)), *new}
        if len(new) < held.count(None) and seen in forms:
            raise CardError(f"{format_cards(held)} cannot show without all of its unknown cards")
        if len(new) != held.count(None) or seen not in forms:
            raise CardError(f"{format_cards(shown)} is shown, but {format_cards(held)} was dealt")
        return tuple(new.pop(0) if card is None else card for card in held)

    def _check_new(self, cards: KnownCards) -> None:
        check_distinct([*holders(self._cards, self._community), ("the new cards", cards)])

    def _seat_to_show(self, seat: int, verb: str) -> int:
        seat = self._seat(seat)
        if self.due != Due("show", seat):
            raise self._refusal(f"{verb} for seat {seat}")
        return seat

    def _refusal(self, attempt: str) -> IllegalActionError:
        return IllegalActionError(f"cannot {attempt}: {self._waiting_for()}")

    def _waiting_for(self) -> str:
        return str(self.due or super()._waiting_for())
