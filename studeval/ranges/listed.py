"""Checks and stores a range that is given as arrays of holdings and weights."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._util.checks import check_unmasked, errors_about
from ..cards import DECK, MOST_CARDS, STREETS, UP, known, parse_cards
from ..errors import CardError, RangeError
from ..scoring.arrays import int_array, narrowed
from .card_sets import ANY
from .holdings import MOST_HOLDINGS, Listing
from .notation import Term


class Listed:
    """The arrays as they were given, and the holdings that they list."""

    def __init__(self, holdings: ArrayLike, weights: ArrayLike | None) -> None:
        given = int_array(holdings, "holdings")
        if given.ndim != 2 or given.shape[1] > MOST_CARDS:
            raise RangeError(f"holdings must have shape (n, up to 7), not {given.shape}")
        if not 1 <= len(given) <= MOST_HOLDINGS:
            raise RangeError(f"a range has 1 to {MOST_HOLDINGS:,} holdings, not {len(given):,}")
        self.holdings = narrowed(given, np.int8).copy()
        self.weights = _read_weights(weights, len(given))
        self.places = np.flatnonzero(self.holdings[0] != -1).tolist()  # those that are known
        _check_cards(given, self.holdings, self.places)
        scaled = self.weights / self.weights.max()
        is_kept = scaled > 0
        self.listing = Listing.from_cards(self.holdings[is_kept], self.places, scaled[is_kept])

    def terms(self) -> tuple[Term, ...]:
        """Returns the range as a parsed one. With no columns, it is the unknown hand `x`."""
        written = self.holdings.shape[1]
        pattern = [ANY] * max(written, STREETS.start)
        for place in self.places:
            pattern[place] = int(np.bitwise_or.reduce(1 << self.listing.card_at(place)))
        pattern[: UP.start] = [pattern[0] | pattern[1]] * UP.start  # they are in either order
        return (Term(tuple(pattern), listed=self),) if written else ()

    def __str__(self) -> str:
        return f"<{len(self.weights):,} weighted holdings>"


def _read_weights(weights: ArrayLike | None, count: int) -> NDArray[np.float64]:
    if weights is None:
        return np.ones(count)
    check_unmasked(weights, "weights")
    given = np.asarray(weights)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"weights must be numbers, not {given.dtype}")
    if given.shape != (count,):
        raise RangeError(f"weights must have shape ({count},), not {given.shape}")
    if not (is_sound := np.isfinite(given) & (given >= 0)).all():
        row = is_sound.argmin()
        raise RangeError(f"row {row}: a weight must be finite and at least 0, not {given[row]}")
    if not given.any():
        raise RangeError("the range is empty: every weight is 0")
    return given.astype(np.float64)


def _check_cards(given: NDArray[Any], cards: NDArray[np.int8], places: list[int]) -> None:
    """Raises unless each row has distinct cards at `places`, and -1 everywhere else."""
    is_bad, held = np.zeros(len(cards), bool), np.zeros(len(cards), np.int64)
    for place, column in enumerate(cards.T):
        if place in places:
            card = np.int64(1) << column.astype(np.int64)
            is_bad |= (column < 0) | (column >= DECK) | (held & card != 0)
            held |= card
        else:
            is_bad |= column != -1
    if is_bad.any():
        row = is_bad.argmax()
        with errors_about(f"row {row}"):
            named = parse_cards(
                known([None if card == -1 else card for card in given[row].tolist()])
            )
            if len(set(named)) < len(named):
                raise CardError(f"a card is repeated in {given[row].tolist()}")
        raise RangeError(f"row {row}: a card may be -1 only if that column is -1 in every row")
