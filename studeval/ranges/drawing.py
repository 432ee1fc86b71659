"""Draws holdings from several seats' ranges at once, with the probabilities that `equity` uses."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from .._seeds import seed_number
from ..cards import MOST_CARDS, UP, Card, KnownCards, known
from ..errors import RangeError
from .card_sets import ANY
from .holdings import Listing
from .reading import RangeLike, read_ranges

_FIRST_TRIES, _GROWTH, _MOST_TRIES = 16, 64, 1 << 16  # deals tried at a time, more in each round
_RAREST_FIT = 1 << 23  # give up if the first deal takes more tries than this
_RAREST_LATER = 1 << 16  # the same limit for each further deal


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
    holders, listings = [], []
    for hand in read_ranges(ranges, cards, game).values():
        if listing := hand.listed_in(deck):  # otherwise any cards will do
            own = sum(1 << card for card in known(cards[hand.number]))
            holders.append(hand)
            listings.append(listing.where(listing.cards & ~(deck | own) == 0))

    rng = np.random.default_rng(seed_number(b"ranges " + key))
    picks = _picks(listings, count, rng)
    if picks is None:
        labels = " and ".join(hand.label for hand in holders)
        raise RangeError(
            f"{labels} can never, or almost never, be dealt with the cards that are seen"
        )
    for hand, listing, picked in zip(holders, listings, picks, strict=True):
        held_now, drawn = deals[:, hand.number], listing.where(picked)
        for place in hand.reading.places:
            held_now[:, place] = drawn.card_at(place)
        is_swapped = rng.integers(2, size=count) == 1  # a listing has the higher hole card first
        held_now[is_swapped, : UP.start] = held_now[is_swapped, UP.start - 1 :: -1]
    return deals


def _picks(
    listings: list[Listing], count: int, rng: np.random.Generator
) -> NDArray[np.intp] | None:
    """Returns the chosen holding's index, by listing and deal. Returns None if the ranges clash."""
    if not all(len(listing.cards) for listing in listings):
        return None
    totals = [listing.weights.cumsum() for listing in listings]
    found = [np.empty((len(listings), 0), np.intp)]
    tries, tried, fitted = _FIRST_TRIES, 0, 0
    while fitted < count:
        if tried > _RAREST_FIT + fitted * _RAREST_LATER:
            return None
        # A clash discards every pick. Redrawing only one seat would favour the seats before it.
        points = rng.random((len(listings), tries))
        picks = np.empty(points.shape, np.intp)
        fitting, used = np.arange(tries), np.zeros(tries, np.int64)
        for at, (listing, total) in enumerate(zip(listings, totals, strict=True)):
            picks[at, fitting] = picked = total.searchsorted(points[at, fitting] * total[-1])
            fits = used & listing.cards[picked] == 0
            fitting, used = fitting[fits], (used | listing.cards[picked])[fits]
        found.append(picks[:, fitting])
        tried, fitted = tried + tries, fitted + len(fitting)
        tries = min(_GROWTH * tries, _MOST_TRIES)
    return np.concatenate(found, axis=1)[:, :count]
