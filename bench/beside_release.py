"""Times the calls that the last release also has, in whichever studeval is first on the path.

It prints JSON: for each call, the best seconds for a unit of work, and the answer that it gave.
"""

import ctypes
import json
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

from studeval import BettingTable, HandBatch, Rules, sim
from workloads import ace_bot, build_loops, compiled_hands, record_actions, replay_actions

HANDS = 100_000


def best(work, units):
    """Returns the least time for a unit, and the answer. The first round compiles and warms up."""
    times = []
    for _ in range(6):
        start = perf_counter()
        answer = work()
        times.append(perf_counter() - start)
    return min(times) / units, answer


def batch_actions():
    batch = HandBatch(Rules(), 6, 4096, seed=1)
    record_actions(batch, 60)
    actions = record_actions(batch.copy(), 400)
    return best(lambda: int(replay_actions(batch.copy(), actions).pot.sum()), actions.size)


def hands_in_numba():
    table, whole_hands = BettingTable(Rules(), 6), compiled_hands()
    return best(lambda: whole_hands(table, HANDS), HANDS)


def hands_in_c():
    def work():
        totals = (ctypes.c_int64 * 2)()
        loops.whole_hands(ctypes.c_uint64(HANDS), totals)
        return tuple(totals)

    with TemporaryDirectory() as folder:
        loops = build_loops(folder)
        return best(work, HANDS)


def match_of_functions():
    def work():
        return sim.match([ace_bot, "tight"], hands=2000, seed=1, duplicate=True).players[0].mean

    return best(work, 2000)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))
