"""The results of a match, and the running statistics that they come from."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

_CHECKPOINTS = 100
_BLOCKS = 32  # enough to see how much they differ


@dataclass(frozen=True, slots=True)
class BotResult:
    """How one bot did in a match.

    - `name`: the bot's name, with a number such as `#2` added if an earlier bot has the same one.
    - `mean`: the mean chips won per hand.
    - `std_error`: the standard error of `mean`. It allows for hands that are related, such as those
      of one duplicate deal, or consecutive hands in which a bot keeps some state, for up to 1/32 of
      the match.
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
    - `winnings`: with `keep_winnings`, a (deals, bots) array of the chips a hand that each bot won
      in each deal, after any removal of luck. The means are those of its columns.
    """

    players: tuple[BotResult, ...]
    hands: int
    deals: int
    seed: int
    checkpoints: tuple[MatchResult, ...] = ()
    winnings: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)


def deals_per_block(deals: int) -> int:
    """Returns the length of the blocks of consecutive deals whose spread the error allows for."""
    return -(-deals // _BLOCKS)


class Standings:
    """Adds up the winnings, and records the standing at each checkpoint.

    A bot's hands may be related, as when it keeps a mood or learns. So the standard error is the
    greater of two: that of the deals, and that of blocks of consecutive deals.
    """

    def __init__(self, names: list[str], deals: int, plays: int, seed: int) -> None:
        self._names, self._plays, self._seed = names, plays, seed
        counts = (-(-deals * part // _CHECKPOINTS) for part in range(1, _CHECKPOINTS + 1))
        self._due = sorted({max(count, 2) for count in counts}, reverse=True)
        self._block, self._squares = deals_per_block(deals), np.zeros(len(names))
        self._sizes, self._totals = np.zeros((_BLOCKS, 1)), np.zeros((_BLOCKS, len(names)))
        self.deals = 0
        self.checkpoints: list[MatchResult] = []

    def add(self, won: NDArray[np.float64]) -> None:
        """Adds the next deals' (deals, bots) chips, which are summed over the plays of each."""
        while len(won):
            block = self.deals // self._block
            size = min(self._due[-1], (block + 1) * self._block) - self.deals
            part, won = won[:size], won[size:]
            self._sizes[block] += len(part)
            self._totals[block] += part.sum(axis=0)
            self._squares += (part**2).sum(axis=0)
            self.deals += len(part)
            if self.deals == self._due[-1]:
                self._due.pop()
                self.checkpoints.append(self._standing())

    def _standing(self) -> MatchResult:
        totals, hands = self._totals.sum(axis=0), self.deals * self._plays
        mean, blocks = totals / self.deals, np.count_nonzero(self._sizes)
        by_deal = (self._squares - totals * mean) * self.deals / (self.deals - 1)
        by_block = (
            ((self._totals - self._sizes * mean) ** 2).sum(axis=0) * blocks / max(blocks - 1, 1)
        )
        figures = (totals / hands).tolist(), (np.maximum(by_deal, by_block) ** 0.5 / hands).tolist()
        return MatchResult(
            tuple(map(BotResult, self._names, *figures)), hands, self.deals, self._seed
        )
