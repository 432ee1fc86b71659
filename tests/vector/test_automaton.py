import pickle
import random
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest

from studeval import Action, BettingTable, Hand, Rules, RulesError, StudevalError, TableError
from studeval.table.betting import Round
from studeval.table.rules import PRESETS
from studeval.vector.automaton import Automaton
from studeval.vector.house import _rounded_down
from support import GAMES, capped_rules


def whole_state(betting):
    """All that a round holds, with each seat's part taken in turn from the actor's."""
    seats = [(betting.bets[s], betting.acted_at[s], s in betting.open_pairs) for s in betting.turns]
    return (*seats, betting.to_act, betting.top, betting.level, betting.wagers, betting.step)


def check_every_transition(rules, seats):
    automaton = Automaton(rules, seats)
    checked = 0
    for (street, players), first in automaton.first_turns.items():
        pairs = tuple(range(players)) if street == 4 and rules.may_double != "nobody" else ()
        stacks = [automaton.most_put_in - rules.ante + 1] * players
        ahead, seen = [(Round(rules, street, stacks, list(range(players)), pairs), first)], set()
        while ahead and street <= 5:  # the later streets are fifth's again
            betting, number = ahead.pop()
            turn = automaton.turns[number]
            assert betting.legal == tuple(action for action in Action if turn.legal >> action & 1)
            for action in betting.legal:
                twin = betting.copy(betting.stacks[:])
                twin.act(action)
                top = automaton.turns[turn.next[action]].top
                assert top == twin.top
                assert twin.bets[betting.actor] == (top if action else betting.bets[betting.actor])
                checked += 1
                if (state := (whole_state(twin), turn.next[action])) not in seen:
                    seen.add(state)
                    ahead.append((twin, turn.next[action]))
        assert street <= 5 or first == automaton.first_turns[5, players]
    return checked


@pytest.mark.parametrize(("preset", "game"), [*product(PRESETS, ["stud8"]), ("standard", "stud")])
def test_every_transition_agrees_with_round_for_eight_seats(preset, game):
    assert check_every_transition(Rules.preset(preset, game=game), 8) > 5000


def test_and_under_any_rules_for_five():
    rng = random.Random(1)
    assert all(check_every_transition(capped_rules(rng), 5) for _ in range(25))


@pytest.mark.parametrize("game", GAMES)
def test_the_most_that_a_hand_can_cost(game):
    rules = Rules.preset("home", game=game)
    hand = Hand(rules, [999, 999], 1, ["AsKs2c2d", "3c3d4h4s"])
    while not hand.is_over:
        order = [Action.BRING_IN, Action.DOUBLE_BET, Action.BET_RAISE, Action.CHECK_CALL]
        hand.act(next(action for action in order if action in hand.legal_actions()))
    assert BettingTable(rules, 2).most_put_in == hand.put_in[0]


def test_the_largest_table_fits_and_is_built_once():
    for small_bet, first_raise in product([2, 7], ["complete", "on_top"]):
        rules = Rules(small_bet, 997, 1, 1, "stud", first_raise=first_raise, max_raises=10)
        table = BettingTable(rules, 8)
        assert table._built.most_moves < 600
        assert pickle.loads(pickle.dumps(table))._built is table._built
        assert BettingTable(replace(rules), 8)._built is table._built


@pytest.mark.parametrize(
    ("rules", "seats", "error", "words"),
    [
        (Rules(max_raises=None), 2, RulesError, "cap"),
        (Rules(max_raises=10**9), 2, RulesError, "at most 10"),
        (Rules(uncapped_heads_up=True), 6, RulesError, "cap"),
        (Rules(2**50, 2**51), 2, RulesError, "stakes"),
        (Rules(), 9, TableError, "seats"),
    ],
)
def test_rules_with_no_table_are_refused(rules, seats, error, words):
    with pytest.raises(error, match=words):
        BettingTable(rules, seats)


def test_a_name_in_c_stays_a_name():
    with pytest.raises(StudevalError, match="not a name in C"):
        BettingTable(Rules(), 2).c_source("x; int y")


def test_a_rate_rounded_down_rakes_every_pot_alike():
    rng = random.Random(1)
    for _ in range(500):
        rate, most = Fraction(rng.randrange(10**9 + 1), 10**9), rng.randint(1, 200)
        near = _rounded_down(rate, most)
        assert near.denominator <= most
        assert all(int(near * pot) == int(rate * pot) for pot in range(most + 1))
