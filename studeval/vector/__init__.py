"""The table for arrays: many hands at once, stepped and paid in C."""

from .betting_table import BettingTable, betting_key
from .hand_batch import HandBatch
from .settling import settle_many

__all__ = ["BettingTable", "HandBatch", "betting_key", "settle_many"]
