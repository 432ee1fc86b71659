"""Scores one hand, and ranks one board."""

from .._fast import bind, evaluate as evaluate, plain_cards
from .._native import address, scoring as core
from ..cards import MOST_UP, Cards, CardsLike, format_cards, parse_cards
from ..errors import CardError
from ..games import GAMES, Game, game_code


def parse_hand(cards: CardsLike) -> Cards:
    """Parses cards, and raises `CardError` unless there are five to seven."""
    hand = parse_cards(cards)
    if not 5 <= len(hand) <= 7:
        raise CardError(f"a hand has 5 to 7 cards, not {len(hand)}: {format_cards(hand) or 'none'}")
    return hand


def rank_board(cards: CardsLike, game: Game = "stud8") -> int:
    """Ranks one to four up cards, from 1 upwards. Of boards of one size, the greatest acts first.

    With one card, the greatest is the worst door card, which must post the bring-in, and suits
    break ties. With two or more, it is the best board, ignoring draws and suits.

    >>> rank_board("9c 9d") > rank_board("As Ks")
    True
    """
    board = plain_cards(cards) or bytes(parse_cards(cards))
    if not 1 <= len(board) <= MOST_UP:
        raise CardError(f"a board has 1 to 4 cards, not {len(board)}")
    return core.rank_board(board, game_code(game))


def _evaluate_anything(cards: CardsLike, game: Game = "stud8") -> tuple[int, int]:
    """Handles the calls that the C `evaluate` cannot read, or that must raise an error."""
    return evaluate(bytes(parse_hand(cards)), GAMES[game_code(game)])


_evaluate_anything.__qualname__ = "evaluate"  # the name shown in a TypeError about arguments
bind(address("studeval_evaluate_packed"), _evaluate_anything)
