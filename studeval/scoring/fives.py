"""Picks the five cards that play for each half of the pot."""

from typing import NamedTuple, NoReturn

from .._fast import plain_cards
from .._native import scoring as core
from .._util.field_docs import with_field_docs
from ..cards import Cards, CardsLike
from ..games import ROWS, Game
from .names import checked_high_name, checked_low_name
from .single import evaluate, parse_hand


@with_field_docs
class Five(NamedTuple):
    """The five cards that play for one half of the pot, the most significant first.

    Fives compare and hash by strength alone: the greater wins, and suits never break a tie. A high
    is never equal to a low, and comparing the two with `<` or `>` raises `TypeError`.

    - `rank`: the score, as `evaluate` returns it.
    - `cards`: the five cards.
    - `name`: the hand as players say it, such as "pair of kings" or "6-4-3-2-A".
    """

    rank: int
    cards: Cards
    name: str

    @property
    def category(self) -> int | None:
        """The kind of high, as an index into `CATEGORIES`. None for a low."""
        return core.category(self.rank)

    def _lead(self, other: object) -> int:
        """Returns how far this score is above `other`'s. Both must be highs, or both lows."""
        if not isinstance(other, Five) or type(other) is not type(self):
            raise TypeError(f"{self.name} can be compared only with a Five of the same half")
        return self.rank - other.rank

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._lead(other) == 0

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: object) -> bool:
        return self._lead(other) < 0

    def __le__(self, other: object) -> bool:
        return self._lead(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._lead(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._lead(other) >= 0

    def __hash__(self) -> int:
        return self.rank


class LowFive(Five):
    """A `Five` that plays for low."""

    __slots__ = ()

    @property
    def category(self) -> None:
        """A low has no category."""
        return None


@with_field_docs
class BestFive(NamedTuple):
    """The best five for each half, or None for a half that scores 0.

    In a split-pot game neither of two hands is simply the better, so `<` and `>` raise `TypeError`.
    Compare their highs, or their lows.

    - `high`: the best high, or None in a game that has no high.
    - `low`: the best low, or None if there is none that counts in the game.
    """

    high: Five | None
    low: LowFive | None

    def _refuse(self, other: object) -> NoReturn:
        raise TypeError("split-pot hands have no order: compare their .high, or their .low")

    __lt__ = __le__ = __gt__ = __ge__ = _refuse  # type: ignore[misc]


class _OneHalf(BestFive):
    """The result in a game that plays only one half, where hands are ordered by that half."""

    __slots__ = ()
    __lt__, __le__, __gt__, __ge__ = tuple.__lt__, tuple.__le__, tuple.__gt__, tuple.__ge__

    def __repr__(self) -> str:
        return repr(BestFive(*self))


_RESULTS = {row.name: BestFive if row.is_split else _OneHalf for row in ROWS}


def best_five(cards: CardsLike, game: Game = "stud8") -> BestFive:
    """Returns the best high and the best low that five to seven cards make.

    `game` is "stud8" (high, and a low of eight or better), "stud" (high), "razz" (any low) or
    "hilo-regular" (high, and any low).

    >>> high, low = best_five("Ac 2d 3h 4s 6c Kd Kh")
    >>> high.name, low.name, format_cards(low.cards)
    ('pair of kings', '6-4-3-2-A', '6c4s3h2dAc')
    """
    hand = plain_cards(cards) or bytes(parse_hand(cards))
    high, low = evaluate(hand, game)
    # `tuple.__new__` is used because a NamedTuple's own constructor would double the time.
    high_five = low_five = None
    if high:
        five = core.pick_five(hand, high, core.HIGH)
        high_five = tuple.__new__(Five, (high, five, checked_high_name(high)))
    if low:
        five = core.pick_five(hand, low, core.LOW)
        low_five = tuple.__new__(LowFive, (low, five, checked_low_name(low)))
    return tuple.__new__(_RESULTS[game], (high_five, low_five))
