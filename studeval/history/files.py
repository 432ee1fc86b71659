"""Decodes one file, finds its format, and splits it into hands."""

import codecs
import re
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from io import BufferedReader, IncrementalNewlineDecoder
from itertools import chain, starmap
from pathlib import Path

from ..errors import HistoryError
from .formats import FORMATS, acr, pokerstars, site
from .formats.phh import splitting
from .formats.phh.fields import SUFFIXES
from .formats.text import GAP, MOST_CHARACTERS, Block, Format, Lines

LONGEST_LINE = 100_000_000  # in characters; reading a file stops at a longer line
_CHUNK = 1 << 15  # bytes
_LINES_KEPT = _WIDTH_KEPT = 1000  # how much is kept of the text before the first hand
_UNDECODED = "".join(map(chr, range(0xDC80, 0xDD00)))  # what "surrogateescape" gives for bad bytes
_ENCODINGS = ("cp1252", "utf-16", "utf-16-le")
_BOM = "\ufeff"
_NULS = re.compile(f"({GAP})+")  # `split` keeps the group, so one NUL stays for each run
_NOT_BLANK = re.compile(rf"[^\s{GAP}{_BOM}]")


def split_file(
    path: Path, encoding: str, advance: Callable[[int], object] = int
) -> Generator[tuple[Format, Block] | HistoryError, None, None]:
    """Yields each hand's format and lines. Calls `advance` with the size of each chunk read."""
    try:
        with path.open("rb") as file:
            yield from _split_text(_texts(file, encoding, advance), path, encoding)
    except HistoryError as error:
        yield HistoryError(error.cause, str(path))
    except UnicodeError:
        yield HistoryError(wrong_encoding(encoding), str(path))
    except OSError as error:
        yield HistoryError(error.strerror or str(error), str(path))


def hand_numbers(path: Path, encoding: str) -> Iterator[str]:
    """Yields whatever looks like a hand's number in a file. That is far quicker than splitting."""
    find = splitting.hand_numbers if path.suffix.lower() in SUFFIXES else site.hand_numbers
    with suppress(HistoryError, UnicodeError, OSError), path.open("rb") as file:
        for _, text in _texts(file, encoding, int):
            yield from find(text)


def wrong_encoding(encoding: str) -> str:
    """Returns the message for text that is not in `encoding`."""
    name = codecs.lookup(encoding).name
    others = " or ".join(each for each in _ENCODINGS if each != name)
    return (
        f"the text is not {name.upper()}: pass --encoding or encoding=, such as {others} "
        "(UTF-16 needs -le or -be if the file has no byte order mark)"
    )


def _texts(
    file: BufferedReader, encoding: str, advance: Callable[[int], object]
) -> Iterator[tuple[int, str]]:
    """Yields whole lines, many at a time, with the number of the first.

    A file that is cut off inside a character ends before that character. Of a line too long for any
    hand, only the end is kept. That is still over the limit, so that the hand is damaged.
    """
    characters = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decode = IncrementalNewlineDecoder(characters, translate=True).decode
    number, unfinished, length = 1, "", 0
    while chunk := file.read1(_CHUNK):
        advance(len(chunk))
        text, line_end, rest = decode(chunk).rpartition("\n")
        if line_end:
            yield number, unfinished + text
            number, unfinished, length = number + text.count("\n") + 1, "", 0
        unfinished, length = (unfinished + rest)[-MOST_CHARACTERS - 1 :], length + len(rest)
        if length > LONGEST_LINE:
            raise HistoryError(f"line {number} is longer than {LONGEST_LINE:,} characters")
    if unfinished:
        yield number, unfinished


def _lines(first: int, text: str) -> Lines:
    """Returns a text's numbered lines. A run of NULs becomes a `GAP`, with its line's number."""
    lines: Lines = enumerate(text.split("\n"), first)
    if GAP in text:
        lines = ((at, part) for at, line in lines for part in _NULS.split(line))
    if _BOM in text:  # joined files keep theirs
        lines = ((at, line.lstrip(_BOM)) for at, line in lines)
    return lines


def _split_text(
    texts: Iterator[tuple[int, str]], path: Path, encoding: str
) -> Iterator[tuple[Format, Block]]:
    """Finds the first line that a format recognises, and lets that format split the file."""
    opening = next((each for each in texts if _NOT_BLANK.search(each[1])), None)
    if opening is None:
        raise HistoryError("the file is empty")
    lines = chain.from_iterable(starmap(_lines, chain([opening], texts)))
    suffix, block = path.suffix.lower(), None
    # The lines before the first recognised one may be a hand that has lost its header.
    before: deque[tuple[int, str]] = deque(maxlen=_LINES_KEPT)
    for number, line in lines:
        if known := next((each for each in FORMATS if each.recognises(suffix, line)), None):
            for block in known.split(chain(before, [(number, line)], lines), str(path)):
                yield known, block
        before.append((number, line[:_WIDTH_KEPT]))
    if block is None:
        sample = [line[:_WIDTH_KEPT].lstrip(_BOM) for line in opening[1].split("\n")]
        if not any(map(pokerstars.TOURNAMENT_SUMMARY.match, sample)):
            raise HistoryError(_why_no_hands(sample, suffix, encoding))


def _why_no_hands(sample: list[str], suffix: str, encoding: str) -> str:
    """Returns the error message for a file in which no hand was found."""
    if any(map(splitting.starts_a_required_field, sample)) and suffix not in SUFFIXES:
        return f"this looks like PHH: rename the file to end in {' or '.join(SUFFIXES)}"
    if any(each.recognises("", line) for line in sample for each in FORMATS):
        return f"this is a site's text, but {suffix} means PHH: rename the file to end in .txt"
    if any(map(acr.OLDER_FORMAT.match, sample)):
        return "this is ACR's older format, which studeval does not read"
    cause = f"this is not a format that studeval reads ({'; '.join(each.name for each in FORMATS)})"
    # UTF-16 with no byte order mark decodes as UTF-8, but with a NUL after each letter.
    is_garbled = not set(_UNDECODED + GAP).isdisjoint("".join(sample))
    return f"{cause}, and {wrong_encoding(encoding)}" if is_garbled else cause
