"""Reads files and folders of histories, a hand at a time."""

import codecs
import os
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from .._checks import in_order, shortened
from .._files import PathLike
from ..errors import HistoryError, StudevalError
from .folders import find_files
from .formats import FORMATS
from .formats.phh.fields import SUFFIXES
from .formats.phh.splitting import starts_a_required_field
from .formats.text import MOST_CHARACTERS, WRONG_ENCODING, Block, Format, Lines, Skipped
from .record import Record
from .repeats import Repeats

OnDamage: TypeAlias = Callable[[HistoryError], object]

LONGEST_LINE = 100_000_000  # in characters; reading a file stops at a longer line
_LINES_OF_A_HAND = _WIDTH_OF_A_HAND = 1000  # how much is kept of the text before the first hand
_UNDECODED = "\udcff"  # a lone surrogate, which valid text never contains
# The reasons that codecs give when the text ends in the middle of a character.
_CUT_SHORT = ("truncated data", "unexpected end of data", "incomplete multibyte sequence")


def _mark_undecoded(error: Any) -> tuple[str, int]:
    """Replaces undecodable bytes with a marker, so that only the hand that has them is damaged.

    An incomplete character at the end of the file is dropped.
    """
    return "" if error.reason in _CUT_SHORT else _UNDECODED, error.end


codecs.register_error("studeval.mark", _mark_undecoded)


def read(
    path: PathLike | Iterable[PathLike], on_damage: OnDamage | None = None, encoding: str = "utf-8"
) -> "Reader":
    """Returns a `Reader`, which yields a `Record` for each stud hand in the given files.

    `path` is a file, a folder, or a list of them. The formats are PHH, and the text that PokerStars
    and ACR write. A hand that appears twice is yielded once. `encoding` is passed to `open`.

    A damaged hand never stops the others from being read. Its `HistoryError` is passed to
    `on_damage`. Without `on_damage`, the first error is raised after all the good hands have been
    yielded.

    >>> for record in history.read("hands.txt"):
    ...     hand = record.replay()
    ...     nets = map(record.money, hand.payoffs)
    ...     print(record.id, *nets, record.agrees_with(hand))
    501 1.85 0.44 -2.55 True
    503 0.30 -0.30 True
    """
    paths = [path] if isinstance(path, str | os.PathLike) else in_order(path, "path")
    return Reader(map(Path, paths), on_damage, encoding)


class Reader(Iterator[Record]):
    """The iterator that `read` returns. It yields a `Record` for each hand.

    - `skipped`: how many hands it has left out because they are of other games.
    - `cancelled`: how many it has left out because the site cancelled them.
    - `repeats`: how many it has left out because they are copies of another hand.
    - `files`: the paths of the files that it reads.
    - `size`, `position`: their total size in bytes, and roughly how many bytes have been read.
    """

    def __init__(self, paths: Iterable[Path], on_damage: OnDamage | None, encoding: str) -> None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise HistoryError(f"there is no encoding {shortened(encoding)}") from None
        self._encoding = encoding
        self.files: list[Path] = []
        unreachable: list[HistoryError] = []
        for path in paths:
            files, faults = find_files(path) if path.is_dir() else ([path], [])
            self.files += files
            unreachable += faults
        self.size = sum(file.stat().st_size for file in self.files)
        self.position = 0
        self.skipped = 0
        self.cancelled = 0
        self.repeats = 0
        self._records = self._sift(chain(unreachable, self._finds()), on_damage)

    def __next__(self) -> Record:
        return next(self._records)

    def _sift(
        self, finds: Iterable[Record | HistoryError | Skipped], on_damage: OnDamage | None
    ) -> Iterator[Record]:
        """Yields the new records, counts the skipped and repeated hands, and reports the errors."""
        first, damaged, repeats = None, 0, Repeats(self._survey)
        for found in finds:
            if isinstance(found, Skipped):
                self.skipped += found is Skipped.OTHER_GAME
                self.cancelled += found is Skipped.CANCELLED
            elif isinstance(found, Record):
                if repeats.is_repeat(found):
                    self.repeats += 1
                else:
                    yield found
            elif on_damage:
                on_damage(found)
            else:
                first, damaged = first or found, damaged + 1
        if first:
            more = f" (and {damaged - 1:,} more; pass on_damage to see them)" if damaged > 1 else ""
            raise HistoryError(first.cause + more, first.file, first.line)

    def _finds(self) -> Iterator[Record | HistoryError | Skipped]:
        """Yields what each hand in each file parses to, repeats included."""

        def advance(characters: int) -> None:
            self.position += characters

        for path in self.files:
            for found in _split_file(path, self._encoding, advance):
                yield found if isinstance(found, HistoryError) else _parse(*found)

    def _survey(self) -> Iterator[Record]:
        """Rereads the files, and yields the hands whose number appears more than once.

        A pipe is left out, because it cannot be read twice.
        """

        def blocks() -> Iterator[tuple[Format, Block]]:
            for path in filter(Path.is_file, self.files):
                finds = _split_file(path, self._encoding)
                yield from (found for found in finds if not isinstance(found, HistoryError))

        numbers = Counter(block.id for _, block in blocks())
        for known, block in blocks() if len(numbers) < numbers.total() else ():
            if numbers[block.id] > 1 and isinstance(found := _parse(known, block), Record):
                yield found


def _parse(known: Format, block: Block) -> Record | HistoryError | Skipped:
    try:
        return known.parse(block)
    except StudevalError as cause:
        return block.error(cause)


def _split_file(
    path: Path, encoding: str, advance: Callable[[int], object] = int
) -> Iterator[tuple[Format, Block] | HistoryError]:
    """Yields each hand's format and lines. Calls `advance` with the length of each line read."""
    try:
        with path.open(encoding=encoding, errors="studeval.mark") as file:
            yield from _split_text(_lines(file, advance), path)
    except HistoryError as error:
        yield HistoryError(error.cause, str(path))
    except UnicodeError:
        yield HistoryError(WRONG_ENCODING, str(path))
    except OSError as error:
        yield HistoryError(error.strerror or str(error), str(path))


def _lines(file: TextIO, advance: Callable[[int], object]) -> Lines:
    """Yields numbered lines. Of a line too long for any hand, only the end is kept.

    The part that is kept is still over the limit, so that the hand is reported as damaged.
    """
    read = partial(file.readline, MOST_CHARACTERS + 1)
    for number, line in enumerate(iter(read, ""), 1):
        length, part = len(line), line
        while len(part) > MOST_CHARACTERS and not part.endswith("\n"):
            part = read()
            line, length = (line + part)[-MOST_CHARACTERS - 2 :], length + len(part)
            if length > LONGEST_LINE:
                raise HistoryError(f"line {number} is longer than {LONGEST_LINE:,} characters")
        advance(length)
        yield number, line.rstrip("\n").lstrip("\ufeff")  # joined files keep their BOMs


def _split_text(lines: Lines, path: Path) -> Iterator[tuple[Format, Block]]:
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
    if block is None:
        raise HistoryError(_why_no_hands(sample, suffix))


def _why_no_hands(sample: list[str], suffix: str) -> str:
    """Returns the error message for a file in which no hand was found."""
    if not sample:
        return "the file is empty"
    if any(map(starts_a_required_field, sample)) and suffix not in SUFFIXES:
        return f"this looks like PHH: rename the file to end in {' or '.join(SUFFIXES)}"
    cause = f"this is not a format that studeval reads ({'; '.join(each.name for each in FORMATS)})"
    if any(each.recognises("", line) for line in sample for each in FORMATS):
        return f"this is a site's text, but {suffix} means PHH: rename the file to end in .txt"
    # UTF-16 with no byte order mark decodes as UTF-8, but with a NUL after each letter.
    is_garbled = any(_UNDECODED in line or "\0" in line for line in sample)
    return f"{cause}, and {WRONG_ENCODING}" if is_garbled else cause
