"""The charts behind --plot. They need the `plot` extra, which is loaded only here."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from math import nan
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Any

from .._files import replacing
from ..cards import DECK, RANKS, rank_of, suit_of

if TYPE_CHECKING:
    from ..odds import Equity
    from ..sim import MatchResult


def add_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--plot", type=_chart_path, metavar="FILE", help="draw a chart: .png, .svg or .pdf"
    )


def _chart_path(text: str) -> Path:
    """Checked before the work, so that a long run is not lost."""
    path = Path(text)
    try:
        import matplotlib
    except ModuleNotFoundError:
        raise ArgumentTypeError("charts need matplotlib, from studeval's `plot` extra") from None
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


def equity(result: Equity, method: str, path: Path) -> None:
    players = result.players
    labels = [
        f"{seat}: {shorten(p.reading, 36, placeholder=' ...')}" for seat, p in enumerate(players)
    ]
    grids = [
        (label, p.by_next_card) for label, p in zip(labels, players, strict=True) if p.by_next_card
    ]
    figure, (bars, *panels) = _figure(
        f"Share of the pot. {method}", [1.2 + 0.5 * len(players)] + [1.8] * len(grids)
    )
    highs = [100 * p.high for p in players]
    bars.barh(labels, highs, label="won with the high", color="#31688e")
    lows = bars.barh(
        labels,
        [100 * p.low for p in players],
        left=highs,
        label="won with the low",
        color="#f0a830",
    )
    errors = ["" if result.exact else f" ± {100 * p.std_error:.2f}" for p in players]
    totals = [f"{100 * p.equity:.2f}{error}%" for p, error in zip(players, errors, strict=True)]
    bars.bar_label(lows, totals, padding=4)
    bars.set(xlabel="equity, %", xlim=(0, 125 * max(p.equity for p in players)))
    bars.invert_yaxis()
    bars.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    for panel, (label, by_card) in zip(panels, grids, strict=True):
        _next_cards(panel, label, by_card)
    _save(figure, path)


def _next_cards(panel: Any, label: str, by_card: Mapping[int, float]) -> None:
    grid = [[by_card.get(card, nan) for card in range(suit, DECK, 4)] for suit in range(4)]
    panel.imshow(grid, cmap="RdYlBu", vmin=0, vmax=1, aspect="auto", alpha=0.8)
    for card, value in by_card.items():
        panel.text(rank_of(card), suit_of(card), f"{100 * value:.0f}", ha="center", va="center")
    panel.set_xticks(range(len(RANKS)), RANKS)
    panel.set_yticks(range(4), "♣♦♥♠")
    panel.set_title(f"{label}: equity % by next card", fontsize=10)


def winnings(result: MatchResult, stakes: str, path: Path) -> None:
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
    names = [f"{p.name}: {p.mean:+.2f} ± {p.std_error:.2f} a hand" for p in result.players]
    panel.legend(lines, names, frameon=False)
    _save(figure, path)
