"""Bots, matches between them, and a PettingZoo environment."""

from typing import TYPE_CHECKING, Any

from ..table import Rules
from ..vector.observation import observe
from .beliefs import infer_range
from .bots import BOTS, BatchBot, Bot, call_bot, random_bot, solid_bot, tight_bot
from .matches import match
from .policies import call_policy, random_policy, tight_policy
from .solid import solid_policy
from .standings import BotResult, MatchResult

if TYPE_CHECKING:
    from pettingzoo import AECEnv

__all__ = [
    "BOTS",
    "BatchBot",
    "Bot",
    "BotResult",
    "MatchResult",
    "call_bot",
    "call_policy",
    "env",
    "infer_range",
    "match",
    "observe",
    "random_bot",
    "random_policy",
    "solid_bot",
    "solid_policy",
    "tight_bot",
    "tight_policy",
]


def env(
    players: int = 6,
    rules: Rules | None = None,
    stack: int | None = None,
    render_mode: str | None = "ansi",
) -> "AECEnv[str, Any, int]":
    """Returns a PettingZoo AEC environment in which an episode is one hand.

    It needs the `rl` extra. An action is an `Action`, the reward is net chips, and each agent
    observes a dict of `action_mask` and `observation`. Every seat starts with `stack` chips, by
    default 50 big bets.

    >>> table = sim.env(players=2)
    >>> table.reset(seed=1)
    >>> table.last()[0]["action_mask"].tolist()
    [0, 0, 1, 1, 0]
    """
    try:
        from .environment import OrderEnforcingWrapper, StudEnv
    except ModuleNotFoundError as error:
        raise ImportError(f"env needs PettingZoo, from studeval's `rl` extra: {error}") from error
    return OrderEnforcingWrapper(StudEnv(players, rules, stack, render_mode))
