"""Checks an installed wheel with nothing but its own dependencies: python -I tests/smoke.py

Each part of the C must give a result that is pinned here, on every platform. The test suite holds
the same calls to plain references, so these pins only show that a build gives the same results.
"""

import subprocess
import sys
import sysconfig
import tempfile
from itertools import permutations
from pathlib import Path
from random import Random
from zlib import crc32

import numpy as np

import studeval
from studeval import Hand, HandBatch, Matchup, Rules, equity, sim


def digest(*arrays):
    return crc32(b"".join(np.asarray(array).astype("<i8").tobytes() for array in arrays))


def check(part, found, expected):
    if found != expected:
        sys.exit(f"{part} gave {found}, but should give {expected}")


def check_files():
    package = Path(studeval.__file__).parent
    check("the package's folder", package.parent.name, "site-packages")
    included = {file.name for file in Path(studeval.get_include()).iterdir()}
    expected = {
        "CMakeLists.txt",
        "studeval.c",
        "studeval.h",
        "studevalConfig.cmake",
        "studevalConfigVersion.cmake",
        "LICENSE",
    }
    check("get_include", included, expected)
    check("py.typed", (package / "py.typed").exists(), True)
    if sysconfig.get_config_var("Py_GIL_DISABLED"):
        check("whether the GIL is on", sys._is_gil_enabled(), False)


def check_scoring():
    roll = Random(1).random  # its sequence is the same in every version of Python
    rows = np.uint8([sorted(range(52), key=lambda _: roll())[:7] for _ in range(3001)])
    for width, game in [(7, "stud8"), (6, "stud"), (5, "razz")]:
        hands = rows[:, :width].copy()
        expected = digest(np.transpose([studeval.evaluate(hand, game) for hand in hands.tolist()]))
        for kernel in studeval.kernels():
            for given in hands, hands.astype(np.int64):
                found = studeval.evaluate_many(given, game, kernel=kernel)
                check(f"the {kernel} kernel on {width} cards", digest(found), expected)
    check("evaluate_many", digest(studeval.evaluate_many(rows)), 3432654638)
    check("best_five_many", digest(studeval.best_five_many(rows)), 1757274433)
    for first, second in permutations(range(7), 2):
        bad = rows[:100].copy()
        bad[7 * first + second, first] = bad[7 * first + second, second]
        try:
            studeval.evaluate_many(bad)
        except studeval.CardError:
            continue
        sys.exit(f"card {first} of a row may be the same as card {second}")


def check_playing():
    rules = Rules(rake_percent=3)
    batch = HandBatch(rules, seats=8, size=500, seed=1, stack=[7, 25, 0, 61, 90, 150, 400, 400])
    turn = np.arange(batch.size, dtype=np.int64)
    while len(views := batch.views()):
        actions = np.zeros(batch.size, np.int64)
        raises = views.legal[:, 2] & (turn[views.rows] % 3 == 0)
        actions[views.rows] = np.where(raises, 2, sim.call_policy(views, None))
        turn = turn // 2 + digest(np.rint(1000 * views.observe()[:, :111])) % 7 + turn
        batch.act(actions)
    check("HandBatch", digest(batch.payoffs, batch.cards, turn), 1696576622)
    paid = studeval.settle_many(batch.put_in, batch.cards, batch.live, rules, batch.community)
    check("settle_many", digest(paid - batch.put_in), digest(batch.payoffs))
    check(
        "Hand", digest([batch.hand(row).payoffs for row in range(50)]), digest(batch.payoffs[:50])
    )


def check_equity():
    def share(*hands, **options):
        return round(equity(hands, seed=1, **options).players[0].equity, 9)

    check("counting", share("As2s3d7c", "KhKd9c4h"), 0.520536417)
    check("counting ranges", share("(xx)7d4c5h2s:4low", "(xx)9cKhQd3d:pair"), 0.567522938)
    check("sampling", share("As2s3d", "(KK)9c", "(LL)8h", samples=20_000), 0.387325)
    view = studeval.Hand(
        studeval.Rules(), [99] * 7, cards=["KsKhKd", *map("????{}c".format, "6789TJ")]
    )
    for text, expected in ("(LL)x, (AA)x@3", 2636598150), ("(WW)x@2, (A2)x", 1343691870):
        rows = studeval.HandBatch.from_view(view.view(0), 99, 1, dict.fromkeys(range(1, 7), text))
        check(f"drawing {text}", digest(rows.cards), expected)
    spots = studeval.equity_many([[[51, 3, 5], [-1, -1, 28]]], seed=1)
    check("equity_many", round(float(spots.equity[0, 0]), 9), 0.578869048)
    matchup = Matchup(["7d4c5h2s", "9cKhQd3d"])
    weights = np.arange(len(matchup.holdings)) % 11
    check("Matchup", digest(4 * matchup.shares(0, weights), matchup.unblocked(weights)), 3455945142)


def check_command_line():
    hand = Hand(Rules(), [50, 50, 50], seed=1)
    while not hand.is_over:
        hand.act(hand.legal_actions()[-1])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hand.phh")
        studeval.history.write_phh(hand, path)
        told = subprocess.check_output([sys.executable, "-I", "-m", "studeval", "replay", path])
    check("replay", b"agrees with the record" in told, True)


if __name__ == "__main__":
    check_scoring()
    check_playing()
    check_equity()
    check_command_line()
    check_files()
    print(f"studeval {studeval.__version__} works, on the {studeval.kernels()[0]} kernel")
