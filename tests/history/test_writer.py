import datetime
import functools
import os
import random
import re
import tomllib

import pytest

from studeval import Hand, HistoryError, Rules, history
from support import play_out
from support.histories import RAZZ, edited, replay_text


def some_hand(seed):
    return play_out(Hand(Rules(), [30, 30], seed, players=["Zoë", "Bo"]), random.Random(seed))


def nested(depth):
    return functools.reduce(lambda inner, at: [inner] if at % 2 else {"a": inner}, range(depth), 1)


def ids(path):
    return [record.id for record in history.read(path, lambda error: None)]


def test_hands_are_added_with_their_details(tmp_path):
    path, noon = tmp_path / "night.phhs", datetime.time(12, 30)
    for number in 7, 8:
        with history.Writer(path) as writer:
            writer.write(some_hand(number), hand=number, time=noon, _note={"a": [1]})
            assert ids(path)[-1] == str(number)
    assert [*tomllib.loads(path.read_text(encoding="utf-8"))] == ["1", "2"]
    assert [r.details for r in history.read(path)] == [{"time": noon, "_note": {"a": (1,)}}] * 2
    with history.Writer(path, append=False) as writer:
        assert path.read_bytes() == b""
        writer.write(some_hand(1).view(None), hand="A-1")
    assert ids(path) == ["A-1"]
    with pytest.raises(HistoryError, match="closed"):
        writer.write(some_hand(1))


@pytest.mark.parametrize(
    "details",
    [{"hands": 1}, {"antes": [1]}, {"_rake": 1}, {"time": "noon"}, {"hand": 1.5}, {"_x": object()},
     {"players": ["one"]}, {"players": [1, 2]}, {"seats": [1, 2, 3]}, {"seats": ["a", "b"]},
     {"time_banks": [1]}, {"hand": 10**300}, {"_x": [{"y": 10**300}]}, {"_" * 300: 1},
     {"_x": "x" * 10**6}, {"_x": nested(100)}, {"_x": nested(5000)}, {"_x": {1: 2}},
     {"_x": re.IGNORECASE}],
)  # fmt: skip
def test_a_bad_detail_is_refused_and_changes_nothing(tmp_path, details):
    with history.Writer(path := tmp_path / "night.phhs") as writer:
        writer.write(some_hand(1))
        before = path.read_bytes()
        with pytest.raises(HistoryError, match=r"cannot be stored: (?!None)"):
            writer.write(some_hand(2), **details)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["a.phh", "a.phhs"])
@pytest.mark.parametrize(
    "value",
    [nested(99), {}, [[]], [{"k y": ["\n[2]\n", {"b": [1.5, True]}]}] * 9, 10**190, "x" * 10**5],
    ids=range(6),
)
def test_any_detail_that_is_taken_is_read_back_and_precedes_the_actions(tmp_path, name, value):
    with history.Writer(path := tmp_path / name) as writer:
        writer.write(some_hand(1), _x=value, **{"_a.b": value})
    fields = tomllib.loads(path.read_text("utf-8"))
    fields = fields.get("1", fields)
    assert (fields["_x"], fields["_a.b"], list(fields)[-1]) == (value, value, "actions")
    assert [[*record.details] for record in history.read(path)] == [["_x", "_a.b"]]


@pytest.mark.slow
@pytest.mark.parametrize("nuls", [0, 1, 5000])
@pytest.mark.parametrize("earlier", [0, 1])
def test_a_hand_cut_off_anywhere_is_never_read_and_the_next_writer_removes_it(
    tmp_path, monkeypatch, earlier, nuls
):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    raked = Hand(Rules(max_raises=1, rake_percent=5), [30, 30], 2, players=["Zoë", "Bo"])
    with history.Writer(path := tmp_path / "night.phhs") as writer:
        for _ in range(earlier):
            writer.write(some_hand(1), hand=1)
        before = path.read_bytes()
        writer.write(play_out(raked, random.Random(1)), hand=2, _note={"a": [{"b": "d dh p1"}]})
    data, third = path.read_bytes(), some_hand(3)
    for size in range(len(before), len(data) + 1):
        expected = ["1"] * earlier + ["2"] * (size >= len(data.rstrip()))
        path.write_bytes(data[:size] + bytes(nuls))
        assert ids(path) == expected, data[:size][-20:]
        with history.Writer(path) as writer:
            assert path.read_bytes().strip() == (data if "2" in expected else before).strip()
            writer.write(third, hand=3)
        assert [record.id for record in history.read(path)] == [*expected, "3"]
    assert [*tomllib.loads(path.read_text("utf-8"))] == ["1", "2", "3"][: earlier + 2]


@pytest.mark.slow
def test_a_last_hand_that_a_person_has_mistyped_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    history.write_phh([some_hand(1), some_hand(2)], path := tmp_path / "night.phhs")
    data, typed = path.read_bytes(), b"\n[3]\n" + RAZZ.replace("'", '"').encode()
    start = data.index(b"[2]")
    slips = [data[:at] + data[at + 1 :] for at in range(start, len(data))]
    slips += [data + typed[:end] for end in range(typed.index(b"antes") + 5, len(typed))]
    for text in *slips, data[:-2] + b"}", data[:-4] + b"]", data[:-2].replace(b"\n", b"\r\n"):
        path.write_bytes(text)
        with history.Writer(path) as writer:
            writer.write(some_hand(4), hand=4)
        assert path.read_bytes().startswith(text), text[-40:]
        assert ids(path)[-1] == "4"


def test_a_writer_keeps_what_others_have_written_since_it_was_opened(tmp_path):
    path = tmp_path / "night.phhs"
    with history.Writer(path) as first, history.Writer(path) as second:
        for number, writer in enumerate([second, first, first, second]):
            writer.write(some_hand(number), hand=number)
        assert ids(path) == ["0", "1", "2", "3"]
        assert [*tomllib.loads(path.read_text("utf-8"))] == ["1", "2", "3", "4"]
        history.write_phh([some_hand(5)], path)
        first.write(some_hand(6), hand=6)
    assert ids(path) == ["1", "6"]


def test_a_hand_that_was_cut_off_inside_a_comment_is_removed(tmp_path):
    comment = edited(RAZZ, "p1 f", 'p1 f # said "no", and \\ left')
    ((_, hand),), _ = replay_text(tmp_path, comment, "a.phh")
    history.write_phh(hand, path := tmp_path / "night.phhs")
    data = path.read_bytes()
    for size in range(data.index(b"# said"), data.index(b" left") + 12):
        path.write_bytes(data[:size])
        history.Writer(path).close()
        assert path.read_bytes() == b""
    assert [record.id for record in history.read(tmp_path)] == ["7"]


def test_a_file_of_one_hand_is_replaced(tmp_path):
    for number in 1, 2:
        with history.Writer(path := tmp_path / "one.phh") as writer:
            assert path.exists() == (number == 2)
            writer.write(some_hand(number), hand=number)
            with pytest.raises(HistoryError, match="one hand"):
                writer.write(some_hand(3))
    assert ids(path) == ["2"]


@pytest.mark.parametrize("name", ["a.phh", "a.phhs"])
@pytest.mark.parametrize(
    "write",
    [
        history.Writer,
        functools.partial(history.Writer, append=False),
        functools.partial(history.write_phh, some_hand(1)),
    ],
)
def test_what_is_read_only_or_not_a_file_is_left_alone(tmp_path, name, write):
    (path := tmp_path / name).write_text("precious")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write(path)
    assert path.read_text() == "precious"
    path.chmod(0o644)
    path.unlink()
    getattr(os, "mkfifo", os.mkdir)(path)
    with pytest.raises(OSError, match="not a regular file"):
        write(path)
    assert not path.is_file()


def test_a_full_disk_leaves_the_file_as_it_was(tmp_path):
    resource = pytest.importorskip("resource")
    with history.Writer(path := tmp_path / "night.phhs") as writer:
        writer.write(some_hand(1), hand=1, _padding="x" * 10**5)
        before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 100, limits[1]))
        try:
            with pytest.raises(OSError, match="too large"):
                writer.write(some_hand(2), hand=2)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert path.read_bytes() == before
        writer.write(some_hand(3), hand=3)
    assert [record.id for record in history.read(path)] == ["1", "3"]


def test_files_that_cannot_take_a_hand_are_refused(tmp_path):
    history.write_phh(some_hand(1), one := tmp_path / "one.phh")
    with history.Writer(one, append=True) as writer, pytest.raises(HistoryError, match="one hand"):
        writer.write(some_hand(2))
    (wide := tmp_path / "wide.phhs").write_text("[1]\n", encoding="utf-16")
    with pytest.raises(HistoryError, match="UTF-8"):
        history.Writer(wide, append=True)
    for name in "night.phh", "night.phhs":
        with pytest.raises(FileNotFoundError, match="nowhere"):
            history.Writer(tmp_path / "nowhere" / name)
