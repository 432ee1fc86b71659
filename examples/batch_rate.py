"""Scores some millions of random hands and reports the rate."""

from timeit import repeat

import numpy as np

import studeval

decks = np.tile(np.arange(52, dtype=np.uint8), (600_000, 1))
hands = np.random.default_rng(1).permuted(decks, axis=1)[:, :49].reshape(-1, 7)

high, low = studeval.evaluate_many(hands)
seconds = min(repeat(lambda: studeval.evaluate_many(hands), number=1, repeat=5))
print(f"{len(hands):,} hands, of which {np.mean(low > 0):.1%} make a low")
print(f"{len(hands) / seconds / 1e6:.0f} million a second on the {studeval.kernels()[0]} kernel")
