"""Scores arrays of hands, and picks the five cards that play in each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from math import ceil
from typing import Any, NoReturn, SupportsIndex, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _parallel
from ._arrays import as_array, check_out, int_array, narrowed, place, rows_of
from ._checks import about, as_int, whole_number
from ._native import scoring as core
from ._native.scoring import BEST_HIGH, Kernel
from .cards import MOST_CARDS, CardsLike
from .errors import CardError, StudevalError
from .evaluator import parse_hand
from .games import Game, game_code

Hands: TypeAlias = ArrayLike | Iterable[CardsLike]
Scores: TypeAlias = NDArray[np.uint16]
Fives: TypeAlias = NDArray[np.int8]

_SCORE = np.dtype(np.uint16)
# C reads int8 as uint8, so a negative card becomes one that is outside the deck.
_READ_BY_C = (np.dtype(np.uint8), np.dtype(np.int64), np.dtype(np.int8))
_TASK_ROWS = 1 << 20  # rows in one task: a few milliseconds of work
_BUFFER_ROWS = 1 << 13  # rows converted at a time, so that they are still in cache when scored
_ROWS_WORTH_A_THREAD = 1 << 16


def kernels() -> tuple[Kernel, ...]:
    """Returns the scoring kernels that this processor can run, with the default first."""
    fastest = core.fastest_kernel()
    return (fastest,) if fastest == "portable" else (fastest, "portable")


def evaluate_many(
    array: Hands,
    game: Game = "stud8",
    threads: int | None = 1,
    out: tuple[Scores, Scores] | None = None,
    kernel: Kernel | None = None,
) -> tuple[Scores, Scores]:
    """Scores many hands of five to seven cards. Returns two uint16 arrays: highs and lows.

    The last axis holds a hand's cards, so shape (N, 7) returns two arrays of shape (N,), and
    shape (N, seats, 7) returns two of shape (N, seats).

    Every card is checked, and `CardError` names the first bad row. A contiguous uint8 array is
    fastest. `threads=None` uses every core, `out` is a pair of arrays to write the scores into, and
    `kernel` forces one of `kernels()`.

    >>> kings = parse_cards("Ac2d3h4s6cKdKh")
    >>> royal = parse_cards("AsKsQsJsTs2c2d")
    >>> high, low = evaluate_many([kings, royal])
    >>> high.tolist(), low.tolist()
    ([3871, 7462], [6174, 0])
    """
    game_number = game_code(game)
    kernel_number = 0 if kernel is None else _number_of(kernel)
    hands = _as_hands(array)
    if out is None:
        shape = hands.shape[:-1]
        high, low = np.empty(shape, _SCORE), np.empty(shape, _SCORE)
    else:
        high, low = _checked_out(out, hands)
    rows = high.size
    flags = hands.flags
    is_ready = flags.c_contiguous and flags.aligned and hands.dtype in _READ_BY_C
    workers = _parallel.thread_count(threads)
    if is_ready and rows <= _ROWS_WORTH_A_THREAD:
        done = core.evaluate_rows(game_number, kernel_number, hands, high, low)
        if done < rows:
            _refuse(hands, done)
    else:
        score = partial(core.evaluate_rows, game_number, kernel_number)
        _in_tasks(score, hands, high, low, is_ready, workers)
    return high, low


def _number_of(kernel: Kernel) -> int:
    if kernel not in kernels():
        raise StudevalError(f"kernel must be one of {', '.join(kernels())} here, not {kernel!r}")
    return core.KERNELS.index(kernel)


def _in_tasks(
    score: Callable[..., int],
    hands: NDArray[Any],
    high: Scores,
    low: Scores,
    is_ready: bool,
    workers: int,
) -> None:
    """Cuts the work into tasks that are short enough for Ctrl-C, and shares them among threads."""
    rows, high, low = high.size, np.asarray(high).reshape(-1), np.asarray(low).reshape(-1)
    workers = min(workers, rows // _ROWS_WORTH_A_THREAD or 1)
    tasks = workers * ceil(rows / (workers * _TASK_ROWS))  # the same number for each worker
    task_rows = ceil(rows / tasks) if rows else 1
    kind = hands.dtype.type if hands.dtype in _READ_BY_C else np.uint8

    def task(first: int) -> None:
        starts = range(first, min(first + task_rows, rows), task_rows if is_ready else _BUFFER_ROWS)
        _in_parts(
            hands, starts, lambda cards, part: score(narrowed(cards, kind), high[part], low[part])
        )

    with _parallel.run(task, range(0, rows, task_rows), workers) as done:
        list(done)


def best_five_many(array: Hands, game: Game = "stud8") -> tuple[Fives, Fives]:
    """Returns the cards that `best_five` would pick for each hand, as high and low arrays.

    `array` takes the same forms as in `evaluate_many`. Each result is an int8 array of shape
    (..., 5), filled with -1 for a half that scores 0.

    >>> high, low = best_five_many([parse_cards("Ac2d3h4s6cKdKh")])
    >>> format_cards(high[0]), format_cards(low[0])
    ('KhKdAc6c4s', '6c4s3h2dAc')
    """
    game_number = game_code(game)
    hands = _as_hands(array)
    fives = np.empty((2, *hands.shape[:-1], 5), np.int8)
    high, low = fives.reshape(2, -1, 5)
    _in_parts(
        hands,
        range(0, len(high), _BUFFER_ROWS),
        lambda cards, part: core.best_five_rows(
            narrowed(cards, np.uint8), game_number, high[part], low[part]
        ),
    )
    return fives[0], fives[1]


@overload
def category(high: int | np.integer[Any]) -> int: ...
@overload
def category(high: NDArray[Any] | list[Any] | tuple[Any, ...]) -> NDArray[np.int8]: ...
def category(high: Any) -> Any:
    """Returns the kind of a high score, as an index into `CATEGORIES`.

    If you pass an array of scores, it returns an array.

    >>> CATEGORIES[category(3871)]
    'pair'
    """
    if as_int(high) is not None or not isinstance(high, Iterable):
        return core.category(whole_number(high, "a high", 1, BEST_HIGH))
    highs = int_array(high, "highs")
    kinds = np.empty(highs.shape, np.int8)
    for first in range(0, highs.size, _BUFFER_ROWS):
        part = slice(first, min(first + _BUFFER_ROWS, highs.size))
        scores = narrowed(rows_of(highs[..., None], part), np.int64)
        found = kinds.reshape(-1, 1)[part] = _categories().take(scores, mode="clip")
        if found.min() < 0:
            index = np.unravel_index(first + found.argmin(), highs.shape)
            whole_number(highs[index], f"{place(index)}: a high", 1, BEST_HIGH)
    return kinds


@cache
def _categories() -> NDArray[np.int8]:
    """Returns the category of each score, with -1 at both ends for out-of-range values."""
    return np.array([-1, *map(core.category, range(1, BEST_HIGH + 1)), -1], np.int8)


def _in_parts(
    hands: NDArray[Any], starts: range, work: Callable[[NDArray[Any], slice], int]
) -> None:
    """Calls `work` on each slice of rows, and raises for the first bad hand.

    `work` returns how many rows it finished. If that is not all of them, the next row is bad.
    """
    for start in starts:
        part = slice(start, min(start + starts.step, starts.stop))
        done = start + work(rows_of(hands, part), part)
        if done < part.stop:
            _refuse(hands, done)


def _refuse(hands: NDArray[Any], row: int) -> NoReturn:
    """Raises the error that explains why C rejected this row."""
    index = np.unravel_index(row, hands.shape[:-1])
    _parse_row(index, hands[index])
    raise CardError(f"{place(index)} changed while it was being read")


def _as_hands(array: Any) -> NDArray[np.integer[Any]]:
    """Converts the argument to an integer array whose last axis has five to seven cards."""
    hands = as_array(array, "hands")
    if hands is None:
        return _parse_rows(((row,), cards) for row, cards in enumerate(array))
    is_ints = hands.dtype.kind in "iu"
    if is_ints and hands.ndim > 1 and 5 <= hands.shape[-1] <= MOST_CARDS:
        return hands
    if hands.shape == (0,):
        return np.empty((0, MOST_CARDS), np.uint8)
    if hands.dtype.kind in "UOT" and hands.ndim:  # strings or Python objects
        shape = hands.shape[:-1] or hands.shape
        parsed = _parse_rows((index, hands[index]) for index in np.ndindex(shape))
        return parsed.reshape(*shape, parsed.shape[1])
    if not is_ints:
        raise TypeError(f"hands must be rows of ints or card names, not {hands.dtype}")
    raise CardError(f"hands must have shape (N, 5..7), with 5 to 7 cards a row, not {hands.shape}")


def _parse_rows(rows: Iterable[tuple[tuple[SupportsIndex, ...], CardsLike]]) -> NDArray[np.uint8]:
    cards, width = bytearray(), None
    for index, row in rows:
        hand = _parse_row(index, row)
        width = width or len(hand)
        if len(hand) != width:
            raise CardError(f"{place(index)} has {len(hand)} cards, but the first has {width}")
        cards += bytes(hand)
    return np.frombuffer(cards, np.uint8).reshape(-1, width or MOST_CARDS)


def _parse_row(index: tuple[SupportsIndex, ...], row: CardsLike) -> tuple[int, ...]:
    with about(place(index)):
        return parse_hand(row)


def _checked_out(out: Any, hands: NDArray[np.integer[Any]]) -> tuple[Scores, Scores]:
    if len(out) != 2:
        raise TypeError("out must be a pair of uint16 arrays")
    for scores in out:
        check_out(scores, np.uint16, hands.shape[:-1])
    if np.may_share_memory(*out) or any(np.may_share_memory(hands, scores) for scores in out):
        raise StudevalError("the out arrays must overlap neither each other nor the hands")
    return out[0], out[1]
