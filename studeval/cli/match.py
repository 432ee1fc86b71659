"""The command `studeval match`."""

import os
import signal
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict
from multiprocessing import active_children, get_context, parent_process
from pathlib import Path

from .._util.checks import whole_number
from .._util.parallel import thread_count
from ..errors import StudevalError
from ..sim import BatchBot, match
from ..sim.bots import is_bundled, load_bot
from . import charts
from .options import add_rules, add_seed, bots_help, rules_from
from .output import counted, printable, progress_bar, say, say_json, say_table
from .story import stakes_line

_HANDS_PER_PROCESS, _BATCHED_HANDS_PER_PROCESS = 2_500, 200_000
_MOST_WORKERS_ON_WINDOWS = 61


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=bots_help())
    parser.add_argument(
        "--hands", type=int, default=10_000, metavar="N", help="how many hands (default: 10000)"
    )
    parser.add_argument(
        "--processes", type=int, metavar="N", help="how many processes (default: all cores)"
    )
    parser.add_argument(
        "--duplicate",
        action="store_true",
        help="repeat each deal with every bot in every seat; only for bots with no memory",
    )
    parser.add_argument(
        "--adjust-luck",
        action="store_true",
        help="take the luck of the cards out of the winnings, for a smaller standard error",
    )
    add_rules(parser)
    add_seed(parser)
    charts.add_option(parser, "each bot's winnings")


def run(args: Namespace) -> int:
    rules = rules_from(args)
    asked = None if args.processes is None else whole_number(args.processes, "--processes", 1)
    sys.path.append(str(Path.cwd()))  # where a user's own bot is most likely to be
    processes = min(thread_count(asked), asked or _processes_worth_starting(args.bots, args.hands))
    # What a bot prints is not part of the result.
    with redirect_stdout(sys.stderr), _pool(processes) as pool, progress_bar("Playing") as progress:
        result = match(
            args.bots,
            rules,
            args.hands,
            args.seed,
            pool,
            stack=args.stack,
            duplicate=args.duplicate,
            adjust_luck=args.adjust_luck,
            progress=progress,
        )
    if args.json:
        players = [asdict(player) for player in result.players]
        say_json(hands=result.hands, deals=result.deals, seed=result.seed, players=players)
    else:
        per_100 = 100 / rules.big_bet
        rows = (
            [printable(p.name), f"{p.mean:+.3f}", f"{p.std_error:.3f}", f"{p.mean * per_100:+.1f}"]
            for p in result.players
        )
        say_table(["bot", "chips a hand", "std error", "big bets per 100"], rows)
        played = counted(result.hands, "hand")
        played += f" from {counted(result.deals, 'deal')}" if args.duplicate else ""
        played += ", with the luck removed" if args.adjust_luck else ""
        say(f"{stakes_line(rules)}: {played}, seed {result.seed}.")
    if args.plot:
        charts.winnings(result, stakes_line(rules), args.plot)
    return 0


def _processes_worth_starting(names: list[str], hands: int) -> int:
    with redirect_stdout(sys.stderr):
        bots = [load_bot(name) for name in names]
    is_fast = all(is_bundled(bot) or isinstance(bot, BatchBot) for bot in bots)
    return hands // (_BATCHED_HANDS_PER_PROCESS if is_fast else _HANDS_PER_PROCESS)


@contextmanager
def _pool(processes: int) -> Iterator[Executor | None]:
    if processes < 2:
        yield None
        return
    if sys.platform == "win32":
        processes = min(processes, _MOST_WORKERS_ON_WINDOWS)
    earlier_threads = set(threading.enumerate())
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start_worker)
    try:
        yield pool
    except BrokenExecutor:
        raise StudevalError("a process playing the match died; try --processes 1") from None
    except BaseException:
        # Workers are killed, or a slow bot would hold up Ctrl-C. The pool prints a traceback if
        # it still holds cancelled work then, or if Python exits while its thread is tidying up.
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in active_children():
            worker.terminate()
        for thread in set(threading.enumerate()) - earlier_threads:
            if not thread.daemon:
                thread.join()
        raise
    finally:
        pool.shutdown()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    sys.stdout = sys.stderr
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Ends this worker if its parent is killed, since the parent cannot then stop it."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
