"""Work out each hand's share of the pot, for named cards or ranges."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from .._native.table import MOST_SETTLED
from .._util.checks import whole_number
from ..cards import NAMES
from ..errors import StudevalError, TableError
from ..odds import equity
from ..odds.calculator import METHODS
from ..table import Rules
from . import charts, equity_report as report
from .options import add_game, add_preset, add_seed
from .output import progress_bar, say
from .pot_odds import Call

_NOTATION = (
    "Write a hand in the order dealt, with the two hole cards first, optionally in parentheses. In "
    "a range, x is any card, K is any king, h is any heart, L is any card from ace to eight, and "
    "[2-5] is a span of ranks. A condition such as :nopair or :suited applies to the cards on its "
    "left, and commas separate alternatives."
)


def configure(parser: ArgumentParser) -> None:
    parser.epilog = _NOTATION
    add = parser.add_argument
    add(
        "hands",
        nargs="+",
        metavar="HAND",
        help='cards or a range for each seat, such as As2s3d or "(LL)8h:nopair"',
    )
    add(
        "--dead",
        action="append",
        default=[],
        metavar="CARDS",
        help='cards that are out of play, such as "4c 5d K"',
    )
    add_game(parser)
    add_preset(parser)
    add("--community", metavar="CARD", help="a community card that has already been dealt")
    add(
        "--put-in",
        type=_chips,
        nargs="+",
        metavar="N",
        help="the chips that each seat has put in, to show its mean winnings from all pots",
    )
    add(
        "--folded",
        type=int,
        nargs="+",
        metavar="N",
        help="with --put-in, the chips of each seat that folded",
    )
    add("--dead-chips", type=int, default=0, metavar="N", help="main-pot chips that no seat put in")
    add(
        "--pot",
        type=int,
        metavar="N",
        help="with --call, the pot before that call, including the bet being called",
    )
    add(
        "--call",
        type=int,
        metavar="N",
        help="say whether the first hand should call this many chips",
    )
    add(
        "--chances",
        action="store_true",
        help="show how often each seat wins, and the hands that it makes",
    )
    add("--by-next-card", action="store_true", help="show the equity after each possible next card")
    add("--by-holding", action="store_true", help="show the equity of each holding in a range")
    add(
        "--method",
        choices=METHODS,
        default="auto",
        help="count every deal, or sample; auto counts when that is quick",
    )
    add("--samples", type=int, metavar="N", help="how many deals to sample")
    add("--threads", type=int, metavar="N", help="how many threads to use (default: all cores)")
    add_seed(parser)
    charts.add_option(parser, "the equities")


def _chips(text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise ArgumentTypeError(f"write whole chips, such as 40 100 100, not {text!r}") from None


def run(args: Namespace) -> int:
    if len(args.hands) < 2:
        raise StudevalError("give at least two hands, and write x for one that is unknown")
    if any(hand in NAMES for hand in args.hands):
        raise StudevalError('put each seat\'s cards in one argument, as in "As 2s 3d" or As2s3d')
    call = _call_from(args)
    with progress_bar("Dealing") as progress:
        result = equity(
            args.hands,
            args.dead,
            method=args.method,
            samples=args.samples,
            seed=args.seed,
            threads=args.threads,
            rules=Rules.preset(args.preset, game=args.game),
            community=args.community,
            put_in=args.put_in and [chips for part in args.put_in for chips in part],
            dead_chips=args.dead_chips,
            folded=args.folded,
            by_next_card=args.by_next_card,
            by_holding=args.by_holding,
            progress=progress,
        )
    heading = report.heading_of(result, args)
    if args.json:
        report.print_json(result, args, call)
    else:
        if call:
            say(*report.verdict(call, result.players[0]), "")
        report.print_tables(result, args.game, heading, args.chances)
        if args.by_holding and all(player.holdings == 1 for player in result.players):
            say("", "There is no table by holding, because no seat has a range.")
    if args.plot:
        charts.equity(result, args.game, heading, args.plot)
    return 0


def _call_from(args: Namespace) -> Call | None:
    if (args.pot is None) != (args.call is None):
        raise StudevalError("--pot and --call go together")
    if args.pot is None:
        return None
    if args.put_in or args.dead_chips:
        raise StudevalError("--pot is the whole pot, so it takes no --put-in or --dead-chips")
    pot = whole_number(args.pot, "the pot", 0, MOST_SETTLED, TableError)
    return Call(pot, whole_number(args.call, "the call", 1, MOST_SETTLED, TableError))
