"""Writes the C of the cffi module. Its declarations are read from the headers, not kept apart."""

import re
import sys
from pathlib import Path

import cffi

CSRC = Path(__file__).parent.parent
HEADERS = ("studeval.h", "equity/equity.h", "table/pay.h", "table/rows.h", "arrays/arrays.h")

# What cffi cannot read and Python has no use for.
NOT_FOR_CFFI = re.compile(
    r"""
      ^\#ifdef\ __cplusplus$ .*? ^\#endif$
    | ^\# (?: [^\n]* \\\n )* [^\n]*
    | ^static\ inline .*? ^}$
    | ^(?:extern|static)\ const [^;]* ;
    | STUDEVAL_GAMES\(STUDEVAL_CONSTANT_OF\)
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def write(path: Path) -> None:
    if cffi.__version_info__ < (2, 1):  # the module would compile, and then fail to load
        raise SystemExit(f"building studeval takes cffi 2.1 or later, not {cffi.__version__}")
    ffi = cffi.FFI()
    for header in HEADERS:
        text = NOT_FOR_CFFI.sub("", (CSRC / header).read_text(encoding="utf-8"))
        ffi.cdef(text.replace("{  }", "{ ... }"))  # the compiler fills in the games' enum
    ffi.cdef("extern const studeval_game_row studeval_games[...];")
    ffi.cdef("#define STUDEVAL_VERSION_NUMBER ...\n#define STUDEVAL_MOST_CHIPS ...")
    ffi.cdef("static const double STUDEVAL_MOST_WEIGHT;")
    ffi.set_source("studeval._core", "".join(f'#include "{header}"\n' for header in HEADERS))
    ffi.emit_c_code(str(path))


if __name__ == "__main__":
    write(Path(sys.argv[1]))
