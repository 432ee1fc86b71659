"""Batched play: many hands held in arrays, and played and paid in C."""

from .betting_table import BettingTable, betting_key
from .hand_batch import HandBatch
from .settling import settle_many, settle_scores
from .view_batch import ViewBatch

__all__ = ["BettingTable", "HandBatch", "ViewBatch", "betting_key", "settle_many", "settle_scores"]
