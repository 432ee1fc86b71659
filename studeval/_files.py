"""Writes files so that a failure never leaves one half written."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


@contextmanager
def replacing(target: PathLike) -> Iterator[BinaryIO]:
    """Yields a temporary file that replaces `target` only if the block finishes without error."""
    path = Path(target).resolve()
    draft = path.with_name(f".studeval-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def append(target: PathLike, data: bytes) -> None:
    """Appends `data` to a file and syncs it to disk. On failure, the file is left as it was."""
    size = Path(target).stat().st_size
    try:
        with Path(target).open("ab") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        os.truncate(target, size)
        raise


def check_writable(target: PathLike) -> None:
    """Raises OSError now, before any work is done, if `target` could not be written later."""
    folder = Path(target).resolve().parent
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        error.filename = str(target)
        raise
