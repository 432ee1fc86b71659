"""`equity`: chooses between counting and sampling, and runs the one chosen."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias, get_args

from .. import _native, _parallel
from .._checks import whole_number
from .._native import Game, Tally
from .._seeds import Seed, seed_key, seed_number
from ..cards import CardsLike, KnownCardsLike
from ..errors import EquityError
from ..table import View
from ..table.machine import BaseHand
from ..table.rules import Rules, game_rules
from . import position
from .exact import AUTO_STEPS, MOST_STEPS, Count, fewest_steps, sampling_steps
from .results import NO_CLAIM, Equity, added, seat_equity, uncontested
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


class _How(NamedTuple):
    method: Method
    samples: int | None
    key: bytes
    workers: _Workers


def equity(
    hands: Iterable[KnownCardsLike] | View | BaseHand,
    dead: KnownCardsLike = "",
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
    """Each seat's share of the pot if all stay to the showdown. See docs/equity.md.

    `hands` has cards or a range for each seat. Or it is a `View` or a hand, which brings its own
    rules and dead cards: the answer is then from what that seat, or the referee, knows.
    """
    if method not in METHODS:
        raise EquityError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if samples is not None:
        samples = whole_number(samples, "samples", 1, MOST_SAMPLES, EquityError)
    workers = _Workers(_parallel.thread_count(threads), executor, progress)
    how = _How(method, samples, seed_key(seed), workers)
    if not isinstance(hands, View | BaseHand):
        return _answer(build(hands, dead, game_rules(game, rules), community, by_next_card), how)
    if game_rules(game, rules or hands.rules) != hands.rules or community is not None:
        raise EquityError("a view or a hand brings its own rules and community card")
    if dead is not None and (not isinstance(dead, str) or dead):
        raise EquityError("a view or a hand brings its own dead cards")
    return _answer_at(position.now(hands), by_next_card, how)


def equity_by_street(
    hand: BaseHand | View, seed: Seed = None, threads: int | None = 1
) -> dict[int, Equity]:
    """The equities as each street so far was dealt, by street.

    They use hindsight: all that is now known of those who were still in, and the others' up cards.
    """
    how = _How("auto", None, seed_key(seed), _Workers(_parallel.thread_count(threads)))
    return {street: _answer_at(then, False, how) for street, then in position.by_street(hand)}


def _answer_at(at: position.Position, by_next_card: bool, how: _How) -> Equity:
    """With a player for every seat, whether or not it still has a claim on the pot."""
    if len(at.contenders) == 1:
        result = Equity((uncontested(at.rules.game),), True, 1, at.community is not None)
    else:
        result = _answer(build(at.hands(), at.dead(), at.rules, at.community, by_next_card), how)
    players = dict(zip(at.contenders, result.players, strict=True))
    return replace(result, players=tuple(players.get(s, NO_CLAIM) for s in range(len(at.cards))))


def _answer(spot: Spot, how: _How) -> Equity:
    budget = min(sampling_steps(spot, how.samples), MOST_STEPS) if how.samples else AUTO_STEPS
    may_count = how.method == "exact" or (how.method == "auto" and fewest_steps(spot) <= budget)
    count = Count(spot) if may_count else None
    if count and (how.method == "exact" or count.steps <= budget):
        exact = True
        deals, tallies = _count(spot, count, how.workers)
    else:
        exact = False
        sample = Sample(spot)
        deals = how.samples or _enough_samples(spot, sample)
        tallies = _sample(sample, seed_number(how.key), deals, how.workers)
    players = [
        seat_equity(seat, tally, spot.layout, exact)
        for seat, tally in zip(spot.seats, tallies, strict=True)
    ]
    return Equity(tuple(players), exact, deals, spot.community)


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


def _enough_samples(spot: Spot, sample: Sample) -> int:
    """Decided by a pilot that is thrown away: stopping when a sample looks good would bias it."""
    pilot = zip(spot.seats, _sample(sample, 0, _PILOT_DEALS, _Workers()), strict=True)
    error = max(seat_equity(seat, tally, spot.layout, False).std_error for seat, tally in pilot)
    deals = ceil(_PILOT_DEALS * (error / TARGET_ERROR) ** 2 / 10_000) * 10_000
    return max(deals, _FEWEST_SAMPLES)
