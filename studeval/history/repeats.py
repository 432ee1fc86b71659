"""Decides which hands are repeats.

Copies that have the same hand number and do not contradict each other are one hand, and the copy
that records the most is kept. A hand with no number is a repeat only of the same text, at the same
place in a file of the same name.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from ..errors import StudevalError
from .copies import Copy
from .files import hand_numbers, split_file
from .formats.text import Block, Format, Skipped
from .record import Record

MOST_NAMESAKES = 100  # different hands of one number that a copy is compared with


class Repeats:
    """The hands that have been read from some files, and the fuller copies that are yet to come."""

    def __init__(self, files: list[Path], encoding: str) -> None:
        self._files = [path for path in files if path.is_file()]  # a pipe cannot be read twice
        self._has_pipes, self._encoding = len(self._files) < len(files), encoding
        names = Counter(path.name for path in files)
        self._same_named = {str(path) for path in files if names[path.name] > 1}
        self._files_with_copies: set[Path] = set()
        self._digests: set[bytes] = set()  # of the texts that would now be repeats
        self._kept = _Fullest()

    def parse_once(self, known: Format, block: Block) -> Record | Skipped:
        """Parses a hand, unless it has been read or has a copy elsewhere that records more."""
        is_foreseen = block.is_numbered and not self._has_pipes and block.id in self._sole_files
        if is_foreseen and self._sole_files[block.id]:
            return known.parse(block)
        if not block.is_numbered and block.file not in self._same_named:
            return known.parse(block)
        if block.digest in self._digests:
            return Skipped("repeat")
        found = known.parse(block)
        if isinstance(found, Skipped):
            return found
        self._digests.add(block.digest)
        if block.is_numbered and (not is_foreseen or found.id in self._rivals):
            copy = Copy.from_record(found, block)
            rival = self._rivals.find(found.id, copy)
            if (rival and rival.extent > copy.extent) or self._kept.add(found.id, copy) is copy:
                return Skipped("repeat")
            self._digests.add((rival or copy).digest)
        return found

    @cached_property
    def _sole_files(self) -> dict[str | None, Path | None]:
        """By hand number: the file that has the only copy, or None if there may be several."""
        files: dict[str | None, Path | None] = {}
        for path in self._files:
            for number in hand_numbers(path, self._encoding):
                if number in files:
                    self._files_with_copies |= {path, files[number] or path}
                files[number] = None if number in files else path
        return files

    @cached_property
    def _rivals(self) -> "_Fullest":
        """The fullest of the later copies that differ in their text from a hand's first copy."""
        rivals, firsts = _Fullest(), dict[str | None, bytes]()
        for known, block in self._copies():
            if firsts.setdefault(block.id, block.digest) == block.digest:
                continue
            with suppress(StudevalError, UnicodeError):  # damage is reported in its turn
                if isinstance(found := known.parse(block), Record):
                    lesser = rivals.add(found.id, Copy.from_record(found, block))
                    if lesser and all(lesser.digest != each.digest for each in rivals[found.id]):
                        self._digests.add(lesser.digest)  # it need not be parsed again
        return rivals

    def _copies(self) -> Iterator[tuple[Format, Block]]:
        """Yields the hands whose numbers are not unique, by splitting the files that have any."""
        numbers = self._sole_files
        for path in filter(self._files_with_copies.__contains__, self._files):
            for hand in split_file(path, self._encoding):
                if isinstance(hand, tuple) and hand[1].is_numbered and not numbers.get(hand[1].id):
                    yield hand


class _Fullest(dict[str, list[Copy]]):
    """By number: the copy that records the most, of each hand that has been added."""

    def find(self, number: str, copy: Copy) -> Copy | None:
        """Returns the stored copy of the same hand, if there is one."""
        return next((each for each in self.get(number, ()) if not copy.contradicts(each)), None)

    def add(self, number: str, copy: Copy) -> Copy | None:
        """Keeps the fuller of `copy` and any stored copy of its hand, and returns the other."""
        stored = self.find(number, copy)
        if stored and stored.extent >= copy.extent:
            return copy
        others = [each for each in self.get(number, ()) if each is not stored]
        self[number] = [*others, copy][-MOST_NAMESAKES:]
        return stored
