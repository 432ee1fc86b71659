"""Work out each hand's share of the pot, for named cards or ranges."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..cards import DECK, NAMES, RANKS, SUITS
from ..evaluator import CATEGORIES
from ..odds import Equity, SeatEquity, equity
from ..odds.calculator import METHODS
from ..table import Rules
from . import charts
from .options import add_game, add_preset, add_seed
from .output import counted, progress_bar, say, say_json, say_table


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "hands", nargs="+", metavar="HAND", help='cards or a range, such as As2s3d or "(LL)8h"'
    )
    parser.add_argument(
        "--dead", action="append", default=[], metavar="CARDS", help='such as "4c 5d K"'
    )
    add_game(parser)
    add_preset(parser)
    parser.add_argument("--community", metavar="CARD", help="a community card already dealt")
    parser.add_argument("--by-next-card", action="store_true", help="equity by each next card")
    parser.add_argument("--method", choices=METHODS, default="auto", help="default: auto")
    parser.add_argument("--samples", type=int, metavar="N", help="deals, if it is sampled")
    parser.add_argument("--threads", type=int, metavar="N", help="default: all cores")
    add_seed(parser)
    charts.add_option(parser)


def run(args: Namespace) -> int:
    with progress_bar("Dealing") as progress:
        result = equity(
            args.hands,
            args.dead,
            args.game,
            args.method,
            args.samples,
            args.seed,
            args.threads,
            rules=Rules.preset(args.preset, game=args.game),
            community=args.community,
            by_next_card=args.by_next_card,
            progress=progress,
        )
    if args.json:
        players = [_fields(*seat) for seat in zip(args.hands, result.players, strict=True)]
        say_json(**asdict(result) | {"game": args.game, "players": players})
    else:
        _print(result)
    if args.plot:
        charts.equity(result, method_line(result), args.plot)
    return 0


def method_line(result: Equity) -> str:
    method = "Exact, over" if result.exact else "Sampled, from"
    shared = ", with a community card on seventh street" if result.community else ""
    return f"{method} {counted(result.deals, 'deal')}{shared}"


def _fields(hand: str, seat: SeatEquity) -> dict[str, object]:
    by_card = seat.by_next_card
    return {
        "hand": hand,
        **asdict(seat),
        "shares": {str(share): chance for share, chance in seat.shares.items()},
        "by_next_card": by_card and {NAMES[card]: value for card, value in by_card.items()},
    }


def _percent(share: float | None, places: int = 2) -> str:
    return "" if share is None else f"{100 * share:.{places}f}"


def _print(result: Equity) -> None:
    players = result.players
    rows = []
    for seat, p in enumerate(players):
        reading = p.reading if len(p.reading) < 200 else f"{p.reading[:197]}..."
        error = "" if result.exact else f" ± {_percent(p.std_error)}"
        figures = map(_percent, (p.scoop, p.high, p.low, p.makes_low))
        rows.append([str(seat), reading, f"{p.holdings:,}", _percent(p.equity) + error, *figures])
    columns = ["seat", "read as", "holdings", "equity %", "scoop", "high", "low", "has low"]
    say_table(columns, rows, left=2)
    say(f"{method_line(result)}{'' if result.exact else '; ± is one standard error'}.")

    seats = [f"seat {seat}" for seat in range(len(players))]
    # Shares too rare to show at two decimals would only add rows of zeros.
    shares = sorted({s for p in players for s, n in p.shares.items() if n >= 5e-5}, reverse=True)
    say("")
    say_table(
        ["% taking", *seats],
        ([str(share), *(_percent(p.shares.get(share, 0)) for p in players)] for share in shares),
    )
    if players[0].categories:
        say("")
        say_table(
            ["% ending with", *seats],
            ([name, *(_percent(p.categories[name]) for p in players)] for name in CATEGORIES[::-1]),
        )
    for name, player in zip(seats, players, strict=True):
        if by_card := player.by_next_card:
            say("", f"Equity % of {name} by its next card")
            suits = (
                [suit, *(_percent(by_card.get(card), 0) for card in range(first, DECK, 4))]
                for first, suit in enumerate(SUITS)
            )
            say_table(["", *RANKS], suits)
