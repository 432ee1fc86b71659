"""Matches between bots, and the statistics of their results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import ceil, sqrt
from numbers import Integral
from typing import TYPE_CHECKING

from .. import _parallel
from .._checks import whole_number
from .._native.table import MOST_CHIPS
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

    - `name`: the bot's name, with a number such as `#2` added if an earlier bot has the same one.
    - `mean`: the mean chips won per hand.
    - `std_error`: the standard error of `mean`. It is computed over deals, because the hands of one
      duplicate deal are not independent.
    """

    name: str
    mean: float
    std_error: float


@dataclass(frozen=True, slots=True)
class MatchResult:
    """The result of `match`.

    - `players`: a `BotResult` for each bot, in the order given.
    - `hands`, `deals`: how many were played. `hands` is rounded up to whole deals.
    - `seed`: pass this to `match` to repeat the match.
    - `checkpoints`: the standings at intervals, including the final ones.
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
    `executor` runs the work in parallel, and `progress` is called as `progress(done, total)`, with
    numbers of hands.

    >>> result = sim.match(["tight", "call"], hands=1000, seed=1)
    >>> tight, caller = result.players
    >>> tight.mean > 3 * tight.std_error
    True
    """
    entrants, rules = tuple(by_seat(bots, "bots")), rules_or_default(rules)
    seats = len(entrants)
    stacks = chips_by_seat([rules.deep_stack if stack is None else stack] * seats, "stack", 1)
    kind = _kind_of_contest(entrants, sum(stacks))
    plays = seats if duplicate else 1  # how many times each deal is played
    hands = whole_number(hands, "hands", 1, MOST_HANDS)
    deals = max(2, ceil(hands / plays))  # a standard error needs two
    number = int(seed) if isinstance(seed, Integral) else seed_number(seed_key(seed))
    contest = kind(entrants, rules, tuple(stacks), number, deals, plays)

    so_far, names = Winnings(0, [0] * seats, [0] * seats), names_of(entrants)
    checkpoints: list[MatchResult] = []
    with _parallel.run(contest.play, contest.tasks(), executor=executor) as results:
        for winnings in chain.from_iterable(results):
            so_far = so_far.plus(winnings)
            if so_far.deals == contest.checkpoints[len(checkpoints)]:
                checkpoints.append(_standing(contest, names, so_far))
            if progress:
                progress(so_far.deals * plays, deals * plays)
    return replace(checkpoints[-1], checkpoints=tuple(checkpoints))


def _kind_of_contest(entrants: Sequence[Entrant], chips: int) -> type[Contest]:
    """Chooses `BatchContest` for any policy, or for all bundled bots if the chips fit a batch."""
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
