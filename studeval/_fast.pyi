from collections.abc import Callable

from .cards import CardsLike

def evaluate(cards: CardsLike, game: str = "stud8") -> tuple[int, int]: ...
def bind(
    address: int, general: Callable[..., tuple[int, int]], games: tuple[str, ...], /
) -> None: ...
