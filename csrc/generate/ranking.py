"""The ranking of poker hands, stated plainly. Every table is derived from this file.

A pattern is a hand without its suits: a sorted tuple of ranks, 0 for a deuce up to 12 for an ace.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement

Pattern = tuple[int, ...]
Strength = tuple[int, ...]

RANKS = range(13)
FIVE, ACE = 3, 12
WHEEL = (0, 1, 2, FIVE, ACE)

CATEGORIES = range(9)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = CATEGORIES
BY_MATCHES: dict[tuple[int, ...], int] = {
    (): HIGH_CARD,
    (2,): PAIR,
    (2, 2): TWO_PAIR,
    (3,): TRIPS,
    (3, 2): FULL_HOUSE,
    (4,): QUADS,
}


def matches(ranks: Iterable[int]) -> Strength:
    """The category that equal ranks make, then the ranks in the order that breaks ties."""
    groups = sorted(((count, rank) for rank, count in Counter(ranks).items()), reverse=True)
    category = BY_MATCHES[tuple(count for count, _ in groups if count > 1)]
    return (category, *(rank for _, rank in groups))


def high(pattern: Pattern, suited: bool = False) -> Strength:
    """Ordinary poker, for up to five cards. A draw is nothing."""
    category, *ranks = matches(pattern)
    if len(ranks) == 5 and (ranks[0] - ranks[4] == 4 or pattern == WHEEL):
        return (STRAIGHT_FLUSH if suited else STRAIGHT, FIVE if pattern == WHEEL else ranks[0])
    return (FLUSH if suited else category, *ranks)


def low(pattern: Pattern) -> Strength:
    """Ace to five: the ace is low, straights and flushes do not count, and the worst hand wins."""
    return tuple(-part for part in matches(-1 if rank == ACE else rank for rank in pattern))


def telling_order(pattern: Pattern, ace_is_low: bool) -> Pattern:
    """As players name a hand: matched ranks first, and then from the top down."""
    heights = {rank: -1 if rank == ACE and ace_is_low else rank for rank in pattern}
    return tuple(sorted(pattern, key=lambda rank: (-pattern.count(rank), -heights[rank])))


def patterns(size: int) -> list[Pattern]:
    """Every pattern that a deck can deal, which excludes five of a kind."""
    return [
        pattern
        for pattern in combinations_with_replacement(RANKS, size)
        if not any(a == b for a, b in zip(pattern, pattern[4:], strict=False))
    ]


def flush_patterns(size: int) -> list[Pattern]:
    return list(combinations(RANKS, size))


def numbered(strengths: Iterable[Strength]) -> dict[Strength, int]:
    """Scores count up from 1 for the weakest."""
    return {strength: score for score, strength in enumerate(sorted(set(strengths)), 1)}


def high_scale() -> dict[Strength, int]:
    flushes = [high(pattern, suited=True) for pattern in flush_patterns(5)]
    return numbered([*map(high, patterns(5)), *flushes])


def low_scale() -> dict[Strength, int]:
    return numbered(map(low, patterns(5)))


def best_five(
    score_five: Callable[[Pattern], int], of_size: Callable[[int], list[Pattern]]
) -> dict[Pattern, int]:
    """Scores five to seven cards: a longer hand is worth the best that it makes less one card."""
    scores = {pattern: score_five(pattern) for pattern in of_size(5)}
    for size in (6, 7):
        for pattern in of_size(size):
            scores[pattern] = max(scores[shorter] for shorter in combinations(pattern, size - 1))
    return scores


def pattern_scores(
    strength: Callable[[Pattern], Strength], scale: dict[Strength, int]
) -> dict[Pattern, int]:
    """Scores one to seven cards. Boards of up to four have a scale for each size."""
    scores = best_five(lambda pattern: scale[strength(pattern)], patterns)
    for size in range(1, 5):
        board_scale = numbered(map(strength, patterns(size)))
        scores |= {board: board_scale[strength(board)] for board in patterns(size)}
    return scores
