"""Seven Card Stud Hi/Lo, Stud and Razz: an evaluator, a table and an equity calculator.

- To score hands: `evaluate`, `best_five`, and `evaluate_many` for arrays.
- To play them: `Hand` and `Rules`, and `HandBatch` for thousands at once.
- For the odds: `equity`, and `equity_many` for arrays.
- `history` reads and writes played hands, and `sim` has bots and matches.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

try:
    from . import _fast  # noqa: F401 (only to see that it loads)
except ImportError as error:
    raise ImportError(
        f"studeval's C extension is not built or cannot load ({error}). In a checkout, run "
        "`pip install -e .`, or start Python outside it to use an installed wheel."
    ) from error

from .cards import format_cards as format_cards, parse_cards as parse_cards
from .errors import (
    BotError as BotError,
    CardError as CardError,
    EquityError as EquityError,
    HistoryError as HistoryError,
    IllegalActionError as IllegalActionError,
    RangeError as RangeError,
    RulesError as RulesError,
    StudevalError as StudevalError,
    TableError as TableError,
)
from .evaluator import (
    CATEGORIES as CATEGORIES,
    BestFive as BestFive,
    Five as Five,
    best_five as best_five,
    evaluate as evaluate,
    rank_board as rank_board,
)

if TYPE_CHECKING:
    from . import history as history, sim as sim
    from .odds import (
        Equity as Equity,
        Range as Range,
        SeatEquity as SeatEquity,
        equity as equity,
        equity_by_street as equity_by_street,
    )
    from .odds.many import Equities as Equities, equity_many as equity_many
    from .odds.matchup import Matchup as Matchup
    from .scoring import (
        best_five_many as best_five_many,
        category as category,
        evaluate_many as evaluate_many,
        kernels as kernels,
    )
    from .table import (
        Action as Action,
        Award as Award,
        Hand as Hand,
        LiveHand as LiveHand,
        Pot as Pot,
        Rules as Rules,
        Settlement as Settlement,
        Table as Table,
        View as View,
        settle as settle,
    )
    from .vector import (
        BettingTable as BettingTable,
        HandBatch as HandBatch,
        ViewBatch as ViewBatch,
        betting_key as betting_key,
        settle_many as settle_many,
    )

__version__ = "0.3.0"

# These are loaded on first use, so that a program that only scores hands pays for nothing else.
_LAZY = {
    name: module
    for module, names in {
        ".history": "history",
        ".odds": "Equity Range SeatEquity equity equity_by_street",
        ".odds.many": "Equities equity_many",
        ".odds.matchup": "Matchup",
        ".scoring": "best_five_many category evaluate_many kernels",
        ".sim": "sim",
        ".table": "Action Award Hand LiveHand Pot Rules Settlement Table View settle",
        ".vector": "BettingTable HandBatch ViewBatch betting_key settle_many",
    }.items()
    for name in names.split()
}


def get_include() -> str:
    """The folder that holds studeval.h and studeval.c."""
    from pathlib import Path

    return str(Path(__file__).resolve().parent / "include")


if not TYPE_CHECKING:  # to a type checker, __getattr__ would make every misspelt name look real
    __all__ = sorted(
        [*_LAZY, "CATEGORIES"]
        + [
            name
            for name, value in globals().items()
            if getattr(value, "__module__", "").startswith(__name__)
        ]
    )

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(_LAZY[name], __name__)
        return globals().setdefault(
            name, module if _LAZY[name] == f".{name}" else getattr(module, name)
        )


if numba_entry_point := sys.modules.get("_studeval_numba"):  # numba has already started up
    numba_entry_point.init()
