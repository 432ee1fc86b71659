# What __init__.py loads on first use, for type checkers. A test holds the two together.

from . import history as history, sim as sim
from .cards import format_cards as format_cards, parse_cards as parse_cards
from .errors import *  # noqa: F403
from .odds import *  # noqa: F403
from .odds.many import Equities as Equities, equity_many as equity_many
from .odds.matchup import Matchup as Matchup
from .scoring import (
    CATEGORIES as CATEGORIES,
    BestFive as BestFive,
    Five as Five,
    LowFive as LowFive,
    best_five as best_five,
    evaluate as evaluate,
    name_of_high as name_of_high,
    name_of_low as name_of_low,
    rank_board as rank_board,
)
from .scoring.encoding import Encoding as Encoding
from .scoring.many import (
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
from .vector import *  # noqa: F403

__version__: str

def get_include() -> str: ...
