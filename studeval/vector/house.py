"""The rules of paying, in the C's integers."""

from fractions import Fraction

from .. import _native
from .._native import MOST_CHIPS
from ..table.pots import rake_rate
from ..table.rules import CHOICES, Rules


def house(rules: Rules) -> _native.House:
    rate = _rounded_down(rake_rate(rules), MOST_CHIPS)
    cap = MOST_CHIPS if rules.rake_cap is None else min(rules.rake_cap, MOST_CHIPS)
    game = _native.game_code(rules.game)
    odd_chip = CHOICES["odd_chip"].index(rules.odd_chip)
    return _native.House(rate.numerator, rate.denominator, cap, game, odd_chip)


def _rounded_down(rate: Fraction, most: int) -> Fraction:
    """The greatest fraction up to `rate` with a denominator up to `most`.

    No such fraction lies between the two, so they rake any pot of up to `most` chips alike.
    """
    near = rate.limit_denominator(most)
    if near <= rate:
        return near
    # Its neighbour below, a/b, is the one for which near - a/b = 1 / (b * near.denominator).
    b = most - (most - pow(near.numerator, -1, near.denominator)) % near.denominator
    return Fraction((b * near.numerator - 1) // near.denominator, b)
