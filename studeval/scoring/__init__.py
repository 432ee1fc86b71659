"""Scores hands, one at a time or in arrays.

This exports only the calls for one hand. The modules for arrays are imported by name, so that a
program that has no arrays does not load NumPy.
"""

from .fives import BestFive, Five, LowFive, best_five
from .names import CATEGORIES, name_of_high, name_of_low
from .single import evaluate, parse_hand, rank_board

__all__ = [
    "CATEGORIES",
    "BestFive",
    "Five",
    "LowFive",
    "best_five",
    "evaluate",
    "name_of_high",
    "name_of_low",
    "parse_hand",
    "rank_board",
]
