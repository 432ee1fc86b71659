"""One hand as a history tells it, whatever the format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from operator import sub
from typing import Any, NamedTuple, TypeAlias

from .._docs import with_field_docs
from .._frozen import FrozenDict
from ..cards import Card, Game, KnownCards, check_distinct
from ..errors import HistoryError
from ..table import Action, Hand, Rules
from ..table.pots import called_chips
from ..table.seats import chips_by_seat
from ..table.state import PublicState
from .replay import replay

UNLIMITED = 10**70  # stands for a stack of `inf`: far above any amount that a reader takes
_DEEPEST_DETAIL = 100


def unnamed(seat: int) -> str:
    """What a player is called whom the record does not name."""
    return f"p{seat + 1}"


@with_field_docs
class Entry(NamedTuple):
    """A recorded action. Any bet or raise is BET_RAISE: the engine works out if it is double.

    - `street`: 3 to 7.
    - `seat`: who acted.
    - `action`: what they did.
    - `total`: the seat's chips on this street afterwards, if the record says.
    - `line`: where it is in the file.
    """

    street: int
    seat: int
    action: Action
    total: int | None
    line: int


Anchor: TypeAlias = tuple[str, int, int]  # what happened, to which seat, on which street


class Comment(NamedTuple):
    """PHH's commentary, which goes with an action or on a line after it."""

    anchor: Anchor
    nth: int  # of the actions with that anchor, from 1
    text: str
    is_apart: bool


@dataclass(frozen=True)
class Record:
    """One hand as a history tells it, whatever the format.

    - `id`, `file`, `line`: its number (in PHH, else its table's or file's name), and its place.
    - `rules`, `players`, `stacks`: the stakes, and those who were dealt in, in seat order.
    - `cards`, `community`, `entries`: what was dealt, None where it is not told, and each action.
    - `places`: amounts are whole chips, each worth `10 ** -places` of the file's unit.
    - `details`: the rest, such as the date and the table, by their names in PHH.
    """

    id: str
    file: str
    line: int
    rules: Rules
    players: tuple[str, ...]  # those dealt in, in seat order
    stacks: tuple[int, ...]
    cards: tuple[KnownCards, ...]
    community: Card | None
    entries: tuple[Entry, ...]
    showdown: tuple[tuple[int, bool], ...]  # seats in turn, and whether each showed
    places: int = 0
    nets: tuple[int | None, ...] | None = None  # None for a seat whose stack is unknown
    winnings: tuple[int, ...] | None = None  # pots collected, where the file gives no nets
    rake: int | None = None
    pots: tuple[int, ...] = ()  # after rake, the main pot first
    details: Mapping[str, Any] = field(default_factory=dict, hash=False)  # PHH's optional fields
    lists_showdown: bool = False  # whether every show and muck that took place is in `showdown`
    slack: int = 0  # the chips by which its result may be out, for having been rounded
    commentary: tuple[Comment, ...] = ()
    unstated_rules: frozenset[str] = frozenset()  # the options of `rules` that are only a guess

    def __post_init__(self) -> None:
        chips_by_seat(self.stacks, "stacks", 1)
        hands = [(repr(name), cards) for name, cards in zip(self.players, self.cards, strict=True)]
        check_distinct([*hands, ("the community card", [self.community])])
        object.__setattr__(self, "details", _frozen(self.details, _DEEPEST_DETAIL))

    def replay(self) -> Hand:
        """Plays the record on the engine, as far as it goes. Raises HistoryError if it cannot."""
        return self._replayed.copy()

    @cached_property
    def _replayed(self) -> Hand:  # the reader has played it once already, to know a repeat
        return replay(self)

    @property
    def game(self) -> Game:
        """Which of the three games it is."""
        return self.rules.game

    def money(self, chips: int) -> Decimal:
        """Chips in the file's own unit, exactly."""
        return Decimal(f"{chips}e-{self.places}")

    def money_text(self, chips: int) -> str:
        """The same as it would be written, never with an exponent."""
        return f"{self.money(chips):f}"

    def recorded_payoffs(self, hand: PublicState) -> tuple[int, ...] | None:
        """The record's own result for its replayed hand, in chips. None if it gives none."""
        if not hand.is_over and self.is_unpaid(hand):
            return None
        put_in, called, nets = hand.put_in, called_chips(hand.put_in), self.nets
        if nets is None:
            if not any(self.winnings or ()):
                return None
            assert self.winnings
            # Some count an uncalled bet as won.
            paid = put_in if sum(self.winnings) > sum(called) + self.slack else called
            nets = tuple(map(sub, self.winnings, paid))
        # The record cannot be wrong where it is silent, or by less than it was rounded.
        engine = hand.payoffs or [-chips for chips in called]
        return tuple(
            ours
            if theirs is None or (hand.is_over and abs(theirs - ours) <= self.slack)
            else theirs
            for theirs, ours in zip(nets, engine, strict=True)
        )

    def is_unpaid(self, hand: PublicState) -> bool:
        """Whether its stacks or winnings are those of a hand that stops before anybody is paid."""
        if self.nets is None:
            return self.winnings is not None and not any(self.winnings)
        return any(
            all(net in (None, -chips) for net, chips in zip(self.nets, spent, strict=True))
            for spent in (hand.put_in, called_chips(hand.put_in))
        )

    def agrees_with(self, hand: PublicState) -> bool | None:
        """Whether the engine paid the replayed hand as recorded. None if no result is recorded."""
        recorded = self.recorded_payoffs(hand)
        return None if recorded is None else recorded == hand.payoffs

    def assumed_rake(self, hand: PublicState) -> int:
        """The chips taken for rake only because the record's result leaves them unaccounted for."""
        is_assumed = self.rake is None and self.recorded_payoffs(hand) is not None
        return hand.settlement.rake if is_assumed and hand.settlement else 0

    def is_certain(self, hand: PublicState) -> bool:
        """Whether the record and the engine give one result, with nothing assumed."""
        return bool(self.agrees_with(hand)) and not self.assumed_rake(hand)

    def error(self, cause: str, line: int | None = None) -> HistoryError:
        """An error that names this hand and its place."""
        return HistoryError(f"hand {self.id}: {cause}", self.file, line or self.line)


def _frozen(value: Any, depth: int) -> Any:
    if depth < 0:
        raise HistoryError(f"a field is nested more than {_DEEPEST_DETAIL} deep")
    if isinstance(value, Mapping):
        return FrozenDict({key: _frozen(item, depth - 1) for key, item in value.items()})
    return tuple([_frozen(item, depth - 1) for item in value]) if isinstance(value, list) else value
