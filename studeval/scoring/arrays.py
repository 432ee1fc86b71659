"""Converts and checks array arguments, in cases where `np.asarray` would change their meaning."""

from contextlib import suppress
from itertools import chain
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from .._fast import read_lists
from .._util.checks import as_int, check_unmasked, in_order, is_masked
from ..errors import StudevalError

DEEPEST = 32  # NumPy's own limit on axes, which also stops a list that contains itself


def as_array(value: Any, name: str) -> NDArray[Any] | None:
    """Converts an array, a data frame or a list of arrays of ints. Returns None for the rest.

    Left to itself, NumPy would drop a mask, read True among ints as 1, and pad every string to the
    longest one.
    """
    if type(value) is np.ndarray:
        return value
    check_unmasked(value, name)
    if hasattr(value, "__array__") or isinstance(value, memoryview):
        return np.asarray(value)
    has_arrays = type(value) in (list, tuple) and value and type(value[0]) is np.ndarray
    return _stacked(value) if has_arrays and value[0].ndim > 1 else None


def _stacked(nest: Any) -> NDArray[Any] | None:
    """Converts rectangular lists of ints, or of arrays of ints. Returns None for the rest."""
    if _holds_only_ints(nest):
        with suppress(ValueError):  # ragged
            array = np.asarray(nest)
            return array if array.dtype.kind in "iu" or not array.size else None
    return None


def _from_lists(nest: Any, kind: type[int]) -> NDArray[Any] | None:
    """Quickly converts rectangular lists of plain ints, or of bools. Returns None for the rest."""
    shape: list[int] = []
    first = nest
    while type(first) in (list, tuple) and first and len(shape) < DEEPEST:
        shape.append(len(first))
        first = first[0]
    if type(first) is not kind or not shape:
        return None
    array = np.empty(shape, bool if kind is bool else np.int64)
    return array if read_lists(nest, array) else None


def _holds_only_ints(nest: Any) -> bool:
    """Returns whether nested lists or tuples end in nothing but ints, or arrays of ints."""
    level = [nest]
    for _ in range(DEEPEST):
        if not set(map(type, level)) <= {list, tuple}:
            break
        kinds = set(map(type, chain.from_iterable(level)))
        if all(kind is not bool and issubclass(kind, int | np.integer) for kind in kinds):
            return True
        level = list(chain.from_iterable(level))
    return all(type(item) is np.ndarray and item.dtype.kind in "iu" for item in level)


def int_array(value: Any, name: str) -> NDArray[Any]:
    """Returns an array of integers, or raises `TypeError` saying where a non-integer is.

    The dtype is any integer type, or `object` with Python ints.
    """
    array = as_array(value, name)
    if array is None:
        array = _from_lists(value, int)
    if array is None:
        array = _stacked(in_order(value, name))
    if array is None:
        _check_unmasked_within(value, name)
        array = np.array(list(value), object)
    if array.dtype.kind in "iu":
        return array
    if array.dtype != object and array.size:
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    for index, item in np.ndenumerate(array):
        if as_int(item) is None:
            raise TypeError(
                f"{place(index)}: {name} must be integers, in rows of one length, not {item!r}"
            )
    return np.frompyfunc(as_int, 1, 1)(array, out=np.empty(array.shape, object))  # type: ignore[no-any-return]


def _check_unmasked_within(nest: Any, name: str) -> None:
    check_unmasked(nest, name)
    for item in nest if type(nest) in (list, tuple) else ():
        if not isinstance(item, int):
            _check_unmasked_within(item, name)


def bool_array(value: Any, name: str) -> NDArray[np.bool_]:
    """Returns an array of bools. Ints are rejected, because 0 and 1 could be seat numbers."""
    if type(value) is np.ndarray and value.dtype == bool:
        return value
    if (flags := _from_lists(value, bool)) is not None:
        return flags
    _check_unmasked_within(value, name)
    given = value if hasattr(value, "__array__") else list(in_order(value, name))
    with suppress(ValueError):  # ragged
        if (array := np.asarray(given)).dtype == bool or not array.size:
            return array.astype(bool, copy=False)
    raise TypeError(f"{name} must be bools, in rows of one length")


def narrowed(array: NDArray[Any], kind: type[np.integer[Any]]) -> NDArray[Any]:
    """Converts to a contiguous array of `kind`. A value that does not fit becomes its maximum."""
    surely_fits = kind is np.int64 and array.dtype.kind == "i"  # a faster check than can_cast
    if not (surely_fits or np.can_cast(array.dtype, kind)) and array.size:
        limits = np.iinfo(kind)
        if int(array.min()) < limits.min or int(array.max()) > limits.max:
            exact = array.astype(object)
            array = np.where((exact < limits.min) | (exact > limits.max), limits.max, exact)
    array = np.ascontiguousarray(array, kind)
    return array if array.flags.aligned else array.copy()


def place(index: tuple[SupportsIndex, ...]) -> str:
    """Formats an index for an error message, as in "row 3, seat 1"."""
    axes = ("row", "seat", *["index"] * len(index))
    return ", ".join(f"{axis} {at}" for axis, at in zip(axes, index, strict=False))


def check_out(out: Any, dtype: type, shape: tuple[int, ...]) -> None:
    """Raises unless `out` is an array of this dtype and shape that C can write to."""
    if not isinstance(out, np.ndarray) or out.dtype != dtype:
        kind = getattr(out, "dtype", type(out).__name__)
        raise TypeError(f"out must be an array of {np.dtype(dtype)}, not {kind}")
    if out.shape != shape:
        raise StudevalError(f"out must have shape {shape}, not {out.shape}")
    if not out.flags.carray or is_masked(out):
        raise StudevalError("out must be contiguous, aligned, writable and unmasked")
