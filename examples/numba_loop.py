"""How often three wheel cards make a low, from a compiled loop. Needs the `numba` extra."""

import numpy as np
from numba import njit

from studeval import parse_cards
from studeval.numba import evaluate


@njit(nogil=True, cache=True)
def low_chance(start, deck, trials):
    hand = np.concatenate((start, deck[:4]))
    lows = 0
    for _ in range(trials):
        np.random.shuffle(deck)
        hand[3:] = deck[:4]
        _high, low = evaluate(hand)
        lows += low > 0
    return lows / trials


start = np.array(parse_cards("As 2s 3d"))
print(f"{low_chance(start, np.setdiff1d(np.arange(52), start), 500_000):.1%}")
