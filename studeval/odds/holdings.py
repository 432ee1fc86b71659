"""Expands a range into its holdings."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..cards import SUITS, rank_of, suit_of
from ..errors import RangeError
from .notation import ANY, OF_RANK, OF_SUIT, Pattern, Term, cards_in

Ints: TypeAlias = NDArray[np.int64]
Weights: TypeAlias = NDArray[np.float64]

MOST_HOLDINGS = 2_000_000
MOST_CANDIDATES = 12_000_000  # before overlaps, exceptions and `:pair` are taken out

_BITS = 6  # for each card of a holding's code
_ONE_CARD = (1 << _BITS) - 1
_MERGE_AFTER = MOST_HOLDINGS // 4  # holdings found since the last merge
# Other work, in the candidates that take as long:
_EMPTY_STEP = 25  # trying a card that fits no holding
_TESTS_A_CANDIDATE = 4  # holdings tested against an exception


def expand(terms: Sequence[Term], places: Sequence[int], deck: int) -> tuple[Ints, Weights]:
    """Each holding's set of cards, and its weight, counting only the cards written at `places`.

    Here a holding is known by a code with six bits for the card at each place, the down cards in
    ascending order. The same cards dealt in another order are another holding.
    """
    budget = _Budget()
    found: list[tuple[Ints, Ints, Weights]] = []
    unmerged = 0
    for left in reversed(range(len(terms))):  # the last term's weight is the one that stands
        codes, cards = _matches(terms[left], places, deck, budget)
        found.append((codes, cards, np.full(len(codes), terms[left].weight)))
        unmerged += len(codes)
        # Merging as they come stops a range that is too large early, and keeps each step short.
        if not left or unmerged > _MERGE_AFTER:
            found, unmerged = [_first_of_each(found)], 0
            if np.count_nonzero(found[0][2]) > MOST_HOLDINGS:
                raise RangeError(f"it is too large: the limit is {MOST_HOLDINGS:,} holdings")
    _, cards, weights = found[0]
    return cards[weights > 0], weights[weights > 0]


def _first_of_each(found: list[tuple[Ints, Ints, Weights]]) -> tuple[Ints, Ints, Weights]:
    if len(found) == 1:
        return found[0]
    codes, cards, weights = (np.concatenate(column) for column in zip(*found, strict=True))
    codes, first = np.unique(codes, return_index=True)
    return codes, cards[first], weights[first]


class _Budget:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, candidates: int) -> None:
        self.spent += candidates
        if self.spent > MOST_CANDIDATES:
            raise RangeError(
                f"it is too large: the limit is {MOST_HOLDINGS:,} holdings, "
                f"picked from at most {MOST_CANDIDATES:,}"
            )


def _matches(term: Term, places: Sequence[int], deck: int, budget: _Budget) -> tuple[Ints, Ints]:
    pattern = [cards & deck for cards in term.pattern]
    pairs = _down_cards(term, pattern[0], pattern[1]) if 0 in places else [(0, 0)]
    budget.spend(len(pairs))
    codes, cards = np.array(pairs, np.int64).reshape(-1, 2).T
    # The narrowest places go first, which keeps the arrays small for longest.
    for place in sorted(set(places) - {0, 1}, key=lambda place: pattern[place].bit_count()):
        grown = [(codes[:0], cards[:0])]
        for card in cards_in(pattern[place]):
            fits = cards & _barred_by(card, term) == 0
            budget.spend(max(int(np.count_nonzero(fits)), _EMPTY_STEP))
            grown.append((codes[fits] | card << _BITS * place, cards[fits] | 1 << card))
        codes, cards = (np.concatenate(column) for column in zip(*grown, strict=True))
    kept = _has_pair(cards) if "pair" in term.conditions else np.ones(len(codes), bool)
    for exception in term.exceptions:
        budget.spend(len(codes) // _TESTS_A_CANDIDATE)
        kept &= ~_fit(codes, exception, places)
    return codes[kept], cards[kept]


def _down_cards(term: Term, one: int, other: int) -> list[tuple[int, int]]:
    pairs = {
        (a, b) if a < b else (b, a)
        for a in cards_in(one)
        for b in cards_in(other & ~_barred_by(a, term))
    }
    return [(a | b << _BITS, 1 << a | 1 << b) for a, b in sorted(pairs)]


def _barred_by(card: int, term: Term) -> int:
    """The cards that cannot be in a holding with this one."""
    barred = OF_RANK[rank_of(card)] if "nopair" in term.conditions else 1 << card
    return barred | ANY & ~OF_SUIT[suit_of(card)] if "suited" in term.conditions else barred


def _has_pair(cards: Ints) -> NDArray[np.bool_]:
    c, d, h, s = (cards >> suit & OF_SUIT[0] for suit in range(len(SUITS)))
    return (c & d | h & s | (c | d) & (h | s)).astype(bool)


def _fit(codes: Ints, pattern: Pattern, places: Sequence[int]) -> NDArray[np.bool_]:
    def within(place: int, cards: int) -> NDArray[np.bool_]:
        return (cards >> (codes >> _BITS * place & _ONE_CARD) & 1).astype(bool)

    first, second = pattern[:2]
    fits = within(0, first) & within(1, second) | within(0, second) & within(1, first)
    for place in set(places) - {0, 1}:
        fits &= within(place, pattern[place])
    return fits
