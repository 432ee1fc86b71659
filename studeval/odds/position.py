"""A point in a played hand, as a question for `equity`."""

from collections.abc import Iterator, Mapping, Sequence

from ..cards import STREETS, Card, KnownCards
from ..ranges.card_sets import set_of
from ..ranges.reading import Holder, RangeLike, read_hand, read_ranges
from ..table import Action, Rules, View
from ..table.machine import BaseHand
from ..table.pots import called_chips
from .spot import Question


def now(hand: BaseHand | View, ranges: Mapping[int, RangeLike] | None) -> Question:
    mucked = [seat for seat, shown in hand.showdown if shown is None]
    contenders = [seat for seat in hand.live if seat not in mucked] or mucked[-1:]
    cards = list(_known(hand))
    written = max(STREETS.start, *(len(cards[seat]) for seat in contenders))
    for seat in contenders:  # a LiveHand may still owe some their cards
        cards[seat] += (None,) * (written - len(cards[seat]))
    thought = read_ranges(ranges, cards, hand.rules.game)
    return _question(hand.rules, cards, contenders, hand.community, thought)


def by_street(hand: BaseHand | View) -> Iterator[tuple[int, Question, list[int]]]:
    """Each whole street as it was dealt, and each seat's chips in the pots by then.

    Every card that is known now counts from the street on which it was dealt, folded or not.
    """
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
    thought: Mapping[int, Holder],
) -> Question:
    """Dead cards that are not known tell nothing, but they do shorten the deck."""
    hands = [thought.get(seat) or read_hand(seat, cards[seat], rules.game) for seat in contenders]
    out = [seat for seat in range(len(cards)) if seat not in contenders]
    dead = tuple(set_of(card) for seat in out if seat not in thought for card in cards[seat])
    return Question(rules, hands, dead, community, [thought[s] for s in out if s in thought])


def _known(hand: BaseHand | View) -> Sequence[KnownCards]:
    return hand.known_cards if isinstance(hand, View) else hand.cards
