"""Scores one hand, picks the five cards that play, and names them as players do."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ._docs import with_field_docs
from ._fast import bind, evaluate as evaluate, plain_cards
from ._native import address, scoring as core
from .cards import MOST_UP, RANKS, Cards, CardsLike, format_cards, parse_cards
from .errors import CardError
from .games import GAMES, Game, game_code

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
_RANK_WORDS = "deuce three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905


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

    - `high`: the best high, or None in a game that has no high.
    - `low`: the best low, or None if there is none that counts in the game.
    """

    high: Five | None
    low: Five | None


def parse_hand(cards: CardsLike) -> Cards:
    """Parses cards, and raises `CardError` unless there are five to seven."""
    hand = parse_cards(cards)
    if not 5 <= len(hand) <= 7:
        raise CardError(f"a hand has 5 to 7 cards, not {len(hand)}: {format_cards(hand) or 'none'}")
    return hand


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
        high_five = tuple.__new__(Five, (high, five, _name_of_high(high)))
    if low:
        five = core.pick_five(hand, low, core.LOW)
        low_five = tuple.__new__(LowFive, (low, five, _name_of_low(low)))
    return tuple.__new__(BestFive, (high_five, low_five))


def rank_board(cards: CardsLike, game: Game = "stud8") -> int:
    """Ranks one to four up cards, from 1 upwards. Of boards of one size, the greatest acts first.

    With one card, the greatest is the worst door card, which must post the bring-in, and suits
    break ties. With two or more, it is the best board, ignoring draws and suits.

    >>> rank_board("9c 9d") > rank_board("As Ks")
    True
    """
    board = plain_cards(cards) or bytes(parse_cards(cards))
    if not 1 <= len(board) <= MOST_UP:
        raise CardError(f"a board has 1 to 4 cards, not {len(board)}")
    return core.rank_board(board, game_code(game))


@cache
def _name_of_high(score: int) -> str:
    return high_name(CATEGORIES[core.category(score)], core.ranks_of(score, core.HIGH))


@cache
def _name_of_low(score: int) -> str:
    return low_name(core.ranks_of(score, core.LOW))


def high_name(category: str, ranks: Sequence[int]) -> str:
    """Names a high from its category and its ranks, the most significant first."""
    words = [_RANK_WORDS[rank] for rank in ranks]
    top = words[0]
    match category:
        case "high card":
            return f"high card, {top}"
        case "pair":
            return f"pair of {_plural(top)}"
        case "two pair":
            return f"two pair, {_plural(top)} and {_plural(words[2])}"
        case "full house":
            return f"full house, {_plural(top)} full of {_plural(words[3])}"
        case "three of a kind" | "four of a kind":
            return f"{category}, {_plural(top)}"
        case "straight flush" if top == "ace":
            return "royal flush"
        case _:
            return f"{category}, {top} high"


def low_name(ranks: Iterable[int]) -> str:
    """Names a low from its ranks, the highest first, as in "6-4-3-2-A"."""
    return "-".join(RANKS[rank] for rank in ranks)


def _plural(rank: str) -> str:
    return "sixes" if rank == "six" else f"{rank}s"


def _evaluate_anything(cards: CardsLike, game: Game = "stud8") -> tuple[int, int]:
    """Handles the calls that the C `evaluate` cannot read, or that must raise an error."""
    return evaluate(bytes(parse_hand(cards)), GAMES[game_code(game)])


_evaluate_anything.__qualname__ = "evaluate"  # the name shown in a TypeError about arguments
bind(address("studeval_evaluate_packed"), _evaluate_anything)
