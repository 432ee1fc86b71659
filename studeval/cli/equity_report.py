"""Prints the result of `studeval equity`, as tables or as JSON."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from math import isnan
from typing import Any

from ..cards import DECK, NAMES, RANKS, SUITS, format_cards
from ..games import Game, row_of
from ..odds import Equity, SeatEquity
from .grouping import by_next_rank, like_holdings
from .money import Unit
from .output import counted, error_note, printable, say, say_json, say_table
from .pot_odds import Call

_FIGURES = (
    *("reading", "holdings", "equity", "std_error", "scoop", "high", "low", "wins_high"),
    *("wins_low", "makes_low", "lows", "categories"),
)
_RAREST_SHOWN = 5e-5  # any rarer would print as 0.00
_SMALLEST_GAIN = 0.005  # in chips; any less would print as 0.00
_MOST_GROUPS = 200  # of holdings, in a table
_LONGEST_READING = 200  # characters


def heading_of(result: Equity, args: Namespace) -> str:
    """Returns the line that names the game and the dead cards, and says if the result is exact."""
    dead = printable(" ".join(args.dead).strip())
    cards = f"{dead} dead" if dead else "no dead cards"
    cards += " and a community card" if result.community else ""
    cards += f" ({printable(args.community)})" if args.community else ""
    method = "Exact, over" if result.exact else "Sampled, from"
    return f"{row_of(args.game).title}, with {cards}. {method} {counted(result.deals, 'deal')}."


def print_json(result: Equity, args: Namespace, call: Call | None, unit: Unit) -> None:
    def keyed(figures: Any, name: Callable[[Any], str]) -> Any:
        return figures and {name(key): None if isnan(v) else v for key, v in figures.items()}

    players = [
        {
            "hand": hand,
            **{name: getattr(player, name) for name in _FIGURES},
            "chips": unit.amount(player.chips),
            "chips_error": unit.amount(player.chips_error),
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
        call_gains=call and unit.amount(call.gain(result.players[0].equity)),
        break_even=call and call.break_even,
    )


def _percent(share: float | None, places: int = 2) -> str:
    return "" if share is None or isnan(share) else f"{100 * share:.{places}f}"


def verdict(call: Call, player: SeatEquity, unit: Unit) -> list[str]:
    """Returns the lines that say whether `player`, in seat 0, should make the call."""
    gain, error = call.gain(player.equity), (call.pot + call.chips) * player.std_error
    is_close = abs(gain) <= max(2 * error, _SMALLEST_GAIN)
    advice = "Too close to say" if is_close else "Call" if gain > 0 else "Fold"
    worth = unit.mean(gain, sign="+") + (f" ± {unit.mean(error)}" if error else "")
    return [
        f"{advice}: paying {unit.text(call.chips)} for a pot of {unit.text(call.pot)} is worth "
        f"{worth} to seat 0, if no more is bet.",
        f"Its equity is {player.equity:.2%}, and the call breaks even at {call.break_even:.2%}.",
    ]


def print_tables(result: Equity, game: Game, heading: str, with_chances: bool, unit: Unit) -> None:
    """Prints how each seat was read, its equity, and whichever other tables were asked for."""
    players = result.players
    rows = ([str(s), _cut_short(p.reading), f"{p.holdings:,}"] for s, p in enumerate(players))
    say_table(["seat", "read as", "holdings"], rows, left=2)
    say(heading)
    for title, figures in _tables(result, game, with_chances):
        _say_by_seat(title, len(players), figures)
    if players[0].chips is not None:
        errors = [] if result.exact else ["± one standard error"]
        rows = (
            [str(s), unit.mean(p.chips), unit.mean(p.chips_error)][: 2 + len(errors)]
            for s, p in enumerate(players)
        )
        say("")
        say_table(["seat", "mean chips from all its pots", *errors], rows)
    for seat, player in enumerate(players):
        _print_next_cards(seat, player, game)
        _print_holdings(seat, player, game)


def _cut_short(reading: str) -> str:
    return reading if len(reading) < _LONGEST_READING else f"{reading[: _LONGEST_READING - 3]}..."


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

    row = row_of(game)
    error = {} if result.exact else {"std_error": "± one standard error"}
    halves = {"high": "from the high", "low": "from the low"} if row.is_split else {}
    yield "share of the pot, %", named(equity="equity", **error, **halves)
    if not with_chances:
        return
    wins = {"wins_high": "wins or ties the high"} if row.plays_high else {}
    wins |= {"wins_low": "wins or ties the low"} if row.plays_low else {}
    wins |= {"makes_low": "makes a low"} if row.has_qualifier else {}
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


def _print_next_cards(seat: int, player: SeatEquity, game: Game) -> None:
    if by_card := player.by_next_card:
        note = error_note((player.next_card_errors or {}).values())
        say("", f"Equity % of seat {seat} by its next card{note}")
        if by_rank := by_next_rank(player, game):
            rows = ([RANKS[rank], _percent(equity, 1)] for rank, equity in by_rank.items())
            say_table(["rank", "equity %"], rows)
            return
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
