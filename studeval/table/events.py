"""What happened in a hand, as typed events.

A hand logs only its moves, as bare tuples. Events are made from them when somebody asks.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from ..cards import Card, KnownCards
from .betting import Action
from .pots import Award

if TYPE_CHECKING:
    from .hand import Hand
    from .view import View

Move: TypeAlias = tuple[int, int, Action, int]  # street, seat, action, chips put in


@dataclass(frozen=True, slots=True)
class Anted:
    seat: int
    chips: int
    all_in: bool


@dataclass(frozen=True, slots=True)
class Dealt:
    street: int
    seat: int
    down: KnownCards
    up: KnownCards


@dataclass(frozen=True, slots=True)
class CommunityDealt:
    card: Card


@dataclass(frozen=True, slots=True)
class Acted:
    street: int
    seat: int
    action: Action
    verb: str  # fold, check, call, bring in, complete, bet or raise
    chips: int  # added by this action
    total: int  # the seat's total on this street
    all_in: bool


@dataclass(frozen=True, slots=True)
class Returned:
    """An uncalled bet goes back."""

    seat: int
    chips: int


@dataclass(frozen=True, slots=True)
class Showed:
    seat: int
    cards: KnownCards


@dataclass(frozen=True, slots=True)
class Mucked:
    seat: int


@dataclass(frozen=True, slots=True)
class Raked:
    pot: int
    chips: int


@dataclass(frozen=True, slots=True)
class Won:
    pot: int  # 0 is the main pot
    award: Award


Event: TypeAlias = Anted | Dealt | CommunityDealt | Acted | Returned | Showed | Mucked | Raked | Won


def retell(hand: Hand | View, cards: Sequence[KnownCards]) -> Iterator[Event]:
    """The events so far, with `cards` as what the listener saw dealt to each seat."""
    stacks = list(hand.starting_stacks)
    for seat, stack in enumerate(stacks):
        if ante := min(hand.rules.ante, stack):
            stacks[seat] -= ante
            yield Anted(seat, ante, not stacks[seat])
    for street in range(3, hand.street + 1):
        for seat, held in enumerate(cards):
            if len(held) >= street:
                new = held[street - 1 : street]
                down, up = (new, ()) if street == 7 else (held[:2] if street == 3 else (), new)
                yield Dealt(street, seat, down, up)
        if street == 7 and hand.community is not None:
            yield CommunityDealt(hand.community)
        yield from _betting(hand, street, stacks)
    if hand.settlement:
        uncalled = hand.settlement.uncalled
        yield from (Returned(seat, chips) for seat, chips in enumerate(uncalled) if chips)
        for seat, shown in hand.showdown:
            yield Mucked(seat) if shown is None else Showed(seat, shown)
        for index, pot in enumerate(hand.settlement.pots):
            if pot.rake:
                yield Raked(index, pot.rake)
            yield from (Won(index, award) for award in pot.awards)


def _betting(hand: Hand | View, street: int, stacks: list[int]) -> Iterator[Acted]:
    bets = [0] * len(stacks)
    for _, seat, action, chips in (move for move in hand.moves if move[0] == street):
        top = max(bets)
        bets[seat] += chips
        stacks[seat] -= chips
        if action is Action.FOLD:
            verb = "fold"
        elif action is Action.CHECK_CALL:
            verb = "call" if chips else "check"
        elif action is Action.BRING_IN:
            verb = "bring in"
        elif not top:
            verb = "bet"
        else:
            verb = "complete" if street == 3 and bets[seat] == hand.rules.small_bet else "raise"
        yield Acted(street, seat, action, verb, chips, bets[seat], not stacks[seat])
