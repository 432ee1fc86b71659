"""Splits a range into groups of similar holdings, so an exact count can do a group at once."""

import numpy as np
from numpy.typing import NDArray

from .._native.equity import UNIT_BITS, Groups, Holdings
from ..cards import DECK

_SPAN_BITS = 10  # the weights in a group are within this power of 2 of each other
_LEAST_EXPONENT = -1074  # of a double


def grouped(part: Holdings, drawn: int) -> Groups:
    """Groups holdings that differ only in `drawn` of their cards and have similar weights.

    The kernel stores a weight as a whole number of the group's units. Keeping light holdings apart
    from heavy ones leaves each weight at least 31 bits, even if the heavy ones are all blocked.
    """
    dealt = _commonest(part.holdings, part.cards - drawn)
    heaviest = part.weights.max()
    spans = ((np.log2(heaviest) - np.log2(part.weights)) // _SPAN_BITS).astype(np.int64)
    members = np.lexsort((spans, dealt))
    dealt, spans, weights = dealt[members], spans[members], part.weights[members]
    is_first = np.concatenate([[True], (np.diff(dealt) != 0) | (np.diff(spans) != 0)])
    starts = np.flatnonzero(np.append(is_first, True)).astype(np.int64)

    _, exponents = np.frexp(np.maximum.reduceat(weights, starts[:-1]))
    unit_weights = np.ldexp(1.0, np.maximum(exponents - UNIT_BITS, _LEAST_EXPONENT))
    units = np.rint(weights / unit_weights.repeat(np.diff(starts))).astype(np.int64)
    return Groups(drawn, dealt[is_first], unit_weights, starts, members.astype(np.int64), units)


def _commonest(holdings: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """Returns each holding's `count` cards that are commonest in the range, to make few groups."""
    taken, wanted = np.zeros_like(holdings), np.full(len(holdings), count)
    cards = range(DECK if count else 0)
    for card in sorted(cards, key=lambda card: -np.count_nonzero(holdings >> card & 1)):
        takes = holdings >> card & (wanted > 0)
        taken |= takes << card
        wanted -= takes
    return taken
