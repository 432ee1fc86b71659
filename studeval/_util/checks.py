"""Checks of arguments, and helpers for wording their error messages."""

import operator
import sys
from collections.abc import Iterable, Mapping, MappingView, Set
from importlib import import_module
from typing import Any, TypeVar

from ..errors import CardError, RangeError, StudevalError

Item = TypeVar("Item")


class errors_about:
    """A context manager that prefixes card, range and type errors with a place, like `seat 2`."""

    __slots__ = ("_place",)  # a class, since a generator would take three times as long

    def __init__(self, place: str) -> None:
        self._place = place

    def __enter__(self) -> None: ...

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, CardError | RangeError | TypeError):
            raise type(error)(f"{self._place}: {error}") from None


def shortened(text: str) -> str:
    """Quotes a user's text for an error message, truncated to 60 characters."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")


def as_int(value: Any) -> int | None:
    """Converts an integer from any library to a plain int.

    Returns None for anything else, including a bool.
    """
    if type(value) is int:
        return value
    if type(value).__name__.startswith("bool") or is_masked(value):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def whole_number(
    value: Any,
    name: str,
    least: int,
    most: int | None = None,
    error: type[StudevalError] = StudevalError,
) -> int:
    """Returns `value` as a plain int, or raises `error` if it is not an integer in range."""
    number = as_int(value)
    if number is None:
        raise error(f"{name} must be a whole number, not {value!r}")
    if number < least or (most is not None and number > most):
        bounds = f"at least {least:,}" if most is None else f"from {least:,} to {most:,}"
        raise error(f"{name} must be {bounds}, not {number:,}")
    return number


def is_masked(value: Any) -> bool:
    """Whether `value` is a NumPy masked array with any masked item."""
    return hasattr(value, "recordmask") and sys.modules["numpy.ma"].is_masked(value)


def check_unmasked(value: Any, name: str) -> None:
    if is_masked(value):
        raise TypeError(f"{name} cannot have masked values: fill them in, or leave them out")


def in_any_order(items: Iterable[Item], name: str) -> Iterable[Item]:
    """Returns `items`, or raises `TypeError` if iterating would misread them, as with a dict."""
    if isinstance(items, Mapping):
        raise TypeError(f"{name} cannot be a {type(items).__name__}: list its values, in order")
    if hasattr(items, "columns"):  # iterating over a data frame yields its column labels
        raise TypeError(f"{name} cannot be a {type(items).__name__}: pass a list or an array")
    if isinstance(items, memoryview):  # Python cannot iterate over every format of one
        return import_module("numpy").asarray(items).tolist()  # type: ignore[no-any-return]
    check_unmasked(items, name)
    return items


def in_order(items: Iterable[Item], name: str) -> Iterable[Item]:
    """Like `in_any_order`, but also rejects unordered containers. Use it for seats and rows."""
    if type(items) is list or type(items) is tuple:
        return items
    if isinstance(items, str | bytes | bytearray) or not isinstance(items, Iterable):
        raise TypeError(f"{name} must be a list, not a single {type(items).__name__}")
    if isinstance(items, Set) and not isinstance(items, MappingView):
        raise TypeError(f"{name} cannot be a set, which has no order: pass a list")
    items = in_any_order(items, name)
    labels = list(items.keys()) if hasattr(items, "keys") else []  # a pandas Series has them
    if labels != list(range(len(labels))) and None not in map(as_int, labels):
        raise TypeError(f"{name} has numbers for labels that differ from its order: pass a list")
    return items
