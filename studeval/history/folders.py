"""Finds the histories in a folder."""

import os
from pathlib import Path
from stat import S_ISREG

from ..errors import HistoryError
from .formats.phh import fields

SUFFIXES = (*fields.SUFFIXES, ".txt")


def find_files(folder: Path) -> tuple[list[Path], list[HistoryError]]:
    """Returns the history files under `folder`, and an error for each path that is unreadable.

    It searches at any depth and follows links, but skips names that start with a dot.
    """
    files: list[Path] = []
    faults: list[HistoryError] = []
    visited: set[Path] = set()

    def report(error: OSError) -> None:
        is_broken = isinstance(error, FileNotFoundError) and Path(error.filename).is_symlink()
        cause = "the link is broken" if is_broken else error.strerror or str(error)
        faults.append(HistoryError(cause, error.filename))

    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # by another link, or a loop
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(parent, name) for name in sorted(names) if not name.startswith(".")):
            try:
                status, suffix = path.stat(), path.suffix.lower()
                is_unused = suffix == ".phhs" and not status.st_size  # as a new `Writer` leaves it
                if S_ISREG(status.st_mode) and suffix in SUFFIXES and not is_unused:
                    files.append(path)
            except OSError as error:
                report(error)
    if not files and not faults:
        kinds = ", ".join(SUFFIXES)
        raise HistoryError(f"the folder has no {kinds} files with anything in them", str(folder))
    return sorted(files), faults
