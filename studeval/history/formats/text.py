"""What the readers of all formats share: the lines of a hand, and the parsing of cards."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b
from pathlib import PurePath
from typing import Literal, NamedTuple, TypeAlias

from ...cards import KnownCards, format_cards, is_up
from ...errors import HistoryError
from ..record import Record

Lines: TypeAlias = Iterator[tuple[int, str]]  # numbered from 1

MOST_CHARACTERS = 1_000_000  # in one hand
TOO_LONG = f"a hand may have at most {MOST_CHARACTERS:,} characters"
GAP = "\0"  # a line that stands for NUL bytes, which a power cut can leave. It ends a hand.


class Skipped(NamedTuple):
    """Why a hand that is not damaged gives no record."""

    reason: Literal["other game", "cancelled", "repeat"]
    game: str = ""


@dataclass
class Block:
    """The lines of one hand. A parser updates `at` (the line) and `id`, for use in errors."""

    file: str
    start: int
    lines: list[str] = field(default_factory=list)
    characters: int = 0
    at: int | None = None
    id: str | None = None
    is_numbered: bool = True  # False if `id` is only the name of a file or a TOML table
    fault: str | None = None  # found while the file was being split

    @property
    def is_too_long(self) -> bool:
        return self.characters > MOST_CHARACTERS

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def content(self) -> str:
        """The text that every identical copy of the hand has."""
        return self.text.strip()

    @cached_property
    def digest(self) -> bytes:
        """The same for identical copies. A hand with no number must be in the same place too."""
        place = () if self.is_numbered else (PurePath(self.file).name, self.start)
        text = f"{place} {self.id} {self.fault} {self.content}"
        return blake2b(text.encode(errors="surrogatepass"), digest_size=15).digest()

    def add(self, line: str) -> None:
        self.characters += len(line) + 1
        if self.characters <= MOST_CHARACTERS:
            self.lines.append(line)

    def extend(self, later: "Block") -> None:
        self.characters += later.characters
        self.lines += () if self.is_too_long else later.lines

    def fail(self, fault: str, line: int | None) -> None:
        """Records a fault for `check` to raise. Only the first fault is kept."""
        if not self.fault:
            self.fault, self.at = fault, line

    def check(self) -> None:
        """Raises `HistoryError` for a fault, and `UnicodeError` for bytes that were not decoded."""
        if self.is_too_long:
            raise HistoryError(TOO_LONG)
        text = self.text
        try:
            text.encode()
        except UnicodeEncodeError as error:
            self.at = self.start + text.count("\n", 0, error.start)
            raise
        if self.fault:
            raise HistoryError(self.fault)

    def error(self, cause: Exception | str) -> HistoryError:
        about = "" if self.id is None else f"hand {self.id}: "
        return HistoryError(f"{about}{cause}", self.file, self.at or self.start)


class Format(NamedTuple):
    """A file format for hand histories: how to recognise it, split it into hands and parse one."""

    name: str
    recognises: Callable[[str, str], bool]  # takes a file's suffix and any one of its lines
    split: Callable[[Lines, str], Iterator[Block]]  # takes a file's lines and its name
    parse: Callable[[Block], Record | Skipped]  # raises HistoryError for a damaged hand


def revealed(dealt: KnownCards, shown: KnownCards) -> KnownCards:
    """Returns `dealt`, with its unknown cards filled in from those that the seat has `shown`."""
    if dealt == shown:
        return dealt
    pairs = list(zip(dealt, shown, strict=False))
    if len(shown) == len(dealt) and all(None in pair or pair[0] == pair[1] for pair in pairs):
        return tuple(old if new is None else new for old, new in pairs)
    # The cards are in another order, or only some are shown. New ones fill the down cards first.
    gaps = sorted((place for place, card in enumerate(dealt) if card is None), key=is_up)
    new = [card for card in shown if card is not None and card not in dealt]
    if len(new) > len(gaps) or len(shown) > len(dealt):
        raise HistoryError(f"{format_cards(shown)} is shown, but {format_cards(dealt)} was dealt")
    filled = dict(zip(gaps, new, strict=False))
    return tuple(filled.get(place, card) for place, card in enumerate(dealt))


def equal_ante(antes: list[int], stacks: tuple[int, ...]) -> int:
    """Returns the ante. Raises `HistoryError` unless each seat paid it, or its whole stack."""
    ante = max(antes, default=0)
    if any(paid not in (ante, stack) for paid, stack in zip(antes, stacks, strict=True)):
        raise HistoryError("unequal antes are not supported")
    return ante
