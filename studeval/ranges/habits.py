"""Refuses other ways of writing cards, which would mean something else in the range notation."""

import re

from ..errors import RangeError


def _habit(pattern: str, advice: str) -> tuple[re.Pattern[str], str]:
    """In `pattern`, R stands for any rank and S for any suit."""
    return re.compile(pattern.replace("R", "[2-9tjqka]").replace("S", "[cdhs]")), advice


_RANK_FIRST = "the rank comes first, as in As"
IN_DEAD_CARDS = [_habit(r"(?:^|[\s,])(?:SR)+(?:$|[\s,])", _RANK_FIRST)]
IN_A_HAND = [
    _habit(r"(?:^|[\s()])SR[\s()]+SR(?!S)|^\(?(?:SR\)?){3,}$", _RANK_FIRST),  # h4 h5 h6
    _habit(r"^\(\s*(?:(?:R|x)x\s*){2}\)", "x is a whole card, not a suit: write (A2)3 or (xx)7d"),
    _habit(
        r"^(?=(?:R(?:S|x)\s*){3,7}$).{3}.*x",  # ax2x3x, but not kx9c4h
        "this is ambiguous, since x is a whole card and not a suit: write (A2)3, or put spaces "
        "between all the cards",
    ),
    _habit(r"^[^\[\]]*RS?\s*-\s*R", "write cards without dashes, as in (A2)3"),
]
IN_A_TERM = [  # ProPokerTools' macros
    _habit(r"^\{(?:\s*\$[a-z]S?){2,}\s*\}", "braces do not leave out pairs: write (LL)L:nopair")
]


def refuse(text: str, habits: list[tuple[re.Pattern[str], str]]) -> None:
    """Raises `RangeError` if `text`, which must be in `plain_spelling`, has one of the habits."""
    for pattern, advice in habits:
        if pattern.search(text):
            raise RangeError(advice)
