import re
import tomllib
from datetime import time

import pytest

from studeval import HistoryError, format_cards, history
from support.histories import CASH, FIXTURES, edited, nets, replay_all, replay_text

NETS = [["1.85", "0.44", "-2.55"], ["0.30", "-0.30"]]
RAZZ_HAND = CASH[CASH.index("PokerStars Hand #503") :]


def assert_clean(folder, text):
    good, errors = replay_text(folder, text)
    assert errors == []
    assert [nets(*pair) for pair in good] == NETS
    assert all(record.agrees_with(hand) for record, hand in good)
    return [record for record, _ in good]


def test_a_file_of_mixed_games():
    reader = history.read(FIXTURES / "cash.txt")
    first, second = reader
    assert (first.id, first.game, first.players) == ("501", "stud8", ("Ann", "Bo [b]", "Юра"))
    assert (second.id, second.game, reader.skipped) == ("503", "razz", 1)
    assert [pot.rake for pot in first.replay().settlement.pots] == [16, 10]
    assert format_cards(first.cards[2]) == "Qh6dQsJs8c3c4s"
    assert format_cards(second.replay().cards[1]) == "????Kh"


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: "\ufeff" + text.replace("\nPokerStars", "\n\ufeffPokerStars"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \t\n\n"),
        lambda text: "Sunday's hands\n\n" + text.rstrip(),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("$", "€"),
        lambda text: text.replace("$", "£"),
        lambda text: text.replace("$", "₹").replace("USD", "INR"),
        lambda text: text.replace("$", "R$").replace(" USD", ""),
        lambda text: text.replace("$", "").replace(" USD", " CAD"),
        lambda text: re.sub(r"\$([\d.]*\d)", lambda m: m[1].replace(".", ",") + " €", text),
        lambda text: text.replace("$0.50/$1.00", "$0.5 / $1"),
        lambda text: text.replace("$", "Rs.").replace(" USD", ""),
        lambda text: text.replace("$", "CHF "),
        lambda text: text.replace("$0.50/$1.00", "$0.50 USD  /  $1"),
        lambda text: text.replace("$10 in", "$1,00,000 in").replace("$7.25", "$1.080,50"),
        lambda text: text.replace("posts the ante", "antes"),
        lambda text: text.replace("PokerStars Hand #502", "Full Tilt Poker Game #502"),
        lambda text: text.replace("Hand #", "Game #"),
        lambda text: text.replace("Hand #", "Zoom Hand #"),
        lambda text: text.replace("brings in for", "brings-in low"),
        lambda text: text.replace("raises $0.25 to", "completes it to"),
        lambda text: text.replace("posts the ante", "posts ante"),
        lambda text: text.replace(": folds\n", ": folds (timed out)\n"),
        lambda text: edited(text, "Uncalled bet ($0.25) returned to Ann\n", ""),
        lambda text: edited(text, "Uncalled bet ($0.25) returned to Ann\n", "", "$0.60", "$0.85"),
        lambda text: text.replace("Watcher joins", "x" * 3_000_000),
        lambda text: text.replace("\n\n\n\n", "\n" + "x" * 3_000_000 + "\n"),
        lambda text: text.replace("\n\n\n\n", ""),
        lambda text: text.replace("in chips)", "in chips, $2 bounty)"),
        lambda text: text.replace('Ann: folds"', '\x1b[2J\u2028Ann: folds\x0b"'),
        lambda text: text.replace('Ann: folds"', 'PokerStars Hand #9: Razz Limit (1/2)"'),
    ],
)
def test_files_as_people_have_them(tmp_path, change):
    assert_clean(tmp_path, change(CASH))


@pytest.mark.parametrize(
    "name",
    [
        *(
            "Ann: folds",
            "Ann collected",
            "Dealt to Ann",
            "Seat 1: Ann",
            "Ann [Kc]",
            "Table 'x' 8-max",
        ),
        *('x said, "', "*** RIVER ***", "PokerStars Hand #1", "(5 in chips)", "山田 太郎", "a\\b"),
    ],
)
def test_a_name_is_never_an_action(tmp_path, name):
    assert assert_clean(tmp_path, CASH.replace("Юра", name))[0].players[2] == name


def test_tournament_and_play_money_chips_are_whole(tmp_path):
    text = re.sub(r"\$([\d.]+\d|\d)", lambda m: f"{round(float(m[1]) * 10_000):,}", RAZZ_HAND)
    ((record, hand),), _ = replay_text(tmp_path, text)
    assert (record.places, nets(record, hand)) == (0, ["3000", "-3000"])


def test_a_short_bring_in_is_read_from_what_the_caller_owes(tmp_path):
    text = CASH[: CASH.index("Юра: raises")] + "Юра: calls $0.25\n"
    text = edited(text, "($1.05", "($0.15", "for $0.25", "for $0.10 and is all-in")
    ((record, hand),), _ = replay_text(tmp_path, text)
    assert (record.rules.bring_in, hand.actor, hand.to_call) == (25, 0, 25)


@pytest.mark.parametrize(
    "changes",
    [
        ("[Ad 2d 3h 4h 7d Td Qc] (", "[Kh 2d 3h 4h 7d Td Qc] ("),
        ("collected $2.90", "collected $2.91"),
        ("Rake $0.26", "Rake $0.27"),
    ],
)
def test_a_changed_card_or_payout_disagrees(tmp_path, changes):
    ((record, hand), _), _ = replay_text(tmp_path, edited(CASH, *changes))
    assert record.agrees_with(hand) is False


@pytest.mark.parametrize(
    "changes",
    [
        ("mucked [Qh 6d Qs Js 8c 3c 4s]", "mucked [Qh Qd Qs Js 8c 3c Jc]"),  # a full house
        ("mucked [Qh 6d Qs Js 8c 3c 4s]", "mucked"),
        ("shows [Kc Kd 9c 9d 2c 5s Jh]", "shows [Kc Kd]"),
    ],
)
def test_a_mucked_hand_loses_and_a_winner_may_show_part(tmp_path, changes):
    assert_clean(tmp_path, edited(CASH, *changes))


def test_a_hand_cut_off_at_any_line_loads_as_far_as_it_goes(tmp_path):
    lines = CASH.splitlines()
    pots = []
    for end in range(9, 49):
        ((record, hand),), errors = replay_text(tmp_path, "\n".join(lines[:end]))
        assert (errors, record.agrees_with(hand)) == ([], None)
        assert hand.is_over == (end >= 47)  # once the last hand is shown
        pots.append(hand.pot)
    assert pots == sorted(pots)
    assert (pots[0], pots[-1]) == (15, 615)


@pytest.mark.parametrize(
    ("changes", "line", "words"),
    [
        (("Юра [Qs]\n", "Юра [of]\n"), 13, "'of' is not a card"),
        (("Юра [Qs]\n", "Юра Qs\n"), 13, "cannot read"),
        (("mucked [Qh", "mucked [Kc"), 1, "duplicate card Kc"),
        (("shows [Ad 2d 3h", "shows [Ad 2d 5h"), 47, "is shown, but"),
        (
            ("Ann: bets $0.50", "Ann: bets $0.75"),
            24,
            "0.75, but the rules allow only 0.50",
        ),
        (("Ann: bets $0.50", "Ann: bets lots"), 24, "cannot read"),
        (("Ann: bets $0.50", "Al: bets $0.50"), 24, "'Al' is not in the list"),
        (("Ann: bets $0.50", ""), 25, "it is the turn of 'Ann'"),
        (("*** 5th STREET ***", "*** 6th STREET ***"), 26, "out of order"),
        (("Bo [b]: posts the ante $0.05", "Bo [b]: posts the ante $0.04"), 1, "unequal antes"),
        (("PokerStars Hand #501", "PokerStbrs Hand #501"), 10, "no header"),
        (("Stud Hi/Lo", "Stud Hı/Lo"), 1, "no header"),
        (("Stud Hi/Lo", "Stxd Hi/Lo"), 1, "no header"),
        (("Юра: calls $1\n", "\n"), 1, "it has a result, but"),
        (("Watcher", ("x" * 900 + "\n") * 2000), 1, "at most 1,000,000 characters"),
    ],
)
def test_damage_is_placed_and_the_other_hands_are_read(tmp_path, changes, line, words):
    good, (error,) = replay_text(tmp_path, edited(CASH, *changes))
    assert [nets(*pair) for pair in good] == NETS[1:]
    assert str(error).startswith(f"{tmp_path / 'hands.txt'}, line {line}: ")
    assert words in str(error)


def test_a_hand_cut_off_at_its_summary_keeps_the_result_that_it_has(tmp_path):
    ((record, hand),), _ = replay_text(tmp_path, CASH[: CASH.index("Bo [b] collected")])
    assert record.agrees_with(hand) is None
    ((record, hand),), _ = replay_text(tmp_path, RAZZ_HAND[: RAZZ_HAND.index("*** SUMMARY")])
    assert record.agrees_with(hand)
    ((record, hand),), _ = replay_text(tmp_path, CASH[: CASH.index("*** SUMMARY")])
    assert (record.assumed_rake(hand), record.agrees_with(hand)) == (26, True)


@pytest.mark.parametrize(
    "rest",
    [RAZZ_HAND[30:], RAZZ_HAND[RAZZ_HAND.index("Seat 1") :], RAZZ_HAND[:30], RAZZ_HAND[:120]],
)
def test_a_hand_with_no_head_or_no_body_is_reported_and_spares_the_one_before(tmp_path, rest):
    good, (error,) = replay_text(tmp_path, CASH.replace(RAZZ_HAND, rest))
    assert ([nets(*pair) for pair in good], error.line > 70) == (NETS[:1], True)


def test_without_a_handler_damage_is_raised_after_the_good_hands(tmp_path):
    (tmp_path / "a.txt").write_bytes(CASH.encode().replace(b"Watcher", b"\xe9"))
    reader = history.read(tmp_path)
    assert next(reader).id == "503"
    with pytest.raises(HistoryError, match=r"line 31: hand 501: the text is not UTF-8.*--encoding"):
        next(reader)


def test_a_header_glued_to_any_cut_spares_its_own_hand(tmp_path):
    first = CASH[: CASH.index("\n\n")]
    for cut in range(1, len(first), 7):
        good, errors = replay_text(tmp_path, first[:cut] + RAZZ_HAND)
        assert (good[-1][0].id, nets(*good[-1])) == ("503", NETS[1]), cut
        assert len(errors) <= 1
        assert all(record.agrees_with(hand) is not False for record, hand in good)


@pytest.mark.parametrize("words", ["Hand cancelled", "Hand was cancelled", "Hand canceled"])
@pytest.mark.parametrize("before", ["Ann: posts", "*** 3rd", "Ann: raises"])
def test_a_cancelled_hand_is_counted_and_not_damaged(tmp_path, words, before):
    cancelled = f"{RAZZ_HAND[: RAZZ_HAND.index(before)]}{words}\n*** SUMMARY ***\n"
    (tmp_path / "a.txt").write_text(cancelled.replace("#503", "#500") + CASH, "utf-8")
    reader = history.read(tmp_path)
    assert ([record.id for record in reader], reader.cancelled) == (["501", "503"], 1)


def test_conversion_keeps_the_time_and_the_tournament(tmp_path):
    text = re.sub(r"\$([\d.]+\d|\d)", lambda m: f"{round(float(m[1]) * 100)}", RAZZ_HAND)
    header = "Tournament #77, $5+$0.50 USD HORSE (Razz Limit) - Level XIV (50/100)"
    ((_, hand),), _ = replay_text(tmp_path, edited(text, "HORSE (Razz Limit, 50/100 USD)", header))
    history.write_phh(hand, tmp_path / "a.phh")
    fields = tomllib.loads((tmp_path / "a.phh").read_text("utf-8"))
    kept = [fields[name] for name in ("event", "level", "day", "time", "time_zone_abbreviation")]
    assert kept == ["Tournament #77", 14, 1, time(20, 3), "ET"]
    assert "currency" not in fields
    assert nets(*replay_all(tmp_path / "a.phh")[0][0]) == ["30", "-30"]


@pytest.mark.parametrize(
    ("stack", "chips"), [("1,00,000", 100_000_00), ("1.080,5", 1080_50), ("12,345.67", 12345_67)]
)
def test_digits_are_grouped_as_each_country_groups_them(tmp_path, stack, chips):
    ((record, _),), _ = replay_text(tmp_path, edited(RAZZ_HAND, "11.60", stack))
    assert record.stacks[0] == chips


def test_a_seat_that_cannot_be_read_is_the_cause(tmp_path):
    _, (error,) = replay_text(tmp_path, edited(RAZZ_HAND, "11.60", "1.160"))
    assert (error.line, "cannot read 'Seat 1" in error.cause) == (3, True)


def test_a_rake_that_is_only_assumed_comes_from_the_same_pots_after_conversion(tmp_path):
    ((_, hand),), _ = replay_text(tmp_path, CASH[: CASH.index("*** SUMMARY")])
    history.write_phh(hand, tmp_path / "a.phh")
    ((again, twin),), _ = replay_all(tmp_path / "a.phh")
    assert (nets(again, twin), again.assumed_rake(twin)) == (NETS[0], 26)
