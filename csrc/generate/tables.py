"""Lays the ranking out as C tables. A pattern's scores can be found in two ways.

The running sum adds cards in any order, so it uses a hash. A pattern's key is the sum of its ranks'
keys. Its hash is the key times a constant, and so a sum too. The hash gives a row and a column, and
the rows are slid over one another to fit in one dense array.

The vector kernel sorts each hand, so it uses the pattern's index in a list of all of them. That is
a sum of one term for each card, which depends on the card's place and its rank.
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate

from . import ranking

# Each byte counts three ranks in base five. The thirteenth rank adds 26 to all four bytes, which
# it would take eight other cards to imitate.
RANK_KEYS: list[int] = [5 ** (rank // 4) << 8 * (rank % 4) for rank in range(12)] + [0x1A1A1A1A]
MULTIPLIER = 0x9E3779B1  # 2**32 over the golden ratio
ROWS, COLUMNS = 1 << 13, 1 << 14
# These are as in csrc/scoring/tables.h.
LINE, PAGE, FIRST_IN_LINES, FIRST_IN_PAGES = 32, 256, 2, 5
INVALID_BIT, ABSENT_BIT = 56, 60


def pattern_hash(pattern: ranking.Pattern) -> int:
    return sum(RANK_KEYS[rank] for rank in pattern) * MULTIPLIER & 0xFFFFFFFF


def cell(pattern: ranking.Pattern) -> tuple[int, int]:
    """The hash's top 13 bits and its next 14."""
    return divmod(pattern_hash(pattern) >> 5, COLUMNS)


def slide(rows: dict[int, list[int]]) -> dict[int, int]:
    """Gives each row, fullest first, the lowest start at which all its columns are free."""
    starts = {}
    taken = 0
    for row in sorted(rows, key=lambda row: (-len(rows[row]), row)):
        blocked = 0
        for column in rows[row]:
            blocked |= taken >> column
        starts[row] = (~blocked & (blocked + 1)).bit_length() - 1
        for column in rows[row]:
            taken |= 1 << (starts[row] + column)
    return starts


def array(declaration: str, values: Iterable[object]) -> str:
    body = textwrap.fill(" ".join(f"{value}," for value in values), 100, break_on_hyphens=False)
    return f"const {declaration} = {{\n{body}\n}};\n"


def byte_tables(name: str, rows: Sequence[Iterable[int]]) -> str:
    """Tables that each fill one 16-byte vector."""
    braced = ("{" + ",".join(map(str, row)) + "}" for row in rows)
    return array(f"uint8_t {name}[{len(rows)}][16]", braced)


def suit_tables() -> str:
    counts = [(1, 16, 0, 0), (0, 0, 1, 16)]
    one = [[0x33 + count for count in half] for half in counts]
    two = [[first + second for first in half for second in half] for half in counts]
    return byte_tables("studeval_one_suit", one) + byte_tables("studeval_two_suits", two)


def card_tables() -> str:
    cards = [divmod(card, 4) for card in range(52)]
    keys = [pattern_hash((rank,)) << 32 | 1 << 4 * suit for rank, suit in cards]
    suits = [1 << 16 * suit + rank for rank, suit in cards]
    beyond = 256 - len(cards)
    bits = [*(1 << card for card in range(52)), *[1 << INVALID_BIT] * (beyond - 1), 1 << ABSENT_BIT]
    return (
        array("uint64_t studeval_keys[]", map(hex, keys + [0] * beyond))
        + array("uint64_t studeval_suits[]", [*map(hex, suits), *["STUDEVAL_NO_CARD"] * beyond])
        + array("uint64_t studeval_card_bits[]", map(hex, bits))
    )


def both_scores() -> dict[ranking.Pattern, int]:
    """Each pattern's scores, as high | low << 16."""
    highs = ranking.pattern_scores(ranking.high, ranking.high_scale())
    lows = ranking.pattern_scores(ranking.low, ranking.low_scale())
    return {hand: highs[hand] | lows[hand] << 16 for hand in highs}


def hashed_tables(both: dict[ranking.Pattern, int]) -> str:
    cells = {cell(hand): hand for hand in both}
    assert len(cells) == len(both), "two patterns share a cell"
    rows = defaultdict(list)
    for row, column in cells:
        rows[row].append(column)
    starts = slide(rows)

    # Every row has room for every column, so that no hash at all leads outside the array.
    scores = [0] * (max(starts.values()) + COLUMNS)
    for (row, column), hand in cells.items():
        scores[starts[row] + column] = both[hand]
    # A lookup adds the row and column together, unparted, so the row is taken off here.
    offsets = (starts.get(row, 0) - row * COLUMNS for row in range(ROWS))
    return array("int32_t studeval_rows[]", offsets) + array("uint32_t studeval_patterns[]", scores)


def index_terms() -> list[list[int]]:
    """By place and rank: how many sorted patterns end at that place with a lower rank.

    That is C(rank + place, place + 1), except that the last two places round up to whole pages.
    """
    terms = []
    ending_with = [1] * len(ranking.RANKS)
    for place in range(7):
        if place == FIRST_IN_PAGES:  # no hand starts with six deuces, so they need no page
            ending_with = [0, *(-(-count // PAGE) * PAGE for count in ending_with[1:])]
        terms.append([0, *accumulate(ending_with[:-1])])
        ending_with = [*accumulate(ending_with)]
    return terms


def term_parts(place: int, term: int) -> tuple[int, int, int]:
    """Splits a term into units, lines and pages."""
    if place >= FIRST_IN_PAGES:
        return 0, 0, term // PAGE
    return (term % LINE, term // LINE, 0) if place >= FIRST_IN_LINES else (term, 0, 0)


def sorted_tables(both: dict[ranking.Pattern, int]) -> str:
    terms, text = index_terms(), ""
    for part, name in enumerate(("units", "lines", "pages")):
        rows = [[term_parts(place, term)[part] for term in row] for place, row in enumerate(terms)]
        assert sum(map(max, rows)) < 256, "a sum overflows its byte"
        text += byte_tables(f"studeval_{name}", rows)
    for size in 5, 6, 7:
        # There is room for any bytes at all. The first one's rank, at most 63, is its own term.
        scores = [0] * (64 + sum(map(max, terms[1:size])))
        assert len(scores) <= 1 << 16, "an index overflows"
        for hand in ranking.patterns(size):
            index = sum(terms[place][rank] for place, rank in enumerate(hand))
            assert not scores[index], "two patterns share an index"
            scores[index] = both[hand]
        text += array(f"uint32_t studeval_sorted_{size}[]", scores)
    return text


def high_tables() -> str:
    scale = ranking.high_scale()
    flushes = ranking.best_five(
        lambda pattern: scale[ranking.high(pattern, suited=True)], ranking.flush_patterns
    )
    by_mask = [0] * (1 << len(ranking.RANKS))
    for pattern, score in flushes.items():
        by_mask[sum(1 << rank for rank in pattern)] = score
    floors = (
        min(score for strength, score in scale.items() if strength[0] == category)
        for category in ranking.CATEGORIES
    )
    return array("uint16_t studeval_flushes[]", by_mask) + array(
        "uint16_t studeval_category_floors[9]", floors
    )


def five_tables() -> str:
    def packed(pattern: ranking.Pattern, ace_is_low: bool) -> int:
        ranks = ranking.telling_order(pattern, ace_is_low)
        return sum(rank << 4 * place for place, rank in enumerate(ranks))

    high_scale, low_scale = ranking.high_scale(), ranking.low_scale()
    highs, lows = [0] * (len(high_scale) + 1), [0] * (len(low_scale) + 1)
    for pattern in ranking.patterns(5):
        lows[low_scale[ranking.low(pattern)]] = packed(pattern, ace_is_low=True)
        for suited in {False, len(set(pattern)) == 5}:
            score = high_scale[ranking.high(pattern, suited)]
            highs[score] = packed(pattern, ace_is_low=pattern == ranking.WHEEL)
    return array("uint32_t studeval_high_ranks[]", highs) + array(
        "uint32_t studeval_low_ranks[]", lows
    )


def low_floors() -> str:
    scale = ranking.low_scale()
    tops = range(ranking.FIVE, ranking.ACE)
    weakest = ([rank % len(ranking.RANKS) for rank in range(top - 4, top + 1)] for top in tops)
    floors = (scale[ranking.low(tuple(sorted(ranks)))] for ranks in weakest)
    return array("uint16_t studeval_low_floors[9]", floors)


def source() -> str:
    both = both_scores()
    by_ranks = hashed_tables(both) + sorted_tables(both)
    return card_tables() + suit_tables() + by_ranks + high_tables() + five_tables() + low_floors()
