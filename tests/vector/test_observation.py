import random

import numpy as np
import pytest

from studeval import Action, Hand, Rules, parse_cards, sim
from support import call_down, play, play_out


def test_the_observation_has_the_documented_layout():
    hand = Hand(Rules(), [101, 201], cards=["AsAd2c", "KsKd3c"])
    hand.act(Action.BET_RAISE)
    vector = sim.observe(hand.view(1))
    own, other = 111, 111 + 65
    king_s, king_d = parse_cards("KsKd")
    position, turns = 111 + 2 * 65 + 52, 111 + 2 * 65 + 52 + 2
    assert len(vector) == turns + 2 * 5 * 6
    assert {index: vector[index] for index in np.flatnonzero(vector)} == pytest.approx(
        {king_s: 1, king_d: 1, 104: 1, 109: 0.6, 110: 0.5}
        | {own + 4: 1, own + 52: 1, own + 53: 1, own + 54: 10}
        | {other + 0: 1, other + 52: 1, other + 54: 4.5, other + 55: 0.5, other + 60: 1}
        | {position + 1: 1, turns + 5 * 6: 3}
    )


def test_the_seventh_card_is_a_down_card_and_is_told_from_the_hole_cards():
    hand = call_down(Hand(Rules(), [99, 99], cards=["AsAd2c3c4c5cKh", "KsKd3d"], seed=1))
    vector = sim.observe(hand.view(0))
    assert set(np.flatnonzero(vector[:52])) == set(parse_cards("AsAdKh"))
    assert tuple(np.flatnonzero(vector[241:293])) == parse_cards("Kh")
    assert not vector[52:104].any()


def test_the_community_card_is_nobody_s_own():
    vector = sim.observe(call_down(Hand(Rules(), [99] * 8, 1, community="As")).view(3))
    assert np.flatnonzero(vector[52:104]).tolist() == [51]
    assert (vector[:52].sum(), vector[631:683].sum()) == (2, 0)


def histories(hand, last_street):
    yield hand
    for action in hand.legal_actions() if hand.street <= last_street else ():
        yield from histories(play(hand.copy(), action.name), last_street)


@pytest.mark.parametrize(
    ("rules", "stacks", "last_street"),
    [
        (Rules(max_raises=1), [500, 500], 7),
        (Rules(max_raises=12), [500, 500], 4),
        (Rules(game="stud", max_raises=2, free_fold=True), [500, 500, 500], 3),
        (Rules(game="stud", max_raises=1, free_fold=True), [500, 500, 36], 4),
        (Rules(max_raises=1, short_all_in="complete"), [500, 13, 15, 17, 500], 3),
    ],
)
def test_under_a_cap_no_two_histories_look_alike(rules, stacks, last_street):
    start = Hand(rules, stacks, 1, ["AsKs2c2d"])  # an open pair
    seen = [sim.observe(hand.view(0)).tobytes() for hand in histories(start, last_street)]
    assert len(set(seen)) == len(seen) >= 200


def test_every_turn_of_a_capped_hand_has_its_place():
    rng = random.Random(1)
    for _ in range(1500):
        rules = Rules(max_raises=rng.randrange(3), short_all_in="complete")
        seats = rng.randint(2, 8)
        hand = Hand(rules, [rng.choice([rng.randint(2, 30), 99]) for _ in range(seats)], rng)
        turns = sim.observe(play_out(hand, rng).view(0))[163 + 66 * seats :].reshape(seats, 5, -1)
        for seat, street in np.ndindex(seats, 5):
            actions = [move[2] for move in hand.moves if move[:2] == (street + 3, seat)]
            assert [Action(code - 1) for code in turns[seat, street].astype(int) if code] == actions
