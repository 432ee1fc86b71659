from collections.abc import Callable

from ._native import Game
from .cards import CardsLike

def evaluate(cards: CardsLike, game: Game = "stud8") -> tuple[int, int]: ...
def bind(
    address: int,
    general: Callable[..., tuple[int, int]],
    games: tuple[str, ...],
    ranks: str,
    suits: str,
    /,
) -> None: ...
