import re
import tracemalloc
from collections import Counter
from itertools import combinations

import pytest

from studeval import EquityError, Hand, Range, RangeError, Rules, equity, format_cards, parse_cards
from studeval.cards import RANKS
from studeval.games import GameRow
from studeval.ranges.card_sets import ANY, cards_in
from studeval.ranges.holdings import expand
from studeval.ranges.notation import parse_range
from studeval.ranges.patterns import parse_dead
from support import GAMES, ROOT

LOW = "A2345678"
# Every third-street holding as (down, down, door), by name.
NAMES = [format_cards(card) for card in range(52)]
HOLDINGS = [(a, b, c) for a, b in combinations(NAMES, 2) for c in NAMES if c not in (a, b)]


def ranks(*cards):
    return "".join(card[0] for card in cards)


def within(allowed, *cards):
    return set(ranks(*cards)) <= set(allowed)


@pytest.mark.parametrize(
    ("text", "weigh"),
    [
        ("(As2s)3d", lambda a, b, c: (a, b, c) == ("2s", "As", "3d")),
        ("a♠ 10S 3D", lambda a, b, c: (a, b, c) == ("Ts", "As", "3d")),
        ("KK9", lambda a, b, c: ranks(a, b, c) == "KK9"),
        ("(K h)9c", lambda a, b, c: c == "9c" and "Kh" in (a[0] + b[1], b[0] + a[1])),
        ("(A*)??", lambda a, b, c: "A" in ranks(a, b)),
        ("(LL)8h", lambda a, b, c: within(LOW, a, b) and c == "8h"),
        ("($W $W)Nh", lambda a, b, c: within(LOW[:5], a, b) and within("9TJQK", c) and "h" in c),
        ("([A-3][3-2,A])[9-A]", lambda a, b, c: within("A23", a, b) and within("9TJQKA", c)),
        ("(AA)[2, 4,6-7,10]s", lambda a, b, c: ranks(a, b) == "AA" and c in "2s4s6s7sTs"),
        ("(LL)L:nopair", lambda *h: within(LOW, *h) and len(set(ranks(*h))) == 3),
        ("(LL)x:pair", lambda *h: within(LOW, *h[:2]) and len(set(ranks(*h))) < 3),
        ("(xx)8:suited", lambda a, b, c: c[0] == "8" and a[1] == b[1] == c[1]),
        ("(LL)8h!(A2)x", lambda a, b, c: within(LOW, a, b) and c == "8h" and ranks(a, b) != "2A"),
        (
            "(LL)8h:nopair!(Ax)x@0.5",
            lambda a, b, c: 0.5 * (within("234567", a, b) and a[0] != b[0] and c == "8h"),
        ),
        (
            "(Ax)9c@10, (Kx)9c@2, (KK)9c@0,",
            lambda a, b, c: (c == "9c")
            * (
                0 if ranks(a, b) == "KK" else 2 if "K" in ranks(a, b) else 10 * ("A" in ranks(a, b))
            ),
        ),
    ],
)
def test_a_range_is_the_set_of_holdings_that_it_describes(text, weigh):
    expected = Counter((frozenset(parse_cards(h)), weigh(*h)) for h in HOLDINGS if weigh(*h))
    terms = parse_range(text, "stud8")
    _, sets, weights = expand(terms, range(3), ANY)
    found = zip(sets.tolist(), weights.tolist(), strict=True)
    assert Counter((frozenset(cards_in(cards)), weight) for cards, weight in found) == expected
    assert parse_range(", ".join(map(str, terms)), "razz") == terms


@pytest.mark.parametrize("rank", "23456789TJQK")
@pytest.mark.parametrize("game", GAMES)
def test_every_span_with_an_ace(game, rank):
    at = "A23456789TJQK".index(rank)
    low, high = "A23456789TJQK"[: at + 1], "A23456789TJQKA"[at:]
    #                     razz, stud8, stud
    table = {
        (f"[A-{rank}]", True): (low, low, low),
        (f"[{rank}-A]", True): (low, None, high),
        (f"[A-{rank}]", False): (low, None, high),
        (f"[{rank}-A]", False): (None, high, high),
    }

    def read(span):
        (term,) = parse_range(f"xx{span}", game)
        return {NAMES[card][0] for card in cards_in(term.pattern[2])}

    for span in (f"[A-{rank}]", f"[{rank}-A]"):
        if meant := table[span, rank in LOW][{"razz": 0, "stud": 2}.get(game, 1)]:
            assert read(span) == set(meant)
            assert parse_dead(span, game) == parse_range(f"xx{span}", game)[0].pattern[2:]
        else:
            with pytest.raises(RangeError, match="is unclear") as refusal:
                read(span)
            spellings = re.findall(r"(\[\S+\]) for the ace", str(refusal.value))
            assert [read(spelling) for spelling in spellings] == [set(low), set(high)]


def test_a_razz_player_s_ace_to_nine():
    result = equity(["([A-9][A-9])4c", "(xx)7d"], game="razz", seed=1)
    assert result.players[0].equity == pytest.approx(0.6045, abs=0.002)


def test_holdings_are_counted_after_the_named_and_dead_cards():
    players = equity(["As2s3d", "(KK)9c", "(LL)8h", "(xx)Qd", "*"], "Kd 4c", samples=1).players
    assert [p.holdings for p in players] == [1, 3, 27 * 26 // 2, 44 * 43 // 2, 44 * 43 // 2 * 42]
    assert players[2].reading == "([A-8] [A-8]) 8h"


def test_large_terms_that_overlap_count_once_at_the_last_weight():
    _, _, weights = expand(parse_range("(LL)LL8@2, (LL)LL8c@3, (LL)LL8d@0", "stud8"), range(5), ANY)
    each_eight = 31 * 30 // 2 * 29 * 28
    assert Counter(weights.tolist()) == {2: 2 * each_eight, 3: each_eight}


@pytest.mark.parametrize("text", ["LLLL[2-7],LLLL2", "LLLL2,LLLL[2-7]@0", "xxxxxxx:nopair"])
def test_a_range_that_is_too_large_is_refused_before_it_is_held(text):
    tracemalloc.start()
    with pytest.raises(RangeError, match="too large"):
        equity([text, "x"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 350e6


def test_dead_cards_are_a_list_however_it_is_typed():
    for dead in ("4c, 5d, K", "[4c 5d] k", "[4c, 5d, K]", "4♣5♦K", [8, "5d", "K"]):
        assert parse_dead(dead, "stud8") == parse_dead("4c 5d K", "stud8")
    assert parse_dead("[A-8] x [A,2-8]", "stud8") == parse_dead("L ?? L", "stud8")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("(JJ)9c, (4Z)9c", r"term 2, '\(4Z\)9c': cannot read 'z'"),
        ("As, 2s, 3d", "separate cards with spaces"),
        ("(As,2s)3d", "separate cards with spaces"),
        ("[As 2s] 3d", "separate cards with spaces"),
        ("[A K]9c4d", "separate cards with spaces"),
        ("(As2s3d", "parentheses"),
        ("(As)2s3d", "parentheses"),
        ("AsKs", "3 to 7 cards, not 2"),
        ("xxxxxxxx", "not 8"),
        ("AsAs3d", "duplicate card As"),
        ("JJ9, JJ98", "term 2, 'JJ98': it has 4 cards"),
        ("LL8:rainbow", "'rainbow'"),
        ("LL8!AA88", "4 follow"),
        ("LL8@-1", "weight"),
        ("LL8@nan", "weight"),
        ("LL8@2:pair", "weight comes last"),
        ("LL8@0", "empty"),
        ("AA8:nopair", "empty"),
        ("xxx:JJ+!xxx:trips+", "cannot have a condition$"),
        pytest.param("xx" + ":low x" * 50_000, "at most 7 cards", id="conditions"),
        pytest.param("AA8," * 300_000, "1,000,000 characters", id="long"),
    ],
)
def test_a_bad_range_points_at_the_term(text, words):
    with pytest.raises(RangeError, match=f"^seat 1.*{words}"):
        equity(["x", text])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("A♠ 2♦ / 3♣", "(As2d)3c"),
        ("KK/9", "(KK)9"),
        ("xx/7d", "(xx)7d"),
        ("As 2s | 3d", "(As2s)3d"),
        ("LL/8h:nopair 4c !AA/8h4c@2, (KK)/9 9", "(LL)8h:nopair 4c!(AA)8h4c@2, (KK)99"),
        ("(JJ+)9", "{JJ, QQ, KK, AA}9"),
        ("1010+/9c 4h:no4flush@2", "{TT, JJ, QQ, KK, AA}9c4h:no4flush@2"),
        ("(TT-QQ)5", "{TT, JJ, QQ}5"),
        ("AA - QQ / 5", "{QQ, KK, AA}5"),
        ("(22-AA)5c", "(xx):pair 5c"),
        ("Ah 2d / 5c 7s Kd 9h / 3c", "(Ah2d)5c7sKd9h3c"),
        ("xx | 4d 6h 8s Qc | x:low", "(xx)4d6h8sQc x:low"),
        ("{AA, KK} 4d 6h 8s Qc / L !AA/4d6h8sQc/2", "{AA, KK}4d6h8sQcL!(AA)4d6h8sQc2"),
        ("Ax 7c", "(Ax)7c"),
        ("xx 7d 4c", "(xx)7d4c"),
        ("Kx / 9c 4h", "(Kx)9c4h"),
        ("( Kx ) 9c xx", "(Kx)9c x x"),
        ("KK9s", "(KK)9s"),
        ("A23♠", "(A2)3s"),
        ("(KK)9 45s", "(KK)9 4 5s"),
        ("Kx:nopair 9c 4h", "(Kx):nopair 9c4h"),
        ("(AA) Kx", "(AA)K x"),
        ("(xx)7d xx", "(xx)7d x x"),
        ("(AA-22)5c", "(22+)5c"),
        ("A2 3s", "(A2)3s"),
        ("KK9@2, AA9, KK9, KK9@2", "AA9, KK9@2"),
        ("Kx9c4h", "(Kx)9c4h"),
        ("A x 2 x 3 x", "(Ax)2x3x"),
        ("hK9c", "(hK)9c"),
    ],
)
def test_other_spellings_of_a_range(typed, meant):
    def weighted(text):
        given = Range(text)
        return dict(zip(map(bytes, given.holdings()), given.weights(), strict=True))

    assert weighted(typed) == weighted(meant)


def test_the_known_answers_of_typed_forms():
    assert equity(["(TT-QQ)5", "x"], samples=1).players[0].holdings == 3 * 6 * 4
    razz = equity(["Ah 2d / 5c 7s Kd 9h / 3c", "xx / 4d 6h 8s Qc / x"], game="razz")
    assert razz.players[0].equity == pytest.approx(0.98987, abs=5e-6)


@pytest.mark.parametrize("condition", ["low", "4low", "nolow", "no3low"])
def test_a_low_has_the_qualifier_of_the_game_s_row(monkeypatch, condition):
    def read(suffix, game):
        return parse_range(f"xxxxx:{condition}{suffix}", game)

    assert read("", "razz") == read("", "stud8")
    monkeypatch.setattr(GameRow, "highest_low_rank", RANKS.index("9"))
    assert read("", "stud8") == read("9", "stud8") != read("8", "stud8")
    assert read("", "razz") != read("9", "razz")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        *((text, "rank comes first") for text in ("♠A ♠2 ♠3", "H4 H5 H6", "♠A♠2♠3", "(h4 h5) 6")),
        *((text, "ambiguous") for text in ("Ax2x3x", "Ax 2x 3x", "As 2x 3d", "KK9, As2s3x")),
        *((text, "x is a whole card") for text in ("(Ax 2x) 3x", "(xx xx) 7d", "Ax 2x / 3x")),
        ("{$L$L$L}", "write (LL)L:nopair"),
        ("{$W$W}8", "write (LL)L:nopair"),
        *((text, "x is a whole card") for text in ("Kx Kh 9c", "Xx Xx 7c", "xx xx 7c", "Xx Kh 9c")),
        *(
            (text, "x is a whole card")
            for text in (
                "Kh Kx / 9c",
                "(As 2s) Kx",
                "KK9!Kx Kh 9c",
                "Lx Lx 8h",
                "K* Kh 9c",
                "Kh Kd xx",
                "LxLxLx",
            )
        ),
        *(
            (text, "directly after")
            for text in ("A ♠ 2 ♠ 3 ♦", "A♠ 10 ♦ 3♣", "A s 2 s 3 d", "L ♠ L ♠ 3♦")
        ),
        *((text, "(A2)3s for a spade, or A23:suited") for text in ("A23s", "a23s 4d:nopair@2")),
        ("(AKs)9c", "(A Ks) for a spade, or (AK):suited"),
        ("KK9, LLLs", "LLL:suited"),
        ("(AA-55)9", "(55+)"),
        ("xxx!(TT-QQ)x", "@0"),
        ("As 2s 3d / 4c", "only the first two cards"),
        ("As 2s / 3d / 4c", "only the first two cards"),
        ("(QQ)7c:25%", "@0.25"),
        ("(QQ)7c@100%", "@1"),
        ("A-2-3", "(A2)3"),
        ("As - 2d - 3c", "(A2)3"),
        ("(JJ)9c:0.5", "@0.5"),
        ("(JJ)9c:10", "@10"),
    ],
)
def test_a_habit_that_would_be_misread_is_refused_with_advice(typed, advice):
    with pytest.raises(RangeError, match=re.escape(advice)):
        equity([typed, "x"])


def test_dead_cards_with_the_suit_first_and_too_many_dead_kings():
    with pytest.raises(RangeError, match="rank comes first"):
        equity(["As2s3d", "x"], dead="♠K, ♦4")
    for dead in "A ♠ 2 ♠ 3 ♦", "[ K ♦ ]", "K d, Q h", "Kx Qx", "4c,Xx", "9cKx", "L*":
        with pytest.raises(RangeError, match=r"directly after|whole card"):
            equity(["7s8s9d", "x"], dead=dead)
    with pytest.raises(EquityError, match=r"^the dead K \(3 of them\) can never"):
        equity(["KsKh3d", "x"], dead="K K K")


def test_the_manual_s_ready_made_ranges_fit_a_view():
    if not (page := ROOT / "docs" / "equity.md").exists():
        pytest.skip("the manual is not here")
    rows = re.findall(r"(?m)^\| (stud8|razz) \| .* \| `(.*)` \|$", page.read_text("utf-8"))
    assert len(rows) == 9
    for game, text in rows:
        view = Hand(Rules(game=game), [9, 9], cards=["9c9dKc", "2s3s4s"]).view(0)
        assert 0 < equity(view, ranges={1: text}, samples=100).players[1].holdings < 1128
