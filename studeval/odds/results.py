"""The results of `equity`, and how they are read from the kernels' tallies."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import sqrt

from .._native.equity import WHOLE_POT, Tally
from .._util.frozen import FrozenDict
from ..cards import RANKS, Card, KnownCards
from ..games import ROWS, GameRow
from ..ranges.reading import Seat
from ..scoring import CATEGORIES


def _low_names(game: GameRow) -> list[str]:
    tops = [*RANKS[RANKS.index("5") : game.highest_low_rank + 1]]
    return (tops if game.has_qualifier else [*tops, "pair"]) if game.plays_low else []


_LOW_NAMES = [*map(_low_names, ROWS)]  # by the game's code


@cache
def _share(parts: int) -> Fraction:
    return Fraction(parts, WHOLE_POT)


@dataclass(frozen=True, slots=True, repr=False)
class SeatEquity:
    """One seat's results from `equity`.

    A share is a fraction of the pot, and a chance is a probability. Both run from 0 to 1.

    - `reading`: the seat's cards or range as they were parsed, written out as text.
    - `holdings`: how many holdings are possible, given the named and dead cards. It is 0 for a seat
      that is out of the hand.
    - `equity`, `std_error`: its mean share of the pot, and one standard error of that, or 0 if it
      is exact.
    - `high`, `low`: the mean share of the pot won with each. They add up to `equity`.
    - `scoop`: the chance that it wins the whole pot alone.
    - `wins_high`, `wins_low`: the chance that it wins or ties each.
    - `makes_low`: the chance that it ends with a qualifying low.
    - `shares`: a mapping from each share of the pot that it can win, as a `Fraction`, to its
      chance.
    - `categories`: the chance that it ends with each kind of high. It is empty in razz.
    - `lows`: the chance that its low has each top card, from "5" to "8". It is empty in stud. With
      no qualifier, the keys go up to "K", and a last key, "pair", covers all the worse lows.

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
    equity: float
    std_error: float
    high: float
    low: float
    scoop: float
    wins_high: float
    wins_low: float
    makes_low: float
    shares: Mapping[Fraction, float]
    categories: Mapping[str, float]
    lows: Mapping[str, float]
    chips: float | None = None
    chips_error: float | None = None
    by_next_card: Mapping[Card, float] | None = None
    next_card_errors: Mapping[Card, float] | None = None
    by_holding: Mapping[KnownCards, float] | None = None
    holding_errors: Mapping[KnownCards, float] | None = None
    holding_chances: Mapping[KnownCards, float] | None = None

    def __repr__(self) -> str:
        error = f" ± {self.std_error:.4f}" if self.std_error else ""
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


def report(seat: Seat, tally: Tally, game: int, samples: int) -> SeatEquity:
    """Returns a seat's result from a count, or from a sample if `samples` is not 0."""
    figures, row = tally.figures(samples), ROWS[game]
    order = 1 if row.plays_high else -1  # a tally has the main half first
    high, low = (figures.high, figures.low)[::order]
    wins_high, wins_low = (figures.wins_high, figures.wins_low)[::order]
    kinds, count = CATEGORIES if row.plays_high else (), figures.count
    lows = FrozenDict(zip(_LOW_NAMES[game], figures.lows, strict=False))
    return SeatEquity(
        str(seat.reading),
        seat.holdings,
        figures.equity,
        sqrt(figures.variance),
        high,
        low,
        figures.scoop,
        wins_high,
        wins_low,
        makes_low=float(sum(lows.values()) if row.has_qualifier else row.plays_low),
        shares=FrozenDict(zip(map(_share, figures.parts[0:count]), figures.chances, strict=False)),
        categories=FrozenDict(zip(kinds, figures.categories, strict=False)),
        lows=lows,
    )


def uncontested(game: GameRow, wins: bool) -> SeatEquity:
    """Returns the fixed result of a seat that is out of the hand, or is the only one left in it."""
    won, nothing = float(wins), FrozenDict[str, float]()
    high, low = (won, 0.0) if game.plays_high else (0.0, won)
    shares = FrozenDict({Fraction(wins): 1.0})
    return SeatEquity(
        "", int(wins), won, 0.0, high, low, won, high, low, 0.0, shares, nothing, nothing
    )
