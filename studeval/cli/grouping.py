"""Groups similar holdings and cards, so that a thousand results print as about a hundred rows."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import hypot, isnan
from statistics import fmean
from typing import NamedTuple

from ..cards import RANKS, UP, Card, ace_low, known, rank_of
from ..games import Game, row_of
from ..odds import SeatEquity
from .draws import flush_draw

_NOISE_ERRORS = 5  # standard errors, which chance almost never exceeds
_ROUNDING = 1e-9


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
        flush = flush_draw(known(cards)) if row_of(game).plays_high else 0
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


def by_next_rank(player: SeatEquity, game: Game) -> dict[int, float]:
    """Returns a seat's equity by the rank of its next card, from the ace up.

    The result is empty where suits matter: wherever a high can be a flush, or if the suits of a
    rank differ by more than noise, which a range that names suits can cause.
    """
    by_card = {} if row_of(game).plays_high else player.by_next_card or {}
    came_up = sorted((card for card in by_card if not isnan(by_card[card])), key=ace_low)
    ranks = groupby(came_up, rank_of)
    means = {rank: fmean(by_card[card] for card in cards) for rank, cards in ranks}
    errors = player.next_card_errors or {}
    noise = _NOISE_ERRORS * max((errors[card] for card in came_up), default=0) + _ROUNDING
    suits_matter = any(abs(by_card[card] - means[rank_of(card)]) > noise for card in came_up)
    return {} if suits_matter else means


def _ranks(cards: Iterable[Card | None]) -> tuple[int | None, ...]:
    return tuple(None if card is None else rank_of(card) for card in cards)
