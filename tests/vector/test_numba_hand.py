import random
import subprocess
import sys

import numba
import numpy as np
import pytest

from studeval import Action, BettingTable, Hand, IllegalActionError, Rules, betting_key
from studeval.vector.compiled_rows import PLAY
from studeval.vector.numba import deal
from support import capped_rules, play

HEADS_UP = BettingTable(Rules(), 2)


@numba.njit
def asked(table, seed, actions):
    hand = deal(table, seed)
    for action in actions:
        hand = hand.after(action)
    return (
        (hand.actor, hand.street, hand.pot, hand.to_call, hand.is_over, hand.community, hand.key),
        [action for action in range(-9, 70) if hand.is_legal(action)],
        [seat for seat in range(-9, 70) if hand.is_live(seat)],
        [[hand.card(seat, nth) for nth in range(-1, 9)] for seat in range(-1, 9)],
        hand.put_in,
        hand.payoffs,
    )


@numba.njit
def at_random(table, seed):
    np.random.seed(seed)
    hand, actions = deal(table, seed), [0][:0]
    while not hand.is_over:
        action = np.random.randint(1 if np.random.random() < 0.8 else 0, 5)
        if hand.is_legal(action):
            hand = hand.after(action)
            actions.append(action)
    return np.array(actions)


def test_at_every_turn_it_says_what_hand_says():
    rng = random.Random(1)
    for seed in range(150):
        table = BettingTable(capped_rules(rng), rng.choice([2, 3, 6, 8]))
        actions, padding = at_random(table, seed), (0,) * (8 - table.seats)
        end, _, _, rows, _, _ = asked(table, seed, actions)
        cards = [[card for card in row if card >= 0] for row in rows[1 : table.seats + 1]]
        hand = Hand(table.rules, [10**6] * table.seats, 1, cards, None if end[5] < 0 else end[5])
        for turn in range(len(actions) + 1):
            figures, legal, live, rows, put_in, payoffs = asked(table, seed, actions[:turn])
            assert figures == (
                -1 if hand.is_over else hand.actor,
                *(hand.street, hand.pot, hand.to_call, hand.is_over),
                -1 if hand.community is None else hand.community,
                betting_key(hand.view(0)),
            )
            assert (tuple(legal), tuple(live)) == (hand.legal_actions(), hand.live)
            held = [(), *hand.cards, *[()] * (9 - table.seats)]
            assert rows == [[-1, *cards, *[-1] * (9 - len(cards))] for cards in held]
            assert put_in == hand.put_in + padding
            assert payoffs == (hand.payoffs or (0,) * table.seats) + padding
            if not hand.is_over:
                hand.act(actions[turn])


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


def test_a_hand_is_laid_out_as_cached_code_expects():
    """numba does not compile again when studeval is upgraded, so a change needs new C names."""
    for struct, offsets in [
        (PLAY, [0, 1, 2, 3, 4, 5, 6, 8, 16, 24, 32, 40, 104, 112, 168]),
        (HEADS_UP._built.struct.dtype, [0, 32, 40, 41, 42, 43, 44, 46, 136, 136 + 4096 * 24]),
    ]:
        assert [*(struct.fields[name][1] for name in struct.names), struct.itemsize] == offsets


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
