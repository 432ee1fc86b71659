"""The command `studeval play`."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext, redirect_stdout
from functools import partial
from itertools import count, cycle
from pathlib import Path
from random import Random
from typing import Any

from rich.text import Text

from .._util.checks import whole_number
from ..cards import MOST_SEATS, format_cards
from ..errors import HistoryError, StudevalError, TableError
from ..history import Writer
from ..sim.bots import BatchBot, load_bot, name_of
from ..sim.policies import ask_policy
from ..table import Action, Hand, Table, View
from . import prompts
from .options import add_rules, add_seed, bots_help, refuse_to_replace, rules_from
from .output import cards_text, counted, printable, say, say_json, say_table
from .process import signals_held
from .prompts import HELP, HINT
from .story import STREET_NAMES, Narrator, board_text, stakes_line

HERO = "Hero"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--auto", action="store_true", help="put a bot in every seat, and show all cards"
    )
    parser.add_argument(
        "--players",
        type=int,
        metavar="N",
        help="how many seats, from 2 to 8 (default: 6, or one for each of several --bots)",
    )
    parser.add_argument(
        "--bots",
        nargs="+",
        default=["solid"],
        metavar="BOT",
        help=f"who fills the seats, in turn (default: solid): {bots_help()}",
    )
    parser.add_argument(
        "--reveal", action="store_true", help="show everybody's cards once a hand has ended"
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
    bots = _bots_by_name(args)
    for name in bots if args.auto else [HERO, *bots]:
        table.sit(name, stack)
    hands = args.hands if args.hands is None else whole_number(args.hands, "--hands", 1)
    hands = hands or (1 if args.auto else None)
    if args.save:
        if args.save.suffix.lower() != ".phhs" and hands != 1:
            raise HistoryError("the name must end in .phhs, or .phh for one hand", str(args.save))
        refuse_to_replace(args.save, args.force)
    session = _Session(table, bots, args)
    try:
        session.play(hands)
    except (EOFError, KeyboardInterrupt):
        if args.auto:
            raise
        session.show("")
    finally:
        session.close()
    if not args.auto:
        chips = table.hand.stacks[0] if table.hand else stack  # chips in a pot are forfeited
        session.show(f"You leave with {counted(chips, 'chip')} ({chips - stack:+,}).")
    return 0


def _bots_by_name(args: Namespace) -> dict[str, str]:
    """Returns which of `--bots` plays each seat but the hero's, by the seat's name."""
    first, wanted = 0 if args.auto else 1, args.players
    if wanted is None:
        wanted = first + len(args.bots) if len(args.bots) > 1 else 6
    seats = range(first, whole_number(wanted, "--players", 2, MOST_SEATS, TableError))
    if len(args.bots) > len(seats):
        raise TableError(
            f"--bots names {len(args.bots)} bots, but there are seats for {len(seats)}"
        )
    return {f"Bot {seat}": bot for seat, bot in zip(seats, cycle(args.bots))}


class _Session:
    """One sitting at the table: it deals the hands, asks the player, and saves the results."""

    def __init__(self, table: Table, bots: dict[str, str], args: Namespace) -> None:
        self._table = table
        sys.path.append(str(Path.cwd()))  # where a user's own bot is most likely to be
        with redirect_stdout(sys.stderr):
            self._bots = {name: load_bot(bot) for name, bot in bots.items()}
        self._is_auto, self._is_json, self._reveals = args.auto, args.json, args.reveal
        self._random = Random(args.seed)
        self._path = args.save
        self._writer = Writer(args.save) if args.save else None  # a bad path fails before any play
        self._last_saved: object = None

    def _for_people(self) -> Any:
        """Returns a context that, with --json, sends the text for people to standard error."""
        return redirect_stdout(sys.stderr) if self._is_json else nullcontext()

    def show(self, *lines: Text | str) -> None:
        if not (self._is_json and self._is_auto):
            with self._for_people():
                say(*lines)

    def save(self) -> None:
        """Adds the latest hand to the file, once. A player's file has only the cards they saw."""
        hand = self._table.hand
        if self._writer and hand and hand is not self._last_saved:
            with signals_held():
                if self._last_saved is None:  # the old file is kept until there is a hand to save
                    self._writer = Writer(self._path, append=False)
                self._last_saved = hand
                self._writer.write(hand if self._is_auto else hand.view(0))

    def close(self) -> None:
        if self._writer:
            with self._writer:
                self.save()  # a hand that was left unfinished

    def play(self, hands: int | None) -> None:
        for number in count(1):
            hand = self._table.deal()
            self.show(Text(f"Hand {number}: {stakes_line(self._table.rules)}", "bold underline"))
            self._play_hand(hand, number)
            stacks = self._table.stacks
            self.show("Stacks: " + ", ".join(f"{name} {chips}" for name, chips in stacks.items()))
            if number == hands or stacks.get(HERO) == 0 or sum(map(bool, stacks.values())) < 2:
                return
            while not self._is_auto and self._ask("Enter deals the next hand, q leaves: ") in HELP:
                self.show(prompts.aim(self._table.rules.game))
            self.show("")

    def _play_hand(self, hand: Hand, number: int) -> None:
        narrator = Narrator(hand.players or ())
        while True:
            if hand.is_over:
                self.save()  # before anything is printed, since the terminal may be gone
            seen = hand if self._is_auto else hand.view(0)
            for event in narrator.fresh(seen):
                if self._is_json:
                    say_json(hand=number, **event.to_dict())
                for line in narrator.tell(seen, event):
                    self.show(line)
            if hand.actor is None:
                break
            if hand.actor == 0 and not self._is_auto:
                hand.act(self._choose(hand, narrator))
            else:
                self._let_bot_act(hand, hand.actor)
        if self._reveals:
            self._reveal(hand, number, narrator)

    def _let_bot_act(self, hand: Hand, seat: int) -> None:
        name = self._table.players[seat].name
        bot = self._bots[name]
        ask = partial(ask_policy, bot.policy) if isinstance(bot, BatchBot) else bot
        try:
            with redirect_stdout(sys.stderr):  # what a bot prints is not part of the game
                hand.act(ask(hand.view(seat), self._random))
        except Exception as error:
            raise StudevalError(f"{name}, {name_of(bot)!r}, failed: {error!r}") from error

    def _reveal(self, hand: Hand, number: int, narrator: Narrator) -> None:
        if self._is_json:
            say_json(hand=number, event="Revealed", cards=[*map(format_cards, hand.cards)])
        self.show(Text("Everybody's cards", "bold"))
        for seat, cards in enumerate(hand.cards):
            if cards:
                self.show(narrator.board_line(seat, cards))

    def _show_table(self, view: View, narrator: Narrator) -> None:
        rows: list[list[Text | str]] = []
        for seat, cards in enumerate(narrator.cards):
            if not cards:
                continue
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
        view = hand.view(0)
        self.show(Text(prompts.situation(view), "bold"))
        while True:
            answer = self._ask(prompts.question(hand))
            if (action := prompts.action_named(answer, hand)) is not None:
                return action
            if answer in HINT:
                self.show(prompts.hint(view))
            elif answer in HELP:
                self._show_table(view, narrator)
                self.show("", prompts.aim(hand.rules.game), *prompts.explanations(hand))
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
