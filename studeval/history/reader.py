"""Reads files and folders of histories, a hand at a time."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TextIO, TypeAlias

from ..errors import HistoryError, StudevalError
from . import phh_reader, pokerstars
from .record import Record
from .text import MOST_CHARACTERS, Lines

PathLike: TypeAlias = str | os.PathLike[str]
OnDamage: TypeAlias = Callable[[HistoryError], object]

PHH_SUFFIXES = (".phh", ".phhs")
SUFFIXES = (*PHH_SUFFIXES, ".txt")  # of the files read from a folder


def read(path: PathLike, on_damage: OnDamage | None = None) -> "Reader":
    """The stud hands in a file or folder.

    A damaged hand never stops the others. It goes to `on_damage`; without that, the first is
    raised once all the rest have been yielded.
    """
    return Reader(Path(path), on_damage)


class Reader(Iterator[Record]):
    def __init__(self, path: Path, on_damage: OnDamage | None) -> None:
        self.files = [path]
        if path.is_dir():
            found = (file for file in path.rglob("[!.]*") if file.suffix.lower() in SUFFIXES)
            self.files = sorted(filter(Path.is_file, found))
        if not self.files:
            raise HistoryError(f"the folder has no {', '.join(SUFFIXES)} files", str(path))
        self.size = sum(file.stat().st_size for file in self.files)
        self.position = 0  # about how many of `size` bytes have been read
        self.skipped = 0  # hands of other games
        self._records = self._read_all(on_damage)

    def __next__(self) -> Record:
        return next(self._records)

    def _read_all(self, on_damage: OnDamage | None) -> Iterator[Record]:
        first, damaged = None, 0
        for file in self.files:
            for found in self._read_file(file):
                if isinstance(found, Record):
                    yield found
                elif found is None:
                    self.skipped += 1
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
