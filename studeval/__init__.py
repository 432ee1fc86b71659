"""Seven Card Stud Hi/Lo and its relatives: an evaluator, a table and an equity calculator.

- To score hands: `evaluate`, `best_five`, and `evaluate_many` for arrays.
- For a simulator's own arrays: `Encoding` to convert its cards, and `settle_many` or
  `settle_scores` to pay its pots.
- To play them: `Hand` and `Rules`, and `HandBatch` for thousands at once.
- For the odds: `equity`, and `equity_many` for arrays.
- `history` reads and writes played hands, and `sim` has bots and matches.
"""

import sys
from importlib import import_module

try:
    from . import _fast  # noqa: F401 (only to see that it loads)
except ImportError as error:
    raise ImportError(
        f"studeval's C extension is not built or cannot load ({error}). In a checkout, run "
        "`pip install -e .`, or start Python outside it to use an installed wheel."
    ) from error

from . import scoring  # noqa: F401 (it gives `_fast.evaluate` the C function to call)

__version__ = "0.5.0"

# Each module is imported when one of its names is first used, so a program that only scores hands
# loads nothing else. Type checkers read __init__.pyi instead.
_NAMES_BY_MODULE = {
    ".cards": "format_cards parse_cards",
    ".errors": "BotError CardError EquityError HistoryError IllegalActionError RangeError "
    "RulesError StudevalError TableError",
    ".odds": "Equity Range SeatEquity equity equity_by_street",
    ".odds.many": "Equities equity_many",
    ".odds.matchup": "Matchup",
    ".scoring": "CATEGORIES BestFive Five LowFive best_five evaluate name_of_high name_of_low "
    "rank_board",
    ".scoring.encoding": "Encoding",
    ".scoring.many": "best_five_many category evaluate_many kernels",
    ".table": "Action Award Hand LiveHand Pot Rules Settlement Table View settle",
    ".vector": "BettingTable HandBatch ViewBatch betting_key settle_many settle_scores",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
_PACKAGES = ("history", "sim")

__all__ = sorted([*_MODULE_OF, *_PACKAGES, "get_include"])


def __getattr__(name: str) -> object:
    if name in _PACKAGES:
        return import_module(f".{name}", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_MODULE_OF[name], __name__), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def get_include() -> str:
    """Returns the folder that holds studeval.h and studeval.c."""
    from pathlib import Path

    return str(Path(__file__).resolve().parent / "include")


if numba_entry_point := sys.modules.get("_studeval_numba"):  # numba has already started up
    numba_entry_point.init()
