"""Equity for arrays of spots."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native, _parallel
from .._checks import whole_number
from .._native import SAMPLE_BLOCK, WHOLE_POT, Game
from .._seeds import Seed, seed_key, seed_number
from ..cards import DECK, MOST_CARDS
from ..errors import EquityError
from ..table.rules import Rules, game_rules
from ..vector.deals import Deals
from .results import mean_error
from .sampling import MOST_SAMPLES, STREAM_SEATS

_CHECKED_ROWS = 1 << 12  # at a time
_SUMS = np.dtype(_native.struct_layout("studeval_sums"))


@dataclass(frozen=True, slots=True, eq=False)
class Equities:
    """What `equity_many` gives: read-only (N, seats) arrays, 0 for a seat that is not live.

    - `equity`: the mean share of the pot.
    - `scoop`: how often the seat takes the whole pot alone.
    - `std_error`: of `equity`, and 0 where no card is left to chance.
    """

    equity: NDArray[np.float64]
    scoop: NDArray[np.float64]
    std_error: NDArray[np.float64]


def equity_many(
    cards: ArrayLike,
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
    """Each seat's share of the pot in each of N spots, from so many `samples` of each.

    `cards` is (N, seats, up to 7), in the order dealt, with -1 for a card unknown or still to come.
    `dead` is (N, any), padded with -1; `live` is (N, seats) bool; `community` is (N,), -1 for none.
    A row's result depends on the seed, its number and its own cards alone.

    >>> spot = [parse_cards("As2s3d7c"), parse_cards("KhKd9c4h")]
    >>> equity_many([spot], samples=100_000, seed=1).equity.round(2).tolist()
    [[0.52, 0.48]]
    """
    rules = game_rules(game, rules)
    samples = whole_number(samples, "samples", 1, MOST_SAMPLES, EquityError)
    workers, number = _parallel.thread_count(threads), seed_number(seed_key(seed))
    deals = Deals(cards, live, community, dead)

    def sample(task: tuple[slice, int, int]) -> tuple[slice, int, NDArray[np.void]]:
        rows, piece, count = task
        part = deals.part(rows)
        sums = np.empty(part.live.shape if count else 0, _SUMS)
        done = _native.sample_rows(
            part, rules.game, rules.burn_cards, number, rows.start, piece, count, sums
        )
        if done < len(part.live):
            _refuse(deals, rows.start + done)
        return rows, count, sums

    for first in range(0, deals.rows, _CHECKED_ROWS):  # so that a bad row costs no long run
        sample((slice(first, first + _CHECKED_ROWS), 0, 0))
    equity, scoop, error = np.zeros((3, *deals.shape))
    sampled = 0  # of the rows in hand
    with _parallel.run(sample, _tasks(deals, samples), workers) as results:
        for rows, count, sums in results:
            equity[rows] += sums["shares"] / (WHOLE_POT * samples)
            scoop[rows] += sums["scoops"] / samples
            error[rows] += sums["squares"] / WHOLE_POT**2
            if not (sampled := (sampled + count) % samples):
                spread = np.maximum(error[rows] - samples * equity[rows] ** 2, 0)
                error[rows] = mean_error(spread, samples) * sums["is_chance"]
    for array in (equity, scoop, error):
        array.flags.writeable = False
    return Equities(equity, scoop, error)


def _tasks(deals: Deals, samples: int) -> Iterator[tuple[slice, int, int]]:
    """(rows, piece, samples), each a few milliseconds: many short rows, or part of a long one."""
    most = STREAM_SEATS // deals.seats
    step = max(most // max(samples, SAMPLE_BLOCK), 1)
    for first in range(0, deals.rows, step):
        for piece, done in enumerate(range(0, samples, most)):
            yield slice(first, first + step), piece, min(most, samples - done)


def _refuse(deals: Deals, row: int) -> NoReturn:
    cards, _, community = deals.row(row)
    for seat, held in enumerate(cards):
        if community is not None and len(held) == MOST_CARDS and held[-1] is not None:
            raise EquityError(
                f"row {row}, seat {seat}: it has a seventh card, and a community card"
            )
    raise EquityError(f"row {row}: the seats and the dead cards need more than the deck's {DECK}")
