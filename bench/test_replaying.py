import random
from collections import deque
from pathlib import Path

import pytest
from pokerkit import HandHistory

from conftest import MEASURED
from studeval import Hand, history
from test_playing import RULES, STACKS
from workloads import play

HANDS = 200
peaks = {}
CASH = Path(__file__).parent.parent / "tests" / "fixtures" / "cash.txt"


@pytest.fixture(scope="module")
def phhs(tmp_path_factory):
    rng = random.Random(1)
    hands = [Hand(RULES, STACKS, rng) for _ in range(HANDS)]
    for hand in hands:
        play(hand, rng.random)
    path = tmp_path_factory.mktemp("phh") / "hands.phhs"
    history.write_phh(hands, path)
    return path


def replay(path):
    return [record.replay().stacks for record in history.read(path)]


def test_phh(measure, agree, phhs):
    agree("phh", measure(lambda: replay(phhs), HANDS))


def test_phh_pokerkit(measure, agree, phhs):
    def work():
        with phhs.open("rb") as file:
            return [tuple(deque(states, 1)[0].stacks) for states in HandHistory.load_all(file)]

    agree("phh", measure(work, HANDS, rounds=3))


@pytest.mark.parametrize("scale", [1, 10])
def test_pokerstars(measure, peak_memory, short, tmp_path, scale):
    hands, path = scale * (1000 if short else 10_000), tmp_path / "hands.txt"
    text = CASH.read_bytes()  # two hands of stud, which get new numbers so as not to be repeats
    path.write_bytes(b"".join(text.replace(b"#50", b"#%d" % n) for n in range(hands // 2)))
    stacks = measure(lambda: replay(path), hands, rounds=1)
    assert stacks == replay(CASH) * (hands // 2)
    script = f"import studeval\nfor record in studeval.history.read({str(path)!r}): record.replay()"
    peaks[scale] = peak_memory(f"stars memory[{scale}]", script)
    if len(peaks) == 2:
        MEASURED["stars memory, a hand"] = (peaks[10] - peaks[1]) / (hands - hands // 10)
