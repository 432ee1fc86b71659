"""A point in a played hand, as a question for `equity`."""

from collections.abc import Iterator, Mapping, Sequence

from .._checks import whole_number
from ..cards import STREETS, Card, KnownCards, down_cards, known
from ..errors import RangeError, TableError
from ..table import Action, Rules, View
from ..table.machine import BaseHand
from ..table.pots import called_chips
from .card_sets import set_of
from .ranges import RangeLike
from .spot import Holder, Question, read_hand


def now(hand: BaseHand | View, ranges: Mapping[int, RangeLike] | None) -> Question:
    mucked = [seat for seat, shown in hand.showdown if shown is None]
    contenders = [seat for seat in hand.live if seat not in mucked] or mucked[-1:]
    cards = list(_known(hand))
    written = max(STREETS.start, *(len(cards[seat]) for seat in contenders))
    for seat in contenders:  # a LiveHand may still owe some their cards
        cards[seat] += (None,) * (written - len(cards[seat]))
    thought = read_ranges(ranges, cards, hand.rules)
    return _question(hand.rules, cards, contenders, hand.community, thought)


def by_street(hand: BaseHand | View) -> Iterator[tuple[int, Question, list[int]]]:
    """Each whole street as it was dealt, and each seat's chips in the pots by then.

    Every card that is known now counts from the street on which it was dealt, folded or not.
    """
    cards, moves = _known(hand), hand.moves
    folded_on = {seat: street for street, seat, action, _ in moves if action is Action.FOLD}
    last = min(len(cards[seat]) for seat in hand.live) + (hand.community is not None)
    for street in range(STREETS.start, last + 1):
        contenders = [seat for seat in range(len(cards)) if folded_on.get(seat, street) >= street]
        then = [held[:street] for held in cards]
        put_in = list(hand.put_in)
        for later, seat, _, chips in moves:
            put_in[seat] -= chips if later >= street else 0
        community = hand.community if street == STREETS[-1] else None
        yield street, _question(hand.rules, then, contenders, community, {}), called_chips(put_in)


def read_ranges(
    ranges: Mapping[int, RangeLike] | None, cards: Sequence[KnownCards], rules: Rules
) -> dict[int, Holder]:
    """Each range narrowed to the cards that its seat shows."""
    if not isinstance(ranges, Mapping | None):
        raise TypeError(f"ranges must be a dict by seat, not {type(ranges).__name__}")
    thought = {}
    for key, given in (ranges or {}).items():
        seat = whole_number(key, "a seat in ranges", 0, len(cards) - 1, TableError)
        if known(down_cards(cards[seat])):
            raise RangeError(f"seat {seat} can have no range: its down cards are known")
        if not cards[seat]:
            raise RangeError(f"seat {seat} can have no range: it has no cards yet")
        thought[seat] = read_hand(seat, given, rules, cards[seat])
    return dict(sorted(thought.items()))


def _question(
    rules: Rules,
    cards: Sequence[KnownCards],
    contenders: Sequence[int],
    community: Card | None,
    thought: Mapping[int, Holder],
) -> Question:
    """Dead cards that are not known tell nothing, but they do shorten the deck."""
    hands = [thought.get(seat) or read_hand(seat, cards[seat], rules) for seat in contenders]
    out = [seat for seat in range(len(cards)) if seat not in contenders]
    dead = tuple(set_of(card) for seat in out if seat not in thought for card in cards[seat])
    return Question(rules, hands, dead, community, [thought[s] for s in out if s in thought])


def _known(hand: BaseHand | View) -> Sequence[KnownCards]:
    return hand.known_cards if isinstance(hand, View) else hand.cards
