"""`Encoding`, which converts between a caller's numbers for the cards and ours."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import count, islice
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._fast import to_bytes
from .._native import scoring as core
from .._util.checks import as_int, in_order, whole_number
from ..cards import DECK, MOST_CARDS, NAMES
from ..errors import CardError
from .arrays import int_array, place
from .blocks import block, parts

_LEAST, _MOST = -(2**63), 2**64 - 1
_MASK_BITS = 64
_SLOT_BITS = 10  # as in csrc/python/numbers.c
_GOLDEN = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio, whose powers are well spread


class Encoding:
    """Converts arrays between your own numbers for the cards and studeval's.

    `numbers` is a function from a card's name, such as "As", to your number for it. Or it lists
    your 52 numbers in studeval's order: 2c, 2d, 2h, 2s, 3c and so on. `none` is your number for no
    card. Two cards may not have the same number.

    >>> theirs = Encoding([card % 4 * 13 + card // 4 for card in range(52)])
    >>> theirs.decode([[0, 13, 51, -1]])
    array([[ 0,  1, 51, -1]], dtype=int8)
    >>> theirs.encode(parse_cards("2c 2d As")).tolist()
    [0, 13, 51]
    """

    def __init__(
        self,
        numbers: Callable[[str], SupportsIndex] | Iterable[SupportsIndex],
        *,
        none: SupportsIndex = -1,
    ) -> None:
        given = map(numbers, NAMES) if callable(numbers) else in_order(numbers, "numbers")
        listed = list(islice(given, DECK + 1))
        if len(listed) != DECK:
            found = "more" if len(listed) > DECK else len(listed)
            raise CardError(f"an encoding has a number for each of the {DECK} cards, not {found}")
        names = *NAMES, "none"  # so that the index -1 is no card
        self._cards: dict[int, int] = {}
        for card, item in zip([*range(DECK), -1], [*listed, none], strict=True):
            number = whole_number(item, f"the number for {names[card]}", _LEAST, _MOST, CardError)
            if (other := self._cards.setdefault(number, card)) != card:
                raise CardError(f"{names[other]} and {names[card]} both have the number {number}")
        is_unsigned = max(self._cards) >= 2**63
        if is_unsigned and min(self._cards) < 0:
            raise CardError("no array holds both negative numbers and ones of 2**63 or more")
        self._numbers = np.array([*self._cards], np.uint64 if is_unsigned else np.int64)
        self._decoders: dict[np.dtype[Any], bytes] = {}

    def decode(self, array: ArrayLike) -> NDArray[np.int8]:
        """Converts your numbers to an int8 array of cards of the same shape, with -1 for none.

        A number that the encoding does not have raises `CardError`, which says where it is.
        """
        numbers = _integers(array, "the numbers")
        cards = np.empty(numbers.shape, np.int8)
        for first, part in parts(numbers):
            out, kind = cards.reshape(-1)[first : first + part.size], part.dtype.newbyteorder("=")
            if kind.hasobject or not to_bytes(
                part.astype(kind, copy=False), False, self._decoder(kind), out
            ):
                out[:] = [self._card(numbers, at) for at in range(first, first + part.size)]
        return cards

    def encode(self, cards: ArrayLike) -> NDArray[np.integer[Any]]:
        """Converts studeval's cards to an array of your numbers, with `none` for each -1.

        Its dtype is int64, or uint64 if any of your numbers needs that.
        """
        given = _integers(cards, "cards")
        numbers = np.empty(given.shape, self._numbers.dtype)
        for first, part in parts(given):
            ours = block(part, is_padded=True).reshape(-1)
            if ours.size and (ours.min() < -1 or ours.max() >= DECK):
                at = first + int(np.argmax((ours < -1) | (ours >= DECK)))
                raise _refusal(given, at, f"card {given.flat[at]} is outside the deck, 0 to 51")
            self._numbers.take(
                ours, out=numbers.reshape(-1)[first : first + part.size], mode="wrap"
            )
        return numbers

    def decode_masks(self, masks: ArrayLike) -> NDArray[np.int8]:
        """Converts bit masks to int8 cards of shape (..., 7), padded with -1.

        Bit n of a mask stands for the card that you number n, and the lowest bit comes first. A
        mask of more than seven cards, or with a bit that is no card, raises `CardError`.

        >>> Encoding(range(52)).decode_masks([0b100101]).tolist()
        [[0, 2, 5, -1, -1, -1, -1]]
        """
        given = _integers(masks, "masks")
        cards = np.empty((*given.shape, MOST_CARDS), np.int8)
        for first, part in parts(given):
            if part.dtype.hasobject:  # a mask that does not fit becomes one that is refused
                fitting = [mask if _LEAST <= mask <= _MOST else -1 for mask in part.flat]
                part = np.array([mask & _MOST for mask in fitting], np.uint64)
            bits = np.require(_unsigned(part), np.uint64, ["C", "A"])
            done = core.unpack_masks(bits, *self._bits, cards.reshape(-1, MOST_CARDS)[first:])
            if done < part.size:
                mask = int(given.flat[first + done])
                cause = self._fault_of(mask, int(bits.flat[done]))
                raise _refusal(given, first + done, f"the mask {mask} ({mask:#x}) {cause}", 0)
        return cards

    def _card(self, numbers: NDArray[Any], at: int) -> int:
        number = int(numbers.flat[at])
        if number not in self._cards:
            raise _refusal(numbers, at, f"the encoding has no card with the number {number}")
        return self._cards[number]

    def _fault_of(self, mask: int, bits: int) -> str:
        if not _LEAST <= mask <= _MOST:
            return f"has more than {_MASK_BITS} bits"
        if unknown := bits & ~self._bits[0]:
            return f"has bit {unknown.bit_length() - 1}, and no card has that number"
        return f"has {bits.bit_count()} cards, and a hand has at most {MOST_CARDS}"

    @cached_property
    def _bits(self) -> tuple[int, bytes]:
        """The mask of all the bits that are cards, and the card of each bit."""
        cards = [self._cards.get(bit, -1) for bit in range(_MASK_BITS)]
        known = sum(1 << bit for bit, card in enumerate(cards) if card >= 0)
        return known, np.array(cards, np.int8).tobytes()

    def _decoder(self, kind: np.dtype[Any]) -> bytes:
        if kind not in self._decoders:
            limits = np.iinfo(kind)
            fitting = (each for each in self._cards if limits.min <= each <= limits.max)
            cards = {number % 2**limits.bits: self._cards[number] % 256 for number in fitting}
            self._decoders[kind] = _decoder_of(cards)
        return self._decoders[kind]


def _decoder_of(cards: dict[int, int]) -> bytes:
    """Returns the `decoder` of csrc/python/numbers.c, for cards by their unsigned numbers."""
    by_byte = np.array([cards.get(byte, 256) for byte in range(256)], np.uint16)
    for power in count(1):
        multiplier = pow(_GOLDEN, power, 2**64) | 2**63
        slots = [number * multiplier % 2**64 >> 64 - _SLOT_BITS for number in cards]
        if len(set(slots)) == len(slots):  # about one multiplier in four gives each its own
            break
    # An empty slot holds a number that belongs in another: 0 goes in slot 0, and 1 does not.
    table = np.zeros((1 << _SLOT_BITS, 2), np.uint64)
    table[0, 0] = 1
    table[slots] = np.array([*cards.items()], np.uint64).reshape(-1, 2)
    return by_byte.tobytes() + np.uint64(multiplier).tobytes() + table.tobytes()


def _integers(value: Any, name: str) -> NDArray[Any]:
    """Like `int_array`, but it takes a single number too."""
    number = None if isinstance(value, np.ndarray) else as_int(value)
    return int_array(value if number is None else np.array(number), name)


def _unsigned(part: NDArray[Any]) -> NDArray[Any]:
    """Returns the same bits without a sign, since the top bit of a mask may be a card too."""
    return part.view(part.dtype.str.replace("i", "u")) if part.dtype.kind == "i" else part


def _refusal(array: NDArray[Any], at: int, cause: str, card_axes: int = 1) -> CardError:
    """Returns the error for a flat index. The last axis of an array of hands is not a seat."""
    index = np.unravel_index(at, array.shape)
    where = place(index[: max(len(index) - card_axes, 1)])
    return CardError(f"{where}: {cause}" if where else cause)
