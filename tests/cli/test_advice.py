"""The equity and the price that `play`'s hint and `replay --as` give."""

import random

import numpy as np
import pytest

from studeval import Hand, Rules, equity, history
from studeval.cli.advice import Advice
from studeval.cli.prompts import hint, situation
from studeval.history.replay import ReplayedHand
from support import REAL_HANDS, choose, json_lines, needs_real_hands, play, random_hand


@needs_real_hands
def test_facing_a_real_bet_the_first_figure_is_near_the_equity_in_hindsight(run):
    misses = []
    for record in history.read(REAL_HANDS / "phh"):
        hand, told = record.replay(), {}
        if any(None in cards for cards in hand.cards):
            continue
        again = ReplayedHand(record, hand.rules)
        for street, seat, action, _ in hand.moves:
            if seat not in told:
                out = run("replay", record.file, "--json", "--as", record.players[seat])
                told[seat] = iter(json_lines(out)[0]["decisions"])
            decision = next(told[seat])
            if street > 3 and again.to_call:
                truth = equity(again, samples=20_000, seed=1).players[seat].equity
                misses.append([decision[name] - truth for name in ("equity_by_betting", "equity")])
            again.act(action)
    by_betting, at_random = np.mean(misses, axis=0)
    assert (len(misses) > 30, abs(by_betting) < 0.07, at_random > 0.12) == (True, True, True)


def test_the_price_counts_the_players_who_are_still_to_act():
    cards = ["7s8s2c", "AsAdKc", "QsQd9c", "JsJd8c"]
    hand = play(Hand(Rules(), [99, 99, 99, 6], cards=cards), "BRING_IN", "BET_RAISE")
    advice = Advice.from_view(hand.view(2))
    assert advice.call.break_even == 10 / (11 + 11 + 11 + 6)
    assert str(advice).endswith("a call needs 26% if all stay")
    assert str(Advice.from_view(play(hand, "FOLD", "FOLD").view(0))).endswith("a call needs 33%")


def test_each_side_pot_counts_against_its_own_rivals():
    """Seat 0 is all in with four nines showing, and seat 2 cannot beat seat 1's four eights."""
    cards = ["TcJd9s9h9d9cQh", "8s8h8d8cKhKsAd", "3d3h2c4d5h7sQs"]
    hand = play(Hand(Rules(game="stud"), [3, 999, 999], cards=cards), "BRING_IN")
    while (hand.street, hand.actor) != (7, 2):
        play(hand, "CHECK_CALL")
    advice = Advice.from_view(play(hand, "BET_RAISE").view(1))
    assert (advice.at_random, advice.by_betting) == (0, pytest.approx(40 / 49, abs=0.01))
    assert "or 0% of the main pot against" in str(advice)


def test_chips_that_nobody_can_match_are_no_part_of_the_price():
    view = play(Hand(Rules(), [2, 100], cards=["KsQd2c", "As6d7c"]), "BRING_IN").view(1)
    assert ("needs 25%" in hint(view), "needs 25%" in situation(view)) == (True, True)


@pytest.mark.filterwarnings("error")
def test_there_is_advice_at_every_turn_under_any_rules(monkeypatch):
    monkeypatch.setattr("studeval.cli.advice._SAMPLES", 50)
    rng = random.Random(1)
    for _ in range(150):
        hand = random_hand(rng)
        while not hand.is_over:
            advice = Advice.from_view(hand.view(hand.actor))
            assert 0 <= advice.by_betting <= 1
            assert 0 <= advice.call.break_even <= 0.5
            hand.act(choose(hand, rng))
