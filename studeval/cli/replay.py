"""The command `studeval replay`."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from .._util.parallel import Progress
from ..errors import HistoryError, StudevalError
from ..history import Record, read, write_phh
from ..table import Hand
from . import charts, review
from .options import refuse_to_replace
from .output import complain, counted, printable, progress_bar
from .totals import Totals

_AGREE, _ASSUMED = "agree", "agree only if missing chips are rake"
_DISAGREE, _NO_RESULT = "disagree", "with no recorded result"
_MOST_GAMES = 8  # how many of the skipped games are named
_VERDICTS = {True: _AGREE, False: _DISAGREE, None: _NO_RESULT}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="FILE|FOLDER", help="hand histories, or folders of them")
    add(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="the files' encoding, such as cp1252 (default: utf-8)",
    )
    add("--player", action="append", default=[], metavar="NAME", help="select this player's hands")
    add(
        "--hand", action="append", default=[], metavar="ID", help="select the hand with this number"
    )
    detail = parser.add_mutually_exclusive_group()
    detail.add_argument(
        "--equity", action="store_true", help="show each seat's equity on each street"
    )
    detail.add_argument(
        "--as",
        dest="hero",
        metavar="NAME",
        help="review this player's decisions, from what they could see at the time",
    )
    detail.add_argument(
        "--summary", action="store_true", help="print each player's totals, and not the hands"
    )
    add("--to-phh", type=Path, metavar="FILE", help="convert the hands to a .phh or .phhs file")
    add("--force", action="store_true", help="let --to-phh overwrite a file")
    charts.add_option(parser, "each --player's winnings")


def run(args: Namespace) -> int:
    if args.plot and not args.player:
        raise StudevalError("--plot draws a player's winnings: name one with --player")
    reading = _Reading(args)
    is_asked_for = args.json or args.equity or args.hero is not None
    is_quiet = args.summary or ((args.to_phh or args.plot) and not is_asked_for)
    with progress_bar("Replaying", is_quiet or not sys.stdout.isatty()) as progress:
        hands = reading.hands(progress, is_quiet)
        if args.to_phh:
            write_phh(reading.guarding(args.to_phh, hands), args.to_phh)
        for _ in hands:
            pass
    if args.summary:
        reading.totals.print(args.json)
    reading.print_counts()
    if args.plot:
        if not reading.totals.each:
            raise StudevalError("there is nothing to draw: no hand has a result that is certain")
        charts.results(reading.totals.each, args.plot)
    return 2 if reading.bad_files else 1 if reading.damaged or reading.verdicts[_DISAGREE] else 0


class _Reading:
    """One pass over the files, with counts of what became of each hand."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._reader = read(args.paths, self._report, args.encoding)
        self._ids = {number.removeprefix("#") for number in args.hand} | {*args.hand}
        self._passed_over = self.bad_files = self.damaged = 0
        self.verdicts: Counter[str] = Counter()
        self.totals = Totals(args.player, keeps_each=bool(args.plot))

    def _report(self, error: HistoryError) -> None:
        complain(str(error))
        self.damaged += error.line is not None
        self.bad_files += error.line is None

    def _is_selected(self, record: Record) -> bool:
        has_player = not self._args.player or any(p in self._args.player for p in record.players)
        has_hero = self._args.hero in (None, *record.players)
        return has_player and has_hero and (not self._ids or record.id in self._ids)

    def hands(self, progress: Progress, is_quiet: bool) -> Iterator[Hand]:
        """Replays and yields each selected hand, and prints it unless `is_quiet`."""
        args, selected = self._args, 0
        for record in self._reader:
            progress(self._reader.position, self._reader.size)
            if not self._is_selected(record):
                self._passed_over += 1
                continue
            selected += 1
            try:
                hand = record.replay()
            except HistoryError as error:
                self._report(error)
                continue
            verdict = _VERDICTS[record.agrees_with(hand)]
            verdict = _ASSUMED if verdict == _AGREE and record.assumed_rake(hand) else verdict
            self.verdicts[verdict] += 1
            if args.summary or args.plot:
                self.totals.add(record, hand)
            if not is_quiet:
                (review.tell_json if args.json else review.tell)(
                    record, hand, args.equity, args.hero
                )
            elif verdict == _DISAGREE:
                complain(str(record.error(review.verdict(record, hand))))
            yield hand
        if self._passed_over and not selected:
            asked = [[f"player {p!r}" for p in args.player], [f"number {n}" for n in args.hand]]
            asked += [] if args.hero is None else [[f"player {args.hero!r}"]]
            wanted = " with ".join(" or ".join(any_of) for any_of in asked if any_of)
            raise StudevalError(f"of {counted(self._passed_over, 'hand')} read, none has {wanted}")

    def guarding(self, target: Path, hands: Iterator[Hand]) -> Iterator[Hand]:
        """Yields the hands, but raises if writing them could lose what `target` holds."""
        exists = target.exists()
        if exists and any(map(target.samefile, self._reader.files)):
            raise HistoryError("--to-phh would overwrite a file being read", str(target))
        refuse_to_replace(target, self._args.force)
        yield from hands
        if exists and (self.bad_files or self.damaged):
            raise HistoryError("not replaced, since some input could not be read", str(target))

    def print_counts(self) -> None:
        verdicts = _AGREE, _ASSUMED, _DISAGREE, _NO_RESULT
        counts = {words: self.verdicts[words] for words in verdicts}
        unseen = {
            f"of other games skipped ({_games(self._reader.skipped_games)})": self._reader.skipped,
            "cancelled": self._reader.cancelled,
            "repeated and read once": self._reader.repeats,
            "not selected": self._passed_over,
        }
        counts |= {"damaged": self.damaged, **unseen}
        file = sys.stderr if self._args.json else sys.stdout
        # With --json, the other counts can be worked out from the hands' own lines.
        if any(unseen.values()) or (any(counts.values()) and not self._args.json):
            print(f"{counted(sum(counts.values()), 'hand')}: {_listed(counts)}.", file=file)
        if self.totals.left_out:
            print(f"Left out of the totals: {_listed(self.totals.left_out)}.", file=file)


def _games(counts: Counter[str]) -> str:
    names = [printable(name) for name, _ in counts.most_common(_MOST_GAMES)]
    return "; ".join(names) + "; ..." * (len(counts) > _MOST_GAMES)


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
