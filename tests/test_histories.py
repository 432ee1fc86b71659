"""What holds for both formats: real hands, damaged text, and files that are neither."""

import json
import random
from decimal import Decimal
from pathlib import Path

import pytest
from history_support import CASH, FIXTURES, RAZZ, replay_all, replay_text
from support import REAL_HANDS, needs_real_hands

from studeval import HistoryError, history


@needs_real_hands
def test_every_real_hand_replays_to_the_cent_and_survives_conversion(tmp_path):
    expected = {
        Path(row["file"]).name if row["file"].startswith("phh") else row["hand_id"]: [
            Decimal(seat["net"]) for seat in row["seats"] if seat["dealt_in"]
        ]
        for row in json.loads((REAL_HANDS / "expected.json").read_text(encoding="utf-8"))
    }
    good, (error,) = replay_all(REAL_HANDS)
    assert "hand 10000000080: 'of' is not a card" in str(error)
    assert len(good) == len(expected) - 1 == 104
    history.write_phh((hand for _, hand in good), tmp_path / "all.phhs")
    converted, _ = replay_all(tmp_path / "all.phhs")
    for (record, hand), (again, twin) in zip(good, converted, strict=True):
        nets = expected.get(record.id) or expected[Path(record.file).name]
        assert [record.money(chips) for chips in hand.payoffs] == nets
        assert record.agrees_with(hand)
        assert (again.players, again.places, twin.events) == (
            record.players,
            record.places,
            hand.events,
        )


def damaged(text, rng):
    parts = rng.choice(
        [list(text), text.splitlines(True), [word + " " for word in text.split(" ")]]
    )
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        junk = rng.choice(["", "0", "9" * 40, "-", "??", "[", "'", "\0", "٣", "İ", "nan", "\n"])
        parts[at] = rng.choice([junk, parts[at] * 2, rng.choice(parts)])
    return "".join(parts)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.txt", CASH), ("a.phh", RAZZ), ("a.phhs", (FIXTURES / "format-1.phhs").read_text("utf-8"))],
    ids=["pokerstars", "phh", "ours"],
)
def test_damaged_text_gives_a_named_error_or_a_valid_record(tmp_path, name, text):
    rng = random.Random(name)
    failures = 0
    for _ in range(1200):
        good, errors = replay_text(tmp_path, damaged(text, rng), name)
        assert all(error.file and error.cause for error in errors)
        failures += bool(errors)
        for _, hand in good:
            known = [card for cards in hand.cards for card in cards if card is not None]
            assert len(set(known)) == len(known)
            assert not hand.is_over or sum(hand.payoffs) + hand.settlement.rake == 0
    assert 200 < failures < 1150


@pytest.mark.parametrize("name", ["a.txt", "a.phh", "a.phhs"])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"milk\neggs\n", "no known format"),
        (bytes(range(256)), "no known format"),
        (CASH.encode("utf-16"), "in UTF-8"),
        (b"x" * 1_000_001, "longer than the limit"),
    ],
    ids=range(6),
)
def test_a_file_that_holds_no_hands_says_why(tmp_path, name, content, words):
    good, (error,) = replay_text(tmp_path, content, name)
    assert (good, error.line, words in error.cause) == ([], None, True)


def test_folders(tmp_path):
    with pytest.raises(HistoryError, match="the folder has no"):
        history.read(tmp_path)
    with pytest.raises(FileNotFoundError):
        history.read(tmp_path / "missing")
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "B.PHH").write_text(RAZZ, "utf-8")
    (tmp_path / "a.txt").write_text(CASH, "utf-8")
    (tmp_path / "notes.md").write_text("not a history")
    assert [record.id for record in history.read(tmp_path)] == ["501", "503", "7"]
