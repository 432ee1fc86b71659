"""Interprets what a seat is said to hold: exact cards, range text, or a `Range`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from operator import and_
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from .._fast import plain_cards
from .._util.checks import errors_about, shortened, whole_number
from ..cards import (
    NAMES,
    STREETS,
    UP,
    KnownCards,
    KnownCardsLike,
    card_items,
    down_cards,
    format_cards,
    known,
    parse_dealt,
)
from ..errors import RangeError, TableError
from ..games import DEFAULT_GAME, GAMES, ROWS, Game, row_of
from .card_sets import ANY, is_named, set_of
from .notation import Term, parse_range

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .holdings import Listing
    from .listed import Listed

RangeLike: TypeAlias = "Range | KnownCardsLike"

# A game whose ace is high accepts every span, so parsing for it reports only the other errors.
_LENIENT_GAME: str = next(row.name for row in ROWS if row.ace == "high")
_MOST_READINGS = 256  # the size of each Range's cache


class Range:
    """A set of hands that a seat may hold. You can pass it anywhere that range text is accepted.

    `from_weights` makes one from arrays instead of text.

    It is parsed and expanded only once, which makes repeated small calls several times faster.

    Write the cards in the order dealt, with the hole cards in parentheses. `K` is any king, `L` is
    any rank from ace to eight, `[2-5]` is a span of ranks, and `x` is any card. A condition such as
    `:nopair` applies to the cards on its left. `!` starts an exception, `@` starts a weight, and
    commas separate terms.

    >>> lows = Range("(LL)8h:nopair 4h")
    >>> equity(["KsKd9c2d", lows], samples=1000, seed=1).players[1].holdings
    289
    """

    __slots__ = ("_listed", "_readings", "_terms", "_text")

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise TypeError(f"a Range is made from text, not {type(text).__name__}")
        self._text = text
        self._listed: Listed | None = None
        self._readings: dict[tuple[str, KnownCards], Reading] = {}
        # Terms are kept by game, because a span such as [2-A] depends on it.
        self._terms = {_LENIENT_GAME: parse_range(text, _LENIENT_GAME)}

    @classmethod
    def from_weights(cls, holdings: ArrayLike, weights: ArrayLike | None = None) -> Range:
        """Makes a range from an (n, k) array of cards in the order dealt, and n weights.

        A column may be all -1, for a card that the range leaves unknown. The weights are relative,
        and equal by default. If a holding is listed twice, its weights are added.

        >>> belief = Range.from_weights([parse_cards("AsAh9c"), parse_cards("7c8c9c")], [3, 1])
        >>> belief.weights().tolist()
        [3.0, 1.0]
        """
        from .listed import Listed

        made, listed = cls("x"), Listed(holdings, weights)
        made._text, made._listed = str(listed), listed
        made._terms = dict.fromkeys(GAMES, listed.terms())
        return made

    def holdings(self, game: Game = DEFAULT_GAME) -> NDArray[np.int8]:
        """Returns an (n, k) array of the holdings, with -1 for a card that is left unknown.

        The game matters only to a span of ranks with an ace in it, such as `[A-9]`.
        """
        return self._arrays(game)[0]

    def weights(self, game: Game = DEFAULT_GAME) -> NDArray[np.float64]:
        """Returns the weight of each of `holdings(game)`."""
        return self._arrays(game)[1]

    def _arrays(self, game: Game) -> tuple[NDArray[np.int8], NDArray[np.float64]]:
        from .holdings import expand

        terms = self._terms_for(row_of(game).name)
        if self._listed:
            return self._listed.holdings.copy(), self._listed.weights.copy()
        places, written = (_places(terms), len(terms[0].pattern)) if terms else ([], 0)
        listing = expand(terms or (Term((ANY,) * UP.start),), places, ANY)
        return listing.as_array(places, written), listing.weights

    def _terms_for(self, game: str) -> tuple[Term, ...]:
        if game not in self._terms:
            self._terms[game] = parse_range(self._text, game)
        return self._terms[game]

    def _read(self, game: str, seen: KnownCards) -> Reading:
        if (reading := self._readings.get((game, seen))) is None:
            if len(self._readings) >= _MOST_READINGS:
                self._readings.clear()
            reading = _TermsReading(_fitted(self._terms_for(game), seen), is_kept=True)
            self._readings[game, seen] = reading
        return reading

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Range({self._text if self._listed else repr(self._text)})"

    def _identity(self) -> tuple[str, bytes, bytes]:
        if self._listed is None:
            return self._text, b"", b""
        return self._text, self._listed.holdings.tobytes(), self._listed.weights.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[Any, ...]:
        if self._listed is None:
            return Range, (self._text,)
        return Range.from_weights, (self._listed.holdings, self._listed.weights)


class Reading:
    """A seat's parsed cards or range.

    In this base class each card is either named or wholly unknown, so there are no holdings to
    list, and NumPy is not needed.
    """

    def __init__(self, cards: KnownCards) -> None:
        self._cards = cards
        self.written = len(cards)  # 0 for a hand that is unknown on any street
        # The indices of the cards that are not wholly unknown, and the set of cards surely held.
        self.places = [place for place, card in enumerate(cards) if card is not None]
        self.named = sum([1 << card for card in cards if card is not None])

    def __str__(self) -> str:
        if not self._cards:
            return "x"
        first, second, *later = ["x" if card is None else NAMES[card] for card in self._cards]
        return f"({first} {second}) {' '.join(later)}"

    def with_hole(self) -> Reading:
        """Returns a reading whose holdings list the hole cards, even if they are unknown."""
        return _TermsReading((Term(tuple(map(set_of, self._cards))),), with_hole=True)

    def holdings(self, deck: int) -> Listing | None:
        """Lists the holdings that `deck` and the named cards can make, or None if not a range."""
        return None


class _TermsReading(Reading):
    """A reading of a general range, whose holdings must be listed.

    With `is_kept`, it lists them once for the whole deck, and later calls only filter that list.
    """

    def __init__(self, terms: tuple[Term, ...], is_kept: bool = False, with_hole: bool = False):
        self.terms, self._is_kept = terms, is_kept
        self._every: Listing | None = None  # its holdings in a whole deck
        self.written, self.named = len(terms[0].pattern), _named(terms)
        self.places = _places(terms, with_hole)

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return ", ".join(map(str, self.terms))

    def with_hole(self) -> Reading:
        return self if 0 in self.places else _TermsReading(self.terms, with_hole=True)

    def holdings(self, deck: int) -> Listing:
        from .holdings import expand

        deck |= self.named
        if self._is_kept and self._every is None:
            try:
                self._every = expand(self.terms, self.places, ANY)
            except RangeError:  # it may yet be small enough in the deck that is left
                self._is_kept = False
        if self._every is None:
            listing = expand(self.terms, self.places, deck)
        else:
            listing = self._every.where((self._every.cards & ~deck == 0).nonzero()[0])
        if not len(listing.cards):
            raise RangeError("the range is empty: no holding fits it with the cards that are left")
        return listing


class Seat(NamedTuple):
    """A seat, and what it is said to hold. `equity` fills in the last three fields."""

    number: int  # the caller's number for this seat
    given: object
    reading: Reading
    listing: Listing | None = None
    holdings: int = 0  # how many are possible, given the named cards
    orders: int = 1  # how many (holding, run-out) pairs give one set of drawn cards

    @property
    def label(self) -> str:
        text = self.given if isinstance(self.given, str | Range) else self.reading
        return f"seat {self.number} {shortened(str(text))}"

    def listed_in(self, deck: int) -> Listing | None:
        """Lists the seat's holdings, or returns None if each card is named or wholly unknown."""
        try:
            return self.reading.holdings(deck)
        except RangeError as error:
            raise RangeError(f"{self.label}: {error}") from None


def read_seat(seat: int, given: RangeLike, game: str, seen: Sequence[int | None] = ()) -> Seat:
    with errors_about(f"seat {seat}"):
        return Seat(seat, given, read(given, game, tuple(seen)))


def dealt_to(seat: int, cards: KnownCards, game: str) -> Seat:
    """Like `read_seat`, for cards that come from a played hand and so need no checking."""
    is_plain = len(cards) > UP.start and (cards[0] is None) == (cards[1] is None)
    return Seat(seat, cards, Reading(cards)) if is_plain else read_seat(seat, cards, game)


def read_ranges(
    ranges: Mapping[int, RangeLike] | None, cards: Sequence[KnownCards], game: str
) -> dict[int, Seat]:
    """Parses the `ranges` argument, narrowing each range to the cards that its seat shows."""
    if not isinstance(ranges, Mapping | None):
        raise TypeError(f"ranges must be a dict by seat, not {type(ranges).__name__}")
    ranged = {}
    for key, given in (ranges or {}).items():
        seat = whole_number(key, "a seat in ranges", 0, len(cards) - 1, TableError)
        if known(down_cards(cards[seat])):
            raise RangeError(f"seat {seat} cannot be given a range: its down cards are known")
        if not cards[seat]:
            raise RangeError(f"seat {seat} cannot be given a range: it has no cards yet")
        ranged[seat] = read_seat(seat, given, game, cards[seat])
    return dict(sorted(ranged.items()))


def read(given: RangeLike, game: str, seen: KnownCards = ()) -> Reading:
    """Parses one seat's cards or range, and narrows it to `seen`, the seat's cards in a view."""
    if given is None:  # `settle` reads None as a fold
        raise TypeError("None is ambiguous: write x for an unknown hand, or leave out a folded one")
    if isinstance(given, Range) and (seen or given._terms[_LENIENT_GAME]):
        return given._read(game, seen)
    if isinstance(given, str | Range):
        text = given if isinstance(given, str) else "x"
    else:
        text = format_cards(parse_dealt(iter(card_items(given))))
    cards = plain_cards(text) if text.isalnum() and not seen else None
    if cards and len({*cards}) == len(cards) in STREETS:  # the notation would double a small call
        return Reading(tuple(cards))
    terms = _fitted(parse_range(text, game), seen)
    return _as_plain(terms) or _TermsReading(terms)


def _as_plain(terms: tuple[Term, ...]) -> Reading | None:
    """Returns a plain `Reading` if every card is named or wholly unknown, and otherwise None."""
    pattern = terms[0].pattern if terms else ()
    if terms and terms != (Term(pattern),):
        return None
    cards = tuple(cards.bit_length() - 1 if is_named(cards) else None for cards in pattern)
    is_plain = pattern == tuple(map(set_of, cards)) and cards[: UP.start].count(None) != 1
    return Reading(cards) if is_plain else None


def _fitted(terms: tuple[Term, ...], seen: KnownCards) -> tuple[Term, ...]:
    """Narrows a range to the `seen` cards, and appends any dealt after the street it describes."""
    if not seen:
        return terms
    if terms and len(terms[0].pattern) > len(seen):
        raise RangeError(f"it has {len(terms[0].pattern)} cards, but the seat has only {len(seen)}")
    return (Term(tuple(map(set_of, seen)), group=terms),)


def _named(terms: Sequence[Term]) -> int:
    """Returns the set of cards that every term names, and so are certainly held."""
    named = [
        sum(filter(is_named, term.pattern)) | _named(term.group) for term in terms if term.weight
    ]
    return reduce(and_, named) if named else 0


def _places(terms: Sequence[Term], with_hole: bool = False) -> list[int]:
    """Returns the places that a range's holdings list. The two hole cards go together."""
    places, hole = _constrained(terms), {*range(UP.start)}
    return sorted(places | hole if with_hole or places & hole else places)


def _constrained(terms: Sequence[Term]) -> set[int]:
    """Returns the places whose cards some term restricts, by a pattern or by a condition."""
    places: set[int] = set()
    for term in terms:
        places.update(term.listed.places if term.listed else ())
        for pattern in (term.pattern, *term.exceptions):
            places.update(place for place, cards in enumerate(pattern) if cards != ANY)
        places.update(*(range(count) for count, _ in term.conditions), _constrained(term.group))
    return places
