"""Bots, matches between them, and a PettingZoo environment."""

from typing import TYPE_CHECKING, Any

from ..table import Rules
from .bots import BOTS, Bot, call_bot, random_bot, tight_bot
from .matches import BotResult, MatchResult, match

if TYPE_CHECKING:
    from pettingzoo import AECEnv

    from ..vector.observation import observe

__all__ = [
    "BOTS",
    "Bot",
    "BotResult",
    "MatchResult",
    "call_bot",
    "env",
    "match",
    "observe",
    "random_bot",
    "tight_bot",
]


def env(
    players: int = 6,
    rules: Rules | None = None,
    stack: int | None = None,
    render_mode: str | None = "ansi",
) -> "AECEnv[str, Any, int]":
    """A PettingZoo AEC environment in which an episode is one hand. It needs the `rl` extra.

    An action is an `Action`, the reward is net chips, and an agent gets a dict of `action_mask`
    and `observation`. Every seat starts with `stack`, by default 50 big bets.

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


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name != "observe":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from ..vector.observation import observe  # late, since bots and matches need no NumPy

        return globals().setdefault(name, observe)
