"""Seven Card Stud Hi/Lo, Stud and Razz: an evaluator, a table and an equity calculator.

- To score hands: `evaluate`, `best_five`, and `evaluate_many` for arrays.
- To play them: `Hand` and `Rules`, and `HandBatch` for thousands at once.
- For the odds: `equity`, and `equity_many` for arrays.
- `history` reads and writes played hands, and `sim` has bots and matches.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .cards import format_cards, parse_cards
from .errors import (
    BotError,
    CardError,
    EquityError,
    HistoryError,
    IllegalActionError,
    RangeError,
    RulesError,
    StudevalError,
    TableError,
)
from .evaluator import CATEGORIES, BestFive, Five, best_five, evaluate, rank_board

if TYPE_CHECKING:
    from . import history, sim
    from .batch import best_five_many, category, evaluate_many, kernels
    from .odds import Equity, Range, SeatEquity, equity, equity_by_street
    from .odds.many import Equities, equity_many
    from .odds.matchup import Matchup
    from .table import (
        Action,
        Award,
        Hand,
        LiveHand,
        Pot,
        Rules,
        Settlement,
        Table,
        View,
        settle,
    )
    from .vector import BettingTable, HandBatch, ViewBatch, betting_key, settle_many

__version__ = "0.3.0"

__all__ = [
    "CATEGORIES",
    "Action",
    "Award",
    "BestFive",
    "BettingTable",
    "BotError",
    "CardError",
    "Equities",
    "Equity",
    "EquityError",
    "Five",
    "Hand",
    "HandBatch",
    "HistoryError",
    "IllegalActionError",
    "LiveHand",
    "Matchup",
    "Pot",
    "Range",
    "RangeError",
    "Rules",
    "RulesError",
    "SeatEquity",
    "Settlement",
    "StudevalError",
    "Table",
    "TableError",
    "View",
    "ViewBatch",
    "best_five",
    "best_five_many",
    "betting_key",
    "category",
    "equity",
    "equity_by_street",
    "equity_many",
    "evaluate",
    "evaluate_many",
    "format_cards",
    "get_include",
    "history",
    "kernels",
    "parse_cards",
    "rank_board",
    "settle",
    "settle_many",
    "sim",
]

# Loaded on first use, so that a program that only scores hands pays for nothing else.
_LAZY = {
    ".batch": ("best_five_many", "category", "evaluate_many", "kernels"),
    ".odds": ("Equity", "Range", "SeatEquity", "equity", "equity_by_street"),
    ".odds.many": ("Equities", "equity_many"),
    ".odds.matchup": ("Matchup",),
    ".table": (
        "Action",
        "Award",
        "Hand",
        "LiveHand",
        "Pot",
        "Rules",
        "Settlement",
        "Table",
        "View",
        "settle",
    ),
    ".vector": ("BettingTable", "HandBatch", "ViewBatch", "betting_key", "settle_many"),
}


def get_include() -> str:
    """The folder that holds studeval.h and studeval.c."""
    from pathlib import Path

    return str(Path(__file__).resolve().parent / "include")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # to a type checker, it would make every misspelt name look real

    def __getattr__(name: str) -> Any:
        if name in ("history", "sim"):
            return import_module(f".{name}", __name__)
        for module, names in _LAZY.items():
            if name in names:
                return globals().setdefault(name, getattr(import_module(module, __name__), name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if numba_entry_point := sys.modules.get("_studeval_numba"):  # numba has already started up
    numba_entry_point.init()
