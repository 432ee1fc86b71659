"""PHH as its specification allows it, and as other programs write it."""

import random
import tomllib
from fractions import Fraction

import pokerkit
import pytest
import tomli

from studeval import Hand, Rules
from studeval.history import write_phh
from support import call_down, peer
from support.histories import RAZZ, edited, nets, razz, replay_all, replay_text

NETS = ["-3", "-16", "19"]


def inline(number):
    fields = tomllib.loads(razz(number)).items()
    return "{" + ", ".join(f"{name} = {value!r}" for name, value in fields) + "}"


def dotted(number):
    return "".join(f"{number}.{k} = {v!r}\n" for k, v in tomllib.loads(razz(number)).items())


@pytest.mark.parametrize(
    "more",
    [
        "notes = '''\n[2]\nvariant = 'NT'\n'''",
        'notes = """\n[2]\n\\""" [\n"""',
        "grid = [\n[2]\n]",
        "grid = [\n[[2]],\n['a']\n]",
        "grid = [\n[2] # the last\n# [3]\n\n, 'a']",
        f'quoted = """\n[7]\n{razz(7)}[8]\n{razz(8)}""""',
        "note = '[' # [ ''' {",
        "note = \"\\\" [ '''\"",
        "a.b.c = {d = [{e = 1}]}",
        "'strange key' = 1979-05-27T07:32:00Z",
        "[1.source]\nsite = 'x'\n[[1.edits]]\nby = 'y'\n[[1.edits]]\nby = 'z'",
        "[about]\nsite = 'x'\nactions = 3",
    ],
    ids=lambda more: more[:30],
)
def test_any_valid_toml_is_split_rightly(tmp_path, more):
    text = f"[1]\n{razz(1)}{more}\n[3]\n{razz(3)}"
    tomllib.loads(text)
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert ([(r.id, nets(r, hand)) for r, hand in good], errors) == ([("1", NETS), ("3", NETS)], [])


@pytest.mark.parametrize("unclosed", ["x = '''", 'x = """', "x = [", "x = [\n[2]", "x = {"])
@pytest.mark.parametrize("later", ["", "y = '''\na\n'''", 'y = """\na\n"""', "y = [\n[2]\n]"])
def test_what_one_hand_leaves_unclosed_swallows_no_other(tmp_path, unclosed, later):
    text = f"[1]\n{razz(1)}{unclosed}\n[3]\n{razz(3)}[4]\n{razz(4)}{later}\n[5]\n{razz(5)}"
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert ([record.id for record, _ in good], bool(errors)) == (["3", "4", "5"], True)


@pytest.mark.parametrize(
    ("whole", "damaged"),
    [
        (f"[1]\n{razz(1)}x = '''\n[a]\n'''\n", f"[2]\n]\n{razz(2)}"),
        (f"[1]\n{razz(1)}x = [\n[9]\n]\n", f"[2]\n,\n{razz(2)}"),
        (f"[day]\ncolumns = [\n'variant',\n]\n[day.1]\n{razz(1)}", "[day.2]\nvariant =\n"),
        (f"[1]\n{razz(1)}x = '''\n[a]\ny = '''\n", f"[2]\n{razz(2)}z = '''\n"),
        (razz(1), "[2]\nvariant = 'FR'\nantes = [1,\n"),
    ],
    ids=range(5),
)
def test_a_damaged_hand_spoils_no_earlier_one(tmp_path, whole, damaged):
    good, errors = replay_text(tmp_path, whole + damaged, "a.phhs")
    assert ([record.id for record, _ in good], len(errors)) == (["1"], 1)


def test_a_field_s_name_in_an_array_is_not_that_field(tmp_path):
    text = f"{razz(1)}[_about]\ncolumns = [\n'variant',\n'antes',\n'actions',\n]\n"
    ((record, _),), _ = replay_text(tmp_path, text, "a.phh")
    assert record.details["_about"] == {"columns": ("variant", "antes", "actions")}


@pytest.mark.parametrize("name", ["variant", "unknown"])
def test_dotted_keys_in_inline_tables_count_as_nesting(tmp_path, name):
    deep = ("{" + "a." * 30 + "a = ") * 60 + "1" + "}" * 60
    good, (error,) = replay_text(tmp_path, f"[1]\n{name} = {deep}\n[2]\n{razz(2)}", "a.phhs")
    assert ([record.id for record, _ in good], "nested" in str(error)) == (["2"], True)


@pytest.fixture
def parsed(monkeypatch):
    """The length of each text that the TOML parser is given."""
    lengths, loads = [], tomli.loads

    def spy(text, **options):
        lengths.append(len(text))
        return loads(text, **options)

    monkeypatch.setattr(tomli, "loads", spy)
    return lengths


@pytest.mark.parametrize("piece", ['[a]\n# """\nb = """\n', "[a]\n,\n"])
def test_pieces_that_never_close_are_parsed_a_few_times_each(tmp_path, parsed, piece):
    _, errors = replay_text(tmp_path, piece * 300, "a.phhs")
    assert (len(errors), sum(parsed) < 10 * len(piece * 300)) == (300, True)


@pytest.mark.parametrize(
    "text",
    [
        f"1 = {inline(1)}\n2 = {inline(2)}\n",
        dotted(1) + dotted(2),
        f"[[hands]]\n{razz(1)}[[hands]]\n{razz(2)}",
        f"title = 'Tuesday'\n[ '1' ]\n{razz(1)}  [\"a]b\"]\n{razz(2)}",
    ],
    ids=range(4),
)
def test_any_way_of_writing_a_table_is_a_hand(tmp_path, text):
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert ([(r.id, nets(r, hand)) for r, hand in good], errors) == ([("1", NETS), ("2", NETS)], [])


@pytest.mark.parametrize("shown", ["??????", "????7h", "4c??7h"])
def test_a_show_with_unknown_cards_shows_nothing(tmp_path, shown):
    last = "  'd dh p3 Jd',\n"
    shows = f"  'p2 sm -',\n  'p3 sm {shown}8c2dQd??',\n"
    text = edited(RAZZ, "  'p2 sm As2s3d',\n  'p3 sm -',\n", "", last, last + shows)
    ((record, hand),), _ = replay_text(tmp_path, text, "a.phh")
    assert nets(record, hand) == ["-3", "19", "-16"]
    write_phh(hand, tmp_path / "b.phh")
    assert replay_all(tmp_path / "b.phh")[0][0][1].payoffs == hand.payoffs


def test_a_show_that_is_only_implied_counts_as_one_that_is_written(tmp_path):
    """Seat 1's cards are all known, and seat 2 shows too few to be compared with them."""
    hidden = "p3 4c6c7h", "p3 ????7h", "p3 Jd", "p3 ??"
    for changes in hidden, (*hidden, "  'p2 sm As2s3d',\n", ""):
        _, (error,) = replay_text(tmp_path, edited(RAZZ, *changes), "a.phh")
        assert "does not give the cards that decide" in error.cause


def test_where_nobody_shows_nobody_is_paid(tmp_path):
    last, shows = "  'd dh p3 Jd',\n", "'p2 sm ????3dKdKc9h??', 'p3 sm ????7h8c2dQd??'"
    changes = "  'p2 sm As2s3d',\n  'p3 sm -',\n", "", last, last + shows, "finishing_", "_"
    ((_, hand),), _ = replay_text(tmp_path, edited(RAZZ, *changes), "a.phh")
    assert (hand.payoffs, hand.showdown) == (None, ())


def test_what_floats_leave_of_nothing_is_nothing(tmp_path):
    text = edited(RAZZ, "finishing_stacks = [97, 84, 35]", "winnings = [1.1e-16, 0, 35]")
    ((record, hand),), _ = replay_text(tmp_path, text, "a.phh")
    assert (nets(record, hand), record.is_certain(hand)) == (NETS, True)


def test_finishing_stacks_may_describe_an_unfinished_hand(tmp_path):
    text = RAZZ[: RAZZ.index("  'p1 f'")] + "]\nfinishing_stacks = [97, 97, 5]\n"
    ((record, hand),), errors = replay_text(tmp_path, text, "a.phh")
    assert (hand.actor, record.agrees_with(hand), errors) == (0, None, [])


@pytest.mark.parametrize(
    "spelt", ["1.0", "1.000", "1e0", "10e-1", "1.0000000000000002", "1.00000000000000022204"]
)
def test_how_a_number_is_spelt_changes_no_chip(tmp_path, spelt):
    ((record, hand),), _ = replay_text(tmp_path, edited(RAZZ, "[1, 1,", f"[{spelt}, 1,"), "a.phh")
    assert (record.places, nets(record, hand), record.is_certain(hand)) == (0, NETS, True)


@pytest.mark.filterwarnings("ignore")
def test_pokerkit_s_floats_are_paid_as_it_pays_them(tmp_path):
    rng, written = random.Random(1), []
    random.seed(1)  # PokerKit shuffles with the shared generator
    game = pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter(
        tuple(pokerkit.Automation), True, 0.02, 0.05, 0.1, 0.2
    )
    for _ in range(60):
        state = game(50.0, rng.randint(2, 6))
        while state.status:
            peer.act(state, rng.choice(peer.legal_actions(state)))
        written.append(
            pokerkit.HandHistory.from_game_state(game, state, finishing_stacks=state.stacks)
        )
    text = pokerkit.HandHistory.dumps_all(written)
    assert "0.30000000000000004" in text
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert errors == []
    for (record, hand), theirs in zip(good, written, strict=True):
        assert record.agrees_with(hand)
        for chips, stack in zip(hand.payoffs, theirs.finishing_stacks, strict=True):
            assert abs(Fraction(record.money(chips)) - Fraction(stack - 50)) < 1e-6


def test_an_unknown_name_is_written_empty(tmp_path):
    ((record, hand),), _ = replay_text(tmp_path, edited(RAZZ, "'Bo'", "''"), "a.phh")
    write_phh(hand, tmp_path / "b.phh")
    assert tomllib.loads((tmp_path / "b.phh").read_text())["players"] == ["Ann", "", "Cy"]
    assert record.players == ("Ann", "p2", "Cy")
    write_phh(call_down(Hand(Rules(), [100, 100], seed=1)), tmp_path / "c.phh")
    assert not any(tomllib.loads((tmp_path / "c.phh").read_text()).get("players", ()))


def test_commentary_stays_where_it_was(tmp_path):
    changes = (
        "'',",
        "'# cards in the air',",
        "'p1 f'",
        "'p1 f # too # soon'",
        "p2 9h",
        "p2 9h #ouch",
    )
    ((_, hand),), _ = replay_text(tmp_path, edited(RAZZ, *changes), "a.phh")
    for name in ("b.phh", "c.phh"):
        write_phh(hand, tmp_path / name)
        ((_, hand),), _ = replay_all(tmp_path / name)
    actions = tomllib.loads((tmp_path / "c.phh").read_text())["actions"]
    assert [action for action in actions if "#" in action] == [
        "d dh p3 4c6c7h # short of chips",
        "# cards in the air",
        "p1 f # too # soon",
        "d dh p2 9h #ouch",
    ]
    assert actions[actions.index("# cards in the air") + 1] == "p1 pb"


def test_a_hand_that_is_cut_off_says_where_it_ends(tmp_path):
    whole = f"[1]\n{razz(1)}"
    good, (error,) = replay_text(tmp_path, f"{whole}[2]\nantes = [\n1,\n\n", "a.phhs")
    start = whole.count("\n") + 1
    assert (len(good), error.line) == (1, start)
    assert f"line {start + 2}: it is cut off" in error.cause


@pytest.mark.parametrize("quotes", ["'''", '"""'])
@pytest.mark.parametrize(
    "later", ["Q\n[a]\nQ", "Q\n[a]\n[b]\ntext\nQ", "[Q\n[a]\nQ]", "Q\n[a]\nz = Q"]
)
def test_an_unclosed_string_does_not_take_a_later_one_s_opening_quotes(tmp_path, quotes, later):
    later = later.replace("Q", quotes)
    text = f"[1]\n{razz(1)}x = {quotes}\n[3]\n{razz(3)}[4]\n{razz(4)}y = {later}\n[5]\n{razz(5)}"
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert [record.id for record, _ in good] == ["3", "4", "5"]
    assert [error.line for error in errors] == [1]


def test_strings_that_could_be_read_two_ways_are_parsed_a_few_times_each(tmp_path, parsed):
    text = "[a]\nx = \"\"\" '''\n[b]\n''' \"\"\"\n" * 300 + f"[1]\n{razz(1)}"
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert (len(good), errors, sum(parsed) < 10 * len(text)) == (1, [], True)


def test_closing_quotes_that_look_like_opening_ones_still_close_valid_toml(tmp_path):
    note = "x = '''\n[a]\ny = '''\n"
    text = "".join(f"[{number}]\n{razz(number)}{note}" for number in (1, 3, 5))
    tomllib.loads(text)
    good, errors = replay_text(tmp_path, text, "a.phhs")
    assert ([record.id for record, _ in good], errors) == (["1", "3", "5"], [])


@pytest.mark.parametrize(("first", "at"), [("1", 2), ("day.a", 2), ("1", 0)])
def test_a_field_that_is_apart_from_its_hand_is_refused_by_name(tmp_path, first, at):
    tables = [f"[{first}]\n{razz(1)}", f"[2]\n{razz(2)}", "[about._tool]\nx = 1\n"]
    tables.insert(at, f"[{first}._notes]\nmood = 'good'\n")
    good, (error,) = replay_text(tmp_path, "".join(tables), "a.phhs")
    assert (len(good), f"'{first}._notes'" in error.cause) == (2, True)


def test_a_writer_s_own_table_may_name_a_variant(tmp_path):
    source = "[_source]\nvariant = 'HORSE'\n"
    for text in f"{source}[1]\n{razz(1)}", f"[1]\n{razz(1)}{source}", razz(1) + source:
        good, errors = replay_text(tmp_path, text, "a.phhs")
        assert (len(good), errors) == (1, [])
