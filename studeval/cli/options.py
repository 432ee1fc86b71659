"""Options that several commands take."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..errors import HistoryError, RulesError
from ..games import DEFAULT_GAME, GAMES, ROWS
from ..table import Rules
from ..table.rules import PRESETS

_PRESET_PURPOSES = {
    "standard": "follows the usual rule books of card rooms",
    "home": "is for a home game, where the first raise adds a whole small bet to the bring-in",
    "double-bet": "lets a player who shows a pair on fourth street make a big bet",
    "pokerstars": "plays hands as PokerStars does",
    "wsop": "follows the tournament rules of the 2023 World Series of Poker",
}


def add_game(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--game",
        choices=GAMES,
        default=DEFAULT_GAME,
        help=f"{', '.join(row.title for row in ROWS)} (default: {DEFAULT_GAME})",
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed", type=int, metavar="N", help="a number that makes the run repeatable"
    )


def bots_help() -> str:
    from ..sim import BOTS  # the commands that have no bots do not load them

    return f"{', '.join(BOTS)} or your own as module:function (always-call is the same as call)"


def add_preset(parser: ArgumentParser) -> None:
    purposes = " ".join(f"{name} {_PRESET_PURPOSES[name]}." for name in PRESETS)
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        default="standard",
        help=f"the house rules (default: standard). {purposes}",
    )


def add_rules(parser: ArgumentParser) -> None:
    add_game(parser)
    add_preset(parser)
    parser.add_argument(
        "--stakes",
        type=_stakes,
        default="10/20",
        metavar="SMALL/BIG",
        help="the two bet sizes (default: 10/20)",
    )
    parser.add_argument(
        "--ante",
        type=int,
        metavar="N",
        help="the ante, which may be 0 (default: a tenth of the small bet, and at least 1)",
    )
    parser.add_argument(
        "--bring-in",
        type=int,
        metavar="N",
        help="the bring-in (default: a fifth of the small bet, and at least 1)",
    )
    parser.add_argument(
        "--stack", type=int, metavar="N", help="each seat's chips (default: 50 big bets)"
    )


def rules_from(args: Namespace) -> Rules:
    small, big = args.stakes
    if small < 2:
        raise RulesError(
            f"--stakes {small}/{big} is too small: chips are whole numbers, and the bring-in "
            "must be less than the small bet. Count in smaller chips, as in --stakes 10/20"
        )
    return Rules.preset(
        args.preset,
        game=args.game,
        small_bet=small,
        big_bet=big,
        ante=max(small // 10, 1) if args.ante is None else args.ante,
        bring_in=max(small // 5, 1) if args.bring_in is None else args.bring_in,
    )


def refuse_to_replace(target: Path, is_forced: bool) -> None:
    if target.exists() and not is_forced:
        raise HistoryError("the file exists: name another, or add --force", str(target))


def _stakes(text: str) -> tuple[int, int]:
    stakes = re.fullmatch(r"\s*\$?([0-9]{1,18})\s*[/-]\s*\$?([0-9]{1,18})\s*", text)
    if not stakes:
        raise ArgumentTypeError(f"write the two bets in whole chips, such as 10/20, not {text!r}")
    return int(stakes[1]), int(stakes[2])
