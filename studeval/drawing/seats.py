"""Gives the seats of a view holdings from their ranges, for a resample."""

from collections.abc import Mapping, Sequence
from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from .._native import equity as core
from .._native.equity import Holdings, Spot
from .._util.seeds import seed_number
from ..cards import MOST_CARDS, UP, Card, KnownCards, known
from ..errors import RangeError
from ..ranges.card_sets import ANY
from ..ranges.reading import RangeLike, read_ranges
from .plans import RAREST_FIT, describe_clash, plan

_DEALS_PER_CALL = 4096  # few enough for Ctrl-C
# With this many, even the heaviest deal lasts into the next row with a chance of only exp(-4).
_STEPS_PER_WEIGHT = 4


def card_array(cards: Sequence[KnownCards]) -> NDArray[np.int8]:
    """Returns each seat's cards as a row of seven, with -1 for one that is unknown or to come."""
    sevens = np.full((len(cards), MOST_CARDS), -1, np.int8)
    for seat, held in enumerate(cards):
        sevens[seat, : len(held)] = [-1 if card is None else card for card in held]
    return sevens


def draw(
    cards: Sequence[KnownCards],
    community: Card | None,
    ranges: Mapping[int, RangeLike] | None,
    game: str,
    count: int,
    key: bytes,
) -> NDArray[np.int8]:
    """Returns `count` copies of `cards`, with a holding drawn for each seat that has a range.

    The shape is (count, seats, 7), and a card that is still unknown or not yet dealt is -1.
    """
    deals = np.tile(card_array(cards), (count, 1, 1))
    deck = ANY & ~sum(1 << card for held in (*cards, [community]) for card in known(held))
    listed, parts = {}, []
    for seat, hand in read_ranges(ranges, cards, game).items():
        if listing := hand.listed_in(deck):  # otherwise any cards will do
            own = sum(1 << card for card in known(cards[seat]))
            listing = listing.where(listing.cards & ~(deck | own) == 0)
            if not len(listing.cards):
                raise RangeError(f"{hand.label} can never be dealt with the cards that are seen")
            listed[1 << seat] = seat, hand.reading.places, listing
            copies = np.ones(len(listing.cards), np.int64)  # the order matters, so none is merged
            weights = listing.weights / listing.weights.max()
            parts.append(Holdings(hand.label, 1 << seat, listing.cards & deck, weights, copies))

    for part, picks in _picks(Spot(0, deck, (), (), tuple(parts), None), count, key):
        seat, places, listing = listed[part.seats]
        held, drawn = deals[:, seat], listing.where(picks)
        for place in places:
            held[:, place] = drawn.card_at(place)
        coins = np.frombuffer(shake_128(b"holes %d %b" % (seat, key)).digest(count), np.uint8)
        is_swapped = coins & 1 == 1  # a listing has the higher hole card first
        held[is_swapped, : UP.start] = held[is_swapped, UP.start - 1 :: -1]
    return deals


def _picks(spot: Spot, count: int, key: bytes) -> list[tuple[Holdings, NDArray[np.uint32]]]:
    """Returns each range, with the index of its holding in each deal."""
    if not spot.ranges:
        return []
    if not (planned := plan(spot)):
        raise RangeError(describe_clash(spot))
    picks = np.empty((count, len(spot.ranges)), np.uint32)
    seed, steps = seed_number(b"ranges " + key), round(_STEPS_PER_WEIGHT * planned.heaviest)
    # Redrawing is exactly fair, so chains are kept for the ranges that it cannot manage.
    spot = planned.spot if planned.tries > RAREST_FIT else planned.spot._replace(chain=0)
    for first in range(0, count, _DEALS_PER_CALL):
        core.draw(spot, seed, first, steps, picks[first : first + _DEALS_PER_CALL])
    return list(zip(spot.ranges, picks.T, strict=True))
