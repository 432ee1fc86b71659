import copy
import itertools
import pickle
import random
import zlib
from collections import Counter
from dataclasses import FrozenInstanceError
from decimal import Decimal
from functools import partial

import numpy as np
import pytest

from studeval import (
    Action,
    CardError,
    Hand,
    IllegalActionError,
    Rules,
    RulesError,
    TableError,
    format_cards,
    parse_cards,
)
from studeval.sim import call_bot
from studeval.table import events
from support import (
    call_down,
    cases,
    chi_square_z,
    choose,
    peer,
    play,
    play_out,
    random_hand,
    reference,
)
from support.referee import Referee

CALL = "CHECK_CALL"


@cases("betting")
def test_known_betting(case):
    hand = Hand(Rules(**case["rules"]), case["stacks"], seed=1, cards=case["cards"])
    for seat, action in case["actions"]:
        assert hand.actor == seat
        hand.act(Action[action])
    for name, expected in case["then"].items():
        if name == "legal_actions":
            assert [action.name for action in hand.legal_actions()] == expected
        else:
            assert getattr(hand, name) == (tuple(expected) if name == "payoffs" else expected)


@pytest.mark.parametrize("hands", [2000, pytest.param(12_000, marks=pytest.mark.slow)])
def test_random_hands_under_every_option_follow_the_rule_book(hands):
    rng = random.Random(1)
    seen = Counter()
    for _ in range(hands):
        hand = random_hand(rng)
        Referee(hand, partial(choose, rng=rng, folding=rng.choice([0.01, 0.1, 0.6]))).run()
        seen.update(action.name for _, _, action, _ in hand.moves)
        seen["community"] += hand.community is not None
        seen["side pots"] += len(hand.settlement.pots) > 2
        seen["over at once"] += not hand.moves
    assert len(seen) == 8
    assert min(seen.values()) > hands / 240


def test_every_action_offered_works_and_every_other_changes_nothing():
    rng = random.Random(2)
    for _ in range(150):
        hand = random_hand(rng)
        while True:
            before = pickle.dumps(hand)
            for action in [*Action, 5, -1, 1.0, True, "FOLD", None]:
                if isinstance(action, Action) and action in hand.legal_actions():
                    play_out(play(hand.copy(), action.name), rng)
                else:
                    with pytest.raises(IllegalActionError):
                        hand.act(action)
            assert pickle.dumps(hand) == before
            if hand.is_over:
                break
            hand.act(int(choose(hand, rng)))
        assert (hand.actor, hand.legal_actions(), hand.to_call, hand.raise_to) == (
            None,
            (),
            0,
            None,
        )


@pytest.mark.parametrize("game", peer.GAMES)
def test_step_by_step_against_pokerkit(game):
    rng, chip = random.Random(3), 1680  # so that no odd chip arises
    rules = Rules(10 * chip, 20 * chip, chip, 2 * chip, game, open_pair="nobody")
    for _ in range(120):
        seats = rng.randint(2, 6)
        deck = rng.sample(range(52), 52)
        cards = [deck[7 * seat : 7 * seat + 7] for seat in range(seats)]
        hand = Hand(rules, [1000 * chip] * seats, cards=cards)
        state = peer.game(rules, peer.BY_HAND)(hand.starting_stacks, seats)
        while state.status:
            if state.can_burn_card("??"):
                state.burn_card("??")
            elif (seat := state.hole_dealee_index) is not None:
                state.deal_hole(format_cards(cards[seat][len(state.hole_cards[seat])]))
            else:
                assert (hand.actor, hand.pot) == (state.actor_index, state.total_pot_amount)
                assert hand.legal_actions() == peer.legal_actions(state)
                assert hand.to_call == (state.checking_or_calling_amount or 0)
                assert hand.raise_to == state.min_completion_betting_or_raising_to_amount
                action = choose(hand, rng, 0.2)
                hand.act(action)
                peer.act(state, action)
        assert hand.is_over
        assert list(hand.stacks) == state.stacks


def test_events_retell_the_cards_and_the_chips():
    rng = random.Random(4)
    for _ in range(1000):
        hand = random_hand(rng)
        at_start = hand.events
        play_out(hand, rng)
        assert hand.events[: len(at_start)] == at_start
        stacks, cards, raked = list(hand.starting_stacks), [()] * len(hand.stacks), 0
        for event in hand.events:
            match event:
                case events.Anted() | events.Acted():
                    stacks[event.seat] -= event.chips
                    assert event.all_in == (stacks[event.seat] == 0)
                case events.Dealt():
                    cards[event.seat] += event.down + event.up
                case events.Returned(seat, chips) | events.Won(_, (seat, chips, *_)):
                    stacks[seat] += chips
                case events.Raked():
                    raked += event.chips
        assert (tuple(stacks), tuple(cards)) == (hand.stacks, hand.cards)
        assert raked == hand.settlement.rake


def test_events_use_the_words_of_the_game():
    hand = Hand(Rules(), [99] * 3, 1, ["KcKd2cAh", "9c9d8hTs", "JcJd7s5d"])
    play(hand, "BRING_IN", "BET_RAISE", "BET_RAISE", CALL, "FOLD", CALL, "BET_RAISE")
    assert [(e.verb, e.total) for e in hand.events if isinstance(e, events.Acted)] == [
        *[("bring in", 2), ("complete", 10), ("raise", 20), ("call", 20), ("fold", 10)],
        *[("check", 0), ("bet", 10)],
    ]


def test_a_hand_is_mucked_only_if_those_shown_beat_it_everywhere():
    rng = random.Random(5)
    mucks = 0
    for _ in range(3000):
        hand = play_out(random_hand(rng), rng)
        shared = () if hand.community is None else (hand.community,)
        was_bet_on_seventh = any(street == 7 for street, *_ in hand.moves)
        shown = {}
        for seat, cards in hand.showdown:
            score = reference.score(hand.cards[seat] + shared, hand.rules.game)
            can_win = False
            for pot in hand.settlement.pots:
                rivals = {other: shown[other] for other in pot.players if other in shown}
                for half in (0, 1) if seat in pot.players else ():
                    can_win |= seat in reference.winners(rivals | {seat: score}, half)
            assert (cards is not None) == (can_win or not was_bet_on_seventh)
            shown |= {seat: score} if cards else {}
            mucks += cards is None
    assert mucks > 300


@pytest.mark.parametrize(
    ("show_first", "seventh", "order"),
    [
        ("bettor", [CALL, "BET_RAISE", CALL, CALL], [2, 0, 1]),
        (
            "bettor",
            [CALL, "BET_RAISE", "BET_RAISE", CALL, CALL],
            [0, 1, 2],
        ),  # the last, not the first
        ("bettor", [CALL, CALL, CALL], [1, 2, 0]),
        ("opener", ["FOLD", "BET_RAISE", CALL], [2, 0]),
        ("opener", [CALL, "BET_RAISE", CALL, CALL], [1, 2, 0]),
    ],
)
def test_who_shows_first(show_first, seventh, order):
    cards = ["KcKd2c5d9hJsQd", "3c3dAhAs7c8cTd", "4c4d6h7d9sQcKs"]
    hand = play(
        Hand(Rules(show_first=show_first, free_fold=True), [99] * 3, cards=cards),
        "BRING_IN",
        *[CALL] * 11,
    )
    assert [seat for seat, _ in play(hand, *seventh).showdown] == order


def test_after_an_early_all_in_all_show_clockwise_from_the_best_board():
    cards = ["KcKd2c5d9hJsQd", "3c3dAhAs7c8cTd", "4c4d6h7d9sQcKs"]
    hand = play(Hand(Rules(), [3, 3, 99], cards=cards), "BRING_IN", CALL, CALL)
    assert hand.showdown == tuple((seat, parse_cards(cards[seat])) for seat in (1, 2, 0))


@pytest.mark.parametrize(("game", "opener"), [("stud", 0), ("razz", 1)])
def test_equal_boards_open_by_the_suit_of_their_top_card(game, opener):
    hand = Hand(Rules(game=game, opener_tie="suit"), [99, 99], 1, ["????As9c", "????Ac9s"])
    assert play(hand, "BRING_IN", CALL).actor == opener


def test_plain_and_numpy_ints_stand_for_actions_and_seats():
    hand = Hand(Rules(), [99, 99], 1, ["As2s3d", "KhKd9c"])
    assert [hand.total_after(action) for action in range(5)] == [None, None, 10, 2, None]
    assert [hand.view(np.int8(seat)) for seat in (0, 1)] == [hand.view(0), hand.view(1)]
    assert repr(hand) == "<Hand of stud8, 2 seats, pot 2, street 3, actor 0>"
    assert repr(hand.view(1)) == "<View from seat 1 of ????3d KhKd9c, pot 2, street 3, actor 0>"


def test_an_unknown_card_among_the_fixed_is_left_to_the_shuffle():
    for cards in ("????As", [None, None, "As"]):
        dealt = [Hand(Rules(), [9, 9], seed, [cards]).cards[0] for seed in range(9)]
        assert ({held[2] for held in dealt}, len(set(dealt))) == ({51}, 9)


def test_eight_to_the_end_share_the_fixed_community_card():
    hand = call_down(Hand(Rules(), [99] * 8, 1, community="As"))
    assert (hand.community, set(map(len, hand.cards))) == (51, {6})


def test_a_folded_seat_s_fixed_card_is_not_taken_for_the_community_card():
    for seed in range(20):
        hand = Hand(Rules(free_fold=True), [500] * 8, seed, {0: "KsKdKh2c3c4cAs"})
        while not hand.is_over:
            is_due = (hand.actor, hand.street) == (0, 6)
            hand.act(Action.FOLD if is_due else call_bot(hand.view(hand.actor), None))
        assert hand.community not in (None, 51)


@pytest.mark.slow
def test_fixed_cards_are_dealt_where_due_and_fill_in_when_not():
    rng = random.Random(6)
    for _ in range(1500):
        deck = rng.sample(range(52), 52)
        fixed = [[deck.pop() for _ in range(rng.choice([0, 3, 6, 6, 6]))] for _ in range(8)]
        for cards in rng.sample(fixed, 3):
            cards += [deck.pop()] if len(cards) == 6 else []
        hand = Hand(Rules(), [500] * 8, rng, fixed)
        Referee(hand, partial(choose, rng=rng, folding=rng.choice([0.01, 0.1]))).run()
        for cards, dealt in zip(fixed, hand.cards, strict=True):
            assert list(dealt[:6][: len(cards)]) == cards[:6][: len(dealt)]
    # Seven seats take the whole deck, the folded seat's four unused cards included.
    hand = Hand(Rules(), [500] * 8, 1, {0: "AcAdAhAsKcKdKh"})
    while not hand.is_over:
        hand.act(Action.FOLD if hand.actor == 0 else call_bot(hand.view(hand.actor), None))
    assert sorted(card for cards in hand.cards for card in cards) == list(range(52))


def test_a_seed_fixes_the_deal_and_the_global_random_is_left_alone():
    state = random.getstate()
    deal = [format_cards(cards) for cards in Hand(Rules(), [9, 9], seed=2026).cards]
    assert deal == ["KdJsKc", "7sKh3d"]  # the same on every platform, and in every release
    rng = random.Random(1)
    deals = {Hand(Rules(), [9] * 8, seed).cards for seed in (1, -1, 2**200, None, None, rng, rng)}
    assert len(deals) == 7
    assert random.getstate() == state


def test_eight_seats_fixed_cards_and_resamples_are_dealt_as_the_first_release_dealt_them():
    deals = []
    rng = random.Random(8)
    for seed in range(400):
        deck = sorted(range(52), key=lambda _: rng.random())
        sizes = [int(rng.random() * 9) if seed % 4 else 0 for _ in range(8)]
        fixed = [[deck.pop() for _ in range(min(size, 7, len(deck) - 1))] for size in sizes]
        hand = Hand(Rules(free_fold=True), [500] * 8, seed, fixed, deck.pop() if seed % 2 else None)
        while not hand.is_over:
            legal = hand.legal_actions()
            hand.act(legal[0] if rng.random() < 0.1 else legal[1])
        deals.append((hand.cards, hand.community, hand.view(7).resample(seed).cards))
    assert zlib.crc32(repr(deals).encode()) == 1260502680


@pytest.mark.slow
def test_the_shuffle_is_fair():
    places, pairs, next_seeds, last = Counter(), Counter(), Counter(), 0
    for seed in range(30_000):
        cards = [card for held in Hand(Rules(), [1] * 3, seed).cards for card in held]
        places.update(enumerate(cards))
        pairs[cards[0], cards[7]] += 1
        next_seeds[last, cards[0]] += 1
        last = cards[0]
    for counts, cells in ((places, 21 * 52), (pairs, 52 * 51), (next_seeds, 52 * 52)):
        assert abs(chi_square_z(counts, cells)) < 4


def test_the_community_card_and_late_sevenths_are_fair():
    community, sevenths = Counter(), Counter()
    for seed in range(3000):
        community[Hand(Rules(), [1] * 8, seed).community] += 1
        hand = Hand(Rules(), [1] * 6 + [9, 9], seed)
        if Action.FOLD not in hand.legal_actions():
            hand.act(Action.BRING_IN)
        hand.act(Action.FOLD)
        sevenths.update(cards[6] for cards in hand.cards if len(cards) == 7)
    assert abs(chi_square_z(community, 52)) < 4
    assert abs(chi_square_z(sevenths, 52)) < 4


@pytest.mark.parametrize(
    "clone", [Hand.copy, copy.copy, copy.deepcopy, lambda hand: pickle.loads(pickle.dumps(hand))]
)
def test_a_copy_has_the_same_future_and_a_life_of_its_own(clone):
    rng = random.Random(7)
    for seed in range(200):
        hand = random_hand(rng)
        for _ in range(rng.randrange(12)):
            if not hand.is_over:
                hand.act(choose(hand, rng))
        before = hand.view(0)
        twin = play_out(clone(hand), random.Random(seed))
        assert hand.view(0) == before
        assert play_out(hand, random.Random(seed)).events == twin.events


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"stacks": [9] * 9}, TableError, "not 9"),
        ({"stacks": [9]}, TableError, "not 1"),
        ({"stacks": [9, -1]}, TableError, "seat 1"),
        ({"stacks": [9, 0, 0]}, TableError, "2 seats with chips, not 1"),
        ({"stacks": [9, 2.5]}, TableError, "2.5"),
        ({"cards": ["As", "As"]}, CardError, "As: in seat 0 and in seat 1"),
        ({"cards": ["As"], "community": 51}, CardError, "As: in seat 0 and in the community"),
        ({"cards": [None, range(8)]}, CardError, "seat 1"),
        ({"cards": ["As", "Ks", "Qs"]}, TableError, "3 seats"),
        ({"cards": {2: "As"}}, TableError, "a seat in cards"),
        ({"stacks": itertools.repeat(9)}, TableError, "not 100 or more"),
        ({"community": parse_cards("AsKs")}, CardError, "one card"),
        ({"seed": 1.5}, TypeError, "seed"),
        ({"players": ["Ann"]}, TableError, "2 names"),
        ({"rules": "razz"}, TypeError, "Rules"),
    ],
)
def test_bad_hands_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        Hand(**{"rules": Rules(), "stacks": [9, 9]} | arguments)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("bring_in", value) for value in (0, 10, 1.5)],
        *[("ante", value) for value in (-1, 0.5, "1", True, None)],
        *[("rake_percent", value) for value in (-1, 101, float("nan"), Decimal("nan"), "5")],
        *[("small_bet", 0), ("big_bet", 5), ("max_raises", -1), ("rake_cap", 0.5)],
        *[("game", "holdem"), ("open_pair", "all"), ("burns", "no"), ("odd_chip", None)],
    ],
)
def test_nonsense_rules_name_the_field(field, value):
    with pytest.raises(RulesError, match=field):
        Rules(**{field: value})


def test_presets():
    assert Rules.preset("standard") == Rules()
    assert Rules.preset("home") == Rules(
        bring_in_tie="position", first_raise="on_top", show_first="opener"
    )
    assert Rules.preset("double-bet") == Rules(open_pair="holder")
    assert Rules.preset("pokerstars") == Rules(short_all_in="complete", free_fold=True)
    wsop = {"max_raises": 4, "burns": True, "odd_chip": "best_five", "open_pair": "nobody"}
    for game, tie in [("stud8", "position"), ("stud", "suit"), ("razz", "position")]:
        assert Rules.preset("wsop", game=game) == Rules(game=game, opener_tie=tie, **wsop)
    assert Rules.preset("wsop", game="stud", opener_tie="position").opener_tie == "position"
    with pytest.raises(RulesError, match="vegas"):
        Rules.preset("vegas")
    with pytest.raises(FrozenInstanceError):
        Rules().ante = 5


def test_an_action_s_name_is_refused_with_what_to_pass():
    hand = Hand(Rules(), [100, 100], seed=1)
    with pytest.raises(IllegalActionError, match="pass an Action, such as"):
        hand.act("call")
    assert hand.moves == ()
