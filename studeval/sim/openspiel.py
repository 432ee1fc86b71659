"""Stud as an OpenSpiel game. Importing this module registers it as `"studeval"`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

try:
    import pyspiel
except ModuleNotFoundError as error:
    raise ImportError(f"this needs studeval's `openspiel` extra: {error}") from error

from .._util.checks import whole_number
from ..cards import DECK, MOST_SEATS, NAMES, STREETS, UP, Card, format_cards, known
from ..errors import IllegalActionError, StudevalError, TableError
from ..table import Action, LiveHand, Rules
from ..vector import BettingTable
from ..vector.observation import layout, observe

__all__ = ["StudGame", "StudState"]

_STAKES = ("small_bet", "big_bet", "ante", "bring_in")
_DEFAULTS: dict[str, Any] = {"players": 2, "variant": "stud8", "preset": "standard", "stack": 0}
_DEFAULTS |= {name: getattr(Rules(), name) for name in _STAKES}
_LETTERS = "fcrbd"  # by Action
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_ONE_PLAYER = pyspiel.PrivateInfoType.SINGLE_PLAYER

_TYPE = pyspiel.GameType(
    short_name="studeval",
    long_name="Seven Card Stud Hi/Lo and its relatives",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=MOST_SEATS,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


class StudGame(pyspiel.Game):  # type: ignore[misc]
    """The game that `pyspiel.load_game("studeval")` returns: one hand from equal stacks."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = _DEFAULTS | (params or {})
        stakes = {name: given[name] for name in _STAKES}
        rules = Rules.preset(given["preset"], game=given["variant"], **stakes)
        seats = whole_number(given["players"], "players", 2, MOST_SEATS, TableError)
        stack = given["stack"] or rules.deep_stack
        stack = whole_number(stack, "stack", rules.ante + 1, error=TableError)
        most = min(stack, BettingTable(rules, seats).most_put_in or stack)
        info = pyspiel.GameInfo(
            num_distinct_actions=len(Action),
            max_chance_outcomes=DECK,
            num_players=seats,
            min_utility=-most,
            max_utility=most * (seats - 1),
            utility_sum=0,
            max_game_length=seats * len(STREETS) * layout(rules, seats).turns_kept,
        )
        super().__init__(_TYPE, info, given)
        self._start = _Hand(rules, [stack] * seats)

    def __reduce__(self) -> tuple[Any, ...]:
        return StudGame, (self.get_parameters(),)

    def new_initial_state(self) -> "StudState":
        """Returns a state in which the antes are posted and no card has been dealt."""
        return StudState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer | None":
        """Returns an observer of all that a player has seen, or None for any other kind."""
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=True)
        if params:
            raise StudevalError(f"an observer takes no parameters, not {params!r}")
        if not kind.public_info or kind.private_info != _ONE_PLAYER:
            return None
        return _Observer(layout(self._start.rules, self.num_players()).size)


class StudState(pyspiel.State):  # type: ignore[misc]
    """The state of one hand, which is kept in `hand`.

    A chance action is a card from 0 to 51, and a player's action is an `Action`.
    """

    def __init__(self, game: StudGame) -> None:
        super().__init__(game)
        self.hand: LiveHand = game._start.copy()
        # Cards are stored as bytes, which cost nothing to clone.
        self._undealt = bytes(range(DECK))
        self._coming = b""  # buffers a seat's first three cards, which are dealt together

    def current_player(self) -> int:
        """Returns the seat to act, or OpenSpiel's id for a chance node or a terminal state."""
        actor = self.hand.actor
        return actor if actor is not None else _TERMINAL if self.hand.is_over else _CHANCE

    def is_terminal(self) -> bool:
        """Whether the pots have been paid."""
        return self.hand.is_over

    def returns(self) -> list[float]:
        """Each seat's net chips at the end, and 0 until then."""
        return [*map(float, self.hand.payoffs or [0] * self.num_players())]

    def chance_outcomes(self) -> list[tuple[Card, float]]:
        """Each card that has not been dealt, and its chance."""
        chance = 1 / len(self._undealt)
        return [(card, chance) for card in self._undealt]

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> "StudState":
        """Returns a state that looks the same to `player`, with the unseen cards redealt."""
        view = self.hand.view(player)
        seen = {view.community, *(card for held in view.known_cards for card in held)}
        unseen = [card for card in range(DECK) if card not in seen]
        state: StudState = self.get_game().new_initial_state()
        for step in self.full_history():
            action = step.action
            if step.player == _CHANCE and action not in seen:
                action = unseen.pop(int(sampler() * len(unseen)) % len(unseen))
            state.apply_action(action)
        return state

    def _legal_actions(self, player: int) -> list[int]:
        return [*map(int, self.hand.legal_actions())]

    def _action_to_string(self, player: int, action: int) -> str:
        return NAMES[action] if player == _CHANCE else Action(action).name

    def _apply_action(self, action: int) -> None:
        hand = self.hand
        if due := hand.due:
            self._deal(due.seat, action)
        else:
            hand.act(action)
        # Mucking never changes a payout, so it is not a decision: everybody shows.
        while hand.actor is None and (due := hand.due) and due.kind == "show":
            assert due.seat is not None
            hand.show(due.seat)

    def _deal(self, seat: int | None, card: Card) -> None:
        if not 0 <= card < DECK or card not in self._undealt:
            raise IllegalActionError(f"card {card} is not among those still to be dealt")
        self._undealt = self._undealt.replace(bytes([card]), b"")
        self._coming += bytes([card])
        if seat is None:
            self.hand.deal_community(card)
        elif len(self.hand.cards[seat]) + len(self._coming) >= STREETS.start:
            self.hand.deal(seat, [*self._coming])
        else:
            return
        self._coming = b""

    def __str__(self) -> str:
        return _described([*self.hand.cards, (*self._coming,)], self.hand)


class _Hand(LiveHand):
    __slots__ = ()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()  # OpenSpiel clones a state by deep-copying each attribute


class _Observer:
    """Gives OpenSpiel a player's information state, as a tensor and as a string."""

    def __init__(self, size: int) -> None:
        self.tensor = np.zeros(size, np.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: StudState, player: int) -> None:
        self.tensor[:] = observe(state.hand.view(player))

    def string_from(self, state: StudState, player: int) -> str:
        cards = [*state.hand.view(player).known_cards]
        own = cards[player]  # the order of the hole cards carries no information
        cards[player] = (*sorted(known(own[: UP.start])), *own[UP.start :])
        return f"seat {player}: {_described(cards, state.hand)}"


def _described(cards: list[tuple[Card | None, ...]], hand: LiveHand) -> str:
    """Formats the cards and the betting, as in `2sAs3d7c ????KdKh / bc / r`."""
    streets = [""] * (hand.street - STREETS.start + 1)
    for street, _, action, _ in hand.moves:
        streets[street - STREETS.start] += _LETTERS[action]
    shared = [] if hand.community is None else [f"+{NAMES[hand.community]}"]
    return " / ".join([" ".join([*map(format_cards, filter(None, cards)), *shared]), *streets])


pyspiel.register_game(_TYPE, StudGame)
