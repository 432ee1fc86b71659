"""Closed streams, broken pipes and signals."""

import errno
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from studeval.cli import match
from support.histories import CASH, FIXTURES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and pipes")
COMMAND = [sys.executable, "-I", "-m", "studeval"]
HAND = ["eval", "AsKsQsJsTs"]


@pytest.mark.parametrize(
    "arguments", [HAND, ["replay", FIXTURES / "cash.txt", "--summary"], ["--version"]]
)
def test_a_pipe_that_nobody_reads_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("stream", "arguments", "status", "words"),
    [
        (0, ["play"], 0, b""),
        (1, HAND, 2, b"studeval: standard output is closed\n"),
        (2, ["replay", FIXTURES / "cash.txt"], 0, b""),
    ],
)
def test_a_closed_stream(stream, arguments, status, words):
    done = subprocess.run(
        [*COMMAND, *arguments], capture_output=True, preexec_fn=lambda: os.close(stream)
    )
    assert (done.returncode, done.stderr) == (status, words)


def test_windows_calls_a_broken_pipe_an_invalid_argument(run, monkeypatch):
    def write(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "write", write)
        run(*HAND, status=2)
        patch.setattr(sys, "platform", "win32")
        run(*HAND, status=141)


def test_windows_takes_at_most_61_workers(run, monkeypatch):
    sizes = []
    monkeypatch.setattr(match, "thread_count", lambda asked: 128)
    monkeypatch.setattr(
        match, "ProcessPoolExecutor", lambda size, *_: sizes.append(size) or ThreadPoolExecutor(1)
    )
    monkeypatch.setattr(sys, "platform", "win32")
    run("match", "call", "call", "--hands", 4, "--processes", 128, "--json")
    assert sizes == [61]


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 143), (9, -9)])
def test_no_worker_outlives_a_match(tmp_path, number, status):
    (tmp_path / "slow.py").write_text(
        "import time\ndef bot(view, rng):\n    print(flush=True)\n    time.sleep(300)"
    )
    arguments = ["match", "slow:bot", "call", "--processes", "2"]
    with subprocess.Popen([*COMMAND, *arguments], cwd=tmp_path, stderr=subprocess.PIPE) as running:
        running.stderr.read(1)
        running.send_signal(number)
        running.communicate(timeout=100)  # a worker that lived would hold the pipe open
    assert running.returncode == status


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(tmp_path, name):
    number = signal.Signals[name]
    with subprocess.Popen(
        [*COMMAND, "replay", "/dev/stdin", "--to-phh", tmp_path / "a.phhs"],
        stdin=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as running:
        running.stdin.write(CASH.encode())
        running.stdin.flush()
        while running.poll() is None and not any(tmp_path.iterdir()):
            time.sleep(0.01)
        running.send_signal(number)
        # Python holds a signal that comes just as a read begins, until something ends the read.
        with suppress(subprocess.TimeoutExpired):
            running.wait(10)
        running.send_signal(number)  # this does nothing if it has ended
        assert (running.wait(100), [*tmp_path.iterdir()]) == (128 + number, [])


def test_an_error_keeps_its_status_when_nobody_reads_it():
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*COMMAND, "replay", "missing"], stderr=writer).returncode == 2
    os.close(writer)


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "equity (xx)7d KsKh9c --by-holding --samples 500 --plot out.svg",
        "match call tight --hands 20 --plot out.svg",
        "replay in.txt --json --to-phh out.phhs",
        "replay in.txt --equity --player Ann --plot out.svg",
        "play --auto --hands 9 --seed 1 --save out.phhs",
    ],
    ids=lambda command: command[:24],
)
def test_a_file_is_written_though_nobody_reads_the_output(tmp_path, command):
    (tmp_path / "in.txt").write_text(CASH, "utf-8")
    read_end, write_end = os.pipe()
    os.close(read_end)
    arguments = [sys.executable, "-Iu", "-m", "studeval", *command.split()]
    result = subprocess.run(arguments, stdout=write_end, cwd=tmp_path, timeout=60)
    os.close(write_end)
    (written,) = tmp_path.glob("out.*")
    assert result.returncode == 141
    assert command[:4] != "play" or written.read_text().count("variant") == 9


def test_rows_that_never_came_up_are_blank_or_null(run, tmp_path):
    command = "equity (xx)7d KsKh9c --by-holding --by-next-card --samples 30 --seed 1"
    assert "nan" not in run(*command.split(), "--plot", tmp_path / "a.svg")
    assert "NaN" not in (out := run(*command.split(), "--json"))
    assert None in json.loads(out)["players"][0]["by_holding"].values()
