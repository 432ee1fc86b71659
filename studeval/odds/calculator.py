"""`equity`: chooses between counting and sampling, and runs the one chosen."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from .. import _native, _parallel
from .._checks import whole_number
from .._native import Game, Tally
from .._seeds import Seed, seed_key, seed_number
from ..cards import CardsLike
from ..errors import EquityError
from ..table.rules import Rules, game_rules
from .exact import AUTO_STEPS, MOST_STEPS, Count, sampling_steps
from .results import Equity, added, seat_equity, std_error
from .sampling import MOST_SAMPLES, Sample, clash_error
from .spot import Spot, build

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "exact", "sample"]

METHODS = get_args(Method)
TARGET_ERROR = 0.0005
_PILOT_DEALS = 2048
_FEWEST_SAMPLES = 100_000
_STREAMS_AN_EXECUTOR_TASK = 16  # to be worth sending to another process


class _Workers(NamedTuple):
    threads: int = 1
    executor: Executor | None = None
    progress: _parallel.Progress | None = None


def equity(
    hands: Iterable[CardsLike],
    dead: CardsLike | None = "",
    game: Game | None = None,
    method: Method = "auto",
    samples: int | None = None,
    seed: Seed = None,
    threads: int | None = 1,
    executor: Executor | None = None,
    *,
    rules: Rules | None = None,
    community: CardsLike | None = None,
    by_next_card: bool = False,
    progress: _parallel.Progress | None = None,
) -> Equity:
    """Each seat's share of the pot if all stay to the showdown. See docs/equity.md."""
    if method not in METHODS:
        raise EquityError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if samples is not None:
        samples = whole_number(samples, "samples", 1, MOST_SAMPLES, EquityError)
    workers = _Workers(_parallel.thread_count(threads), executor, progress)
    key = seed_key(seed)
    spot = build(hands, dead, game_rules(game, rules), community, by_next_card)

    count = None if method == "sample" else Count(spot)
    budget = min(sampling_steps(spot, samples), MOST_STEPS) if samples else AUTO_STEPS
    if count and (method == "exact" or count.steps <= budget):
        exact = True
        deals, tallies = _count(spot, count, workers)
    else:
        exact = False
        sample = Sample(spot)
        deals = samples or _enough_samples(sample)
        tallies = _sample(sample, seed_number(key), deals, workers)
    players = tuple(
        seat_equity(seat, tally, spot.layout, exact)
        for seat, tally in zip(spot.seats, tallies, strict=True)
    )
    return Equity(players, exact, deals, spot.community)


def _count(spot: Spot, count: Count, workers: _Workers) -> tuple[int, list[Tally]]:
    if count.steps > MOST_STEPS:
        raise EquityError(
            f"too large to count exactly: up to {count.most_deals:,} deals, "
            f"{ceil(count.steps / MOST_STEPS):,} times the limit on work; sample it instead"
        )
    pieces = list(count.pieces())
    work = partial(_native.count, count.layout)
    tallies: dict[int, Tally] = {}
    counted = 0
    with _parallel.run(work, pieces, workers.threads, workers.executor) as results:
        for done, (piece, (deals, tally)) in enumerate(zip(pieces, results, strict=True), 1):
            hero = piece.order[0]
            tallies[hero] = added(tallies.get(hero), tally)
            counted += deals if hero == 0 else 0
            if workers.progress:
                workers.progress(done, len(pieces))
    if not counted:
        raise clash_error(spot)
    return count.deals(counted), list(tallies.values())


def _sample(sample: Sample, seed: int, deals: int, workers: _Workers) -> list[Tally]:
    tasks = sample.tasks(deals, _STREAMS_AN_EXECUTOR_TASK if workers.executor else 1)
    work = partial(_native.sample, sample.layout, seed)
    tallies: dict[int, Tally] = {}
    with _parallel.run(work, tasks, workers.threads, workers.executor) as results:
        for result in results:
            for seat, tally in enumerate(result):
                tallies[seat] = added(tallies.get(seat), tally)
            if workers.progress:
                workers.progress(int(sum(tallies[0].outcomes)), deals)
    return list(tallies.values())


def _enough_samples(sample: Sample) -> int:
    """Decided by a pilot that is thrown away: stopping when a sample looks good would bias it."""
    error = max(map(std_error, _sample(sample, 0, _PILOT_DEALS, _Workers())))
    deals = ceil(_PILOT_DEALS * (error / TARGET_ERROR) ** 2 / 10_000) * 10_000
    return max(deals, _FEWEST_SAMPLES)
