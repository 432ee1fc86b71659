"""The calls whose work is held down by instructions.py, which runs this under callgrind."""

import ctypes
import gc
import random
import sys
from functools import partial

import numpy as np

from studeval import (
    BettingTable,
    Encoding,
    Hand,
    HandBatch,
    Matchup,
    Range,
    Rules,
    best_five_many,
    equity,
    equity_many,
    evaluate,
    evaluate_many,
    settle_many,
    settle_scores,
    sim,
)
from workloads import (
    SMALL_CALLS,
    STACKS,
    THIRD,
    ace_policy,
    compiled_equity,
    compiled_hands,
    compiled_rollouts,
    play,
    play_from_views,
    random_rows,
    record_actions,
    replay_actions,
)

sys.modules["scipy"] = None  # numba would load it, and on Arm its BLAS crashes valgrind 3.19

ROWS = random_rows(100_000)
LOWS = Range("(LL)L:nopair")
WIDE = ROWS.astype(np.int64)
SIX = random_rows(5000, 42).reshape(-1, 6, 7).astype(np.int64)
MATCHUP = Matchup(["7d4c5h2s", "9cKhQd3d"])
LISTS = ROWS[:5000].tolist()


def hands(policy):
    rules, roll = Rules(), random.Random(1).random
    for seed in range(50):
        policy(Hand(rules, STACKS, seed), roll)


def stepping(seats, observing=False, stack=None, **rules):
    batch = HandBatch(Rules(**rules), seats, 1000, seed=1, stack=stack)
    actions, out = record_actions(batch.copy(), 60), batch.observe() if observing else None
    return lambda: replay_actions(batch.copy(), actions, out)


HOT_PATHS = {
    "evaluate": lambda: list(map(evaluate, LISTS)),
    "evaluate_many": lambda: evaluate_many(ROWS),
    "evaluate on rows": partial(lambda rows: list(map(evaluate, rows)), list(WIDE[:5000])),
    "evaluate_many on int64": lambda: evaluate_many(WIDE),
    "evaluate_many on lists": lambda: evaluate_many(LISTS),
    "evaluate_many, live": partial(evaluate_many, ROWS, live=ROWS[:, 0] < 26),
    "Encoding.decode": partial(Encoding(range(52)).decode, WIDE),
    "settle_scores": partial(
        settle_scores, SIX[:, :, 0] // 10, *evaluate_many(SIX), SIX[:, :, 1] >= 0
    ),
    "best_five_many": lambda: best_five_many(ROWS[:20_000]),
    "settle_many": lambda: settle_many(SIX[:, :, 0] // 10, SIX, SIX[:, :, 1] >= 0),
    "equity_many": lambda: equity_many(SIX[:200, :2, :3], seed=1),
    "a small equity": lambda: [equity(THIRD[:2], samples=1000, seed=seed) for seed in range(50)],
    "sampling": lambda: equity(THIRD[:4], method="sample", samples=200_000, seed=1),
    "sampling a range": lambda: equity([THIRD[0], LOWS], samples=200_000, seed=1, by_holding=True),
    "sampling in chains": lambda: equity([LOWS] * 8, samples=300, seed=1),
    "counting": lambda: equity(["As2s3d7c", "KhKd9c4h"], method="exact"),
    "counting ranges": lambda: equity(["(xx)7d4c5h2s:4low", "(xx)9cKhQd3d:pair"]),
    "Matchup.shares": partial(MATCHUP.shares, 0, MATCHUP.weights(1, "x")),
    "Matchup.unblocked": partial(MATCHUP.unblocked, MATCHUP.weights(1, "x")),
    "a hand": lambda: hands(play),
    "a hand, with views": lambda: hands(play_from_views),
    "HandBatch": stepping(6),
    "HandBatch, 3 big bets": stepping(6, stack=[45, 50, 55, 60, 65, 70]),
    "HandBatch, 15 big bets": stepping(6, stack=[285, 290, 295, 300, 305, 310]),
    "HandBatch, no cap": stepping(6, max_raises=None),
    "HandBatch, observed": stepping(2, observing=True),
    "hands in numba": partial(compiled_hands(), BettingTable(Rules(), 6), 3000),
    "rollouts in numba": partial(compiled_rollouts(), Hand(Rules(), STACKS, 1), 3000),
    "equity in numba": partial(compiled_equity(), Hand(Rules(), STACKS, 1), 30),
    "a match of policies": lambda: sim.match([sim.BatchBot(ace_policy), "tight"], None, 20_000, 1),
}
HOT_PATHS |= {
    f"one {name}": partial(lambda call: [call() for _ in range(100)], call)
    for name, call in SMALL_CALLS.items()
}

if __name__ == "__main__":
    meter = ctypes.CDLL(sys.argv[1])
    gc.disable()  # or one path would pay for another's garbage
    for name, work in HOT_PATHS.items():
        work()  # imports, caches and compiling are not counted
        meter.start()
        work()
        meter.stop(name.encode())
