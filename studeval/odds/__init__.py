"""Each seat's share of the pot, for named cards and for ranges."""

from .calculator import equity
from .results import Equity, SeatEquity

__all__ = ["Equity", "SeatEquity", "equity"]
