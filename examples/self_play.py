"""A small NumPy network learns heads-up by playing itself on a batch, and then enters a match.

    python self_play.py [ROUNDS] [HANDS]

The method is REINFORCE: each action is made likelier in proportion to what its seat went on to win.
"""

import sys

import numpy as np

from studeval import Action, HandBatch, Rules, sim

RULES, ROWS, HIDDEN, RATE, CURIOSITY = Rules(), 2048, 32, 0.01, 0.05
rng = np.random.default_rng(1)


class Policy:
    def __init__(self, blank):
        self.blank = blank  # the mean observation, taken off so that the stacks do not swamp it
        shapes = (len(blank), HIDDEN), (HIDDEN, len(Action))
        self.layers = [np.float32(rng.normal(0, 0.05, shape)) for shape in shapes]
        self.scales = [np.zeros_like(layer) for layer in self.layers]

    def think(self, observations, legal):
        """The hidden layer, and the chance of each action."""
        hidden = np.tanh((observations - self.blank) @ self.layers[0])
        odds = np.exp(hidden @ self.layers[1]) * legal
        return hidden, odds / odds.sum(axis=-1, keepdims=True)

    def learn(self, observations, legal, actions, gains):
        hidden, chances = self.think(observations, legal)
        push = (np.eye(len(Action), dtype=np.float32)[actions] - chances) * gains[:, None]
        surprise = -np.log(chances + 1e-9)  # a reward for it keeps every action being tried
        push += CURIOSITY * chances * (surprise - (chances * surprise).sum(1, keepdims=True))
        back = push @ self.layers[1].T * (1 - hidden**2)
        slopes = (observations - self.blank).T @ back, hidden.T @ push
        for layer, scale, slope in zip(self.layers, self.scales, slopes, strict=True):
            scale += 0.1 * (slope**2 - scale)  # RMSProp
            layer += RATE * slope / (np.sqrt(scale) + 1e-6)

    def __call__(self, view, rng):
        """The policy as a bot. `sim.observe` gives what the batch gave."""
        _, chances = self.think(sim.observe(view), [action in view.legal for action in Action])
        return rng.choices(list(Action), chances)[0]


def play_round(batch, policy):
    """Plays every row's hand out, and learns from each decision in it."""
    turns = []
    while len(rows := np.flatnonzero(~batch.is_over)):
        observations, legal, seats = batch.observe()[rows], batch.legal[rows], batch.actor[rows]
        _, chances = policy.think(observations, legal)
        actions = np.zeros(ROWS, int)
        actions[rows] = np.argmax(chances / rng.exponential(size=chances.shape), axis=1)
        turns.append((observations, legal, actions[rows], rows, seats, batch.put_in[rows, seats]))
        batch.act(actions)
    *decisions, rows, seats, sunk = map(np.concatenate, zip(*turns, strict=True))
    policy.learn(*decisions, np.float32((batch.payoffs[rows, seats] + sunk) / RULES.big_bet))
    batch.deal()


def report(when, policy, hands):
    for rival in ("random", "call", "tight"):
        bot = sim.match([policy, rival], RULES, hands, seed=1).players[0]
        print(f"{when}, against {rival}: {bot.mean:+.1f} ± {bot.std_error:.1f} chips a hand")


def main(rounds=1000, hands=10_000):
    batch = HandBatch(RULES, seats=2, size=ROWS, seed=1)
    policy = Policy(batch.observe().mean(axis=0))
    report("before", policy, hands)
    for _ in range(rounds):
        play_round(batch, policy)
    report("after", policy, hands)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
