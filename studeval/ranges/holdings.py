"""Expands a range into its holdings."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..cards import DECK, UP, KnownCards
from ..errors import RangeError
from .card_sets import cards_in
from .conditions import CONDITIONS
from .notation import Term
from .patterns import Pattern

MOST_HOLDINGS = 2_000_000
MOST_HELD = 2 * MOST_HOLDINGS  # at any one time, which bounds the memory
MOST_CANDIDATES = 12_000_000  # before overlaps, exceptions and conditions are taken out

_BITS = 6  # the bits that one card takes in a holding's code
_ONE_CARD = (1 << _BITS) - 1
_MERGE_AFTER = MOST_HOLDINGS // 4  # duplicates are removed after this many new holdings
# The cost of other work, measured against the cost of one candidate:
_EMPTY_STEP = 25  # trying a card that fits no holding
_TESTS_PER_CANDIDATE = 4  # testing this many holdings for an exception or condition costs 1


class Listing(NamedTuple):
    """A range's holdings, as parallel arrays.

    The same cards dealt in another order are a different holding, except that the order of the two
    hole cards does not matter.
    """

    codes: NDArray[np.int64]  # a few bits for the card at each place, the higher hole card first
    cards: NDArray[np.int64]  # as sets
    weights: NDArray[np.float64]

    @classmethod
    def from_cards(
        cls, cards: NDArray[Any], places: Sequence[int], weights: NDArray[Any]
    ) -> "Listing":
        """Lists rows of cards, read at `places`. The weights of a repeated holding are added."""
        columns = {place: cards[:, place].astype(np.int64) for place in places}
        if 0 in places and 1 in places:
            first, second = columns[0], columns[1]
            columns[0], columns[1] = np.maximum(first, second), np.minimum(first, second)
        codes, sets = np.zeros((2, len(cards)), np.int64)
        for place, column in columns.items():
            codes |= column << _BITS * place
            sets |= 1 << column
        codes, kept, group = np.unique(codes, return_index=True, return_inverse=True)
        return cls(codes, sets[kept], np.bincount(group, weights).astype(np.float64))

    def as_array(self, places: Sequence[int], written: int) -> NDArray[np.int8]:
        """Returns a row of cards for each holding, with -1 at the places that were not expanded."""
        cards = np.full((len(self.codes), written), -1, np.int8)
        for place in places:
            cards[:, place] = self.card_at(place)
        return cards

    def where(self, kept: NDArray[Any] | slice) -> "Listing":
        return Listing(self.codes[kept], self.cards[kept], self.weights[kept])

    def card_at(self, place: int) -> NDArray[np.int64]:
        return self.codes >> _BITS * place & _ONE_CARD

    def as_dealt(self, places: Sequence[int], written: int) -> list[KnownCards]:
        """Returns each holding's cards, with None at the places that were not expanded."""
        unknown = [None] * len(self.codes)
        columns = [self.card_at(at).tolist() if at in places else unknown for at in range(written)]
        return list(zip(*columns, strict=True))


def _joined(parts: Sequence[Listing]) -> Listing:
    return Listing(*(np.concatenate(column) for column in zip(*parts, strict=True)))


_LOWER, _HIGHER = np.array(list(combinations(range(DECK), 2)), np.int64).T
_EVERY_HOLE = Listing(_HIGHER | _LOWER << _BITS, 1 << _HIGHER | 1 << _LOWER, np.ones(len(_LOWER)))
_NO_CARDS = Listing(np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1))


def expand(terms: Sequence[Term], places: Sequence[int], deck: int) -> Listing:
    """Lists the holdings that match `terms`, filling in only the cards at `places`.

    Removing cards from `deck` does not change the order of the holdings that remain.
    """
    return _Expansion(places).list_range(terms, (deck,) * len(terms[0].pattern))


class _Expansion:
    """One expansion in progress. It counts its work, and raises if the range is too large."""

    def __init__(self, places: Sequence[int]) -> None:
        self._places = places
        self._spent = 0

    def list_range(self, terms: Sequence[Term], allowed: Pattern) -> Listing:
        """Lists the holdings of all the terms, using only the `allowed` cards at each place."""
        found: list[Listing] = []
        unmerged = removed = 0
        for left in reversed(range(len(terms))):  # where terms overlap, the last weight counts
            found.append(self._list_term(terms[left], allowed))
            unmerged += len(found[-1].codes)
            removed += 0 if terms[left].weight else len(found[-1].codes)
            _check_size(len(found[-1].codes) - removed, MOST_HOLDINGS)
            _check_size(removed, MOST_HELD)
            # Merging along the way finds early that a range is too large, and keeps steps short.
            if not left or unmerged > _MERGE_AFTER:
                found, unmerged = [_first_of_each(found)], 0
                _check_size(int(np.count_nonzero(found[0].weights)), MOST_HOLDINGS)
        return found[0].where(found[0].weights > 0)

    def _list_term(self, term: Term, allowed: Pattern) -> Listing:
        """Lists one term's holdings, by adding a card at a time to its hole cards or its group."""
        pattern = tuple(cards & more for cards, more in zip(term.pattern, allowed, strict=True))
        if term.listed:
            return self._list_arrays(term.listed.listing, term.listed.places, pattern)
        if term.group:
            done = len(term.group[0].pattern)
            listing = self.list_range(term.group, pattern[:done])
        else:
            done = UP.start
            listing = _NO_CARDS
            if 0 in self._places:
                listing = _EVERY_HOLE.where(_fit(_EVERY_HOLE, pattern, range(done)))
            self._spend(len(listing.codes))
        filled = [place for place in self._places if place < done]
        listing = self._sifted(listing, term, filled, newest=0)
        return self._completed(listing, term, filled, pattern)

    def _list_arrays(self, listing: Listing, given: list[int], pattern: Pattern) -> Listing:
        """Lists the holdings that were given as arrays, and fills in their unknown cards."""
        for place in given:
            listing = listing.where(_is_within(listing, place, pattern[place]))
        listing = self._completed(listing, Term(pattern), [*given], pattern)
        if 0 not in self._places or {0, 1} <= {*given}:
            return listing
        places = [place for place in self._places if place < len(pattern)]
        return Listing.from_cards(listing.as_array(places, len(pattern)), places, listing.weights)

    def _completed(
        self, listing: Listing, term: Term, filled: list[int], pattern: Pattern
    ) -> Listing:
        """Adds a card at each place that is not yet `filled`, and applies the rest of the term."""
        # The narrowest places go first, which keeps the arrays small for longest.
        to_fill = [place for place in self._places if place not in filled and place < len(pattern)]
        for place in sorted(to_fill, key=lambda place: term.pattern[place].bit_count()):
            filled.append(place)
            grown, size = [listing.where(slice(0))], 0
            for card in cards_in(pattern[place]):
                codes, cards, weights = listing.where(listing.cards >> card & 1 == 0)
                with_card = Listing(codes | card << _BITS * place, cards | 1 << card, weights)
                grown.append(self._sifted(with_card, term, filled, newest=place))
                self._spend(max(len(grown[-1].codes), _EMPTY_STEP))
                _check_size(size := size + len(grown[-1].codes), MOST_HELD)
            listing = _joined(grown)
        for exception in term.exceptions:
            self._spend(max(len(listing.codes) // _TESTS_PER_CANDIDATE, _EMPTY_STEP * len(filled)))
            listing = listing.where(~_fit(listing, exception, filled))
        return listing._replace(weights=listing.weights * term.weight)

    def _sifted(self, listing: Listing, term: Term, filled: list[int], newest: int) -> Listing:
        """Filters by each condition that covers the `newest` place and can already be decided."""
        for count, name in term.conditions:
            condition, left = CONDITIONS[name], [place for place in filled if place < count]
            if newest < count and (condition.is_final or len(left) == count):
                self._spend(max(len(listing.codes) // _TESTS_PER_CANDIDATE, _EMPTY_STEP))
                cards = listing.cards
                for place in filled:
                    cards = cards if place < count else cards ^ 1 << listing.card_at(place)
                listing = listing.where(condition.holds(cards))
        return listing

    def _spend(self, candidates: int) -> None:
        self._spent += candidates
        _check_size(self._spent, MOST_CANDIDATES)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise RangeError(
            f"it is too large: the limit is {MOST_HOLDINGS:,} holdings, picked from at most "
            f"{MOST_CANDIDATES:,}, and from at most {MOST_HELD:,} in one term"
        )


def _first_of_each(found: list[Listing]) -> Listing:
    """Joins listings, keeping only the first copy of each holding."""
    if len(found) == 1:
        return found[0]
    codes, *others = zip(*found, strict=True)  # joining one column at a time takes less memory
    unique, first = np.unique(np.concatenate(codes), return_index=True)
    return Listing(unique, *(np.concatenate(column)[first] for column in others))


def _fit(listing: Listing, pattern: Pattern, places: Sequence[int]) -> NDArray[np.bool_]:
    """Returns which holdings match `pattern`. The two hole cards may match in either order."""
    within = partial(_is_within, listing)
    first, second = pattern[: UP.start]
    fits = within(0, first) & within(1, second) | within(0, second) & within(1, first)
    for place in places:
        if place >= UP.start:
            fits &= within(place, pattern[place])
    return fits


def _is_within(listing: Listing, place: int, cards: int) -> NDArray[np.bool_]:
    return (cards >> listing.card_at(place) & 1).astype(bool)
