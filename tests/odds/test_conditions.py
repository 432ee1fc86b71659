"""Ranges by street, against plain predicates over listed holdings."""

import random
from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest

from studeval import Range, RangeError, equity, format_cards
from studeval.ranges.conditions import CONDITIONS
from studeval.ranges.holdings import expand
from studeval.ranges.notation import parse_range
from support import cases, random_rows, reference

ORDER = "A23456789TJQKA"
KINDS = {"twopair+": 2, "trips+": 3, "straight+": 4, "flush+": 5, "fullhouse+": 6}


def best_high(cards):
    return max(
        reference.high_strength(
            [card // 4 + 2 for card in five], len(five) == 5 and len({c % 4 for c in five}) == 1
        )
        for five in combinations(cards, min(len(cards), 5))
    )


def holds(name, cards):
    if name.startswith("no"):
        return not holds(name[2:], cards)
    ranks = {ORDER[card // 4 + 1] for card in cards}
    suits = Counter(card % 4 for card in cards)
    if name in ("pair", "suited"):
        return len(ranks) < len(cards) if name == "pair" else len(suits) == 1
    if name.endswith("+"):
        kind, order = best_high(cards)
        return (
            kind >= KINDS[name]
            if name in KINDS
            else (kind, order[0]) >= (1, ORDER.index(name[0], 1) + 1)
        )
    if "low" in name:
        count, top = name.split("low")
        return len(ranks & set(ORDER[: ORDER.index(top or "8") + 1])) >= int(count or 5)
    count = int(name[0])
    return {
        "flush": max(suits.values()) >= count,
        "straight": any(set(ORDER[at : at + count]) <= ranks for at in range(15 - count)),
    }[name[1:]]


@cases("ranges")
def test_known_equities(case):
    for second in (case["hands"][1], Range(case["hands"][1])):
        result = equity([case["hands"][0], second], game=case["game"])
        assert (result.exact, result.players[1].holdings) == (True, case["holdings"])
        assert result.players[0].equity == pytest.approx(case["equity"], abs=1e-9)


@pytest.mark.slow
def test_every_condition_on_any_number_of_cards():
    assert len(CONDITIONS) == 2 * (3 + 3 * 9 + 6 + 13 + 5)
    rows = random_rows(260).astype(int)
    crowded = [
        rows,
        rows % 20,
        rows // 2 * 2,
        rows // 4 * 4 + 1,
        (rows % 24 + 48) % 52,
    ]  # pairs and suits
    hands = [
        [*dict.fromkeys(row)][: 2 + n % 8]
        for part in crowded
        for n, row in enumerate(part.tolist())
    ]
    hands = [hand for hand in hands if len(hand) > 1]
    sets = np.array([sum(1 << card for card in hand) for hand in hands])
    for name, condition in CONDITIONS.items():
        expected = [holds(name, hand) for hand in hands]
        assert condition.holds(sets).tolist() == expected, name
        assert 0 < sum(expected) < len(hands), name
        if condition.is_final:
            assert all(holds(name, hand[:-1]) for hand in hands if hand[2:] and holds(name, hand))


def random_range(rng, size, depth):
    """Its text, and a function from a holding as dealt to its weight."""
    terms = [random_term(rng, size, depth) for _ in range(rng.randint(1, 3))]

    def weigh(cards):
        matched = [weight for _, term in terms if (weight := term(cards)) is not None]
        return matched[-1] if matched else 0

    return ", ".join(text for text, _ in terms), weigh


def random_term(rng, size, depth):
    classes = {
        "x": range(52),
        "L": [*range(28), *range(48, 52)],
        "h": range(2, 52, 4),
        "[5-T]": range(12, 36),
    }

    def pattern(count):
        return rng.choices(list(classes), [4, 3, 1, 2], k=count)

    def fits(words, cards):
        return all(card in classes[word] for word, card in zip(words, cards, strict=True))

    def starts(words, cards):
        return fits(words, cards) or fits(words, (cards[1], cards[0], *cards[2:]))

    grouped = rng.randint(2, size) if depth and rng.random() < 0.6 else 0
    words, conditions = pattern(size), []
    if grouped:
        text, inner = random_range(rng, grouped, depth - 1)
        text, words[:grouped] = f"{{{text}}}", ["x"] * grouped
    else:
        text, inner = f"({words[0]} {words[1]})", lambda cards: 1
    for count in range(grouped or 2, size + 1):
        if rng.random() < 0.35:
            name = rng.choice(
                ["pair", "nopair", "nosuited", "3low", "no3flush", "88+", "no3straight"]
            )
            conditions.append((count, name))
            text += f":{name}"
        text += f" {words[count]}" if count < size else ""
    exception = pattern(size) if rng.random() < 0.3 else None
    text += f"!{' '.join(exception)}" if exception else ""
    weight = rng.choice([1, 1, 1, 0.5, 3, 0])

    def weigh(cards):
        inside = inner(cards[:grouped])
        is_match = inside and starts(words, cards) and not (exception and starts(exception, cards))
        is_match = is_match and all(holds(name, cards[:count]) for count, name in conditions)
        return inside * weight if is_match else None

    return f"{text}@{weight}", weigh


@pytest.mark.slow
def test_random_ranges_are_the_holdings_that_they_describe():
    rng, sizes = random.Random(1), []
    for _ in range(120):
        size = rng.choice([3, 4, 4, 5])
        deck = sorted(rng.sample(range(52), {3: 12, 4: 8, 5: 6}[size]))
        text, weigh = random_range(rng, size, depth=2)
        listed = [cards for cards in permutations(deck, size) if cards[0] > cards[1]]
        expected = {cards: weigh(cards) for cards in listed if weigh(cards)}
        terms = parse_range(text, "stud8")
        found = expand(terms, range(size), sum(1 << card for card in deck))
        assert (
            dict(zip(found.as_dealt(range(size), size), found.weights, strict=True)) == expected
        ), text
        assert len(found.codes) == len(expected)
        assert parse_range(", ".join(map(str, terms)), "razz") == terms
        sizes.append(len(expected))
    assert sum(map(bool, sizes)) > 60


def test_places_that_no_condition_touches_are_left_to_chance():
    short, long = (
        equity(["As2s3d7cJsQh", hand]) for hand in ("(KK):pair 9c x 5h x", "(KK)9c x 5h x:pair")
    )
    assert short.players[1].holdings == long.players[1].holdings
    assert short.players[0].equity == pytest.approx(long.players[0].equity)
    assert equity(["x", "{(LL):nopair} x x x x x"], samples=9).players[1].holdings > 10**10


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{(LL)6h, (KK)6h 7s", "not closed"),
        ("(LL)6h} 7s", "braces may enclose"),
        ("(LL){6h, 7h}", "braces may enclose"),
        ("{(LL)6h}{7s}", "braces may enclose"),
        ("{} 6h7h8h", "empty"),
        ("{(LL)6h, (KK)} 7s", "term 2, .*2 cards, but the first term has 3"),
        ("{A} 2 3", "2 to 7 cards, not 1"),
        ("{(LL)}", "3 to 7 cards, not 2"),
        ("{LLLLL} LLL", "not 8"),
        ("{" * 9 + "LLL" + "}" * 9, "nest at most 8 deep"),
        pytest.param("{" * 400_000 + "LLL" + "}" * 400_000, "nest at most 8 deep", id="deep"),
        ("A:pair 2 3", "two down cards to its left"),
        ("(LL)6h:pair7s", "'pair7s' is not a condition.*space"),
        ("(LL)6h:", "not a condition"),
        ("(LL)6h:low4", "not a condition"),
        ("(LL)6h!(AA)6h:pair", "exception ends its term"),
        ("(LL)6h!(AA)6h 7s", "3 cards, but 4 follow"),
        ("(LL)6h:nopair 6h", "duplicate card 6h"),
    ],
)
def test_bad_grammar_is_named(text, words):
    with pytest.raises(RangeError, match=words):
        Range(text)


def test_a_range_is_a_value_that_any_game_may_read():
    assert parse_range("{" * 8 + "LLL" + "}" * 8, "stud8")
    nines = Range("([A-9][A-9])4c")
    assert (nines, hash(nines), str(nines)) == (
        Range(str(nines)),
        hash(Range(str(nines))),
        "([A-9][A-9])4c",
    )
    rng = random.Random(1)
    for game, text in [
        ("razz", nines),
        ("stud", nines),
        *[("stud8", Range("{LL8:nopair, AA8@3}"))] * 2,
        ("stud", Range("x")),
    ]:
        hero = format_cards(rng.sample(range(12, 52), 3))
        options = {"game": game, "samples": 999, "seed": 1}
        assert equity([hero, text], **options) == equity([hero, str(text)], **options)
    with pytest.raises(RangeError, match=r"seat 1: .*unclear"):
        equity(["x", nines])
    assert (
        equity(["x", Range("(LL)LLL")], range(12), samples=9).players[1].holdings
        == 190 * 18 * 17 * 16
    )
