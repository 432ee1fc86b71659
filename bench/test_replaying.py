import random
from collections import deque
from pathlib import Path

import pytest
from pokerkit import HandHistory

from studeval import Hand, Rules, history
from test_playing import STACKS, play

HANDS = 200
CASH = Path(__file__).parent.parent / "tests" / "fixtures" / "cash.txt"


@pytest.fixture(scope="module")
def phhs(tmp_path_factory):
    rng = random.Random(1)
    hands = [Hand(Rules(), STACKS, rng) for _ in range(HANDS)]
    for hand in hands:
        play(hand, rng.random)
    path = tmp_path_factory.mktemp("phh") / "hands.phhs"
    history.write_phh(hands, path)
    return path


def replay(path):
    return sum(record.replay().is_over for record in history.read(path))


def test_phh(measure, phhs):
    assert measure(lambda: replay(phhs), HANDS) == HANDS


def test_phh_pokerkit(measure, phhs):
    def work():
        with phhs.open("rb") as file:
            return sum(not deque(states, 1)[0].status for states in HandHistory.load_all(file))

    assert measure(work, HANDS, rounds=3) == HANDS


@pytest.mark.parametrize("scale", [1, 10])
def test_pokerstars(measure, peak_memory, short, tmp_path, scale):
    hands, path = scale * (1000 if short else 10_000), tmp_path / "hands.txt"
    path.write_bytes(CASH.read_bytes() * (hands // 2))  # it has two hands of stud
    assert measure(lambda: replay(path), hands, rounds=1) == hands
    script = f"import studeval\nfor record in studeval.history.read({str(path)!r}): record.replay()"
    peak_memory(f"stars memory[{scale}]", script)
