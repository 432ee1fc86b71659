"""`Record`: one hand from a history, which can be replayed or resumed."""

from dataclasses import dataclass
from typing import Literal, overload

from .._util.seeds import Seed
from ..table import Hand, LiveHand
from .facts import Facts
from .replay import replay
from .resuming import resume


@dataclass(frozen=True)
class Record(Facts):
    """One hand read from a history, in any format. `replay()` turns it into a `Hand`.

    - `id`: the hand's number. A PHH hand without one takes the name of its TOML table or file.
    - `is_numbered`: False if `id` is such a name.
    - `file`, `line`: where the hand starts.
    - `rules`: the stakes and the house rules.
    - `players`, `stacks`: the names and starting chips of those dealt in, in seat order.
    - `cards`, `community`: the cards dealt, with None for each that the history does not give.
    - `entries`: an `Entry` for each action.
    - `nets`: each seat's net chips as recorded, which needs no replay. It is None if the record
      gives none, as in PHH without `finishing_stacks`. A seat whose stack is infinite has None.
    - `places`: amounts are whole chips, each worth `10 ** -places` of the file's unit.
    - `details`: other facts, such as the date and the table, under their PHH field names.

    Its other fields hold what `replay` and the writer need, and may change in any release.
    """

    def replay(self) -> Hand:
        """Plays the record as far as it goes, and returns the `Hand`.

        Raises `HistoryError` if the record breaks the rules.
        """
        return replay(self)

    @overload
    def resume(self, seed: Seed = None, live: Literal[False] = False) -> Hand: ...
    @overload
    def resume(self, seed: Seed = None, *, live: Literal[True]) -> LiveHand: ...
    def resume(self, seed: Seed = None, live: bool = False) -> Hand | LiveHand:
        """Returns a hand that goes on from where the record stops.

        A `Hand` needs every card that has been dealt, and shuffles the rest by `seed`. With
        `live=True` it is a `LiveHand`, whose down cards may be unknown. If the record cannot be
        resumed, this raises `HistoryError` and says why.
        """
        return resume(self, replay(self), seed, live)
