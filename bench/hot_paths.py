"""The calls whose work is held down by instructions.py, which runs this under callgrind."""

import ctypes
import gc
import random
import sys

from studeval import Hand, Rules, equity, evaluate, evaluate_many
from workloads import STACKS, THIRD, play, play_from_views, random_rows

ROWS = random_rows(100_000)
LISTS = ROWS[:5000].tolist()


def hands(policy):
    rules, roll = Rules(), random.Random(1).random
    for seed in range(50):
        policy(Hand(rules, STACKS, seed), roll)


HOT_PATHS = {
    "evaluate": lambda: list(map(evaluate, LISTS)),
    "evaluate_many": lambda: evaluate_many(ROWS),
    "sampling": lambda: equity(THIRD[:4], method="sample", samples=200_000, seed=1),
    "counting": lambda: equity(["As2s3d7c", "KhKd9c4h"], method="exact"),
    "a hand": lambda: hands(play),
    "a hand, with views": lambda: hands(play_from_views),
}

if __name__ == "__main__":
    meter = ctypes.CDLL(sys.argv[1])
    gc.disable()  # or one path would pay for another's garbage
    for name, work in HOT_PATHS.items():
        work()  # imports, caches and compiling are not counted
        meter.start()
        work()
        meter.stop(name.encode())
