"""The conditions that a range can use, such as `:pair`. The table at the end lists them all.

Each test takes an array of sets of cards. A set of ranks is stored as the set of their clubs.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ..cards import RANKS, SUITS
from .card_sets import OF_RANK, OF_SUIT

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Sets: TypeAlias = "NDArray[np.int64]"
Test: TypeAlias = Callable[[Sets], Any]

USUAL_LOW = "8"  # the top of a `:low`. The parser adds the game's own, if that is another.

_STEP = len(SUITS)  # bits from one rank to the next
_ACE = _STEP * RANKS.index("A")


class Condition(NamedTuple):
    """A test of the cards written to a condition's left."""

    holds: Test
    is_final: bool = False  # whether a failure is permanent, whatever cards are added

    def negated(self) -> Condition:
        """Returns the `no` form of this condition.

        Every condition but `suited` stays true as cards are added, so its negation stays false.
        """
        return Condition(lambda cards: ~self.holds(cards), not self.is_final)


def _by_suit(cards: Sets) -> list[Sets]:
    """Returns the set of ranks held in each suit."""
    return [cards >> suit & OF_SUIT[0] for suit in range(len(SUITS))]


def _count(ranks: Sets) -> Sets:
    """Counts the ranks in each set. The multiplication sums their bits into the ace's position."""
    return ranks * OF_SUIT[0] >> _ACE & 0b1111


def _held(cards: Sets, times: int = 1) -> Sets:
    """Returns the ranks that appear at least `times` times."""
    c, d, h, s = _by_suit(cards)
    # Adding 4 - times to each rank's count sets its third bit only if the count is high enough.
    return (c + d + h + s + (4 - times) * OF_SUIT[0]) >> 2 & OF_SUIT[0]


def _low(needed: int, top: str, cards: Sets) -> Any:
    within = sum(OF_RANK[: RANKS.index(top) + 1]) | OF_RANK[-1]
    return _count(_held(cards & within)) >= needed


def _flush(needed: int, cards: Sets) -> Any:
    c, d, h, s = (_count(ranks) >= needed for ranks in _by_suit(cards))
    return c | d | h | s


def _straight(needed: int, cards: Sets) -> Any:
    ranks = _held(cards)
    runs = ranks << _STEP | ranks >> _ACE  # the ace is at both ends
    for _ in range(needed - 1):
        runs &= runs >> _STEP
    return runs != 0


def _suited(cards: Sets) -> Any:
    return sum(ranks != 0 for ranks in _by_suit(cards)) == 1


def _pair(cards: Sets) -> Any:
    return _held(cards, 2) != 0


def _full_house_up(cards: Sets) -> Any:
    """Tests for a full house or better. Each `_up` function below likewise means "or better"."""
    c, d, h, s = (_straight(5, ranks) for ranks in _by_suit(cards))
    full_house = (_held(cards, 3) != 0) & (_count(_held(cards, 2)) > 1)
    return full_house | (_held(cards, 4) != 0) | c | d | h | s


def _flush_up(cards: Sets) -> Any:
    return _flush(5, cards) | _full_house_up(cards)


def _straight_up(cards: Sets) -> Any:
    return _straight(5, cards) | _flush_up(cards)


def _trips_up(cards: Sets) -> Any:
    return (_held(cards, 3) != 0) | _straight_up(cards)


def _two_pair_up(cards: Sets) -> Any:
    return (_count(_held(cards, 2)) > 1) | _trips_up(cards)


def _pair_up(rank: str, cards: Sets) -> Any:
    return (_held(cards, 2) >> _STEP * RANKS.index(rank) != 0) | _two_pair_up(cards)


_AT_LEAST: dict[str, Test] = {
    "pair": _pair,
    "low": partial(_low, 5, USUAL_LOW),
    **{f"low{top}": partial(_low, 5, top) for top in "56789TJQK"},
    **{f"{count}low": partial(_low, count, USUAL_LOW) for count in (3, 4)},
    **{f"{count}low{top}": partial(_low, count, top) for count in (3, 4) for top in "56789TJQK"},
    **{f"{count}flush": partial(_flush, count) for count in (3, 4)},
    **{f"{count}straight": partial(_straight, count) for count in (3, 4)},
    **{f"{rank}{rank}+": partial(_pair_up, rank) for rank in RANKS},
    "twopair+": _two_pair_up,
    "trips+": _trips_up,
    "straight+": _straight_up,
    "flush+": _flush_up,
    "fullhouse+": _full_house_up,
}
CONDITIONS = {name: Condition(test) for name, test in _AT_LEAST.items()}
CONDITIONS["suited"] = Condition(_suited, is_final=True)
CONDITIONS |= {f"no{name}": condition.negated() for name, condition in CONDITIONS.items()}
