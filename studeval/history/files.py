"""Decodes one file, finds its format, and splits it into hands."""

import codecs
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from ..errors import HistoryError
from .formats import FORMATS, acr, pokerstars
from .formats.phh.fields import SUFFIXES
from .formats.phh.splitting import starts_a_required_field
from .formats.text import MOST_CHARACTERS, Block, Format, Lines

LONGEST_LINE = 100_000_000  # in characters; reading a file stops at a longer line
_LINES_OF_A_HAND = _WIDTH_OF_A_HAND = 1000  # how much is kept of the text before the first hand
_LONGEST_CHARACTER = 4  # bytes
_UNDECODED = "".join(map(chr, range(0xDC80, 0xDD00)))  # what "surrogateescape" gives for bad bytes
_ENCODINGS = ("cp1252", "utf-16", "utf-16-le")


def split_file(
    path: Path, encoding: str, advance: Callable[[int], object] = int
) -> Generator[tuple[Format, Block] | HistoryError, None, None]:
    """Yields each hand's format and lines. Calls `advance` with the length of each line read."""
    try:
        with path.open(encoding=encoding, errors="surrogateescape") as file:
            yield from _split_text(_lines(file, advance), path, encoding)
    except HistoryError as error:
        yield HistoryError(error.cause, str(path))
    except UnicodeError:
        yield HistoryError(wrong_encoding(encoding), str(path))
    except OSError as error:
        yield HistoryError(error.strerror or str(error), str(path))


def wrong_encoding(encoding: str) -> str:
    """Returns the message for text that is not in `encoding`."""
    name = codecs.lookup(encoding).name
    others = " or ".join(each for each in _ENCODINGS if each != name)
    return (
        f"the text is not {name.upper()}: pass --encoding or encoding=, such as {others} "
        "(UTF-16 needs -le or -be if the file has no byte order mark)"
    )


def _lines(file: TextIO, advance: Callable[[int], object]) -> Lines:
    """Yields numbered lines. A file that is cut off inside a character ends before that character.

    Of a line too long for any hand, only the end is kept. That is still over the limit, so that the
    hand is reported as damaged.
    """
    read = partial(file.readline, MOST_CHARACTERS + 1)
    try:
        for number, line in enumerate(iter(read, ""), 1):
            length, part = len(line), line
            while len(part) > MOST_CHARACTERS and not part.endswith("\n"):
                part = read()
                line, length = (line + part)[-MOST_CHARACTERS - 2 :], length + len(part)
                if length > LONGEST_LINE:
                    raise HistoryError(f"line {number} is longer than {LONGEST_LINE:,} characters")
            advance(length)
            text = line[:-1] if line.endswith("\n") else line.rstrip(_UNDECODED)
            yield number, text.lstrip("\ufeff")  # joined files keep their BOMs
    except UnicodeDecodeError as error:
        if len(error.object) >= _LONGEST_CHARACTER:
            raise


def _split_text(lines: Lines, path: Path, encoding: str) -> Iterator[tuple[Format, Block]]:
    """Finds the first line that a format recognises, and lets that format split the file."""
    suffix, block = path.suffix.lower(), None
    # The lines before the first recognised one may be a hand that has lost its header.
    before: deque[tuple[int, str]] = deque(maxlen=_LINES_OF_A_HAND)
    sample: list[str] = []  # the first non-blank lines, for the error if no hand is found
    for number, line in lines:
        if not line.strip():
            before.append((number, ""))
            continue
        if len(sample) < _LINES_OF_A_HAND:
            sample.append(line[:_WIDTH_OF_A_HAND])
        known = next((each for each in FORMATS if each.recognises(suffix, line)), None)
        if known is None:
            before.append((number, line[:_WIDTH_OF_A_HAND]))
            continue
        for block in known.split(chain(before, [(number, line)], lines), str(path)):
            yield known, block
    if block is None and not any(map(pokerstars.TOURNAMENT_SUMMARY.match, sample)):
        raise HistoryError(_why_no_hands(sample, suffix, encoding))


def _why_no_hands(sample: list[str], suffix: str, encoding: str) -> str:
    """Returns the error message for a file in which no hand was found."""
    if not sample:
        return "the file is empty"
    if any(map(starts_a_required_field, sample)) and suffix not in SUFFIXES:
        return f"this looks like PHH: rename the file to end in {' or '.join(SUFFIXES)}"
    if any(each.recognises("", line) for line in sample for each in FORMATS):
        return f"this is a site's text, but {suffix} means PHH: rename the file to end in .txt"
    if any(map(acr.OLDER_FORMAT.match, sample)):
        return "this is ACR's older format, which studeval does not read"
    cause = f"this is not a format that studeval reads ({'; '.join(each.name for each in FORMATS)})"
    # UTF-16 with no byte order mark decodes as UTF-8, but with a NUL after each letter.
    is_garbled = not set(_UNDECODED + "\0").isdisjoint("".join(sample))
    return f"{cause}, and {wrong_encoding(encoding)}" if is_garbled else cause
