"""What PHH leaves unsaid, and PHH that is written from a view."""

import pickle
import random
import tomllib
from collections import Counter
from dataclasses import replace

import pytest

from studeval import Action, Hand, Rules, history
from support import GAMES, call_down, choose, dealt_in, random_hand
from support.histories import CASH, FORMS, RAZZ, edited, replay_all, replay_text

TIED = (FORMS / "tied-boards-by-suit.phh").read_text("utf-8")


def as_another_program_s(path):
    lines = path.read_text("utf-8").splitlines(True)
    path.write_text("".join(line for line in lines if not line.startswith("_")), "utf-8")


@pytest.mark.parametrize("game", GAMES)
def test_any_rule_for_ties_and_odd_chips_is_accepted_and_survives_conversion(tmp_path, game):
    rng, hands, met = random.Random(game), [], Counter()
    for _ in range(300):
        deck = rng.sample([*range(20), *range(48, 52)], 21)  # few ranks make for many ties
        rules = Rules(game=game, bring_in=2, open_pair="nobody")
        rules = replace(rules, opener_tie=rng.choice(["suit", "position"]))
        rules = replace(rules, odd_chip=rng.choice(["suit", "position", "best_five"]))
        stacks = [rng.choice([3, 99, 99]) for _ in range(3)]
        hands.append(call_down(Hand(rules, stacks, 1, [deck[:7], deck[7:14], deck[14:]])))
    history.write_phh(hands, tmp_path / "a.phhs")
    as_another_program_s(tmp_path / "a.phhs")
    for _ in range(2):
        good, errors = replay_all(tmp_path / "a.phhs")
        assert ([hand.payoffs for _, hand in good], errors) == ([h.payoffs for h in hands], [])
        history.write_phh([hand for _, hand in good], tmp_path / "a.phhs")
    for _, hand in good:
        met.update([f"opener by {hand.rules.opener_tie}", f"odd chip by {hand.rules.odd_chip}"])
    assert {"opener by suit", "odd chip by position"} <= set(met)


def test_ties_may_even_go_one_way_and_then_the_other(tmp_path):
    fifth = "'p2 cc', 'p1 cc', 'd dh p1 7d', 'd dh p2 7s', 'p1 cbr 20', 'p2 f'"
    text = edited(TIED, "'p2 cbr 10', 'p1 f'", fifth, "[197,203]", "[203,197]")
    ((_, hand),), _ = replay_text(tmp_path, text, "a.phh")
    history.write_phh(hand, tmp_path / "b.phh")
    ((record, again),), _ = replay_all(tmp_path / "b.phh")
    assert (again.moves, record.agrees_with(again)) == (hand.moves, True)


def test_a_worse_board_or_a_stated_rule_still_decides(tmp_path):
    for text in (
        edited(TIED, "p2 9s", "p2 8s"),
        f"{TIED}_studeval_format=1\n_opener_tie='position'",
    ):
        _, (error,) = replay_text(tmp_path, text, "a.phh")
        assert "it is the turn of 'p1'" in error.cause


def test_a_view_is_written_with_just_what_its_seat_saw(tmp_path):
    rng, views = random.Random(1), []
    for _ in range(300):
        hand = random_hand(rng)
        while not hand.is_over and rng.random() < 0.98:
            hand.act(choose(hand, rng))
        views.append(hand.view(rng.randrange(len(hand.stacks))))
    history.write_phh(views, tmp_path / "a.phhs")
    good, errors = replay_all(tmp_path / "a.phhs")
    assert not errors
    for view, (record, hand) in zip(views, good, strict=True):
        assert record.cards == dealt_in(view, view.known_cards)
        assert hand.stacks == dealt_in(view, view.stacks)
        assert [cards for _, cards in hand.showdown] == [cards for _, cards in view.showdown]
    assert sum(None in dict(view.showdown).values() for view in views) > 10  # mucked hands


def test_a_view_keeps_the_players_names():
    hand = Hand(Rules(), [9, 9], 1, players=["Ann", "Bo"])
    hand.act(Action.BRING_IN)
    assert hand.view(0).players == hand.view(0).resample(1).players == ("Ann", "Bo")


def test_a_currency_symbol_of_several_characters_has_a_field_of_its_own(tmp_path):
    good, _ = replay_text(tmp_path, edited(CASH, "$", "R$"))
    history.write_phh(good[0][1], tmp_path / "a.phh")
    assert "currency_symbol" not in tomllib.loads((tmp_path / "a.phh").read_text("utf-8"))
    assert next(history.read(tmp_path / "a.phh")).details["currency_symbol"] == "R$"


def test_empty_seats_are_left_out_with_their_names(tmp_path):
    hand = call_down(Hand(Rules(), [0, 50, 0, 60], 1, players=["", "Ann", "Cy", "Bo"]))
    history.write_phh(hand, tmp_path / "a.phh")
    ((record, again),), _ = replay_all(tmp_path / "a.phh")
    assert (record.players, record.stacks, record.agrees_with(again)) == (
        ("Ann", "Bo"),
        (50, 60),
        True,
    )


def test_a_view_of_a_replayed_hand_keeps_what_the_hand_would(tmp_path):
    def written(hand):
        history.write_phh(hand, tmp_path / "a.phh")
        return tomllib.loads((tmp_path / "a.phh").read_text("utf-8")) | {"actions": None}

    play_money = CASH.replace("$", "").replace(" USD", "")
    unlimited = edited(RAZZ, "[100, 100,", "[inf, 100,", "[97,", "[inf,", "'Bo'", "''")
    for text, name in (CASH, "b.txt"), (play_money, "b.txt"), (unlimited, "b.phh"):
        for _, hand in replay_text(tmp_path, text, name)[0]:
            for view in map(hand.view, range(len(hand.stacks))):
                assert written(view) == written(pickle.loads(pickle.dumps(view))) == written(hand)
    fields = written(replay_text(tmp_path, CASH)[0][0][1].view(0))
    assert [fields[name] for name in ("small_bet", "hand", "currency")] == [0.5, 501, "USD"]


def test_a_view_of_a_replayed_hand_does_not_depend_on_hidden_cards(tmp_path):
    found = set()
    for hole in "QsQh", "JsJh":
        text = edited(
            RAZZ, "p1 ??????", f"p1 {hole}Ks # has {hole}", "hand = 7", f"_deck = '{hole}'"
        )
        ((_, hand),), _ = replay_text(tmp_path, f"{text}[_notes]\np1 = '{hole}'", f"{hole}.phh")
        history.write_phh(hand.view(1), tmp_path / "view.phh")
        found.add(((tmp_path / "view.phh").read_bytes(), pickle.dumps(hand.view(1))))
    assert len(found) == 1
