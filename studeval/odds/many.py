"""`equity_many`, which samples the equities of an array of spots."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, NoReturn, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._native import equity as core
from .._native.equity import WHOLE_POT
from .._util import parallel
from .._util.checks import whole_number
from .._util.seeds import Seed, seed_key, seed_number
from ..cards import DECK, MOST_CARDS
from ..errors import EquityError
from ..games import Game, game_code
from ..scoring.many import Hands
from ..table.rules import Rules, game_rules
from ..table.state import PublicState
from ..vector import HandBatch, ViewBatch
from ..vector.deals import Deals
from .sampling import MOST_SAMPLES, STREAM_SEATS

_CHECKED_ROWS = 1 << 12  # rows checked at a time
_LEAST_DEALS_PER_ROW = 256  # deals that a row counts for, which keeps the buffer of a task small
_SUMS = 5  # the fields of `studeval_sums`

_Task: TypeAlias = tuple[slice, int, int]  # the rows, which piece of them, and its samples


@dataclass(frozen=True, eq=False)
class Equities:
    """The result of `equity_many`: read-only (N, seats) arrays, 0 where a seat is not live.

    - `equity`: the mean share of the pot.
    - `scoop`: how often the seat takes the whole pot alone.
    - `std_error`: one standard error of `equity`, or 0 where no card is left to chance.
    """

    equity: NDArray[np.float64]
    scoop: NDArray[np.float64]
    std_error: NDArray[np.float64]

    def __post_init__(self) -> None:
        for array in self.equity, self.scoop, self.std_error:
            array.setflags(write=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Equities, (self.equity, self.scoop, self.std_error)


def equity_many(
    cards: Hands | ViewBatch,
    dead: ArrayLike | None = None,
    live: ArrayLike | None = None,
    community: ArrayLike | None = None,
    game: Game | None = None,
    samples: int = 1000,
    seed: Seed = None,
    threads: int | None = 1,
    *,
    rules: Rules | None = None,
) -> Equities:
    """Estimates each seat's share of the pot in N spots, from `samples` random deals of each.

    - `cards`: shape (N, seats, up to 7), in the order dealt. -1 is unknown or still to come.
      Hands may also be text, such as "????9c".
      You can instead pass a `ViewBatch`, to use what each row's actor can see. It supplies its own
      rules, and the next three arguments.
    - `dead`: shape (N, any), padded with -1.
    - `live`: shape (N, seats), bools that say whether each seat is still in.
    - `community`: shape (N,), with -1 for none.

    `samples` is rounded up by at most 23, since one shuffle serves several deals. A row's result
    depends only on the seed, the row's index and its own cards.

    >>> spot = [parse_cards("As2s3d7c"), parse_cards("KhKd9c4h")]
    >>> result = equity_many([spot], samples=100_000, seed=1)
    >>> result.equity.round(2).tolist()
    [[0.52, 0.48]]
    """
    if isinstance(cards, HandBatch | PublicState):
        raise TypeError(f"equity_many takes cards or batch.views(), not {cards!r}")
    if isinstance(cards, ViewBatch):
        views, is_given = cards, any(each is not None for each in (dead, live, community))
        if is_given or (rules := game_rules(game, rules or views.rules)) != views.rules:
            raise EquityError("views have their own rules, dead, live and community: pass none")
        cards, live, community = views.known_cards, views.live, views.community
    rules = game_rules(game, rules)
    samples = whole_number(samples, "samples", 1, MOST_SAMPLES, EquityError)
    workers, number = parallel.thread_count(threads), seed_number(seed_key(seed))
    deals = Deals(cast("Hands", cards), live, community, dead)

    def sample(task: _Task) -> tuple[slice, NDArray[np.float64]]:
        rows, piece, count = task
        indices = np.arange(rows.start, rows.stop)
        return rows, _sums(deals, rows, rules, count, number, indices, piece)

    if deals.rows * deals.seats * max(samples, _LEAST_DEALS_PER_ROW) > STREAM_SEATS:
        for first in range(0, deals.rows, _CHECKED_ROWS):  # so that a bad row fails early
            sample((slice(first, first + _CHECKED_ROWS), 0, 0))
    figures = np.empty((3, *deals.shape))
    with parallel.run(sample, _tasks(deals, samples), workers) as results:
        for rows, pieces in groupby(results, key=itemgetter(0)):
            count, shares, scoops, _, variance = reduce(np.add, (sums for _, sums in pieces))
            pots = WHOLE_POT * count
            figures[:, rows] = shares / pots, scoops / count, np.sqrt(variance) / pots
    return Equities(*figures)


class Tallies(NamedTuple):
    """By row and seat: the mean share of the pot, and how often the seat wins any of it."""

    equity: NDArray[np.float64]
    wins: NDArray[np.float64]


def tallies(deals: Deals, rules: Rules, samples: int, seed: int, streams: ArrayLike) -> Tallies:
    """Like `equity_many`, for a few samples. A row's stream takes the place of its index."""
    count, shares, _, wins, _ = _sums(deals, slice(0, None), rules, samples, seed, streams, 0)
    return Tallies(shares / (WHOLE_POT * count), wins / count)


def _sums(
    deals: Deals, rows: slice, rules: Rules, samples: int, seed: int, streams: ArrayLike, piece: int
) -> NDArray[np.float64]:
    """Returns each field of `studeval_sums` by row and seat. With 0 samples, it only checks."""
    part, numbers = deals.part(rows), np.ascontiguousarray(streams, np.int64)
    sums = np.empty((len(part.cards) if samples else 0, deals.seats, _SUMS))
    game = game_code(rules.game)
    done = core.sample_rows(part, game, rules.burn_cards, seed, numbers, piece, samples, sums)
    if done < len(part.cards):
        _refuse(deals, rows.start + done)
    return sums.transpose(2, 0, 1)


def _tasks(deals: Deals, samples: int) -> Iterator[_Task]:
    """Yields tasks of a few milliseconds each: many short rows, or one piece of a long row."""
    most = STREAM_SEATS // deals.seats
    step = max(most // max(samples, _LEAST_DEALS_PER_ROW), 1)
    for first in range(0, deals.rows, step):
        for piece, done in enumerate(range(0, samples, most)):
            yield slice(first, min(first + step, deals.rows)), piece, min(most, samples - done)


def _refuse(deals: Deals, row: int) -> NoReturn:
    """Raises the error that explains why C rejected this row."""
    cards, _, community = deals.row(row)
    for seat, held in enumerate(cards):
        if community is not None and len(held) == MOST_CARDS and held[-1] is not None:
            raise EquityError(
                f"row {row}, seat {seat}: it cannot have both a seventh and a community card"
            )
    raise EquityError(f"row {row}: the seats and the dead cards need more than the deck's {DECK}")
