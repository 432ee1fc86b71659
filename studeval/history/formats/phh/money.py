"""Converts a PHH hand's amounts to whole chips. A chip is the finest decimal place needed.

Other programs often work in floats, and write 0.30000000000000004 for 0.3. That noise is rounded
off, so that it does not decide the size of a chip.
"""

from collections.abc import Iterable
from decimal import MAX_PREC, Context, Decimal, InvalidOperation
from typing import Any, TypeVar

from ....errors import HistoryError
from ...facts import UNLIMITED

Amount = TypeVar("Amount", bound=int | Decimal)

MOST_DIGITS = 30  # of an amount, on each side of the point

_TOO_MANY_DIGITS = 10**MOST_DIGITS
_EXACT = Context(prec=MAX_PREC)
_FLOAT_DIGITS = range(15, 18)  # a float printed in full has this many digits
_NOISE_EXPONENTS = range(-19, -12)  # powers of ten at which a float that should be 0 ends up
_FLOAT_PLACES = range(4, 50)  # with fewer or more decimal places, an amount is taken as written
_LONGEST_FLOAT = 100  # digits, if a float is printed with more than it needs
_EXACT_DIGITS = 12  # digits of the largest amount to trust; the rest may be float noise


def number(text: str) -> int | Decimal:
    """Parses an amount. Returns NaN if the text is not a number."""
    if text.isdecimal() and len(text) <= MOST_DIGITS:
        return int(text)
    try:
        return Decimal(text)
    except InvalidOperation:
        return Decimal("nan")


def checked_amount(amount: Amount, name: str) -> Amount:
    """Returns `amount`, or raises if it is out of range. `name` is its field, for the message."""
    if (type(amount) is Decimal and amount.is_nan()) or not 0 <= amount < _TOO_MANY_DIGITS:
        raise HistoryError(
            f"{name} must be a number of 0 or more, with at most {MOST_DIGITS} digits"
        )
    return amount


class Money:
    """The size of a chip in one hand, worked out from all of that hand's amounts."""

    def __init__(self, amounts: Iterable[Any], is_ours: bool) -> None:
        """`is_ours` means that studeval wrote the amounts, so they have no float noise."""
        sound = [a for a in amounts if type(a) is int or (type(a) is Decimal and a.is_finite())]
        decimals = [a for a in sound if type(a) is Decimal]
        if any(_places(a) > MOST_DIGITS and not _is_noisy(a) for a in decimals):
            raise HistoryError(f"an amount may have at most {MOST_DIGITS} decimal places")
        self._noise: Decimal | None = None
        if decimals and not is_ours and 0 < (largest := max(sound)) < _TOO_MANY_DIGITS:
            self._noise = Decimal(1).scaleb(Decimal(largest).adjusted() + 1 - _EXACT_DIGITS)
        meant = [self._meant(a) for a in decimals if 0 <= a < _TOO_MANY_DIGITS]
        self.places = max([0, *(_places(a.normalize(_EXACT)) for a in meant)])
        if is_ours and len(decimals) == len(sound):
            self.places = max(self.places, min(map(_places, decimals), default=0))
        if self.places > MOST_DIGITS:
            raise HistoryError(f"an amount may have at most {MOST_DIGITS} decimal places")
        self._per_unit: int = 10**self.places
        # An amount such as a third of a pot has no last digit, so the result is only approximate.
        self.is_rounded = self._noise is not None and any(
            _is_noisy(a) and _places(self._meant(a).normalize(_EXACT)) >= _places(self._noise) - 1
            for a in decimals
            if 0 <= a < _TOO_MANY_DIGITS
        )

    def chips(self, amount: int | Decimal, name: str) -> int:
        """Converts an amount to chips. `name` is its field, for an error message."""
        if isinstance(amount, int):
            return checked_amount(amount, name) * self._per_unit
        if amount.is_finite() and amount.copy_abs() < _TOO_MANY_DIGITS:
            amount = self._meant(amount)
        elif str(amount) == "Infinity" and name.endswith("stacks"):
            return UNLIMITED
        return int(checked_amount(amount, name).scaleb(self.places, _EXACT))

    def _meant(self, amount: Decimal) -> Decimal:
        """Rounds off floating-point noise, so that 0.30000000000000004 becomes 0.3."""
        if self._noise and _is_noisy(amount):
            return amount.quantize(self._noise, context=_EXACT)
        return amount


def _places(amount: Decimal) -> int:
    return -int(amount.as_tuple().exponent)


def _is_noisy(amount: Decimal) -> bool:
    """Returns whether an amount looks like the inexact result of floating-point arithmetic."""
    _, digits, exponent = amount.as_tuple()
    if not (digits[-1] and -int(exponent) in _FLOAT_PLACES):
        return False
    if _FLOAT_DIGITS.stop <= len(digits) < _LONGEST_FLOAT:
        return Decimal(float(amount)).quantize(amount, context=_EXACT) == amount
    return len(digits) in _FLOAT_DIGITS or amount.adjusted() in _NOISE_EXPONENTS
