"""Replay PHH and PokerStars hand histories on the engine, and check what they paid."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import MAX_PREC, Context, Decimal
from pathlib import Path
from typing import Any

from rich.text import Text

from ..cards import format_cards
from ..errors import HistoryError
from ..history import Record, read, write_phh
from ..odds import equity
from ..parallel import Progress
from ..table import Action, Hand, events
from ..table.boards import UP
from .output import complain, counted, printable, progress_bar, say, say_json, say_table
from .story import Narrator, stakes_line

_EXACT = Context(prec=MAX_PREC)
_VERDICTS = {True: "agree", False: "disagree", None: "with no recorded result"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE|FOLDER")
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--equity", action="store_true", help="add each street's equities")
    detail.add_argument("--summary", action="store_true", help="only each player's hands and net")
    parser.add_argument("--to-phh", type=Path, metavar="FILE", help="convert to .phh or .phhs")


def run(args: Namespace) -> int:
    review = _Review(args)
    is_quiet = args.summary or (args.to_phh and not args.json)
    with progress_bar("Replaying", is_quiet or not sys.stdout.isatty()) as progress:
        hands = review.hands(progress, is_quiet)
        if args.to_phh:
            write_phh(hands, args.to_phh)
        for _ in hands:
            pass
    if args.summary:
        review.print_summary()
    review.print_counts()
    return 2 if review.bad_files else 1 if review.damaged or review.verdicts[False] else 0


class _Review:
    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._readers = [read(path, self._report) for path in args.paths]
        if args.to_phh and args.to_phh.exists():
            sources = (file for reader in self._readers for file in reader.files)
            if any(map(args.to_phh.samefile, sources)):
                raise HistoryError("--to-phh would overwrite a file being read", str(args.to_phh))
        self.bad_files = self.damaged = 0
        self.verdicts: Counter[bool | None] = Counter()
        # By player and currency, since dollars and tournament chips do not add up.
        self._hands: Counter[tuple[str, str]] = Counter()
        self._nets: dict[tuple[str, str], Decimal] = defaultdict(Decimal)

    def _report(self, error: HistoryError) -> None:
        complain(str(error))
        self.damaged += error.line is not None
        self.bad_files += error.line is None

    def hands(self, progress: Progress, is_quiet: bool) -> Iterator[Hand]:
        size, done = sum(reader.size for reader in self._readers), 0
        for reader in self._readers:
            for record in reader:
                progress(done + reader.position, size)
                try:
                    hand = record.replay()
                except HistoryError as error:
                    self._report(error)
                    continue
                self._count(record, hand)
                if not is_quiet:
                    equities = dict(_equities(hand)) if self._args.equity else None
                    (_print_json if self._args.json else _tell)(record, hand, equities)
                elif record.agrees_with(hand) is False:
                    complain(str(record.error(_verdict(record, hand))))
                yield hand
            done += reader.size

    def _count(self, record: Record, hand: Hand) -> None:
        self.verdicts[record.agrees_with(hand)] += 1
        if self._args.summary and hand.payoffs:
            details = record.details
            chips = "play money" if details.get("_play_money") else "chips"
            currency = str(details.get("currency") or details.get("currency_symbol") or chips)
            for name, net in zip(record.players, hand.payoffs, strict=True):
                key = name, currency
                self._hands[key] += 1
                self._nets[key] = _EXACT.add(self._nets[key], record.money(net))

    def print_summary(self) -> None:
        keys = sorted(self._nets, key=lambda key: (key[1], -self._nets[key], key[0]))
        if self._args.json:
            for key in keys:
                net = f"{self._nets[key]:f}"
                say_json(player=key[0], currency=key[1], hands=self._hands[key], net=net)
        else:
            rows = (
                [*map(printable, key), f"{self._hands[key]:,}", f"{self._nets[key]:+,f}"]
                for key in keys
            )
            say_table(["player", "in", "hands", "net"], rows, left=2)

    def print_counts(self) -> None:
        skipped = sum(reader.skipped for reader in self._readers)
        counts = [(self.verdicts[verdict], words) for verdict, words in _VERDICTS.items()]
        counts += [(self.damaged, "damaged"), (skipped, "of other games skipped")]
        total = counted(sum(count for count, _ in counts), "hand")
        parts = ", ".join(f"{count:,} {words}" for count, words in counts if count)
        if parts and (skipped or not self._args.json):
            print(f"{total}: {parts}.", file=sys.stderr if self._args.json else sys.stdout)


def _equities(hand: Hand) -> Iterator[tuple[int, dict[int, float]]]:
    """For each street as it is dealt. Of a folded hand, only the up cards are known to be gone."""
    folded_on = {seat: street for street, seat, action, _ in hand.moves if action is Action.FOLD}
    for street in range(3, hand.street + 1 if all(hand.cards) else 3):
        live = [seat for seat in range(len(hand.cards)) if folded_on.get(seat, 7) >= street]
        dead = [(None, None, *hand.cards[seat][UP]) for seat in folded_on if seat not in live]
        result = equity(
            [format_cards(hand.cards[seat][:street]) for seat in live],
            [format_cards(cards) for cards in dead],
            hand.rules.game,
            seed=0,
            threads=None,
            community=hand.community if street == 7 else None,
        )
        yield street, {seat: p.equity for seat, p in zip(live, result.players, strict=True)}


def _tell(record: Record, hand: Hand, equities: dict[int, dict[int, float]] | None) -> None:
    money = record.money_text
    narrator = Narrator(record.players, money)
    title = f"Hand {printable(record.id)}: {stakes_line(record.rules, money)}"
    lines = [Text(title, "bold underline")]
    for event in narrator.fresh(hand):
        lines += narrator.tell(hand, event)
        if equities and isinstance(event, events.Dealt):
            gap = " " * (3 if event.street == 7 else 2)
            lines[-1].append(f"{gap}{equities[event.street][event.seat]:6.1%}", "magenta")
        if equities and isinstance(event, events.CommunityDealt):
            lines += (narrator.line(seat, f"  {share:.1%}") for seat, share in equities[7].items())
    style = {True: "green", False: "bold red", None: "dim"}[record.agrees_with(hand)]
    verdict = printable(_verdict(record, hand))
    say(*lines, Text(f"{verdict[0].upper()}{verdict[1:]}.", style), "")


def _verdict(record: Record, hand: Hand) -> str:
    recorded = record.recorded_payoffs(hand)
    if hand.payoffs is None:
        return "the record stops here"
    if recorded is None:
        return "the record gives no result to check"
    differences = [
        f"{name} nets {record.money_text(paid)}, recorded as {record.money_text(given)}"
        for name, paid, given in zip(record.players, hand.payoffs, recorded, strict=True)
        if paid != given
    ]
    if differences:
        return f"the engine's payout disagrees with the record: {'; '.join(differences)}"
    missing = -sum(recorded)
    if missing and record.rake is None:
        return f"the engine's payout agrees, if the missing {record.money_text(missing)} is rake"
    return "the engine's payout agrees with the record"


def _print_json(record: Record, hand: Hand, equities: dict[int, dict[int, float]] | None) -> None:
    fields: dict[str, Any] = {
        "id": record.id,
        "game": record.game,
        "players": record.players,
        "net": hand.payoffs and [record.money_text(net) for net in hand.payoffs],
        "agrees": record.agrees_with(hand),
        "file": record.file,
        "line": record.line,
    }
    if equities is not None:
        seats = range(len(record.players))
        fields["equity"] = {street: [*map(by.get, seats)] for street, by in equities.items()}
    say_json(**fields)
