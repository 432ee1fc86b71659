"""What a history says about one hand, in a form that is the same for every format."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import time
from decimal import Decimal
from itertools import chain
from operator import sub
from typing import Any, NamedTuple, Self, TypeAlias

from .._util.field_docs import with_field_docs
from .._util.frozen import FrozenDict
from ..cards import Card, KnownCards, check_distinct, known
from ..errors import HistoryError
from ..games import Game
from ..table import Action, Rules, View
from ..table.pots import called_chips
from ..table.seats import chips_by_seat
from ..table.state import PublicState

UNLIMITED = 10**70  # stands for a stack of `inf`: far above any amount that a reader takes
PLAY_MONEY = "_play_money"  # a detail
_DEEPEST_DETAIL = 100
_PLAIN = {str, int, time}


def unnamed(seat: int) -> str:
    """Returns the name for a player whom the record does not name: "p1" for seat 0, and so on."""
    return f"p{seat + 1}"


@with_field_docs
class Entry(NamedTuple):
    """A recorded action. Every bet or raise is BET_RAISE, even one that is a double bet.

    - `street`: 3 to 7.
    - `seat`: who acted.
    - `action`: what they did.
    - `total`: the seat's total on this street after the action, or None if it is not given.
    - `line`: where it is in the file.
    """

    street: int
    seat: int
    action: Action
    total: int | None
    line: int


Anchor: TypeAlias = tuple[str, int, int]  # what happened, to which seat, on which street


class Comment(NamedTuple):
    """A comment in PHH's `actions` field, either beside an action or on its own line after one."""

    anchor: Anchor
    nth: int  # which of the actions with that anchor, counting from 1
    text: str
    is_apart: bool  # whether it is on its own line


@dataclass(frozen=True)
class Facts:
    """The fields of a `Record`, and what follows from them without playing the hand."""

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
    slack: int = 0  # how many chips the recorded result may be off by, because of rounding
    commentary: tuple[Comment, ...] = ()
    unstated_rules: frozenset[str] = frozenset()  # the options of `rules` that are only a guess
    is_numbered: bool = True
    has_names: bool = True  # False if `players` were made up

    def __post_init__(self) -> None:
        chips_by_seat(self.stacks, "stacks", 1)
        dealt = known(chain(*self.cards, [self.community]))
        if len(set(dealt)) < len(dealt):
            hands = zip(map(repr, self.players), self.cards, strict=True)
            check_distinct([*hands, ("the community card", [self.community])])
        object.__setattr__(self, "details", frozen(self.details))

    @property
    def game(self) -> Game:
        """Which game it is."""
        return self.rules.game

    def money(self, chips: int) -> Decimal:
        """Converts chips to the file's unit, exactly. If `places` is 2, then 185 chips are 1.85."""
        return Decimal(f"{chips}e-{self.places}")

    def money_text(self, chips: int) -> str:
        """Returns `money(chips)` as text, never with an exponent."""
        return f"{self.money(chips):f}"

    def recorded_payoffs(self, hand: PublicState) -> tuple[int, ...] | None:
        """Returns each seat's net chips according to the record, or None if it has no result.

        `hand` is the hand that `replay()` returned.
        """
        if not hand.is_over and self.is_unpaid(hand):
            return None
        put_in, called, nets = hand.put_in, called_chips(hand.put_in), self.nets
        if nets is None:
            if not any(self.winnings or ()):
                return None
            assert self.winnings
            # Some histories include an uncalled bet in the winnings.
            paid = put_in if sum(self.winnings) > sum(called) + self.slack else called
            nets = tuple(map(sub, self.winnings, paid))
        # Use the engine's figure where the record has none, or differs only by rounding.
        engine = hand.payoffs or [-chips for chips in called]
        slack = self.slack if hand.is_over else 0
        return tuple(
            ours if theirs is None or abs(theirs - ours) <= slack else theirs
            for theirs, ours in zip(nets, engine, strict=True)
        )

    def is_unpaid(self, hand: PublicState) -> bool:
        """Returns whether the recorded stacks or winnings show that nobody had been paid yet."""
        if self.nets is None:
            return self.winnings is not None and not any(self.winnings)
        return any(
            all(net in (None, -chips) for net, chips in zip(self.nets, spent, strict=True))
            for spent in (hand.put_in, called_chips(hand.put_in))
        )

    def agrees_with(self, hand: PublicState) -> bool | None:
        """Returns whether the replayed hand was paid as recorded, or None if there is no result."""
        recorded = self.recorded_payoffs(hand)
        return None if recorded is None else recorded == hand.payoffs

    def assumed_rake(self, hand: PublicState) -> int:
        """Returns the chips counted as rake only because the record does not say who got them."""
        is_assumed = self.rake is None and self.recorded_payoffs(hand) is not None
        return hand.settlement.rake if is_assumed and hand.settlement else 0

    def is_certain(self, hand: PublicState) -> bool:
        """Returns whether the record and the replayed hand agree, without any assumed rake."""
        return bool(self.agrees_with(hand)) and not self.assumed_rake(hand)

    def seen_in(self, view: View) -> Self:
        """Returns this record without anything that could give away a card which `view` hides.

        That is every comment, and every field that a program made up, as they may hold anything.
        """
        details = {
            name: value
            for name, value in self.details.items()
            if not name.startswith("_") or (name, value) == (PLAY_MONEY, True)
        }
        return replace(
            self,
            id=self.id if self.is_numbered else "",
            file="",
            cards=view.known_cards,
            community=view.community,
            details=details,
            commentary=(),
        )

    def error(self, cause: str, line: int | None = None) -> HistoryError:
        """Returns a `HistoryError` that names this hand, its file and its line."""
        return HistoryError(f"hand {self.id}: {cause}", self.file, line or self.line)


def frozen(value: Any, depth: int = _DEEPEST_DETAIL) -> Any:
    """Returns a read-only copy of nested dicts and lists."""
    if depth < 0:
        raise HistoryError(f"a field is nested more than {_DEEPEST_DETAIL} deep")
    if type(value) in _PLAIN:
        return value
    if isinstance(value, (list, tuple)):
        return tuple([frozen(item, depth - 1) for item in value])
    if isinstance(value, Mapping):
        return FrozenDict({key: frozen(item, depth - 1) for key, item in value.items()})
    return value
