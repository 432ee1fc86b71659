"""Describes an unfinished hand: what it has made so far, and what it is drawing to."""

from collections import Counter
from collections.abc import Sequence

from ..cards import MOST_CARDS, RANKS, Card, Cards, ace_low, rank_of, suit_of
from ..games import Game, row_of
from ..scoring import CATEGORIES, best_five
from ..scoring.names import high_name, low_name

_ACE = RANKS.index("A")
_STRAIGHTS = [{_ACE, 0, 1, 2, 3}, *(set(range(low, low + 5)) for low in range(len(RANKS) - 4))]
_STRAIGHT, _FLUSH = CATEGORIES.index("straight"), CATEGORIES.index("flush")
_BY_SETS = {
    (): "high card",
    (2,): "pair",
    (2, 2): "two pair",
    (3,): "three of a kind",
    (4,): "four of a kind",
}


def name_so_far(cards: Cards, game: Game) -> str:
    """Describes three to seven cards as a player would, including any draws."""
    high, low = best_five(cards, game) if len(cards) >= 5 else (None, None)
    row, names = row_of(game), []
    if row.plays_high:
        names.append(high.name if high else _short_high_name(cards))
        names += _high_draws(cards, made=(high and high.category) or 0)
    top = row.highest_low_rank
    lows = {rank_of(card): card for card in cards if rank_of(card) in (*range(top + 1), _ACE)}
    if low:
        names.append(f"{low.name} low")
    elif row.plays_low and _can_reach_five(len(lows), cards):
        draw = low_name(map(rank_of, sorted(lows.values(), key=ace_low, reverse=True)))
        names.append(f"drawing to a low with {draw}" if len(lows) > 1 else "one low card")
    elif row.plays_low:
        names.append("no low" if row.has_qualifier else "drawing to a paired low")
    return "; ".join(names)


def flush_draw(cards: Sequence[Card]) -> int:
    """Returns the most cards of one suit, or 0 if they are under three or cannot make a flush."""
    most = min(max(Counter(map(suit_of, cards)).values()), 5)
    return most if most >= 3 and _can_reach_five(most, cards) else 0


def _can_reach_five(count: int, cards: Sequence[Card]) -> bool:
    return count + MOST_CARDS - len(cards) >= 5


def _high_draws(cards: Cards, made: int) -> list[str]:
    """Names the draws to a flush and to a straight, if those beat the category that is `made`."""
    draws, ranks = [], set(map(rank_of, cards))
    if made < _FLUSH and (suited := flush_draw(cards)):
        draws.append(f"drawing to a flush with {suited} suited cards")
    needs_one_card = any(len(straight - ranks) == 1 for straight in _STRAIGHTS)
    if made < _STRAIGHT and needs_one_card and len(cards) < MOST_CARDS:
        draws.append("one card from a straight")
    return draws


def _short_high_name(cards: Cards) -> str:
    """Names the high of fewer than five cards, which cannot be a straight or a flush."""
    counts = Counter(map(rank_of, cards))
    best_first = sorted(cards, key=lambda card: (counts[rank_of(card)], card), reverse=True)
    sets = tuple(count for count in counts.values() if count > 1)
    return high_name(_BY_SETS[sets], [*map(rank_of, best_first)])
