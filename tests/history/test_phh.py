import random
import re
import tomllib
import warnings
from decimal import Decimal
from fractions import Fraction

import pytest
from pokerkit import HandHistory

from studeval import Action, Hand, HistoryError, Rules, format_cards
from studeval.history import read, write_phh
from support import call_down, choose, dealt_in, peer, play_out, random_hand
from support.histories import FIXTURES, RAZZ, edited, nets, razz, replay_all, replay_text


def replay_one(folder, text):
    (pair,), errors = replay_text(folder, text, "hand.phh")
    assert errors == []
    return pair


@pytest.mark.parametrize(
    "change",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "  \r\n\r\n").rstrip(),
        lambda text: "Tuesday's big hand\n\n" + text,
        lambda text: text + "[_notes]\nmood = 'good'\n",
        lambda text: text.replace("p3 sm -", "p3 sm 7h6c4c"),
    ],
)
def test_unknown_up_cards_a_trimmed_raise_and_an_early_show(tmp_path, change):
    record, hand = replay_one(tmp_path, change(RAZZ))
    assert (record.id, record.players, hand.payoffs) == ("7", ("Ann", "Bo", "Cy"), (-3, -16, 19))
    assert record.agrees_with(hand)
    assert format_cards(hand.cards[0]) == "??????"
    assert hand.view(1).resample(1).payoffs == hand.payoffs


@pytest.mark.parametrize(
    ("changes", "expected", "agrees"),
    [
        (("p2 9h", "p2 4h"), ["-3", "19", "-16"], False),
        (("finishing_stacks", "_was"), ["-3", "-16", "19"], None),
        (("84, 35]", "84, 33]"), ["-3", "-16", "17"], True),  # what is missing is rake
        (("84, 35]", "84, 31]"), ["-3", "-16", "15"], True),  # up to a tenth of 35, rounded up
        (("84, 35]", "84, 30]"), ["-3", "-16", "19"], False),  # and no more
        (("finishing_stacks = [97, 84, 35]", "winnings = [0, 0, 34]"), ["-3", "-16", "18"], True),
        (("[100, 100,", "[inf, inf,", "[97, 84,", "[inf, inf,"), ["-3", "-16", "19"], True),
        (
            (
                "[1, 1, 1]",
                "[1.10, 1.10, 1.10]",
                "16]",
                "16.10]",
                "[97, 84, 35]",
                "[96.9, 83.9, 35.3]",
            ),
            ["-3.1", "-16.1", "19.2"],
            True,
        ),
    ],
)
def test_results_and_amounts(tmp_path, changes, expected, agrees):
    record, hand = replay_one(tmp_path, edited(RAZZ, *changes))
    assert (nets(record, hand), record.agrees_with(hand)) == (expected, agrees)
    write_phh(hand, tmp_path / "again.phh")
    ((again, hand),), _ = replay_all(tmp_path / "again.phh")
    assert (nets(again, hand), again.stacks) == (expected, record.stacks)
    assert again.agrees_with(hand) is agrees
    assert format_cards(hand.cards[0]) == "??????"


@pytest.mark.parametrize(
    "heads",
    [("", "[2]", "[3]"), ("[_1]", "[_2]", "[3] # see ._4"), ("[s.1]", "[s.2]", '["s" . 3] # last')],
)
def test_no_way_of_heading_hands_loses_one(tmp_path, heads):
    good, errors = replay_text(
        tmp_path, "".join(f"{head}\n{razz(n)}" for n, head in enumerate(heads)), "a.phhs"
    )
    assert (len(good), errors) == (3, [])


def test_other_writers_fields_survive_conversion(tmp_path):
    record, hand = replay_one(tmp_path, RAZZ + "event = 'Tuesday'\n[_notes]\nmood = 'good'\n")
    _, other = replay_one(tmp_path, razz(8) + "event = 'Tuesday'\n[_notes]\nmood = 'good'\n")
    write_phh([hand, other], tmp_path / "a.phhs")
    details = [again.details for again, _ in replay_all(tmp_path / "a.phhs")[0]]
    assert details == [record.details] * 2 == [{"event": "Tuesday", "_notes": {"mood": "good"}}] * 2


@pytest.mark.parametrize("field", ["_rake = 0.5", "_pots = 'two'", "_max_raises = 1"])
def test_another_program_s_field_is_neither_read_as_ours_nor_overwritten(tmp_path, field):
    record, hand = replay_one(tmp_path, f"{RAZZ}{field}\n")
    write_phh(hand, tmp_path / "again.phh")
    ((again, twin),), _ = replay_all(tmp_path / "again.phh")
    assert (
        tomllib.loads(field).items() <= tomllib.loads((tmp_path / "again.phh").read_text()).items()
    )
    assert (again.details, again.rake, twin.payoffs) == (record.details, None, (-3, -16, 19))


@pytest.mark.parametrize(
    ("changes", "assumed"), [(("84, 35]", "84, 32]"), 3), (("finishing_stacks", "_was"), 0)]
)
def test_a_rake_that_is_not_known_is_not_stored(tmp_path, changes, assumed):
    record, hand = replay_one(tmp_path, edited(RAZZ, *changes))
    write_phh(hand, tmp_path / "again.phh")
    ((again, twin),), _ = replay_all(tmp_path / "again.phh")
    assert (record.assumed_rake(hand), again.assumed_rake(twin)) == (assumed, assumed)
    assert "_rake" not in tomllib.loads((tmp_path / "again.phh").read_text())


def test_a_resample_of_a_record_keeps_its_order_of_play_and_its_rake(tmp_path):
    _, hand = replay_one(tmp_path, edited(RAZZ, "84, 35]", "84, 33]"))
    _, dealt = replay_one(tmp_path, RAZZ[: RAZZ.index("  'p2 cc'")] + "]")
    for seed in range(20):
        assert hand.view(1).resample(seed).settlement == hand.settlement
        assert dealt.view(1).resample(seed).moves == dealt.moves


def test_a_short_bring_in_written_as_a_bet_and_a_check_with_nobody_to_bet_into(tmp_path):
    changes = "[100, 100, 16]", "[2, 100, 16]", "p1 pb", "p1 cbr 1", "  'p1 f',\n", ""
    text = edited(RAZZ, *changes, "finishing_stacks", "_was")
    _, hand = replay_one(tmp_path, text[: text.index("  'p2 sm")] + "'p2 cc']")
    assert hand.put_in == (2, 21, 16)


def test_an_unknown_card_never_decides_a_pot(tmp_path):
    _, hand = replay_one(tmp_path, edited(RAZZ, "p2 5s", "p2 ??", "finishing_stacks", "_was"))
    assert (hand.is_over, hand.actor, hand.payoffs) == (False, None, None)


@pytest.mark.parametrize(
    ("changes", "line", "words"),
    [
        (("[1, 1, 1]", "[0, 3, 0]"), 1, "unequal antes"),
        (("[1, 1, 1]", "[20, 20, 20]"), 1, "ante_trimming_status"),
        (("[1, 1, 1]", "[1, 1]"), 1, "antes has 2 values for 3 players"),
        (("bring_in = 2\n", ""), 1, "bring_in is missing"),
        (("bring_in = 2", "bring_in = '2'"), 1, "bring_in cannot be"),
        (("bring_in = 2", "bring_in = 10"), 1, "bring_in 10 must be below"),
        (("bring_in = 2", "bring_in = 1e999999999"), 1, "bring_in must be a number"),
        (("bring_in = 2", "bring_in = 1e-999999999"), 1, "decimal places"),
        (("big_bet = 20", "big_bet == 20"), 5, "not valid TOML"),
        (("hand = 7", 'author = """x'), 1, "not valid TOML"),
        (("hand = 7", "x = " + "[" * 5000), 29, "nested more than 100 deep"),
        (("hand = 7", "x = " + "{a = " * 5000), 29, "nested more than 100 deep"),
        (("hand = 7", "a." * 10_000 + "a = 1"), 29, "more than 32 dots"),
        (("hand = 7", "x = {" + '"a".' * 10_000 + "a = 1}"), 29, "more than 32 dots"),
        (("hand = 7", "x = " + "9" * 100_000), 29, "more than 200 characters"),
        (("hand = 7", "x = 0x" + "f" * 100_000), 29, "more than 200 characters"),
        (("cbr 15", "cbr " + "9" * 100_000), 16, "must be a number"),
        (("hand = 7", "x = '" + "a" * 3_000_000 + "'"), 29, "at most 1,000,000 characters"),
        (("'FR'", "'razz'"), 1, "unknown variant"),
        (("p1 f", "p4 f"), 15, "p1 to p3"),
        (("p1 f", "p1 sd"), 15, "not an action of stud"),
        (("p1 f", "p2 f"), 15, "turn of 'Ann'"),
        (("cbr 15", "cbr 14"), 16, "makes it 14"),
        (("cbr 15", "cbr many"), 16, "must be a number"),
        (("p3 Jd", "p3 As"), 1, "duplicate card As"),
        (("p3 Jd", "p3 JdJh"), 27, "at most 7"),
        (("p3 Jd", "p3 Jd', 'd dh p1 Th"), 1, "'Ann' gets 4 cards"),
        (("  'd dh p3 Jd',\n", ""), 1, "it has a result, but"),
        (("hand = 7", "_studeval_format = 2"), 1, "later studeval"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_damage_is_placed_and_the_other_hands_are_read(tmp_path, changes, line, words):
    _, (error,) = replay_text(tmp_path, edited(RAZZ, *changes), "hand.phh")
    assert (error.line, words in error.cause) == (line, True), error
    many = f"[1]\n{RAZZ}[2]\n{edited(RAZZ, *changes)}[3]\nvariant = 'NT'\n[4]\n{razz(9)}"
    good, (error,) = replay_text(tmp_path, many, "hands.phhs")
    assert (len(good), words in error.cause) == (2, True)


@pytest.mark.parametrize("number", ["1e-999999999", "1e999999999", "0e999999999", "-1e-999999999"])
def test_no_field_lets_an_enormous_exponent_into_the_arithmetic(tmp_path, number):
    hand = call_down(Hand(Rules(rake_percent=5, rake_cap=3), [99, 99], 1))
    write_phh(hand, tmp_path / "ours.phh")
    text, refused = (tmp_path / "ours.phh").read_text(), set()
    for found in re.finditer(r"(?m)^(\w+) = (?:\[\s*)?([0-9]+)", text):
        changed = text[: found.start(2)] + number + text[found.end(2) :]
        if replay_text(tmp_path, changed, "a.phh")[1]:
            refused.add(found[1])
    assert refused >= {"bring_in", "_max_raises"}
    assert ("_rake_cap" in refused) == (number != "0e999999999")


def test_random_hands_come_back_whole(tmp_path):
    rng = random.Random(1)
    hands = [play_out(random_hand(rng), rng) for _ in range(1200)]
    for _ in range(300):
        hands.append(hand := random_hand(rng))
        while not hand.is_over and rng.random() < 0.9:
            hand.act(choose(hand, rng))
    for percent in (Decimal("2.5"), Fraction(10, 3)):
        hands.append(play_out(Hand(Rules(rake_percent=percent), [99, 99], rng), rng))
    write_phh(hands, tmp_path / "all.phhs")
    good, errors = replay_all(tmp_path / "all.phhs")
    assert errors == []
    for hand, (record, again) in zip(hands, good, strict=True):
        if 0 not in hand.starting_stacks:
            assert (again.view(0), again.events) == (hand.view(0), hand.events)
        assert again.cards == dealt_in(hand, hand.cards)
        assert again.payoffs == (hand.payoffs and dealt_in(hand, hand.payoffs))
        assert record.agrees_with(again) is (True if hand.is_over else None)


def test_format_1_files_still_open():
    good, errors = replay_all(FIXTURES / "format-1.phhs")
    assert (errors, [record.agrees_with(hand) for record, hand in good]) == ([], [True] * 3)
    assert good[2][0].rules == Rules.preset("home", max_raises=None, rake_percent=4.5, rake_cap=3)


@pytest.mark.parametrize("game", peer.GAMES)
def test_pokerkit_loads_what_we_write(tmp_path, game):
    rng = random.Random(2)
    rules = Rules(16800, 33600, 1680, 3360, game, open_pair="nobody")
    hands = [play_out(Hand(rules, [10**7] * rng.randint(2, 6), rng), rng) for _ in range(40)]
    # All-in early, heads-up and level, where PokerKit has no side pot to get wrong.
    hands += [play_out(Hand(rules, [18_480] * 2, rng), rng) for _ in range(15)]
    write_phh(hands, tmp_path / "ours.phhs")
    with (tmp_path / "ours.phhs").open("rb") as file, warnings.catch_warnings(action="ignore"):
        finals = [list(theirs)[-1] for theirs in HandHistory.load_all(file)]
    assert [(state.status, tuple(state.stacks)) for state in finals] == [
        (False, hand.stacks) for hand in hands
    ]


@pytest.mark.parametrize("game", peer.GAMES)
def test_we_load_what_pokerkit_writes(tmp_path, game):
    rng = random.Random(3)
    random.seed(3)  # PokerKit shuffles with the global generator
    table = peer.game(Rules(16800, 33600, 1680, 3360, game))
    written = []
    for number in range(40):
        state = table(10**7, rng.randint(2, 6))
        while state.status:
            peer.act(state, rng.choice([*peer.legal_actions(state), peer.legal_actions(state)[-1]]))
        fields = {"finishing_stacks": state.stacks, "event": "it's\n[9]\nlate"}
        written.append(HandHistory.from_game_state(table, state, bool(number % 2), **fields))
    good, errors = replay_text(tmp_path, HandHistory.dumps_all(written), "theirs.phhs")
    assert (errors, [record.agrees_with(hand) for record, hand in good]) == ([], [True] * 40)


def test_names_stay_text(tmp_path):
    names = ("O'Neil \"\"\" '''", "a\n[2]\nvariant = 'NT'", "\x1b[31m\\", "李\u2028 # x")
    hand = play_out(Hand(Rules(), [99] * 4, 1, players=names), random.Random(1))
    write_phh([hand, hand], tmp_path / "names.phhs")
    assert [record.players for record, _ in replay_all(tmp_path / "names.phhs")[0]] == [names] * 2
    assert tomllib.loads((tmp_path / "names.phhs").read_text("utf-8"))["2"]["players"] == [*names]


def raise_war(raises):
    hand = Hand(Rules(max_raises=None), [10**9] * 2, 1)
    for _ in range(raises):
        hand.act(Action.BET_RAISE)
    return hand


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: raise_war(50_000), "1,000,000 characters"),
        (lambda: Hand(Rules(), [10**30, 9]), "starting_stacks"),
        (lambda: Hand(Rules(), [10**80, 9]), "starting_stacks"),
        (lambda: call_down(Hand(Rules(), [10**30 - 1] * 2, 1, ["AsAdAhAcKs"])), "finishing_stacks"),
        (lambda: Hand(Rules(rake_cap=10**5000), [9, 9]), "digits"),
        (lambda: Hand(Rules(rake_percent=Fraction(1, 10**50)), [9, 9]), "rake_percent"),
        (lambda: Hand(Rules(), [9, 9], players=["a", "\ud800"]), "surrogates"),
    ],
)
def test_what_could_not_be_read_is_not_written(tmp_path, make, words):
    with pytest.raises(HistoryError, match=f"hand 2 cannot be stored: .*{words}"):
        write_phh([raise_war(500), make()], tmp_path / "a.phhs")
    assert not list(tmp_path.iterdir())


def test_records_are_not_written_without_a_replay(tmp_path):
    for records in read(FIXTURES / "cash.txt"), next(read(FIXTURES / "cash.txt")):
        with pytest.raises(TypeError, match=r"replay\(\)"):
            write_phh(records, tmp_path / "a.phhs")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    hand = Hand(Rules(), [99, 99], 1)

    def interrupted():
        yield hand
        raise KeyboardInterrupt

    for name, hands, error in [
        ("old.phhs", interrupted(), KeyboardInterrupt),
        ("old.phhs", [hand, "hand"], TypeError),
        ("old.phhs", [], HistoryError),
        ("old.phh", [hand, hand], HistoryError),
        ("old.txt", hand, HistoryError),
    ]:
        (tmp_path / name).write_text("precious")
        with pytest.raises(error):
            write_phh(hands, tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"] * 3
