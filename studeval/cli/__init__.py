"""The `studeval` command. Each subcommand is a module with `configure` and `run`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NoReturn

from .. import __version__
from .._native import scoring as core
from ..errors import StudevalError
from . import process
from .output import complain

COMMANDS = {
    "eval": "Score hands of five to seven cards, and split the pot if they could be one deal.",
    "play": "Play against bots at the terminal, or with --auto watch them play.",
    "equity": "Work out each hand's share of the pot, for named cards or ranges.",
    "replay": "Replay PHH, PokerStars and ACR hand histories, and check what they paid.",
    "match": "Play bots against each other and compare their winnings.",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141  # as a shell reports them: 128 plus SIGINT or SIGPIPE


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StudevalError(f"{message} (see {self.prog} --help)")


def _parse(argv: Sequence[str]) -> Namespace:
    """Parses the arguments. Only the chosen command is imported, so that it starts quickly."""
    parser = _Parser(prog="studeval", description="Seven Card Stud Hi/Lo and its relatives.")
    version = f"studeval {__version__}, {core.fastest_kernel()} kernel"
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(dest="command", required=True)
    chosen = next((word for word in argv if word in COMMANDS), None)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = import_module(f".{name}", __name__)
            module.configure(subparser)
            subparser.add_argument("--json", action="store_true", help="print JSON Lines")
            subparser.set_defaults(run=module.run)
    return parser.parse_args(argv)


def _writes_a_file(args: Namespace) -> bool:
    """Returns whether a file is asked for, other than by a player who must see each hand first."""
    given = vars(args)
    return bool(given.get("plot") or given.get("to_phh") or (given.get("save") and args.auto))


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command, and returns its exit status."""
    try:
        with process.standard_streams(), process.stopping_cleanly():
            args = _parse(sys.argv[1:] if argv is None else argv)
            with process.printing_last() if _writes_a_file(args) else nullcontext():
                status: int = args.run(args)
    except OSError as error:
        if process.is_broken_pipe(error):
            return _BROKEN_PIPE
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except StudevalError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except process.Stopped as stop:
        return stop.status
    return status
