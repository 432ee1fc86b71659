"""The games. Each is stated once, as a row of `STUDEVAL_GAMES` in csrc/studeval.h.

Code asks a game's row what it needs to know, and never asks which game it is.
"""

from typing import Literal, NamedTuple, TypeAlias

from ._native import games as core, scoring
from .errors import RulesError

# For type checkers, which cannot read the rows. A test holds the two together.
Game: TypeAlias = Literal["stud8", "stud", "razz", "hilo-regular"]


class GameRow(NamedTuple):
    """`studeval_game_row` in studeval.h, which describes the fields, and what follows from them."""

    code: int  # its `studeval_game`
    name: Game
    plays_high: bool
    worst_low: int
    opens_by_low: bool
    open_pair: int
    title: str
    phh: str
    pokerstars: str
    acr: str

    @property
    def plays_low(self) -> bool:
        return self.worst_low <= core.BEST_LOW

    @property
    def is_split(self) -> bool:
        """Whether a pot may be split between the high and the low."""
        return self.plays_high and self.plays_low

    @property
    def has_qualifier(self) -> bool:
        """Whether lows play, but only if they are good enough."""
        return self.plays_low and self.worst_low != core.ANY_LOW

    @property
    def highest_low_rank(self) -> int:
        """The highest rank that an unpaired low may have, with the deuce as 0."""
        return scoring.ranks_of(self.worst_low, scoring.LOW)[0] if self.has_qualifier else _KING

    @property
    def ace(self) -> Literal["high", "low", "either"]:
        """Where the game's players would put the ace in a span of ranks."""
        return "either" if self.is_split else "high" if self.plays_high else "low"


_KING = 11

ROWS = tuple(GameRow(code, **row) for code, row in enumerate(core.rows()))
GAMES = tuple(row.name for row in ROWS)
DEFAULT_GAME = GAMES[0]


def game_code(game: str) -> int:
    """Returns the number that C has for a game, or raises `RulesError`."""
    try:
        return GAMES.index(game)
    except ValueError:
        raise RulesError(f"game must be one of {', '.join(GAMES)}, not {game!r}") from None


def row_of(game: str) -> GameRow:
    return ROWS[game_code(game)]
