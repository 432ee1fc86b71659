"""Copies of one hand are read once, and different hands are all read."""

import os
import random
import threading

import pytest

from studeval import Hand, Rules, history
from studeval.history.copies import Copy
from studeval.history.formats.site_hand import SiteHand
from support import choose, play
from support.histories import CASH, FORMS, RAZZ, edited, razz, replay_all, replay_text

FIRST = CASH[: CASH.index("\n\n")] + "\n"
UNNUMBERED = edited(RAZZ, "hand = 7\n", "")


def test_a_hand_met_again_in_any_format_is_read_once(tmp_path):
    (tmp_path / "a.txt").write_text(CASH * 2, "utf-8")
    (tmp_path / "b.phh").write_text(RAZZ, "utf-8")
    # Another player's copy knows other down cards, and this one spells its amounts another way.
    (tmp_path / "c.phh").write_text(
        edited(RAZZ, "p1 ??????", "p1 QsQh??", "[1, 1,", "[1.0, 1,", "players", "_who")
    )
    history.write_phh((r.replay() for r in history.read(tmp_path)), tmp_path / "copy.phhs")
    reader = history.read([tmp_path, tmp_path / "b.phh"])
    assert (sorted(record.id for record in reader), reader.repeats) == (["501", "503", "7"], 7)


@pytest.mark.parametrize(
    "changes",
    [
        ("hand = 7", "hand = 8"),
        ("'Ann', 'Bo'", "'Di', 'Bo'"),
        ("[97, 84, 35]", "[97, 119, 0]"),
        ("p2 9h", "p2 9d"),
        ("p3 4c6c", "p3 4d6c"),
        ("p2 Kd", "p2 8c", "p3 8c", "p3 Kd"),
        ("[100, 100,", "[200, 100,", "[97,", "[197,"),
        (
            "'p2 cc',\n  'p3 cbr 10',\n  'p1 f',\n  'p2 cbr 15',\n  'p3 cc'",
            "'p2 cbr 10','p3 cbr 15','p1 f','p2 cc'",
        ),
    ],
)
def test_another_number_play_player_or_result_is_another_hand(tmp_path, changes):
    other = edited(RAZZ, *changes)
    good, errors = replay_text(tmp_path, f"[1]\n{RAZZ}[2]\n{other}[3]\n{other}", "a.phhs")
    assert (len(good), errors) == (2, [])


def converted(tmp_path):
    ((_, hand),), _ = replay_text(tmp_path, FIRST)
    history.write_phh(hand, tmp_path / "converted.phh")
    return (tmp_path / "converted.phh").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("sample", ["pokerstars", "a full bet", "acr", "phh", "ours"])
def test_wherever_a_copy_is_cut_off_only_the_whole_hand_is_read(tmp_path, sample):
    razz = CASH[CASH.index("PokerStars Hand #503") :]
    text, suffix = {
        "pokerstars": (FIRST, "txt"),
        "a full bet": (edited(razz, "for $0.25", "for $0.50", "$0.25 to $0.50", "to $1"), "txt"),
        "acr": ((FORMS / "acr.txt").read_text("utf-8"), "txt"),
        "phh": (f"hand = 7\n{UNNUMBERED}", "phh"),
        "ours": (converted(tmp_path), "phh"),
    }[sample]
    whole, cut, both = (tmp_path / f"{name}.{suffix}" for name in ("whole", "cut", "both"))
    whole.write_text(text, "utf-8")
    (expected,), readable = history.read(whole), 0
    for end in range(len(text.rstrip())):
        cut.write_text(text[:end], "utf-8")
        for paths in [cut, whole], [whole, cut]:
            reader = history.read(paths, on_damage=str)
            assert list(reader) == [expected], text[:end][-50:]
        readable += reader.repeats
        if suffix == "txt" and end % 5 == 0:
            both.write_text(f"{text[:end]}\n\n{text}\n{text[:end]}", "utf-8")
            found = [(r.nets, r.rake, r.cards) for r in history.read(both, on_damage=str)]
            assert found == [(expected.nets, expected.rake, expected.cards)], text[:end][-50:]
    assert readable == 0 if sample == "ours" else readable > 2


def test_the_copy_that_knows_the_most_cards_is_read(tmp_path):
    fuller = edited(RAZZ, "p1 ??????", "p1 QsQhKs")
    for first, second in (RAZZ, fuller), (fuller, RAZZ):
        ((record, _),), _ = replay_text(tmp_path, f"[1]\n{first}[2]\n{second}", "a.phhs")
        assert None not in record.cards[0]


def test_a_name_is_not_a_number_and_stays_none_after_conversion(tmp_path):
    for seat, cards in enumerate([["AsAd2c", "7h8dKs"], ["5s5d2c", "QhQdKs"]]):
        (tmp_path / str(seat)).mkdir()
        view = play(Hand(Rules(), [99, 99], cards=cards), "BET_RAISE", "FOLD").view(seat)
        history.write_phh(view, tmp_path / str(seat) / "hand.phh")
        history.write_phh([view], tmp_path / str(seat) / "hands.phhs")
    reader = history.read(tmp_path)
    hands = [record.replay() for record in reader]
    assert (len(hands), reader.repeats) == (4, 0)
    history.write_phh(hands, tmp_path / "again.phhs")
    assert [record.is_numbered for record in history.read(tmp_path / "again.phhs")] == [False] * 4


@pytest.mark.parametrize(
    ("name", "text", "repeats"),
    [
        ("a.phhs", f"[1]\n{UNNUMBERED}[2]\n{UNNUMBERED}", 2),
        ("a.phhs", f"[1]\n{UNNUMBERED}".replace("\n", "\r\n"), 1),
        ("b.phhs", f"[1]\n{UNNUMBERED}", 0),
        ("a.phhs", f"[3]\n{UNNUMBERED}", 0),
        ("a.phhs", f"\n[1]\n{UNNUMBERED}", 0),
        ("a.phhs", f"[1]\n{UNNUMBERED}day = 2\n", 0),
    ],
    ids=["a copy", "its start", "another name", "another table", "another line", "other text"],
)
def test_a_hand_with_no_number_repeats_only_its_text_in_its_place(tmp_path, name, text, repeats):
    (tmp_path / "a.phhs").write_text(f"[1]\n{UNNUMBERED}[2]\n{UNNUMBERED}", "utf-8")
    (tmp_path / "backup").mkdir()
    (tmp_path / "backup" / name).write_bytes(text.encode())
    reader = history.read(tmp_path)
    assert (len(list(reader)), reader.repeats) == (2 + text.count("variant") - repeats, repeats)


def test_short_hands_that_look_alike_are_all_read(tmp_path):
    hand = play(Hand(Rules(), [99, 99], seed=1), "BET_RAISE", "FOLD")
    for name in "abc":
        history.write_phh(hand.view(None), tmp_path / f"{name}.phh")
    assert [record.id for record in history.read(tmp_path)] == ["a", "b", "c"]


@pytest.mark.parametrize("number", ["7", "0x7", "+7", "'7'", '"\\u0037"', '"""7"""'])
def test_a_later_fuller_copy_is_found_however_its_number_is_spelt(tmp_path, number):
    fuller = edited(RAZZ, "p1 ??????", "p1 QsQhKs", "hand = 7", f"'hand'={number} # mine")
    ((record, _),), _ = replay_text(tmp_path, f"[1]\n{RAZZ}[2]\n{fuller}", "a.phhs")
    assert None not in record.cards[0]


def test_a_name_that_looks_like_a_field_hides_no_number(tmp_path):
    (tmp_path / "b.phh").write_text(razz(2), "utf-8")
    named = edited(RAZZ, "'Bo'", "\"hand='''\"")
    (tmp_path / "a.phhs").write_text(f"[1]\n{named}[2]\n{razz(2)}", "utf-8")
    assert [record.id for record in history.read(tmp_path)] == ["7", "2"]


def test_a_hand_that_breaks_the_rules_is_read_once_and_displaces_no_sound_copy(tmp_path):
    broken = edited(FIRST, "Ann: bets $0.50", "Ann: bets $0.75")
    good, errors = replay_text(tmp_path, broken + edited(broken, "Watcher", "Zed") + FIRST)
    assert (len(good), len(errors)) == (1, 1)


def test_a_hand_is_parsed_once_however_many_identical_copies_it_has(tmp_path, monkeypatch):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(CASH, "utf-8")
    parsed, real = [], SiteHand.record
    monkeypatch.setattr(SiteHand, "record", lambda *parts: parsed.append(1) or real(*parts))
    reader = history.read(tmp_path)
    assert (len(list(reader)), reader.repeats, reader.skipped, len(parsed)) == (2, 4, 3, 2)


def test_of_copies_from_every_turn_in_any_order_the_last_turn_s_is_read(tmp_path):
    rng, views = random.Random(1), []
    for number in range(8):
        hand = Hand(Rules(), [99] * 3, seed=number)
        while not hand.is_over:
            hand.act(choose(hand, rng))
            views += [(number, hand.view(0))] * rng.randint(1, 2)
    last = dict(views)
    rng.shuffle(views)
    with history.Writer(tmp_path / "a.phhs") as writer:
        for number, view in views:
            writer.write(view, hand=number)
    found = [(int(record.id), record.replay().moves) for record in history.read(tmp_path)]
    assert sorted(found) == [(number, view.moves) for number, view in last.items()]


def test_many_hands_with_one_number_are_compared_a_bounded_number_of_times(tmp_path, monkeypatch):
    monkeypatch.setattr("studeval.history.repeats.MOST_NAMESAKES", 5)
    compared, real = [], Copy.contradicts
    monkeypatch.setattr(Copy, "contradicts", lambda *pair: compared.append(1) or real(*pair))
    hands = [f"[{n}]\n{edited(RAZZ, 'Cy', f'Cy {n % 100}')}" for n in range(200)]
    good, _ = replay_text(tmp_path, "".join(hands), "a.phhs")
    assert (len(good), len(compared) <= 3 * 5 * 200) == (100, True)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    text = CASH + "\n" + CASH[: CASH.index("*** RIVER")] + CASH
    threading.Thread(target=pipe.write_text, args=(text, "utf-8"), daemon=True).start()
    assert [record.id for record, _ in replay_all(pipe)[0]] == ["501", "503"]
