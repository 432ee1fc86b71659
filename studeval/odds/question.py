"""Parses the arguments of `equity`, or a played hand, into a `Question`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from .._util.checks import errors_about
from ..cards import STREETS, Card, CardsLike, KnownCards, KnownCardsLike
from ..ranges.card_sets import set_of
from ..ranges.patterns import Pattern, parse_dead
from ..ranges.reading import RangeLike, Seat, dealt_to, read_ranges, read_seat
from ..table import Action, View
from ..table.machine import BaseHand
from ..table.pots import called_chips
from ..table.rules import Rules
from ..table.seats import by_seat
from ..table.state import PublicState


class Question(NamedTuple):
    """The cards, ranges and rules that the caller passed, after parsing."""

    rules: Rules
    hands: Sequence[Seat]
    dead: Pattern
    community: CardsLike | None
    folded: Sequence[Seat] = ()  # the ranges of seats that are out of the hand


def ask(
    hands: Iterable[RangeLike], dead: KnownCardsLike, rules: Rules, community: CardsLike | None
) -> Question:
    """Returns the question for a list of cards or ranges, one for each seat."""
    if hasattr(hands, "observe"):  # a HandBatch or a ViewBatch, whose classes need NumPy
        raise TypeError(f"equity takes one spot, not {hands!r}: use equity_many(batch.views())")
    given = by_seat(hands, "hands")
    seats = [read_seat(seat, hand, rules.game) for seat, hand in enumerate(given)]
    with errors_about("dead cards"):
        return Question(rules, seats, parse_dead(dead, rules.game), community)


def ask_now(hand: BaseHand | View, ranges: Mapping[int, RangeLike] | None) -> Question:
    """Returns the question for the current state of a hand or a view."""
    mucked = [seat for seat, shown in hand.showdown if shown is None]
    contenders = [seat for seat in hand.live if seat not in mucked] or mucked[-1:]
    cards = list(_known(hand))
    written = max(STREETS.start, *(len(cards[seat]) for seat in contenders))
    for seat in contenders:  # a LiveHand may not have been told all of this street's cards
        cards[seat] += (None,) * (written - len(cards[seat]))
    ranged = read_ranges(ranges, cards, hand.rules.game)
    return _question(hand.rules, cards, contenders, hand.community, ranged)


def ask_by_street(hand: BaseHand | View) -> Iterator[tuple[int, Question, list[int]]]:
    """Yields (street, question, each seat's chips in the pots) for each fully dealt street.

    Every card that is known now counts from the street on which it was dealt, folded or not.
    """
    if not isinstance(hand, PublicState):
        raise TypeError(f"equity_by_street takes a Hand or a View, not {hand!r}")
    cards, moves = _known(hand), hand.moves
    folded_on = {seat: street for street, seat, action, _ in moves if action is Action.FOLD}
    last = min(len(cards[seat]) for seat in hand.live) + (hand.community is not None)
    for street in range(STREETS.start, last + 1):
        contenders = [s for s, held in enumerate(cards) if held and folded_on.get(s, 7) >= street]
        then = [held[:street] for held in cards]
        put_in = list(hand.put_in)
        for later, seat, _, chips in moves:
            put_in[seat] -= chips if later >= street else 0
        community = hand.community if street == STREETS[-1] else None
        yield street, _question(hand.rules, then, contenders, community, {}), called_chips(put_in)


def _question(
    rules: Rules,
    cards: Sequence[KnownCards],
    contenders: Sequence[int],
    community: Card | None,
    ranged: Mapping[int, Seat],
) -> Question:
    """Builds the question for a played hand. `ranged` has the seats that were given a range.

    The cards of a seat that is not a contender are dead. Its unknown cards only shorten the deck.
    """
    hands = [ranged.get(seat) or dealt_to(seat, cards[seat], rules.game) for seat in contenders]
    out = [seat for seat in range(len(cards)) if seat not in contenders]
    dead = tuple(set_of(card) for seat in out if seat not in ranged for card in cards[seat])
    return Question(rules, hands, dead, community, [ranged[s] for s in out if s in ranged])


def _known(hand: BaseHand | View) -> Sequence[KnownCards]:
    return hand.known_cards if isinstance(hand, View) else hand.cards
