"""The game itself: its rules, a hand from the antes to the payout, and a table of players."""

from ..scoring import rank_board
from .betting import Action
from .hand import Hand, View
from .live import LiveHand
from .player import Player
from .pots import Award, Pot, Settlement, settle
from .rules import Rules
from .state import Due
from .table import Table

__all__ = [
    "Action",
    "Award",
    "Due",
    "Hand",
    "LiveHand",
    "Player",
    "Pot",
    "Rules",
    "Settlement",
    "Table",
    "View",
    "rank_board",
    "settle",
]
