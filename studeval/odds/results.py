"""The results of `equity`. Each figure is computed from the kernels' tally when it is read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import compress
from typing import Any

from .._frozen import FrozenDict
from .._native import equity as core
from .._native.equity import NO_LOW, WHOLE_POT, Tally
from ..cards import RANKS, Card, KnownCards
from ..evaluator import CATEGORIES
from ..games import Game, row_of

_BEST_LOW_TOP = RANKS.index("5")


@dataclass(frozen=True, slots=True, repr=False)
class SeatEquity:
    """One seat's results from `equity`.

    A share is a fraction of the pot, and a chance is a probability. Both run from 0 to 1.

    - `reading`: the seat's cards or range as they were parsed, written out as text.
    - `holdings`: how many holdings are possible, given the named and dead cards. It is 0 for a seat
      that is out of the hand.

    The fields below are None unless you asked `equity` for them. An error is one standard error, or
    0 for an exact result.

    - `chips`, `chips_error`: the mean chips won from all pots. Pass `put_in` or `dead_chips`.
    - `by_next_card`, `next_card_errors`: the equity for each card that the seat may get next.
    - `by_holding`, `holding_errors`: the equity for each of the seat's holdings. A key is a tuple
      of cards in the order dealt, with the higher hole card first. An `x` after the hole cards
      appears as None.
    - `holding_chances`: the chance of each holding in `by_holding`.

    A possible card or holding that never came up in a sample has NaN for its equity and its error.
    """

    reading: str
    holdings: int
    _tally: Tally
    _game: Game
    _samples: int  # 0 if exact
    chips: float | None = None
    chips_error: float | None = None
    by_next_card: Mapping[Card, float] | None = None
    next_card_errors: Mapping[Card, float] | None = None
    by_holding: Mapping[KnownCards, float] | None = None
    holding_errors: Mapping[KnownCards, float] | None = None
    holding_chances: Mapping[KnownCards, float] | None = None

    @property
    def equity(self) -> float:
        """The seat's mean share of the pot."""
        return self._mean(lambda high, low: high + low) / WHOLE_POT

    @property
    def std_error(self) -> float:
        """One standard error of `equity`, or 0 if that is exact."""
        if not self._samples:
            return 0.0
        mean, total = self.equity * WHOLE_POT, sum(self._tally.outcomes)
        weights, products, squares = self._tally.parts
        if weights:  # the deals came in chains or rings, and only those are independent
            spread = squares - 2 * mean * products + mean**2 * weights
            parts = total**2 / weights
            spread *= (self._samples / total) ** 2 * parts / max(parts - 3, 1)  # as in Student's t
        else:
            spread = total * self._mean(lambda high, low: (high + low - mean) ** 2)
        return float(mean_error(max(spread, 0) / WHOLE_POT**2, self._samples))

    @property
    def high(self) -> float:
        """The mean share of the pot won with the high. For how often it wins, see `wins_high`."""
        return self._mean(lambda high, _: high) / WHOLE_POT

    @property
    def low(self) -> float:
        """The mean share of the pot won with the low. `high` and `low` add up to `equity`."""
        return self._mean(lambda _, low: low) / WHOLE_POT

    @property
    def scoop(self) -> float:
        """The chance that the seat wins the whole pot alone."""
        return self._mean(lambda high, low: high + low == WHOLE_POT)

    @property
    def wins_high(self) -> float:
        """The chance that the seat wins or ties the high."""
        return self._mean(lambda high, _: high > 0)

    @property
    def wins_low(self) -> float:
        """The chance that the seat wins or ties the low."""
        return self._mean(lambda _, low: low > 0)

    @property
    def shares(self) -> Mapping[Fraction, float]:
        """A mapping from each share of the pot that the seat can win to its chance."""
        chances: dict[int, float] = {}
        total = sum(self._tally.outcomes)
        for high, low, weight in self._outcomes():
            chances[high + low] = chances.get(high + low, 0) + weight / total
        return FrozenDict({Fraction(part, WHOLE_POT): chances[part] for part in sorted(chances)})

    @property
    def categories(self) -> Mapping[str, float]:
        """The chance that the seat ends with each kind of high. Empty in razz."""
        kinds = CATEGORIES if row_of(self._game).plays_high else ()
        return self._chances(kinds, self._tally.categories)

    @property
    def lows(self) -> Mapping[str, float]:
        """The chance that the seat's final low has each top card, from "5" to "8". Empty in stud.

        With no qualifier, the keys go up to "K", and a last key, "pair", covers all the worse lows.
        """
        game = row_of(self._game)
        tops = [*RANKS[_BEST_LOW_TOP : game.highest_low_rank + 1]]
        tops += [] if game.has_qualifier else ["pair"]
        return self._chances(tops if game.plays_low else (), self._tally.lows)

    @property
    def makes_low(self) -> float:
        """The chance that the seat ends with a qualifying low."""
        lows = self.lows
        return 1.0 if lows and not row_of(self._game).has_qualifier else float(sum(lows.values()))

    def _outcomes(self) -> Iterator[tuple[int, int, float]]:
        """Yields (high share, low share, weight) for each outcome."""
        outcomes = self._tally.outcomes
        step = 1 if row_of(self._game).plays_high else -1  # a tally has the main half first
        for outcome, weight in compress(enumerate(outcomes), outcomes):
            high, low = _halves(outcome)[::step]
            yield high, low, weight

    def _mean(self, of: Callable[[int, int], float]) -> float:
        """Returns the mean of `of(high share, low share)` over all the deals."""
        weighted = total = 0.0
        for high, low, weight in self._outcomes():
            weighted, total = weighted + of(high, low) * weight, total + weight
        return weighted / total

    def _chances(self, names: Any, weights: list[float]) -> Mapping[str, float]:
        total = sum(self._tally.outcomes)
        is_dealt = any(self._tally.categories) or any(self._tally.lows)
        pairs = zip(names if is_dealt else (), weights, strict=False)
        return FrozenDict({name: weight / total for name, weight in pairs})

    def __repr__(self) -> str:
        error = f" ± {self.std_error:.4f}" if self._samples else ""
        return f"<SeatEquity of {self.reading or 'no hand'}: {self.equity:.4f}{error}>"


@dataclass(frozen=True, slots=True)
class Equity:
    """The result of `equity`.

    - `players`: a `SeatEquity` for each seat.
    - `exact`: True if every deal was counted, or False if deals were sampled.
    - `deals`: how many deals were sampled. If exact, it is the number of ways to deal the remaining
      cards, ignoring their order, summed over the holdings.
    - `community`: whether seventh street is a community card.
    """

    players: tuple[SeatEquity, ...]
    exact: bool
    deals: int
    community: bool


def uncontested(game: Game, wins: bool) -> SeatEquity:
    """Returns the fixed result of a seat that is out of the hand, or is the only one left in it."""
    outcome = wins * (NO_LOW + 1) + NO_LOW  # the high is won alone or lost, and there is no low
    return SeatEquity("", int(wins), Tally.of_one_outcome(outcome), game, 0)


def mean_error(spread: Any, deals: Any) -> Any:
    """Returns the standard error of a sampled share, from its sum of squared deviations.

    The added 1 allows for one deal of some rare outcome that the sample missed.
    """
    return (spread + 1) ** 0.5 / deals


@cache
def _halves(outcome: int) -> tuple[int, int]:
    """Converts an index into a tally's outcomes to the high and low shares that it stands for."""
    return core.shares(*divmod(outcome, NO_LOW + 1))
