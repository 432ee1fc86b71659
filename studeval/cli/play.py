"""Play against bots at the terminal, or with --auto watch them play."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, redirect_stdout
from dataclasses import asdict
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from rich.text import Text

from .._checks import whole_number
from .._files import check_writable
from ..cards import MOST_SEATS, format_cards, known
from ..errors import HistoryError, TableError
from ..evaluator import name_so_far
from ..history.formats.phh.fields import SUFFIXES
from ..history.formats.phh.writer import append_phh
from ..sim import tight_bot
from ..table import Action, Hand, Table, View, events
from .options import add_rules, add_seed, refuse_to_replace, rules_from
from .output import cards_text, counted, printable, say, say_json, say_table
from .process import signals_held
from .story import STREET_NAMES, Narrator, board_text, stakes_line

HERO = "Hero"
_WORDS = {
    Action.FOLD: ("f", "fold"),
    Action.CHECK_CALL: ("c", "k", "check", "call"),
    Action.BET_RAISE: ("b", "r", "bet", "raise", "complete"),
    Action.BRING_IN: ("i", "bring in", "bring-in", "bring"),
    Action.DOUBLE_BET: ("d", "double"),
}
_HELP = ("?", "h", "help")
_MEANINGS = {
    Action.FOLD: "give up the hand, and what you have put in",
    Action.CHECK_CALL: "stay in, by matching the bet if there is one",
    Action.BET_RAISE: "put in more, which the others must match or fold",
    Action.BRING_IN: "make the small bet that the worst up card is forced to",
    Action.DOUBLE_BET: "make a big bet early, as a pair showing allows",
}
_AIMS = {
    "stud8": "The best high splits the pot with the best low: five different ranks, A to 8.",
    "stud": "The best five of your seven cards take the pot.",
    "razz": "The lowest five of your seven cards take the pot. Aces are low; pairs are bad.",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--auto", action="store_true", help="put a bot in every seat, and show all cards"
    )
    parser.add_argument(
        "--players",
        type=int,
        default=6,
        metavar="N",
        help="how many seats, from 2 to 8 (default: 6)",
    )
    parser.add_argument(
        "--hands", type=int, metavar="N", help="how many hands (default: no limit; 1 with --auto)"
    )
    parser.add_argument("--save", type=Path, metavar="FILE", help="write the hands to a .phhs file")
    parser.add_argument("--force", action="store_true", help="let --save overwrite a file")
    add_rules(parser)
    add_seed(parser)


def run(args: Namespace) -> int:
    table = Table(rules_from(args), args.seed)
    stack = table.rules.deep_stack if args.stack is None else args.stack
    for seat in range(whole_number(args.players, "--players", 2, MOST_SEATS, TableError)):
        table.sit(f"Bot {seat}" if seat or args.auto else HERO, stack)
    hands = args.hands if args.hands is None else whole_number(args.hands, "--hands", 1)
    hands = hands or (1 if args.auto else None)
    if args.save:
        if args.save.suffix.lower() not in (SUFFIXES if hands == 1 else [".phhs"]):
            raise HistoryError("the name must end in .phhs, or .phh for one hand", str(args.save))
        refuse_to_replace(args.save, args.force)
        check_writable(args.save)
    session = _Session(table, args)
    try:
        session.play(hands)
    except (EOFError, KeyboardInterrupt):
        if args.auto:
            raise
        session.show("")
    finally:
        session.save()  # a hand that was left unfinished
    if not args.auto:
        chips = session.hand.stacks[0] if session.hand else stack  # what is in a pot stays there
        session.show(f"You leave with {counted(chips, 'chip')} ({chips - stack:+,}).")
    return 0


class _Session:
    def __init__(self, table: Table, args: Namespace) -> None:
        self._table = table
        self._is_auto, self._is_json = args.auto, args.json
        self._random = Random(args.seed)
        self.hand: Hand | None = None
        self._path: Path | None = args.save
        self._saved = 0  # hands
        self._last_saved: Hand | None = None

    def _for_people(self) -> Any:
        """With --json, what a person needs in order to play goes to standard error."""
        return redirect_stdout(sys.stderr) if self._is_json else nullcontext()

    def show(self, *lines: Text | str) -> None:
        if not (self._is_json and self._is_auto):
            with self._for_people():
                say(*lines)

    def save(self) -> None:
        """Adds the latest hand to the file, once. A player's file has only the cards they saw."""
        hand = self.hand
        if self._path and hand and hand is not self._last_saved:
            with signals_held():
                self._saved, self._last_saved = self._saved + 1, hand
                append_phh(hand if self._is_auto else hand.view(0), self._saved, self._path)

    def play(self, hands: int | None) -> None:
        for number in count(1):
            self.hand = self._table.deal()
            self.show(Text(f"Hand {number}: {stakes_line(self._table.rules)}", "bold underline"))
            self._play_hand(self.hand, number)
            stacks = self._table.stacks
            self.show("Stacks: " + ", ".join(f"{name} {chips}" for name, chips in stacks.items()))
            if number == hands or stacks.get(HERO) == 0 or sum(map(bool, stacks.values())) < 2:
                return
            while not self._is_auto and self._ask("Enter deals the next hand, q leaves: ") in _HELP:
                self.show(_AIMS[self._table.rules.game])
            self.show("")

    def _play_hand(self, hand: Hand, number: int) -> None:
        narrator = Narrator(hand.players or ())
        while True:
            if hand.is_over:
                self.save()  # before anything is printed, since the terminal may be gone
            seen = hand if self._is_auto else hand.view(0)
            for event in narrator.fresh(seen):
                if self._is_json:
                    say_json(hand=number, **_event_fields(event))
                for line in narrator.tell(seen, event):
                    self.show(line)
            if hand.actor is None:
                return
            if hand.actor == 0 and not self._is_auto:
                hand.act(self._choose(hand, narrator))
            else:
                hand.act(tight_bot(hand.view(hand.actor), self._random))

    def _show_table(self, view: View, narrator: Narrator) -> None:
        rows: list[list[Text | str]] = []
        for seat, cards in enumerate(narrator.cards):
            folded = Text.assemble(("folded  ", "dim"), cards_text(view.up_cards[seat]))
            board = board_text(cards) if seat in view.live else folded
            stack = str(view.stacks[seat] or "all-in")
            rows.append([narrator.names[seat], board, stack, str(view.bets[seat] or "")])
        title = f"{STREET_NAMES[view.street]} street, pot {view.pot}"
        shared = "" if view.community is None else f", community {format_cards(view.community)}"
        with self._for_people():
            say("")
            say_table(["", title + shared, "stack", "bet"], rows, left=2)

    def _choose(self, hand: Hand, narrator: Narrator) -> Action:
        legal, view = hand.legal_actions(), hand.view(0)
        self.show(Text(_situation(view), "bold"))
        offers = ", ".join(_offer(hand, action) for action in legal)
        while True:
            answer = self._ask(f"{offers}, [q]uit, [?]: ")
            for action in legal:
                if answer in _WORDS[action] and not (answer in ("k", "check") and hand.to_call):
                    return action
            if answer in _HELP:
                self._show_table(view, narrator)
                meanings = (f"  {_offer(hand, action)}: {_MEANINGS[action]}" for action in legal)
                self.show("", _AIMS[hand.rules.game], *meanings)
            else:
                self.show(f"'{printable(answer[:40])}' is not one of your moves: ? explains them.")

    def _ask(self, prompt: str) -> str:
        with self._for_people():
            print(prompt, end="", flush=True)
        line = sys.stdin.buffer.readline(1000).decode(errors="replace")
        answer = line.strip().lower()
        if not line or answer in ("q", "quit", "exit"):
            raise EOFError
        return answer


def _situation(view: View) -> str:
    name = name_so_far(tuple(known([*view.cards, view.community])), view.rules.game)
    text = f"Your hand: {name}.\nPot {view.pot}, your stack {view.stacks[view.seat]}."
    if not view.to_call:
        return text
    # A player who calls all-in for less can win only that much from each opponent.
    pot = sum(min(chips, view.put_in[view.seat] + view.to_call) for chips in view.put_in)
    needed = view.to_call / (pot + view.to_call)
    return f"{text} Pot odds {pot / view.to_call:.1f} to 1: a call needs {needed:.0%} equity."


def _offer(hand: Hand, action: Action) -> str:
    total = hand.total_after(action)
    match action:
        case Action.FOLD:
            return "[f]old"
        case Action.CHECK_CALL:
            return f"[c]all {hand.to_call}" if hand.to_call else "[c]heck"
        case Action.BET_RAISE:
            return f"[r]aise to {total}" if any(hand.bets) else f"[b]et {total}"
        case Action.BRING_IN:
            return f"bring [i]n {total}"
        case Action.DOUBLE_BET:
            return f"[d]ouble to {total}"


def _event_fields(event: events.Event) -> dict[str, Any]:
    fields = asdict(event)
    if isinstance(event, events.Won):
        award = fields.pop("award")
        fields |= {"seat": award.seat, "chips": award.chips, "half": award.half}
        fields["hands"] = [five.name for five in award.hands]
    if isinstance(event, events.Acted):
        fields["action"] = event.action.name
    for name in fields.keys() & {"down", "up", "card", "cards"}:
        fields[name] = format_cards(fields[name])
    return {"event": type(event).__name__, **fields}
