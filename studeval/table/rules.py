"""The stakes and the house rules."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any, Literal, TypeAlias, get_args

from .._util.checks import whole_number
from ..errors import RulesError
from ..games import DEFAULT_GAME, GAMES, Game, game_code, row_of

Tie: TypeAlias = Literal["suit", "position"]
FirstRaise: TypeAlias = Literal["complete", "on_top"]
OpenPair: TypeAlias = Literal["nobody", "holder", "anyone"]
ShortAllIn: TypeAlias = Literal["half_bet", "complete"]
OddChip: TypeAlias = Literal["suit", "position", "best_five"]
ShowFirst: TypeAlias = Literal["bettor", "opener"]
Preset: TypeAlias = Literal["standard", "home", "double-bet", "pokerstars", "wsop"]

CHOICES: dict[str, tuple[object, ...]] = {
    "game": GAMES,
    "bring_in_tie": get_args(Tie),
    "first_raise": get_args(FirstRaise),
    "opener_tie": get_args(Tie),
    "uncapped_heads_up": (False, True),
    "open_pair": (None, *get_args(OpenPair)),
    "short_all_in": get_args(ShortAllIn),
    "free_fold": (False, True),
    "burns": (False, True),
    "odd_chip": get_args(OddChip),
    "show_first": get_args(ShowFirst),
}

PRESETS: dict[Preset, dict[str, Any]] = {
    "standard": {},
    "home": {"bring_in_tie": "position", "first_raise": "on_top", "show_first": "opener"},
    "double-bet": {"open_pair": "holder"},
    "pokerstars": {"short_all_in": "complete", "free_fold": True},
    "wsop": {"max_raises": 4, "burns": True, "odd_chip": "best_five", "open_pair": "nobody"},
}


@dataclass(frozen=True, slots=True)
class Rules:
    """The stakes and house rules of fixed-limit stud. Chips are whole numbers.

    - `small_bet`: the size of a bet or raise on third and fourth street.
    - `big_bet`: the size of a bet or raise from fifth street on.
    - `ante`: what every player pays before the deal.
    - `bring_in`: the forced bet that the worst door card makes on third street.
    - `game`: "stud8" (hi/lo, eight or better), "stud" (high), "razz" (low) or "hilo-regular"
      (hi/lo with no qualifier).
    - `bring_in_tie`, `opener_tie`: whether "suit" or "position" decides between equal up cards.
    - `odd_chip`: which tied winner gets a chip that is left over. It goes by the "suit" of the
      best card held, by "position", or by the suit of the top card of the "best_five".
    - `first_raise`: whether the first raise takes the bring-in up to a small bet ("complete"), or
      adds a small bet to it ("on_top").
    - `max_raises`: the most raises allowed in a round, or None for no cap.
    - `uncapped_heads_up`: whether the cap is lifted in a round that starts with two players.
    - `open_pair`: who may bet double on a pair showing: "nobody", its "holder" or "anyone".
      None means "anyone" in stud, and "nobody" in the other games.
    - `short_all_in`: whether an all-in counts as a full bet or raise once it is half of one
      ("half_bet"), or only if it is a whole one ("complete").
    - `free_fold`: whether a player may fold when they could check.
    - `burns`: whether cards are burnt, so that the community card is needed sooner.
    - `show_first`: who shows first: the last "bettor" on seventh street, or its "opener".
    - `rake_percent`: the percentage of the pot that the house takes.
    - `rake_cap`: the most chips that the house takes from one hand, or None for no limit.

    >>> Rules.preset("wsop", game="razz", small_bet=20, big_bet=40).max_raises
    4
    """

    small_bet: int = 10
    big_bet: int = 20
    ante: int = 1
    bring_in: int = 2
    game: Game = "stud8"
    bring_in_tie: Tie = "suit"
    first_raise: FirstRaise = "complete"
    opener_tie: Tie = "position"
    max_raises: int | None = 3
    uncapped_heads_up: bool = False
    open_pair: OpenPair | None = None
    short_all_in: ShortAllIn = "half_bet"
    free_fold: bool = False
    burns: bool = False
    odd_chip: OddChip = "suit"
    show_first: ShowFirst = "bettor"
    rake_percent: float | Decimal | Fraction = 0
    rake_cap: int | None = None

    def __post_init__(self) -> None:
        for name, least in (("small_bet", 1), ("big_bet", 1), ("ante", 0), ("bring_in", 1)):
            self._make_whole(name, least)
        for name in ("max_raises", "rake_cap"):
            if getattr(self, name) is not None:
                self._make_whole(name, 0)
        if self.bring_in >= self.small_bet:
            raise RulesError(f"bring_in {self.bring_in} must be below small_bet {self.small_bet}")
        if self.big_bet < self.small_bet:
            raise RulesError(f"big_bet {self.big_bet} must be at least small_bet {self.small_bet}")
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                listed = ", ".join(map(repr, choices))
                raise RulesError(f"{name} must be one of {listed}, not {value!r}")
            object.__setattr__(self, name, choices[choices.index(value)])  # as a plain str or bool
        percent: Any = self.rake_percent
        is_number = isinstance(percent, Real | Decimal) and not isinstance(percent, bool)
        is_nan = is_number and percent != percent  # comparing a Decimal NaN with <= would raise
        if not is_number or is_nan or not 0 <= percent <= 100:
            raise RulesError(f"rake_percent must be a number from 0 to 100, not {percent!r}")

    def _make_whole(self, name: str, least: int) -> None:
        number = whole_number(getattr(self, name), name, least, error=RulesError)
        object.__setattr__(self, name, number)

    @classmethod
    def preset(cls, name: Preset, **changes: Any) -> "Rules":
        """Returns a named set of house rules. Keyword arguments override its fields.

        The names are "standard", "home", "double-bet", "pokerstars" and "wsop".
        """
        if name not in PRESETS:
            raise RulesError(f"preset must be one of {', '.join(PRESETS)}, not {name!r}")
        options = PRESETS[name]
        if name == "wsop" and not row_of(changes.get("game", DEFAULT_GAME)).plays_low:
            options = options | {"opener_tie": "suit"}
        return cls(**options | changes)

    def step(self, street: int) -> int:
        """Returns the size of a bet or raise on `street`, when there is no double bet."""
        return self.small_bet if street < 5 else self.big_bet

    def allows_double(self, street: int) -> bool:
        """Returns whether an open pair on `street` allows a double bet."""
        return street == 4 and self.may_double != "nobody"

    @property
    def deep_stack(self) -> int:
        """The default stack: fifty big bets, or fifty antes if the ante is larger."""
        return 50 * max(self.big_bet, self.ante)

    @property
    def burn_cards(self) -> int:
        """How many cards seventh street cannot use.

        With `burns` there are two: the card burnt before that street, and the deck's last card.
        """
        return 2 if self.burns else 0

    @property
    def may_double(self) -> OpenPair:
        """Who may make the first double bet on an open pair."""
        usual: Any = CHOICES["open_pair"][row_of(self.game).open_pair]
        return self.open_pair or usual


_STANDARD = tuple(Rules(game=game) for game in GAMES)


def checked_rules(rules: Rules) -> Rules:
    """Returns `rules`, or raises `TypeError` if it is not a `Rules`."""
    if not isinstance(rules, Rules):
        raise TypeError(f"rules must be a Rules, such as Rules(), not {type(rules).__name__}")
    return rules


def rules_or_default(rules: Rules | None) -> Rules:
    return _STANDARD[0] if rules is None else checked_rules(rules)


def game_rules(game: Game | None, rules: Rules | None) -> Rules:
    """Returns the rules for a function whose `game` and `rules` arguments are both optional."""
    if rules is None:
        return _STANDARD[game_code(DEFAULT_GAME if game is None else game)]
    if game not in (None, checked_rules(rules).game):
        raise RulesError(f"game is {game!r}, but the rules are for {rules.game!r}")
    return rules


def needs_community_card(undealt: int, players: int, rules: Rules) -> bool:
    """Returns whether the deck is too short to give each player a seventh card."""
    return undealt < players + rules.burn_cards
