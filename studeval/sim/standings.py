"""The results of a match, and the running statistics that they come from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_CHECKPOINTS = 100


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
    - `winnings`: with `keep_winnings`, a (deals, bots) array of the chips a hand that each bot won
      in each deal, after any removal of luck. The means are those of its columns.
    """

    players: tuple[BotResult, ...]
    hands: int
    deals: int
    seed: int
    checkpoints: tuple[MatchResult, ...] = ()
    winnings: NDArray[np.float64] | None = field(default=None, compare=False, repr=False)


@dataclass
class _Spread:
    """Sums over independent groups of deals, from which their mean and its error follow."""

    groups: int = 0
    sizes: float = 0  # squared
    products: Any = 0  # of a group's size and its total, by bot
    squares: Any = 0

    def plus(self, totals: NDArray[np.float64], size: int) -> _Spread:
        """Adds a row of `totals` for each of some groups of `size` deals."""
        groups, products = len(totals), self.products + size * totals.sum(axis=0)
        squares = self.squares + (totals**2).sum(axis=0)
        return _Spread(self.groups + groups, self.sizes + groups * size**2, products, squares)

    def variance_of_total(self, mean: Any) -> Any:
        spread = self.squares - 2 * mean * self.products + mean**2 * self.sizes
        return spread.clip(0) * self.groups / max(self.groups - 1, 1)


class Standings:
    """Adds up each task's winnings, and records the standing at each checkpoint.

    If the deals of one task may be related, the error is at least what the tasks' spread implies.
    """

    def __init__(
        self, names: list[str], deals: int, plays: int, seed: int, are_related: bool
    ) -> None:
        self._names, self._plays, self._seed, self._are_related = names, plays, seed, are_related
        counts = (-(-deals * part // _CHECKPOINTS) for part in range(1, _CHECKPOINTS + 1))
        self._due = sorted({max(count, 2) for count in counts}, reverse=True)
        self._by_deal, self._by_task = _Spread(), _Spread()
        self.checkpoints: list[MatchResult] = []

    @property
    def deals(self) -> int:
        return self._by_deal.groups

    def add(self, won: NDArray[np.float64]) -> None:
        """Adds one task's (deals, bots) chips, which are summed over the plays of each deal."""
        first = self.deals
        while self._due and self._due[-1] <= first + len(won):
            so_far = won[: self._due.pop() - first]
            self._by_deal = self._by_deal.plus(so_far[self.deals - first :], 1)
            self.checkpoints.append(self._standing(self._with_task(so_far)))
        self._by_deal = self._by_deal.plus(won[self.deals - first :], 1)
        self._by_task = self._with_task(won)

    def _with_task(self, won: NDArray[np.float64]) -> _Spread:
        return self._by_task.plus(won.sum(axis=0, keepdims=True), len(won))

    def _standing(self, by_task: _Spread) -> MatchResult:
        totals, hands = self._by_deal.products, self.deals * self._plays
        variance = self._by_deal.variance_of_total(totals / self.deals)
        if self._are_related:
            variance = variance.clip(by_task.variance_of_total(totals / self.deals))
        figures = (totals / hands).tolist(), (variance**0.5 / hands).tolist()
        return MatchResult(
            tuple(map(BotResult, self._names, *figures)), hands, self.deals, self._seed
        )
