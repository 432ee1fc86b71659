"""Lists every way in which crowded ranges fit together, for as many ranges as it can.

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


class Layer(NamedTuple):
    """The steps that deal one range. The arrays are by step, and `before` is sorted."""

    nodes: int
    before: NDArray[Any]  # the node that the step leaves
    holdings: NDArray[Any]
    after: NDArray[Any]  # the node of the next layer that it reaches
    logs: NDArray[Any]  # of the weights, since a product of light ones would underflow


def list_layers(spot: Spot) -> list[Layer] | None:
    """Returns a layer for as many of the ranges as the limits allow, or None if no deal fits."""
    layers, size = list[Layer](), 0
    used: NDArray[Any] = np.zeros(1, np.int64)
    wanted = np.array([np.bitwise_or.reduce(part.holdings) for part in spot.ranges])
    for at, part in enumerate(spot.ranges):
        if len(used) * len(part.holdings) > _MOST_TRIED:
            break
        fits = used[:, None] & part.holdings == 0
        if (size := size + int(np.count_nonzero(fits))) > _MOST_STEPS:
            break
        before, holdings = fits.nonzero()
        reached = (used[before] | part.holdings[holdings]) & np.bitwise_or.reduce(wanted[at + 1 :])
        used, after = np.unique(reached, return_inverse=True)
        layers.append(Layer(len(fits), before, holdings, after, np.log(part.weights)[holdings]))
    return layers if len(used) else None


def list_steps(layers: list[Layer]) -> NDArray[Any]:
    """Returns an array of `studeval_step`, without the steps that lead to no deal."""
    parts, ends = [np.zeros(1, STEP)], layers[-1].after.max() + 1  # one step leads into the list
    onward = np.zeros(ends)  # by node of the next layer: the log of its deals' weight
    bounds = np.zeros(ends + 1, np.int64)  # and where its steps start, and the last node's end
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
