"""Declares C functions for compiled code, in a way that is safe in numba's cache.

numba does not compile cached code again when studeval is upgraded, although that code has the
release's struct layouts and function names built in. So such code holds a stamp of its release.
"""

from typing import Any

from llvmlite import binding
from numba import types
from numba.extending import intrinsic

from .._native import VERSION_NUMBER, address, struct_layout

# A checkout can change a layout without changing the version.
INTERFACE = repr((VERSION_NUMBER, *map(struct_layout, ("studeval_table", "studeval_play"))))


def c_function(name: str, signature: Any) -> Any:
    """Declares a C function by its name, because numba cannot cache code that has an address."""
    binding.add_symbol(name, address(name))
    return types.ExternalFunction(name, signature)


class _Stamp:
    """A constant that can be unpickled only by the release that pickled it."""

    def __init__(self, interface: str) -> None:
        if interface != INTERFACE:  # numba takes an OSError for a cache miss, and compiles again
            raise OSError("another studeval cached this code: delete your __pycache__ folder")

    def __reduce__(self) -> tuple[Any, ...]:
        return _Stamp, (INTERFACE,)


def add_stamp(context: Any) -> None:
    """Stamps the function being compiled, and so every cached function that calls it."""
    context.environment.consts.append(_Stamp(INTERFACE))


@intrinsic
def stamp(typing: Any) -> Any:
    """`add_stamp`, for compiled code to call."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        add_stamp(context)
        return context.get_dummy_value()

    return types.none(), generate
