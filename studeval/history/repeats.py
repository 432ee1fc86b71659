"""Tells when a hand has been met before: the same number and the same play, in any format."""

from hashlib import blake2b

from ..cards import DECK, KnownCards, down_cards, known
from ..errors import HistoryError
from .record import Record

_UNKNOWN = DECK


class Repeats:
    def __init__(self) -> None:
        # By a digest of the number and the play: a byte for whether the result was certain, and
        # one for each down card. That is all the memory that a hand costs.
        self._met: dict[bytes, bytes] = {}

    def is_repeat(self, record: Record) -> bool:
        """Remembers the hand. A whole copy is no repeat of one that was cut off or is in doubt."""
        try:
            hand = record.replay()
        except HistoryError:
            return False  # whoever replays it must get the error
        down = [down_cards(cards) for cards in hand.cards]
        amounts = [record.money(chips).normalize() for chips in (*record.stacks, *hand.put_in)]
        play = record.id, record.game, hand.up_cards, [*map(len, down)], amounts
        key = _digest(repr(play).encode() + bytes([action for _, _, action, _ in hand.moves]))
        cards = bytes([_UNKNOWN if card is None else card for held in down for card in held])
        if key in self._met and _contradicts(down, self._met[key][1:]):
            key = _digest(key + cards)
        is_certain = record.is_certain(hand)
        if key in self._met and self._met[key][0] >= is_certain:
            return True
        self._met[key] = bytes([is_certain]) + cards
        return False


def _digest(data: bytes) -> bytes:
    return blake2b(data, digest_size=15).digest()


def _contradicts(down: list[KnownCards], earlier: bytes) -> bool:
    """Two players' copies of a hand know different cards, but never too many for one seat."""
    for held in down:
        if len({*known(held), *earlier[: len(held)]} - {_UNKNOWN}) > len(held):
            return True
        earlier = earlier[len(held) :]
    return False
