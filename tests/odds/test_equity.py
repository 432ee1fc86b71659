import dataclasses
import random
import signal
import subprocess
import sys
import time
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import comb, prod
from operator import getitem
from statistics import fmean, pstdev

import pytest

from studeval import (
    CATEGORIES,
    Action,
    CardError,
    EquityError,
    Hand,
    RangeError,
    Rules,
    RulesError,
    TableError,
    equity,
    evaluate,
    format_cards,
    parse_cards,
    settle,
)
from studeval.sim import call_bot
from support import GAMES, cases, reference

CATEGORY_OF = {
    n: CATEGORIES[reference.high_strength(*key)[0]] for key, n in reference.HIGHS.items()
}
TOP_OF = {
    n: "pair low"
    if len(set(five)) < 5
    else f"{'.A23456789TJQK'[reference.low_weakness(five)[1][0]]} low"
    for five, n in reference.LOWS.items()
}


def run_outs(deck, seats, count):
    """Every way to deal `count` cards to each seat."""
    if seats == 1:
        return [(cards,) for cards in combinations(deck, count)]
    return [
        (cards, *others)
        for cards in combinations(deck, count)
        for others in run_outs([card for card in deck if card not in cards], seats - 1, count)
    ]


def brute_force(ranges, dead_ranges, game):
    """Every deal, one at a time. A range is a list of (cards, weight)."""
    seats, written = len(ranges), len(ranges[0][0][0])
    by_scores, by_next = Counter(), Counter()
    deals = 0
    for choice in product(*ranges, *dead_ranges):
        used = [card for cards, _ in choice for card in cards]
        if len(set(used)) < len(used):
            continue
        deck, weight = sorted(set(range(52)) - set(used)), prod(weight for _, weight in choice)
        if len(deck) < seats * (7 - written):
            assert written == 6
            endings = [[(card,)] * seats for card in deck]
        else:
            endings = run_outs(deck, seats, 7 - written)
        score_by_seat = [
            {drawn: evaluate([*held, *drawn], game) for drawn in combinations(deck, 7 - written)}
            for held, _ in choice[:seats]
        ]
        for ending in endings:
            scores = tuple(map(getitem, score_by_seat, ending))
            deals += 1
            by_scores[scores] += weight
            for card in ending[0]:
                by_next[card, scores] += weight
    total = sum(by_scores.values())
    halves = {scores: reference.halves(scores) for scores in by_scores}
    by_result = Counter()
    for scores, weight in by_scores.items():
        for seat, (parts, score) in enumerate(zip(halves[scores], scores, strict=True)):
            by_result[seat, parts, score] += weight
    players = [defaultdict(float) for _ in range(seats)]
    for (seat, (high, low), score), weight in by_result.items():
        player = players[seat]
        player["high"] += high * weight / total
        player["low"] += low * weight / total
        player["makes_low"] += bool(score[1]) * weight / total
        player["wins_high"] += bool(high) * weight / total
        player["wins_low"] += bool(low) * weight / total
        player[TOP_OF.get(score[1])] += bool(score[1]) * weight / total
        player[high + low] += weight / total
        player[CATEGORY_OF.get(score[0])] += weight / total
    first_share = {scores: float(sum(parts[0])) for scores, parts in halves.items()}
    won, dealt = Counter(), Counter()
    for (card, scores), weight in by_next.items():
        won[card] += first_share[scores] * weight
        dealt[card] += weight
    return deals, players, {card: won[card] / dealt[card] for card in dealt}


def assert_matches(result, players, next_card, tolerance):
    for got, expected in zip(result.players, players, strict=True):
        figures = {"high": got.high, "low": got.low, "makes_low": got.makes_low}
        figures |= (
            {"wins_high": got.wins_high, "wins_low": got.wins_low} | got.shares | got.categories
        )
        figures |= {f"{top} low": chance for top, chance in got.lows.items()}
        assert figures == pytest.approx({key: expected[key] for key in figures}, abs=tolerance)
        assert sum(got.shares.values()) == pytest.approx(1)
        assert got.equity == pytest.approx(expected["high"] + expected["low"], abs=tolerance)
        assert got.scoop == pytest.approx(expected[1], abs=tolerance)
    assert (result.players[0].by_next_card or {}) == pytest.approx(next_card, abs=12 * tolerance)


@cases("equity")
def test_known_equities(case):
    result = equity(case["hands"], case["dead"])
    assert result.exact
    assert result.deals == case.get("deals", result.deals)
    for name in {"equity", "scoop"} & case.keys():
        assert [getattr(p, name) for p in result.players] == pytest.approx(case[name], abs=1e-11)


@pytest.mark.parametrize("with_ranges", [False, pytest.param(True, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("seats", "written", "undealt"),
    [
        (2, 3, 11),
        (2, 4, 12),
        (2, 5, 18),
        (3, 5, 9),
        (3, 6, 14),
        (5, 6, 7),
        (8, 6, 4),
        (4, 6, 3),
        (4, 7, 8),
    ],
)
@pytest.mark.parametrize("game", GAMES)
def test_random_spots_against_brute_force(game, seats, written, undealt, with_ranges):
    rng = random.Random(f"{game} {seats} {written} {with_ranges}")
    # Low cards first, so that there are lows, ties and quarters.
    deck = sorted(range(52), key=lambda card: rng.random() + 0.6 * (28 <= card < 48))
    hands = [[deck.pop(0) for _ in range(written)] for _ in range(seats)]
    stock, dead = deck[:undealt], deck[undealt:]
    ranges, dead_ranges = [[(hand, 1)] for hand in hands], [[(dead, 1)]]
    dead_text = format_cards(dead)
    if with_ranges:
        # The ranges compete for the same few cards.
        for holdings in ranges[:3]:
            rivals = rng.sample(stock[:3], 2)
            holdings += [([card, *holdings[0][0][1:]], rng.choice([1, 0.25, 3])) for card in rivals]
        if dead:
            rank = dead[-1] // 4
            dead_ranges = [[(dead[:-1], 1)], [([4 * rank + suit], 1) for suit in range(4)]]
            dead_text = f"{format_cards(dead[:-1])} {format_cards(dead[-1])[0]}"
    texts = [
        ", ".join(f"{format_cards(cards)}@{w}" for cards, w in holdings) for holdings in ranges
    ]
    deals, players, next_card = brute_force(ranges, dead_ranges, game)

    options = {"dead": dead_text, "game": game, "by_next_card": written < 7}
    exact = equity(texts, method="exact", **options)
    assert (exact.exact, exact.deals) == (True, deals)
    assert_matches(exact, players, next_card, 1e-10)
    mirrored = equity(texts, dead_text, game, "exact")  # heads-up, one seat's count gives both
    assert mirrored.deals == deals
    assert_matches(mirrored, players, {}, 1e-10)
    sampled = equity(texts, method="sample", samples=400_000, seed=1, **options)
    assert (sampled.exact, sampled.deals) == (False, 400_000)
    assert_matches(sampled, players, next_card, 0.004)


@pytest.mark.parametrize(
    ("game", "variant"), [("stud8", "stud_hi_lo"), ("stud", "stud"), ("razz", "razz")]
)
def test_named_cards_against_poker_equity(game, variant):
    poker_equity = pytest.importorskip("poker_equity")
    rng = random.Random(game)
    for seats, written in [(2, 5), (2, 6), (2, 6), (3, 6), (3, 6)]:
        deck = rng.sample(range(52), 52)
        hands = [format_cards(deck[7 * seat : 7 * seat + written]) for seat in range(seats)]
        dead = format_cards(deck[-6:])
        theirs = poker_equity.exact_from_text(variant, hands, dead=dead)["players"]
        ours = equity(hands, dead, game).players
        assert [p.equity for p in ours] == pytest.approx([p["equity"] for p in theirs], abs=1e-9)


@pytest.mark.parametrize("game", GAMES)
def test_the_kernels_split_a_pot_as_settle_does(game):
    rng = random.Random(1)
    shares = set()
    for _ in range(600):
        seats = rng.randint(2, 4)
        deck = rng.sample([*range(24), *range(48, 52)], 28)
        hands = [deck[7 * seat : 7 * seat + 7] for seat in range(seats)]
        paid = settle([1680] * seats, hands, Rules(game=game)).payouts
        expected = [{Fraction(chips, 1680 * seats): 1} for chips in paid]
        for method in ("exact", "sample"):
            result = equity(hands, game=game, method=method, samples=3)
            assert [player.shares for player in result.players] == expected
        shares.update(*expected)
    assert len(shares) >= 3


@pytest.mark.parametrize(
    ("short", "long"),
    [
        ("(xx)9c4h5hKd", "(xx)9c4h5hKd!(As2s)9c4h5hKd"),
        ("(KK)9cx5hx", "(KK)9cx5hx:pair"),
    ],
)
def test_unknown_cards_count_the_same_whether_or_not_they_are_expanded(short, long):
    quick, slow = (equity(["As2s3d7cJsQh", hand], method="exact") for hand in (short, long))
    assert (quick.deals, quick.players[1].holdings) == (slow.deals, slow.players[1].holdings)
    assert quick.players[0].shares == pytest.approx(slow.players[0].shares)


def test_a_wholly_unknown_hand_counted_exactly():
    hero, dead = parse_cards("Ac2d3h4s9cKdKh"), [*range(12, 28), *range(32, 44)]
    deck = set(range(52)) - {*hero, *dead}
    outcomes = Counter((evaluate(hero), evaluate(cards)) for cards in combinations(deck, 7))
    expected = sum(sum(reference.halves(scores)[0]) * n for scores, n in outcomes.items())
    result = equity([hero, "x"], dead, method="exact")
    assert result.players[0].equity == pytest.approx(expected / comb(len(deck), 7))
    assert result.deals == result.players[1].holdings == comb(17, 2) * 15 * 14 * 13 * 12 * 11


@pytest.mark.parametrize(
    "hands",
    [
        ["As2s3d", "KhKd9c"],
        ["(AA)9c8d7h2c@3, (KK)9c8d7h2c", "(AK)5c5d6h3c", "(AW)4c4d8h3d"],
    ],
)
def test_error_bars_cover_the_exact_answer_as_often_as_they_claim(hands):
    truth = equity(hands, method="exact").players[0].equity
    runs = [equity(hands, method="sample", samples=5000, seed=seed) for seed in range(600)]
    misses = [(run.players[0].equity - truth) / run.players[0].std_error for run in runs]
    assert abs(fmean(misses)) < 0.15
    assert 0.9 < pstdev(misses) < 1.1
    assert 0.92 < fmean(abs(miss) < 1.96 for miss in misses) < 0.98


def test_auto_samples_a_large_spot_to_half_a_thousandth():
    result = equity(["(LL)L"] * 4, seed=1)
    assert not result.exact
    for player in result.players:
        assert 0.0004 < player.std_error < 0.00055
        assert abs(player.equity - 0.25) < 4 * player.std_error


@pytest.mark.parametrize("method", ["exact", "sample"])
def test_a_seed_gives_one_result_on_any_number_of_threads(method):
    hands = ["As2s3d4c", "(KK)9c9d@0.3, (QsQd)9c9d"]
    results = [
        equity(hands, "", "stud8", method, 1_500_001, 7, threads) for threads in (1, 2, None)
    ]
    assert results[0] == results[1] == results[2]
    assert (equity(hands, "", "stud8", method, 1_500_001, 8) == results[0]) == (method == "exact")


def test_a_short_deck_brings_the_community_card():
    assert equity(["x"] * 8, samples=10).community
    assert not equity(["x"] * 7, "As K x", samples=10).community
    assert equity(["x"] * 7, "As K x x", samples=10).community
    dealt = equity(["Ac2c3c4cKdKh", "QcQdJh9s8s7s"], community="5c")
    assert (dealt.deals, dealt.players[0].scoop) == (1, 1)


@pytest.mark.parametrize("burns", [False, True])
@pytest.mark.parametrize("folded", range(4))
def test_the_community_card_comes_when_the_engine_deals_it(burns, folded):
    """Eight see sixth street, and some fold there."""
    rules, rng = Rules(game="razz", burns=burns, free_fold=True), random.Random(folded)
    hand = Hand(rules, [99] * 8, rng)
    while not hand.is_over:
        is_due = hand.street == 6 and hand.actor < folded + 2
        hand.act(Action.FOLD if is_due else call_bot(hand.view(hand.actor), rng))
    sixes = [cards[:6] for cards in hand.cards]
    result = equity(sixes[folded + 2 :], sum(sixes[: folded + 2], ()), rules=rules)
    assert result.community == (hand.community is not None) == (folded < 2 or burns)
    assert result.players[0].makes_low == 1  # it is razz


def test_seven_cards_written_are_never_short_of_a_deck():
    result = equity(["xxxxxxx"] * 7, "As Ks", rules=Rules(burns=True), samples=10)
    assert not result.community


def test_with_samples_given_auto_counts_only_if_that_is_no_more_work():
    assert not equity(["As2s3d", "KhKd9c"], samples=200).exact
    assert equity(["As2s3d", "KhKd9c"], samples=10**8).exact
    assert equity(["As2s3d7cJsQh", "KhKd9c4h5h2c"], samples=1000).exact


def test_progress_is_reported_to_the_end():
    calls = []
    equity(["x", "x"], samples=2_000_000, progress=lambda *call: calls.append(call))
    assert len(calls) > 2
    assert calls[-1] == (2_000_000, 2_000_000)


@pytest.mark.parametrize(
    ("hands", "options", "error", "words"),
    [
        (["As2s3d"], {}, TableError, "not 1"),
        (["x"] * 9, {}, TableError, "not 9"),
        ("As2s3d", {}, TypeError, "list"),
        (["As2s3d", "As4d5d"], {}, CardError, "As: in seat 0 .* seat 1"),
        (["As2s3d", "x"], {"dead": "3d"}, CardError, "3d: in seat 0 .* dead"),
        (["As2s3d", "KK94"], {}, RangeError, "has 3 but seat 1 'KK94' has 4"),
        (["x"] * 8, {"dead": "2c2d2h2s"}, EquityError, "need 53 cards"),
        (["xxxxxxx"] * 8, {}, EquityError, "need 56 cards"),
        (["AsAdAh", "(AA)9c"], {}, RangeError, r"seat 1 '\(AA\)9c': the range is empty"),
        (["AsAdAh", "Ac2c3c"], {"dead": "A"}, RangeError, "the dead A"),
        (["(AA)2c", "(KK)2d", "(AA)A"], {}, EquityError, "^seat 0 [^ ]* and seat 2 .* never"),
        (["(AA)2c3c4c5c6c", "(AA)A3d4d5d6d"], {}, EquityError, "seat 0 .* seat 1 .* never"),
        (["(LL)LLL", "x"], {}, RangeError, "seat 0 .* 2,000,000"),
        (["(xx)xxxxx:pair", "x"], {}, RangeError, "2,000,000"),
        (["As2s3d", "KhKd9c", "4c5c6c"], {"method": "exact"}, EquityError, "531,485,201,847,600"),
        (["x", "x"], {"method": "guess"}, EquityError, "guess"),
        (["x", "x"], {"game": "razz", "rules": Rules()}, RulesError, "'razz', but"),
        (["x", "x"], {"samples": 0}, EquityError, "samples"),
        (["x", "x"], {"samples": 10**13}, EquityError, "samples"),
        (["KK9", "x"], {"community": "As"}, EquityError, "6 cards"),
        (["x", "x"], {"dead": "[K, Q]"}, RangeError, "one card or several"),
        (["x", "x"], {"executor": 2}, TypeError, "Executor"),
        (["x", None], {}, TypeError, "seat 1: None is ambiguous"),
        (["xxxxxxx", "x"], {"by_next_card": True}, EquityError, "no next card"),
    ],
)
def test_refusals_name_the_cause(hands, options, error, words):
    with pytest.raises(error, match=words):
        equity(hands, **options)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "call",
    [
        "['x', 'x'], samples=10**12",
        "['As2s3d4c', 'KhKd9c8c', '5c5d6h7h'], method='exact'",
    ],
)
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_ends_a_run_that_would_take_minutes(call, threads):
    script = f"""
import signal, studeval
signal.signal(signal.SIGINT, signal.default_int_handler)
studeval.equity({call}, threads={threads}, progress=lambda *_: print(flush=True))"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-I", "-c", script], **pipes) as process:
        process.stdout.readline()
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        later, errors = process.communicate()
    assert "KeyboardInterrupt" in errors
    assert len(later) < 300  # of the thousands of pieces still to go


def test_a_result_is_plain_fields():
    player = equity(["As2s3d7c4h", "KhKd9c4d5h"]).players[0]
    fields = dataclasses.asdict(player)
    assert (fields["equity"], fields["shares"]) == (player.equity, player.shares)
    assert not [name for name in fields if name.startswith("_")]
