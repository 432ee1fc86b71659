"""Matches between bots, and the statistics of their results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import sqrt
from numbers import Integral
from typing import TYPE_CHECKING

from .. import _parallel
from .._checks import whole_number
from .._native import MOST_CHIPS
from .._seeds import Seed, seed_key, seed_number
from ..table import Rules
from ..table.rules import rules_or_default
from ..table.seats import by_seat, chips_by_seat
from .bots import BatchBot, Entrant, is_bundled, load_bot, names_of
from .contest import Contest, Winnings

if TYPE_CHECKING:
    from concurrent.futures import Executor

MOST_HANDS = 10**12


@dataclass(frozen=True, slots=True)
class BotResult:
    """How one bot did in a match.

    - `name`: the bot's, with a number such as `#2` added if an earlier bot has the same one.
    - `mean`: the chips that it won a hand.
    - `std_error`: of that, over deals, since the hands of one deal are not independent.
    """

    name: str
    mean: float
    std_error: float


@dataclass(frozen=True, slots=True)
class MatchResult:
    """What `match` gives.

    - `players`: a `BotResult` for each bot, in the order given.
    - `hands`, `deals`: how many were played. `hands` is rounded up to whole deals.
    - `seed`: repeats the match.
    - `checkpoints`: the standing at intervals, the last included.
    """

    players: tuple[BotResult, ...]
    hands: int
    deals: int
    seed: int
    checkpoints: tuple[MatchResult, ...] = ()


def match(
    bots: Iterable[Entrant],
    rules: Rules | None = None,
    hands: int = 10_000,
    seed: Seed = None,
    executor: Executor | None = None,
    *,
    stack: int | None = None,
    duplicate: bool = False,
    progress: _parallel.Progress | None = None,
) -> MatchResult:
    """Plays two to eight bots against each other. Every hand starts from equal stacks.

    The deck is shuffled for every hand. With `duplicate=True`, each deal is played once with every
    bot in every seat. That cancels much of the luck, but is fair only between bots that remember
    nothing, since each gets to see the cards that its opponents will hold.

    A bot is a function `(view, rng) -> Action`, a `BatchBot`, a name in `BOTS`, or
    "module:function". The match runs at compiled speed if each is a `BatchBot` or a bundled bot.
    `executor` shares the work out, and `progress` is called with the hands done and in all.

    >>> tight, caller = sim.match(["tight", "call"], hands=1000, seed=1).players
    >>> tight.mean > 3 * tight.std_error
    True
    """
    entrants, rules = tuple(by_seat(bots, "bots")), rules_or_default(rules)
    seats = len(entrants)
    stacks = chips_by_seat([rules.deep_stack if stack is None else stack] * seats, "stack", 1)
    kind = _kind_of_contest(entrants, sum(stacks))
    plays = seats if duplicate else 1  # of each deal
    deals = max(2, -(-whole_number(hands, "hands", 1, MOST_HANDS) // plays))
    number = int(seed) if isinstance(seed, Integral) else seed_number(seed_key(seed))
    contest = kind(entrants, rules, tuple(stacks), number, deals, plays)

    so_far, names, due = (
        Winnings(0, [0] * seats, [0] * seats),
        names_of(entrants),
        contest.checkpoints,
    )
    checkpoints: list[MatchResult] = []
    with _parallel.run(contest.play, contest.tasks(), executor=executor) as results:
        for winnings in chain.from_iterable(results):
            so_far = so_far.plus(winnings)
            if so_far.deals == due[len(checkpoints)]:
                checkpoints.append(_standing(contest, names, so_far))
            if progress:
                progress(so_far.deals * plays, deals * plays)
    return replace(checkpoints[-1], checkpoints=tuple(checkpoints))


def _kind_of_contest(entrants: Sequence[Entrant], chips: int) -> type[Contest]:
    """A policy needs a batch, and bundled bots are given one if it can hold a hand's chips."""
    bots = [load_bot(entrant) for entrant in entrants]
    are_bundled = all(map(is_bundled, bots)) and chips <= MOST_CHIPS
    if not are_bundled and not any(isinstance(bot, BatchBot) for bot in bots):
        return Contest
    from .batch_contest import BatchContest  # it needs NumPy, which ordinary bots do not

    return BatchContest


def _standing(contest: Contest, names: list[str], winnings: Winnings) -> MatchResult:
    deals, hands = winnings.deals, winnings.deals * contest.plays
    players = []
    for name, total, square in zip(names, winnings.totals, winnings.squares, strict=True):
        error = sqrt((deals * square - total * total) / (deals - 1)) / hands
        players.append(BotResult(name, total / hands, error))
    return MatchResult(tuple(players), hands, deals, contest.seed)
