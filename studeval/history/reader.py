"""Reads files and folders of histories, a hand at a time."""

import os
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from io import IOBase
from pathlib import Path
from typing import Self, TypeAlias

from .._util.checks import in_order, shortened
from .._util.files import PathLike
from ..errors import HistoryError, StudevalError
from .files import split_file, wrong_encoding
from .folders import find_files
from .formats.text import Block, Format, Skipped
from .record import Record
from .repeats import Repeats

OnDamage: TypeAlias = Callable[[HistoryError], object]


def read(
    path: PathLike | Iterable[PathLike], on_damage: OnDamage | None = None, encoding: str = "utf-8"
) -> "Reader":
    """Returns a `Reader`, which yields a `Record` for each stud hand in the given files.

    `path` is a file, a folder, or a list of them. The formats are PHH, and the text that PokerStars
    and ACR write. A hand that appears twice is yielded once. `encoding` is that of the files.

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
    if isinstance(path, IOBase):
        raise TypeError("read takes the path of a file, and not a file that is open")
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
        return self.skipped_games.total()

    @property
    def skipped_games(self) -> Counter[str]:
        """The same hands, counted by the name that their files give the game."""
        return Counter({each.game: n for each, n in self._pass.skipped.items() if each.game})

    @property
    def cancelled(self) -> int:
        """How many hands it has left out because the site cancelled them."""
        return self._pass.skipped[Skipped("cancelled")]

    @property
    def repeats(self) -> int:
        """How many hands it has left out because they are copies of another hand."""
        return self._pass.skipped[Skipped("repeat")]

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
        self._first_error: HistoryError | None = None
        self._errors = self.position = 0
        self._repeats = Repeats(files, encoding)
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

    def _advance(self, size: int) -> None:
        self.position += size

    def _report(self, error: HistoryError) -> None:
        if self._on_damage:
            self._on_damage(error)
        else:
            self._first_error, self._errors = self._first_error or error, self._errors + 1

    def _read(self, known: Format, block: Block) -> Record | HistoryError | Skipped:
        try:
            return self._repeats.parse_once(known, block)
        except UnicodeError:
            return block.error(wrong_encoding(self._encoding))
        except StudevalError as cause:
            return block.error(cause)
