"""Nothing that a caller is given can be used to change a hand or a result."""

import copy
import inspect
import json
import pickle
from dataclasses import fields, is_dataclass

import numpy as np
import pytest

from studeval import Action, Hand, LiveHand, Rules, Table, best_five, equity, history, sim
from support import call_down
from support.histories import FIXTURES

RECORD = next(history.read(FIXTURES / "cash.txt"))
HANDS = [Hand(Rules(), [99, 99], 1), LiveHand(Rules(), [99, 99]), RECORD.replay()]


def public(thing):
    return [name for name in dir(thing) if not name.startswith("_")]


def assert_frozen(value):
    hash(value)  # nothing mutable is hashable, at any depth
    for field in fields(value) if is_dataclass(value) else ():
        assert_frozen(getattr(value, field.name))


@pytest.mark.parametrize("thing", [*HANDS, *(hand.view(0) for hand in HANDS)], ids=repr)
def test_no_attribute_can_be_set_or_holds_anything_mutable(thing):
    for name in [*public(thing), "actr"]:
        with pytest.raises(AttributeError):
            setattr(thing, name, 0)
        with pytest.raises(AttributeError):
            delattr(thing, name)
    for name in public(thing):
        assert_frozen(getattr(thing, name))


def test_a_view_is_no_tuple_and_a_hand_takes_no_dealer():
    with pytest.raises(TypeError):
        list(HANDS[0].view(0))
    assert "dealer" not in inspect.signature(Hand).parameters


def test_a_view_stays_as_it_was_while_the_hand_goes_on():
    hand = Hand(Rules(), [99, 99], 1)
    hand.act(Action.BET_RAISE)
    view = hand.view(0)
    before = pickle.dumps(view)
    call_down(hand)
    assert pickle.dumps(view) == before
    assert view != hand.view(0) != hand.view(1)
    for count in range(-3, 4):
        assert view.moves_since(count) == hand.moves[:1][count:]
        assert hand.moves_since(count) == hand.moves[count:]


@pytest.mark.parametrize(
    "result",
    [
        RECORD,
        best_five("As2s3s4s5s"),
        equity(["As2s3d7c8c", "KhKd9c4h5h"], by_next_card=True),
        sim.match(["call", "tight"], hands=4),
        call_down(Hand(Rules(), [99, 99], 1)).settlement,
    ],
    ids=lambda result: type(result).__name__,
)
def test_results_are_frozen_all_through_and_still_travel(result):
    assert_frozen(result)
    assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result


def test_a_frozen_mapping_is_still_a_dict_to_read():
    player = equity(["As2s3d7c8c", "KhKd9c4h5h"], by_holding=True, by_next_card=True).players[0]
    for name in public(player):
        assert_frozen(getattr(player, name))
    assert json.loads(json.dumps(player.categories)) == player.categories
    for change in ("__setitem__", "__delitem__", "__ior__", "pop", "update", "setdefault"):
        with pytest.raises(TypeError, match="cannot be changed"):
            getattr(player.categories, change)("pair")


@pytest.mark.parametrize(
    "use",
    [
        lambda seed: Hand(Rules(), [1, 1], seed).cards,
        lambda seed: HANDS[0].view(0).resample(seed).cards,
        lambda seed: Table(seed=seed)._random.random(),
        lambda seed: equity(["x", "x"], samples=999, seed=seed),
        lambda seed: sim.match(["random"] * 2, hands=4, seed=seed),
    ],
)
def test_a_numpy_generator_is_a_seed_and_moves_on(use):
    generator = np.random.default_rng(1)
    assert use(np.random.default_rng(1)) == use(generator) != use(generator)
