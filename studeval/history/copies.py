"""Compares the copies of a numbered hand, to see if they conflict and which records the most."""

from array import array
from collections import Counter
from collections.abc import Iterable
from operator import ne
from typing import NamedTuple

from ..cards import DECK, MOST_CARDS, MOST_UP, UP, is_up
from ..errors import HistoryError
from ..table import Action
from .facts import unnamed
from .formats.text import Block
from .record import Record

_UNKNOWN = 0
_COMMUNITY = 255  # as a place


class Copy(NamedTuple):
    """What one copy of a hand records, packed small, since a million may be held at once."""

    digest: bytes  # of its text
    facts: "array[int]"  # a hash of each fact, or _UNKNOWN
    actions: bytes
    places: bytes  # by card: where it was dealt, or _UNKNOWN. A seat's down cards share a place.
    down_cards: int  # how many a seat was dealt by the end
    extent: tuple[int, ...]  # greater for a copy that records more

    @classmethod
    def from_record(cls, record: Record, block: Block) -> "Copy":
        """Describes the record that was parsed from `block`."""
        # Text may be cut off inside an amount. So the last action counts only if a result follows,
        # the result only if it accounts for every chip, and the seats only once they have cards.
        has_result = bool(record.nets or record.winnings)
        # A finished hand that breaks the rules contradicts every copy that is not broken as it is.
        is_broken = has_result and not _can_be_replayed(record)
        flaw = is_broken and ([entry[:-1] for entry in record.entries], record.cards)
        result = _balanced_result(record)
        details = map(record.details.get, ("venue", "event", "table", "currency"))
        facts = [flaw, record.game, *details, result]
        facts += _amounts(record, [record.rules.small_bet, record.rules.big_bet])
        if any(record.cards):
            facts += [_amounts(record, [record.rules.ante, *record.stacks])]
            facts += [
                None if name == unnamed(at) else name for at, name in enumerate(record.players)
            ]
        places, actions = _places(record), _actions(record)
        known = DECK - places.count(_UNKNOWN), len(facts) - facts.count(None)
        characters = len(block.content.replace("\n", ""))
        return cls(
            block.digest,
            array("q", [_UNKNOWN if fact is None else hash(repr(fact)) for fact in facts]),
            actions if has_result else actions[:-1],
            places,
            UP.start + (MOST_CARDS in map(len, record.cards)),
            (result is not None, len(actions), has_result, *known, characters),
        )

    def contradicts(self, other: "Copy") -> bool:
        """Returns whether the two copies disagree on something that both of them record."""
        facts = zip(self.facts, other.facts, strict=False)
        if any(map(_differ, facts)) or any(map(ne, self.actions, other.actions)):
            return True
        cards = list(zip(self.places, other.places, strict=True))
        down_cards = max(self.down_cards, other.down_cards)
        return any(map(_differ, cards)) or any(
            place != _UNKNOWN and count > (down_cards if _is_down(place) else 1)
            for place, count in Counter(map(max, cards)).items()
        )


def _can_be_replayed(record: Record) -> bool:
    try:
        record.replay()
    except HistoryError:
        return False
    return True


def _differ(pair: tuple[int, int]) -> bool:
    return pair[0] != pair[1] and _UNKNOWN not in pair


def _amounts(record: Record, chips: Iterable[int | None]) -> list[object]:
    """Returns amounts in a form that does not depend on the size of a chip."""
    return [each and record.money(each).as_integer_ratio() for each in chips]


def _balanced_result(record: Record) -> list[object] | None:
    nets = record.nets or ()
    missing = -sum(net or 0 for net in nets) - (record.rake or 0)
    return _amounts(record, nets) if nets and abs(missing) <= record.slack else None


def _actions(record: Record) -> bytes:
    """Returns a byte for each seat and action. A bet of no more than the bring-in is a bring-in."""
    bring_in = record.rules.bring_in
    actions = bytearray()
    for street, seat, action, total, _ in record.entries:
        is_short = (street, action) == (3, Action.BET_RAISE) and (total or 0) <= bring_in
        actions.append(seat * len(Action) + (Action.BRING_IN if is_short else action))
    return bytes(actions)


def _places(record: Record) -> bytes:
    """Returns each card's place. Seat n's down cards are at 5n + 1, and its up cards follow."""
    places = bytearray(DECK)
    for seat, cards in enumerate(record.cards):
        for nth, card in enumerate(cards):
            if card is not None:
                places[card] = 1 + seat * (MOST_UP + 1) + (nth - UP.start + 1) * is_up(nth)
    if record.community is not None:
        places[record.community] = _COMMUNITY
    return bytes(places)


def _is_down(place: int) -> bool:
    return place % (MOST_UP + 1) == 1
