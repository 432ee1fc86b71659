"""Scores arrays of hands, and picks the five cards that play in each."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, partial
from math import ceil
from typing import Any, NoReturn, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import scoring as core
from .._native.scoring import BEST_HIGH, Kernel
from .._util import parallel
from .._util.checks import as_int, errors_about, whole_number
from ..cards import MOST_CARDS, CardsLike
from ..errors import CardError, StudevalError
from ..games import Game, game_code
from .arrays import bool_array, check_out, int_array, narrowed, place
from .blocks import BLOCK, block, card_array, parts
from .single import parse_hand

Hands: TypeAlias = ArrayLike | Iterable[CardsLike] | Iterable[Iterable[CardsLike | None]]
Scores: TypeAlias = NDArray[np.uint16]
Fives: TypeAlias = NDArray[np.int8]

_SCORE = np.dtype(np.uint16)
_CARDS_PER_TASK = 1 << 23  # a few milliseconds of work
_CARDS_PER_THREAD = 1 << 19  # the fewest that are worth starting one for
_SCORES_PER_PART = 1 << 13


def kernels() -> tuple[Kernel, ...]:
    """Returns the scoring kernels that this processor can run, with the default first.

    A kernel is "neon", "avx2" or "portable".
    """
    fastest = core.fastest_kernel()
    return (fastest,) if fastest == "portable" else (fastest, "portable")


def evaluate_many(
    array: Hands,
    game: Game = "stud8",
    threads: int | None = 1,
    out: tuple[Scores, Scores] | None = None,
    kernel: Kernel | None = None,
    *,
    live: ArrayLike | None = None,
) -> tuple[Scores, Scores]:
    """Scores many hands of five to seven cards. Returns two uint16 arrays: highs and lows.

    The last axis holds a hand's cards, so shape (N, 7) returns two arrays of shape (N,), and
    shape (N, seats, 7) returns two of shape (N, seats).

    `live` has a bool for each hand. A hand that is not live is not read, and scores 0. Every other
    card is checked, and `CardError` names the first bad row.

    A contiguous array of bytes is fastest. `threads=None` uses every core, `out` is a pair of
    arrays to write the scores into, and `kernel` forces one of `kernels()`.

    >>> kings = parse_cards("Ac2d3h4s6cKdKh")
    >>> royal = parse_cards("AsKsQsJsTs2c2d")
    >>> high, low = evaluate_many([kings, royal])
    >>> high.tolist(), low.tolist()
    ([3871, 7462], [6174, 0])
    """
    game_number = game_code(game)
    kernel_number = 0 if kernel is None else _number_of(kernel)
    flags = None if live is None else np.asarray(bool_array(live, "live"), order="C")
    hands = _as_hands(array, flags)
    if out is None:
        shape = hands.shape[:-1]
        high, low = np.empty(shape, _SCORE), np.empty(shape, _SCORE)
    else:
        high, low = _checked_out(out, hands)
    workers = parallel.thread_count(threads)
    if hands.size <= BLOCK:  # a small call would spend most of its time on being divided
        done = core.evaluate_rows(game_number, kernel_number, block(hands), flags, high, low)
        if done < high.size:
            _refuse(hands, done)
    else:
        _in_blocks(hands, partial(_score, game_number, kernel_number, flags, high, low), workers)
    return high, low


def _score(
    game: int, kernel: int, live: Any, high: Scores, low: Scores, cards: NDArray[Any], rows: slice
) -> int:
    arrays = (
        None if each is None else np.asarray(each).reshape(-1)[rows] for each in (live, high, low)
    )
    return core.evaluate_rows(game, kernel, cards, *arrays)


def _number_of(kernel: Kernel) -> int:
    if kernel not in kernels():
        raise StudevalError(f"kernel must be one of {', '.join(kernels())} here, not {kernel!r}")
    return core.KERNELS.index(kernel)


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
    _in_blocks(
        hands, lambda cards, rows: core.best_five_rows(cards, game_number, high[rows], low[rows])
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
    for first, part in parts(highs, _SCORES_PER_PART):
        found = _categories().take(narrowed(part, np.int64).reshape(-1), mode="clip")
        kinds.reshape(-1)[first : first + part.size] = found
        if part.size and found.min() < 0:
            index = np.unravel_index(first + found.argmin(), highs.shape)
            whole_number(highs[index], f"{place(index)}: a high", 1, BEST_HIGH)
    return kinds


@cache
def _categories() -> NDArray[np.int8]:
    """Returns the category of each score, with -1 at both ends for out-of-range values."""
    return np.array([*map(core.category, range(BEST_HIGH + 2))], np.int8)


def _in_blocks(
    hands: NDArray[Any], work: Callable[[NDArray[Any], slice], int], workers: int = 1
) -> None:
    """Calls `work` with each block of bytes and its rows, and raises for the first bad hand.

    `work` returns how many rows it finished. If that is not all of them, the next row is bad.
    """
    width = hands.shape[-1]

    def run(task: tuple[int, NDArray[Any]]) -> None:
        start, view = task
        needs_no_copy = view.itemsize == 1 and view.flags.c_contiguous
        for first, part in parts(view, _CARDS_PER_TASK if needs_no_copy else BLOCK, start):
            rows = slice(first // width, (first + part.size) // width)
            if (done := rows.start + work(block(part), rows)) < rows.stop:
                _refuse(hands, done)

    if hands.size <= _CARDS_PER_THREAD:
        run((0, hands))
        return
    # Tasks are short enough for Ctrl-C, and each worker gets about the same number.
    workers = min(workers, hands.size // _CARDS_PER_THREAD)
    tasks = workers * ceil(hands.size / (workers * _CARDS_PER_TASK))
    most = ceil(len(hands) / tasks) * (hands.size // len(hands))
    with parallel.run(run, parts(hands, min(most, _CARDS_PER_TASK)), workers) as results:
        list(results)


def _refuse(hands: NDArray[Any], row: int) -> NoReturn:
    """Raises the error that explains why C rejected this row."""
    index = np.unravel_index(row, hands.shape[:-1])
    with errors_about(place(index)):
        if -1 in hands[index].tolist():
            advice = "pass `live` to leave out folded hands, and slice any padding off the others"
            raise CardError(f"card -1 is outside the deck, 0 to 51: {advice}")
        parse_hand(hands[index])
    raise CardError(f"{place(index)} changed while it was being read")


def _as_hands(array: Any, live: NDArray[np.bool_] | None = None) -> NDArray[np.integer[Any]]:
    """Converts the argument to an integer array whose last axis has five to seven cards."""
    hands = card_array(array, "hands", live)
    shape = hands.shape
    if len(shape) < 2 or not 5 <= shape[-1] <= MOST_CARDS:
        if shape == (0,):
            return _as_hands([], live)
        raise CardError(f"hands must have shape (N, 5..7), with 5 to 7 cards a row, not {shape}")
    if live is not None and live.shape != shape[:-1]:
        raise CardError(f"live must have shape {shape[:-1]}, like the hands, not {live.shape}")
    return hands


def _checked_out(out: Any, hands: NDArray[np.integer[Any]]) -> tuple[Scores, Scores]:
    if len(out) != 2:
        raise TypeError("out must be a pair of uint16 arrays")
    high, low = out
    check_out(high, np.uint16, hands.shape[:-1])
    check_out(low, np.uint16, hands.shape[:-1])
    overlaps = np.may_share_memory
    if overlaps(high, low) or overlaps(hands, high) or overlaps(hands, low):
        raise StudevalError("the out arrays must overlap neither each other nor the hands")
    return high, low
