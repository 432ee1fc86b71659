"""What the up cards decide: who brings it in, who opens, and who shows an open pair."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from .._native.scoring import rank_board
from ..cards import DECK, KnownCards, ace_low, rank_of, suit_of
from ..games import Game, game_code, row_of
from .rules import Rules


def opener(rules: Rules, street: int, up_cards: Sequence[Any], seats: Sequence[int]) -> int:
    """Returns the seat whose board opens the street, even if it is all-in.

    On third street that is the worst door card, and later it is the best board. Every up card must
    be known.
    """
    if street == 3:
        ranks = _bring_in_ranks(rules, [up_cards[seat][0] for seat in seats])
    else:
        ranks = _board_ranks(rules.game, up_cards, seats)
        if rules.opener_tie == "suit":
            order = ace_low if row_of(rules.game).opens_by_low else int
            suits = [suit_of(max(up_cards[seat], key=order)) for seat in seats]
            ranks = [4 * rank + suit for rank, suit in zip(ranks, suits, strict=True)]
    return seats[ranks.index(max(ranks))]  # any remaining tie goes to the lowest seat


def best_boards(game: Game, up_cards: Sequence[Any], seats: Sequence[int]) -> list[int]:
    """Returns the seats that tie for the best board. Use it from fourth street on."""
    ranks = _board_ranks(game, up_cards, seats)
    return [seat for seat, rank in zip(seats, ranks, strict=True) if rank == max(ranks)]


def _board_ranks(game: Game, up_cards: Sequence[Any], seats: Sequence[int]) -> list[int]:
    code = game_code(game)
    return [rank_board(up_cards[seat], code) for seat in seats]


def _bring_in_ranks(rules: Rules, doors: list[int]) -> list[int]:
    """Ranks door cards so that the worst ranks highest: usually the lowest card."""
    if row_of(rules.game).opens_by_low:
        ranks = [ace_low(door) for door in doors]
    else:
        ranks = [DECK - 1 - door for door in doors]
    return ranks if rules.bring_in_tie == "suit" else [rank_of(rank) for rank in ranks]


def may_be_pair(board: KnownCards) -> bool:
    """Returns whether a fourth-street board is a pair, or could be because a card is unknown."""
    door, fourth = board
    return door is None or fourth is None or rank_of(door) == rank_of(fourth)


def clockwise(seats: list[int], first: int) -> list[int]:
    """Returns `seats` in clockwise order from `first`, or from the next seat if it has folded."""
    start = bisect_left(seats, first)
    return seats[start:] + seats[:start]
