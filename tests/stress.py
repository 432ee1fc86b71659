"""Long runs, outside `make test` and CI: `make stress`, on Linux."""

import os
import pickle
import random
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest

from studeval import (
    Action,
    HandBatch,
    Rules,
    equity_many,
    evaluate,
    evaluate_many,
    settle_many,
    sim,
)
from support import GAMES, ROOT, choose, random_hand, random_rows, random_rules, reference
from support.referee import Referee


def referee_hands(seed):
    rng = random.Random(seed)
    for _ in range(10_000):
        policy = partial(choose, rng=rng, folding=rng.choice([0.01, 0.1, 0.6]))
        Referee(random_hand(rng), policy).run()
    reference._score.cache_clear()
    return 10_000


def test_a_million_hands_follow_the_rule_book():
    with ProcessPoolExecutor() as pool:
        assert sum(pool.map(referee_hands, range(100))) == 1_000_000


@pytest.mark.parametrize("game", GAMES)
def test_a_hundred_million_rows_in_one_call(game):
    base = random_rows(1_000_000)
    rng = np.random.default_rng(1)
    rows = np.concatenate([rng.permutation(52).astype(np.uint8)[base] for _ in range(100)])
    high, low = evaluate_many(rows, game, threads=None)
    for fast, plain in zip((high, low), evaluate_many(rows, game, kernel="portable"), strict=True):
        assert np.array_equal(fast, plain)
    for row in rng.integers(len(rows), size=20_000):
        assert (high[row], low[row]) == reference.score(rows[row].tolist(), game)


def batch_of(seed):
    """Returns how many hands it played, and how many of those that Hand followed had side pots."""
    rng, dice, size = random.Random(seed), np.random.default_rng(seed), 50_000
    rules, seats = random_rules(rng), rng.randint(2, 8)
    stacks = dice.integers(0, dice.choice([5, 16, 41, 300, 3000], (size, 1)), (size, seats))
    stacks[:, rng.sample(range(seats), 2)] += 1
    batch = HandBatch(rules, seats, size, seed, stacks)
    hands = [batch.hand(row) for row in range(500)]
    while not batch.is_over.all():
        assert batch.actor[:500].tolist() == [-1 if h.is_over else h.actor for h in hands]
        assert batch.legal[:500].tolist() == [
            [a in h.legal_actions() for a in Action] for h in hands
        ]
        actions = (batch.legal * dice.random((size, 5)) * [0.6, 1, 1, 1, 1]).argmax(axis=1)
        batch.act(actions)
        for hand, action in zip(hands, actions, strict=False):
            if not hand.is_over:
                hand.act(action)
    arrays = batch.put_in, batch.cards, batch.live
    assert np.array_equal(settle_many(*arrays, rules, batch.community) - arrays[0], batch.payoffs)
    assert rules.rake_percent or not batch.payoffs.sum(axis=1).any()
    assert batch.stacks[:500].tolist() == [list(hand.stacks) for hand in hands]
    return size, sum(len(hand.settlement.pots) > 1 for hand in hands)


def test_ten_million_batched_hands_are_played_and_paid_as_one_hand_is():
    with ProcessPoolExecutor(2) as pool:
        hands, side_pots = np.sum(list(pool.map(batch_of, range(200))), axis=0)
    assert (hands, side_pots > 30_000) == (10_000_000, True)


def test_a_raise_war_of_a_million_turns_takes_a_few_bytes_a_turn():
    batch = HandBatch(Rules(max_raises=None), 2, 50, 1, [[10**8] * 2] + [[1, 1]] * 49)
    out, actions = batch.observe(), np.full(50, Action.BET_RAISE)
    for _ in range(1_000_000):
        batch.act(actions)
        batch.observe(out)
    hand = batch.hand(0)
    assert np.array_equal(out[0], sim.observe(hand.view(hand.actor)))
    assert len(pickle.dumps(batch)) < 6 * len(hand.moves) == 6_000_000


def test_a_million_spots_share_their_pots_out():
    spots = np.random.default_rng(1).random((1_000_000, 52), np.float32).argsort(axis=1)[:, :12]
    result = equity_many(spots.reshape(-1, 3, 4), samples=100, seed=1, threads=2)
    assert np.allclose(result.equity.sum(axis=1), 1)
    assert np.allclose(result.equity.mean(axis=0), 1 / 3, atol=0.001)


def test_ten_million_calls_leak_nothing():
    big, game = 2**70, "".join("razz")
    hands = [[0, 5, 10, 15, 20, 25, 30]] * 6 + [
        [0, 0, 1, 2, 3],
        [big, 1, 2, 3, 4],
        [1.5],
        "AsKsQsJsTs",
    ]

    def state(rounds):
        for _ in range(rounds):
            for hand in hands:
                try:  # noqa: SIM105 (suppress would triple the time)
                    evaluate(hand, game=game)
                except (ValueError, TypeError):
                    pass
        return [sys.getrefcount(item) for item in (*hands, big, game)], sys.getallocatedblocks()

    references, blocks = state(1000)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    later_references, later_blocks = state(1_000_000)
    assert later_references == references
    assert later_blocks - blocks < 100
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - memory < 1000


def test_threaded_calls_under_thread_sanitizer(tmp_path):
    """Builds the wheel with ThreadSanitizer, and runs the library's own threads in it."""
    flags = {"CFLAGS": "-fsanitize=thread", "LDFLAGS": "-fsanitize=thread"}
    subprocess.check_call(["git", "clone", "--quiet", ROOT, tmp_path / "source"])
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path]
    subprocess.check_call([*install, tmp_path / "source"], env=os.environ | flags)
    script = f"""
import numpy, studeval
assert studeval.__file__.startswith({str(tmp_path)!r})
studeval.evaluate_many(numpy.tile(numpy.arange(7, dtype="u1"), (3_000_000, 1)), threads=2)
studeval.equity(["(LL)8h", "KK9@2, QQ9"], samples=2_000_000, threads=2)
studeval.equity(["As2s3d7cJs", "KhKd9c4h5h", "4c5c6h8d8h"], threads=2)"""
    runtime = subprocess.check_output(["cc", "-print-file-name=libtsan.so"], text=True).strip()
    command = ["setarch", "-R", "env", f"LD_PRELOAD={runtime}", sys.executable, "-c", script]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("evaluate(range(10**12))", "outside the deck"),
        ("evaluate('As' * 10**7)", "duplicate"),
        ("Hand(Rules(), itertools.repeat(9))", "2 to 8 seats"),
        ("equity(itertools.repeat('x'))", "2 to 8 seats"),
        ("equity(['(xx)xxxxx:pair', 'x'])", "too large"),
        ("equity(['(LL)LLLLL'] * 4)", "too large"),
        ("equity([','.join(f'LLL@{n}' for n in range(90_000)), 'x'])", "too large"),
        (
            "equity(['LLLL!' + '!'.join(map(''.join, itertools.product('9TJQK', repeat=4))), 'x'])",
            "too large",
        ),
        ("equity(['[' * 900_000, 'x'])", "cannot read"),
        ("equity(['(' * 900_000, 'x'])", "cannot read"),
        ("equity(['{' * 400_000 + '}' * 400_000, 'x'])", "nest"),
        ("equity([','.join('{LLL@%d}' % n for n in range(40_000)), 'x'])", "too large"),
        ("equity(['LLLL', 'x'], by_holding=True)", "by_holding"),
        ("HandBatch(Rules(), 6, 10**12)", "size"),
        ("equity(['AA8,' * 10**7, 'x'])", "characters"),
        ("equity(['x', 'x'], 'K' * 10**7)", "characters"),
        ("equity(['(WW)W'] * 7)", "almost never"),
        ("equity(['(LL)LL'] * 4, method='exact')", "too large"),
        ("equity(['x', 'x'], samples=10**13)", "samples"),
        ("sim.match(['call'] * 2, hands=10**13)", "hands"),
        ("equity(['NNNNL'] * 5, 'L' * 21, samples=50)", "crowded"),
        ("equity(['LLLL[2-7],LLLL2', 'x'])", "too large"),
        ("equity(['LL' + ' ' * 900_000 + 'Z', 'x'])", "cannot read"),
        ("equity([','.join(f'(22+)9@{n}' for n in range(76_000)), 'x'])", "too large"),
        ("list(history.read('/dev/zero'))", "longer than"),
    ],
)
def test_input_past_a_limit_is_refused_within_a_gigabyte_and_five_seconds_of_cpu(call, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

    command = [sys.executable, "-I", "-c", f"import itertools; from studeval import *; {call}"]
    result = subprocess.run(command, preexec_fn=cap, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("studeval.errors.")
    assert words in result.stderr.splitlines()[-1]
