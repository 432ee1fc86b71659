"""Saves the hands of `studeval play` one by one, so that a crash loses none that has ended."""

import os
from pathlib import Path
from tempfile import TemporaryFile

from ..errors import HistoryError
from ..history.formats.phh.fields import SUFFIXES
from ..history.formats.phh.writer import encode_hand, write_phh
from ..table import Hand, View
from .options import refuse_to_replace


def check_target(path: Path, hands: int | None, is_forced: bool) -> None:
    """Raises now, before any hand is played, if the hands could not be saved to `path`."""
    if path.suffix.lower() not in (SUFFIXES if hands == 1 else [".phhs"]):
        raise HistoryError("the name must end in .phhs, or .phh for one hand", str(path))
    refuse_to_replace(path, is_forced)
    try:
        TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        error.filename = str(path)
        raise


def save_hand(hand: Hand | View, number: int, path: Path) -> None:
    """Appends a hand to the file, or starts the file with hand 1. A failure changes nothing."""
    if number == 1:
        write_phh(hand, path)
        return
    data, size = encode_hand(hand, number, path), path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        os.truncate(path, size)
        raise
