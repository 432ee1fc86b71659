"""What a server needs: seating during a hand, plain data, and hands that are stored and resumed."""

import json
import pickle
import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import pytest

from studeval import (
    Action,
    Hand,
    HistoryError,
    IllegalActionError,
    LiveHand,
    Rules,
    Table,
    TableError,
    equity,
    history,
    sim,
)
from support import choose, random_rules, random_stacks


def step(hand, rng, deck, folding=0.1):
    """Does whatever the hand is waiting for. A LiveHand is dealt in any order, and may muck."""
    due = getattr(hand, "due", None)
    if not due:
        hand.act(choose(hand, rng, folding), hand.actor)
    elif due.kind == "cards":
        seat = rng.choice([seat for seat in hand.live if len(hand.cards[seat]) < hand.street])
        hand.deal(seat, [deck.pop() for _ in range(hand.street - len(hand.cards[seat]))])
    elif due.kind == "community":
        hand.deal_community(deck.pop())
    else:
        rng.choice([hand.show, hand.muck])(due.seat)


@pytest.mark.parametrize("seed", range(12))
def test_no_order_of_calls_creates_or_loses_a_chip(seed):
    rng, met = random.Random(seed), Counter()
    table, deck = Table(random_rules(rng), seed), []
    brought = taken = 0
    hands = []
    for _ in range(1500):
        name, chips, hand = rng.choice("abcdefghij"), rng.randint(1, 90), table.hand
        is_playing, before = hand is not None and not hand.is_over, table.players
        call = rng.choice(
            ["sit", "add_chips", "leave", "sit_out", "sit_in", "sit_in", *["play"] * 8]
        )
        try:
            if call in ("sit", "add_chips"):
                getattr(table, call)(name, chips)
                brought += chips
            elif call != "play":
                taken += getattr(table, call)(name) or 0
                met["left after folding"] += call == "leave" and is_playing and name in hand.players
            elif is_playing:
                step(hand, rng, deck, 0.3)
            else:
                table, deck = pickle.loads(pickle.dumps(table)), rng.sample(range(52), 52)
                hand = table.deal(live=rng.random() < 0.5)
                stacks = {p.name: p.stack for p in before if p.stack and not p.sitting_out}
                assert dict(zip(hand.players, hand.starting_stacks, strict=True)) == stacks
                hands.append(hand)
        except TableError:
            assert table.players == before
        if hands and hands[-1].is_over:
            rake = sum(each.settlement.rake for each in hands)
            assert sum(table.stacks.values()) == brought - taken - rake
    assert (len(hands) > 5, met["left after folding"] > 0) == (True, True)


def test_a_player_who_leaves_and_returns_is_not_in_the_same_hand():
    table = Table()
    assert table.hand is None
    for name in "ABC":
        table.sit(name, 100)
    hand = table.deal(cards=["AsAd2c", "7h8dKs", "9h9dQs"])
    hand.act(Action.BRING_IN)
    hand.act(Action.FOLD)
    with pytest.raises(TableError, match="without folding"):
        table.leave("A")
    assert (table.leave("B"), table.sit("B", 7), table.add_chips("C", 50)) == (99, 1, None)
    table = pickle.loads(pickle.dumps(table))
    assert table.hand.stacks == (97, 99, 99)
    table.hand.act(Action.FOLD)
    assert (table.stacks, table.hand.is_over) == ({"A": 102, "B": 7, "C": 149}, True)


def test_only_the_actor_s_seat_may_act():
    hand, live = Hand(Rules(), [9, 9], cards=["AsAd2c", "7h8dKs"]), LiveHand(Rules(), [9, 9])
    for each, seat, error, words in [
        (hand, 1, IllegalActionError, "seat 1 cannot act: seat 0 is to act"),
        (hand, False, TableError, "whole number"),
        (hand, -2, TableError, "from 0 to 1"),
        (live, 0, IllegalActionError, "seat 0 is due cards"),
    ]:
        with pytest.raises(error, match=words):
            each.act(Action.BRING_IN, seat)
        assert not each.moves


def test_a_table_takes_up_only_a_hand_that_fits_its_players():
    table, hand = Table(), Hand(Rules(), [50, 0, 60], 1, players=["A", "", "B"])
    table.sit("A", 50)
    for given, words in (hand, "'B' is not at the table"), (Hand(Rules(), [9, 9]), "names"):
        with pytest.raises(TableError, match=words):
            table.resume(given)
    table.sit("B", 59)
    with pytest.raises(TableError, match="'B' started the hand with 60 chips, but has 59"):
        table.resume(hand)
    table.add_chips("B", 1)
    table.resume(hand)
    with pytest.raises(TableError, match="during a hand"):
        table.resume(hand)
    hand.act(Action.BET_RAISE)
    hand.act(Action.FOLD)
    assert table.stacks == {"A": hand.stacks[0], "B": hand.stacks[2]}


def plain(view):
    return json.dumps([view.to_dict(), *(event.to_dict() for event in view.events)])


def told(hand, cards, community):
    """A LiveHand with the same public story as `hand`, and other hidden cards."""
    twin, moves, shows = LiveHand(hand.rules, hand.starting_stacks), [*hand.moves], [*hand.showdown]
    for street in range(3, hand.street + 1):
        for seat, held in enumerate(hand.cards):
            if len(held) >= street:
                twin.deal(seat, cards[seat][len(twin.cards[seat]) : street])
        if street == 7 and community is not None:
            twin.deal_community(community)
        while moves and moves[0][0] == street:
            twin.act(moves.pop(0)[2])
    for seat, shown in shows:
        (twin.show if shown else twin.muck)(seat)
    return twin


@pytest.mark.parametrize("seed", range(8))
def test_plain_data_depends_only_on_what_may_be_seen(seed):
    rng, met = random.Random(seed), Counter()
    for is_live in True, True, True, False:
        rules, stacks = random_rules(rng), random_stacks(rng, rng.choice([2, 3, 4, 8]))
        hand = LiveHand(rules, stacks) if is_live else Hand(rules, stacks, rng)
        deck = rng.sample(range(52), 52)
        while not hand.is_over:
            step(hand, rng, deck, 0.03)
            view = hand.view(seat := rng.choice([None, *range(len(stacks))]))
            unseen = [*{*range(52)} - {hand.community}.union(*view.known_cards)]
            rng.shuffle(unseen)
            cards = [[unseen.pop() if c is None else c for c in held] for held in view.known_cards]
            twin = told(hand, cards, hand.community)
            assert plain(twin.view(seat)) == plain(view)
            assert json.loads(plain(view))[0] == view.to_dict()
            assert bool(view.to_dict()["legal"]) == (seat is not None and seat == hand.actor)
            assert view.due == getattr(hand, "due", None)
            met["mucked"] += twin.cards != hand.cards and None in dict(hand.showdown).values()
    assert met["mucked"]


def test_the_offers_are_what_the_actions_cost():
    rng, met = random.Random(1), set()
    for _ in range(60):
        rules = replace(random_rules(rng), rake_percent=Fraction(1, 3), open_pair="anyone")
        hand = Hand(rules, random_stacks(rng, 5), rng)
        while not hand.is_over:
            for offer in json.loads(plain(hand.view(hand.actor)))[0]["legal"]:
                (after := hand.copy()).act(Action[offer["action"]])
                acted = [event for event in after.events if hasattr(event, "verb")][-1]
                assert (offer["chips"], offer["total"]) == (acted.chips, acted.total)
                met.add(offer["action"])
            hand.act(choose(hand, rng))
    assert len(met) == len(Action)


def test_a_spectator_s_view_works_wherever_it_can():
    view = Hand(Rules(), [50, 50], cards=["AsAd2c", "7h8dKs"]).view(None)
    assert (view.seat, view.cards, view.resample(1).view(None)) == (None, (), view)
    assert equity(view, samples=100).players[0].reading == "(x x) 2c"
    with pytest.raises(TableError, match="spectator"):
        sim.observe(view)


def views(hand):
    return [(view, plain(view)) for view in map(hand.view, [None, *range(len(hand.stacks))])]


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize("seats", [2, 4, 8])
def test_a_hand_written_at_any_turn_resumes_with_the_same_views(tmp_path, seats, is_live):
    rng, path, met = random.Random(seats), tmp_path / "hand.phh", set()
    for number in range(4):
        rules, stacks = random_rules(rng), [rng.choice([5, 30, 999, 999]) for _ in range(seats)]
        names = [None, [f"p{seat + 1}" for seat in range(seats)]][number % 2]
        hand = LiveHand(rules, stacks, names) if is_live else Hand(rules, stacks, 1, players=names)
        deck = rng.sample(range(52), 52)
        while True:
            history.write_phh(hand, path)
            (record,) = history.read(path)
            assert views(record.resume(1, is_live)) == views(hand)
            dealing = record.resume(1)
            assert dealing.showdown[: len(hand.showdown)] == hand.showdown
            assert dealing.actor is not None or dealing.is_over
            met.add(is_live and hand.due and (hand.due.kind, bool(hand.showdown)))
            if hand.is_over:
                break
            step(hand, rng, deck, 0.01)
    assert not is_live or {("cards", False), ("show", True)} <= met


def test_empty_seats_are_closed_up_and_unknown_cards_need_a_live_hand(tmp_path):
    hand, path = Hand(Rules(), [0, 50, 0, 60], 1, players=["", "B", "", "D"]), tmp_path / "a.phh"
    history.write_phh(hand.view(3), path)
    (record,) = history.read(path)
    with pytest.raises(HistoryError, match=r"'B' has \?\?\?\?.*live=True"):
        record.resume()
    live = record.resume(live=True)
    assert (live.players, live.view(1).cards) == (("B", "D"), hand.cards[3])
    assert live.players[live.actor] == hand.players[hand.actor]
