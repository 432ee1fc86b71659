"""Pot odds: what a call must win to pay for itself."""

from typing import NamedTuple

from ..odds import equity
from ..table import View

_SAMPLES = 40_000  # for a standard error of about a quarter of a percent


class Call(NamedTuple):
    """A call that ends the betting. `pot` is all the chips in the pot except the call itself."""

    pot: int
    chips: int

    @classmethod
    def facing(cls, view: View) -> "Call":
        """Returns the actor's call. All-in for less, it can win only that much from each seat."""
        assert view.actor is not None
        reach = view.put_in[view.actor] + view.to_call
        return cls(sum(min(chips, reach) for chips in view.put_in), view.to_call)

    @property
    def break_even(self) -> float:
        """The equity at which calling and folding are worth the same."""
        return self.chips / (self.pot + self.chips) if self.chips else 0

    def gain(self, equity: float) -> float:
        """Returns the mean chips by which calling does better than folding."""
        return equity * (self.pot + self.chips) - self.chips


def own_equity(view: View) -> float:
    """Returns the actor's share of the pot against random down cards."""
    assert view.actor is not None
    return equity(view, samples=_SAMPLES, seed=0).players[view.actor].equity


def beside_the_price(share: float, call: Call) -> str:
    return f"{share:.0%} equity" + (f"; a call needs {call.break_even:.0%}" if call.chips else "")
