import os
import re
import signal
import subprocess
import sys

import pytest

from studeval import Action, Hand, Rules, format_cards, history, parse_cards
from studeval.cli.draws import name_so_far
from studeval.cli.prompts import action_named, question
from support import json_lines, play, studeval
from support.histories import replay_all


def test_auto_play_is_repeatable_and_its_json_adds_up(run):
    options = ["play", "--auto", "--seed", 5, "--hands", 20, "--game", "razz", "--stakes", "20/40"]
    text = run(*options)
    assert text == run(*options)
    assert "Hand 20: Razz 20/40, ante 2, bring-in 4" in text
    signs = {"Anted": 1, "Acted": 1, "Returned": -1, "Won": -1}
    rows = json_lines(run(*options, "--json"))
    assert sum(signs[row["event"]] * row["chips"] for row in rows if "chips" in row) == 0
    assert {"Dealt", "Showed", *signs} <= {row["event"] for row in rows}


def test_a_person_plays_is_asked_again_and_sees_no_hidden_card():
    game = studeval("play", "--seed", 1, "--players", 3, stdin="wat\n\x1b[2J\n" + "c\ni\n" * 60)
    assert (game.returncode, game.stderr) == (0, "")
    for words in ("'wat' is not one of your moves", "Showdown", "Hand 2", "You leave with"):
        assert words in game.stdout
    assert "\x1b" not in game.stdout
    boards = [line for line in game.stdout.splitlines() if "Bot" in line and "  (" in line]
    assert boards
    assert all("(?? ??)" in line for line in boards)


def test_a_bot_that_busts_leaves_a_gap_and_the_others_keep_their_seats(run):
    options = ["play", "--auto", "--reveal", "--seed", 1, "--hands", 4, "--stack", 5]
    options += ["--bots", "call"]
    dealt = [row["cards"] for row in json_lines(run(*options, "--json")) if "cards" in row]
    assert any("" in cards for cards in dealt if isinstance(cards, list))
    text = run(*options)
    assert ("None" in text, "()" in text) == (False, False)


def test_leaving_in_the_middle_of_a_hand_leaves_its_chips():
    assert "999 chips (-1)" in studeval("play", "--seed", 3, "--players", 3, stdin="q\n").stdout


@pytest.mark.parametrize(
    ("cards", "game", "name"),
    [
        ("As2s3d", "stud8", "high card, ace; drawing to a low with 3-2-A"),
        ("KhKd9c", "stud8", "pair of kings; no low"),
        ("QhJd2c", "stud8", "high card, queen; one low card"),
        ("6h9d6c9s", "stud", "two pair, nines and sixes"),
        ("2cKh2d2s", "stud", "three of a kind, deuces"),
        ("7c7d7h7s", "razz", "drawing to a paired low"),
        ("KhAd9cAs", "razz", "drawing to a low with K-9-A"),
        ("Ac2d3h8sKdKh", "stud8", "pair of kings; drawing to a low with 8-3-2-A"),
        ("Ac2d3h8sKdKh9c", "stud8", "pair of kings; no low"),
        ("Kh9h2h", "stud", "high card, king; drawing to a flush with 3 suited cards"),
        ("Kh9h2hKsJh", "stud8", "pair of kings; drawing to a flush with 4 suited cards; no low"),
        ("Kh9h2hKs4d4c", "stud", "two pair, kings and fours"),
        ("Kh9h2hKs4h4c7c", "stud", "two pair, kings and fours"),
        ("Kh9h2hKsKd9s", "stud", "full house, kings full of nines"),
        ("9h8h7h6h5c", "stud", "straight, nine high; drawing to a flush with 4 suited cards"),
        ("AhKdQsJc", "stud", "high card, ace; one card from a straight"),
        ("Ah2d3s5c", "stud", "high card, ace; one card from a straight"),
        ("QhKdAs2c", "stud", "high card, ace"),
        ("AhKdQsJc2d2h7s", "stud", "pair of deuces"),
        ("Ah2h3h4h", "razz", "drawing to a low with 4-3-2-A"),
        ("Ac2d3h4s5c", "stud8", "straight, five high; 5-4-3-2-A low"),
    ],
)
def test_a_hand_so_far_is_named(cards, game, name):
    assert name_so_far(parse_cards(cards), game) == name


@pytest.mark.parametrize(
    ("preset", "actions", "offer"),
    [
        ("standard", [], "[b]et 10 to complete"),
        ("standard", ["BRING_IN"], "[r] complete to 10"),
        ("standard", ["BRING_IN", "BET_RAISE"], "[r]aise to 20"),
        ("standard", ["BRING_IN", "CHECK_CALL"], "[b]et 10"),
        ("home", ["BRING_IN"], "[r]aise to 12"),
    ],
)
def test_a_wager_is_offered_by_its_own_name(preset, actions, offer):
    hand = play(Hand(Rules.preset(preset), [99, 99], seed=1), *actions)
    assert f"{offer}, " in question(hand)
    assert {action_named(key, hand) for key in ("b", "r", "complete")} == {Action.BET_RAISE}


@pytest.mark.parametrize(
    ("options", "ante"),
    [(["5/10"], 1), (["2/4"], 1), (["5/10", "--ante", 0], 0), (["30/60"], 3)],
)
def test_there_is_an_ante_unless_it_is_turned_off(run, options, ante):
    assert f", ante {ante}, " in run("play", "--auto", "--bots", "call", "--stakes", *options)
    assert f", ante {ante}, " in run("match", "call", "call", "--hands", 2, "--stakes", *options)


def test_a_turn_gives_the_hand_and_the_odds_and_the_cards_again_only_if_asked():
    options = "play", "--seed", 1, "--players", 2
    text = studeval(*options, stdin="q\n").stdout
    assert (text.count("(?? ??)"), text.count("Your hand: ")) == (1, 1)
    helped = studeval(*options, stdin="?\nq\n").stdout
    assert (helped.count("(?? ??)"), "splits the pot" in helped) == (2, True)
    text = studeval(*options, "--hands", 9, stdin="c\ni\n" * 80).stdout
    turns = re.findall(r"Pot (\d+),.* odds (.*) to 1: a call needs (\d+)%.*\n.*all (\d+)", text)
    assert turns
    for pot, odds, needed, call in (map(float, turn) for turn in turns):
        assert (odds, needed) == (round(pot / call, 1), round(100 * call / (pot + call)))


@pytest.mark.parametrize("table", [("--players", 3), ("--players", 8, "--stack", 40)])
def test_saved_hands_replay_and_have_only_the_cards_that_were_seen(tmp_path, table):
    options = "play", "--seed", 2, *table, "--save", tmp_path / "a.phhs", "--json"
    told = json_lines(studeval(*options, stdin="c\ni\n" * 40).stdout)
    good, errors = replay_all(tmp_path / "a.phhs")
    assert (len(good), errors) == (told[-1]["hand"], [])
    assert all(record.is_certain(hand) for record, hand in good[:-1])
    for number, (_, hand) in enumerate(good, 1):
        rows = [row for row in told if row["hand"] == number]
        seen = "".join(row.get(key, "") for row in rows for key in ("down", "up", "cards"))
        kept = "".join(map(format_cards, hand.cards))
        assert set(re.findall("..", kept)) - {"??"} == set(re.findall("..", seen)) - {"??"}
        assert sum(row["chips"] for row in rows if row["event"] == "Acted") == sum(
            chips for *_, chips in hand.moves
        )


def test_save_is_refused_before_play_if_it_could_lose_anything(run, tmp_path):
    (tmp_path / "old.phhs").write_text("precious")
    for name, words in [("old.phhs", "--force"), ("a.phh", ".phhs"), ("no/a.phhs", "No such")]:
        assert run("play", "--auto", "--hands", 2, "--save", tmp_path / name, status=2) == ""
        assert words in run.errors
    run("play", "--auto", "--hands", 2, "--save", tmp_path / "old.phhs", "--force")
    assert len(replay_all(tmp_path / "old.phhs")[0]) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_game_that_is_ended_from_outside_is_still_saved(tmp_path):
    command = [sys.executable, "-I", "-m", "studeval", "play", "--save", tmp_path / "a.phhs"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        game.stdout.read(1)
        game.send_signal(signal.SIGTERM)
        assert game.wait(100) == 143
    assert len(replay_all(tmp_path / "a.phhs")[0]) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
@pytest.mark.parametrize("how", ["the terminal closes", "it is killed"])
def test_each_finished_hand_is_already_on_disk(tmp_path, how):
    import pty

    path, (ours, theirs) = tmp_path / "a.phhs", pty.openpty()
    command = [sys.executable, "-I", "-m", "studeval", "play", "--seed", "1", "--save", path]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as game:
        os.close(theirs)
        screen = b""
        while screen.count(b"Enter deals") < 3:
            screen += os.read(ours, 9999)
            if screen.endswith(b": "):
                os.write(ours, b"i\n" if b"bring [i]n" in screen[-60:] else b"c\n")
        if how == "it is killed":
            game.kill()
        os.close(ours)
        game.send_signal(signal.SIGHUP)
    good, errors = replay_all(path)
    assert ([record.is_certain(hand) for record, hand in good[:3]], errors) == ([True] * 3, [])


def test_stakes_too_small_for_a_bring_in_are_named(run):
    run("play", "--stakes", "1/2", status=2)
    assert "--stakes 1/2 is too small" in run.errors


def test_a_hint_gives_the_equity_beside_the_price():
    out = studeval("play", "--seed", "3", "--hands", "1", stdin="h\nq\n").stdout
    figures = (
        r"about (\d+)% equity, or (\d+)% against random cards; a call needs (\d+)% if all stay"
    )
    by_betting, at_random, price = map(int, re.search(figures, out).groups())
    assert (f", or {price}% if all stay." in out, "assumes that" in out) == (True, True)
    assert 0 < by_betting <= at_random < 50


def test_reveal_shows_every_card_and_saves_only_those_seen(tmp_path):
    path = tmp_path / "night.phhs"
    options = "--seed", "3", "--hands", "1", "--json", "--reveal", "--save", str(path)
    done = studeval("play", *options, "--bots", "call", "tight", stdin="i\nf\nc\n" * 9)
    revealed = json_lines(done.stdout)[-1]
    assert (revealed["event"], len(revealed["cards"])) == ("Revealed", 3)
    assert "?" not in "".join(revealed["cards"]) + done.stderr.split("Everybody's cards")[1]
    (record,) = history.read(path)
    assert None in record.cards[2]


def test_bots_are_named_as_in_a_match(run, tmp_path, monkeypatch):
    source = "from studeval import sim\ncalls = sim.BatchBot(sim.call_policy)\nbad = lambda v, r: 9"
    (tmp_path / "home_bots.py").write_text(source)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    out = run("play", "--auto", "--players", "3", "--bots", "home_bots:calls", "call")
    assert "Seventh street" in out
    assert not re.search("folds|bets|raises", out)
    for bots, words in (["home_bots:bad"], "'<lambda>', failed"), (["call"] * 3, "seats for 2"):
        run("play", "--auto", "--players", "2", "--bots", *bots, status=2)
        assert words in run.errors
