"""Hands that are written as PHH, and go on alone or at a table."""

import random
from collections import Counter

import pytest

from studeval import Action, Hand, HistoryError, LiveHand, Rules, Table, TableError, history
from support import ROOT, call_down, play, random_rules, random_stacks, step


def views(hand):
    return [
        (view, view.to_dict(), view.events)
        for view in map(hand.view, [None, *range(len(hand.stacks))])
    ]


@pytest.mark.slow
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
    for each in hand, table.hand:
        play(each, "BET_RAISE", "FOLD")
    assert table.stacks == {"A": hand.stacks[0], "B": hand.stacks[2]}


@pytest.mark.parametrize("is_live", [False, True])
def test_a_hand_that_is_moved_to_its_players_seats_plays_out_the_same(is_live):
    rng, met = random.Random(1), Counter()
    for _ in range(150):
        rules, stacks = random_rules(rng), random_stacks(rng, rng.choice([2, 4, 7, 8]))
        names, deck = [*"abcdefgh"[: len(stacks)]], rng.sample(range(52), 52)
        hand = (
            LiveHand(rules, stacks, names) if is_live else Hand(rules, stacks, rng, players=names)
        )
        for _ in range(rng.randrange(60)):
            if not hand.is_over:
                step(hand, rng, deck, 0.05)
        dealt_in = [seat for seat, stack in enumerate(stacks) if stack]
        seats = dict(zip(dealt_in, sorted(rng.sample(range(8), len(dealt_in))), strict=True))
        table = Table()
        for old, new in seats.items():
            table.sit(names[old], stacks[old], new)
        table.resume(hand.copy())
        met["moved"] += [*seats] != [*seats.values()]
        met["over"] += hand.is_over
        table = Table.restore(table.snapshot())
        for each in hand, table.hand:
            dice, cards = random.Random(1), deck[:]
            while not each.is_over:
                step(each, dice, cards, 0.05)
        assert table.rules == rules
        assert table.stacks == {names[old]: hand.stacks[old] for old in seats}
        assert [table.view(names[old]).cards for old in seats] == [hand.cards[old] for old in seats]
    assert min(met["moved"], met["over"]) > 10


def resumed_at(**seats):
    """A brings it in, B folds, C calls, and D is to act."""
    cards = ["AsAd2c", "7h8dKs", "9h9dQs", "3h3dJs"]
    hand, table = Hand(Rules(), [50] * 4, cards=cards, players=[*"ABCD"]), Table()
    for name, seat in seats.items():
        table.sit(name, 50, seat)
    table.resume(play(hand, "BRING_IN", "FOLD", "CHECK_CALL"))
    return table


def test_a_player_who_folded_and_left_is_given_a_seat_that_fits():
    table = resumed_at(A=2, N=3, C=4, D=0)
    assert (table.hand.players, table.hand.actor) == (("D", None, "A", "B", "C"), 0)
    assert table.view("N") == table.view("B") == table.hand.view(None)


@pytest.mark.parametrize("seats", [{"A": 0, "C": 1, "D": 2}, {"A": 0, "B": 2, "C": 1, "D": 3}])
def test_seats_that_would_change_the_order_of_play_are_refused(seats):
    with pytest.raises(TableError, match="seat 'A', 'B', 'C', 'D' in that order"):
        resumed_at(**seats)


def test_the_order_of_the_seats_matters_even_before_anybody_has_acted():
    table = Table()
    for name in "ACB":
        table.sit(name, 50)
    with pytest.raises(TableError, match="in that order"):
        table.resume(Hand(Rules(), [50] * 3, players=[*"ABC"]))


def test_a_replayed_hand_is_refused_and_the_table_goes_on(tmp_path):
    history.write_phh(Hand(Rules(game="razz"), [50, 50], players=[*"AB"]), tmp_path / "a.phh")
    (record,) = history.read(tmp_path / "a.phh")
    table = Table()
    table.sit("A", 50), table.sit("B", 50)
    with pytest.raises(TableError, match=r"cannot be played on: use record\.resume"):
        table.resume(record.replay())
    assert table.deal().rules == Rules()


def test_a_winner_s_muck_survives_a_move_and_a_snapshot(tmp_path):
    live = LiveHand(Rules(), [1, 1], [*"AB"])
    for street in range(3, 8):
        for seat, cards in enumerate(["AsAdAhAcKsKdKh", "2c3d9h4s7cJdQh"]):
            live.deal(seat, cards[2 * len(live.cards[seat]) : 2 * street])
    live.muck(0), live.show(1)
    history.write_phh(live, tmp_path / "a.phh")
    table = Table()
    table.sit("A", 1, 2), table.sit("B", 1, 5)
    table.resume(next(history.read(tmp_path / "a.phh")).resume())
    table = Table.restore(table.snapshot())
    assert (table.stacks, table.hand.payoffs) == ({"A": 0, "B": 2}, (0, 0, -1, 0, 0, 1))
    assert "As" not in table.to_dict("B")["hand"]["known_cards"][2]


def test_a_room_that_0_4_0_stored_goes_on():
    (record,) = history.read(ROOT / "tests" / "fixtures" / "room-0.4.0.phh")
    table = Table()
    for seat, name in enumerate(["Ann", "Bo", "Cy"]):
        table.sit(name, 500, seat)
    table.resume(record.resume())
    assert table.rules == Rules(50, 100, 5, 15, "razz", rake_percent=5)
    assert (table.view("Bo").seat, table.view("Bo").cards) == (1, record.cards[0])
    table.act(table.hand.players[table.hand.actor], Action.CHECK_CALL)
    call_down(table.hand)
    assert sum(table.stacks.values()) == 1500 - 5  # the rake on two antes and two small bets
