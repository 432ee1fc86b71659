"""The `studeval` command. Each subcommand is a module with `configure` and `run`."""

import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__, _native
from ..errors import StudevalError
from . import equity, eval, match, play, replay
from .output import complain

COMMANDS = {"eval": eval, "play": play, "equity": equity, "replay": replay, "match": match}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StudevalError(f"{message} (see {self.prog} --help)")


def _parser() -> ArgumentParser:
    parser = _Parser(prog="studeval", description="Seven Card Stud Hi/Lo, Stud and Razz.")
    version = f"studeval {__version__}, {_native.fastest_kernel()} kernel"
    parser.add_argument("--version", action="version", version=version)
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(subparser)
        subparser.add_argument("--json", action="store_true", help="print JSON Lines")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # names come in any script
    try:
        args = _parser().parse_args(argv)
        status: int = COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would flush again
        return 141
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return 2
    except StudevalError as error:
        complain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return status
