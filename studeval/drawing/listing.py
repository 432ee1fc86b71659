"""Lists every way in which crowded ranges fit together, if there are few enough.

The ranges are dealt in turn. All that matters about the earlier ones is which cards they have used,
so the ways form a graph whose nodes are sets of used cards. A step from one node to the next is a
holding, and its chance is in proportion to the weight of all the deals that go through it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native import struct_layout
from .._native.equity import WEIGHT_BITS, Spot

STEP = np.dtype(struct_layout("studeval_step"))
_MOST_TRIED, _MOST_STEPS = 8_000_000, 2_000_000  # for one range; and for them all


class _Layer(NamedTuple):
    """The steps that deal one range. The arrays are by step, and `before` is sorted."""

    nodes: int
    before: NDArray[Any]  # the node that the step leaves
    holdings: NDArray[Any]
    after: NDArray[Any]  # the node of the next layer that it reaches
    logs: NDArray[Any]  # of the weights, since a product of light ones would underflow


def list_steps(spot: Spot) -> NDArray[Any] | None:
    """Returns an array of `studeval_step`, which is empty if no deal fits. None is too many."""
    layers, size = list[_Layer](), 0
    used: NDArray[Any] = np.zeros(1, np.int64)
    wanted = np.array([np.bitwise_or.reduce(part.holdings) for part in spot.ranges])
    for at, part in enumerate(spot.ranges):
        if len(used) * len(part.holdings) > _MOST_TRIED:
            return None
        fits = used[:, None] & part.holdings == 0
        if (size := size + int(np.count_nonzero(fits))) > _MOST_STEPS:
            return None
        before, holdings = fits.nonzero()
        reached = (used[before] | part.holdings[holdings]) & np.bitwise_or.reduce(wanted[at + 1 :])
        used, after = np.unique(reached, return_inverse=True)
        layers.append(_Layer(len(fits), before, holdings, after, np.log(part.weights)[holdings]))
    return _with_chances(layers) if len(used) else np.zeros(0, STEP)


def _with_chances(layers: list[_Layer]) -> NDArray[Any]:
    """Works back from the last layer, and leaves out the steps that lead to no deal."""
    parts = [np.zeros(1, STEP)]  # the step that leads into the list
    onward = np.zeros(1)  # by node of the next layer: the log of its deals' weight
    bounds = np.zeros(2, np.int64)  # and where its steps start, and the last node's end
    for layer in reversed(layers):
        is_kept = onward[layer.after] > -np.inf
        before, after = layer.before[is_kept], layer.after[is_kept]
        logs, onward = layer.logs[is_kept] + onward[after], np.full(layer.nodes, -np.inf)
        np.logaddexp.at(onward, before, logs)
        chances = np.rint(np.exp(logs - onward[before]) * 2.0**WEIGHT_BITS).astype(np.uint64)
        starts = before.searchsorted(np.arange(layer.nodes + 1))
        steps, running = np.zeros(len(before), STEP), chances.cumsum()
        steps["total"] = running - (running - chances)[starts[before]]
        steps["holding"] = layer.holdings[is_kept]
        steps["first"], steps["end"] = bounds[after], bounds[after + 1]
        bounds = starts + sum(map(len, parts))
        parts.append(steps)
    parts[0]["first"], parts[0]["end"] = bounds
    return np.concatenate(parts)
