"""The limits on a hand's TOML, beyond which a parser would use gigabytes or overflow the stack."""

import re

from ....errors import HistoryError
from ..text import MOST_CHARACTERS, TOO_LONG

MOST_DOTS, DEEPEST, LONGEST_NUMBER = 32, 100, 200
TOO_DEEP = f"it is nested more than {DEEPEST} deep"

QUOTED = re.compile(  # a string of any of the four kinds, closed or not, or a comment
    r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+(?:"{3,5})?'
    r"|'''(?:[^']|'(?!''))*+(?:'{3,5})?"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_BRACKET_OR_LONG_WORD = re.compile(rf"[\[\]{{}}]|[^\n\[\]{{}},=]{{{MOST_DOTS},}}")


def check_limits(text: str) -> None:
    """Raises `HistoryError` if the TOML is too long, or too deep or wide outside its strings."""
    if len(text) >= MOST_CHARACTERS:
        raise HistoryError(TOO_LONG)
    has_few_brackets = text.count("[") + text.count("{") <= DEEPEST
    if has_few_brackets and max(map(len, text.split("\n"))) <= 2 * MOST_DOTS:
        return
    bare, depth = QUOTED.sub(lambda quoted: "\n" * quoted[0].count("\n"), text), 0
    for found in _BRACKET_OR_LONG_WORD.finditer(bare):
        depth += (found[0] in "[{") - (found[0] in "]}")
        if depth > DEEPEST:
            excess = TOO_DEEP
        elif found[0].count(".") > MOST_DOTS:
            excess = f"a key has more than {MOST_DOTS} dots"
        elif len(found[0].strip()) > LONGEST_NUMBER:
            excess = f"a number or a bare key has more than {LONGEST_NUMBER} characters"
        else:
            continue
        raise HistoryError(excess, line=bare.count("\n", 0, found.start()) + 1)
