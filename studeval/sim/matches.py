"""Matches between bots."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from math import ceil
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from .._util import parallel
from .._util.checks import whole_number
from .._util.seeds import Seed, seed_key, seed_number
from ..table import Rules
from ..table.rules import rules_or_default
from ..table.seats import by_seat, chips_by_seat
from .bots import Entrant, names_of
from .contest import Contest
from .luck import Remover
from .standings import MatchResult, Standings

if TYPE_CHECKING:
    from concurrent.futures import Executor

MOST_HANDS = 10**12


def match(
    bots: Iterable[Entrant],
    rules: Rules | None = None,
    hands: int = 10_000,
    seed: Seed = None,
    executor: Executor | None = None,
    *,
    stack: int | None = None,
    duplicate: bool = False,
    adjust_luck: bool = False,
    keep_winnings: bool = False,
    progress: parallel.Progress | None = None,
) -> MatchResult:
    """Plays two to eight bots against each other. Every hand starts from equal stacks.

    The seed and a bot's place in the list decide its cards and seats. With `duplicate=True`, each
    deal is played once with every bot in every seat. That is fair only between bots that remember
    nothing, since each gets to see the cards that its opponents will hold.

    `adjust_luck=True` takes the luck of the cards out of the winnings, which shrinks the standard
    errors and adds no bias. `keep_winnings=True` keeps the result of each deal.

    A bot is a function `(view, rng) -> Action`, a `BatchBot`, a name in `BOTS`, or
    "module:function". The match runs at compiled speed if each is a `BatchBot` or a bundled bot.
    `executor` runs the work in parallel, and `progress` is called as `progress(done, total)`, with
    numbers of hands.

    >>> result = sim.match(["tight", "call"], hands=1000, seed=1)
    >>> tight, caller = result.players
    >>> tight.mean > 3 * tight.std_error
    True
    """
    entrants, rules = tuple(by_seat(bots, "bots")), rules_or_default(rules)
    seats = len(entrants)
    stacks = chips_by_seat([rules.deep_stack if stack is None else stack] * seats, "stack", 1)
    plays = seats if duplicate else 1  # how many times each deal is played
    hands = whole_number(hands, "hands", 1, MOST_HANDS)
    deals = max(2, ceil(hands / plays))  # a standard error needs two
    number = int(seed) if isinstance(seed, Integral) else seed_number(seed_key(seed))
    contest = Contest(entrants, rules, tuple(stacks), number, deals, plays, bool(adjust_luck))

    standings = Standings(names_of(entrants), deals, plays, number)
    remover, kept = Remover(), []
    with parallel.run(contest.play, contest.tasks(), executor=executor) as results:
        for won, luck in results:
            chips = won if luck is None else remover.adjusted(won, luck)
            standings.add(chips)
            kept += [chips / plays] if keep_winnings else []
            if progress:
                progress(standings.deals * plays, deals * plays)
    checkpoints, winnings = tuple(standings.checkpoints), np.concatenate(kept) if kept else None
    return replace(checkpoints[-1], checkpoints=checkpoints, winnings=winnings)
