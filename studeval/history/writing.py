"""Writes PHH files, either whole or one hand at a time."""

import os
from collections.abc import Iterable
from io import FileIO
from pathlib import Path
from typing import Any, Self

from .._util.files import PathLike, check_writable, replacing, sync_folder
from ..errors import HistoryError
from .formats.phh import appending
from .formats.phh.fields import SUFFIXES
from .formats.phh.writer import Writable, encode_hand
from .record import Record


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
    is_alone = _holds_one_hand(path)
    with replacing(path) as file:
        count = 0
        for count, hand in enumerate([hands] if isinstance(hands, Writable | Record) else hands, 1):
            file.write(b"\n" * (count > 1) + encode_hand(hand, count, is_alone, path, {}))
        if not count:
            raise HistoryError("there are no hands to write", str(path))


class Writer:
    """Writes hands to a .phhs file one at a time. Use it in a `with` block, or call `close`.

    It adds to the hands that the file has, after removing any that a crash left half written. With
    `append=False` it empties the file at once. A .phh file takes only one `write`, which replaces
    its hand. With `append=True`, that raises `HistoryError` instead. Two writers must not write to
    a file at the same moment.

    >>> hand = Hand(Rules(), [100, 100], players=["Ann", "Bo"])
    >>> with history.Writer("night.phhs") as writer:
    ...     writer.write(hand, hand=17, table="Kitchen")
    >>> next(history.read("night.phhs")).id
    '17'
    """

    def __init__(self, path: PathLike, append: bool | None = None) -> None:
        self._is_alone = _holds_one_hand(path)
        self._path, self._is_closed = Path(path).absolute(), False
        self._last_table = 0
        self._state: object = None  # of the file, when this writer last saw it
        check_writable(self._path)
        if self._is_alone:
            self._path.resolve().parent.stat()  # fail now, and not when the hand has been played
            if append and self._path.exists() and self._path.stat().st_size:
                self._last_table = 1
            return
        with FileIO(self._path, "a+" if append is None or append else "w+") as file:
            self._catch_up(file)

    def write(self, hand_or_view: Writable, /, **details: Any) -> None:
        """Adds a hand or a view, and flushes it to the disk with `os.fsync`.

        `details` are PHH's own fields, such as `hand=17`, or yours if they start with `_`. If this
        raises an error, the file has the hands that it had.
        """
        if self._is_closed:
            raise HistoryError("the writer is closed", str(self._path))
        if self._is_alone:
            with replacing(self._path) as draft:
                draft.write(self._encoded(hand_or_view, details))
        else:
            with FileIO(self._path, "a+") as file:
                self._catch_up(file)
                appending.append(file, self._encoded(hand_or_view, details))
                self._state = _state(file)
        self._last_table += 1

    def close(self) -> None:
        """Ends the writing. Every hand that was written is already in the file."""
        self._is_closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _encoded(self, hand: Writable, details: dict[str, Any]) -> bytes:
        return encode_hand(hand, self._last_table + 1, self._is_alone, self._path, details)

    def _catch_up(self, file: FileIO) -> None:
        """Allows for anything that others have done to the file since this writer last saw it."""
        if _state(file) != self._state:
            self._last_table = appending.make_ready(file)
            self._state = _state(file)
            sync_folder(self._path.resolve().parent)


def _state(file: FileIO) -> object:
    status = os.fstat(file.fileno())
    return status.st_ino, status.st_size


def _holds_one_hand(path: PathLike) -> bool:
    suffix = Path(path).suffix.lower()
    if suffix not in SUFFIXES:
        raise HistoryError("the name must end in .phh for one hand, or .phhs for many", str(path))
    return suffix == ".phh"
