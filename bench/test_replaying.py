import random
from collections import deque

import pytest
from pokerkit import HandHistory

from studeval import Hand, history
from test_playing import RULES, STACKS
from workloads import play

HANDS = 200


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
