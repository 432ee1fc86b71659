import random
import tomllib
from collections import deque

import pytest
import tomli_w
from pokerkit import HandHistory

from site_text import pokerstars_text
from studeval import Hand, Rules, history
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


@pytest.fixture(scope="module")
def site_folders(tmp_path_factory):
    """A folder of PokerStars text, and a copy of it."""
    rng, rules = random.Random(1), Rules.preset("pokerstars")
    names = [f"player_{seat}" for seat in range(len(STACKS))]
    hands = (play(Hand(rules, STACKS, rng, players=names), rng.random) for _ in range(HANDS))
    text = "".join(pokerstars_text(hand, number) for number, hand in enumerate(hands))
    folders = [tmp_path_factory.mktemp("site") for _ in range(2)]
    for folder in folders:
        (folder / "hands.txt").write_text(text)
    return folders


@pytest.mark.parametrize("copies", [1, 2])
def test_site(measure, agree, site_folders, copies):
    agree("site", measure(lambda: [r.nets for r in history.read(site_folders[:copies])], HANDS))


def test_write_phh(measure, phhs, tmp_path):
    hands = [record.replay() for record in history.read(phhs)]
    measure(lambda: history.write_phh(hands, tmp_path / "again.phhs"), HANDS)


def test_write_toml(measure, phhs):
    tables = tomllib.loads(phhs.read_text())
    measure(lambda: tomli_w.dumps(tables), HANDS)


def replay(path):
    return [record.replay().stacks for record in history.read(path)]


def test_phh(measure, agree, phhs):
    agree("phh", measure(lambda: replay(phhs), HANDS))


def test_phh_pokerkit(measure, agree, phhs):
    def work():
        with phhs.open("rb") as file:
            return [tuple(deque(states, 1)[0].stacks) for states in HandHistory.load_all(file)]

    agree("phh", measure(work, HANDS, rounds=3))
