"""Finds the sets of cards that other ranges always block."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..ranges.conditions import Sets

_MOST_WORK = 100_000_000  # sets of cards compared: about a fifth of a second
_WORK_PER_TRY = 5_000  # the cost of calling NumPy, in the same unit


def always_blocked(candidates: Sets, ranges: Sequence[Sets]) -> NDArray[np.bool_]:
    """Returns which candidates share a card with every way of dealing a holding from each range.

    If the search for such deals is too long, it gives up, and none counts as blocked.
    """
    work = 0

    def blocked(sets: Sets, ranges: Sequence[Sets]) -> NDArray[np.bool_]:
        nonlocal work
        is_blocked = np.full(len(sets), bool(ranges))
        narrowest, *others = sorted(ranges, key=len) or [sets[:0]]
        for holding in narrowest:
            if work > _MOST_WORK or not is_blocked.any():
                break
            work += _WORK_PER_TRY + len(sets)
            if (fits := is_blocked & (sets & holding == 0)).any():
                work += sum(map(len, others))
                left = [each[each & holding == 0] for each in others]
                is_blocked[fits] = blocked(sets[fits], left)
        return is_blocked

    return blocked(candidates, ranges) & (work <= _MOST_WORK)
