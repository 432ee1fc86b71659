"""Adds to a .phhs file, even if a crash cut off its last hand."""

import os
import re
from io import FileIO
from pathlib import Path

from ....errors import HistoryError
from .fields import VARIANTS

_WIDE_TEXT = re.compile(rb"[^\0]{0,4}\0{1,3}[^\0]")  # how UTF-16 and UTF-32 begin
_BRACKET = ord("[")  # most lines have none, and this is much quicker to look for
_NUMBERED_TABLE = re.compile(rb"""\W*\[\s*["']?([0-9]{1,18})\b""")

# How the writer lays a hand out. The text may stop anywhere within each of these.
_HEADER = re.compile(rb"\[[0-9]*\]?\Z|\[[0-9]+\]\n")
_HAND_FIELD = re.compile(rb"(?<=\n)(?:hand = .*\n?|h[and =]*\Z)")
_OPENINGS = [
    f'variant = "{code}"\nante_trimming_status = true\nantes = [\n'.encode()
    for code in VARIANTS.values()
]
_ACTION = rb'\n    "(?:[^"\\\n]|\\.)*+'
_UNCLOSED_ACTIONS = re.compile(rb'(?:%b",)*+(?:\n {0,4}|%b["\\]?)?' % (_ACTION, _ACTION))


def make_ready(file: FileIO) -> int:
    """Removes what a crash left at the end. Returns the highest number among the tables."""
    last = before_last = 0
    header = end = 0  # where the last table starts, and where it ends
    with Path(file.name).open("rb") as lines:
        if _WIDE_TEXT.match(lines.peek()):
            raise HistoryError("hands can be added only to a file of UTF-8 text", str(file.name))
        for line in lines:
            if line.startswith(b"["):
                header, before_last = end, last
            if _BRACKET in line and (numbered := _NUMBERED_TABLE.match(line)):
                last = max(last, int(numbered[1]))
            end += len(line)
        lines.seek(header)
        table = lines.read().rstrip(b"\0")
        lines.seek(max(header - 2, 0))
        blank_line = lines.read(2) == b"\n\n"
    size = header + len(table)
    if _is_cut_off(table):
        size, last = header - blank_line, before_last
    if size < end:
        file.truncate(size)
    return max(last, size > 0)  # a file of one hand may have no header


def append(file: FileIO, table: bytes) -> None:
    """Adds a table after a blank line, and flushes it. If that fails, the file is as it was."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - 2, 0))
    line_ends = len(end := file.readall()) - len(end.rstrip(b"\n"))
    data = b"\n" * (2 - line_ends) + table if size else table
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except BaseException:
        file.truncate(size)
        raise


def _is_cut_off(text: bytes) -> bool:
    """Returns whether `text` is laid out as the writer's hands are, but stops before their end."""
    header = _HEADER.match(text)
    if not header:
        return False
    fields, _, actions = text[header.end() :].partition(b"\nactions = [")
    opening = _HAND_FIELD.sub(b"", fields, 1)
    is_ours = any(each.startswith(opening) or opening.startswith(each) for each in _OPENINGS)
    return is_ours and b'\n    "d dh p' not in fields and bool(_UNCLOSED_ACTIONS.fullmatch(actions))
