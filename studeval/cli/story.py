"""Describes a hand in words, from its events."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from ..cards import UP, KnownCards
from ..games import row_of
from ..table import Hand, Rules, View, events
from ..table.showdown import hand_names
from .output import cards_text, printable

STREET_NAMES = {3: "Third", 4: "Fourth", 5: "Fifth", 6: "Sixth", 7: "Seventh"}

_VERBS = {
    "fold": "folds",
    "check": "checks",
    "call": "calls {chips}",
    "bring in": "brings it in for {chips}",
    "complete": "completes to {total}",
    "bet": "bets {total}",
    "raise": "raises to {total}",
}
_HALVES = {"high": "the high half of ", "low": "the low half of "}


def stakes_line(rules: Rules, money: Callable[[int], str] = str) -> str:
    return (
        f"{row_of(rules.game).title} {money(rules.small_bet)}/{money(rules.big_bet)}, "
        f"ante {money(rules.ante)}, bring-in {money(rules.bring_in)}"
    )


def board_text(cards: KnownCards) -> Text:
    """Formats a seat's cards in the order dealt, with the down cards in parentheses."""
    text = Text.assemble("(", cards_text(cards[: UP.start]), ") ", cards_text(cards[UP]))
    seventh = cards[UP.stop :]
    return Text.assemble(text, " (", cards_text(seventh), ")") if seventh else text


class Narrator:
    """Turns events into lines of text. It keeps its place, so it can follow a hand in play."""

    def __init__(self, names: Sequence[str | None], money: Callable[[int], str] = str) -> None:
        self.names = [Text(printable(name or ""), "cyan") for name in names]
        self.cards: list[KnownCards] = [()] * len(names)
        self._money = money
        self._told = self._pot = 0
        self._heading = ""

    def fresh(self, hand: Hand | View) -> tuple[events.Event, ...]:
        """Returns the events that have not been described yet."""
        fresh = hand.events[self._told :]
        self._told += len(fresh)
        return fresh

    def tell(self, hand: Hand | View, event: events.Event) -> Iterator[Text]:
        match event:
            case events.Anted():
                self._pot += event.chips
                if event.all_in:
                    yield self.line(event.seat, " is all-in on the ante")
            case events.Dealt(street, seat, down, up):
                yield from self._head(f"{STREET_NAMES[street]} street")
                self.cards[seat] += down + up
                yield self.board_line(seat, self.cards[seat])
            case events.CommunityDealt(card):
                yield from self._head("Seventh street")
                yield Text.assemble("  The deck is short: all play ", cards_text([card]))
            case events.Acted(seat=seat, verb=verb, chips=chips, total=total):
                self._pot += chips
                deed = _VERBS[verb].format(chips=self._money(chips), total=self._money(total))
                yield self.line(seat, f" {deed}{' and is all-in' if event.all_in else ''}")
            case events.Returned(seat, chips):
                self._pot -= chips
                yield self.line(seat, f" takes back {self._money(chips)}, uncalled")
            case events.Showed(seat, cards):
                yield from self._head("Showdown")
                yield self.line(seat, " shows ", cards_text(cards), _reading(hand, cards))
            case events.Mucked(seat):
                yield from self._head("Showdown")
                yield self.line(seat, " mucks")
            case events.Raked(pot, chips):
                yield Text(f"  The house takes {self._money(chips)} from {_pot_name(hand, pot)}")
            case events.Won():
                yield self._win(hand, event)

    def line(self, seat: int, *parts: Text | str) -> Text:
        return Text.assemble("  ", self.names[seat], *parts)

    def board_line(self, seat: int, cards: KnownCards) -> Text:
        gap = max(name.cell_len for name in self.names) - self.names[seat].cell_len
        return self.line(seat, " " * (gap + 2), board_text(cards))

    def _head(self, heading: str) -> Iterator[Text]:
        if heading != self._heading:
            self._heading = heading
            yield Text.assemble((heading, "bold"), f", pot {self._money(self._pot)}")

    def _win(self, hand: Hand | View, won: events.Won) -> Text:
        assert hand.settlement
        award, pot = won.award, hand.settlement.pots[won.pot]
        is_halved = pot.high_winners and pot.low_winners
        prize = (_HALVES.get(award.half or "", "") if is_halved else "") + _pot_name(hand, won.pot)
        ways = sum(other.half == award.half for other in pot.awards)
        prize += f" split {ways} ways" if ways > 1 else ""
        if award.hands:
            prize += f", with {' and '.join(five.name for five in award.hands)}"
            prize += " (no low)" if row_of(award.game).has_qualifier and not pot.low_winners else ""
        wins = Text(f" wins {self._money(award.chips)}", "bold")
        return self.line(award.seat, wins, f": {prize}")


def _pot_name(hand: Hand | View, index: int) -> str:
    assert hand.settlement
    if len(hand.settlement.pots) == 1:
        return "the pot"
    return f"side pot {index}" if index else "the main pot"


def _reading(hand: Hand | View, cards: KnownCards) -> str:
    names = hand_names(cards, hand.community, hand.rules.game)
    return f": {'; '.join(names)}" if names else ""
