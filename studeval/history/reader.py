"""Reads files and folders of histories, a hand at a time."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO, TypeAlias

from .._checks import in_order
from .._files import PathLike
from ..errors import HistoryError, StudevalError
from .folders import find_files
from .formats import pokerstars
from .formats.phh import reader as phh_reader
from .formats.phh.fields import SUFFIXES as PHH_SUFFIXES
from .formats.text import MOST_CHARACTERS, Lines
from .record import Record
from .repeats import Repeats

OnDamage: TypeAlias = Callable[[HistoryError], object]


def read(path: PathLike | Iterable[PathLike], on_damage: OnDamage | None = None) -> "Reader":
    """The stud hands in a file or folder, or in several. A hand that comes twice is read once.

    A damaged hand never stops the others. It goes to `on_damage`; without that, the first is
    raised once all the rest have been yielded.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else in_order(path, "path")
    return Reader(map(Path, paths), on_damage)


class Reader(Iterator[Record]):
    """Yields a Record for each hand, and keeps count of those that it leaves out."""

    def __init__(self, paths: Iterable[Path], on_damage: OnDamage | None) -> None:
        self.files: list[Path] = []
        unreachable: list[HistoryError] = []
        for path in paths:
            files, faults = find_files(path) if path.is_dir() else ([path], [])
            self.files += files
            unreachable += faults
        self.size = sum(file.stat().st_size for file in self.files)
        self.position = 0  # about how many of `size` bytes have been read
        self.skipped = 0  # hands of other games
        self.repeats = 0  # hands met before
        self._records = self._sift(chain(unreachable, *map(self._read_file, self.files)), on_damage)

    def __next__(self) -> Record:
        return next(self._records)

    def _sift(
        self, finds: Iterable[Record | HistoryError | None], on_damage: OnDamage | None
    ) -> Iterator[Record]:
        first, damaged, met = None, 0, Repeats()
        for found in finds:
            if found is None:
                self.skipped += 1
            elif isinstance(found, Record):
                if met.is_repeat(found):
                    self.repeats += 1
                else:
                    yield found
            elif on_damage:
                on_damage(found)
            else:
                first, damaged = first or found, damaged + 1
        if first:
            more = f" (and {damaged - 1:,} more; on_damage gets each)" if damaged > 1 else ""
            raise HistoryError(first.cause + more, first.file, first.line)

    def _read_file(self, path: Path) -> Iterator[Record | HistoryError | None]:
        reader = phh_reader if path.suffix.lower() in PHH_SUFFIXES else pokerstars
        block = None
        self._has_text = False
        try:
            # Bytes that are not UTF-8 are kept, to damage their own hand and no other.
            with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
                for block in reader.split(self._lines(file, path), str(path)):
                    try:
                        block.check()
                        record = reader.parse(block)
                    except StudevalError as cause:
                        yield block.error(cause)
                    else:
                        yield record
        except HistoryError as error:
            yield error
        except OSError as error:
            yield HistoryError(error.strerror or str(error), str(path))
        else:
            if block is None:
                known = "PokerStars text, or PHH in a .phh or .phhs file, in UTF-8"
                state = f"in no known format ({known})" if self._has_text else "empty"
                yield HistoryError(f"the file is {state}", str(path))

    def _lines(self, file: TextIO, path: Path) -> Lines:
        for number, line in enumerate(iter(partial(file.readline, MOST_CHARACTERS + 1), ""), 1):
            if len(line) > MOST_CHARACTERS:
                cause = f"line {number} is longer than the limit of {MOST_CHARACTERS:,} characters"
                raise HistoryError(cause, str(path))
            self.position += len(line)
            self._has_text = self._has_text or not line.isspace()
            yield number, line.rstrip("\n").lstrip("\ufeff")  # joined files keep their BOMs
