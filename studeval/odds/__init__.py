"""Equity: each seat's share of the pot, for exact cards and for ranges."""

from ..ranges import Range
from .calculator import equity, equity_by_street
from .results import Equity, SeatEquity

__all__ = ["Equity", "Range", "SeatEquity", "equity", "equity_by_street"]
