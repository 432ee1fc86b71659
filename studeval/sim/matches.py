"""Matches between bots, and the statistics of their results."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from numbers import Integral
from random import Random
from typing import TYPE_CHECKING

from .. import _parallel
from .._checks import whole_number
from .._seeds import Seed, seed_key, seed_number
from ..errors import BotError, IllegalActionError
from ..table import Hand, Rules
from ..table.rules import rules_or_default
from ..table.seats import by_seat, chips_by_seat
from .bots import Bot, load_bot

if TYPE_CHECKING:
    from concurrent.futures import Executor

MOST_HANDS = 10**12
_CHECKPOINTS = 100
_MOST_HANDS_A_TASK = 500


@dataclass(frozen=True, slots=True)
class BotResult:
    """How one bot did in a match.

    - `name`: the bot's.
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
    bots: Iterable[Bot | str],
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

    A bot is a function `(view, rng) -> Action`, a name in `BOTS`, or "module:function".
    `executor` shares the work out, and `progress` is called with the hands done and in all.

    >>> tight, caller = sim.match(["tight", "call"], hands=1000, seed=1).players
    >>> tight.mean > 3 * tight.std_error
    True
    """
    entrants, rules = tuple(by_seat(bots, "bots")), rules_or_default(rules)
    seats = len(entrants)
    stacks = chips_by_seat([rules.deep_stack if stack is None else stack] * seats, "stack", 1)
    for bot in entrants:
        load_bot(bot)
    plays = seats if duplicate else 1  # of each deal
    deals = max(2, -(-whole_number(hands, "hands", 1, MOST_HANDS) // plays))
    number = int(seed) if isinstance(seed, Integral) else seed_number(seed_key(seed))
    contest = _Contest(entrants, rules, tuple(stacks), number, plays)

    totals, squares, played = [0] * seats, [0] * seats, 0
    checkpoints: list[MatchResult] = []
    with _parallel.run(contest.play, _tasks(deals, plays), executor=executor) as batches:
        for results in batches:
            played += len(results)
            for index, winnings in enumerate(zip(*results, strict=True)):
                totals[index] += sum(winnings)
                squares[index] += sum(won * won for won in winnings)
            if played * _CHECKPOINTS >= deals * (len(checkpoints) + 1):
                checkpoints.append(contest.standing(played, totals, squares))
            if progress:
                progress(played * plays, deals * plays)
    players = checkpoints[-1].players
    return MatchResult(players, deals * plays, deals, number, tuple(checkpoints))


def _tasks(deals: int, plays: int) -> Iterator[range]:
    """Small at first, so that even a slow bot soon shows progress."""
    largest = min(deals // _CHECKPOINTS, _MOST_HANDS_A_TASK // plays)
    first = 0
    while first < deals:
        end = min(first + max(2, min(first // 4, largest)), deals)
        yield range(first, end)
        first = end


@dataclass(frozen=True, slots=True)
class _Contest:
    """All that a worker needs. A deal depends on the seed and its own number alone."""

    entrants: tuple[Bot | str, ...]
    rules: Rules
    stacks: tuple[int, ...]
    seed: int
    plays: int  # of each deal

    def play(self, deals: range) -> list[list[int]]:
        bots = [load_bot(bot) for bot in self.entrants]
        roster = sorted(range(len(bots)), key=self._name)  # so that the list's order is nothing
        return [self._play_deal(bots, roster, deal) for deal in deals]

    def _play_deal(self, bots: Sequence[Bot], roster: list[int], deal: int) -> list[int]:
        """Each bot's winnings. Seats are drawn for each deal, so that neighbours change."""
        key = b"%x deal %d" % (self.seed, deal)
        start = Hand(self.rules, self.stacks, seed_number(key))
        seating = Random(seed_number(key + b" seating")).sample(roster, len(roster))
        winnings = [0] * len(bots)
        for play in range(self.plays):
            hand = start.copy()
            randoms = [
                Random(seed_number(b"%b play %d seat %d" % (key, play, seat)))
                for seat in range(len(bots))
            ]
            while (seat := hand.actor) is not None:
                index = seating[seat]
                try:
                    action = bots[index](hand.view(seat), randoms[seat])
                except (Exception, SystemExit) as error:
                    raise self._failure(index, f"raised {error!r}", deal, key) from error
                try:
                    hand.act(action)
                except IllegalActionError as error:
                    raise self._failure(index, f"played {action!r} ({error})", deal, key) from None
            for index, payoff in zip(seating, hand.payoffs or (), strict=True):
                winnings[index] += payoff
            seating.append(seating.pop(0))
        return winnings

    def _name(self, index: int) -> str:
        bot = self.entrants[index]
        return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)

    def _failure(self, index: int, what: str, deal: int, key: bytes) -> BotError:
        where = f"deal {deal} (shuffled by {seed_number(key)})"
        return BotError(f"bot {index}, {self._name(index)!r}, {what} in {where}", self.seed)

    def standing(self, deals: int, totals: list[int], squares: list[int]) -> MatchResult:
        hands = deals * self.plays
        players = []
        for index, (total, square) in enumerate(zip(totals, squares, strict=True)):
            error = sqrt((deals * square - total * total) / (deals - 1)) / hands
            players.append(BotResult(self._name(index), total / hands, error))
        return MatchResult(tuple(players), hands, deals, self.seed)
