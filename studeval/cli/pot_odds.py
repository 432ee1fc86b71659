"""Pot odds: what a call must win to pay for itself."""

from typing import NamedTuple

from ..table import View
from ..table.pots import called_chips

ASSUMPTION = "opponents bet more often with good cards"


class Call(NamedTuple):
    """A call that ends the betting. `pot` is all the chips in the pot except the call itself."""

    pot: int
    chips: int

    @classmethod
    def facing(cls, view: View, if_all_stay: bool) -> "Call":
        """Returns the actor's call. All-in for less, it can win only that much from each seat."""
        assert view.actor is not None
        stakes = at_stake(view, if_all_stay)
        chips = max(stakes[view.actor] - view.put_in[view.actor], 0)
        return cls(sum(stakes) - chips, chips)

    @property
    def break_even(self) -> float:
        """The equity at which calling and folding are worth the same."""
        return self.chips / (self.pot + self.chips) if self.chips else 0

    def gain(self, equity: float) -> float:
        """Returns the mean chips by which calling does better than folding."""
        return equity * (self.pot + self.chips) - self.chips


def at_stake(view: View, if_all_stay: bool) -> list[int]:
    """Returns each seat's chips that the actor can win, once the actor has called."""
    assert view.actor is not None
    reach, put_in = view.put_in[view.actor] + view.to_call, list(view.put_in)
    for seat in view.live if if_all_stay else [view.actor]:
        put_in[seat] = view.starting_stacks[seat]
    return called_chips([min(chips, reach) for chips in put_in])
