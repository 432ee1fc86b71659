"""Reads files and folders of histories, a hand at a time."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Self, TypeAlias

from .._checks import in_order, shortened
from .._files import PathLike
from ..errors import HistoryError, StudevalError
from .files import split_file, wrong_encoding
from .folders import find_files
from .formats.text import Block, Format, Skipped
from .record import Record
from .repeats import Copy, Fullest, identity

OnDamage: TypeAlias = Callable[[HistoryError], object]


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

    It keeps a file open between hands. To stop early, call `close`, use the reader in a `with`
    statement, or let go of it.

    - `files`: the paths of the files that it reads.
    - `size`: their total size in bytes.
    """

    def __init__(self, paths: Iterable[Path], on_damage: OnDamage | None, encoding: str) -> None:
        try:
            "".encode(encoding)
        except (LookupError, ValueError):
            raise HistoryError(f"there is no encoding {shortened(encoding)}") from None
        self.files: list[Path] = []
        unreachable: list[HistoryError] = []
        for path in paths:
            files, faults = find_files(path) if path.is_dir() else ([path], [])
            self.files += files
            unreachable += faults
        self.size = sum(file.stat().st_size for file in self.files)
        # Nothing refers back to the reader, so a reader that is dropped closes its file at once.
        self._pass = _Pass(self.files, encoding, on_damage)
        self._records = self._pass.records(unreachable)

    @property
    def skipped(self) -> int:
        """How many hands it has left out because they are of other games."""
        return self._pass.skipped[Skipped.OTHER_GAME]

    @property
    def cancelled(self) -> int:
        """How many hands it has left out because the site cancelled them."""
        return self._pass.skipped[Skipped.CANCELLED]

    @property
    def repeats(self) -> int:
        """How many hands it has left out because they are copies of another hand."""
        return self._pass.skipped[Skipped.REPEAT]

    @property
    def position(self) -> int:
        """Roughly how many bytes it has read."""
        return self._pass.position

    def close(self) -> None:
        """Closes the file that is being read. The reader then yields no more hands."""
        self._records.close()

    def __next__(self) -> Record:
        return next(self._records)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Pass:
    """One reading of the files."""

    def __init__(self, files: list[Path], encoding: str, on_damage: OnDamage | None) -> None:
        self._files, self._encoding, self._on_damage = files, encoding, on_damage
        self._rereadable = [path for path in files if path.is_file()]  # a pipe is not
        self._first_error: HistoryError | None = None
        self._errors = self.position = 0
        self._first_places: dict[bytes, tuple[str, str]] = {}  # by identity: its file and id
        self._yielded = Fullest()
        self.skipped: Counter[Skipped] = Counter()

    def records(self, unreachable: list[HistoryError]) -> Generator[Record, None, None]:
        """Yields the new records, counts the skipped and repeated hands, and reports the errors."""
        for error in unreachable:
            self._report(error)
        for path in self._files:
            with closing(split_file(path, self._encoding, self._advance)) as hands:
                for hand in hands:
                    found = hand if isinstance(hand, HistoryError) else self._read(*hand)
                    if isinstance(found, Record):
                        yield found
                    elif isinstance(found, Skipped):
                        self.skipped[found] += 1
                    else:
                        self._report(found)
        if first := self._first_error:
            more = f" (and {self._errors - 1:,} more; pass on_damage to see them)"
            raise HistoryError(first.cause + more * (self._errors > 1), first.file, first.line)

    def _advance(self, characters: int) -> None:
        self.position += characters

    def _report(self, error: HistoryError) -> None:
        if self._on_damage:
            self._on_damage(error)
        else:
            self._first_error, self._errors = self._first_error or error, self._errors + 1

    def _parse(self, known: Format, block: Block) -> Record | HistoryError | Skipped:
        try:
            return known.parse(block)
        except UnicodeError:
            return block.error(wrong_encoding(self._encoding))
        except StudevalError as cause:
            return block.error(cause)

    def _read(self, known: Format, block: Block) -> Record | HistoryError | Skipped:
        found = self._parse(known, block)
        is_repeat = isinstance(found, Record) and self._is_repeat(found, block)
        return Skipped.REPEAT if is_repeat else found

    def _is_repeat(self, record: Record, block: Block) -> bool:
        """Returns whether the hand has been yielded, or has a copy elsewhere that records more."""
        has_pipes = len(self._rereadable) < len(self._files)
        if record.is_numbered and self._numbers[record.id] == 1 and not has_pipes:
            return False
        if record.is_numbered and (copy := Copy.of(record, block.size)):
            fullest = self._fullest.find(record.id, copy)
            if (fullest and fullest.extent > copy.extent) or not self._yielded.add(record.id, copy):
                return True
        key = identity(record)
        if key not in self._first_places:
            self._first_places[key] = record.file, record.id
            return False
        # What a user gave `write_phh` as separate hands is read back as separate hands.
        file, table = self._first_places[key]
        return not (block.is_ours and file == record.file and table != record.id)

    def _blocks(self) -> Iterator[tuple[Format, Block]]:
        """Looks ahead, by splitting all the files again."""
        for path in self._rereadable:
            for found in split_file(path, self._encoding):
                if not isinstance(found, HistoryError) and found[1].is_numbered:
                    yield found

    @cached_property
    def _numbers(self) -> Counter[str | None]:
        return Counter(block.id for _, block in self._blocks())

    @cached_property
    def _fullest(self) -> Fullest:
        fullest = Fullest()
        for known, block in self._blocks():
            found = self._parse(known, block) if self._numbers[block.id] > 1 else None
            if isinstance(found, Record) and (copy := Copy.of(found, block.size)):
                fullest.add(found.id, copy)
        return fullest
