"""Writes a file so that a failure never leaves it half written."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]

_ANY_MAY_WRITE = 0o222  # root may write without these permissions, but should respect them too


def check_writable(path: Path) -> None:
    """Raises `OSError` if there is something at `path` other than a file that may be written to."""
    if not path.exists():
        return
    mode = path.stat().st_mode
    if not S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    if not (mode & _ANY_MAY_WRITE and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only", str(path))


@contextmanager
def replacing(target: PathLike) -> Iterator[BinaryIO]:
    """Yields a temporary file that replaces `target` only if the block finishes without error."""
    path = Path(target).resolve()
    check_writable(path)
    draft = path.with_name(f".studeval-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        sync_folder(path.parent)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    """Makes a file's new name safe on disk, on the systems that need and allow it."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
