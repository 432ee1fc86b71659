import pickle
import random
from collections import Counter

import pytest

from studeval import Hand, Rules, TableError
from studeval.table import events
from support import choose, play, play_out, random_hand


def positions(seed, hands):
    """Random hands at every point of their play, each with a seat to look from."""
    rng = random.Random(seed)
    for _ in range(hands):
        hand = random_hand(rng)
        while not hand.is_over:
            yield hand, rng.randrange(len(hand.stacks)), rng
            hand.act(choose(hand, rng))
        yield hand, rng.randrange(len(hand.stacks)), rng


def with_other_secrets(hand, seat, rng):
    """The same play, with every card that the seat cannot see swapped for another."""
    shown = {other for other, cards in hand.showdown if cards} | {seat}
    public = {hand.community, *(card for other in shown for card in hand.cards[other])}
    public.update(*hand.up_cards)
    hidden = [card for card in range(52) if card not in public]
    swap = dict(zip(hidden, rng.sample(hidden, len(hidden)), strict=True))
    cards = [[swap.get(card, card) for card in held] for held in hand.cards]
    twin = Hand(hand.rules, hand.starting_stacks, rng, cards, hand.community)
    return play(twin, *(action.name for _, _, action, _ in hand.moves))


@pytest.mark.slow
def test_hands_that_differ_only_in_secrets_give_equal_views_and_resamples():
    compared = 0
    for hand, seat, rng in positions(1, 250):
        twin = with_other_secrets(hand, seat, rng)
        if twin.showdown != hand.showdown:  # a mucked hand became a winner, which all can see
            continue
        view, other = hand.view(seat), twin.view(seat)
        assert (view, view.events, hash(view)) == (other, other.events, hash(other))
        first, second = (play_out(v.resample(5), random.Random(1)) for v in (view, other))
        assert first.events == second.events
        compared += twin.cards != hand.cards
    assert compared > 2000


def test_a_view_tells_what_the_hand_tells_less_the_down_cards():
    names = "actor street stacks pot to_call raise_to payoffs settlement is_over up_cards".split()  # noqa: SIM905
    for hand, seat, _ in positions(2, 150):
        view = hand.view(seat)
        assert [getattr(view, name) for name in names] == [getattr(hand, name) for name in names]
        assert (view.cards, view.legal_actions()) == (hand.cards[seat], hand.legal_actions())
        assert pickle.loads(pickle.dumps(view)) == view
        for seen, real in zip(view.events, hand.events, strict=True):
            if isinstance(real, events.Dealt) and real.seat != seat:
                real = events.Dealt(real.street, real.seat, (None,) * len(real.down), real.up)
            assert seen == real


def test_a_resample_fits_its_view_and_plays_out():
    for hand, seat, rng in positions(3, 200):
        view = hand.view(seat)
        fresh = view.resample(rng)
        assert fresh.view(seat) == view
        cards = [card for held in play_out(fresh, rng).cards for card in held]
        assert len({*cards, fresh.community}) == len(cards) + 1


def test_a_resample_deals_the_unseen_evenly_even_with_the_hand_s_own_seed():
    hand = Hand(Rules(), [99, 99], seed=1)
    view = hand.view(0)
    assert view.resample(1).cards != hand.cards
    down, future = Counter(), Counter()
    for seed in range(4800):
        fresh = play(view.resample(seed), "BRING_IN", "CHECK_CALL")
        down[fresh.cards[1][0]] += 1
        future[fresh.cards[0][3]] += 1
    for counts in (down, future):
        assert set(counts) == set(range(52)) - {*view.cards, *view.up_cards[1]}
        assert 60 < min(counts.values()) <= max(counts.values()) < 140


def test_a_view_is_immutable_and_needs_a_real_seat():
    hand = Hand(Rules(), [99, 99], seed=1)
    with pytest.raises(AttributeError):
        hand.view(0).pot = 0
    for seat in (-1, 2, "0"):
        with pytest.raises(TableError, match="seat"):
            hand.view(seat)
