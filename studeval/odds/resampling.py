"""Deals a view's opponents their down cards from ranges, for `View.resample`."""

from collections.abc import Mapping

import numpy as np

from .._seeds import seed_number
from ..cards import UP, KnownCards, known
from ..errors import RangeError
from ..table import View
from .card_sets import ANY
from .position import read_ranges
from .ranges import RangeLike, Reading
from .spot import listing_of

_TRIES = (16, 1 << 10, *[1 << 16] * 128)  # in each round; the first nearly always does


def dealt_from(view: View, ranges: Mapping[int, RangeLike], key: bytes) -> list[KnownCards]:
    """What the view knows, and a holding for each range, as likely as `equity` takes it to be."""
    cards = list(view.known_cards)
    thought = read_ranges(ranges, cards, view.rules).values()
    seen = [view.community, *(card for held in cards for card in held)]
    deck = ANY & ~sum(1 << card for card in known(seen))
    drawn = []
    for hand in thought:
        if not isinstance(hand.cards, Reading):  # any cards at all, which the shuffle supplies
            continue
        listing = listing_of(hand, hand.cards, deck)
        own = sum(1 << card for card in known(cards[hand.seat]))
        drawn.append((hand, listing.where(listing.cards & ~(deck | own) == 0)))

    rng = np.random.default_rng(seed_number(b"ranges " + key))
    for tries in _TRIES if all(len(listing.cards) for _, listing in drawn) else ():
        # A clash voids every pick: to pick again for one seat alone would favour those before it.
        picks, used, fits = [], np.zeros(tries, np.int64), np.ones(tries, bool)
        for _, listing in drawn:
            totals = listing.weights.cumsum()
            picks.append(totals.searchsorted(rng.random(tries) * totals[-1]))
            fits &= used & listing.cards[picks[-1]] == 0
            used |= listing.cards[picks[-1]]
        if fits.any():
            for (hand, listing), picked in zip(drawn, picks, strict=True):
                one = listing.where(picked[fits][:1])
                (held,) = one.as_dealt(hand.cards.places, hand.cards.written)
                cards[hand.seat] = held[: UP.start][:: rng.choice([1, -1])] + held[UP.start :]
            return cards
    labels = " and ".join(hand.label for hand in thought)
    raise RangeError(f"{labels} can never, or almost never, be dealt with the cards that are seen")
