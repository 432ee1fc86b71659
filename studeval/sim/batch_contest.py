"""Plays some of a match's deals side by side, on a `HandBatch`."""

from collections.abc import Iterator
from typing import Any, NoReturn

import numpy as np

from .._arrays import int_array, narrowed
from .._seeds import seed_number
from ..errors import IllegalActionError
from ..vector import HandBatch, ViewBatch
from .bots import BatchBot, is_bundled, load_bot
from .contest import Contest, Winnings
from .policies import POLICIES, Ints

_FIRST_DEALS = 256  # the first batches are small, so that progress soon shows
_GROWTH = 3  # a batch has at most this many times the deals played before it
_MOST_DEALS = 16384  # in a batch. More would fall out of the cache, and fewer add to the overhead.
_MOST_DEALS_WITH_HANDS = 1024  # when each row has a Hand too, for an ordinary bot
_EXACT_SQUARES = 1 << 23  # up to this size, a batch's squared winnings can be summed in 64 bits


class BatchContest(Contest):
    """A `Contest` on a batch. A policy decides all its rows at once, and a bot one at a time."""

    def tasks(self) -> Iterator[range]:
        has_hands = not all(isinstance(bot, BatchBot) for bot in self._bots())
        first, most = 0, _MOST_DEALS_WITH_HANDS if has_hands else _MOST_DEALS
        while first < self.deals:
            end = min(first + min(max(_FIRST_DEALS, _GROWTH * first), most), self.deals)
            yield range(first, end)
            first = end

    def play(self, deals: range) -> list[Winnings]:
        key, seats, rows = self.key(deals.start), len(self.entrants), np.arange(len(deals))[:, None]
        start = HandBatch(self.rules, seats, len(deals), seed_number(key), self.stacks)
        rosters = np.tile(self.roster, (len(deals), 1))
        seating = _generator(key + b" seating").permuted(rosters, axis=1)
        won = np.zeros(seating.shape, np.int64)
        for play in range(self.plays):
            batch = start.copy() if play + 1 < self.plays else start
            self._play_out(batch, seating, deals, play)
            won[rows, seating] += batch.payoffs
            seating = np.roll(seating, -1, axis=1)
        squares_fit = np.abs(won).max() <= _EXACT_SQUARES
        by_bot = won.T.astype(np.int64 if squares_fit else object, order="C")
        parts = (by_bot[:, part] for part in self.cut(deals))
        return [
            Winnings(part.shape[1], part.sum(1).tolist(), (part**2).sum(1).tolist())
            for part in parts
        ]

    def where(self, deal: int) -> str:
        return f"deal {deal}"

    def _bots(self) -> list[Any]:
        bots = map(load_bot, self.entrants)
        return [BatchBot(POLICIES[bot]) if is_bundled(bot) else bot for bot in bots]

    def _play_out(self, batch: HandBatch, seating: Ints, deals: range, play: int) -> None:
        """Plays the batch's hands to the end. `seating[row, seat]` is the index of a seat's bot."""
        bots, key = self._bots(), self.key(deals.start)
        generators = {
            index: _generator(b"%b play %d policy %d" % (key, play, place))
            for place, index in enumerate(self.roster)
            if isinstance(bots[index], BatchBot)
        }
        # An ordinary bot needs a View, so every row is also played on a Hand.
        hands = [] if len(generators) == len(bots) else list(map(batch.hand, range(batch.size)))
        randoms = [
            [self.random(self.key(deal), play, seat) for seat in range(batch.seats)]
            for deal in (deals if hands else ())
        ]
        actions = np.zeros(batch.size, np.int64)
        while len(playing := np.flatnonzero((actors := batch.actor) >= 0)):
            turns = seating[playing, actors[playing]]
            for index, rng in generators.items():
                if len(rows := playing[turns == index]):
                    actions[rows] = self._decide(index, bots[index], batch.views(rows), rng)
            try:
                for row, index in _pairs(playing, turns) if hands else ():
                    if index in generators:
                        hands[row].act(int(actions[row]))
                    else:
                        random = randoms[row][actors[row]]
                        actions[row] = self.take_turn(hands[row], bots, index, random, deals[row])
                batch.act(actions)
            except IllegalActionError:
                self._blame(batch, actions, _pairs(playing, turns), deals)

    def _decide(self, index: int, bot: BatchBot, views: ViewBatch, rng: np.random.Generator) -> Any:
        """Asks a policy for its actions, and raises `BotError` unless it returns one per view."""
        try:
            result = bot.policy(views, rng)
        except (Exception, SystemExit) as error:
            raise self.failure(index, f"raised {error!r}") from error
        try:
            actions = int_array(result, "actions")
        except TypeError as error:
            raise self.failure(index, f"did not return an array of actions ({error})") from None
        if actions.shape != (len(views),):
            raise self.failure(index, f"returned shape {actions.shape} for {len(views):,} views")
        return narrowed(actions, np.int64)

    def _blame(
        self, batch: HandBatch, actions: Ints, turns: Iterator[tuple[int, int]], deals: range
    ) -> NoReturn:
        """Raises `BotError` for the first illegal action. Each turn is (row, index of its bot)."""
        for row, index in turns:
            try:
                batch.hand(row).act(action := int(actions[row]))
            except IllegalActionError as error:
                raise self.illegal(index, action, error, deals[row]) from None
        raise AssertionError("the batch refused actions that Hand takes")


def _pairs(rows: Ints, bots: Ints) -> Iterator[tuple[int, int]]:
    return zip(rows.tolist(), bots.tolist(), strict=True)


def _generator(key: bytes) -> np.random.Generator:
    return np.random.default_rng(seed_number(key))
