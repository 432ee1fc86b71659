"""Tells when a hand has been met before: the same number and the same play, in any format."""

from hashlib import blake2b
from struct import Struct

from ..cards import DECK, KnownCards, down_cards, known
from ..errors import HistoryError
from .record import Record
from .transcript import unnamed

_UNKNOWN = DECK
_FACTS = Struct("?4s4s")  # whether its result is certain; digests of that result, and of the names
_UNTOLD = bytes(4)


class Repeats:
    """One copy of a hand may tell less than another. Two that contradict are two hands."""

    def __init__(self) -> None:
        # By a digest of the number and the play: its facts, then a byte for each down card.
        self._met: dict[bytes, bytes] = {}

    def is_repeat(self, record: Record) -> bool:
        """Remembers the hand. A whole copy is no repeat of one that was cut off."""
        try:
            hand = record.replay()
        except HistoryError:
            return False  # whoever replays it must get the error

        def amounts(*chips: int) -> list[object]:
            return [record.money(each).normalize() for each in chips]

        down = [down_cards(cards) for cards in hand.cards]
        actions = bytes([action for _, _, action, _ in hand.moves])
        chips = amounts(*record.stacks, *hand.put_in)
        key = _digest(record.id, record.game, hand.up_cards, [*map(len, down)], chips, actions)
        result = record.recorded_payoffs(hand)
        has_names = record.players != tuple(map(unnamed, range(len(down))))
        entry = _FACTS.pack(
            record.is_certain(hand),
            _digest(amounts(*result)) if result else _UNTOLD,
            _digest(record.players) if has_names else _UNTOLD,
        ) + bytes([_UNKNOWN if card is None else card for held in down for card in held])

        if key in self._met and _contradicts(self._met[key], entry, down):
            key = _digest(key, entry)
        if key in self._met and self._met[key][0] >= entry[0]:
            return True
        self._met[key] = entry
        return False


def _digest(*facts: object) -> bytes:
    return blake2b(repr(facts).encode(), digest_size=15).digest()


def _contradicts(earlier: bytes, entry: bytes, down: list[KnownCards]) -> bool:
    for told in zip(_FACTS.unpack_from(earlier)[1:], _FACTS.unpack_from(entry)[1:], strict=True):
        if _UNTOLD not in told and told[0] != told[1]:
            return True
    cards = earlier[_FACTS.size :]
    for held in down:  # hole cards come in either order
        if len({*known(held), *cards[: len(held)]} - {_UNKNOWN}) > len(held):
            return True
        cards = cards[len(held) :]
    return False
