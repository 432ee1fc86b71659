"""Refuses other ways of writing cards, which would mean something else in the range notation.

In that notation a space ends a card, a suit alone is a card, and so is `x`.
"""

import re

from ..cards import SUIT_SYMBOLS, plain_spelling
from ..errors import RangeError


def _habit(pattern: str) -> re.Pattern[str]:
    """In `pattern`, R is a rank, S a suit, and G a rank or a group of them, such as L or [2-5]."""
    pattern = pattern.replace("G", r"(?:R|\$?[lwn]|\[[^\[\]]*\])")
    return re.compile(pattern.replace("R", "[2-9tjqka]").replace("S", "[cdhs]"))


_SUIT_FIRST = _habit(r"(?:^|[ ()])SR[ ()]+SR(?!S)|^\(?(?:SR\)?){3,}$")  # h4 h5 h6
_SUIT_FIRST_IN_A_LIST = _habit(r"(?:^| )(?:SR)+(?: |$)")
_SYMBOL_APART = _habit(rf"(?:R|[0lwn\]])\s+[{SUIT_SYMBOLS}]")
_LETTERS_APART = _habit(r"\bR S\W+R S\b")  # a s 2 s
_RANK_AND_X = _habit("Gx")
_SPACED_CARD, _JOINED_CARDS = _habit("(?:G|x)(?:S|x)"), _habit("G(?:S|x)((?:G(?:S|x)){2,6})")
_S_AS_SUITED = _habit(r"[( ]*((?:R|\$?[lwn]){2,7})s\b")
_MACROS = _habit(r"\{(?: ?\$[a-z]S?){2,} ?\}")  # ProPokerTools'
_LIKE_SIGNS = str.maketrans("/|*", "))x")
_RANK_FIRST = "the rank comes first, as in As"
_WHOLE_CARD = "this is ambiguous, since x is a whole card and not a suit"


def check_hand(text: str) -> None:
    """Raises `RangeError` if a term's cards would be misread.

    The caller replaces each condition with `)`, since a condition also ends a group of cards.
    """
    words = _words(text).replace("( ", "(").replace(" )", ")")
    if _SUIT_FIRST.search(words):
        raise RangeError(_RANK_FIRST)
    _check_suits(text, words)
    if "x" in words and _may_have_x_as_a_suit(words):
        raise RangeError(f"{_WHOLE_CARD}: write (A2)3 or (xx)7d, or put a space before each x")
    if found := _S_AS_SUITED.match(text.lower().replace("10", "t")):
        cards = found[1].upper().replace("$", "")
        if all(cards.count(rank) == 1 for rank in cards if rank not in "LWN"):
            spade = f"({cards[:2]}){cards[2:]}s" if cards[2:] else f"({cards[0]} {cards[1]}s)"
            suited = cards if cards[2:] else f"({cards})"
            raise RangeError(
                f"{cards}s is ambiguous: write {spade} for a spade, or {suited}:suited"
            )


def check_dead(text: str) -> None:
    """Raises `RangeError` if a list of dead cards would be misread."""
    words = _words(text.replace(",", " "))
    if _SUIT_FIRST_IN_A_LIST.search(words):
        raise RangeError(_RANK_FIRST)
    _check_suits(text, words)
    if _RANK_AND_X.search(words):
        raise RangeError(f"{_WHOLE_CARD}: write K for any king, and x for any card")


def check_group(text: str) -> None:
    """Raises `RangeError` if a term that starts with a brace would be misread."""
    if _MACROS.match(_words(text)):
        raise RangeError("braces do not leave out pairs: write (LL)L:nopair")


def _words(text: str) -> str:
    """Returns `plain_spelling` with single spaces. `Xx` looks like one card, so it becomes `ax`."""
    return " ".join(plain_spelling(text.replace("Xx", "Ax")).translate(_LIKE_SIGNS).split())


def _check_suits(text: str, words: str) -> None:
    if _SYMBOL_APART.search(text.lower()) or _LETTERS_APART.search(words):
        raise RangeError("write the suit directly after its rank, as in A♠: a space ends a card")


def _may_have_x_as_a_suit(text: str) -> bool:
    """Returns whether the text is a whole hand if x is a suit, and nothing says that it is not.

    The first two characters are surely two cards if they are `xx`, are set apart as the hole cards,
    or start a text with no spaces.
    """
    first, *later = re.split("[ ()]+", text.strip(" ()"))
    if not later:
        return bool((joined := _JOINED_CARDS.fullmatch(first)) and "x" in joined[1])
    is_a_hand = len(later) >= 2 and all(map(_SPACED_CARD.fullmatch, [first, *later]))
    has_x = any(word.endswith("x") for word in (later if first == "xx" else [first, *later]))
    return is_a_hand and has_x and not text.lstrip("(").startswith(f"{first})")
