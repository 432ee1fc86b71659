"""`studeval replay`, on files as they come and as a way to review them."""

import json
import re
import shlex
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from studeval import Action, Hand, Rules, equity, history
from studeval.cli import charts
from studeval.history import write_phh
from support import call_down, json_lines
from support.histories import CASH, FIXTURES, FORMS, edited

FILE = FIXTURES / "cash.txt"


@pytest.mark.parametrize(
    "case", json.loads((FORMS / "expected.json").read_text()), ids=lambda case: case["file"]
)
def test_forms(run, case):
    def results(hands):
        return [(hand["net"] and [*map(Decimal, hand["net"])], hand["agrees"]) for hand in hands]

    options = case.get("options", ())
    out = run("replay", FORMS / case["file"], "--json", *options, status=case["status"])
    assert results(json_lines(out)) == results(case["hands"])
    for told, hand in zip(json_lines(out), case["hands"], strict=True):
        for street, shares in hand.get("equity", {}).items():
            assert told["equity"][street] == pytest.approx(shares)


def test_equity_is_in_chips_with_side_pots(run):
    (row,) = json_lines(run("replay", FILE, "--equity", "--json", "--hand", 501))
    # Bo is all-in with the only low: half of the main pot of 3.15. Ann has the rest of 4.15.
    assert row["chips"]["7"] == pytest.approx([2.575, 1.575, 0], abs=0.006)
    assert row["equity"]["7"] == pytest.approx([2.575 / 4.15, 1.575 / 4.15, 0], abs=0.002)
    assert [sum(chips) for chips in row["chips"].values()] == pytest.approx(
        [0.15, 3.15, *[4.15] * 3]
    )
    assert "hindsight" in run("replay", FILE, "--equity")


def test_each_street_s_command_gives_that_street_s_answer(run, tmp_path):
    # Seat 3 folds with chips in both pots.
    hand = Hand(
        Rules(game="stud"), [11, 200, 200, 200], 1, ["AsAdAc", "KhKd2c", "3h4h9d", "7s8s5d"]
    )
    while hand.street < 5:
        is_due = hand.actor == 3 and hand.street == 4 and hand.to_call
        may_raise = max(hand.bets) < (20 if hand.street == 3 else 10) and hand.raise_to
        hand.act(Action.FOLD if is_due else Action.BET_RAISE if may_raise else Action.CHECK_CALL)
    write_phh(hand, tmp_path / "a.phh")
    rows = json_lines(run("replay", FILE, tmp_path, "--equity", "--json"))
    assert "--folded 21" in rows[-1]["commands"]["5"]
    for row in rows:
        for street, command in row["commands"].items():
            (answer,) = json_lines(run(*shlex.split(command)[1:], "--json"))
            takes = [player.get("chips") or player["equity"] for player in answer["players"]]
            shares = [take / sum(takes) for take in takes]
            told = [share for share in row["equity"][street] if share is not None]
            assert shares == pytest.approx(told, abs=0.01)


def test_players_and_hands_select(run):
    def ids(*options):
        return [row["id"] for row in json_lines(run("replay", FILE, "--json", *options))]

    assert ids("--player", "Bo [b]") == ["501"]
    assert ids("--hand", "#503") == ["503"]
    assert ids("--hand", 501, "--hand", 503, "--player", "Юра") == ["501", "503"]
    run("replay", FILE, "--player", "Bo", status=2)
    assert "none has player 'Bo'" in run.errors


def test_summary_gives_big_bets_per_100_by_game_and_stakes(run):
    (row,) = json_lines(run("replay", FILE, "--summary", "--json", "--player", "Ann"))
    parts = [[p[key] for key in ("game", "stakes", "big_bets_per_100")] for p in row["by_stakes"]]
    assert parts == [["razz", "0.50/1.00", 30], ["stud8", "0.50/1.00", 185]]
    assert "big bets" not in run("replay", FILE, "--summary")  # there are only a few hands


def test_summary_fits_100_columns_and_gives_a_rate_from_100_hands(run, tmp_path):
    text = (FORMS / "tournament-with-a-currency.phh").read_text("utf-8")
    text = edited(text, "Autumn Stud Championship", "A very long name " * 9).replace(
        "Marlo", "M" * 90
    )
    for number in range(100):
        (tmp_path / f"{number}.phh").write_text(f"hand = {number}\n{text}", "utf-8")
    summary = run("replay", tmp_path, "--summary")
    assert max(map(len, summary.splitlines())) <= 100
    assert "big bets/100" in summary


def test_plot_draws_a_player_s_winnings_in_order_of_time(run, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(edited(CASH, "20:03:00", "19:00:00"), "utf-8")
    run("replay", tmp_path, "--plot", tmp_path / "a.png", status=2)
    assert "--player" in run.errors
    run("replay", tmp_path, "--plot", tmp_path / "a.png", "--player", "Юра")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    figures = []
    monkeypatch.setattr(charts, "_save", lambda figure, path: figures.append(figure))
    run("replay", tmp_path, "--plot", tmp_path / "a.png", "--player", "Ann")
    assert figures[0].axes[0].lines[0].get_ydata() == pytest.approx([0, 0.30, 2.15])
    assert list(figures[0].axes[0].lines[0].get_xdata()) == [0, 1, 2]


def test_each_event_is_totalled_apart_from_cash(run, tmp_path):
    text = (FORMS / "tournament-with-a-currency.phh").read_text("utf-8")
    for name, event in [("a", 'event = "A"'), ("b", 'event = "B"'), ("c", "")]:
        (tmp_path / f"{name}.phh").write_text(
            edited(text, 'event = "Autumn Stud Championship"', event)
        )
    rows = json_lines(run("replay", tmp_path, "--summary", "--json", "--player", "Marlo"))
    assert {row["currency"]: row["net"] for row in rows} == dict.fromkeys(
        ["chips of A", "chips of B", "USD"], "3000"
    )


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("char", ["\ufffe", "\uffff", "\x01", "<&"])
def test_any_name_gives_an_svg_that_is_xml(run, tmp_path, char):
    (tmp_path / "a.txt").write_text(edited(CASH, "Ann", f"A{char}n"), "utf-8")
    run("replay", tmp_path, "--player", f"A{char}n", "--plot", tmp_path / "a.svg")
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")


def test_equity_reads_every_hand_that_replay_prints(run):
    printed = re.findall(r"  (\(.. ..\) .*)", run("replay", FILE))
    assert {len(cards.split()) for cards in printed} == {3, 4, 5, 6, 7}
    for cards in printed:
        (answer,) = json_lines(run("equity", cards, "x", "--samples", 9, "--json"))
        read = re.sub("[()]", "", answer["players"][0]["reading"])
        assert read == re.sub("[()]", "", cards).replace("??", "x")


def test_a_review_as_a_player_uses_only_what_they_could_see_then(run, tmp_path):
    found = []
    for rival in "KhKd9c4h5h6h7h", "4d5d9c4h5h6h8d":
        hand = Hand(Rules(), [500, 500], cards=["As2s3d7c8cJdQd", rival], players=["Ann", "Bo"])
        hand.act(Action.BRING_IN)
        hand.act(Action.BET_RAISE)
        truth = equity(hand.view(0), seed=1).players[0].equity
        history.write_phh(call_down(hand), path := tmp_path / "hand.phh")
        found += [json_lines(run("replay", str(path), "--as", "Ann", "--json"))[0]["decisions"]]
    assert found[0] == found[1]
    call = {"street": 3, "verb": "call", "to_call": "8", "break_even": 8 / 22}
    assert found[0][1].pop("equity_by_betting") < truth - 0.03
    assert found[0][1] == call | {"equity": pytest.approx(truth, abs=0.01)}
    before_the_showdown = run("replay", str(path), "--as", "Ann").split("Showdown")[0]
    assert re.search(r"Ann calls 8  \(\d\d% equity, .*; a call needs 36%\)", before_the_showdown)
    assert "4d" not in before_the_showdown
    run("replay", str(path), "--as", "Cy", status=2)
    assert "none has player 'Cy'" in run.errors
    history.write_phh(Hand(Rules(), [9, 9], 1).view(0), path)
    assert "stops here" in run("replay", str(path), "--as", "p2")


def test_razz_has_one_row_for_each_next_rank(run):
    out = run("equity", "As2s3d4c", "5h6d9cKc", "--game", "razz", "--by-next-card")
    rows = re.findall(r"(?m)^ ?([2-9TJQKA]) +([\d.]+) *$", out)
    assert "".join(rank for rank, _ in rows) == "A23456789TJQK" * 2
