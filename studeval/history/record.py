"""A hand from a history, ready to be replayed."""

from dataclasses import dataclass
from functools import cached_property

from ..table import Hand
from .replay import replay
from .transcript import Transcript


@dataclass(frozen=True)
class Record(Transcript):
    """One hand as a history tells it, whatever the format.

    - `id`, `file`, `line`: its number (in PHH, else its table's or file's name), and its place.
    - `rules`, `players`, `stacks`: the stakes, and those who were dealt in, in seat order.
    - `cards`, `community`, `entries`: what was dealt, None where it is not told, and each action.
    - `places`: amounts are whole chips, each worth `10 ** -places` of the file's unit.
    - `details`: the rest, such as the date and the table, by their names in PHH.
    """

    def replay(self) -> Hand:
        """Plays the record on the engine, as far as it goes. Raises HistoryError if it cannot."""
        return self._replayed.copy()

    @cached_property
    def _replayed(self) -> Hand:  # the reader has played it once already, to know a repeat
        return replay(self)
