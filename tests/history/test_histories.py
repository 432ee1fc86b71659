"""What holds for every format: real hands, damaged text, and files that are in none."""

import codecs
import gc
import json
import os
import random
import re
import sys
from contextlib import suppress
from decimal import Decimal
from functools import partial
from pathlib import Path
from textwrap import fill

import pytest

from studeval import HistoryError, history
from support import REAL_FOLDERS, REAL_HANDS, needs_real_hands
from support.histories import CASH, FIXTURES, FORMS, RAZZ, edited, razz, replay_all, replay_text


@needs_real_hands
def test_every_real_hand_replays_to_the_cent_and_survives_conversion(tmp_path):
    expected = {
        Path(row["file"]).name if row["file"].startswith("phh") else row["hand_id"]: [
            Decimal(seat["net"]) for seat in row["seats"] if seat["dealt_in"]
        ]
        for row in json.loads((REAL_HANDS / "expected.json").read_text(encoding="utf-8"))
    }
    good, (error,) = replay_all(REAL_FOLDERS)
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", CASH),
        ("acr.txt", (FORMS / "acr.txt").read_text("utf-8")),
        ("a.phh", RAZZ),
        ("a.phhs", (FIXTURES / "format-1.phhs").read_text("utf-8")),
    ],
    ids=["pokerstars", "acr", "phh", "ours"],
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
        (bytes(5000), "empty"),
        (b"milk\neggs\n", "not a format that studeval reads"),
        (bytes(range(256)), "not a format that studeval reads"),
        (CASH.encode("utf-16"), "not UTF-8"),
        (CASH.encode("utf-16-le"), "not UTF-8"),
        (b"x" * 1_000_001, "not a format that studeval reads"),
    ],
    ids=range(8),
)
def test_a_file_that_holds_no_hands_says_why(tmp_path, name, content, words):
    good, (error,) = replay_text(tmp_path, content, name)
    assert (good, error.line, words in error.cause) == ([], None, True)
    assert ("encoding" in error.cause) == (b"\0" in content and words != "empty")


@pytest.mark.parametrize(
    ("text", "name", "end"), [(RAZZ, "a.txt", ".phh"), (CASH, "a.phh", ".txt")]
)
def test_a_history_under_the_wrong_suffix_says_so(tmp_path, text, name, end):
    _, (error,) = replay_text(tmp_path, text, name)
    assert f"rename the file to end in {end}" in error.cause


@pytest.mark.parametrize(
    "text",
    [
        (FORMS / "french-client.txt").read_text("utf-8") * 3,
        CASH.replace("PokerStars Hand", "Full Tilt Poker Game"),
        CASH.replace("PokerStars Hand #", "***** Hand History for Game "),
    ],
    ids=range(3),
)
def test_another_site_s_or_language_s_file_is_refused_once(tmp_path, text):
    good, (error,) = replay_text(tmp_path, text)
    assert (good, error.line) == ([], None)
    assert "not a format that studeval reads" in error.cause
    assert "English" in error.cause


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be", "utf-8-sig"])
@pytest.mark.parametrize(("name", "text"), [("a.txt", CASH), ("a.phh", RAZZ)], ids=["site", "phh"])
def test_a_named_encoding_is_read_and_an_unnamed_one_is_asked_for(tmp_path, encoding, name, text):
    text = text.replace("$", "€").replace("Юра", "Zoë").replace("Cy", "Zoë")
    clean, _ = replay_text(tmp_path, text, name)
    good, errors = replay_text(tmp_path, text.encode(encoding), name, encoding=encoding)
    assert ([record for record, _ in good], errors) == ([record for record, _ in clean], [])
    if encoding != "utf-8-sig":
        good, errors = replay_all(tmp_path / name)
        assert (good, {"--encoding" in error.cause for error in errors}) == ([], {True})


@pytest.mark.parametrize("encoding", ["klingon", "hex", ""])
def test_an_encoding_that_there_is_not(encoding):
    with pytest.raises(HistoryError, match="there is no encoding"):
        history.read(FIXTURES, encoding=encoding)


def test_a_hand_of_another_game_is_skipped_whatever_its_bytes(tmp_path):
    site = edited(CASH.encode(), b"Ann: posts small", b"\xff\xe9\0: posts small")
    phh = b"[1]\nvariant = 'NT'\nplayers = ['\xe9']\n[2]\n" + RAZZ.encode()
    for name, content, hands in [("a.txt", site, 2), ("a.phhs", phh, 1)]:
        good, errors = replay_text(tmp_path, content, name)
        assert (len(good), errors) == (hands, [])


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


def test_a_folder_s_links_are_followed_or_reported_and_what_is_hidden_is_left(
    tmp_path, monkeypatch
):
    folder, elsewhere = tmp_path / ".hands", tmp_path / "elsewhere"
    for number, inner in enumerate([elsewhere, folder / ".ipynb_checkpoints", folder / "locked"]):
        inner.mkdir(parents=True)
        (inner / "a.phh").write_text(razz(number), "utf-8")
    for name, target in [("linked", elsewhere), ("loop", folder), ("gone", tmp_path / "gone")]:
        with suppress(OSError):
            (folder / name).symlink_to(target)
    if not (folder / "linked").is_symlink():
        pytest.skip("this user cannot make symbolic links")

    def scandir(path, real=os.scandir):  # permissions mean nothing to root
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    monkeypatch.setattr(os, "scandir", scandir)
    good, errors = replay_all(folder)
    assert [record.id for record, _ in good] == ["0"]
    assert [(Path(error.file).name, error.cause) for error in errors] == [
        ("gone", "the link is broken"),
        ("locked", "Permission denied"),
    ]


@pytest.mark.parametrize("stop", ["dropped", "closed", "with", "a handler raises"])
def test_a_reader_that_stops_early_closes_its_file_at_once(tmp_path, monkeypatch, stop):
    (tmp_path / "a.txt").write_text(edited(CASH, "Ann: bets $0.50", "Ann: bets lots") * 2, "utf-8")
    opened, real = [], Path.open
    monkeypatch.setattr(Path, "open", lambda *a, **k: opened.append(real(*a, **k)) or opened[-1])
    gc.disable()
    try:
        reader = history.read(tmp_path, sys.exit if stop == "a handler raises" else str)
        with suppress(SystemExit):
            next(reader)
            assert not opened[0].closed
        if stop == "dropped":
            del reader
        elif stop == "closed":
            reader.close()
            assert list(reader) == []
        elif stop == "with":
            with reader as entered:
                assert entered is reader
        assert all(file.closed for file in opened)
    finally:
        gc.enable()


def test_reading_registers_no_error_handler_and_keeps_a_replacement_character(tmp_path):
    ((record, _), _), _ = replay_text(tmp_path, CASH.replace("Юра", "Zo\ufffd"))
    assert record.players[2] == "Zo\ufffd"
    with pytest.raises(LookupError):
        codecs.lookup_error("studeval.mark")


@pytest.mark.parametrize(
    ("name", "encoding", "words"),
    [
        ("variant-typo.phh", "utf-8", "unknown variant 'F7S8'"),
        ("email-wrapped.txt", "utf-8", "a long line seems to have been wrapped"),
        ("acr-older-format.txt", "utf-8", "ACR's older format"),
        ("one-line.txt", "utf-8", "line breaks are missing"),
        ("phh-fence.phh", "utf-8", "in '```'"),
        ("phh-nbsp.phh", "utf-8", "\\xa0"),
        ("phh-wrong-type.phh", "utf-8", "bring_in cannot be '2': it must be a number"),
        ("utf-16-no-mark.txt", "utf-16", "such as cp1252 or utf-16-le"),
    ],
)
def test_a_refusal_names_its_cause(name, encoding, words):
    good, (error,) = replay_all(FORMS / name, encoding=encoding)
    assert (good, words in error.cause) == ([], True)


def test_wherever_an_email_wraps_a_hand_it_is_read_whole_or_refused_as_wrapped(tmp_path):
    whole = re.sub(r"\n> (?=Limit|12:01|[78],)", " ", (FORMS / "email-wrapped.txt").read_text())
    ((clean, hand),), _ = replay_text(tmp_path, whole)
    assert hand.payoffs == (140, 570, -50, -660)
    refused = 0
    for width in range(55, 140):
        lines = (fill(line, width, subsequent_indent="> ") for line in whole.splitlines())
        good, errors = replay_text(tmp_path, "\n".join(lines))
        results = [(r.cards, r.nets, r.details["day"]) for r, _ in good]
        assert results == [(clean.cards, clean.nets, 2)] or "wrapped" in errors[0].cause, width
        refused += len(errors)
    assert 20 < refused < 80


@pytest.mark.parametrize(
    "game",
    [
        "2-7 Razz Limit",
        "HORSE (Super Razz Limit,",
        "Tournament #5, $1+$1 USD A-6 Razz Limit -",
        "Razzdugi Limit",
        "7 Card Stud No Limit",
        "7 Card Stud Hi/Lo Pot Limit",
        "Mississippi 7 Card Stud Limit",
        "5 Card Stud Limit",
    ],
)
def test_a_relative_of_stud_is_another_game(tmp_path, game):
    text = edited((FORMS / "other-razz.txt").read_text(), "2-7 Razz Limit", game)
    (tmp_path / "a.txt").write_text(text)
    reader = history.read(tmp_path)
    assert (list(reader), reader.skipped) == ([], 1)
    (name,) = reader.skipped_games
    assert game.strip(" ,-").endswith(name)
    assert len(name.split()) > 1
    assert "$" not in name


@pytest.mark.parametrize(
    ("spelling", "game"),
    [
        *((f"7 Card Stud {each} Limit", "stud8") for each in ("HiLo", "Hi–Lo", "(H-L)", "Hi / Lo")),
        ("Seven-Card Stud, High/Low, Fixed-Limit", "stud8"),
        ("7-Card Stud - Limit", "stud"),
    ],
)
def test_punctuation_in_a_game_s_name_does_not_matter(tmp_path, spelling, game):
    text = edited(CASH, "7 Card Stud Hi/Lo Limit", spelling)
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert [record.game for record in history.read(tmp_path)] == [game, "razz"]


@pytest.mark.parametrize("joint", [" ", "", "\\n", "<br>", "\u2028"])
@pytest.mark.parametrize("lines", [9, None], ids=["short", "long"])
def test_a_hand_on_one_line_is_refused_by_name_among_good_ones(tmp_path, joint, lines):
    first, _, rest = CASH.partition("\n\n")
    flat = joint.join(first.replace("#501", "#500").splitlines()[:lines])
    good, (error,) = replay_text(tmp_path, f"{first}\n\n{flat}\n{rest}")
    assert [record.id for record, _ in good] == ["501", "503"]
    assert error.cause.startswith("hand 500: its line breaks are missing")


def test_an_error_quotes_the_place_in_a_long_line(tmp_path):
    text = edited(RAZZ, "hand = 7", f"_x = [{'1, ' * 50}“2”]")
    _, (error,) = replay_text(tmp_path, text, "a.phh")
    assert error.cause.endswith("1, “2”]'")


@pytest.mark.parametrize("nuls", [1, 3, 4096, 70_000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@pytest.mark.parametrize(
    ("name", "hand"),
    [("a.txt", CASH[: CASH.index("\n\n")]), ("a.phhs", f"[1]\n{razz(501)}".rstrip())],
    ids=["site", "phh"],
)
def test_nuls_end_a_hand(tmp_path, name, hand, encoding, nuls):
    gap, later = "\0" * nuls, hand.replace("501", "502").replace("[1]", "[2]")
    for text, ids, faults in [
        (hand + gap, ["501"], 0),
        (f"{hand}\n{gap}{later}", ["501", "502"], 0),
        (hand + gap + later[200:], ["501"], 1),
    ]:
        good, errors = replay_text(tmp_path, text.encode(encoding), name, encoding=encoding)
        assert [record.id for record, played in good if record.is_certain(played)] == ids
        assert len(errors) == faults


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_where_the_chunks_of_a_file_end_changes_nothing(tmp_path, monkeypatch, line_end):
    text = edited(CASH, "Ann: bets $1", "Ann: bets lots").replace("\n", line_end) * 2
    good, errors = replay_text(tmp_path, text)
    assert (len(good), len(errors)) == (1, 2)
    for size in 1, 2, 7, 100:
        monkeypatch.setattr("studeval.history.files._CHUNK", size)
        again, faults = replay_text(tmp_path, text)
        assert (again[0][0], [*map(str, faults)]) == (good[0][0], [*map(str, errors)])


def test_an_open_file_is_not_taken_for_a_list_of_paths():
    with (FIXTURES / "cash.txt").open("rb") as file, pytest.raises(TypeError, match="the path"):
        history.read(file)


@pytest.mark.parametrize("buy_in", ["Freeroll", "100FPP", "R$5+R$1", "4,50 € + 0,50 € EUR", "9+1"])
def test_a_buy_in_is_no_part_of_the_game_s_name(tmp_path, buy_in):
    text = edited((FORMS / "other-razz.txt").read_text(), "2-7", f"Tournament #5, {buy_in}")
    ((record, _),), _ = replay_text(tmp_path, text)
    assert record.game == "razz"


def test_a_tournament_s_summary_among_hands_is_skipped(tmp_path):
    (tmp_path / "TS.txt").write_text("PokerStars Tournament #123, HORSE\nBuy-In: $5\n9 players\n")
    (tmp_path / "HH.txt").write_text(CASH, "utf-8")
    assert [record.id for record in history.read(tmp_path)] == ["501", "503"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_half_a_character_at_the_end_loses_no_hand(tmp_path, encoding):
    good, errors = replay_text(tmp_path, f"{CASH}€".encode(encoding)[:-1], encoding=encoding)
    assert ([record.is_certain(hand) for record, hand in good], errors) == ([True] * 2, [])


@pytest.mark.parametrize(
    "sample", [CASH, (FORMS / "acr.txt").read_text("utf-8")], ids=["stars", "acr"]
)
@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        str.lower,
        *(partial(re.sub, "(?m)^", marks) for marks in ("> ", ">", "> > ", ">> ")),
    ],
)
def test_a_site_s_text_in_any_case_or_quoted_reads_the_same(tmp_path, sample, change):
    def results(text):
        good, errors = replay_text(tmp_path, text)
        assert not errors
        return [(hand.events, record.is_certain(hand)) for record, hand in good]

    assert results(change(sample)) == results(sample) != []


def test_a_missing_up_card_is_damage_on_any_street(tmp_path):
    lines = CASH[: CASH.index("*** RIVER")].splitlines(True)
    deals = [line for line in lines if line.startswith("Dealt to")]
    assert len(deals) > 8
    for line in deals:
        good, (error,) = replay_text(tmp_path, edited(CASH, line, ""))
        assert ([record.id for record, _ in good], "up card" in error.cause) == (
            ["503"],
            True,
        )
