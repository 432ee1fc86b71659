"""The inputs and the policy that the timed benchmarks and the counted ones share."""

import ctypes
import subprocess
from importlib import import_module
from pathlib import Path

import numpy as np

from studeval import (
    Action,
    BettingTable,
    Hand,
    Rules,
    best_five,
    equity,
    equity_many,
    evaluate,
    evaluate_many,
    format_cards,
    get_include,
    parse_cards,
    rank_board,
    settle,
    settle_many,
)

FOLD, CALL, RAISE, BRING_IN, _ = Action
FIRST_ACE = 48
STACKS = [10_000] * 6
THIRD = ["As2s3d", "KhKd9c", "4c5c6h", "QsJsTs", "7d7h8c", "Ad4d5h", "9h9s2c"]


def random_rows(count, width=7):
    rng, deck = np.random.default_rng(1), np.tile(np.arange(52, dtype=np.uint8), (count // 20, 1))
    return np.concatenate([rng.permuted(deck, axis=1)[:, :width].copy() for _ in range(20)])


def _small_calls():
    """By name, functions that each make one call, with their arguments already in hand."""
    hand, six, text = SMALL_ROWS[0].tolist(), SMALL_ROWS[:6].copy(), format_cards(SMALL_ROWS[0])
    board, hands, live = hand[3:], SMALL_DEAL.tolist(), np.ones((1, 6), bool)
    put_in, deal, spot = np.array([PUT_IN]), SMALL_DEAL[None], SMALL_DEAL[None, :2, :3].copy()
    return {
        "evaluate": lambda: evaluate(hand),
        "evaluate_many, 6 rows": lambda: evaluate_many(six),
        "evaluate_many, 1,000 rows": lambda: evaluate_many(SMALL_ROWS),
        "best_five": lambda: best_five(hand),
        "rank_board": lambda: rank_board(board),
        "parse_cards": lambda: parse_cards(text),
        "settle, four pots": lambda: settle(PUT_IN, hands).payouts,
        "settle_many, one row": lambda: settle_many(put_in, deal, live),
        "equity_many, one row": lambda: equity_many(spot, samples=100, seed=1).equity,
        "equity, from a view": lambda: equity(SMALL_VIEW, samples=1000, seed=1),
    }


SMALL_ROWS = np.vstack([np.uint8(parse_cards("Ac2d3h4s6cKdKh")), random_rows(1000)[1:]])
SMALL_DEAL = random_rows(20, 42)[0].reshape(6, 7).astype(np.int64)
SMALL_VIEW = Hand(Rules(), STACKS, seed=1).view(0)
PUT_IN = [25, 50, 50, 75, 100, 100]
SMALL_CALLS = _small_calls()


def play(hand, roll):
    """Folds a fifth of the time, raises a fifth, and otherwise calls."""
    while not hand.is_over:
        legal, chance = hand.legal_actions(), roll()
        if chance < 0.2 and FOLD in legal:
            hand.act(FOLD)
        elif chance > 0.8 and RAISE in legal:
            hand.act(RAISE)
        else:
            hand.act(CALL if CALL in legal else BRING_IN)
    return hand


def play_from_views(hand, roll):
    """The same in the README's loop, where each player is given a view."""
    while not hand.is_over:
        legal, chance = hand.view(hand.actor).legal_actions(), roll()
        wish = FOLD if chance < 0.2 else RAISE if chance > 0.8 else CALL
        hand.act(wish if wish in legal else CALL if CALL in legal else BRING_IN)
    return hand


def record_actions(batch, steps):
    """Plays the same policy on a batch, dealing again as rows end, and gives the actions."""
    rng, actions = np.random.default_rng(1), np.empty((steps, batch.size), np.int64)
    for step in actions:
        legal, wish = batch.legal, rng.choice([FOLD, CALL, CALL, CALL, RAISE], batch.size)
        passive = np.where(legal[:, CALL], CALL, BRING_IN)
        step[:] = np.where(legal[np.arange(batch.size), wish], wish, passive)
        batch.act(step)
        batch.deal()
    return actions


def replay_actions(batch, actions, out=None):
    """Every call that a simulator makes in a step."""
    for step in actions:
        _ = batch.legal, out is None or batch.observe(out=out)
        batch.act(step)
        _ = batch.payoffs
        batch.deal()
    return batch


def ace_bot(view, rng):
    """Raises with an ace, and otherwise calls."""
    legal = view.legal_actions()
    if max(view.cards) >= FIRST_ACE and RAISE in legal:
        return RAISE
    return CALL if CALL in legal else BRING_IN


def ace_policy(views, rng):
    """The same for a batch."""
    raises = (views.cards >= FIRST_ACE).any(axis=1) & views.legal[:, RAISE]
    return np.where(raises, RAISE, np.where(views.legal[:, CALL], CALL, BRING_IN))


def _playing_out(start):
    """The policy of `play` in numba. It gives the sum of the pots, and of what seat 0 wins."""
    from numba import njit, uint64

    start = njit(inline="always")(start)

    @njit(nogil=True)
    def whole_hands(source, hands):
        random, pots, winnings = uint64(1), 0, 0
        for seed in range(hands):
            hand = start(source, seed)
            while not hand.is_over:
                random = random * uint64(6364136223846793005) + uint64(1)
                roll = np.int64(random >> uint64(32)) * 5 >> 32
                wish = 1 + (roll == 4) - (roll == 0)
                passive = CALL.value if hand.is_legal(CALL) else BRING_IN.value
                hand = hand.after(wish if hand.is_legal(wish) else passive)
            pots += hand.pot
            winnings += hand.payoffs[0]
        return pots, winnings

    return whole_hands


def compiled_hands():
    """Takes a table and a number of hands."""
    from studeval.vector.numba import deal

    return _playing_out(lambda table, seed: deal(table, seed))


def compiled_rollouts():
    """Takes a hand and a number of resamples."""
    import_module("studeval.vector.numba")
    return _playing_out(lambda hand, seed: hand.resample(hand.actor, seed))


def compiled_equity():
    """Takes a hand, and gives the mean of so many estimates of its actor's equity."""
    from numba import njit

    import_module("studeval.vector.numba")

    @njit(nogil=True)
    def mean_equity(hand, calls):
        total = 0.0
        for seed in range(calls):
            total += hand.equity(hand.actor, 1000, seed)
        return total / calls

    return mean_equity


def build_loops(folder):
    """Compiles loops.c with the C library, and loads it."""
    library, table, include = Path(folder, "loops.so"), Path(folder, "table.c"), get_include()
    table.write_text(BettingTable(Rules(), 6).c_source())
    sources = [Path(__file__).with_name("loops.c"), table, Path(include, "studeval.c")]
    flags = ["-std=c11", "-O3", "-shared", "-fPIC", f"-I{include}"]
    subprocess.check_call(["cc", *flags, *sources, "-o", library])
    return ctypes.CDLL(library)
