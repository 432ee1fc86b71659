"""Pot odds: what a call must win to pay for itself."""

from typing import NamedTuple


class Call(NamedTuple):
    """A call that ends the betting. `pot` is all the chips in the pot except the call itself."""

    pot: int
    chips: int

    @property
    def break_even(self) -> float:
        """The equity at which calling and folding are worth the same."""
        return self.chips / (self.pot + self.chips)

    def gain(self, equity: float) -> float:
        """Returns the mean chips by which calling does better than folding."""
        return equity * (self.pot + self.chips) - self.chips
