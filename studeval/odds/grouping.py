"""Gathers like holdings, so that a range's thousand can be read as a hundred."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from .._native import Game
from ..cards import MOST_CARDS, RANKS, UP, Card, known, rank_of, suit_of
from .results import SeatEquity


class LikeHoldings(NamedTuple):
    """Holdings with the same ranks, and as good a draw to a flush."""

    ranks: tuple[int | None, ...]  # None is unknown
    is_in_order: bool  # as dealt, or else from the highest
    flush: int  # how many share a suit, or 0 if that is too few to matter
    holdings: int
    chance: float
    equity: float

    def __str__(self) -> str:
        names = "".join("x" if rank is None else RANKS[rank] for rank in self.ranks)
        draw = {0: "", 5: ", flush"}.get(self.flush, f", {self.flush}-flush")
        return (f"({names[: UP.start]}){names[UP.start :]}" if self.is_in_order else names) + draw


def like_holdings(player: SeatEquity, game: Game) -> list[LikeHoldings]:
    """The best first. If more than the hole cards differ, the order dealt is set aside."""
    chances = player.holding_chances or {}
    is_in_order = len({_ranks(cards[UP.start :]) for cards in chances}) == 1
    groups = defaultdict(list)
    for cards, chance in chances.items():
        ranks = _ranks(cards if is_in_order else sorted(known(cards), reverse=True))
        flush = 0 if game == "razz" else _flush_draw(known(cards))
        groups[ranks, flush].append((chance, (player.by_holding or {})[cards]))
    gathered = []
    for (ranks, flush), members in groups.items():
        chance = sum(chance for chance, _ in members)
        equity = sum(chance * equity for chance, equity in members) / chance
        gathered.append(LikeHoldings(ranks, is_in_order, flush, len(members), chance, equity))
    return sorted(gathered, key=lambda group: -group.equity)


def _ranks(cards: Iterable[Card | None]) -> tuple[int | None, ...]:
    return tuple(None if card is None else rank_of(card) for card in cards)


def _flush_draw(cards: list[Card]) -> int:
    most = min(max(Counter(map(suit_of, cards)).values()), 5)
    return most if most >= 3 and most + MOST_CARDS - len(cards) >= 5 else 0
