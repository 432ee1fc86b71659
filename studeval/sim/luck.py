"""Measures the luck of the cards in a match, so that it can be taken out of the winnings.

With every card known and the same seats live, a seat's equity before a street is the mean of its
equity after. So the change, times any number that was fixed before the cards fell, has a mean of 0,
even if the equities are sampled. Each such product is a term of luck. Subtracting the terms, in any
amounts that do not depend on the deal, adds no bias.
"""

import numpy as np
from numpy.typing import NDArray

from ..cards import MOST_CARDS, STREETS
from ..odds.many import tallies
from ..vector import HandBatch
from ..vector.deals import Deals

_SAMPLES = 72  # for each equity. More would cost more time than they save hands.
_FIRST_FIT = 256  # deals. The factors are fitted again each time that the deals double.

# Each street has two terms: the change in equity times the pot, and times the bet that a round to
# come can hold. That is a big bet, or less if the stacks would run out. The factors start as the
# pot plus that bet for each round that is left.
_GUESS = np.array([[1.0, STREETS.stop - street] for street in STREETS]).ravel()
_GUESS_WEIGHT = 30  # deals, against which the fit is weighed


class Ledger:
    """Notes how each row of a batch stood when each street was dealt."""

    def __init__(self, batch: HandBatch) -> None:
        self._batch, self._street = batch, np.zeros(batch.size, np.int64)
        self._live = np.zeros((len(STREETS), batch.size, batch.seats), bool)
        self._at_stake = np.zeros((len(STREETS), batch.size, 2), np.float32)
        self.update()

    def update(self) -> None:
        """Call this after each turn. An all-in may have dealt several streets at once."""
        batch, now = self._batch, self._batch.street
        if not len(rows := np.flatnonzero(now > self._street)):
            return
        live, rounds_left = batch.live[rows], STREETS.stop - now[rows]
        can_be_matched = np.sort(batch.stacks[rows] * live)[:, -2]
        per_round = np.minimum(float(batch.rules.big_bet), can_be_matched / rounds_left)
        at_stake = np.stack([batch.pot[rows], np.where(batch.is_over[rows], 0, per_round)], axis=1)
        for at, street in enumerate(STREETS):
            is_new = (self._street[rows] < street) & (street <= now[rows])
            self._live[at, rows[is_new]] = live[is_new]
            self._at_stake[at, rows[is_new]] = at_stake[is_new]
        self._street = now

    def luck(self, deals: range, seed: int) -> NDArray[np.float32]:
        """Returns the (rows, seats, terms) of the finished hands. `deals` numbers the rows."""
        batch, cards, community = self._batch, self._batch.cards, self._batch.community

        def equities(
            rows: NDArray[np.intp], street: int, live: NDArray[np.bool_]
        ) -> NDArray[np.float64]:
            shared = community[rows] if street == MOST_CARDS else None
            streams = (deals.start + rows) * STREETS.stop + street
            dealt = Deals(cards[rows, :, :street], live[rows], shared)
            return tallies(dealt, batch.rules, _SAMPLES, seed, streams).equity

        changes = np.zeros(self._live.shape, np.float32)
        equity = np.full((batch.size, batch.seats), 1 / batch.seats)  # before any card is dealt
        for at, (street, live) in enumerate(zip(STREETS, self._live, strict=True)):
            rows = np.flatnonzero(self._street >= street)
            if at:  # a fold has changed the equities, and that is not luck
                stale = rows[(live[rows] != self._live[at - 1, rows]).any(axis=1)]
                equity[stale] = equities(stale, street - 1, live)
            after = equities(rows, street, live)
            changes[at, rows], equity[rows] = after - equity[rows], after
        terms = changes[:, :, :, None] * self._at_stake[:, :, None, :]
        return terms.transpose(1, 2, 0, 3).reshape(batch.size, batch.seats, -1)


class Remover:
    """Takes luck out of each deal in turn, by factors that are fitted to the deals before it."""

    def __init__(self) -> None:
        self._factors, self._deals, self._next_fit = _GUESS, 0, _FIRST_FIT
        self._products = np.zeros((len(_GUESS), len(_GUESS)))  # of each two terms
        self._with_winnings = np.zeros(len(_GUESS))

    def adjusted(self, won: NDArray[np.float64], luck: NDArray[np.float32]) -> NDArray[np.float64]:
        """Takes (deals, bots) chips and their terms of luck, and returns the chips without it."""
        adjusted, done = won.copy(), 0
        while done < len(won):
            part = slice(done, min(len(won), done + self._next_fit - self._deals))
            terms = luck[part].astype(np.float64).reshape(-1, len(_GUESS))
            adjusted[part] -= (terms * self._factors).sum(axis=1).reshape(-1, won.shape[1])
            self._products += terms.T @ terms
            self._with_winnings += won[part].ravel() @ terms
            self._deals, done = self._deals + part.stop - done, part.stop
            if self._deals == self._next_fit:
                self._fit()
        return adjusted

    def _fit(self) -> None:
        """Least squares, pulled towards the guess so that a rare term gets no wild factor."""
        pull = np.diag(self._products.diagonal() * _GUESS_WEIGHT / self._deals)
        unexplained = self._with_winnings - self._products @ _GUESS
        self._factors = _GUESS + np.linalg.lstsq(self._products + pull, unexplained, rcond=None)[0]
        self._next_fit *= 2
