import datetime
import os
import random
import tomllib

import pytest

from studeval import Hand, HistoryError, Rules, history
from support import play_out


def some_hand(seed):
    return play_out(Hand(Rules(), [30, 30], seed, players=["Zoë", "Bo"]), random.Random(seed))


def ids(path):
    return [record.id for record in history.read(path, lambda error: None)]


def test_hands_are_added_with_their_details(tmp_path):
    path, noon = tmp_path / "night.phhs", datetime.time(12, 30)
    for number in 7, 8:
        with history.Writer(path, append=True) as writer:
            writer.write(some_hand(number), hand=number, time=noon, _note={"a": [1]})
            assert ids(path)[-1] == str(number)
    assert [*tomllib.loads(path.read_text(encoding="utf-8"))] == ["1", "2"]
    assert [r.details for r in history.read(path)] == [{"time": noon, "_note": {"a": (1,)}}] * 2
    with history.Writer(path) as writer:
        assert ids(path) == ["7", "8"]
        writer.write(some_hand(1).view(None), hand="A-1")
    assert ids(path) == ["A-1"]
    with pytest.raises(HistoryError, match="closed"):
        writer.write(some_hand(1))


@pytest.mark.parametrize(
    "details",
    [{"hands": 1}, {"antes": [1]}, {"_rake": 1}, {"time": "noon"}, {"hand": 1.5}, {"_x": object()},
     {"players": ["one"]}],
)  # fmt: skip
def test_a_bad_detail_is_refused_and_changes_nothing(tmp_path, details):
    with history.Writer(path := tmp_path / "night.phhs") as writer:
        writer.write(some_hand(1))
        before = path.read_bytes()
        with pytest.raises(HistoryError, match="cannot be stored"):
            writer.write(some_hand(2), **details)
    assert path.read_bytes() == before


def test_a_file_that_was_cut_off_anywhere_keeps_its_hands_and_takes_more(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    with history.Writer(path := tmp_path / "night.phhs") as writer:
        writer.write(some_hand(1), hand=1)
        whole = path.stat().st_size
        writer.write(some_hand(2), hand=2)
    data, third = path.read_bytes(), some_hand(3)
    for size in range(whole, len(data)):
        path.write_bytes(data[:size])
        assert ids(path)[:1] == ["1"], data[:size][-20:]
        with history.Writer(path, append=True) as writer:
            writer.write(third, hand=3)
        assert path.read_bytes().startswith(data[:size])
        first, *_, last = history.read(path, lambda error: None)
        assert (first.id, last.replay().events) == ("1", third.events), data[:size][-20:]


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
    with pytest.raises(FileNotFoundError, match="night"):
        history.Writer(tmp_path / "nowhere" / "night.phhs")
