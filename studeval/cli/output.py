"""All terminal output. Text from a user or a file is never treated as markup or control codes."""

import json
import sys
import time
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import filterfalse
from math import isnan
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress as ProgressBar
from rich.table import Table
from rich.text import Text

from .._util.parallel import Progress
from ..cards import Card, format_cards, suit_of
from .process import discard

_SUIT_STYLES = ("green", "blue", "red", "default")  # a four-colour deck
_JOINERS = "\u200c\u200d"  # invisible, but part of spelling in some scripts
_NOT_IN_XML = "\ufffe\uffff"  # a chart may be an SVG
_SECONDS_BEFORE_BAR = 0.5


def printable(text: str) -> str:
    """Returns `text` with control characters, line breaks and direction overrides escaped."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_unsafe(char) else char for char in text)


def _is_unsafe(char: str) -> bool:
    is_control = unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
    return (is_control and char not in _JOINERS) or char in _NOT_IN_XML


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # rich would exit with 1, which means a damaged hand


@cache
def _console(stream: Any) -> Console:
    width = None if stream.isatty() else 10_000  # nothing is wrapped for a file or a pipe
    return _Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(*lines: Text | str) -> None:
    """Prints lines to standard output, in colour if that is a terminal."""
    if sys.stdout.isatty():
        texts = (Text(line) if isinstance(line, str) else line for line in lines)
        _console(sys.stdout).print(Text("\n").join(texts))
    else:
        print(*lines, sep="\n")


def say_json(**fields: Any) -> None:
    print(json.dumps(fields))


def say_table(
    columns: Iterable[str],
    rows: Iterable[Iterable[Text | str]],
    left: int = 1,
    most_width: int | None = None,
) -> None:
    """Prints a table. The first `left` columns are text, and the rest are figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, name in enumerate(columns):
        is_figure = index >= left
        table.add_column(
            name, justify="right" if is_figure else "left", overflow="fold", no_wrap=is_figure
        )
    for row in rows:
        table.add_row(*row)
    _console(sys.stdout).print(table, width=most_width)


def complain(message: str) -> None:
    """Prints a message to standard error."""
    try:
        print(f"studeval: {printable(message)}", file=sys.stderr)
    except OSError:  # only the exit status can report the error now
        discard(sys.stderr)


def cards_text(cards: Iterable[Card | None]) -> Text:
    return Text(" ").join(
        Text(format_cards([card]), "dim" if card is None else f"bold {_SUIT_STYLES[suit_of(card)]}")
        for card in cards
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def error_note(errors: Iterable[float]) -> str:
    """Returns a note on the largest error, for the title of several equities, or "" if exact."""
    worst = max(filterfalse(isnan, errors), default=0)
    return f", with standard errors of at most {100 * worst:.2f}" if worst else ""


@contextmanager
def progress_bar(label: str, wanted: bool = True) -> Iterator[Progress]:
    """Yields a progress callback. On a terminal, it shows a bar once the run has taken a while."""
    started = time.monotonic()
    bar = ProgressBar(console=_console(sys.stderr), transient=True, redirect_stdout=False)
    task = bar.add_task(label)
    wanted = wanted and sys.stderr.isatty()

    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if wanted and time.monotonic() - started > _SECONDS_BEFORE_BAR:
                bar.update(task, completed=done, total=total)
                if not bar.live.is_started:
                    stack.enter_context(bar)

        yield update
