"""A table that is stored and restored."""

import json
import random
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from studeval import Action, Rules, StudevalError, Table, TableError, format_cards
from support import ROOT, call_down, random_rules, step

STORED = ROOT / "tests" / "fixtures" / "snapshot-1.json"  # never regenerate it
NAMES = ["a", "b", "c", "d", "e", "f", "g", "h", "\N{BLACK SPADE SUIT} '\"\n"]


def restarted(table):
    data = table.snapshot()
    assert json.loads(json.dumps(data)) == data
    return Table.restore(json.loads(json.dumps(data, sort_keys=True)))


def any_call(table, rng, is_crowded):
    """Makes one call, chosen by `rng` and the table's state, and returns its result or error."""
    name, hand = rng.choice(NAMES), table.hand
    call = rng.choice(["sit", "sit", "add_chips", "leave", "sit_out", "sit_in", *["play"] * 14])
    if is_crowded and call in ("leave", "sit_out"):
        call = "sit"
    try:
        if call in ("sit", "add_chips"):
            return getattr(table, call)(name, 10**4 if is_crowded else rng.randint(1, 40))
        if call != "play":
            return getattr(table, call)(name)
        if hand and not hand.is_over:
            deck = sorted({*range(52)} - {hand.community}.union(*hand.cards))
            return step(hand, rng, rng.sample(deck, len(deck)), 0.01 if is_crowded else 0.3)
        if rng.random() < 0.3:
            percent = rng.choice([0, np.float64(4.1), 5.0, Decimal("2.5"), Fraction(10, 3)])
            table.rules = replace(random_rules(rng), rake_percent=percent)
        elif rng.random() < 0.4:
            table.deal(live=True)
        else:
            table.deal(*rng.choice([(), (), (["As ?? 2c", None],), (None, "Kd")]))
    except StudevalError as error:
        return repr(error)


def state(table):
    hand = table.hand
    known = hand and (type(hand).__name__ == "LiveHand", hand.cards, hand.events, hand.rules)
    return table.rules, table.players, known, [*map(table.view, NAMES)], table.to_dict("a")


@pytest.mark.slow
@pytest.mark.parametrize("is_crowded", [False, True])
def test_a_table_restored_after_every_call_behaves_like_one_that_never_stopped(is_crowded):
    met = Counter()
    for seed in range(5):
        steady, stopped = (Table(random_rules(random.Random(seed)), seed) for _ in range(2))
        rngs = random.Random(seed), random.Random(seed)
        for _ in range(500):
            assert any_call(stopped, rngs[0], is_crowded) == any_call(steady, rngs[1], is_crowded)
            stopped = restarted(stopped)
            assert state(stopped) == state(steady)
            if hand := steady.hand:
                due, is_live = getattr(hand, "due", None), hasattr(hand, "due")
                met[due and due.kind] += 1
                met["community", is_live] += hand.community is not None
                met["busted"] += 0 in steady.stacks.values()
                met["gap"] += None in hand.players
                met["left"] += not hand.is_over and not {*hand.players} <= {None, *steady.stacks}
    crowded = [("community", False), ("community", True)]
    wanted = ["cards", "show", *(crowded if is_crowded else ["busted", "gap", "left"])]
    assert [name for name in wanted if not met[name]] == []


def test_a_restart_changes_no_card_of_an_unseeded_hand_and_repeats_no_later_one():
    table = Table()
    for name in NAMES[:8]:
        table.sit(name, 100)
    table.deal()
    twin = restarted(table)
    assert call_down(twin.hand).events == call_down(table.hand).events
    assert twin.deal().cards != table.deal().cards


def test_a_live_hand_keeps_its_unknown_cards():
    table = Table()
    table.sit("a", 50), table.sit("b", 50)
    table.deal(live=True).deal(1, "?? ?? 9c")
    assert restarted(table).hand.cards == ((), (None, None, 28))


def test_the_stored_snapshot_opens_whole():
    table = Table.restore(json.loads(STORED.read_text(encoding="utf-8")))
    assert table.rules == Rules.preset(
        "wsop", game="razz", small_bet=50, big_bet=100, ante=5, bring_in=15, rake_percent=4.5
    )
    assert table.players == (
        ("Ann", 0, 300, True),
        ("Bo", 1, 1250, False),
        ("Émile", 2, 700, False),
        ("Di", 5, 1000, False),
    )
    hand = table.hand
    assert hand.players == (None, "Bo", "Cy", None, None, "Di")
    assert (hand.street, hand.actor, hand.put_in) == (4, 5, (0, 105, 5, 0, 0, 55))
    assert table.view("Émile").seat is None
    table.act("Di", Action.CHECK_CALL)
    assert [*map(format_cards, call_down(hand).cards)] == [
        "",
        "As2sKd3cKhKc6s",
        "9h9dQs",
        "",
        "",
        "4h5d6cJc6d8d4s",
    ]
    assert [*map(format_cards, table.deal().cards)] == ["", "JcJs8s", "Jd7c6h", "", "", "8d7h9c"]


def damaged_copies(data):
    """Yields `data` with each item in turn left out, or changed."""
    if isinstance(data, dict):
        for key, item in data.items():
            yield {name: data[name] for name in data if name != key}
            yield from (data | {key: damaged} for damaged in damaged_copies(item))
    elif isinstance(data, list):
        for at, item in enumerate(data[:8]):
            yield data[:at] + data[at + 1 :]
            yield from ([*data[:at], each, *data[at + 1 :]] for each in damaged_copies(item))
    elif data:
        yield data[2:] + "x" if isinstance(data, str) else data - 1
    yield from (other for other in (None, "", [], {}, 7.5) if other != data)


def test_any_damage_is_refused():
    copies = [*damaged_copies(json.loads(STORED.read_text(encoding="utf-8")))]
    assert len(copies) > 900
    for data in copies:
        with pytest.raises(TableError, match=r"snapshot is (damaged|a dict)"):
            Table.restore(data)


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda data: data | {"format": 2}, "format 2, from a later release.*upgrade"),
        (lambda data: data | {"format": "1"}, "its format is '1'"),
        (lambda data: data | {"players": [{}]}, "'players' does not match its checksum"),
        (lambda data: {"format": 1, "checksums": {}}, "it has no 'rules'"),
        (json.dumps, "a dict, as from json.loads, not str"),
    ],
)
def test_the_refusal_says_why(damage, words):
    with pytest.raises(TableError, match=words):
        Table.restore(damage(Table().snapshot()))
