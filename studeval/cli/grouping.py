"""Groups similar holdings, so that a range of a thousand prints as about a hundred rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import hypot
from typing import NamedTuple

from ..cards import MOST_CARDS, RANKS, UP, Card, known, rank_of, suit_of
from ..games import Game, row_of
from ..odds import SeatEquity


class LikeHoldings(NamedTuple):
    """A group of holdings that have the same ranks, and an equally good draw to a flush."""

    ranks: tuple[int | None, ...]  # None is unknown
    is_in_order: bool  # whether `ranks` is in the order dealt. If not, the highest is first.
    flush: int  # how many share a suit, or 0 if that is too few to matter
    holdings: int
    chance: float
    equity: float
    std_error: float

    def __str__(self) -> str:
        names = "".join("x" if rank is None else RANKS[rank] for rank in self.ranks)
        draw = {0: "", 5: ", flush"}.get(self.flush, f", {self.flush}-flush")
        return (f"({names[: UP.start]}){names[UP.start :]}" if self.is_in_order else names) + draw


def like_holdings(player: SeatEquity, game: Game) -> list[LikeHoldings]:
    """Groups a seat's holdings, and returns the groups with the best equity first.

    If the holdings differ in more than their hole cards, the order of the cards is ignored. A
    holding that never came up is left out.
    """
    chances = {cards: chance for cards, chance in (player.holding_chances or {}).items() if chance}
    equities, errors = player.by_holding or {}, player.holding_errors or {}
    is_in_order = len({_ranks(cards[UP.start :]) for cards in chances}) == 1
    groups = defaultdict(list)
    for cards in chances:
        ranks = _ranks(cards if is_in_order else sorted(known(cards), reverse=True))
        flush = _flush_draw(known(cards)) if row_of(game).plays_high else 0
        groups[ranks, flush].append(cards)
    gathered = []
    for (ranks, flush), members in groups.items():
        chance = sum(chances[cards] for cards in members)
        equity = sum(chances[cards] * equities[cards] for cards in members) / chance
        # The same cards in another order share one sample, so their errors add up in full.
        by_set: dict[frozenset[Card | None], float] = defaultdict(float)
        for cards in members:
            by_set[frozenset(cards)] += chances[cards] * errors[cards]
        figures = len(members), chance, equity, hypot(*by_set.values()) / chance
        gathered.append(LikeHoldings(ranks, is_in_order, flush, *figures))
    return sorted(gathered, key=lambda group: -group.equity)


def _ranks(cards: Iterable[Card | None]) -> tuple[int | None, ...]:
    return tuple(None if card is None else rank_of(card) for card in cards)


def _flush_draw(cards: list[Card]) -> int:
    """Returns the most cards of one suit, or 0 if they are under three or cannot make a flush."""
    most = min(max(Counter(map(suit_of, cards)).values()), 5)
    return most if most >= 3 and most + MOST_CARDS - len(cards) >= 5 else 0
