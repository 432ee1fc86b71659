"""What a server needs: seating during a hand, taking turns, and plain data for clients."""

import json
import pickle
import random
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from typing import get_args

import pytest

from studeval import (
    Action,
    Hand,
    IllegalActionError,
    LiveHand,
    Rules,
    Table,
    TableError,
    equity,
    sim,
)
from studeval.table.events import Verb
from support import ROOT, call_down, choose, json_lines, play, random_rules, random_stacks, step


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
                seats = enumerate(zip(hand.players, hand.starting_stacks, strict=True))
                assert [(name, seat, stack) for seat, (name, stack) in seats if name or stack] == [
                    (p.name, p.seat, p.stack) for p in before if p.stack and not p.sitting_out
                ]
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
        (hand, None, IllegalActionError, "a spectator cannot act: seat 0 is to act"),
        (live, None, IllegalActionError, "a spectator cannot act"),
        (hand, False, TableError, "whole number"),
        (hand, -2, TableError, "from 0 to 1"),
        (live, 0, IllegalActionError, "seat 0 is due cards"),
    ]:
        with pytest.raises(error, match=words):
            each.act(Action.BRING_IN, seat)
        assert not each.moves


def test_only_the_player_whose_turn_it_is_may_act():
    table = Table()
    for name in "ABCD":
        table.sit(name, 100)
    with pytest.raises(IllegalActionError, match="no hand is being played"):
        table.act("A", Action.FOLD)
    table.sit_out("A")
    hand = table.deal(cards={1: "AsAd9c", 2: "7h8d2s", 3: "9h9dQs"})
    for name, words in [
        ("B", "'B' cannot act: it is the turn of 'C'"),
        *((name, "not in the hand") for name in ("A", "nobody", None)),
    ]:
        with pytest.raises(IllegalActionError, match=words):
            table.act(name, Action.BRING_IN)
    for call in table.view, table.to_dict, lambda seat: table.act(seat, Action.BRING_IN):
        with pytest.raises(TypeError, match="a player's name, not 2"):
            call(2)
    table.act("C", Action.BRING_IN)
    assert hand.moves == ((3, 2, Action.BRING_IN, 2),)


@pytest.mark.parametrize("newcomer", ["B", "N"])
def test_whoever_takes_a_folded_player_s_seat_never_sees_their_cards(newcomer):
    table = Table()
    for name in "ABC":
        table.sit(name, 100)
    table.deal(cards=["AsAd2c", "7h8dKs", "9h9dQs"])
    table.act("A", Action.BRING_IN)
    table.act("B", Action.FOLD)
    assert "7h8d" in json.dumps(table.to_dict("B"))
    table.leave("B")
    assert table.sit(newcomer, 100) == 1
    for _ in "during the hand", "after it":
        for each in table, Table.restore(table.snapshot()):
            assert each.view(newcomer) == each.view("B") == table.hand.view(None)
            assert "7h" not in json.dumps(each.to_dict(newcomer))
        call_down(table.hand)


def test_the_default_action_checks_or_else_brings_it_in_or_else_folds():
    hand = Hand(Rules(free_fold=True), [50] * 3, cards=["AsAd2c3c", "7h8dKsKd", "9h9dQs4c"])
    defaults = []
    for action in "BRING_IN", "CHECK_CALL", "FOLD", "BET_RAISE", "FOLD":
        assert hand.view(None).default_action == hand.default_action
        defaults.append(hand.default_action.name)
        play(hand, action)
    assert defaults == ["BRING_IN", "FOLD", "FOLD", "CHECK_CALL", "FOLD"]
    assert hand.default_action is LiveHand(Rules(), [9, 9]).default_action is None


def test_a_client_can_draw_the_seats_before_the_first_hand():
    table = Table(Rules(game="razz", rake_percent=Fraction(9, 2)))
    table.sit("A", 100, seat=3)
    table.sit_out("A")
    seen = json.loads(json.dumps(table.to_dict("A")))
    assert seen["players"] == [{"name": "A", "seat": 3, "stack": 100, "sitting_out": True}]
    assert (seen["hand"], table.view("A")) == (None, None)
    assert Rules(**seen["rules"]) == table.rules


def test_a_client_is_sent_the_pots_so_far_and_the_names_of_shown_hands():
    cards = ["As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h", "7c7d8h"]
    hand = Hand(Rules(), [6, 100, 100, 100], cards=cards)

    def pots():
        return [(pot["amount"], pot["players"]) for pot in hand.view(None).to_dict()["pots"]]

    play(hand, "BRING_IN", "BET_RAISE", "CHECK_CALL", "FOLD")
    assert pots() == [(4, [0, 1, 2])]  # the antes
    play(hand, "CHECK_CALL", "BET_RAISE")
    assert pots() == [(19, [0, 1, 2]), (10, [1, 2])]
    call_down(hand)
    assert pots() == [(19, [0, 1, 2]), (30, [1, 2])]
    assert {turn["seat"]: turn["hands"] for turn in hand.view(None).to_dict()["showdown"]} == {
        0: ["high card, ace", "6-4-3-2-A"],
        1: ["full house, kings full of nines"],
        2: ["two pair, queens and jacks"],
    }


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
            if view.is_over:
                paid = [{"amount": p.amount, "players": [*p.players]} for p in hand.settlement.pots]
                assert view.to_dict()["pots"] == paid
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
                assert offer["verb"] == acted.verb
                met |= {offer["action"], offer["verb"]}
            hand.act(choose(hand, rng))
    assert met == {*Action.__members__, *get_args(Verb)}


def test_a_spectator_s_view_works_wherever_it_can():
    view = Hand(Rules(), [50, 50], cards=["AsAd2c", "7h8dKs"]).view(None)
    assert (view.seat, view.cards, view.resample(1).view(None)) == (None, (), view)
    assert equity(view, samples=100).players[0].reading == "(x x) 2c"
    with pytest.raises(TableError, match="spectator"):
        sim.observe(view)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_s_plain_data_depends_on_no_hidden_card(seed):
    rng = random.Random(seed)
    table = Table(random_rules(rng), seed)
    for name, seat in zip("abcde", rng.sample(range(8), 5), strict=True):
        table.sit(name, rng.choice([9, 200]), seat)
    table.sit_out("e")
    seats = table.snapshot()
    hand = table.deal()
    while not hand.is_over:
        step(hand, rng, None)
        name = rng.choice([None, *"abcde"])
        twin = Table.restore(seats)
        twin.resume(table.view(name).resample(rng))
        assert twin.hand.cards != hand.cards or hand.is_over
        assert json.dumps(twin.to_dict(name)) == json.dumps(table.to_dict(name))


# Plays in the example's room until its `life` runs out, at some SQL statement or message.
SERVER = """
import itertools, json, os, random, sys
sys.path.insert(0, sys.argv[1])
from card_room import Room
from studeval import Rules

path, life = sys.argv[2], int(sys.argv[3])
ticks, rng = itertools.count(), random.Random(life)

def tick(*_):
    if next(ticks) == life:
        os._exit(9)

def send(name, text):
    tick()
    print(text, flush=True)

room = Room(path, Rules(50, 100, 5, 15, "razz", rake_percent=5), send)
room.db.set_trace_callback(tick)
while True:
    table = room.load()
    if len(table.players) < 4:
        with room.change() as table:
            table.sit("abcd"[len(table.players)], 10**5 if table.players else 20)
    elif not table.hand or table.hand.is_over:
        with room.change() as table:
            for player in table.players:
                table.sit_in(player.name)
            table.deal()
    elif rng.random() < 0.1:
        with room.change() as table:  # it may end one hand and deal the next
            table.act(table.hand.players[table.hand.actor], table.hand.default_action)
            if table.hand.is_over and not any(player.sitting_out for player in table.players):
                table.deal()
    elif rng.random() < 0.4:
        room.on_timeout(table.hand.players[table.hand.actor])
    else:
        action = rng.choice(table.hand.legal_actions())
        room.on_message(table.hand.players[table.hand.actor], action.name)
"""


@pytest.mark.slow
def test_the_example_room_loses_nothing_wherever_it_is_killed(tmp_path):
    path, told = tmp_path / "room.db", []
    for life in [3, 8, *random.Random(1).sample(range(250), 18)]:
        command = [sys.executable, "-I", "-c", SERVER, ROOT / "examples", path, str(life)]
        server = subprocess.run(command, capture_output=True, text=True)
        assert server.returncode == 9, server.stderr
        told += [seen["hand"] for seen in json_lines(server.stdout) if seen["hand"]]
        with closing(sqlite3.connect(path)) as db:
            table = Table.restore(json.loads(*db.execute("SELECT snapshot FROM room").fetchone()))
            log = [json.loads(view) for (view,) in db.execute("SELECT view FROM hands")]
        for name, seat, stack, _ in table.players:
            won = sum(hand["payoffs"][seat] for hand in log)
            assert stack == (20 if name == "a" else 10**5) + won
        finished = {(*hand["up_cards"], *hand["stacks"]) for hand in told if hand["is_over"]}
        assert finished <= {(*hand["up_cards"], *hand["stacks"]) for hand in log}
    assert (table.rules.game, len(finished) > 5) == ("razz", True)
