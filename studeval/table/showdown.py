"""What each hand is worth at the showdown, and who has to show."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from .._native import Game
from ..cards import Card, KnownCards, known
from ..evaluator import evaluate

Score: TypeAlias = tuple[int, int]  # high, low


def score(cards: KnownCards, community: Card | None, game: Game) -> Score:
    """Only known cards play, and fewer than five are no hand."""
    playing: Any = cards if community is None else (*cards, community)
    if None in playing:
        playing = known(playing)
    return evaluate(playing, game) if len(playing) >= 5 else (0, 0)


def show_or_muck(
    order: Sequence[int], scores: Mapping[int, Score], in_pots: Sequence[int]
) -> list[tuple[int, bool]]:
    """Each seat in turn, and whether it shows: it mucks if it is beaten wherever it plays."""
    turns = []
    shown: list[int] = []
    for seat in order:
        high, low = scores[seat]
        # A seat's last pot has the fewest rivals, and they are in all its other pots too.
        for rival in shown:
            if in_pots[rival] >= in_pots[seat]:
                rival_high, rival_low = scores[rival]
                high = high if high >= rival_high else 0
                low = low if low >= rival_low else 0
        shows = bool(high or low)
        turns.append((seat, shows))
        if shows:
            shown.append(seat)
    return turns
