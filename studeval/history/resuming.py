"""Turns a replayed hand, which has no deck, into one that can be played on."""

from .._seeds import Seed, seed_key
from ..cards import STREETS, format_cards
from ..errors import StudevalError, TableError
from ..table import Hand, LiveHand, View
from ..table.deck import Deck, shuffled
from ..table.hand import replayed_on
from .facts import Facts

_OUT_OF_TURN = "its order of play does not follow its rules"


def resume(record: Facts, replayed: Hand, seed: Seed, is_live: bool) -> Hand | LiveHand:
    """Returns a hand in the same state as `replayed`, or raises `HistoryError`."""
    view, names = View(replayed, None), record.players if record.has_names else None
    try:
        hand = _live(record, view, names) if is_live else _dealing(record, view, names, seed)
        if view.is_over and hand.payoffs != view.payoffs:
            raise TableError("it is over, and was not paid as its rules would pay it")
    except StudevalError as error:
        raise record.error(f"it cannot be resumed: {error}") from None
    return hand


def _dealing(record: Facts, view: View, names: tuple[str, ...] | None, seed: Seed) -> Hand:
    for name, cards in zip(record.players, record.cards, strict=True):
        if None in cards:
            raise TableError(
                f"a Hand must know every card, and {name!r} has {format_cards(cards)}. "
                "Pass live=True to go on without them"
            )
    deck = Deck(shuffled(seed_key(seed)), len(record.cards), record.cards, record.community)
    if hand := replayed_on(view, deck, names):
        return hand
    raise TableError(_OUT_OF_TURN)


def _live(record: Facts, view: View, names: tuple[str, ...] | None) -> LiveHand:
    hand = LiveHand(view.rules, view.starting_stacks, names)
    for street in range(STREETS.start, view.street + 1):
        for seat, cards in enumerate(record.cards):
            if len(cards) >= street:
                hand.deal(seat, cards[len(hand.cards[seat]) : street])
        if street == STREETS[-1] and record.community is not None:
            hand.deal_community(record.community)
        for _, seat, action, _ in (move for move in view.moves if move[0] == street):
            hand.act(action, seat)
    turns = dict(view.showdown)
    while hand.due and hand.due.kind == "show" and hand.due.seat in turns:
        (hand.muck if turns.pop(hand.due.seat) is None else hand.show)(hand.due.seat)
    if turns:
        raise TableError(_OUT_OF_TURN)
    return hand
