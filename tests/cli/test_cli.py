import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from studeval import equity, kernels
from studeval.cli import COMMANDS, charts, main
from studeval.table.rules import PRESETS
from support import GAMES, REAL_FOLDERS, REAL_HANDS, ROOT, json_lines, needs_real_hands, studeval
from support.histories import CASH, FIXTURES, RAZZ, edited, razz

QUARTERED = ["Ac2d3h4s6cKdKh", "As2c3d4h6dQdQh"]


def interruptible(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-I", "-m", "studeval", *arguments],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE) | options,
    )


def test_version_names_the_kernel():
    assert kernels()[0] in studeval("--version").stdout


def test_eval_says_who_takes_what(run):
    text = run("eval", *QUARTERED)
    assert "6c 4s 3h 2d Ac  6-4-3-2-A" in text
    assert "takes 3/4 of the pot: the high and a share of the low" in text
    rows = json_lines(run("eval", "--json", *QUARTERED))
    assert [(row["low"], row["share"]) for row in rows] == [(6174, "3/4"), (6174, "1/4")]
    assert "not one deal: duplicate card Ac" in run("eval", QUARTERED[0], QUARTERED[0])
    assert "royal flush" in run("eval", "As", "Ks", "Qs", "Js", "10s")
    assert "royal flush" in run("eval", "AsKsQsJs2c2d", "--community", "Ts")


@pytest.mark.parametrize(
    "typed",
    [
        "As 2s / 3d 4h 5c 9d / Kc",
        "As2s/3d4h5c9d/Kc",
        "[ A ♠ ] , [ 2 ♠ ] , [ 3 ♦ ] , [ 4 ❤ ] , [ 5 ♣ ]",
    ],
)
def test_eval_takes_slashes_and_treys_brackets_with_or_without_quotes(run, typed):
    for arguments in [typed], typed.split():
        (row,) = json_lines(run("eval", "--json", *arguments))
        assert (row["high_name"], row["low_name"]) == ("straight, five high", "5-4-3-2-A")


def test_eval_tells_a_missing_file_from_a_mistyped_hand():
    assert "No such file" in studeval("eval", "hands/friday").stderr
    assert "is not a card" in studeval("eval", "As 2s / 3d 4h Zc").stderr


def test_eval_reads_files_and_standard_input(run, tmp_path):
    text = f"\ufeff# Friday\r\n{QUARTERED[0].upper()} \r\n\r\n[A♠, 2c, 3d, 4h, 6d, Qd, Qh]"
    (tmp_path / "hands.txt").write_bytes(text.encode())
    expected = run("eval", *QUARTERED)
    assert run("eval", tmp_path / "hands.txt") == studeval("eval", stdin=text).stdout == expected
    lines = "\n".join([*text.splitlines(), "AsZz"])  # text mode gives the system's line ends
    assert "standard input, line 5: 'zz'" in studeval("eval", stdin=lines).stderr


@needs_real_hands
@pytest.mark.parametrize("game", GAMES)
def test_eval_scores_the_real_showdowns(game):
    shown = json.loads((REAL_HANDS / "showdowns.json").read_text())
    shown = [hand for hand in shown if hand["game"] == game]
    lines = "\n".join(hand["cards"] for hand in shown)
    rows = json_lines(studeval("eval", "--json", "--game", game, stdin=lines).stdout)
    assert [(row["high"], row["low"]) for row in rows] == [(h["high"], h["low"]) for h in shown]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_match_whose_bot_never_answers(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import time\ndef bot(*_): print(flush=True); time.sleep(999)"
    )
    with interruptible("match", "slow:bot", "call", "--processes", "2", cwd=tmp_path) as match:
        match.stderr.read(1)
        match.send_signal(signal.SIGINT)
        assert (match.communicate(timeout=100)[1].strip(), match.returncode) == (b"", 130)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_the_table_cleanly():
    with interruptible("play") as game:
        while game.stdout.read(1) not in b"[":  # up to the prompt
            pass
        time.sleep(0.5)  # Python misses a signal that comes just as it starts to wait for input
        game.send_signal(signal.SIGINT)
        assert (game.wait(timeout=60), game.stderr.read()) == (0, b"")
        assert b"You leave with" in game.stdout.read()


def test_equity_table_json_and_chart(run, tmp_path):
    hands = ["As2s3d7c4h", "($L$L)8hKd9c"]
    text = run("equity", *hands, "--dead", "5c", "--by-next-card", "--plot", tmp_path / "a.svg")
    for words in ("([A-8] [A-8]) 8h Kd 9c", " 300\n", "Exact", "by its next card"):
        assert words in text
    assert "won with the low" in (tmp_path / "a.svg").read_text("utf-8")
    (result,) = json_lines(run("equity", "x", "x", "x", "--json", "--samples", 999, "--seed", 1))
    assert (result["exact"], result["deals"]) == (False, 999)
    assert sum(player["equity"] for player in result["players"]) == pytest.approx(1)


def test_equity_says_what_each_number_is(run):
    text = run("equity", "As2s3d", "KhKd9c", "--pot", 60, "--call", 20, "--chances")
    assert re.search(r"share of the pot(.*\n){3}from the high +\S+ +49\.81\n", text)
    assert re.search(r"how often(.*\n){3}wins or ties the high +30\.92 +69\.08\n", text)
    assert text.startswith("Call: paying 20 for a pot of 60 is worth +20.15 to seat 0")
    assert "breaks even at 25.00%" in text
    assert run("equity", "As2s3d", "KhKd9c", "--pot", 10, "--call", 20).startswith("Fold")
    assert run("equity", "x", "x", "--pot", 20, "--call", 20, "--seed", 1).startswith("Too close")
    assert "how often" not in run("equity", "As2s3d", "KhKd9c")
    assert " low" not in run("equity", "As2s3d", "KhKd9c", "--game", "stud", "--chances")
    assert " high" not in run("equity", "As2s3d", "KhKd9c", "--game", "razz", "--chances")


def test_equity_takes_money_as_replay_prints_it(run):
    hands = "As2s3d", "KhKd9c"
    in_chips = json.loads(run("equity", *hands, "--pot", 90, "--call", 20, "--json"))
    for pot, call in ("0.90", "0.20"), (".9", "0.2"), ("$0.90", "$0.2"):
        in_money = json.loads(run("equity", *hands, "--pot", pot, "--call", call, "--json"))
        assert in_money["break_even"] == pytest.approx(20 / 110)
        assert in_money["call_gains"] == pytest.approx(in_chips["call_gains"] / 100)
    text = run("equity", *hands, "--pot", "1,200.00", "--call", "0.25")
    assert text.startswith("Call: paying 0.25 for a pot of 1,200.00 is worth +602.")

    hands = "As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h"
    pots = "--put-in", "0.1", "0.30,0.3", "--folded", "0.15", "--dead-chips", 1
    players = json.loads(run("equity", *hands, *pots, "--json"))["players"]
    assert [player["chips"] for player in players] == pytest.approx([0.7, 0.7 + 0.45, 0])
    assert re.search(r"mean chips.*\n.*\n0 +0.7000", run("equity", *hands, *pots))


@pytest.mark.parametrize(("game", "rows"), [("razz", 1), ("hilo-regular", 4)])
def test_next_cards_are_charted_by_suit_only_where_suits_matter(
    run, tmp_path, monkeypatch, game, rows
):
    figures = []
    monkeypatch.setattr(charts, "_save", lambda figure, path: figures.append(figure))
    hands = ["As2s3d7c8h", "KhKd9c4d5h"]
    run("equity", *hands, "--game", game, "--by-next-card", "--plot", tmp_path / "a.png")
    grid = figures[0].axes[1].images[0].get_array()
    with_a_six = equity([hands[0] + "6c", hands[1] + "x"], game=game).players[0].equity
    assert (grid.shape, grid[0, 5]) == ((rows, 13), pytest.approx(100 * with_a_six))


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_razz_keeps_the_suits_apart_only_if_a_range_makes_them_matter(run, method):
    options = "--game", "razz", "--by-next-card", "--method", method, "--seed", 1
    for rival, tables_by_rank in ("(xx)7c8c9c", 2), ("(5h6h)7c8c9c,(KhKd)7c8c9c", 0):
        text = run("equity", "As2s3d4cQc", rival, *options)
        assert len(re.findall(r"^rank +equity", text, re.MULTILINE)) == tables_by_rank


@pytest.mark.parametrize("command", ["play", "equity", "match"])
def test_the_help_says_what_each_preset_is_for_as_the_manual_does(capsys, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "1000")
    with pytest.raises(SystemExit):
        main([command, "--help"])
    text, manual = capsys.readouterr().out, (ROOT / "docs" / "table.md").read_text("utf-8")
    purposes = dict(re.findall(r'^\| `"([\w-]+)"` \| It (.*?) \|', manual, re.MULTILINE))
    assert [*purposes] == [*PRESETS]
    assert [name for name in PRESETS if f"{name} {purposes[name]}" not in text] == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["eval", "AsKsQsJsTs"],
        ["equity", "As2s3d4c5h6c", "KhKd9c9d2c2d", "--pot", "9", "--call", "2"],
        ["replay", FIXTURES / "cash.txt"],
        ["--help"],
    ],
)
def test_only_the_chosen_command_is_imported(arguments):
    script = "import atexit, sys, studeval.cli; atexit.register(lambda: print(*sys.modules))"
    command = [sys.executable, "-I", "-c", f"{script}; studeval.cli.main()", *arguments]
    modules = subprocess.check_output(command, text=True).splitlines()[-1].split()
    imported = [name for name in COMMANDS if f"studeval.cli.{name}" in modules]
    assert imported == [word for word in arguments if word in COMMANDS]
    assert "numpy" not in modules


def test_equity_in_chips_and_by_holding(run, tmp_path):
    hands = ["As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h"]
    for put_in in (["10,30,30"], [10, 30, 30]):
        (result,) = json_lines(
            run("equity", *hands, "--put-in", *put_in, "--dead-chips", 6, "--json")
        )
        assert [player["chips"] for player in result["players"]] == [18, 58, 0]
    assert re.search(r"mean chips.*\n.*\n0 +15.00", run("equity", *hands, "--put-in", 10, 30, 30))
    chart = ["(xx)7d", "LLL", "--by-holding", "--dead", "Ah", "--samples", 99_999, "--seed", 1]
    assert re.search(
        r"seat 0 holding.*\n.*\n\(77\)7 +3 ", run("equity", *chart, "--plot", tmp_path / "a.svg")
    )
    for words in ("Stud Hi/Lo, with Ah dead", "above the diagonal", "the best and the worst"):
        assert words in (tmp_path / "a.svg").read_text("utf-8")
    assert "As2s7d" in json.loads(run("equity", *chart, "--json"))["players"][0]["by_holding"]


@pytest.mark.parametrize(("game", "ranks"), [("stud8", "A23456789TJQK"), ("stud", "23456789TJQKA")])
def test_the_grid_has_a_key_and_puts_the_ace_where_it_plays(
    run, tmp_path, monkeypatch, game, ranks
):
    figures = []
    monkeypatch.setattr(charts, "_save", lambda figure, path: figures.append(figure))
    hands = ["(xx)7d5c4h", "KhKd9c4d5h", "--game", game]
    run("equity", *hands, "--by-holding", "--plot", tmp_path / "a.png")
    _, grid, key = figures[0].axes
    assert "".join(label.get_text() for label in grid.get_xticklabels()) == ranks
    assert key.get_ylabel() == "equity, %"
    ace, expected = ranks.index("A"), equity(["(AA)7d5c4h", hands[1]], game=game).players[0].equity
    assert grid.images[0].get_array()[ace, ace] == pytest.approx(100 * expected, abs=1)


def test_every_table_of_equity_fits_80_columns(run):
    options = [
        "--put-in",
        *[10**9] * 8,
        "--by-next-card",
        "--by-holding",
        "--chances",
        "--samples",
        999,
    ]
    assert max(map(len, run("equity", *["(LL)L"] * 8, *options).splitlines())) <= 80


def test_replay_tells_checks_sums_and_converts(run, tmp_path):
    text = run("replay", FIXTURES / "cash.txt", "--equity")
    for words in ("Юра completes to 0.50", "wins 1.49: the low half of the main pot"):
        assert words in text
    assert text.endswith("3 hands: 2 agree, 1 of other games skipped (Hold'em Limit).\n")
    run("replay", FIXTURES / "cash.txt", "--to-phh", tmp_path / "out.phhs")
    for source in (FIXTURES / "cash.txt", tmp_path / "out.phhs"):
        row = json_lines(run("replay", source, "--json"))[1]
        assert [row[key] for key in ("id", "game", "players", "net", "agrees")] == [
            *("503", "razz", ["Ann", "Юра"], ["0.30", "-0.30"], True)
        ]
    rows = json_lines(run("replay", tmp_path, FIXTURES / "razz.phh", "--summary", "--json"))
    assert [list(row.values())[:4] for row in rows if row["player"] == "Ann"] == [
        ["Ann", "USD", 2, "2.15"],
        ["Ann", "chips", 1, "-3"],
    ]
    run("replay", tmp_path, "--to-phh", tmp_path / "out.phhs", status=2)
    assert "overwrite" in run.errors


def test_to_phh_replaces_a_file_only_if_forced_and_only_from_good_input(run, tmp_path):
    old, torn, empty = tmp_path / "old.phhs", tmp_path / "torn.txt", tmp_path / "empty.txt"
    old.write_text("precious")
    torn.write_text(edited(CASH, "[3h]\n", "[3x]\n"), "utf-8")
    empty.touch()
    convert = ["replay", "--to-phh", old, FIXTURES / "razz.phh"]
    for more, words in [
        ([], "--force"),
        ([torn, "--force"], "not replaced"),
        ([empty, "--force"], "not replaced"),
    ]:
        run(*convert, *more, status=2)
        assert (words in run.errors, old.read_text()) == (True, "precious")
    run(*convert, "--force")
    assert "variant" in old.read_text()


def test_a_chart_that_fails_leaves_the_old_one(run, tmp_path, monkeypatch):
    def fail(figure, file, **options):
        file.write(b"half") if hasattr(file, "write") else file.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", fail)
    (tmp_path / "a.png").write_text("precious")
    run("equity", *QUARTERED, "--plot", tmp_path / "a.png", status=2)
    run("match", "call", "call", "--hands", 4, "--plot", tmp_path / "a.png", status=2)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


def test_the_summary_totals_only_what_is_certain_and_of_one_unit(run, tmp_path):
    chips = re.sub(
        r"\$([\d.]*\d)",
        lambda m: f"{round(float(m[1]) * 100)}",
        CASH[CASH.index("PokerStars Hand #503") :],
    )
    chips = edited(chips, " USD", "")
    files = {
        "cut.txt": CASH[: CASH.index("Bo [b] collected")],
        "t1.txt": edited(chips, "#503:", "#601: Tournament #1, $1+$0.10 USD"),
        "t2.txt": edited(chips, "#503:", "#602: Tournament #2, $1+$0.10 USD"),
        "good.phh": RAZZ,
        "again.phh": RAZZ,
        "mistyped.phh": edited(razz(8), "84, 35]", "84, 32]"),
        "wrong.phh": edited(razz(9), "p2 9h", "p2 4h"),
        "unnamed.phh": razz(10) + "venue = 'PokerStars'",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, "utf-8")
    run("replay", tmp_path, "--to-phh", tmp_path / ".all.phhs", status=1)
    for source in (tmp_path / ".all.phhs", tmp_path):
        rows = json_lines(run("replay", source, "--summary", "--json", status=1))
        assert [(row["currency"], row["net"]) for row in rows if row["player"] == "Ann"] == [
            *[("chips", "-3"), ("chips of Tournament #1", "30"), ("chips of Tournament #2", "30")]
        ]
        assert run.errors.splitlines()[-1] == (
            "Left out of the totals: 1 with no recorded result, 1 with rake assumed, "
            "1 from a tournament that is not named, 1 that disagree."
        )
    assert "1 repeated and read once" in run.errors


def test_rake_that_is_assumed_is_shown_as_such(run, tmp_path):
    (tmp_path / "a.phh").write_text(edited(RAZZ, "84, 35]", "84, 32]"), "utf-8")
    rows = json_lines(run("replay", tmp_path, FIXTURES / "cash.txt", "--json"))
    assert [row["assumed_rake"] for row in rows] == ["3", None, None]
    assert run("replay", tmp_path).endswith("1 hand: 1 agree only if missing chips are rake.\n")


def test_equity_follows_a_preset(run):
    spot = ["equity", *"xxxxxxx", "--dead", "As Ks", "--samples", 9, "--json"]
    assert not json.loads(run(*spot))["community"]
    assert json.loads(run(*spot, "--preset", "wsop"))["community"]


@pytest.mark.slow
@needs_real_hands
def test_replay_gives_equities_for_every_real_hand(run):
    rows = json_lines(run("replay", *REAL_FOLDERS, "--json", "--equity", status=1))
    assert len(rows) == 104
    for shares in (shares for row in rows for shares in row["equity"].values()):
        assert sum(filter(None, shares)) == pytest.approx(1)


def test_replay_exits_with_1_for_a_wrong_or_damaged_hand(run, tmp_path):
    (tmp_path / "wrong.phh").write_text(edited(RAZZ, "p2 9h", "p2 4h"), "utf-8")
    assert "Bo nets 19, recorded as -16" in run("replay", tmp_path / "wrong.phh", status=1)
    (tmp_path / "torn.txt").write_text(edited(CASH, "[3h]\n", "[3x]\n"), "utf-8")
    assert len(json_lines(run("replay", tmp_path / "torn.txt", "--json", status=1))) == 1
    assert "torn.txt, line 12: hand 501" in run.errors


@pytest.mark.parametrize("options", [[], ["--summary"]])
def test_names_are_neither_markup_nor_escape_codes(tmp_path, options):
    name = "[bold]:smile:[/x]\x1b]0;x\x07\u202e"
    (tmp_path / "a.txt").write_text(CASH.replace("Ann", name), "utf-8")
    out = studeval("replay", tmp_path, *options).stdout
    assert r"[bold]:smile:[/x]\x1b]0;x\x07\u202e" in out
    assert "\x1b" not in out


def test_match_takes_a_bot_from_the_working_folder(tmp_path):
    (tmp_path / "mine.py").write_text("def bot(view, rng):\n print('hm')\n return view.legal[-1]\n")
    options = ["match", "mine:bot", "tight", "--hands", 200, "--seed", 1, "--json", "--processes"]
    one = studeval(*options, 1, "--plot", "a.png", cwd=tmp_path)
    two = studeval(*options, 2, cwd=tmp_path)
    assert json.loads(one.stdout) == json.loads(two.stdout)
    assert json.loads(one.stdout)["players"][0]["name"] == "mine:bot"
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "required"),
        (["eval", "AsAsKdQdJd"], "duplicate card As"),
        (["eval", "AsKs"], "not 2"),
        (["eval", "missing.txt"], "missing.txt"),
        (["eval", "--game", "omaha"], "omaha"),
        (["play", "--players", "9"], "--players"),
        (["play", "--stakes", "ten"], "10/20"),
        (["play", "--stakes", "20/10"], "big_bet"),
        (["equity", "As2s3d", "KK9, QZ9"], "term 2"),
        (["equity", "x", "x", "--pot", "60"], "go together"),
        (["equity", "x", "x", "--pot", "60", "--call", "0"], "the call"),
        (["equity", "x", "x", "--pot", "0,90", "--call", "1"], "such as 20 or 0.20, not '0,90'"),
        (["equity", "x", "x", "x", "--put-in", "1,200.50", "300"], "1,200.50 is unclear"),
        (["equity", "x", "x", "--pot", "-1", "--call", "1"], "not '-1'"),
        (["equity", "x", "x", "--put-in", "1", "nan"], "not 'nan'"),
        (["equity", "x", "x", "--put-in", "1", "2", "3"], "3 seats in put_in"),
        (["equity", "x", "x", "--plot", "a.docx"], ".png"),
        (["replay", "missing\nfile"], "missing"),
        (["replay", os.devnull], "empty"),
        (["match", "tight", "nobody"], "nobody"),
        (["match", "tight", "operator:add", "--seed", "4", "--hands", "9"], "seed 4"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, arguments, words):
    assert run(*arguments, status=2) == ""
    (line,) = run.errors.splitlines()
    assert words in line


@pytest.mark.parametrize(
    ("hands", "advice"),
    [
        (["As2s3d"], "at least two hands"),
        (["As", "2s", "3d", "KhKd9c"], "in one argument"),
        (["(AK):suited", "4c5c6c"], "write x for each unknown card"),
    ],
)
def test_equity_says_how_to_write_the_hands(run, hands, advice):
    run("equity", *hands, status=2)
    assert advice in run.errors


def test_by_holding_says_when_there_is_no_range(run):
    named, ranged = (["As2s3d4c5h", hand, "--by-holding"] for hand in ("KhKd9c9d2c", "(KK)9c9d2c"))
    assert "no seat has a range" in run("equity", *named)
    assert "no seat has a range" not in run("equity", *ranged)
