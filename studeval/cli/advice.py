"""A hint: the share of the pot that a player can expect, beside the price of a call."""

from typing import NamedTuple

import numpy as np

from ..odds import equity
from ..sim.solid import share_by_betting
from ..sim.turns import Turns
from ..table import View
from ..table.pots import cut_pots
from .pot_odds import Call, at_stake

_SAMPLES = 40_000  # for a standard error of about a quarter of a percent


class Advice(NamedTuple):
    """The actor's share of the pot, and the price of a call, if everybody stays in."""

    by_betting: float
    at_random: float  # of the main pot, against random down cards
    has_side_pots: bool
    call: Call
    awaits_calls: bool  # whether the price counts chips that others have yet to put in

    @classmethod
    def from_view(cls, view: View) -> "Advice":
        assert view.actor is not None
        at_random = equity(view, samples=_SAMPLES, seed=0).players[view.actor].equity
        call = Call.facing(view, if_all_stay=True)
        amounts, contenders = cut_pots(at_stake(view, if_all_stay=True), list(view.live))
        by_betting = _by_betting(view, amounts, contenders)
        awaits_calls = call.pot > Call.facing(view, if_all_stay=False).pot
        return cls(by_betting, at_random, len(amounts) > 1, call, awaits_calls)

    def __str__(self) -> str:
        at_random = f"{self.at_random:.0%}" + " of the main pot" * self.has_side_pots
        shares = f"{self.by_betting:.0%} equity, or {at_random} against random cards"
        price = f"; a call needs {self.call.break_even:.0%}" + " if all stay" * self.awaits_calls
        return shares + price * bool(self.call.chips)


def _by_betting(view: View, amounts: list[int], contenders: list[tuple[int, ...]]) -> float:
    """Returns the share that the solid bot would expect, of the main pot and side pots together."""
    is_rival = np.zeros((len(amounts), len(view.stacks)), bool)
    for row, seats in zip(is_rival, contenders, strict=True):
        row[[seat for seat in seats if seat != view.actor]] = True
    turns, rng = Turns.from_view(view, len(amounts)), np.random.default_rng(0)
    shares, _ = share_by_betting(turns, is_rival, _SAMPLES, rng)
    return float(np.average(shares, weights=np.array(amounts, float) if any(amounts) else None))
