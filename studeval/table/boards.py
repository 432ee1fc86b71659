"""What the up cards decide: who brings it in, who opens, and who shows an open pair."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from .._native import rank_boards
from ..cards import DECK, Game, KnownCards, ace_low, rank_of, suit_of
from .rules import Rules


def opener(rules: Rules, street: int, up_cards: Sequence[Any], seats: Sequence[int]) -> int:
    """The seat whose board opens, all-in or not. Every up card must be known."""
    if street == 3:
        ranks = _bring_in_ranks(rules, [up_cards[seat][0] for seat in seats])
    else:
        boards = [up_cards[seat] for seat in seats]
        ranks = rank_boards(boards, rules.game)
        if rules.opener_tie == "suit":
            order = ace_low if rules.game == "razz" else int
            suits = [suit_of(max(board, key=order)) for board in boards]
            ranks = [4 * rank + suit for rank, suit in zip(ranks, suits, strict=True)]
    return seats[ranks.index(max(ranks))]  # a tie that is left goes to the lowest seat


def best_boards(game: Game, up_cards: Sequence[Any], seats: Sequence[int]) -> list[int]:
    """From fourth street on, the seats that tie for the best board."""
    ranks = rank_boards([up_cards[seat] for seat in seats], game)
    return [seat for seat, rank in zip(seats, ranks, strict=True) if rank == max(ranks)]


def _bring_in_ranks(rules: Rules, doors: list[int]) -> list[int]:
    """Greatest for the worst door card: the lowest, or in razz the highest."""
    if rules.game == "razz":
        ranks = [ace_low(door) for door in doors]
    else:
        ranks = [DECK - 1 - door for door in doors]
    return ranks if rules.bring_in_tie == "suit" else [rank_of(rank) for rank in ranks]


def may_be_pair(board: KnownCards) -> bool:
    """On fourth street. A board that a record leaves unknown is given the benefit of the doubt."""
    door, fourth = board
    return door is None or fourth is None or rank_of(door) == rank_of(fourth)


def clockwise(seats: list[int], first: int) -> list[int]:
    """The seats in turn from `first`, or from the next if it has folded."""
    start = bisect_left(seats, first)
    return seats[start:] + seats[:start]
