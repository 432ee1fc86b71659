"""Detects repeated hands: those with the same number and the same play, in any format."""

from collections.abc import Callable, Iterable
from functools import cached_property
from hashlib import blake2b
from operator import ne
from typing import NamedTuple

from ..cards import DECK, UP, down_cards
from ..errors import HistoryError
from ..table import Hand
from .record import Record, unnamed

_UNKNOWN = DECK
_SEPARATOR = b"\xff"  # no card, action or hexadecimal digit is this byte


class _Copy(NamedTuple):
    """What one copy of a hand records. It packs into bytes, since a million may be held at once."""

    is_whole: bytes  # b"1" if it has a result with no rake assumed, and otherwise empty
    result: bytes  # a digest of the payoffs, or empty if the record gives none
    names: bytes  # a digest of the players' names, or empty if the record gives none
    actions: bytes
    cards: list[bytes]  # by seat, in the order dealt

    @classmethod
    def of(cls, record: Record, hand: Hand) -> "_Copy":
        result = record.recorded_payoffs(hand)
        has_names = record.players != tuple(map(unnamed, range(len(record.players))))
        return cls(
            b"1" if result and not record.assumed_rake(hand) else b"",
            _short_digest(_amounts(record, result)) if result else b"",
            _short_digest(record.players) if has_names else b"",
            bytes([action for _, _, action, _ in hand.moves]),
            [bytes([_UNKNOWN if card is None else card for card in held]) for held in hand.cards],
        )

    @classmethod
    def unpack(cls, packed: bytes) -> "_Copy":
        is_whole, result, names, actions, *cards = packed.split(_SEPARATOR)
        return cls(is_whole, result, names, actions, cards)

    def pack(self) -> bytes:
        return _SEPARATOR.join([*self[:-1], *self.cards])

    @property
    def extent(self) -> tuple[bool, bool, int, int]:
        """A sort key that is greater for a copy that goes further into the hand."""
        return bool(self.is_whole), bool(self.result), len(self.actions), sum(map(len, self.cards))

    def contradicts(self, other: "_Copy") -> bool:
        """Returns whether the two copies disagree on something that both of them record."""
        # A copy that is cut off while the pots are being paid has only part of the result.
        results = self.is_whole == other.is_whole and _differ(self.result, other.result)
        plays = any(map(ne, self.actions, other.actions))  # as far as the shorter one goes
        cards = any(map(_cards_differ, self.cards, other.cards))
        return results or plays or cards or _differ(self.names, other.names)


class _Hands:
    """A store of the most complete copy so far of each hand."""

    def __init__(self) -> None:
        self._packed: dict[bytes, bytes] = {}

    def find(self, key: bytes, copy: _Copy) -> tuple[bytes, _Copy | None]:
        """Returns the key under which this hand belongs, and the copy stored there, if any."""
        # If a different hand has this key, add the play to the key, and then the whole copy.
        for difference in (copy.actions, [cards[UP] for cards in copy.cards]), copy:
            if key in self._packed and copy.contradicts(_Copy.unpack(self._packed[key])):
                key = _digest(key, difference)
        return key, _Copy.unpack(self._packed[key]) if key in self._packed else None

    def add(self, key: bytes, copy: _Copy) -> bool:
        """Stores the copy if its hand is new or it goes further. Returns whether it was stored."""
        key, known = self.find(key, copy)
        is_new = known is None or copy.extent > known.extent
        if is_new:
            self._packed[key] = copy.pack()
        return is_new


class Repeats:
    """The hands read so far, kept in order to recognise a repeat.

    One copy of a hand may record less than another. Copies that contradict each other count as
    different hands.
    """

    def __init__(self, survey: Callable[[], Iterable[Record]]) -> None:
        """`survey` reads the whole input again, for the hands whose number is not unique."""
        self._survey, self._met = survey, _Hands()

    def is_repeat(self, record: Record) -> bool:
        """Returns whether the hand was already read, or a more complete copy of it comes later."""
        if not (identified := _identified(record)):
            return False  # let it through, so that the caller gets the error from `replay`
        key, copy = identified
        if not copy.is_whole:
            _, fullest = self._everything.find(key, copy)
            if fullest and fullest.extent > copy.extent:
                return True
        return not self._met.add(key, copy)

    @cached_property
    def _everything(self) -> _Hands:
        hands = _Hands()
        for key, copy in filter(None, map(_identified, self._survey())):
            hands.add(key, copy)
        return hands


def _identified(record: Record) -> tuple[bytes, _Copy] | None:
    """Returns a digest of how the hand starts and its `_Copy`, or None if it cannot be replayed."""
    try:
        hand, rules = record.replay(), record.rules
    except HistoryError:
        return None
    chips = _amounts(record, [*record.stacks, rules.ante, rules.small_bet, rules.big_bet])
    doors = [board[:1] for board in hand.up_cards]
    return _digest(record.id, record.game, chips, doors), _Copy.of(record, hand)


def _amounts(record: Record, chips: Iterable[int]) -> list[object]:
    return [record.money(each).normalize() for each in chips]


def _digest(*facts: object) -> bytes:
    return blake2b(repr(facts).encode(), digest_size=15).digest()


def _short_digest(fact: object) -> bytes:
    return _digest(fact)[:4].hex().encode()


def _differ(one: bytes, other: bytes) -> bool:
    """Returns whether two digests differ. An empty one is unknown, and differs from nothing."""
    return bool(one and other) and one != other


def _cards_differ(one: bytes, other: bytes) -> bool:
    """Returns whether two records of one seat's cards cannot both be true."""
    up_cards = zip(one[UP], other[UP], strict=False)
    if any(ours != theirs and _UNKNOWN not in (ours, theirs) for ours, theirs in up_cards):
        return True
    downs = down_cards(tuple(one)), down_cards(tuple(other))  # these come in any order
    return len({*downs[0], *downs[1]} - {_UNKNOWN}) > max(map(len, downs))
