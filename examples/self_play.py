"""A small NumPy network learns heads-up play by playing itself, and then enters a match.

    python self_play.py [ROUNDS] [HANDS]

The method is actor-critic. Each action is made likelier in proportion to how much more its seat
went on to win than the network expected. It never meets the bundled bots while it learns.
"""

import sys

import numpy as np

from studeval import Action, HandBatch, Rules, sim

RULES, ROWS, HIDDEN = Rules(), 2048, 64
RATE = 0.004
CURIOSITY = 0.05  # a reward for being unpredictable, which keeps every action being tried
RANKS = np.eye(14, dtype=np.float32)[:, :13]  # a card of -1 has rank -1, which is the row of zeros
LOW_RANKS = [12, *range(7)]  # the ace, and deuce to eight


def describe(cards):
    """What a player would notice about some cards: their ranks, pairs and low cards."""
    counts = RANKS[cards // 4].sum(axis=1)
    held, paired = counts >= 1, counts >= 2
    lows = held[:, LOW_RANKS].sum(axis=1, keepdims=True) >= np.arange(1, 6)
    pairs = paired.sum(axis=1, keepdims=True) >= [1, 2]
    return np.hstack([held, paired, lows, pairs, (counts >= 3).any(axis=1, keepdims=True)])


def features(views):
    """A row of inputs for each view. `views.observe()` has more, but takes longer to learn from."""
    rows, rival = np.arange(len(views)), 1 - views.seat
    boards = views.up_cards[rows, views.seat], views.up_cards[rows, rival]
    chips = np.column_stack([views.pot / 4, views.to_call, views.bets[rows, rival]]) / RULES.big_bet
    street = views.street[:, None] == np.arange(3, 8)
    parts = [describe(views.cards), *map(describe, boards), street, chips, np.ones((len(rows), 1))]
    return np.hstack(parts, dtype=np.float32)


class Network:
    """One hidden layer. Its outputs are a score for each action, and the winnings expected."""

    def __init__(self, inputs, rng):
        shapes = (inputs, HIDDEN), (HIDDEN, len(Action) + 1)
        self.layers = [np.float32(rng.normal(0, 0.05, shape)) for shape in shapes]
        self.scales = [np.zeros_like(layer) for layer in self.layers]

    def think(self, inputs, legal):
        """Returns the hidden layer, the chance of each action, and the winnings expected."""
        hidden = np.tanh(inputs @ self.layers[0])
        outputs = hidden @ self.layers[1]
        odds = np.exp(outputs[:, :-1]) * legal
        return hidden, odds / odds.sum(axis=1, keepdims=True), outputs[:, -1]

    def choose(self, inputs, legal, rng):
        _, chances, _ = self.think(inputs, legal)
        return np.argmax(chances / rng.exponential(size=chances.shape), axis=1)

    def policy(self, views, rng):
        return self.choose(features(views), views.legal, rng)

    def learn(self, inputs, legal, actions, gains, to_go):
        """`to_go` falls from 1 to 0 over the training, and the rate and curiosity fall with it."""
        hidden, chances, expected = self.think(inputs, legal)
        luck = (gains - expected)[:, None]
        push = (np.eye(len(Action), dtype=np.float32)[actions] - chances) * luck
        surprise = -np.log(chances + 1e-9)
        surprise -= (chances * surprise).sum(axis=1, keepdims=True)
        push += CURIOSITY * to_go * chances * surprise
        push = np.hstack([push, 0.1 * luck])
        back = push @ self.layers[1].T * (1 - hidden**2)
        slopes = inputs.T @ back, hidden.T @ push
        for layer, scale, slope in zip(self.layers, self.scales, slopes, strict=True):
            scale += 0.1 * (slope**2 - scale)  # RMSProp
            layer += RATE * to_go * slope / (np.sqrt(scale) + 1e-6)


def play_round(batch, network, to_go, rng):
    """Plays every row's hand out, and learns from each decision in it."""
    turns, actions = [], np.zeros(batch.size, int)
    while len(views := batch.views()):
        inputs, rows = features(views), views.rows
        actions[rows] = chosen = network.choose(inputs, views.legal, rng)
        behind = views.stacks[np.arange(len(views)), views.seat]
        turns.append((inputs, views.legal, chosen, rows, views.seat, behind))
        batch.act(actions)
    *decisions, rows, seats, behind = map(np.concatenate, zip(*turns, strict=True))
    gains = (batch.stacks[rows, seats] - behind) / RULES.big_bet
    network.learn(*decisions, np.float32(gains), to_go)
    batch.deal()


def report(when, network, hands):
    for rival in ("random", "call", "tight"):
        bot = sim.match([sim.BatchBot(network.policy), rival], RULES, hands, seed=1).players[0]
        print(f"{when}, against {rival}: {bot.mean:+.2f} ± {bot.std_error:.2f} chips a hand")


def main(rounds=2000, hands=500_000):
    batch, rng = HandBatch(RULES, seats=2, size=ROWS, seed=1), np.random.default_rng(1)
    network = Network(features(batch.views()).shape[1], rng)
    report("before", network, hands)
    for done in range(rounds):
        play_round(batch, network, 1 - done / rounds, rng)
    report("after", network, hands)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
