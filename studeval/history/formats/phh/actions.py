"""Reads PHH's `actions` field."""

from collections import Counter

from ...._util.checks import shortened
from ....cards import MOST_CARDS, STREETS, Card, KnownCards, parse_card, parse_dealt
from ....errors import HistoryError, StudevalError
from ....table import Action
from ...facts import Anchor, Comment, Entry, unnamed
from ..text import Block, revealed
from .fields import VERBS
from .money import Money, number

_SIMPLE_ACTIONS = {verb: action for action, verb in VERBS.items()}
_WIDEST_GAP = 2000  # characters searched between two actions; a limit keeps the search linear


class Play:
    """The parser for `actions`. It collects the cards, betting, showdown and comments of a hand."""

    def __init__(self, block: Block, seats: int, money: Money, is_ours: bool) -> None:
        self._block, self._money, self._is_ours = block, money, is_ours
        self._seats = {unnamed(seat): seat for seat in range(seats)}
        self._turns: dict[int, bool] = {}  # whether each seat showed, in showdown order
        self._declined: list[int] = []  # the seats that neither showed nor mucked
        self._anchors: list[Anchor] = [("start", 0, 0)]
        self._comments: list[tuple[int, str, bool]] = []  # index of its anchor, text, is_apart
        self.cards: list[KnownCards] = [()] * seats
        self.community: Card | None = None
        self.entries: list[Entry] = []

    @property
    def showdown(self) -> tuple[tuple[int, bool], ...]:
        """Each seat's turn at the showdown, as (seat, whether it showed).

        Seats that declined to show come last, so they lose to a shown hand but beat a mucked one.
        """
        declined = () if self.is_undecided else self._unshown()
        return *self._turns.items(), *((seat, False) for seat in declined)

    @property
    def is_undecided(self) -> bool:
        """Whether several seats declined to show and nobody showed, so that there is no winner."""
        return len(self._unshown()) > 1 and not any(self._turns.values())

    def _unshown(self) -> list[int]:
        return [seat for seat in dict.fromkeys(self._declined) if seat not in self._turns]

    @property
    def commentary(self) -> tuple[Comment, ...]:
        met: Counter[Anchor] = Counter()
        counts = []
        for anchor in self._anchors if self._comments else ():
            met[anchor] += 1
            counts.append(met[anchor])
        return tuple(
            Comment(self._anchors[at], counts[at], text, is_apart)
            for at, text, is_apart in self._comments
        )

    def read(self, texts: list[str], actions: list[list[str]]) -> None:
        """Reads the field's items, given as their whole `texts` and as the words of each action."""
        source = self._block.text
        position = max(source.find("actions"), 0)
        line = self._block.start + source.count("\n", 0, position)
        for text, words in zip(texts, actions, strict=True):
            if words:
                # The TOML parser gives no line numbers, so search the source for each action.
                found = source.find(text, position, position + len(text) + _WIDEST_GAP)
                if found >= 0:
                    line += source.count("\n", position, found + len(text))
                    position = found + len(text)
                try:
                    self._anchors.append(self._action(words, line))
                except StudevalError as error:
                    self._block.at = line
                    raise HistoryError(f"action {shortened(text)}: {error}") from None
            if "#" in text:
                self._comments.append((len(self._anchors) - 1, text[text.index("#") :], not words))

    def _action(self, words: list[str], line: int) -> Anchor:
        match words:
            case [player, "cbr", amount]:
                total = self._money.chips(number(amount), "the amount")
                return self._enter(self._seat(player), Action.BET_RAISE, total, line)
            case [player, verb] if verb in _SIMPLE_ACTIONS:
                return self._enter(self._seat(player), _SIMPLE_ACTIONS[verb], None, line)
            case ["d", "dh", player, *cards] if cards:
                seat = self._seat(player)
                self.cards[seat] = held = self.cards[seat] + parse_dealt(" ".join(cards))
                if len(held) > MOST_CARDS:
                    raise HistoryError(f"a player gets at most {MOST_CARDS} cards")
                return "deal", seat, max(len(held), STREETS.start)
            case ["d", "db", card] if self.community is None:
                self.community = parse_card(card, "the community card")
                return "community", 0, 0
            case [player, "sm", *cards]:
                self._show(seat := self._seat(player), cards)
                return "show", seat, 0
            case _:
                raise HistoryError("it is not an action of stud")

    def _show(self, seat: int, words: list[str]) -> None:
        shown = () if words == ["-"] else parse_dealt(" ".join(words))
        self.cards[seat] = revealed(self.cards[seat], shown)
        # Unknown cards in a show mean that the seat declined to show. In studeval's own files they
        # mean instead that a site's winner showed only part of a hand, and that part plays.
        if None in shown and not self._is_ours:
            self._declined.append(seat)
        else:
            self._turns[seat] = self._turns.pop(seat, False) or bool(words)

    def _enter(self, seat: int, action: Action, total: int | None, line: int) -> Anchor:
        street = len(self.cards[seat]) + (self.community is not None)
        self.entries.append(Entry(street, seat, action, total, line))
        return "act", seat, street

    def _seat(self, player: str) -> int:
        if player not in self._seats:
            raise HistoryError(f"the players are p1 to p{len(self._seats)}")
        return self._seats[player]
