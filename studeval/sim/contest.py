"""Deals and plays any part of a match. Deal n is row n of one long `HandBatch`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._native.table import MOST_CHIPS
from .._util.seeds import seed_number
from ..errors import BotError, IllegalActionError
from ..table import Action, Hand, Rules
from ..vector import HandBatch, ViewBatch
from .bots import BatchBot, Entrant, is_bundled, load_bot, names_of
from .luck import Ledger
from .policies import POLICIES, Ints, actions_for
from .standings import deals_per_block

_FIRST_DEALS = 256  # in a batch. The first tasks are small, so that progress soon shows.
_GROWTH = 3  # a batch has at most this many times the deals played before it
_MOST_DEALS = 16384  # in a batch. More would fall out of the cache, and fewer add to the overhead.
_MOST_HANDS = 512  # in a task with an ordinary bot
# What usually goes wrong when a bot is asked as a policy, or a policy as a bot.
_WRONG_KIND_ERRORS = AttributeError, IndexError, TypeError, ValueError
_POLICY_HINT = "; if it is a policy, which takes a ViewBatch, wrap it in sim.BatchBot"
_BOT_HINT = "; if it is an ordinary bot, which takes one View, pass it without BatchBot"


class Played(NamedTuple):
    """The results of some deals, summed over the plays of each."""

    won: NDArray[np.float64]  # (deals, bots) chips
    luck: NDArray[np.float32] | None  # (deals, bots, terms), as luck.py describes


@dataclass(frozen=True)
class Contest:
    """A match's settings: everything that a worker needs to play any of its deals."""

    entrants: tuple[Entrant, ...]
    rules: Rules
    stacks: tuple[int, ...]
    seed: int
    deals: int
    plays: int  # how many times each deal is played
    adjusts_luck: bool

    def bots(self) -> list[Any]:
        """Loads the bots. Bundled ones play as policies, unless all the rest are ordinary bots."""
        bots = [load_bot(entrant) for entrant in self.entrants]
        are_bundled = all(map(is_bundled, bots)) and sum(self.stacks) <= MOST_CHIPS
        if are_bundled or any(isinstance(bot, BatchBot) for bot in bots):
            return [BatchBot(POLICIES[bot]) if is_bundled(bot) else bot for bot in bots]
        return bots

    def tasks(self) -> Iterator[range]:
        bots, block = self.bots(), deals_per_block(self.deals)
        is_batched = all(isinstance(bot, BatchBot) for bot in bots)
        least, most = (_FIRST_DEALS, _MOST_DEALS) if is_batched else (2, _MOST_HANDS // self.plays)
        # A user's bot may play the deals of a task alike, so that task must lie within one block.
        if is_batched and all(bot.policy in POLICIES.values() for bot in bots):
            block = self.deals
        first, growth = 0, _GROWTH if is_batched else 1 / _GROWTH
        while first < self.deals:
            size = min(max(least, int(growth * first)), most, block - first % block)
            yield range(first, end := min(first + size, self.deals))
            first = end

    def play(self, deals: range) -> Played:
        bots, seats, rows = self.bots(), len(self.stacks), np.arange(len(deals))[:, None]
        # The cards do not depend on the rules or the stacks, which may be too large for a batch.
        shuffles = partial(HandBatch._part, rules=Rules(), stacks=[1000] * seats, rows=deals)
        # The bots draw for seats. `seating[row, seat]` is the index of that seat's bot.
        seating = shuffles(seed=self._number("seats")).cards[:, :, 0].argsort(axis=1)
        policies = sum(isinstance(bot, BatchBot) for bot in bots)
        decks = [] if policies == seats else shuffles(seed=self._number("cards"))._decks()
        won, lucks = np.zeros(seating.shape), []
        for play in range(self.plays):
            hands = [Hand(self.rules, self.stacks, cards=deck) for deck in decks]
            turns = _Turns(self, bots, seating, deals, play, hands)
            if policies:
                payoffs, luck = self._on_a_batch(deals, turns.side_by_side)
            else:
                payoffs, luck = turns.one_by_one(), None
                if self.adjusts_luck:
                    _, luck = self._on_a_batch(deals, _repeating(hands))
            seat_of = seating.argsort(axis=1)
            won += payoffs[rows, seat_of]
            lucks += [] if luck is None else [luck[rows, seat_of]]
            seating = np.roll(seating, -1, axis=1)
        return Played(won, np.sum(lucks, axis=0) if lucks else None)

    def _on_a_batch(
        self, deals: range, take_turns: Callable[[HandBatch, Ints, Ints], None]
    ) -> tuple[NDArray[Any], NDArray[np.float32] | None]:
        """Returns the payoffs and the luck, by seat. `take_turns` acts in the given rows."""
        batch = HandBatch._part(self.rules, self.stacks, deals, self._number("cards"))
        ledger = Ledger(batch) if self.adjusts_luck else None
        while len(rows := np.flatnonzero((actors := batch.actor) >= 0)):
            take_turns(batch, rows, actors[rows])
            if ledger:
                ledger.update()
        return batch.payoffs, ledger.luck(deals, self._number("luck")) if ledger else None

    def _number(self, purpose: str) -> int:
        return seed_number(f"{self.seed:x} {purpose}".encode())


def _repeating(hands: Sequence[Hand]) -> Callable[[HandBatch, Ints, Ints], None]:
    """Returns a function that takes the turns that were taken in `hands`."""
    actions = [iter([action for _, _, action, _ in hand.moves]) for hand in hands]
    return lambda batch, rows, _: batch.act([next(actions[row]) for row in rows], rows)


class _Turns:
    """Asks the bots for their actions in one play of some deals, and names a bot that fails.

    An ordinary bot needs a `View`, so if there is one, each deal has a `Hand`.
    """

    def __init__(
        self,
        contest: Contest,
        bots: list[Any],
        seating: Ints,
        deals: range,
        play: int,
        hands: list[Hand],
    ) -> None:
        self._contest, self._bots, self._seating = contest, bots, seating
        self._deals, self._hands = deals, hands
        self._untried = set(range(len(bots)) if deals.start == play == 0 else ())
        self._generators = {
            index: np.random.default_rng(contest._number(f"policy {index} {deals.start} {play}"))
            for index, bot in enumerate(bots)
            if isinstance(bot, BatchBot)
        }
        self._randoms = [
            [Random(contest._number(f"bot {index} {deal} {play}")) for index in range(len(bots))]
            for deal in (deals if hands else ())
        ]

    def one_by_one(self) -> NDArray[np.float64]:
        """Plays each hand to its end before the next begins, and returns the payoffs."""
        for row, (hand, seated) in enumerate(zip(self._hands, self._seating.tolist(), strict=True)):
            while hand.actor is not None:
                self._play(hand, row, seated[hand.actor], self._ask_bot(row, seated[hand.actor]))
        return np.array([hand.payoffs for hand in self._hands], float)

    def side_by_side(self, batch: HandBatch, rows: Ints, actors: Ints) -> None:
        """Takes a turn in each of `rows`. A policy decides all of its rows at once."""
        indices, actions = self._seating[rows, actors], np.zeros(len(rows), np.int64)
        for index in self._generators:
            if (is_its_turn := indices == index).any():
                actions[is_its_turn] = self._ask_policy(index, batch.views(rows[is_its_turn]))
        for at, (row, index) in enumerate(zip(rows, indices, strict=True) if self._hands else ()):
            action = int(actions[at]) if index in self._generators else self._ask_bot(row, index)
            self._play(self._hands[row], row, index, action)
            actions[at] = action
        try:
            batch.act(actions, rows)
        except IllegalActionError:
            for row, index, action in zip(rows, indices, actions.tolist(), strict=True):
                self._play(batch.hand(row), row, index, action)
            raise

    def _ask_bot(self, row: int, index: int) -> Any:
        hand: Any = self._hands[row]
        try:
            action = self._bots[index](hand.view(hand.actor), self._randoms[row][index])
        except (Exception, SystemExit) as error:
            what = f"raised {error!r} in deal {self._deals[row]}"
            raise self._failure(index, what + self._advice(index, error, _POLICY_HINT)) from error
        self._untried.discard(index)
        return action

    def _ask_policy(self, index: int, views: ViewBatch) -> Any:
        try:
            result = self._bots[index].policy(views, self._generators[index])
        except (Exception, SystemExit) as error:
            what = f"raised {error!r}{self._advice(index, error, _BOT_HINT)}"
            raise self._failure(index, what) from error
        try:
            actions = actions_for(views, result)
        except TypeError as error:
            raise self._failure(index, f"{error}{self._advice(index, error, _BOT_HINT)}") from None
        self._untried.discard(index)
        return actions

    def _advice(self, index: int, error: BaseException, advice: str) -> str:
        """A bot that fails at its very first turn may have been entered as the wrong kind."""
        return advice if index in self._untried and isinstance(error, _WRONG_KIND_ERRORS) else ""

    def _play(self, hand: Hand, row: int, index: int, action: Action | int) -> None:
        try:
            hand.act(action)
        except IllegalActionError as error:
            what = f"played {action!r} ({error}) in deal {self._deals[row]}"
            hint = _POLICY_HINT if isinstance(action, np.ndarray) else ""
            raise self._failure(index, what + hint) from None

    def _failure(self, index: int, what: str) -> BotError:
        name = names_of(self._contest.entrants)[index]
        return BotError(f"bot {index}, {name!r}, {what}", self._contest.seed)
