"""Estimates how often each holding is really dealt when several ranges want the same cards.

A holding that leaves the other seats more deals comes up more often than its weight suggests. The
sampler draws by these estimates and then corrects for them exactly, so a poor estimate costs time
but adds no bias.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._native.equity import BUNCH, Holdings
from ..cards import DECK

_MOST_ROUNDS = 400
_MOST_WORK = 20_000_000  # holdings examined over all rounds: about half a second
_SETTLED = 0.005  # stop once no card's availability changes by more than this fraction
_PROPOSAL_SCALE = 2.0**51  # a range's total must stay exact as a double
_NEVER = 1e-12  # keeps a chance of 0 or 1 from making a demand infinite
# In case the estimate misses a holding, some draws use only the weights, and some are uniform.
_AS_WRITTEN, _EVENLY = 0.05, 0.05


def with_proposals(ranges: Sequence[Holdings]) -> tuple[Holdings, ...]:
    """Adds the weights that a chain's first deal is drawn by.

    The ranges must be sorted, and will be drawn in this order.
    """
    cards = [_cards_of(part.holdings) for part in ranges]
    demands = _demands(ranges, cards)
    ready = []
    for index, part in enumerate(ranges):
        # The sampler sees what earlier ranges took, so only the later ones need estimating.
        chances = _chances(part, cards[index], 1 / (1 + demands[index + 1 :].sum(axis=0)))
        if index < len(ranges) - 1:
            chances += _AS_WRITTEN * part.weights / part.weights.sum() + _EVENLY / len(chances)
        proposals = np.ceil(chances * _PROPOSAL_SCALE).astype(np.uint64)
        in_common = np.bitwise_and.reduceat(part.holdings, np.arange(0, len(chances), BUNCH))
        ready.append(part._replace(proposals=proposals, in_common=in_common))
    return tuple(ready)


def _demands(ranges: Sequence[Holdings], cards: list[NDArray[np.intp]]) -> NDArray[np.float64]:
    """Returns, by range and card, the odds that the range would hold the card if it were free.

    This is belief propagation. Each range in turn weights its holdings by how available their cards
    are. The more the other ranges demand a card, the less available it is.
    """
    demands, available = np.zeros((len(ranges), DECK)), np.ones((len(ranges), DECK))
    for _ in range(min(_MOST_ROUNDS, _MOST_WORK // sum(len(part.weights) for part in ranges))):
        before = available.copy()
        for index, part in enumerate(ranges):
            available[index] = 1 / (1 + np.delete(demands, index, axis=0).sum(axis=0))
            chances = _chances(part, cards[index], available[index])
            held = sum(np.bincount(row, chances, DECK) for row in cards[index])
            odds = held / np.maximum(1 - held, _NEVER)
            demands[index] = np.minimum(odds / available[index], 1 / _NEVER)
        if np.abs(np.log(available / before)).max() < _SETTLED:
            break
    return demands


def _chances(
    part: Holdings, cards: NDArray[np.intp], available: NDArray[np.float64]
) -> NDArray[np.float64]:
    weights: NDArray[np.float64] = part.weights * available[cards].prod(axis=0)
    return weights / float(weights.sum())


def _cards_of(holdings: NDArray[np.int64]) -> NDArray[np.intp]:
    """Unpacks sets of cards into an array with one column for each holding."""
    rows = []
    while holdings[0]:
        rest = holdings & holdings - 1
        rows.append(np.log2(holdings - rest).round())
        holdings = rest
    return np.array(rows, np.intp).reshape(-1, len(holdings))
