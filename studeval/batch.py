"""Scores arrays of hands."""

from collections.abc import Iterable
from math import ceil
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _parallel
from ._arrays import as_array, check_out
from ._checks import about
from ._native import Game, Kernel
from .cards import CardsLike
from .errors import CardError, StudevalError
from .evaluator import parse_hand

Scores: TypeAlias = NDArray[np.uint16]

_TASK_ROWS = 1 << 20  # a few milliseconds
_BUFFER_ROWS = 1 << 14  # converted to bytes at a time, and still in cache when scored
_ROWS_WORTH_A_THREAD = 1 << 16


def kernels() -> tuple[Kernel, ...]:
    """The batch kernels that this processor runs. `evaluate_many` takes the first."""
    fastest = _native.fastest_kernel()
    return (fastest,) if fastest == "portable" else (fastest, "portable")


def evaluate_many(
    array: ArrayLike | Iterable[CardsLike],
    game: Game = "stud8",
    threads: int | None = 1,
    out: tuple[Scores, Scores] | None = None,
    kernel: Kernel | None = None,
) -> tuple[Scores, Scores]:
    """Scores N rows of five to seven cards, as two uint16 arrays: the highs and the lows."""
    _native.game_code(game)
    if kernel is not None and kernel not in kernels():
        raise StudevalError(f"kernel must be one of {', '.join(kernels())} here, not {kernel!r}")
    hands = _as_rows(array)
    rows = len(hands)
    workers = min(_parallel.thread_count(threads), rows // _ROWS_WORTH_A_THREAD or 1)
    if out is None:
        out = np.empty(rows, np.uint16), np.empty(rows, np.uint16)
    else:
        _check_out(out, hands)
    high, low = out

    in_place = hands.dtype == np.uint8 and hands.flags.c_contiguous
    tasks = workers * ceil(rows / (workers * _TASK_ROWS))  # as many for each worker
    task_rows = ceil(rows / tasks) if rows else 1
    step = task_rows if in_place else _BUFFER_ROWS

    def score(first: int) -> None:
        end = min(first + task_rows, rows)
        for start in range(first, end, step):
            part = slice(start, min(start + step, end))
            cards = hands[part] if in_place else _as_bytes(hands[part])
            scored = _native.evaluate_many(cards, game, kernel, high[part], low[part])
            if scored < len(cards):
                _parse_row(start + scored, hands[start + scored])
                raise CardError(f"row {start + scored} changed while it was being scored")

    with _parallel.run(score, range(0, rows, task_rows), workers) as done:
        list(done)
    return high, low


def _as_rows(array: Any) -> NDArray[np.integer[Any]]:
    hands = as_array(array, "hands")
    if hands is None:
        return _parse_rows(array)
    if hands.shape == (0,):
        return np.empty((0, 7), np.uint8)
    if hands.dtype.kind in "UOT":  # text, or anything
        return _parse_rows(hands)
    if hands.dtype.kind not in "iu":
        raise TypeError(f"hands must be rows of ints or card names, not {hands.dtype}")
    if hands.ndim != 2 or not 5 <= hands.shape[1] <= 7:
        raise CardError(f"hands must have 5 to 7 cards a row, shape (N, 5..7), not {hands.shape}")
    return hands


def _parse_rows(rows: Iterable[CardsLike]) -> NDArray[np.uint8]:
    cards, width = bytearray(), None
    for index, row in enumerate(rows):
        hand = _parse_row(index, row)
        width = width or len(hand)
        if len(hand) != width:
            raise CardError(f"row {index} has {len(hand)} cards, but row 0 has {width}")
        cards += bytes(hand)
    return np.frombuffer(cards, np.uint8).reshape(-1, width or 7)


def _parse_row(index: int, row: CardsLike) -> tuple[int, ...]:
    with about(f"row {index}"):
        return parse_hand(row)


def _as_bytes(hands: NDArray[np.integer[Any]]) -> NDArray[np.uint8]:
    """Narrows without wrapping: what is negative or large becomes 255, which is still no card."""
    unsigned = hands.view(hands.dtype.str.replace("i", "u"))
    narrow = np.empty(hands.shape, np.uint8)
    np.minimum(unsigned, 255, out=narrow, casting="unsafe")
    return narrow


def _check_out(out: Any, hands: NDArray[np.integer[Any]]) -> None:
    if len(out) != 2:
        raise TypeError("out must be a pair of uint16 arrays")
    for scores in out:
        check_out(scores, np.uint16, (len(hands),))
    if np.may_share_memory(*out) or any(np.may_share_memory(hands, scores) for scores in out):
        raise StudevalError("the out arrays must overlap neither each other nor the hands")
