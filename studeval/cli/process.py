"""Handles closed streams, broken pipes and signals for the command line."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from shutil import copyfileobj
from tempfile import TemporaryFile
from typing import NoReturn, TextIO

from ..errors import StudevalError


class Stopped(BaseException):
    """Raised when a signal asks us to end, so that workers stop and drafts are removed."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Turns SIGTERM and SIGHUP into `Stopped`, unless they are ignored, as under nohup."""

    def stop(number: int, frame: object) -> NoReturn:
        raise Stopped(number)

    numbers = _signals("SIGTERM", "SIGHUP")
    numbers = [each for each in numbers if signal.getsignal(each) is signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


@contextmanager
def signals_held() -> Iterator[None]:
    """Makes Ctrl-C and a closed terminal wait until a short block has finished."""
    arrived: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: arrived.append(number))
        for number in _signals("SIGINT", "SIGTERM", "SIGHUP")
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for first in arrived[:1]:
            signal.raise_signal(first)


def _signals(*names: str) -> list[signal.Signals]:
    """Returns the named signals that this system has, or none outside the main thread."""
    is_main = threading.current_thread() is threading.main_thread()
    return [each for each in signal.Signals if is_main and each.name in names]


@contextmanager
def standard_streams() -> Iterator[None]:
    """Sets up the standard streams, and raises now any error that would otherwise come at exit."""
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: PTH123, SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: PTH123, SIM115
    if not sys.stdout:
        raise StudevalError("standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in any script
    try:
        yield
    finally:
        try:
            sys.stdout.flush()
        except OSError:
            discard(sys.stdout)
            raise


@contextmanager
def printing_last() -> Iterator[None]:
    """Holds back standard output until the block ends, so that a closed pipe cannot cut it short.

    A terminal is not held back: somebody is watching it, and it has no pipe to close.
    """
    if sys.stdout.isatty():
        yield
        return
    with TemporaryFile("w+", encoding=sys.stdout.encoding, errors="backslashreplace") as held:
        try:
            with redirect_stdout(held):
                yield
        finally:
            held.seek(0)
            copyfileobj(held, sys.stdout)


def discard(stream: TextIO) -> None:
    """Redirects a broken stream to the null device, so that flushing it at exit cannot fail."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_broken_pipe(error: OSError) -> bool:
    is_windows_form = sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or is_windows_form
