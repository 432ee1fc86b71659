"""Sets today's code beside the last release, which is built from its commit."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

BENCH = Path(__file__).resolve().parent
RELEASE = "07516fa"  # 0.2.0


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    source, built = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("built")
    if subprocess.call(["git", "cat-file", "-e", RELEASE], cwd=BENCH):
        pytest.skip("needs the repository's history")
    subprocess.check_call(["git", "clone", "--quiet", "--no-checkout", BENCH.parent, source])
    subprocess.check_call(["git", "checkout", "--quiet", RELEASE], cwd=source)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.check_call([*install, built, source])
    return built


@pytest.mark.parametrize(
    "work", ["batch_actions", "hands_in_numba", "hands_in_c", "match_of_functions"]
)
def test_beside_the_release(work, release, record, agree, short):
    """The two take turns, each in a process of its own."""
    for _ in range(1 if short else 3):
        for name, tree in (("today", BENCH.parent), ("release", release)):
            script = [sys.executable, BENCH / "beside_release.py", work]
            output = subprocess.check_output(script, env=os.environ | {"PYTHONPATH": tree})
            seconds, answer = json.loads(output)
            record(f"{work}, {name}", seconds)
            agree(work, answer)
