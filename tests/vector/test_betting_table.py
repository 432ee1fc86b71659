import pickle
import random
from dataclasses import replace
from fractions import Fraction

import pytest

from studeval import Action, BettingTable, Hand, Rules, StudevalError, TableError
from studeval.vector.betting_table import _rounded_down
from support import random_rules


def test_the_most_that_a_hand_can_cost():
    rng = random.Random(1)
    for _ in range(100):
        rules = replace(random_rules(rng), max_raises=rng.randrange(12), uncapped_heads_up=False)
        hand = Hand(rules, [9999] * 2, 1, ["AsKs2c2d", "3c3d4h4s"])
        while not hand.is_over:
            order = [Action.BRING_IN, Action.DOUBLE_BET, Action.BET_RAISE, Action.CHECK_CALL]
            hand.act(next(action for action in order if action in hand.legal_actions()))
        assert BettingTable(rules, 2).most_put_in == hand.put_in[0]
    assert BettingTable(Rules(max_raises=None), 2).most_put_in is None
    assert BettingTable(Rules(uncapped_heads_up=True), 6).most_put_in is None


def test_a_table_pickles_and_has_two_to_eight_seats():
    table = BettingTable(Rules(max_raises=None, rake_percent=4.1), 8)
    assert pickle.loads(pickle.dumps(table)).packed == table.packed
    with pytest.raises(TableError, match="seats"):
        BettingTable(Rules(), 9)


def test_a_name_in_c_stays_a_name():
    with pytest.raises(StudevalError, match="not a valid name in C"):
        BettingTable(Rules(), 2).c_source("x; int y")


def test_a_rate_rounded_down_rakes_every_pot_alike():
    rng = random.Random(1)
    for _ in range(500):
        rate, most = Fraction(rng.randrange(10**9 + 1), 10**9), rng.randint(1, 200)
        near = _rounded_down(rate, most)
        assert near.denominator <= most
        assert all(int(near * pot) == int(rate * pot) for pot in range(most + 1))
