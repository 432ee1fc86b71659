"""Work out each hand's share of the pot, for named cards or ranges."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .._checks import whole_number
from .._native.table import MOST_SETTLED
from ..cards import DECK, NAMES, RANKS, SUITS, Game, format_cards
from ..errors import StudevalError, TableError
from ..odds import Equity, SeatEquity, equity
from ..odds.calculator import METHODS
from ..ranges.notation import suited_hints
from ..table import Rules
from . import charts
from .grouping import like_holdings
from .options import add_game, add_preset, add_seed
from .output import complain, counted, error_note, printable, progress_bar, say, say_json, say_table
from .story import GAME_NAMES

_FIGURES = (
    *("reading", "holdings", "equity", "std_error", "scoop", "high", "low", "wins_high"),
    *("wins_low", "makes_low", "lows", "categories", "chips", "chips_error"),
)
_RAREST_SHOWN = 5e-5  # any rarer would print as 0.00
_SMALLEST_GAIN = 0.005  # in chips; any less would print as 0.00
_MOST_GROUPS = 200  # of holdings, in a table


@dataclass(frozen=True, slots=True)
class Call:
    """A call that ends the betting. `pot` is all the chips in the pot except the call itself."""

    pot: int
    chips: int

    def __post_init__(self) -> None:
        whole_number(self.pot, "the pot", 0, MOST_SETTLED, TableError)
        whole_number(self.chips, "the call", 1, MOST_SETTLED, TableError)

    @property
    def break_even(self) -> float:
        return self.chips / (self.pot + self.chips)

    def gain(self, equity: float) -> float:
        """The mean chips by which calling does better than folding."""
        return equity * (self.pot + self.chips) - self.chips


def configure(parser: ArgumentParser) -> None:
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
        help="the chips that each seat has put in, to show its mean take from all pots",
    )
    add(
        "--folded",
        type=int,
        nargs="+",
        metavar="N",
        help="with --put-in, the chips of each seat that folded",
    )
    add("--dead-chips", type=int, default=0, metavar="N", help="any other chips in the main pot")
    add(
        "--pot",
        type=int,
        metavar="N",
        help="with --call, all the chips in the pot except that call",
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
    charts.add_option(parser)


def _chips(text: str) -> list[int]:
    try:
        return [int(part) for part in text.replace(",", " ").split()]
    except ValueError:
        raise ArgumentTypeError(f"write whole chips, such as 40 100 100, not {text!r}") from None


def run(args: Namespace) -> int:
    if (args.pot is None) != (args.call is None):
        raise StudevalError("--pot and --call go together")
    if args.pot is not None and (args.put_in or args.dead_chips):
        raise StudevalError("--pot is the whole pot, so it takes no --put-in or --dead-chips")
    call = None if args.pot is None else Call(args.pot, args.call)
    for hint in dict.fromkeys(hint for hand in args.hands for hint in suited_hints(hand)):
        (complain if args.json else say)(f"Note: {hint}")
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
    heading = _heading(result, args)
    if args.json:
        _print_json(result, args, call)
    else:
        if call:
            say(*_verdict(call, result.players[0]), "")
        _print(result, args.game, heading, args.chances)
    if args.plot:
        charts.equity(result, args.game, heading, args.plot)
    return 0


def _heading(result: Equity, args: Namespace) -> str:
    dead = printable(" ".join(args.dead).strip())
    shared = f" ({printable(args.community)})" if args.community else ""
    return (
        f"{GAME_NAMES[args.game]}, with {f'{dead} dead' if dead else 'no dead cards'}"
        f"{f' and a community card{shared}' if result.community else ''}. "
        f"{'Exact, over' if result.exact else 'Sampled, from'} {counted(result.deals, 'deal')}."
    )


def _print_json(result: Equity, args: Namespace, call: Call | None) -> None:
    def keyed(figures: Any, name: Callable[[Any], str]) -> Any:
        return figures and {name(key): value for key, value in figures.items()}

    players = [
        {
            "hand": hand,
            **{name: getattr(player, name) for name in _FIGURES},
            "shares": keyed(player.shares, str),
            "by_next_card": keyed(player.by_next_card, NAMES.__getitem__),
            "next_card_errors": keyed(player.next_card_errors, NAMES.__getitem__),
            "by_holding": keyed(player.by_holding, format_cards),
            "holding_chances": keyed(player.holding_chances, format_cards),
            "holding_errors": keyed(player.holding_errors, format_cards),
        }
        for hand, player in zip(args.hands, result.players, strict=True)
    ]
    say_json(
        players=players,
        exact=result.exact,
        deals=result.deals,
        community=result.community,
        game=args.game,
        call_gains=call and call.gain(result.players[0].equity),
        break_even=call and call.break_even,
    )


def _percent(share: float | None, places: int = 2) -> str:
    return "" if share is None else f"{100 * share:.{places}f}"


def _verdict(call: Call, player: SeatEquity) -> list[str]:
    gain, error = call.gain(player.equity), (call.pot + call.chips) * player.std_error
    is_close = abs(gain) <= max(2 * error, _SMALLEST_GAIN)
    advice = "Too close to say" if is_close else "Call" if gain > 0 else "Fold"
    return [
        f"{advice}: paying {call.chips:,} for a pot of {call.pot:,} is worth "
        f"{gain:+,.2f}{f' ± {error:,.2f}' if error else ''} to seat 0, if no more is bet.",
        f"Its equity is {player.equity:.2%}, and the call breaks even at {call.break_even:.2%}.",
    ]


def _print(result: Equity, game: Game, heading: str, with_chances: bool) -> None:
    players = result.players
    readings = (p.reading if len(p.reading) < 200 else f"{p.reading[:197]}..." for p in players)
    rows = ([str(s), reading, f"{players[s].holdings:,}"] for s, reading in enumerate(readings))
    say_table(["seat", "read as", "holdings"], rows, left=2)
    say(heading)
    for title, figures in _tables(result, game, with_chances):
        _say_by_seat(title, len(players), figures)
    if players[0].chips is not None:
        errors = [] if result.exact else ["± one standard error"]
        rows = (
            [str(s), f"{p.chips:,.2f}", f"{p.chips_error:,.2f}"][: 2 + len(errors)]
            for s, p in enumerate(players)
        )
        say("")
        say_table(["seat", "mean chips from all its pots", *errors], rows)
    for seat, player in enumerate(players):
        _print_next_cards(seat, player)
        _print_holdings(seat, player, game)


def _tables(
    result: Equity, game: Game, with_chances: bool
) -> Iterable[tuple[str, dict[str, Sequence[str]]]]:
    """Yields each table's title and rows. Shares and chances are kept apart, to avoid confusion."""
    players = result.players

    def named(**labels: str) -> dict[str, Sequence[str]]:
        return {
            label: [_percent(getattr(p, name)) for p in players] for name, label in labels.items()
        }

    def keyed(name: str, keys: Iterable[Any], label: Callable[[Any], str] = str) -> Any:
        chances = [getattr(player, name) for player in players]
        return {label(key): [_percent(each.get(key, 0)) for each in chances] for key in keys}

    is_split = game == "stud8"
    error = {} if result.exact else {"std_error": "± one standard error"}
    halves = {"high": "from the high", "low": "from the low"} if is_split else {}
    yield "share of the pot, %", named(equity="equity", **error, **halves)
    if not with_chances:
        return
    wins = {} if game == "razz" else {"wins_high": "wins or ties the high"}
    wins |= {} if game == "stud" else {"wins_low": "wins or ties the low"}
    wins |= {"makes_low": "makes a low"} if is_split else {}
    yield "how often, %", named(scoop="takes the whole pot", **wins)
    met = {share for p in players for share, chance in p.shares.items() if chance >= _RAREST_SHOWN}
    yield "how often it gets, %", keyed("shares", sorted(met, reverse=True), _part_of_the_pot)
    highs = keyed("categories", [*players[0].categories][::-1])
    yield "how often it makes, %", highs | keyed("lows", players[0].lows, _low_name)


def _part_of_the_pot(share: Any) -> str:
    return {0: "nothing", 1: "the whole pot"}.get(share) or f"{share} of the pot"


def _low_name(top: str) -> str:
    return "a paired low" if top == "pair" else f"{'an' if top == '8' else 'a'} {top} low"


def _say_by_seat(title: str, seats: int, figures: dict[str, Sequence[str]]) -> None:
    names = [f"seat {seat}" if seats < 7 else str(seat) for seat in range(seats)]  # for 80 columns
    say("")
    say_table([title, *names], ([label, *row] for label, row in figures.items()))


def _print_next_cards(seat: int, player: SeatEquity) -> None:
    if by_card := player.by_next_card:
        note = error_note((player.next_card_errors or {}).values())
        say("", f"Equity % of seat {seat} by its next card{note}")
        suits = (
            [suit, *(_percent(by_card.get(card), 0) for card in range(first, DECK, len(SUITS)))]
            for first, suit in enumerate(SUITS)
        )
        say_table(["", *RANKS], suits)


def _print_holdings(seat: int, player: SeatEquity, game: Game) -> None:
    groups = like_holdings(player, game)
    if len(groups) < 2:
        return
    columns = [f"seat {seat} holding", "holdings", "how often, %", "its equity, %"]
    rows = [[str(g), f"{g.holdings:,}", _percent(g.chance), _percent(g.equity, 1)] for g in groups]
    if player.std_error:
        columns.append("± std. error")
        rows = [[*row, _percent(g.std_error)] for row, g in zip(rows, groups, strict=True)]
    if (more := len(rows) - _MOST_GROUPS) > 0:
        rows[_MOST_GROUPS // 2 : -_MOST_GROUPS // 2] = [[f"{more:,} more: see --json"]]
    say("")
    say_table(columns, rows)
