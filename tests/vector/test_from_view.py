"""Batches whose rows are one view, with the unseen cards dealt again."""

import random
from collections import Counter

import numpy as np
import pytest

from studeval import (
    Action,
    Hand,
    HandBatch,
    LiveHand,
    Rules,
    TableError,
    equity,
    history,
)
from support import (
    call_down,
    chi_square_z,
    choose,
    play,
    random_hand,
    random_rules,
)
from support.batches import (
    assert_batch_follows_hands,
    both_ways,
    called_down,
    state,
)
from support.histories import FIXTURES, RAZZ, replay_text


def test_every_row_from_a_view_fits_it_and_plays_on_as_hand_does():
    rng, ways = random.Random(3), Counter()
    for _ in range(160):
        seats = rng.choice([2, 5, 8, 8, 8])
        hand = (
            Hand(random_rules(rng), [900] * seats, rng) if rng.random() < 0.5 else random_hand(rng)
        )
        street, folding = rng.choice([3, 5, 7, 7]), rng.choice([0.01, 0.2])
        while not hand.is_over and (hand.street < street or rng.random() < 0.6):
            hand.act(choose(hand, rng, folding))
        view = hand.view(rng.randrange(len(hand.stacks)))
        if hand.is_over:
            with pytest.raises(TableError, match="nothing left to search"):
                HandBatch.from_view(view, 3, rng)
            continue
        batch = HandBatch.from_view(view, 3, rng)
        assert [batch.hand(row).view(view.seat) for row in range(3)] == [view] * 3
        assert_batch_follows_hands(batch, rng, steps=8)
        ways.update(
            community=view.community is not None, all_in=0 in view.stacks, seventh=street == 7
        )
    assert min(ways.values()) > 3


def test_a_view_s_ranges_are_dealt_as_often_as_equity_counts_them():
    hand = Hand(Rules(), [99] * 4, 1, ["KhKd9c4d", "????8h4c", "????3d5s", "????Ah"])
    view = play(hand, "BRING_IN", "FOLD", "CHECK_CALL", "CHECK_CALL").view(0)
    ranges = {1: "(AA)x@4, (A2)x", 2: "(AK)x, (22)x@0.5", 3: "(23)x"}
    players = equity(view, ranges=ranges, by_holding=True, samples=4_000_000, seed=1).players
    batch = HandBatch.from_view(view, 20_000, 1, ranges)
    assert batch.hand(7).view(0) == view
    assert set((batch.cards[:, 3, :2] // 4).ravel().tolist()) == {0, 1}
    for seat in (1, 2):
        cards = batch.cards[:, seat, :4].tolist()
        counts = Counter((max(held[:2]), min(held[:2]), *held[2:]) for held in cards)
        due = {held: batch.size * chance for held, chance in players[seat].holding_chances.items()}
        assert set(counts) == set(due)
        chi = sum((counts[held] - count) ** 2 / count for held, count in due.items())
        assert chi < len(due) + 4 * (2 * len(due)) ** 0.5
        assert np.mean([held[0] > held[1] for held in cards]) == pytest.approx(0.5, abs=0.015)


@both_ways
def test_two_hands_that_a_seat_cannot_tell_apart_give_the_same_rows(stack):
    hands = [
        Hand(Rules(), [stack or 999] * 2, seed, ["As2s3d7c", f"{hole}9c4h"])
        for seed, hole in enumerate(["KhKd", "5c6c"])
    ]
    for hand in hands:
        hand.act(Action.BET_RAISE)
        hand.act(Action.CHECK_CALL)
    one, other = (called_down(HandBatch.from_view(hand.view(0), 50, seed=1)) for hand in hands)
    assert state(one) == state(other)


def test_a_view_s_unseen_cards_are_uniform_even_with_the_batch_s_own_seed():
    source = HandBatch(Rules(), 8, 1, seed=1)
    view = source.hand(0).view(5)
    batch = called_down(HandBatch.from_view(view, 20_000, seed=1))
    assert batch.cards[0, :, :3].tolist() != source.cards[0, :, :3].tolist()
    for place in (batch.cards[:, 0, 0], batch.cards[:, 5, 3], batch.community):
        counts = Counter(place.tolist())
        assert set(counts) == set(range(52)) - {*view.cards, *sum(view.up_cards, ())}
        assert abs(chi_square_z(counts, 42)) < 4


def test_views_of_live_and_replayed_hands(tmp_path):
    live = LiveHand(Rules(), [999, 999, 999])
    live.deal(1, "????9c")
    batch = HandBatch.from_view(live.view(1), 9, 1)
    assert set(batch.cards[:, 1, 2].tolist()) == {28}
    hand, live = Hand(Rules(), [999] * 8, 1), LiveHand(Rules(), [999] * 8)
    call_down(hand)
    while not live.due or live.due.kind == "cards":
        if due := live.due:
            live.deal(due.seat, hand.cards[due.seat][len(live.cards[due.seat]) : live.street])
        else:
            live.act(hand.moves[len(live.moves)][2])
    assert len(set(HandBatch.from_view(live.view(0), 99, 1).community.tolist())) == 18
    replayed = next(history.read(FIXTURES / "razz.phh")).replay()
    with pytest.raises(TableError, match="nothing left to search"):
        HandBatch.from_view(replayed.view(1), 2, 1)
    text = RAZZ[: RAZZ.index("'p3 cbr 10'")] + "]"
    view = replay_text(tmp_path, text, "a.phh")[0][0][1].view(1)
    assert None in view.up_cards[0]
    batch = HandBatch.from_view(view, 20, 1)
    assert {batch.hand(row).moves for row in range(20)} == {view.moves}
    assert len(set(batch.cards[:, 0, 2].tolist())) > 1
    with pytest.raises(TypeError, match="View"):
        HandBatch.from_view(replayed, 2)
