"""Names hands as players do."""

from collections.abc import Iterable, Sequence
from functools import cache

from .._native import scoring as core
from .._util.checks import whole_number
from ..cards import RANKS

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


def name_of_high(score: int) -> str:
    """Returns the name that `best_five` gives a high of this score, which is from 1 to 7462.

    >>> name_of_high(3871)
    'pair of kings'
    """
    return checked_high_name(whole_number(score, "a high", 1, core.BEST_HIGH))


def name_of_low(score: int) -> str:
    """Returns the name that `best_five` gives a low of this score, which is from 1 to 6175.

    >>> name_of_low(6174)
    '6-4-3-2-A'
    """
    return checked_low_name(whole_number(score, "a low", 1, core.BEST_LOW))


@cache
def checked_high_name(score: int) -> str:
    return high_name(CATEGORIES[core.category(score)], core.ranks_of(score, core.HIGH))


@cache
def checked_low_name(score: int) -> str:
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
