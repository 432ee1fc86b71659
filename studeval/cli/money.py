"""Amounts on the command line, which may be chips such as 20, or money such as 0.20."""

import re
from argparse import ArgumentTypeError
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple, Self

from .._util.checks import shortened

# Its 27 digits fit in a `Decimal`'s default precision, so the conversion to chips is exact.
_AMOUNT = re.compile(r"[$€£]?(?=\.?[0-9])([0-9]{0,19}(?:\.[0-9]{0,8})?)")
_IN_THOUSANDS = re.compile(r"[$€£]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]*)?")


def parse_amount(text: str) -> Decimal:
    """Parses one amount, for `argparse`."""
    word = text.strip()
    found = _AMOUNT.fullmatch(word.replace(",", "") if _IN_THOUSANDS.fullmatch(word) else word)
    if not found:
        raise ArgumentTypeError(f"write an amount such as 20 or 0.20, not {shortened(text)}")
    return Decimal(found[1])


def parse_amounts(text: str) -> list[Decimal]:
    """Parses amounts that are separated by spaces or commas, as in 40,100,100."""
    for word in text.split():
        if "." in word and _IN_THOUSANDS.fullmatch(word):
            raise ArgumentTypeError(f"commas separate the seats here, so {word} is unclear")
    return [parse_amount(word) for word in text.replace(",", " ").split()]


class Unit(NamedTuple):
    """The unit that the user counts in. A chip is its last decimal place."""

    places: int

    @classmethod
    def fitting(cls, given: Iterable[Decimal | None]) -> Self:
        """Returns the unit in which every given amount is a whole number of chips."""
        return cls(max((-int(each.as_tuple().exponent) for each in given if each), default=0))

    def chips(self, given: Decimal | None) -> int:
        return int(given.scaleb(self.places)) if given else 0

    def amount(self, chips: float | None) -> float | None:
        return chips and chips / 10**self.places

    def text(self, chips: int) -> str:
        return f"{Decimal(chips).scaleb(-self.places):,f}"

    def mean(self, chips: float | None, sign: str = "") -> str:
        """Formats a mean number of chips in this unit, to a hundredth of a chip."""
        return f"{self.amount(chips):{sign},.{self.places + 2}f}"
