"""Replay PHH and PokerStars hand histories on the engine, and check what they paid."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from rich.text import Text

from .._parallel import Progress
from ..errors import HistoryError
from ..history import Record, read, write_phh
from ..odds import equity_by_street
from ..table import Hand, events
from .output import complain, counted, printable, progress_bar, say, say_json
from .story import Narrator, stakes_line
from .totals import Totals

_AGREE, _ASSUMED = "agree", "agree only if missing chips are rake"
_DISAGREE, _NO_RESULT = "disagree", "with no recorded result"
_VERDICTS = {True: _AGREE, False: _DISAGREE, None: _NO_RESULT}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="FILE|FOLDER")
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument("--equity", action="store_true", help="add each street's equities")
    detail.add_argument("--summary", action="store_true", help="only each player's hands and net")
    parser.add_argument("--to-phh", type=Path, metavar="FILE", help="convert to .phh or .phhs")
    parser.add_argument("--force", action="store_true", help="let --to-phh replace a file")


def run(args: Namespace) -> int:
    review = _Review(args)
    is_quiet = args.summary or (args.to_phh and not args.json)
    with progress_bar("Replaying", is_quiet or not sys.stdout.isatty()) as progress:
        hands = review.hands(progress, is_quiet)
        if args.to_phh:
            write_phh(review.guarding(args.to_phh, hands), args.to_phh)
        for _ in hands:
            pass
    if args.summary:
        review.totals.print(args.json)
    review.print_counts()
    return 2 if review.bad_files else 1 if review.damaged or review.verdicts[_DISAGREE] else 0


class _Review:
    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._reader = read(args.paths, self._report)
        self.bad_files = self.damaged = 0
        self.verdicts: Counter[str] = Counter()
        self.totals = Totals()

    def _report(self, error: HistoryError) -> None:
        complain(str(error))
        self.damaged += error.line is not None
        self.bad_files += error.line is None

    def hands(self, progress: Progress, is_quiet: bool) -> Iterator[Hand]:
        for record in self._reader:
            progress(self._reader.position, self._reader.size)
            try:
                hand = record.replay()
            except HistoryError as error:
                self._report(error)
                continue
            verdict = _VERDICTS[record.agrees_with(hand)]
            verdict = _ASSUMED if verdict == _AGREE and record.assumed_rake(hand) else verdict
            self.verdicts[verdict] += 1
            if self._args.summary:
                self.totals.add(record, hand)
            if not is_quiet:
                equities = _equities(hand) if self._args.equity else None
                (_print_json if self._args.json else _tell)(record, hand, equities)
            elif verdict == _DISAGREE:
                complain(str(record.error(_verdict(record, hand))))
            yield hand

    def guarding(self, target: Path, hands: Iterator[Hand]) -> Iterator[Hand]:
        """The hands, or an error wherever writing them could lose what `target` holds."""
        exists = target.exists()
        if exists and any(map(target.samefile, self._reader.files)):
            raise HistoryError("--to-phh would overwrite a file being read", str(target))
        if exists and not self._args.force:
            raise HistoryError("the file exists: name another, or add --force", str(target))
        yield from hands
        if exists and (self.bad_files or self.damaged):
            raise HistoryError("not replaced, since some input could not be read", str(target))

    def print_counts(self) -> None:
        counts = {
            verdict: self.verdicts[verdict] for verdict in (_AGREE, _ASSUMED, _DISAGREE, _NO_RESULT)
        }
        unseen = {
            "of other games skipped": self._reader.skipped,
            "repeated and read once": self._reader.repeats,
        }
        counts |= {"damaged": self.damaged, **unseen}
        file = sys.stderr if self._args.json else sys.stdout
        # JSON says all the rest, hand by hand.
        if any(unseen.values()) or (any(counts.values()) and not self._args.json):
            print(f"{counted(sum(counts.values()), 'hand')}: {_listed(counts)}.", file=file)
        if self.totals.left_out:
            print(f"Left out of the totals: {_listed(self.totals.left_out)}.", file=file)


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)


def _equities(hand: Hand) -> dict[int, dict[int, float]]:
    """By street, for the seats still in."""
    return {
        street: {seat: p.equity for seat, p in enumerate(result.players) if p.holdings}
        for street, result in equity_by_street(hand, seed=0, threads=None).items()
    }


def _tell(record: Record, hand: Hand, equities: dict[int, dict[int, float]] | None) -> None:
    money = record.money_text
    narrator = Narrator(record.players, money)
    title = f"Hand {printable(record.id)}: {stakes_line(record.rules, money)}"
    lines = [Text(title, "bold underline")]
    for event in narrator.fresh(hand):
        lines += narrator.tell(hand, event)
        if equities and isinstance(event, events.Dealt) and event.street in equities:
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
    if missing := record.assumed_rake(hand):
        return f"the engine's payout agrees, if the missing {record.money_text(missing)} is rake"
    return "the engine's payout agrees with the record"


def _print_json(record: Record, hand: Hand, equities: dict[int, dict[int, float]] | None) -> None:
    assumed = record.assumed_rake(hand)
    fields: dict[str, Any] = {
        "id": record.id,
        "game": record.game,
        "players": record.players,
        "net": hand.payoffs and [record.money_text(net) for net in hand.payoffs],
        "agrees": record.agrees_with(hand),
        "assumed_rake": record.money_text(assumed) if assumed else None,
        "file": record.file,
        "line": record.line,
    }
    if equities is not None:
        seats = range(len(record.players))
        fields["equity"] = {street: [*map(by.get, seats)] for street, by in equities.items()}
    say_json(**fields)
