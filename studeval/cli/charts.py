"""The charts behind --plot. They need the `plot` extra, which is loaded only here."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import accumulate
from math import isnan, nan
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from .._util.files import replacing
from ..cards import RANKS, UP, known, rank_of, suit_of
from ..games import row_of
from .grouping import LikeHoldings, by_next_rank, like_holdings
from .output import counted, error_note, printable

if TYPE_CHECKING:
    from ..games import Game
    from ..odds import Equity, SeatEquity
    from ..sim import MatchResult

_BARS_PER_END = 12  # of a chart of holdings
_MOST_PANELS = 6
_BLUE, _ORANGE = "#31688e", "#f0a830"


def add_option(parser: ArgumentParser, subject: str) -> None:
    description = f"chart {subject} in a .png, .svg or .pdf file (needs matplotlib)"
    parser.add_argument("--plot", type=_chart_path, metavar="FILE", help=description)


def _chart_path(text: str) -> Path:
    """Checks the path before the work starts, so that a long run is not wasted."""
    path = Path(text)
    try:
        import matplotlib
    except ModuleNotFoundError:
        raise ArgumentTypeError("install matplotlib, or studeval's `plot` extra") from None
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise ArgumentTypeError(f"{text} must end in .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise ArgumentTypeError(f"there is no folder {path.parent}")
    matplotlib.rcParams["text.parse_math"] = False  # a name with $ in it is not a formula
    return path


def _figure(title: str, heights: list[float]) -> tuple[Any, list[Any]]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, sum(heights) + 0.5), dpi=120, layout="constrained")
    figure.suptitle(title)
    axes = list(figure.subplots(len(heights), height_ratios=heights, squeeze=False)[:, 0])
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _save(figure: Any, path: Path) -> None:
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def equity(result: Equity, game: Game, heading: str, path: Path) -> None:
    """Draws each seat's share, and then any results by next card or by holding."""
    players = result.players
    readings = (shorten(player.reading, 36, placeholder=" ...") for player in players)
    labels = [f"Seat {seat}, {reading}" for seat, reading in enumerate(readings)]
    seats = list(zip(labels, players, strict=True))
    maps = [(label, p) for label, p in seats if p.by_next_card]
    ranges = [(label, p) for label, p in seats if len(like_holdings(p, game)) > 1]
    heights = [1.2 + 0.5 * len(players), *[1.8] * len(maps), *[5.5] * len(ranges)]
    figure, (bars, *panels) = _figure(fill(heading, 90), heights)
    _shares(bars, labels, result, game)
    for panel, (label, player) in zip(panels, maps, strict=False):
        _next_cards(panel, label, player, game)
    for panel, (label, player) in zip(panels[len(maps) :], ranges, strict=True):
        _holdings(panel, label, player, game)
    _save(figure, path)


def _shares(bars: Any, labels: list[str], result: Equity, game: Game) -> None:
    players = result.players
    highs, lows = [100 * p.high for p in players], [100 * p.low for p in players]
    bars.barh(labels, highs, label="won with the high", color=_BLUE)
    ends = bars.barh(labels, lows, left=highs, label="won with the low", color=_ORANGE)
    errors = ["" if result.exact else f" ± {100 * p.std_error:.2f}" for p in players]
    totals = [f"{100 * p.equity:.2f}{error}%" for p, error in zip(players, errors, strict=True)]
    bars.bar_label(ends, totals, padding=4)
    bars.set(xlabel="share of the pot, %", xlim=(0, 125 * max(p.equity for p in players)))
    bars.invert_yaxis()
    if row_of(game).is_split:
        bars.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _rank_order(game: Game) -> list[int]:
    """Returns the ranks from left to right. Where lows count, the ace goes beside the deuce."""
    *others, ace = range(len(RANKS))
    return [ace, *others] if row_of(game).plays_low else [*others, ace]


def _map(
    panel: Any,
    cells: Mapping[tuple[int, int], float],
    rows: Sequence[str],
    game: Game,
    centre: float,
) -> None:
    """Draws a grid of equities by (row, column), blue above `centre` and red below it."""
    grid = [
        [100 * cells.get((row, column), nan) for column in range(len(RANKS))]
        for row in range(len(rows))
    ]
    reach = max(0.01, *(abs(value - centre) for value in cells.values()))
    limits = {"vmin": 100 * (centre - reach), "vmax": 100 * (centre + reach)}
    image = panel.imshow(grid, cmap="RdBu", aspect="auto", alpha=0.6, **limits)
    key = panel.figure.colorbar(
        image, ax=panel, label="equity, %", pad=0.02, fraction=0.04, aspect=2 * max(len(rows), 4)
    )
    key.ax.set_ylim(max(limits["vmin"], 0), min(limits["vmax"], 100))
    for (row, column), value in cells.items():
        panel.text(column, row, f"{100 * value:.0f}", ha="center", va="center")
    panel.set_xticks(range(len(RANKS)), [RANKS[rank] for rank in _rank_order(game)])
    panel.set_yticks(range(len(rows)), rows)


def _next_cards(panel: Any, label: str, player: SeatEquity, game: Game) -> None:
    column_of = _rank_order(game).index
    if by_rank := by_next_rank(player, game):
        cells = {(0, column_of(rank)): value for rank, value in by_rank.items()}
    else:
        came_up = (item for item in (player.by_next_card or {}).items() if not isnan(item[1]))
        cells = {(suit_of(card), column_of(rank_of(card))): value for card, value in came_up}
    _map(panel, cells, ["any suit"] if by_rank else "♣♦♥♠", game, player.equity)
    title = f"{label}: equity % by next card, from {player.equity:.0%} now"
    _set_title(panel, title, (player.next_card_errors or {}).values())


def _holdings(panel: Any, label: str, player: SeatEquity, game: Game) -> None:
    """Draws a grid if only the hole cards differ, and otherwise bars for the best and worst."""
    groups = like_holdings(player, game)
    title = f"{label}: equity % by holding, {player.equity:.0%} on average"
    if groups[0].is_in_order:
        order = _rank_order(game)
        plainest = min(group.flush for group in groups)
        cells: dict[Any, list[LikeHoldings]] = defaultdict(list)
        for group in groups:
            low, high = sorted(map(order.index, known(group.ranks[: UP.start])))
            cells[(low, high) if group.flush > plainest else (high, low)].append(group)
        means = {
            at: fmean([g.equity for g in cell], [g.chance for g in cell])
            for at, cell in cells.items()
        }
        _map(panel, means, [RANKS[rank] for rank in order], game, player.equity)
        has_draws = any(group.flush > plainest for group in groups)
        note = "; above the diagonal, their suits make a better flush draw" if has_draws else ""
        panel.set_xlabel(f"the hole cards{note}")
    else:
        if len(groups) > 2 * _BARS_PER_END:
            groups[_BARS_PER_END:-_BARS_PER_END] = []
            title += "; the best and the worst"
        bars = panel.barh([*map(str, groups)], [100 * g.equity for g in groups], color=_BLUE)
        panel.bar_label(bars, fmt="%.0f", padding=3)
        panel.invert_yaxis()
    _set_title(panel, title, (group.std_error for group in groups))


def _set_title(panel: Any, title: str, errors: Iterable[float]) -> None:
    panel.set_title(fill(title + error_note(errors), 100), fontsize=10)


def winnings(result: MatchResult, stakes: str, path: Path) -> None:
    """Draws each bot's winnings over the course of a match."""
    figure, (panel,) = _figure(f"{stakes}. Winnings, with a band of two standard errors", [4.5])
    hands = [0, *(point.hands for point in result.checkpoints)]
    lines = []
    for index in range(len(result.players)):
        standings = [(point.hands, point.players[index]) for point in result.checkpoints]
        below, won, above = (
            [0, *(played * (bot.mean + errors * bot.std_error) for played, bot in standings)]
            for errors in (-2, 0, 2)
        )
        lines += panel.plot(hands, won)
        panel.fill_between(hands, below, above, color=lines[-1].get_color(), alpha=0.2, linewidth=0)
    panel.axhline(0, color="grey", linewidth=0.8)
    panel.set(xlabel="hands", ylabel="chips won", xlim=(0, result.hands))
    panel.yaxis.set_major_formatter("{x:,.0f}")
    panel.xaxis.set_major_formatter("{x:,.0f}")
    names = [
        f"{printable(p.name)}: {p.mean:+.2f} ± {p.std_error:.2f} a hand" for p in result.players
    ]
    panel.legend(lines, names, frameon=False)
    _save(figure, path)


def results(
    by_unit: Mapping[str, Mapping[str, list[tuple[datetime | None, float]]]], path: Path
) -> None:
    """Draws players' winnings by hands played, with a panel for each currency or tournament.

    The hands are sorted by time if all of them have one.
    """
    units = sorted(by_unit, key=lambda unit: -sum(map(len, by_unit[unit].values())))
    shown = f", in the {_MOST_PANELS} units most played" if units[_MOST_PANELS:] else ""
    figure, panels = _figure(f"Winnings{shown}", [3.0] * len(units[:_MOST_PANELS]))
    for panel, unit in zip(panels, units, strict=False):
        is_timed = all(when for hands in by_unit[unit].values() for when, _ in hands)
        lines, names = [], []
        for name, hands in by_unit[unit].items():
            in_order = sorted(hands, key=itemgetter(0)) if is_timed else hands
            won = [amount for _, amount in in_order]
            lines += panel.plot([0, *accumulate(won)])
            total = f"{sum(won):+,.2f}".removesuffix(".00")
            names.append(f"{printable(name)}: {total} in {counted(len(won), 'hand')}")
        panel.locator_params(axis="x", integer=True)
        panel.axhline(0, color="grey", linewidth=0.8)
        panel.set(xlabel="hands played", ylabel=fill(printable(unit), 30))
        panel.legend(lines, names, frameon=False)
    _save(figure, path)
