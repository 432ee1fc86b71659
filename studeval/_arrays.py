"""Takes a caller's array as it is meant, where `np.asarray` alone would change its meaning."""

from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._checks import check_unmasked, in_order

_DEEPEST = 32  # NumPy's own limit, and the end of a list that holds itself


def as_array(value: Any, name: str) -> NDArray[Any] | None:
    """An array for an array, a frame or even lists of ints. None for what needs reading by item.

    NumPy would drop a mask, read True among ints as 1, and pad all text to the longest.
    """
    check_unmasked(value, name)
    if hasattr(value, "__array__") or isinstance(value, memoryview):
        return np.asarray(value)
    if _holds_only_ints(in_order(value, name)):
        with suppress(ValueError):  # ragged
            array = np.asarray(value)
            return array if array.dtype.kind in "iu" or not array.size else None
    return None


def _holds_only_ints(nest: Any) -> bool:
    level = [nest]
    for _ in range(_DEEPEST):
        if not set(map(type, level)) <= {list, tuple}:
            break
        kinds = set(map(type, chain.from_iterable(level)))
        if all(kind is int or issubclass(kind, np.integer) for kind in kinds):
            return True
        level = list(chain.from_iterable(level))
    return all(type(item) is np.ndarray and item.dtype.kind in "iu" for item in level)
