"""Plans how a spot's ranges are drawn, so that they share no card.

Normally all the ranges are redrawn until they fit together. Ranges that seldom fit are crowded,
and are drawn from a list of the ways to fit, or in chains. csrc/equity/equity.h describes both.
"""

from collections import Counter
from math import frexp, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import equity as core
from .._native.equity import BUNCH, Holdings, Spot
from .listing import Layer, list_layers, list_steps

RAREST_FIT = 5_000  # without chains, ranges must fit together at least once in this many tries
MOST_CROWDED = 500_000  # total holdings, limited because each chain starts by examining them all

_FITS_NEEDED = 100  # to estimate how often the ranges fit
_FIRST_TRIES = 10  # most ranges fit within this many tries, so a short trial comes first
_CROWDED_TRIES = 100  # above this many tries for each fit, chains are faster
_TRIES_PER_PATH = 4  # what following a list of steps costs
_MOST_MERGED = 20 * MOST_CROWDED  # holdings that merging might bring within MOST_CROWDED
_MOST_ROUNDS, _MOST_ESTIMATED = 400, 20_000_000  # of the estimate; and holdings in all its rounds
_PILOT_CHAINS, _PILOT_HOLDINGS = 256, 500_000  # the least that a pilot starts, and examines
_MOST_SKEW = 10  # the ratio of two weights, beyond which a pilot is likely to miss a heavy deal
_MOST_STARTS = 32  # the chains that may be needed to do the work of one fair draw
_MOST_NARROWED = 2_000_000  # holdings, over all the plans that are tried in wording an error
_TOTAL, _TOTAL_PROPOSED = 1 << core.WEIGHT_BITS, 2.0**51  # the second is exact as a double
# In case the estimate misses a holding, some draws use only the weights, and some are uniform.
_PART_AS_WRITTEN, _PART_EVEN = 0.05, 0.05
# A product of light weights starts this high, and must not end so low that its square underflows.
_SCALE, _LIGHTEST = 2.0**800, 2.0**-400


class Plan(NamedTuple):
    """A spot whose ranges are ready for C to draw. Crowded ranges are merged and reordered.

    `tries` is how often all the ranges must be redrawn before they fit. If the spot has a list of
    steps, it is instead the number of redraws that would take as long as one deal from the list.
    """

    spot: Spot
    tries: float
    heaviest: float = 0  # a chain's greatest weight, as a multiple of the mean


def plan(spot: Spot) -> Plan | None:
    """Returns the quickest way to draw the ranges, or None if they clash."""
    ready = spot._replace(ranges=tuple(map(_with_totals, spot.ranges)))
    if tries := _tries_per_fit(ready, _FIRST_TRIES) or _tries_per_fit(ready, _CROWDED_TRIES):
        return Plan(ready, tries)
    if crowded := _narrowest_first(spot):
        # A list is exact, but takes longer to make.
        is_even = all(part.weights.max() <= _MOST_SKEW * part.weights.min() for part in spot.ranges)
        if is_even and (in_chains := _plan_chains(crowded)):
            return in_chains
        if (layers := list_layers(crowded)) is None:
            return None
        # Chains can miss a heavy deal if narrow ranges clash, so those are always listed.
        if len(layers) == len(crowded.ranges) or _are_crowded(crowded, len(layers)):
            return _plan_list(crowded, layers)
        if not is_even and (in_chains := _plan_chains(crowded)):
            return in_chains
    tries = _tries_per_fit(ready, RAREST_FIT)
    return Plan(ready, tries) if tries else None


def describe_clash(spot: Spot) -> str:
    """Says which ranges cannot be dealt together. It leaves out others, if that is quick to do."""
    crowded = _narrowest_first(spot)
    guilty = (crowded or spot).ranges
    labels = Counter(part.label for part in spot.ranges)
    for label in [*reversed(labels)][: _MOST_NARROWED // crowded.holdings] if crowded else ():
        others = tuple(part for part in guilty if part.label != label)
        if plan(spot._replace(ranges=others)) is None:
            guilty = others
            del labels[label]
    named = " and ".join(
        f"{label} ({n} of them)" if n > 1 else label for label, n in labels.items()
    )
    if crowded:
        return f"{named} can never, or almost never, be dealt together"
    return (
        f"{named} can almost never be dealt together at random, and ranges that are so crowded may "
        f"have at most {MOST_CROWDED:,} sets of cards"
    )


def _tries_per_fit(spot: Spot, most: int) -> int | None:
    """Estimates the tries until the ranges share no card. Returns None if it is above `most`."""
    if len(spot.ranges) < 2:
        return 1
    fits = core.count_fits(spot, _FITS_NEEDED * most)
    return round(_FITS_NEEDED * most / fits) if fits >= _FITS_NEEDED else None


def _with_totals(part: Holdings) -> Holdings:
    """Adds the running totals of unequal weights, and the guide that C uses to search them."""
    if part.weights.min() == part.weights.max():
        return part
    running = np.cumsum(part.weights)
    totals = np.rint(running / running[-1] * _TOTAL).astype(np.uint64)
    steps = np.arange(len(totals), dtype=np.uint64) * np.uint64(_TOTAL) // np.uint64(len(totals))
    guide = np.searchsorted(totals, steps, side="right").astype(np.uint32)
    return part._replace(totals=totals, guide=guide)


def _narrowest_first(spot: Spot) -> Spot | None:
    """Returns the spot with its ranges merged and sorted, or None if they are too large."""
    if spot.holdings > _MOST_MERGED:
        return None
    ranges = sorted(map(Holdings.merged, spot.ranges), key=lambda part: len(part.holdings))
    crowded = spot._replace(ranges=tuple(ranges))
    return crowded if crowded.holdings <= MOST_CROWDED else None


def _are_crowded(spot: Spot, first: int) -> bool:
    """Returns whether the `first` ranges seldom fit together even without the others."""
    alone = spot._replace(ranges=tuple(map(_with_totals, spot.ranges[:first])))
    return _tries_per_fit(alone, _CROWDED_TRIES) is None


def _plan_list(spot: Spot, layers: list[Layer]) -> Plan | None:
    """Returns a plan that follows the layers and draws any other ranges, unless they seldom fit."""
    listed, others = spot.ranges[: len(layers)], spot.ranges[len(layers) :]
    spot = spot._replace(ranges=(*listed, *map(_with_totals, others)), steps=list_steps(layers))
    tries = _tries_per_fit(spot, RAREST_FIT) if others else 1
    return Plan(spot, tries * _TRIES_PER_PATH) if tries else None


def _plan_chains(spot: Spot) -> Plan | None:
    """Returns a plan for chains, unless a pilot has its weight in too few of them."""
    chances = core.estimate_chances(spot, min(_MOST_ROUNDS, _MOST_ESTIMATED // spot.holdings))
    for part, each in zip(spot.ranges[:-1], chances, strict=False):  # the last range's are exact
        each += _PART_AS_WRITTEN * part.weights / part.weights.sum() + _PART_EVEN / len(each)
    ranges = tuple(map(_with_proposals, map(_with_totals, spot.ranges), chances))
    spot = spot._replace(ranges=ranges, chain=1, scale=_SCALE)
    weights = core.start_chains(spot, max(_PILOT_HOLDINGS // spot.holdings, _PILOT_CHAINS))
    if (heaviest := float(weights.max())) < _LIGHTEST:
        return None
    mean = float(np.mean(weights / heaviest))
    if np.mean((weights / heaviest) ** 2) > _MOST_STARTS * mean * mean:
        return None
    every_deal = _SCALE * prod(float(part.weights.sum()) for part in ranges)
    scale = _SCALE / 2.0 ** max(frexp(heaviest)[1], 0)
    return Plan(spot._replace(scale=scale), every_deal / heaviest / mean, 1 / mean)


def _with_proposals(part: Holdings, chances: NDArray[np.float64]) -> Holdings:
    proposals = np.ceil(chances * _TOTAL_PROPOSED).clip(1).astype(np.uint64)
    in_common = np.bitwise_and.reduceat(part.holdings, np.arange(0, len(chances), BUNCH))
    return part._replace(proposals=proposals, in_common=in_common)
