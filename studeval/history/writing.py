"""Writes PHH files, either whole or one hand at a time."""

import os
import re
from collections.abc import Iterable
from io import FileIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from .._files import PathLike, replacing
from ..errors import HistoryError
from .formats.phh.fields import SUFFIXES
from .formats.phh.writer import Writable, encode_hand

_NUMBERED_TABLE = re.compile(rb"""\W*\[\s*["']?([0-9]{1,18})\b""")


def write_phh(hands: Writable | Iterable[Writable], path: PathLike) -> None:
    """Writes one hand to a .phh file, or any number to .phhs. On any error, `path` is untouched.

    A hand is written with every card that it knows, including folded and mucked ones. To write only
    the cards that one seat saw, pass `hand.view(seat)` instead of the hand.

    >>> cards, names = ["As2s3d", "KhKd9c"], ["Ann", "Bo"]
    >>> hand = Hand(Rules(), [100, 100], cards=cards, players=names)
    >>> history.write_phh(hand.view(1), "hand.phh")
    >>> record = next(history.read("hand.phh"))
    >>> record.players, [format_cards(cards) for cards in record.cards]
    (('Ann', 'Bo'), ['????3d', 'KhKd9c'])
    """
    _check_name(path)
    with replacing(path) as file:
        count = 0
        for count, hand in enumerate([hands] if isinstance(hands, Writable) else hands, 1):
            file.write(encode_hand(hand, count, path, {}))
        if not count:
            raise HistoryError("there are no hands to write", str(path))


class Writer:
    """Writes hands to a .phhs file one at a time. Use it in a `with` block, or call `close`.

    With `append=True` it adds to the hands that the file has. Otherwise the first hand that you
    write replaces them. A file should have only one writer at a time.

    >>> hand = Hand(Rules(), [100, 100], players=["Ann", "Bo"])
    >>> with history.Writer("night.phhs", append=True) as writer:
    ...     writer.write(hand, hand=17, table="Kitchen")
    >>> next(history.read("night.phhs")).id
    '17'
    """

    def __init__(self, path: PathLike, append: bool = False) -> None:
        _check_name(path)
        self._path, self._is_closed = Path(path).absolute(), False
        self._file: FileIO | None = None
        self._last_table = 0
        if append and self._path.exists() and self._path.stat().st_size:
            self._last_table = _last_table(self._path)
            self._file = FileIO(self._path, "a")
            return
        try:  # fail now, and not when the first hand has been played
            TemporaryFile(dir=self._path.resolve().parent).close()
        except OSError as error:
            error.filename = str(path)
            raise

    def write(self, hand_or_view: Writable, /, **details: Any) -> None:
        """Adds a hand or a view, which is safe on disk when this returns.

        `details` are PHH's own fields, such as `hand=17`, or yours if they start with `_`. If this
        raises an error, the file is as it was.
        """
        if self._is_closed:
            raise HistoryError("the writer is closed", str(self._path))
        data = encode_hand(hand_or_view, self._last_table + 1, self._path, details)
        if self._file is None:
            with replacing(self._path) as file:
                file.write(data)
            self._file = FileIO(self._path, "a")
        else:
            _append(self._file, data)
        self._last_table += 1

    def close(self) -> None:
        """Closes the file. Every hand that was written is already in it."""
        self._is_closed = True
        if self._file:
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _check_name(path: PathLike) -> None:
    if Path(path).suffix.lower() not in SUFFIXES:
        raise HistoryError("the name must end in .phh for one hand, or .phhs for many", str(path))


def _last_table(path: Path) -> int:
    """Returns the highest number among the file's tables, and at least 1."""
    last = 1
    with path.open("rb") as file:
        if b"\0" in file.peek():
            raise HistoryError("hands can be added only to a file of UTF-8 text", str(path))
        for line in file:
            if header := _NUMBERED_TABLE.match(line):
                last = max(last, int(header[1]))
    return last


def _append(file: FileIO, data: bytes) -> None:
    size = file.seek(0, os.SEEK_END)
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except BaseException:
        file.truncate(size)
        raise
