"""Writes the C of the cffi module. Its declarations are read from the headers, not kept apart."""

import re
from pathlib import Path

from cffi import FFI

CSRC = Path(__file__).parent.parent
HEADERS = ("studeval.h", "equity.h")

# What cffi cannot read and Python has no use for.
NOT_FOR_CFFI = re.compile(
    r"""
      ^\#ifdef\ __cplusplus$ .*? ^\#endif$
    | ^\# [^\n]*
    | ^static\ inline .*? ^}$
    | ^extern\ const [^;]* ;
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def write(path: Path) -> None:
    ffi = FFI()
    for header in HEADERS:
        ffi.cdef(NOT_FOR_CFFI.sub("", (CSRC / header).read_text(encoding="utf-8")))
    ffi.set_source("studeval._core", "".join(f'#include "{header}"\n' for header in HEADERS))
    ffi.emit_c_code(str(path))
