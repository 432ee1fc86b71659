"""The bundled bots as policies, which decide for a whole `ViewBatch` at once."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from .._native import table as core
from ..cards import STREETS
from ..games import game_code
from ..scoring.arrays import int_array, narrowed
from ..table import Action, View
from ..table.betting import BRING_IN, CHECK_CALL
from ..vector import HandBatch, ViewBatch
from ..vector.view_batch import checked_views
from .bots import BatchBot, call_bot, is_bundled, load_bot, random_bot, solid_bot, tight_bot
from .solid import solid_policy

Ints: TypeAlias = NDArray[np.int64]
Policy: TypeAlias = Callable[[ViewBatch, np.random.Generator], Any]
PolicyLike: TypeAlias = Policy | BatchBot | str


def random_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Plays a legal action in each row, chosen uniformly at random."""
    legal = checked_views(views, "random_policy").legal
    draws = legal * (1 + rng.random(legal.shape, np.float32))
    actions: Ints = draws.argmax(axis=1)
    return actions


def call_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Never folds and never bets."""
    legal = checked_views(views, "call_policy").legal
    return np.where(legal[:, CHECK_CALL], CHECK_CALL.value, BRING_IN.value)


def tight_policy(views: ViewBatch, rng: np.random.Generator) -> Ints:
    """Makes the same decisions as `tight_bot`."""
    rules, actions = checked_views(views, "tight_policy").rules, np.empty(len(views), np.int64)
    steps = [min(rules.step(street), core.MOST_CHIPS) for street in STREETS]  # no bet is larger
    core.tight_views(views._views, game_code(rules.game), steps, actions)
    return actions


POLICIES: dict[object, Callable[[ViewBatch, np.random.Generator], Ints]] = {
    random_bot: random_policy,
    call_bot: call_policy,
    tight_bot: tight_policy,
    solid_bot: solid_policy,
}


def load_policy(given: PolicyLike) -> Policy:
    """Returns the policy of a `BatchBot` or a bundled bot, or `given` itself if it is a policy."""
    bot: Any = load_bot(cast("Any", given))
    if isinstance(bot, BatchBot):
        return bot.policy
    return POLICIES[bot] if is_bundled(bot) else bot


def actions_for(views: ViewBatch, result: Any) -> Ints:
    """Returns a policy's result, or raises `TypeError` unless it is an action for each view."""
    try:
        actions = int_array(result, "actions")
    except TypeError as error:
        raise TypeError(f"did not return an array of actions ({error})") from None
    if actions.shape != (len(views),):
        raise TypeError(f"returned shape {actions.shape} for {len(views):,} views")
    return narrowed(actions, np.int64)


def ask_policy(policy: Policy, view: View, rng: Random) -> Action:
    """Returns what a policy does with the actor's view."""
    views = HandBatch.from_view(view, 1, seed=0).views()
    return Action(actions_for(views, policy(views, np.random.default_rng(rng.getrandbits(64))))[0])
