"""The events that describe what happened in a hand, one class for each kind.

A hand logs only its moves, as plain tuples. The events are built from them on request.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from operator import sub
from typing import Any, Literal, TypeAlias

from ..cards import UP, Card, KnownCards, format_cards, is_up
from .betting import Action
from .pots import Award, called_chips
from .rules import Rules
from .state import PublicState

__all__ = [
    "Acted",
    "Anted",
    "CommunityDealt",
    "Dealt",
    "Event",
    "Mucked",
    "Raked",
    "Returned",
    "Showed",
    "Won",
]

Verb: TypeAlias = Literal["fold", "check", "call", "bring in", "complete", "bet", "raise"]


@dataclass(frozen=True, slots=True)
class _Event:
    def to_dict(self) -> dict[str, Any]:
        """Returns plain data for `json.dumps`: the class's name as `event`, and then the fields."""
        plain: dict[str, Any] = {"event": type(self).__name__}
        for name, value in ((field.name, getattr(self, field.name)) for field in fields(self)):
            if isinstance(value, Award):
                plain |= {"seat": value.seat, "chips": value.chips, "half": value.half}
                plain["hands"] = [five.name for five in value.hands]
            elif name in ("down", "up", "card", "cards"):
                plain[name] = format_cards(value)
            else:
                plain[name] = value.name if isinstance(value, Action) else value
        return plain


@dataclass(frozen=True, slots=True)
class Anted(_Event):
    """A `seat` posts an ante of `chips`. `all_in` is true if that took its whole stack."""

    seat: int
    chips: int
    all_in: bool


@dataclass(frozen=True, slots=True)
class Dealt(_Event):
    """A `seat` gets its `down` and `up` cards for a `street`. A card that was not seen is None."""

    street: int
    seat: int
    down: KnownCards
    up: KnownCards


@dataclass(frozen=True, slots=True)
class CommunityDealt(_Event):
    """The deck is too short for seventh street, so all the players share one `card`."""

    card: Card


@dataclass(frozen=True, slots=True)
class Acted(_Event):
    """A seat takes its turn in the betting.

    - `street`, `seat`, `action`: the street, the seat that acted, and its `Action`.
    - `verb`: "fold", "check", "call", "bring in", "complete", "bet" or "raise".
    - `chips`, `total`: what the action adds, and the seat's total on this street.
    - `all_in`: whether that was the last of its chips.
    """

    street: int
    seat: int
    action: Action
    verb: Verb
    chips: int
    total: int
    all_in: bool


@dataclass(frozen=True, slots=True)
class Returned(_Event):
    """The `chips` of an uncalled bet go back to a `seat`."""

    seat: int
    chips: int


@dataclass(frozen=True, slots=True)
class Showed(_Event):
    """A `seat` turns its `cards` up at the showdown."""

    seat: int
    cards: KnownCards


@dataclass(frozen=True, slots=True)
class Mucked(_Event):
    """A `seat` gives up its cards unseen at the showdown."""

    seat: int


@dataclass(frozen=True, slots=True)
class Raked(_Event):
    """The house takes `chips` from pot number `pot`. The main pot is number 0."""

    pot: int
    chips: int


@dataclass(frozen=True, slots=True)
class Won(_Event):
    """An `award` is paid from pot number `pot`. The main pot is number 0."""

    pot: int
    award: Award


Event: TypeAlias = Anted | Dealt | CommunityDealt | Acted | Returned | Showed | Mucked | Raked | Won


def retell(hand: PublicState, cards: Sequence[KnownCards]) -> Iterator[Event]:
    """Yields the hand's events so far. `cards` has each seat's cards, with None for hidden ones."""
    stacks = list(hand.starting_stacks)
    for seat, stack in enumerate(stacks):
        if ante := min(hand.rules.ante, stack):
            stacks[seat] -= ante
            yield Anted(seat, ante, not stacks[seat])
    for street in range(3, hand.street + 1):
        for seat, held in enumerate(cards):
            if len(held) >= street:
                yield dealt(street, seat, held)
            elif seat in hand.live and hand.community is None:
                return  # this seat is still due a card, and its event must precede later seats'
        if street == 7 and hand.community is not None:
            yield CommunityDealt(hand.community)
        yield from _betting(hand, street, stacks)
    if hand.showdown or hand.settlement:
        uncalled = map(sub, hand.put_in, called_chips(hand.put_in))
        yield from (Returned(seat, chips) for seat, chips in enumerate(uncalled) if chips)
        for seat, shown in hand.showdown:
            yield Mucked(seat) if shown is None else Showed(seat, shown)
    if hand.settlement:
        for index, pot in enumerate(hand.settlement.pots):
            if pot.rake:
                yield Raked(index, pot.rake)
            yield from (Won(index, award) for award in pot.awards)


def dealt(street: int, seat: int, held: KnownCards) -> Dealt:
    """Returns the `Dealt` event for one street, given all the cards that the seat holds."""
    new = held[street - 1 : street]
    if street == 3:
        return Dealt(street, seat, held[: UP.start], new)
    return Dealt(street, seat, (), new) if is_up(street - 1) else Dealt(street, seat, new, ())


def _betting(hand: PublicState, street: int, stacks: list[int]) -> Iterator[Acted]:
    bets = [0] * len(stacks)
    for _, seat, action, chips in (move for move in hand.moves if move[0] == street):
        top = max(bets)
        bets[seat] += chips
        stacks[seat] -= chips
        verb = verb_of(hand.rules, street, action, chips, bets[seat], top)
        yield Acted(street, seat, action, verb, chips, bets[seat], not stacks[seat])


def verb_of(rules: Rules, street: int, action: Action, chips: int, total: int, top: int) -> Verb:
    """Names an action that adds `chips` to make `total`, where the largest bet was `top`."""
    if action is Action.FOLD:
        return "fold"
    if action is Action.CHECK_CALL:
        return "call" if chips else "check"
    if action is Action.BRING_IN:
        return "bring in"
    if not top:
        return "bet"
    return "complete" if street == 3 and total == rules.small_bet else "raise"
