"""`equity` of a view or a hand."""

import random
from collections import Counter

import numpy as np
import pytest

from studeval import EquityError, Hand, LiveHand, Rules, equity, equity_by_street, settle
from support import call_down, choose, play, random_rules

CALL = "CHECK_CALL"


@pytest.mark.slow
def test_a_view_s_equity_is_what_its_resamples_win_on_the_engine():
    rng, kinds = random.Random(1), Counter()
    while len(kinds) < 4 or kinds.total() < 14:
        rules = Rules(game=random_rules(rng).game, burns=rng.random() < 0.5)
        hand, street = Hand(rules, [999] * rng.choice([3, 8, 8, 8]), rng), rng.randint(4, 7)
        while not hand.is_over and hand.street < street:
            hand.act(choose(hand, rng, 0.15))
        if hand.is_over:
            continue
        view = hand.view(rng.randrange(len(hand.stacks)))
        result, won = equity(view, seed=1, samples=50_000), []
        for _ in range(350):
            end = call_down(view.resample(rng))
            hands = [cards if seat in end.live else None for seat, cards in enumerate(end.cards)]
            assert (end.community is not None) == result.community
            won.append(settle([1680] * len(hands), hands, rules, end.community).payouts)
        shares = np.array(won) / (1680 * len(hands))
        for player, share in zip(result.players, shares.T, strict=True):
            assert player.equity == pytest.approx(
                share.mean(), abs=0.01 + 4.5 * share.std() / 350**0.5
            )
        kinds[result.community, street == 7] += 1


def folded_on_third(secret):
    hand = Hand(Rules(game="razz"), [99] * 3, 1, ["As2s3d7c", f"{secret}9c4h", "2c2dKh"])
    return play(hand, "BRING_IN", "BET_RAISE", CALL, "FOLD")


def test_a_view_uses_what_the_seat_knows_and_a_hand_what_the_referee_does():
    hand, options = folded_on_third("KsKd"), {"samples": 9999, "seed": 1}
    seen = equity(hand.view(0), **options)
    assert seen == equity(folded_on_third("5c6c").view(0), **options)
    typed = equity(["As2s3d7c", "(xx)9c4h"], "x x Kh", "razz", **options)
    assert seen.players[:2] == typed.players
    assert (
        equity([[51, 3, 5, 20], [None, "??", 28, 10]], [None, None, 46], "razz", **options) == typed
    )
    assert (seen.players[2].equity, seen.players[2].holdings) == (0, 0)
    assert equity(hand).players[:2] == equity(["As2s3d7c", "KsKd9c4h"], "2c2dKh", "razz").players


def test_hands_that_are_over_or_wait_for_cards():
    hand = play(folded_on_third("KsKd"), "BET_RAISE", "FOLD")
    assert [player.equity for player in equity(hand.view(2)).players] == [1, 0, 0]
    for seed in range(30):
        hand = call_down(Hand(Rules(1680, 3360, 0, 840), [10**6] * 4, seed))
        shares = [chips / hand.pot for chips in hand.settlement.payouts]
        for knower in (hand, hand.view(0)):
            assert [player.equity for player in equity(knower).players] == pytest.approx(shares)
    live = LiveHand(Rules(), [99, 99])
    live.deal(1, "????9c")
    assert equity(live, samples=99, seed=1) == equity(["xxx", "xx9c"], samples=99, seed=1)


def test_each_street_with_hindsight():
    hand = call_down(folded_on_third("KsKd"))
    streets = equity_by_street(hand, seed=1)
    assert list(streets) == [3, 4, 5, 6, 7]
    assert streets[3] == equity([c[:3] for c in hand.cards], game="razz", seed=1, put_in=[1] * 3)
    fifth = equity([c[:5] for c in hand.cards[:2]], "2c2dKh", "razz", put_in=[11, 11], dead_chips=3)
    assert streets[5].players[:2] == fifth.players


def test_a_bet_that_came_back_is_in_no_street_s_pots():
    hand = call_down(play(Hand(Rules(), [99, 6], 1, ["KhKdKc", "2c7d4h"]), "BRING_IN", "BET_RAISE"))
    assert hand.settlement.uncalled == (5, 0)
    pots = [sum(p.chips for p in result.players) for result in equity_by_street(hand, 1).values()]
    assert pots == pytest.approx([2, 12, 12, 12, 12])


@pytest.mark.parametrize(
    "option", [{"dead": "Qs"}, {"dead": [0]}, {"community": 0}, {"rules": Rules()}]
)
def test_a_view_brings_all_of_its_own(option):
    with pytest.raises(EquityError, match="its own"):
        equity(folded_on_third("KsKd").view(0), **option)


def test_an_empty_seat_has_no_equity_on_any_street():
    hand = call_down(Hand(Rules(), [99, 0, 99], 1))
    for result in (*equity_by_street(hand, 1).values(), equity(hand.view(1), samples=99)):
        assert (result.players[1].equity, len(result.players)) == (0, 3)
