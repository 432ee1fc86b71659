"""numba's entry point for studeval, which numba calls before it first compiles anything.

It lets compiled code call `evaluate` or take a `Hand`, whatever the program has imported.
This module is outside the package so that a program that does not use studeval loads none of it.
If studeval is imported later, it finds this module loaded and calls `init` again.
"""

import sys
from importlib import import_module


def init() -> None:
    if "studeval" in sys.modules:
        import_module("studeval.vector.numba")  # which imports studeval.numba
