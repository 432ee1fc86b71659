"""A slow, plain evaluator and pot splitter that share no code with the product."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple


def high_strength(ranks, flush):
    """Ranks run from 2 to 14 here."""
    counts = sorted((ranks.count(rank) for rank in set(ranks)), reverse=True)
    order = sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)
    if order == [14, 5, 4, 3, 2]:
        order = [5, 4, 3, 2, 1]
    straight = order == list(range(order[0], order[0] - 5, -1))
    tests = [
        straight and flush,
        counts[0] == 4,
        counts == [3, 2],
        flush,
        straight,
        counts[0] == 3,
        counts[:2] == [2, 2],
        counts[0] == 2,
        True,
    ]
    return 8 - tests.index(True), order


def low_weakness(ranks):
    ranks = [1 if rank == 14 else rank for rank in ranks]
    counts = sorted((ranks.count(rank) for rank in set(ranks)), reverse=True)
    return counts, sorted(ranks, key=lambda rank: (ranks.count(rank), rank), reverse=True)


FIVES = [five for five in combinations_with_replacement(range(2, 15), 5) if len(set(five)) > 1]
CLASSES = [(five, False) for five in FIVES] + [
    (five, True) for five in FIVES if len(set(five)) == 5
]
HIGHS = {key: n for n, key in enumerate(sorted(CLASSES, key=lambda key: high_strength(*key)), 1)}
LOWS = {five: n for n, five in enumerate(sorted(FIVES, key=low_weakness, reverse=True), 1)}


class Game(NamedTuple):
    has_high: bool
    qualifies: Callable  # whether five ranks, with the ace as 14, make a low that counts
    opens_by_low: bool = False
    may_double: str = "nobody"


# The games as the rule books give them, stated apart from the rows that they check.
GAMES = {
    "stud8": Game(True, lambda ranks: len(set(ranks) & {14, 2, 3, 4, 5, 6, 7, 8}) == 5),
    "stud": Game(True, lambda ranks: False, may_double="anyone"),
    "razz": Game(False, lambda ranks: True, opens_by_low=True),
    "hilo-regular": Game(True, lambda ranks: True, opens_by_low=True),
}


def score_five(cards, game):
    ranks = tuple(sorted(card // 4 + 2 for card in cards))
    high = HIGHS[ranks, len({card % 4 for card in cards}) == 1]
    return high * GAMES[game].has_high, LOWS[ranks] * GAMES[game].qualifies(ranks)


def score(cards, game="stud8"):
    return _score(tuple(sorted(cards)), game)


@cache
def _score(cards, game):
    highs, lows = zip(*(score_five(five, game) for five in combinations(cards, 5)), strict=True)
    return max(highs), max(lows)


def winners(scores, half):
    best = max(score[half] for score in scores.values())
    return [seat for seat in sorted(scores) if best and scores[seat][half] == best]


def halves(scores):
    """Each seat's exact (high, low) parts of a pot."""
    sides = (tuple(winners(dict(enumerate(scores)), half)) for half in (0, 1))
    return _parts(len(scores), *sides)


@cache
def _parts(seats, *sides):
    played = sum(map(bool, sides))
    return [
        tuple(Fraction(1, played * len(side)) if seat in side else Fraction(0) for side in sides)
        for seat in range(seats)
    ]


def payouts(rules, put_in, hands, community=None):
    """`hands` has the cards of the seats still in. Returns the payouts and the rake."""
    return _paid(rules, put_in, hands, partial(_portions, rules, community=community))


def payouts_by_score(rules, put_in, high, low, live):
    def portions(chips, scores):
        return _halves(chips, winners(scores, 0), winners(scores, 1))

    scores = {seat: (high[seat], low[seat]) for seat in range(len(live)) if live[seat]}
    return _paid(rules, put_in, scores, portions)[0]


def _paid(rules, put_in, hands, portions):
    """Pays a chip at a time."""
    paid, left = [0] * len(put_in), list(put_in)
    while left.count(max(left)) == 1:
        seat = left.index(max(left))
        left[seat] -= 1
        paid[seat] += 1
    levels = sorted({left[seat] for seat in hands})
    pots = dict.fromkeys(levels, 0)
    for total in left:
        for chip in range(1, total + 1):
            pots[next((level for level in levels if level >= chip), levels[-1])] += 1
    so_far = raked = 0
    for level, pot in pots.items():
        so_far += pot
        due = so_far * Fraction(str(rules.rake_percent)) // 100
        rake = min(due, due if rules.rake_cap is None else rules.rake_cap) - raked
        raked += rake
        rivals = {seat: cards for seat, cards in hands.items() if left[seat] >= level}
        for chips, queue in portions(pot - rake, rivals):
            for chip in range(chips):
                paid[queue[chip % len(queue)]] += 1
    return paid, raked


def _portions(rules, chips, rivals, community):
    if len(rivals) == 1:
        return [(chips, list(rivals))]
    shared = () if community is None else (community,)
    scores = {seat: score((*cards, *shared), rules.game) for seat, cards in rivals.items()}
    high, low = winners(scores, 0), winners(scores, 1)
    if rules.odd_chip == "suit":
        high.sort(key=lambda seat: -max(rivals[seat]))
        low.sort(key=lambda seat: min(card - 52 if card >= 48 else card for card in rivals[seat]))
    if rules.odd_chip == "best_five":
        for half, seats in enumerate((high, low)):
            seats.sort(key=lambda seat: _top_of_five(rivals[seat], shared, rules.game, half))
            seats.reverse()
    return _halves(chips, high, low)


def _halves(chips, high, low):
    if high and low and set(high) != set(low):
        return [((chips + 1) // 2, high), (chips // 2, low)]
    return [(chips, high or low)]


def _top_of_five(own, shared, game, half):
    """(rank, suit) of the highest own card in any five that makes the player's hand."""
    best, tops = score((*own, *shared), game)[half], []
    for five in combinations((*own, *shared), 5):
        ranks = sorted(card // 4 + 2 for card in five)
        ace = 1 if half or ranks == [2, 3, 4, 5, 14] else 14
        if score_five(five, game)[half] == best:
            tops += [(ace if c >= 48 else c // 4 + 2, c % 4) for c in five if c not in shared]
    return max(tops)
