"""Stud as a PettingZoo AEC environment. An episode is one hand, and the reward its net chips."""

import warnings
from random import Random
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper as OrderEnforcingWrapper

from .._util.checks import whole_number
from .._util.seeds import seed_key
from ..cards import MOST_SEATS, format_cards
from ..errors import StudevalError, TableError
from ..table import Action, Hand, Rules
from ..table.rules import rules_or_default
from ..vector.observation import Observer, bounds


class StudEnv(AECEnv):  # type: ignore[misc]
    """The environment that `sim.env` returns."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "studeval_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    hand: Hand

    def __init__(
        self, players: int, rules: Rules | None, stack: int | None, render_mode: str | None
    ) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise StudevalError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.render_mode = render_mode
        self.rules = rules_or_default(rules)
        seats = whole_number(players, "players", 2, MOST_SEATS, TableError)
        stack = self.rules.deep_stack if stack is None else stack
        self._stacks = [whole_number(stack, "stack", self.rules.ante + 1, error=TableError)] * seats
        self._random = Random()
        self.possible_agents = [f"player_{seat}" for seat in range(seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(len(Action)) for agent in self._seats}
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}
        most = np.tile(bounds(self.rules, self._stacks), seats)
        self.state_space = spaces.Box(0, most, dtype=np.float32)

    def _observation_space(self) -> spaces.Dict:
        vector = spaces.Box(0, bounds(self.rules, self._stacks), dtype=np.float32)
        mask = spaces.Box(0, 1, (len(Action),), np.int8)
        return spaces.Dict({"observation": vector, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a new hand. `options` may set `cards` and `community`, as for `Hand`."""
        others = dict(options or {})
        cards, community = others.pop("cards", None), others.pop("community", None)
        if others:  # only a warning, because PettingZoo's own test passes an unknown option
            warnings.warn(f"reset takes cards and community, not {[*others]}", stacklevel=2)
        if seed is not None:
            self._random = Random(seed_key(seed))
        self.hand = Hand(self.rules, self._stacks, self._random, cards, community)
        self._observer = Observer(self.rules, len(self._stacks))
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._pass_turn()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self.hand.view(self._seats[agent])
        mask = np.zeros(len(Action), np.int8)
        for action in view.legal if view.actor == view.seat else ():
            mask[int(action)] = 1
        self._observer.follow(view.moves_since(self._observer.followed))
        return {"observation": self._observer.observe(view), "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """Joins all seats' observations. It reveals down cards, so never give it to a player."""
        return np.concatenate([self.observe(agent)["observation"] for agent in self._seats])

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if not self.hand.is_over and (self.truncations[agent] or self.terminations[agent]):
            # A wrapper has ended the episode for the actor, and the others cannot play on alone.
            self.truncations.update(dict.fromkeys(self.agents, True))
        if self.hand.is_over or self.truncations[agent]:
            self._was_dead_step(action)
            return
        self.hand.act(action)
        self._pass_turn()
        if self.render_mode == "human":
            self.render()

    def _pass_turn(self) -> None:
        self.agent_selection = self.agents[self.hand.actor or 0]
        if self.hand.payoffs is not None:
            self.rewards = dict(zip(self.agents, self.hand.payoffs, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str | None:
        """Describes the table as a spectator sees it, with no down cards until they are shown."""
        hand = self.hand
        shared = "" if hand.community is None else f", community {format_cards(hand.community)}"
        lines = [f"street {hand.street}, pot {hand.pot}{shared}"]
        for seat, agent in enumerate(self.possible_agents):
            cards = format_cards(dict(hand.showdown).get(seat) or hand.up_cards[seat], " ")
            state = "to act" if seat == hand.actor else "" if seat in hand.live else "folded"
            state = f"{hand.payoffs[seat]:+}" if hand.payoffs else state
            lines.append(f"{agent}  {hand.stacks[seat]:>6}  {cards:<20}  {state}".rstrip())
        if self.render_mode != "human":
            return "\n".join(lines)
        print(*lines, sep="\n", end="\n\n")
        return None

    def close(self) -> None:
        """Does nothing, because the environment holds no resources."""
