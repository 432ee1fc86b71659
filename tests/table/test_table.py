import pickle
import random

import pytest

from studeval import Hand, Rules, Table, TableError, format_cards
from support import call_down, play, play_out


def seated(seed=1, **stacks):
    table = Table(Rules(), seed)
    for name, chips in stacks.items():
        table.sit(name, chips)
    return table


def test_stacks_carry_over_and_the_bust_are_not_dealt_in():
    table = seated(ann=1, bob=500, cy=500)
    hand = table.deal(["2c3d9h4s7cJdQh", "AcAdAhAsKcKdKh", "5c5d8hTs"])
    play(hand, "BRING_IN", "CHECK_CALL", "BET_RAISE", "FOLD")
    assert table.stacks == {"ann": 0, "bob": 504, "cy": 497}
    assert play_out(table.deal(), random.Random(1)).players == (None, "bob", "cy")
    table.add_chips("ann", 30)
    table.sit_out("bob")
    assert table.deal().players == ("ann", None, "cy")


@pytest.mark.parametrize("is_live", [False, True])
def test_a_player_has_the_same_seat_in_the_hand(is_live):
    table = seated(ann=10, bo=20, cy=30, di=40)
    table.sit_out("ann"), table.sit_out("di")
    cards = {1: "AsAd2c", 2: "7h8dKs"}
    hand = table.deal(live=True) if is_live else table.deal(cards)
    for seat in cards if is_live else ():
        hand.deal(seat, cards[seat])
    assert (hand.players, hand.starting_stacks) == ((None, "bo", "cy"), (0, 20, 30))
    assert (format_cards(hand.view(1).cards), table.view("bo")) == ("AsAd2c", hand.view(1))
    assert table.view("ann") == table.view("nobody") == table.view() == hand.view(None)


def test_a_table_with_no_gaps_deals_what_it_did_in_0_4_0():
    table = seated(7, ann=50, bo=50)
    dealt = [format_cards(call_down(table.deal()).cards[1]) for _ in range(2)]
    assert dealt == ["AsAh4c9c5d2s8d", "Th7dKc6h7s2h2c"]


def test_only_an_empty_seat_may_have_no_name():
    assert Hand(Rules(), [0, 5, 5], players=[None, "a", "b"]).players[0] is None
    with pytest.raises(TableError, match="3 names"):
        Hand(Rules(), [0, 5, 5], players=["a", None, "b"])


def test_seats_are_kept_and_reused():
    table = seated(ann=10, bob=20)
    assert table.sit("cy", 30, seat=7) == 7
    assert table.leave("ann") == 10
    assert table.sit("di", 40) == 0
    table.sit_out("di")
    table.sit_in("di")
    assert table.deal().players == ("di", "bob", *[None] * 5, "cy")


def test_a_hand_must_end_before_its_players_leave_or_the_next_begins():
    table = seated(ann=50, bob=50)
    table.deal()
    for name, arguments in ("deal", []), ("leave", ["ann"]):
        with pytest.raises(TableError, match="during a hand"):
            getattr(table, name)(*arguments)
    assert table.stacks == {"ann": 50, "bob": 50}


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("sit", ["ann", 5], "already"),
        ("sit", ["bob", 0], "chips"),
        ("sit", ["bob", 5, 0], "seat 0 is taken"),
        ("sit", ["bob", 5, 8], "from 0 to 7"),
        ("sit", ["", 5], "name"),
        ("leave", ["bob"], "'bob' is not at the table"),
        ("add_chips", ["ann", -5], "chips"),
        ("deal", [], "2 players"),
    ],
)
def test_mistakes_are_named(name, arguments, words):
    with pytest.raises(TableError, match=words):
        getattr(seated(ann=50), name)(*arguments)


def test_the_limits_may_rise_between_hands():
    table = seated(ann=500, bob=500)
    hand = table.deal()
    with pytest.raises(TableError, match="change the rules during a hand"):
        table.rules = Rules(20, 40)
    play(hand, "BET_RAISE", "FOLD")
    for rules in ("razz", None):
        with pytest.raises(TypeError, match="Rules"):
            table.rules = rules
    assert table.rules == Rules()
    table.rules = Rules(20, 40)
    assert table.deal().raise_to == 20


def test_a_hand_gets_the_table_s_rules_and_the_cards_asked_for():
    table = Table(Rules(game="razz"))
    for name in "abcdefgh":
        table.sit(name, 1)
    hand = table.deal(community="As")
    assert (hand.rules.game, hand.community) == ("razz", 51)
    table.add_chips("a", 1)
    assert sum(table.stacks.values()) == 9


def test_there_is_no_ninth_seat():
    with pytest.raises(TableError, match="all 8"):
        seated(**dict.fromkeys("abcdefghi", 5))


def test_a_long_session_is_repeatable_conserves_chips_and_keeps_no_history():
    def session():
        table, rng = seated(**dict.fromkeys("abcdefgh", 10**6)), random.Random(1)
        for _ in range(500):
            play_out(table.deal(), rng)
        return table

    table = session()
    assert table.stacks == session().stacks
    assert sum(table.stacks.values()) == 8 * 10**6
    assert (
        len(pickle.dumps(table))
        < len(pickle.dumps(seated(a=1))) + len(pickle.dumps(table.hand)) + 500
    )


def test_a_system_random_seed_shuffles_every_hand_from_the_system_s_entropy(monkeypatch):
    table = Table(seed=random.SystemRandom())
    table.sit("Ann", 100), table.sit("Bo", 100)
    for entropy in b"one", b"two":
        monkeypatch.setattr("os.urandom", lambda size, entropy=entropy: entropy)
        hand = table.deal()
        assert hand.cards == Hand(Rules(), [100, 100]).cards
        call_down(hand)
