"""What each hand is worth at the showdown, and who has to show."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from ..cards import Card, KnownCards, known
from ..games import Game
from ..scoring import best_five, evaluate

Score: TypeAlias = tuple[int, int]  # high, low
Turn: TypeAlias = tuple[int, KnownCards | None]  # a seat, and its cards unless it mucked
Turns: TypeAlias = tuple[Turn, ...]


def score(cards: KnownCards, community: Card | None, game: Game) -> Score:
    """Returns the (high, low) score of the known cards, or (0, 0) if fewer than five are known."""
    playing: Any = cards if community is None else (*cards, community)
    if None in playing:
        playing = known(playing)
    return evaluate(playing, game) if len(playing) >= 5 else (0, 0)


def hand_names(cards: KnownCards, community: Card | None, game: Game) -> list[str]:
    """Names the high and the low of a shown hand, leaving out a half that it does not have."""
    playing = known([*cards, community])
    return [five.name for five in best_five(playing, game) if five] if len(playing) >= 5 else []


class Showdown:
    """The cards and scores of the players still in, in the order that they showed or mucked."""

    __slots__ = ("cards", "community", "game", "scores")

    def __init__(self, turns: Iterable[Turn], community: Card | None, game: Game) -> None:
        self.community, self.game = community, game
        self.cards = dict(turns)
        self.scores = {
            seat: score(cards, community, game) for seat, cards in self.cards.items() if cards
        }

    def take_turn(self, seat: int, cards: KnownCards, in_pots: Sequence[int] | None) -> None:
        """Shows or mucks a seat's hand.

        `in_pots` is each seat's called chips. If it is given, a hand that can no longer win any pot
        is mucked.
        """
        high, low = own = score(cards, self.community, self.game)
        # Only the seat's last pot needs checking. Whoever beats it there is in its other pots too.
        for rival, (rival_high, rival_low) in self.scores.items():
            if in_pots and in_pots[rival] >= in_pots[seat]:
                high = high if high >= rival_high else 0
                low = low if low >= rival_low else 0
        if high or low:
            self.cards[seat], self.scores[seat] = cards, own
        else:
            self.cards[seat] = None
