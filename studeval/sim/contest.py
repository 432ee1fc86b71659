"""Plays some of a match's deals, one hand at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add
from random import Random
from typing import Any, NamedTuple

from .._seeds import seed_number
from ..errors import BotError, IllegalActionError
from ..table import Action, Hand, Rules
from .bots import Entrant, load_bot, name_of, names_of

_CHECKPOINTS = 100
_MOST_HANDS_A_TASK = 500
_GROWTH = 0.25  # a task has at most this fraction of the deals played before it


class Winnings(NamedTuple):
    """For each bot, the sum and the sum of squares of its winnings per deal, over some deals."""

    deals: int
    totals: Sequence[int]
    squares: Sequence[int]

    def plus(self, other: "Winnings") -> "Winnings":
        totals, squares = map(add, self.totals, other.totals), map(add, self.squares, other.squares)
        return Winnings(self.deals + other.deals, [*totals], [*squares])


@dataclass(frozen=True)
class Contest:
    """A match's settings: everything that a worker needs to play any of its deals."""

    entrants: tuple[Entrant, ...]
    rules: Rules
    stacks: tuple[int, ...]
    seed: int
    deals: int
    plays: int  # how many times each deal is played

    @cached_property
    def checkpoints(self) -> list[int]:
        """The numbers of deals after which the standing is recorded."""
        counts = (-(-self.deals * part // _CHECKPOINTS) for part in range(1, _CHECKPOINTS + 1))
        return sorted({max(count, 2) for count in counts})

    @property
    def roster(self) -> list[int]:
        """The bots in order of name, so that the order of the caller's list changes nothing."""
        return sorted(range(len(self.entrants)), key=lambda index: name_of(self.entrants[index]))

    def tasks(self) -> Iterator[range]:
        """Yields ranges of deals. The first are short, so that a slow bot soon shows progress."""
        largest, first = min(self.deals // _CHECKPOINTS, _MOST_HANDS_A_TASK // self.plays), 0
        while first < self.deals:
            end = min(first + max(2, min(int(_GROWTH * first), largest)), self.deals)
            yield range(first, end)
            first = end

    def play(self, deals: range) -> list[Winnings]:
        """Plays a range of deals, and returns the winnings split at each checkpoint."""
        bots, roster = [load_bot(bot) for bot in self.entrants], self.roster
        results = [self._play_deal(bots, roster, deal) for deal in deals]
        winnings = []
        for part in self.cut(deals):
            by_bot = list(zip(*results[part], strict=True))
            squares = [sum([won * won for won in each]) for each in by_bot]
            winnings.append(Winnings(part.stop - part.start, [*map(sum, by_bot)], squares))
        return winnings

    def cut(self, deals: range) -> Iterable[slice]:
        """Splits `deals` at the checkpoints, into slices that are relative to its start."""
        ends = [end - deals.start for end in self.checkpoints if deals.start < end < deals.stop]
        return map(slice, [0, *ends], [*ends, len(deals)])

    def _play_deal(self, bots: Sequence[Any], roster: list[int], deal: int) -> list[int]:
        """Plays one deal, with the bots seated at random, and returns each bot's winnings."""
        key = self.key(deal)
        start = Hand(self.rules, self.stacks, seed_number(key))
        seating = Random(seed_number(key + b" seating")).sample(roster, len(roster))
        winnings = [0] * len(bots)
        for play in range(self.plays):
            hand = start.copy() if self.plays > 1 else start
            randoms = [self.random(key, play, seat) for seat in range(len(bots))]
            while (seat := hand.actor) is not None:
                self.take_turn(hand, bots, seating[seat], randoms[seat], deal)
            for index, payoff in zip(seating, hand.payoffs or (), strict=True):
                winnings[index] += payoff
            seating.append(seating.pop(0))
        return winnings

    def key(self, deal: int) -> bytes:
        return b"%x deal %d" % (self.seed, deal)

    @staticmethod
    def random(key: bytes, play: int, seat: int) -> Random:
        return Random(seed_number(b"%b play %d seat %d" % (key, play, seat)))

    def take_turn(
        self, hand: Any, bots: Sequence[Any], index: int, rng: Random, deal: int
    ) -> Action:
        """Asks an ordinary bot for its action, and plays it."""
        try:
            action: Action = bots[index](hand.view(hand.actor), rng)
        except (Exception, SystemExit) as error:
            raise self.failure(index, f"raised {error!r} in {self.where(deal)}") from error
        try:
            hand.act(action)
        except IllegalActionError as error:
            raise self.illegal(index, action, error, deal) from None
        return action

    def where(self, deal: int) -> str:
        return f"deal {deal} (shuffled by {seed_number(self.key(deal))})"

    def illegal(self, index: int, action: object, error: Exception, deal: int) -> BotError:
        return self.failure(index, f"played {action!r} ({error}) in {self.where(deal)}")

    def failure(self, index: int, what: str) -> BotError:
        return BotError(f"bot {index}, {names_of(self.entrants)[index]!r}, {what}", self.seed)
