"""The examples, and the C library as another program sees it."""

import re
import shutil
import subprocess
import sys
from math import comb
from pathlib import Path

import pytest

from studeval import BettingTable, Rules, __version__, get_include, kernels, sim
from support import ROOT

EXAMPLES = ROOT / "examples"
INCLUDE = Path(get_include())
NEEDS = {"numba_loop": "numba", "pettingzoo_episode": "pettingzoo", "dask_cluster": "distributed"}
needs_cc = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("cc"), reason="needs a POSIX cc"
)


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "pattern"),
    [
        ("batch_rate", r"4,200,000 hands, of which 18\.[34]% make a low\n\d+ million .* kernel"),
        ("numba_loop", r"(47\.9|48\.[0-6])%"),
        ("pettingzoo_episode", r"(player_\d nets -?\d+\n){3}street"),
        ("solve", r"Exploitability is 0\.0[0-4]\d% .*\n.*\n\nSeat 1 .* check +bet\n  pair +48%"),
        ("horse", r"hold'em: .* on \w{10} pays \[.*, 0\]\n(.* pays \[.*, 0\]\n){4}$"),
        ("own_bot", r"searcher: [+-][\d.]+ chips a hand"),
        (
            "card_room",
            r"Di saw \['.*'\], and it ends .*'Di': 200",
        ),
        ("dask_cluster", r"tight wins \d+\.\d\d chips a hand\nAs2s3d has 3\d\.\d%"),
    ],
)
def test_python_examples(example, pattern):
    pytest.importorskip(NEEDS.get(example, "studeval"))
    assert re.match(pattern, output(sys.executable, "-I", EXAMPLES / f"{example}.py"))


def winnings(example, *arguments):
    text = output(
        sys.executable, "-I", "-X", "utf8", EXAMPLES / example, *arguments, encoding="utf-8"
    )
    return [float(chips) for chips in re.findall(r"([+-][\d.]+) ±", text)]


@pytest.mark.slow
def test_a_moment_of_cfr_already_does_better_than_calling():
    pytest.importorskip("numba")
    (trained,) = winnings("train_cfr.py", "50000", "30000")
    assert trained > sim.match(["call", "tight"], hands=30_000, seed=1).players[0].mean + 1


@pytest.mark.slow
def test_the_local_best_response_beats_a_bot_that_only_calls():
    (won,) = winnings("exploit.py", "call", "60")
    assert won > 2


def test_the_tournament_example_finds_the_better_policy():
    text = output(
        sys.executable, "-I", "-X", "utf8", EXAMPLES / "tournament.py", "600", encoding="utf-8"
    )
    won, error = map(float, re.search(r"won ([\d.]+)% ± ([\d.]+)%", text).groups())
    assert won > 50 + 3 * error


@pytest.mark.slow
def test_openspiel_s_search_beats_random():
    pytest.importorskip("pyspiel")
    (won,) = winnings("openspiel_ismcts.py", "30")
    assert won > 0


@pytest.mark.slow
def test_a_moment_of_self_play_learns_to_beat_random():
    before, _, _, after, _, _ = winnings("self_play.py", "40", "10000")
    assert after > before + 3


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    for name in ("studeval.c", "studeval.h"):  # the two files need nothing else
        shutil.copy(INCLUDE / name, folder)
    output("cc", "-std=c11", "-O1", "-Wall", "-Wextra", "-Werror", "-c", "studeval.c", cwd=folder)
    return folder / "studeval.o"


@needs_cc
@pytest.mark.parametrize("compiler", [["cc", "-std=c11"], ["c++", "-x", "c++"]])
def test_the_c_example_in_c_and_cpp(library, compiler, tmp_path):
    if not shutil.which(compiler[0]):
        pytest.skip(f"no {compiler[0]}")
    source = [f"-I{library.parent}", "-Wall", "-Wextra", "-Werror", EXAMPLES / "census.c"]
    output(*compiler, *source, "-x", "none", library, "-o", tmp_path / "census")
    lows = comb(8, 5) * 4**5
    assert output(tmp_path / "census") == f"high 7453, low 6175\n{lows} five-card lows\n"


def built_with_table(library, rules, seats, source, folder):
    (folder / "table.c").write_text(BettingTable(rules, seats).c_source(), "utf-8")
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{library.parent}"]
    output("cc", *strict, source, "table.c", library, "-o", "program", cwd=folder)
    return folder / "program"


@needs_cc
def test_the_searching_bot_in_c_beats_random_play(library, tmp_path):
    strict = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{library.parent}"]
    output("cc", *strict, EXAMPLES / "rollouts.c", library, "-o", tmp_path / "rollouts")
    assert float(re.search(r"wins (\S+) chips", output(tmp_path / "rollouts"))[1]) > 3


@needs_cc
def test_a_table_written_as_c_is_the_table_in_memory(library, tmp_path):
    (tmp_path / "dump.c").write_text(
        '#include <stdio.h>\n#include "studeval.h"\nextern const studeval_table betting_table;\n'
        "int main(void) { return !fwrite(&betting_table, sizeof betting_table, 1, stdout); }\n"
    )
    rules = Rules(10**12, 10**13, game="stud", opener_tie="suit", burns=True, rake_percent=4.1)
    program = built_with_table(library, rules, 8, "dump.c", tmp_path)
    assert subprocess.check_output(program) == BettingTable(rules, 8).packed


@needs_cc
@pytest.mark.skipif(sys.platform != "linux", reason="reads ELF symbols")
def test_the_library_has_one_prefix_no_mutable_state_and_under_a_megabyte_of_tables(library):
    symbols = [line.split() for line in output("nm", "-P", library).splitlines()]
    assert {name[:9] for name, kind, *_ in symbols if kind in "TR"} == {"studeval_"}
    assert not [name for name, kind, *_ in symbols if kind in "bBdDC"]
    outside = {name for name, kind, *_ in symbols if kind == "U" and not name.startswith("_")}
    assert outside <= {"memcpy", "memset"}
    assert 600_000 < sum(int(symbol[3], 16) for symbol in symbols if symbol[1] == "R") < 2**20


@needs_cc
@pytest.mark.skipif(sys.platform != "linux", reason="replaces a weak symbol")
def test_the_vector_kernel_leaves_the_portable_one_no_row(tmp_path):
    """Both give the same scores, so a spy takes the portable kernel's place."""
    spy = ROOT / "tests" / "c" / "spy.c"
    (tmp_path / "weak.h").write_text("#pragma weak studeval_batch_portable\n")
    output("cc", "-O1", "-include", "weak.h", "-c", INCLUDE / "studeval.c", cwd=tmp_path)
    output("cc", f"-I{ROOT / 'csrc'}", spy, "studeval.o", "-o", "spy", cwd=tmp_path)
    done = 0 if kernels() == ("portable",) else 5000
    assert output(tmp_path / "spy").split() == [str(done)] * 3


def test_the_header_gives_the_version():
    major, minor, patch = (int(part) for part in __version__.split("."))
    header = (INCLUDE / "studeval.h").read_text("utf-8")
    assert f'#define STUDEVAL_VERSION "{__version__}"\n' in header
    assert f"#define STUDEVAL_VERSION_NUMBER {major * 10000 + minor * 100 + patch}\n" in header


def test_importing_loads_nothing_heavy():
    script = (
        "import sys, studeval as s; s.evaluate('As2s3s4s5s'); s.Hand(s.Rules(), [9, 9]);"
        "s.equity(['As2s3s4s5s', 'KsKd9c9d2h']); print(*sys.modules)"
    )
    loaded = set(output(sys.executable, "-I", "-c", script).split())
    assert "_cffi_backend" in loaded
    assert not loaded & {"numpy", "rich", "tomli_w", "matplotlib", "numba", "pettingzoo"}


def test_an_unbuilt_checkout_says_what_to_run(tmp_path):
    unbuilt = shutil.ignore_patterns("*.so", "*.pyd", "include")
    shutil.copytree(INCLUDE.parent, tmp_path / "studeval", ignore=unbuilt)
    command = [sys.executable, "-S", "-c", "import studeval"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "pip install -e ." in result.stderr
