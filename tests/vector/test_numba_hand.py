import random
import subprocess
import sys

import numba
import numpy as np
import pytest

from studeval import Action, BettingTable, Hand, IllegalActionError, Rules, TableError, betting_key
from studeval.vector.numba import deal
from support import play, random_rules, random_stacks
from support.compiled import assert_is, described

HEADS_UP = BettingTable(Rules(), 2)


@numba.njit
def asked(table, seed, actions, stacks=None):
    hand = deal(table, seed, stacks)
    for action in actions:
        hand = hand.after(action)
    return described(hand)


@numba.njit
def at_random(table, seed, stacks):
    np.random.seed(seed)
    hand, actions = deal(table, seed, stacks), [0][:0]
    while not hand.is_over:
        action = np.random.randint(1 if np.random.random() < 0.8 else 0, 5)
        if hand.is_legal(action):
            hand = hand.after(action)
            actions.append(action)
    return np.array(actions)


def test_at_every_turn_it_says_what_hand_says():
    rng, side_pots = random.Random(1), 0
    for seed in range(300):
        table = BettingTable(random_rules(rng), rng.choice([2, 3, 6, 8]))
        stacks = np.array(random_stacks(rng, table.seats))
        actions = at_random(table, seed, stacks)
        end, _, _, rows, *_ = asked(table, seed, actions, stacks)
        cards = [[card for card in row if card >= 0] for row in rows[1 : table.seats + 1]]
        hand = Hand(table.rules, stacks, 1, cards, None if end[5] < 0 else end[5])
        for turn in range(len(actions) + 1):
            assert_is(asked(table, seed, actions[:turn], stacks), hand)
            if not hand.is_over:
                hand.act(actions[turn])
        side_pots += len(hand.settlement.pots) > 1
    assert side_pots > 60


def test_without_stacks_nobody_can_run_out_under_a_cap():
    first_stack = numba.njit(lambda table: deal(table, 1).stacks[0] + deal(table, 1).put_in[0])
    assert first_stack(HEADS_UP) == first_stack(BettingTable(Rules(max_raises=None), 2)) == 1000
    table = BettingTable(Rules(10, 10, max_raises=30, first_raise="on_top"), 8)
    assert first_stack(table) == table.stack > table.most_put_in > table.rules.deep_stack
    assert first_stack(BettingTable(Rules(ante=30), 2)) == 50 * 30


def test_stacks_are_a_row_or_a_tuple_and_can_be_carried_over():
    @numba.njit
    def second_hand(stacks):
        hand = deal(HEADS_UP, 1, stacks).after(Action.BET_RAISE).after(Action.FOLD)
        return deal(HEADS_UP, 2, hand.stacks).stacks

    found = {second_hand(each) for each in (np.uint8([30, 40]), (30, np.int8(40)))}
    assert found in ({(30, 38, *[0] * 6)}, {(28, 40, *[0] * 6)})
    for bad in (
        [30],
        [30] * 3,
        [30] * 8,
        [30] * 99,
        [-1, 9],
        [2**53, 1],
        np.uint64([2**63, 2**63]),
    ):
        with pytest.raises(TableError, match="stacks"):
            asked(HEADS_UP, 1, np.array([2]), np.array(bad))


def test_a_hand_that_was_never_assigned_raises():
    @numba.njit
    def last(count, question):
        for seed in range(count):
            hand = deal(HEADS_UP, seed)
        if question < 2:
            return hand.pot if question else hand.payoffs[0]
        if question < 4:
            return hand.is_legal(9) if question == 2 else hand.after_if_legal(2).street
        return hand.resample(0, 1).pot if question == 4 else int(hand.equity(0, 9, 1))

    assert last(1, 1) == 2
    for question in range(6):
        with pytest.raises(TableError, match="never dealt"):
            last(0, question)


@pytest.mark.slow
def test_every_different_betting_has_a_key_of_its_own():
    def keys(hand):
        yield betting_key(hand), tuple(move[:3] for move in hand.moves)
        for action in hand.legal_actions():
            yield from keys(play(hand.copy(), action.name))

    found = {pair for seed in range(4) for pair in keys(Hand(Rules(max_raises=1), [999] * 2, seed))}
    assert len(dict(found)) == len({moves for _, moves in found}) == len(found) > 10_000


def test_a_hand_is_a_value():
    @numba.njit
    def pots(seed):
        hand = deal(HEADS_UP, seed)  # a global
        kept = [hand, hand.after(Action.BRING_IN), hand.after(Action.BET_RAISE)]
        return hand.pot, [later.after_if_legal(Action.CHECK_CALL).pot for later in kept]

    assert pots(1) == (2, [2, 6, 22])


@pytest.mark.parametrize("action", [0, 1, 4, 5, -1, 34, 66, 2**32 + 2, -(2**63)])
def test_a_bad_action_raises(action):
    with pytest.raises(IllegalActionError):
        asked(HEADS_UP, 1, np.array([action]))
    with pytest.raises(IllegalActionError):
        asked(HEADS_UP, 1, np.array([2, 0, action % 5]))  # the hand is over


def test_in_parallel_code_nothing_is_lost():
    def pots(step):
        @numba.njit(parallel=True)
        def pots(table):
            found = np.zeros(64, np.int64)
            for seed in numba.prange(64):
                found[seed] = step(deal(table, seed), seed % 4).pot
            return found

        return pots(HEADS_UP).tolist()

    assert pots(numba.njit(lambda hand, action: hand.after_if_legal(action))) == [2, 2, 12, 4] * 16
    with pytest.raises(numba.TypingError, match="use after_if_legal"):
        pots(numba.njit(lambda hand, action: hand.after(action)))


def test_only_a_table_and_ints_will_do():
    with pytest.raises(TypeError, match="only in @njit"):
        deal(HEADS_UP, 1)
    for arguments in [(np.zeros(9), 1, np.array([2])), (HEADS_UP, 1, np.array([2.0]))]:
        with pytest.raises(numba.TypingError):
            asked(*arguments)


def test_cached_code_runs_in_a_new_process(tmp_path):
    (tmp_path / "cached.py").write_text(
        "import numba, studeval\n"
        "from studeval.vector.numba import deal\n"
        "TABLE = studeval.BettingTable(studeval.Rules(), 3)\n"
        "@numba.njit(nogil=True, cache=True)\n"
        "def pots(table): return deal(table, 1).after(2).after(0).payoffs[:2], deal(TABLE, 1).pot\n"
        "table = studeval.BettingTable(studeval.Rules(ante=5), 2)\n"
        "print(pots(table), len(pots.stats.cache_hits))\n"
    )
    command = [sys.executable, "-I", tmp_path / "cached.py"]
    first, second = (subprocess.check_output(command, text=True).strip() for _ in range(2))
    assert first in ("((5, -5), 3) 0", "((-5, 5), 3) 0")
    assert second == first[:-1] + "1"
