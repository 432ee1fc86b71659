import random

import pytest

from studeval import CardError, Rules, TableError, parse_cards, settle
from support import cases, random_rules, reference

KINGS, QUEENS = "KsKcKd9h9dQd2h", "QsQcJd9c8d3d2c"


@cases("settle")
def test_known_payouts(case):
    paid = settle(case["put_in"], case["hands"], Rules(**case["rules"]))
    assert list(paid.payouts) == case["payouts"]


def test_random_pots_against_paying_a_chip_at_a_time():
    rng = random.Random(1)
    split_pots = 0
    for _ in range(5000):
        rules, seats = random_rules(rng), rng.randint(2, 5)
        # Few ranks make for many ties.
        deck = rng.sample([*range(28), *range(48, 52)], 32)
        community = rng.choice([None, deck.pop()])
        size = 7 if community is None else 6
        live = rng.sample(range(seats), rng.randint(1, min(seats, 4)))
        hands = {seat: [deck.pop() for _ in range(size)] for seat in live}
        put_in = [rng.choice([0, 3, 7, 7, 20, 20, 31]) for _ in range(seats)]
        paid = settle(put_in, map(hands.get, range(seats)), rules, community)
        assert (list(paid.payouts), paid.rake) == reference.payouts(rules, put_in, hands, community)
        assert sum(pot.amount for pot in paid.pots) + sum(paid.uncalled) == sum(put_in)
        split_pots += any(len(pot.low_winners) > 1 for pot in paid.pots)
    assert split_pots > 30


def test_each_pot_says_who_took_which_half_with_what():
    hands = ["As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h"]
    main, side = settle([10, 30, 30], hands).pots
    assert main[:4] == (30, (0, 1, 2), (1,), (0,))
    assert side[:4] == (40, (1, 2), (1,), ())
    assert [(a.seat, a.chips, a.half, a.hands[0].name) for a in main.awards] == [
        (1, 15, "high", "full house, kings full of nines"),
        (0, 15, "low", "6-4-3-2-A"),
    ]


@pytest.mark.parametrize(
    ("game", "hands", "winners", "half"),
    [
        ("stud8", ["QsQcJd9c8d", "KsKcKd9h9d"], ((1,), ()), "high"),
        ("stud8", ["QsQcJd9c8d3d", "As2c3c4d5d"], ((1,), (1,)), "both"),
        ("razz", [KINGS, QUEENS], ((), (1,)), "low"),
        ("razz", [None, QUEENS], ((), (1,)), None),
        ("stud", [None, QUEENS], ((1,), ()), None),
    ],
)
def test_a_whole_pot_says_which_half_won_it(game, hands, winners, half):
    (pot,) = settle([5, 5], hands, Rules(game=game)).pots
    (award,) = pot.awards
    assert (pot.high_winners, pot.low_winners) == winners
    assert (award.half, award.cards) == (half, parse_cards(hands[1]) if half else ())


def test_rake_comes_from_the_main_pot_first_and_stops_at_the_cap():
    hands = [KINGS, QUEENS, "Ac3c4d5s9sTcTd"]
    paid = settle([19, 100, 100], hands, Rules(rake_percent=5, rake_cap=7))
    assert [(pot.amount, pot.rake) for pot in paid.pots] == [(57, 2), (162, 5)]
    assert settle([500, 500], [KINGS, None], Rules(rake_percent=4.1)).rake == 41


def test_the_last_player_shows_nothing():
    (pot,) = settle([5, 3], ["As2d3h", None]).pots
    assert [(award.half, award.cards, award.hands) for award in pot.awards] == [(None, (), ())]


@pytest.mark.parametrize(
    ("put_in", "hands", "error", "words"),
    [
        ([1, 1], [KINGS, KINGS], CardError, "duplicate card Ks: in seat 0 and in seat 1"),
        ([1, 1], [KINGS, "AsAd"], CardError, "seat 1: .*not 2"),
        ([1, -1], [KINGS, QUEENS], TableError, "seat 1"),
        ([1, 1.5], [KINGS, QUEENS], TableError, "1.5"),
        ([1, 1, 1], [KINGS, QUEENS], TableError, "3 seats .* 2 hands"),
        ([1, 1], [None, None], TableError, "folded"),
        ([1] * 9, [KINGS] + [None] * 8, TableError, "not 9"),
    ],
)
def test_bad_input_is_named(put_in, hands, error, words):
    with pytest.raises(error, match=words):
        settle(put_in, hands)


@pytest.mark.parametrize(
    ("game", "favoured", "other", "community"),
    [
        ("stud", "9s8d7h6c5d2h3d", "9c8hAd7d6h5s3c", None),  # the ace does not play
        ("stud", "5sAc2c3d4d9hKh", "5hAs2d3h4h9sQs", None),  # it is low in a wheel
        ("stud", "9c9s8d7h6c5d2h", "9h8h7d6h5s3c2c", None),  # either nine may play
        ("stud", "KhQhJh9h7h2c3c", "KdKsQdJd9d7d2d", None),  # but only one king makes the flush
        ("stud", "8s7h6c5d2h2c", "8h7d6h5s3c3d", "9s"),  # a community card is passed over
        ("razz", "7s5c4c3cAdKcKd", "7h5d4d3dAcQsQh", None),
    ],
)
def test_the_odd_chip_by_the_best_five(game, favoured, other, community):
    rules = Rules(game=game, odd_chip="best_five")
    assert settle([5, 5, 1], [favoured, other, None], rules, community).payouts == (6, 5, 0)
    assert settle([5, 5, 1], [other, favoured, None], rules, community).payouts == (5, 6, 0)
