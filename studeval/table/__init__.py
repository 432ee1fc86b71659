"""The game itself: its rules, a hand from the antes to the payout, and a table of players."""

from .betting import Action
from .dealer import Dealer
from .hand import Hand
from .pots import Award, Pot, Settlement, settle
from .rules import Rules
from .table import Player, Table
from .view import View

__all__ = [
    "Action",
    "Award",
    "Dealer",
    "Hand",
    "Player",
    "Pot",
    "Rules",
    "Settlement",
    "Table",
    "View",
    "settle",
]
