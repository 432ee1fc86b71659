"""A hand from a history, ready to be replayed."""

from dataclasses import dataclass
from functools import cached_property

from ..table import Hand
from .replay import replay
from .transcript import Transcript


@dataclass(frozen=True)
class Record(Transcript):
    """One hand as a history tells it, whatever the format.

    Amounts are whole chips, each worth `10 ** -places` of the file's unit.
    """

    def replay(self) -> Hand:
        """Plays the record on the engine, as far as it goes. Raises HistoryError if it cannot."""
        return self._replayed.copy()

    @cached_property
    def _replayed(self) -> Hand:  # the reader has played it once already, to know a repeat
        return replay(self)
