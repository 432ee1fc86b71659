"""Writes the C library's folder: studeval.h, the amalgamated studeval.c, and a CMake package."""

import re
import sys
from pathlib import Path

from . import tables

CSRC = Path(__file__).resolve().parent.parent
_PLAYING = ("table/rules.c", "table/pay.c", "table/play.c", "table/search.c", "arrays/settling.c")
_EQUITY = ("arrays/sampling.c", "equity/ring.c", "equity/matchup.c")
SOURCES = [*sorted(CSRC.glob("scoring/*.c")), *(CSRC / name for name in (*_PLAYING, *_EQUITY))]
# The C that is of use only from Python, and so is not in the one-file library.
PRIVATE = [
    path.relative_to(CSRC.parent).as_posix()
    for path in sorted(CSRC.glob("*/*.c"))
    if path.parent.name != "python" and path not in SOURCES
]
_AS_THEY_ARE = [*sorted(CSRC.glob("cmake/*")), CSRC.parent / "LICENSE"]
PRIVATE_INCLUDE = re.compile(r'^#include "(?!studeval\.h)(.+)"\n', re.MULTILINE)


def inlined(name: str | Path, seen: set[str | Path]) -> str:
    """A source file with its private headers in place, apart from those already `seen`.

    A header with no include guard is a template, and is repeated.
    """
    text = (CSRC / name).read_text(encoding="utf-8")
    if name in seen and "#ifndef STUDEVAL_" in text:
        return ""
    seen.add(name)
    return PRIVATE_INCLUDE.sub(lambda include: inlined(include[1], seen), text)


def files() -> dict[str, str]:
    banner = "/* studeval in one file, generated from csrc/. MIT licence. */\n"
    seen: set[str | Path] = set()
    sources = [inlined(source, seen) for source in SOURCES]
    return {
        "studeval.h": inlined("studeval.h", set()),
        "studeval.c": "\n".join([banner, *sources, tables.source()]),
        **{path.name: path.read_text(encoding="utf-8") for path in _AS_THEY_ARE},
    }


def write(texts: dict[str, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write(files(), Path(sys.argv[1]))
