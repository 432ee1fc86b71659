"""Wraps the C core in plain Python functions. Nothing outside this package touches `ffi` or `lib`.

There is a module for each of the games, scoring, the table and equity. A game is passed as its
number in C, which `games.game_code` returns.
"""

from functools import partial
from typing import Any

from .._core import ffi, lib
from ..errors import StudevalError

VERSION_NUMBER: int = lib.STUDEVAL_VERSION_NUMBER

# Returns a pointer to a contiguous array's data. The pointer keeps the array alive.
pointer = partial(ffi.from_buffer, ffi.typeof("void *"))


def pointer_or_null(array: Any) -> Any:
    return ffi.NULL if array is None else pointer(array)


def check(status: int) -> None:
    """Raises `StudevalError` if a C function returned any status but `STUDEVAL_OK`."""
    if status:
        raise StudevalError(ffi.string(lib.studeval_status_text(status)).decode())


def address(function: str) -> int:
    """Returns the address of a C function, for callers that bypass cffi."""
    return int(ffi.cast("uintptr_t", ffi.addressof(lib, function)))


def struct_layout(name: str) -> Any:
    """Describes a C type in the form that `numpy.dtype` takes, so no layout is copied by hand."""

    def described(kind: Any) -> Any:
        shape: tuple[int, ...] = ()
        while kind.kind == "array":
            kind, shape = kind.item, (*shape, kind.length)
        if shape:
            return described(kind), shape
        if kind.kind == "primitive":
            return kind.cname.removesuffix("_t")
        return {
            "names": [name for name, _ in kind.fields],
            "formats": [described(field.type) for _, field in kind.fields],
            "offsets": [field.offset for _, field in kind.fields],
            "itemsize": ffi.sizeof(kind),
            "aligned": True,
        }

    return described(ffi.typeof(name))
