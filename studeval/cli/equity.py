"""The command `studeval equity`."""

from argparse import ArgumentParser, Namespace

from ..cards import NAMES
from ..errors import StudevalError
from ..odds import equity
from ..odds.calculator import METHODS
from ..table import Rules
from . import charts, equity_report as report
from .money import Unit, parse_amount, parse_amounts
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
        type=parse_amounts,
        nargs="+",
        metavar="N",
        help="the chips that each seat has put in, to show its mean winnings from all pots",
    )
    add(
        "--folded",
        type=parse_amount,
        nargs="+",
        metavar="N",
        help="with --put-in, the chips of each seat that folded",
    )
    add("--dead-chips", type=parse_amount, metavar="N", help="main-pot chips that no seat put in")
    add(
        "--pot",
        type=parse_amount,
        metavar="N",
        help="with --call, the pot before that call, including the bet being called",
    )
    add(
        "--call",
        type=parse_amount,
        metavar="N",
        help="say whether the first hand should call this amount, such as 20 or 0.20",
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


def run(args: Namespace) -> int:
    if len(args.hands) < 2:
        raise StudevalError("give at least two hands, and write x for one that is unknown")
    if any(hand in NAMES for hand in args.hands):
        raise StudevalError('put each seat\'s cards in one argument, as in "As 2s 3d" or As2s3d')
    put_in = [each for word in args.put_in or () for each in word]
    unit = Unit.fitting([*put_in, *(args.folded or ()), args.dead_chips, args.pot, args.call])
    call = _call_from(args, unit)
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
            put_in=args.put_in and [*map(unit.chips, put_in)],
            dead_chips=unit.chips(args.dead_chips),
            folded=args.folded and [*map(unit.chips, args.folded)],
            by_next_card=args.by_next_card,
            by_holding=args.by_holding,
            progress=progress,
        )
    heading = report.heading_of(result, args)
    if args.json:
        report.print_json(result, args, call, unit)
    else:
        if call:
            say(*report.verdict(call, result.players[0], unit), "")
        report.print_tables(result, args.game, heading, args.chances, unit)
        if args.by_holding and all(player.holdings == 1 for player in result.players):
            say("", "There is no table by holding, because no seat has a range.")
    if args.plot:
        charts.equity(result, args.game, heading, args.plot)
    return 0


def _call_from(args: Namespace, unit: Unit) -> Call | None:
    if (args.pot is None) != (args.call is None):
        raise StudevalError("--pot and --call go together")
    if args.pot is None:
        return None
    if args.put_in or args.dead_chips:
        raise StudevalError("--pot is the whole pot, so it takes no --put-in or --dead-chips")
    if not args.call:
        raise StudevalError("the call must be more than 0")
    return Call(unit.chips(args.pot), unit.chips(args.call))
