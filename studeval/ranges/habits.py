"""Refuses other ways of writing cards, which would mean something else in the range notation.

In that notation a space ends a card, a suit alone is a card, and so is `x`.
"""

import re

from ..cards import BEFORE_A_SYMBOL, plain_spelling
from ..errors import RangeError


def _habit(pattern: str) -> re.Pattern[str]:
    """In `pattern`, R stands for any rank and S for any suit."""
    return re.compile(pattern.replace("R", "[2-9tjqka]").replace("S", "[cdhs]"))


_SUIT_FIRST = _habit(r"(?:^|[ ()])SR[ ()]+SR(?!S)|^\(?(?:SR\)?){3,}$")  # h4 h5 h6
_SUIT_FIRST_IN_A_LIST = _habit(r"(?:^| )(?:SR)+(?: |$)")
_SUITS_APART = _habit(r"\bR S\W+R S\b")  # a s 2 s
_X_AS_A_SUIT = _habit(
    r"^(?=(?:R(?:S|x) ?){3,7}$).{3}.*x"  # ax2x3x, but not kx9c4h
    r"| Rx\b|^\(?Rx \w+[ )]"  # a word such as kx, unless it can only be the hole cards
    r"|^\(?(?:R|x)(?:S|x) xx\b"  # xx xx 7c, but not xx 7c 4d
)
_X_AS_A_SUIT_IN_A_LIST = _habit(r"\b(?:Rx)+\b")
_S_AS_SUITED = _habit(r"(?<![\w$])((?:R|\$?[lwn]){2,7})s\b")
_MACROS = _habit(r"\{(?: ?\$[a-z]S?){2,} ?\}")  # ProPokerTools'
_SLASHES = str.maketrans("/|", "))")
_RANK_FIRST = "the rank comes first, as in As"
_WHOLE_CARD = "this is ambiguous, since x is a whole card and not a suit"


def check_hand(text: str) -> None:
    """Raises `RangeError` if a term's cards, without its conditions, would be misread."""
    words = _words(text).translate(_SLASHES).replace("( ", "(").replace(" )", ")")
    if _SUIT_FIRST.search(words):
        raise RangeError(_RANK_FIRST)
    _check_suits(text, words)
    if _X_AS_A_SUIT.search(words):
        raise RangeError(
            f"{_WHOLE_CARD}: write (A2)3 or (xx)7d, or put spaces between all the cards"
        )
    for found in _S_AS_SUITED.findall(words):
        cards = found.upper().replace("$", "")
        if all(cards.count(rank) == 1 for rank in cards if rank not in "LWN"):
            spade = f"({cards[:2]}){cards[2:]}s" if cards[2:] else f"({cards[0]} {cards[1]}s)"
            suited = f"{cards if cards[2:] else f'({cards})'}:suited"
            raise RangeError(f"{cards}s is ambiguous: write {spade} for a spade, or {suited}")


def check_dead(text: str) -> None:
    """Raises `RangeError` if a list of dead cards would be misread."""
    words = _words(text.replace(",", " "))
    if _SUIT_FIRST_IN_A_LIST.search(words):
        raise RangeError(_RANK_FIRST)
    _check_suits(text, words)
    if _X_AS_A_SUIT_IN_A_LIST.search(words):
        raise RangeError(f"{_WHOLE_CARD}: write K for any king, and x for any card")


def check_group(text: str) -> None:
    """Raises `RangeError` if a term that starts with a brace would be misread."""
    if _MACROS.match(_words(text)):
        raise RangeError("braces do not leave out pairs: write (LL)L:nopair")


def _words(text: str) -> str:
    """Returns `plain_spelling` with single spaces. `Xx` is written as one card is, as is `Ax`."""
    return " ".join(plain_spelling(text.replace("Xx", "Ax")).split())


def _check_suits(text: str, words: str) -> None:
    if BEFORE_A_SYMBOL.search(text) or _SUITS_APART.search(words):
        raise RangeError(
            "write the suit directly after its rank, as in A♠, since a space ends a card"
        )
