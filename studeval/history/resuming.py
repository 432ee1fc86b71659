"""Turns a replayed hand, which has no deck, into one that can be played on."""

from .._util.seeds import Seed, seed_key
from ..cards import format_cards
from ..errors import IllegalActionError, StudevalError, TableError
from ..table import Hand, LiveHand
from ..table.deck import Deck, shuffled
from ..table.transcript import Transcript
from .facts import Facts

_OUT_OF_TURN = "its order of play does not follow its rules"


def resume(record: Facts, replayed: Hand, seed: Seed, is_live: bool) -> Hand | LiveHand:
    """Returns a hand in the same state as `replayed`, or raises `HistoryError`."""
    try:
        deck = None if is_live else _deck(record, seed)
        transcript = Transcript.from_hand(replayed, deck)._replace(
            players=record.players if record.has_names else None,
            cards=record.cards,
            community=record.community,
        )
        hand = transcript.play()
        if replayed.actor not in (None, hand.actor):
            raise TableError(_OUT_OF_TURN)
        if replayed.is_over and hand.payoffs != replayed.payoffs:
            raise TableError("it is over, and was not paid as its rules would pay it")
    except IllegalActionError as error:
        raise record.error(f"it cannot be resumed: {_OUT_OF_TURN}: {error}") from None
    except StudevalError as error:
        raise record.error(f"it cannot be resumed: {error}") from None
    return hand


def _deck(record: Facts, seed: Seed) -> Deck:
    for name, cards in zip(record.players, record.cards, strict=True):
        if None in cards:
            raise TableError(
                f"a Hand must know every card, and {name!r} has {format_cards(cards)}. "
                "Pass live=True to go on without them"
            )
    return Deck(shuffled(seed_key(seed)), len(record.cards), record.cards, record.community)
