import pickle
import random
from collections import Counter

import pytest

from studeval import (
    Action,
    CardError,
    Hand,
    HandBatch,
    IllegalActionError,
    LiveHand,
    Rules,
    TableError,
    format_cards,
    parse_cards,
)
from studeval.history import write_phh
from studeval.table import Due, events
from support import REAL_FOLDERS, dealt_in, needs_real_hands, play, play_out, random_hand
from support.histories import replay_all

CALL = "CHECK_CALL"
CARDS = ["KcKd2c5d9hJsQd", "3c3dAhAs7c8cTd", "4c4d6h7d9sQcKs"]


def follow(hand, seat=None, rng=None):
    """Tells a LiveHand a finished hand, or what one seat saw of it. Yields it at every step."""
    live = LiveHand(hand.rules, hand.starting_stacks, hand.players)
    moves, shown = iter(hand.moves), dict(hand.showdown)
    while not live.is_over:
        yield live
        match live.due:
            case None:
                _, actor, action, _ = next(moves)
                assert live.actor == actor
                live.act(action)
            case Due("community"):
                live.deal_community(hand.community)
            case Due("cards", first):
                waiting = [s for s in live.live if len(live.cards[s]) < live.street]
                assert (first, live.actor, live.legal_actions()) == (waiting[0], None, ())
                to = rng.choice(waiting) if rng else first
                places = range(len(live.cards[to]), live.street)
                is_seen = [seat in (None, to) or 2 <= place <= 5 for place in range(7)]
                live.deal(to, [hand.cards[to][at] if is_seen[at] else None for at in places])
            case Due("show", turn):
                live.show(turn, shown[turn]) if shown[turn] else live.muck(turn)
    yield live


def finished(seed, count):
    rng = random.Random(seed)
    return [(play_out(random_hand(rng), rng), rng) for _ in range(count)]


@pytest.mark.slow
def test_told_every_card_in_any_order_it_is_the_same_hand():
    kinds = Counter()
    for hand, rng in finished(1, 600):
        told = ()
        for live in follow(hand, rng=rng):
            assert live.events[: len(told)] == told
            told = live.events
            kinds[live.due and live.due.kind] += 1
        assert (told, live.cards, live.payoffs) == (hand.events, hand.cards, hand.payoffs)
    assert min(kinds[kind] for kind in ("cards", "community", "show", None)) > 10


def test_told_what_one_seat_sees_it_gives_that_seat_the_same_views():
    for hand, rng in finished(2, 300):
        seat = rng.randrange(len(hand.stacks))
        twin = Hand(hand.rules, hand.starting_stacks, rng, hand.cards, hand.community)
        for live in follow(hand, seat):
            if live.due is None:
                assert live.view(seat) == twin.view(seat)
                if not live.is_over:
                    twin.act(hand.moves[len(live.moves)][2])


def test_at_any_point_it_resamples_copies_and_is_written(tmp_path):
    written = []
    for hand, rng in finished(3, 120):
        seat = rng.randrange(len(hand.stacks))
        for live in follow(hand, seat, rng):
            if rng.random() < (0.5 if live.showdown else 0.1):
                view = live.view(seat)
                fresh = play_out(view.resample(rng), rng)
                assert fresh.moves[: len(view.moves)] == view.moves
                assert fresh.showdown[: len(view.showdown)] == view.showdown
                for seen, dealt in zip(view.known_cards, fresh.cards, strict=True):
                    assert all(card in (None, dealt[at]) for at, card in enumerate(seen))
                if len(fresh.moves) > len(view.moves):
                    assert HandBatch.from_view(view, 1, rng).hand(0).moves == view.moves
                else:
                    with pytest.raises(TableError, match="nothing left to search"):
                        HandBatch.from_view(view, 1, rng)
                written.append(rng.choice([live.copy(), pickle.loads(pickle.dumps(live))]))
                assert (written[-1].due, written[-1].events) == (live.due, live.events)
    write_phh(written, tmp_path / "all.phhs")
    good, errors = replay_all(tmp_path / "all.phhs")
    assert errors == []
    for live, (_, again) in zip(written, good, strict=True):
        assert (again.cards, again.stacks) == (
            dealt_in(live, live.cards),
            dealt_in(live, live.stacks),
        )
        if 0 not in live.starting_stacks:
            assert (again.moves, again.showdown) == (live.moves, live.showdown)


@needs_real_hands
def test_real_hands_from_every_seat():
    played = 0
    for record, hand in replay_all(REAL_FOLDERS)[0]:
        if any(None in board for board in hand.up_cards):
            continue
        shown = {seat: cards for seat, cards in hand.showdown if cards}
        for seat in range(len(hand.stacks)):
            *_, live = follow(hand, seat)
            assert dict(live.showdown) == dict(hand.showdown)
            if not hand.settlement.rake:
                assert live.payoffs == record.recorded_payoffs(hand)
            # A site's rake follows no rule that we have, and changes nobody's half of a pot.
            assert [pot[:4] for pot in live.settlement.pots] == [
                pot[:4] for pot in hand.settlement.pots
            ]
            for other in set(range(len(hand.stacks))) - {seat, *shown}:
                assert live.cards[other][:2] == (None, None)
        played += 1
    assert played > 90


def third_street(**rules):
    live = LiveHand(Rules(**rules), [99] * 3)
    live.deal(2, [None, "??", "6h"])
    live.deal(0, "KcKd2c")
    return live


def at_showdown(stacks=(99, 99, 99)):
    """Seat 1 shows first. Seat 0's cards are known, and of seat 2's only one that is down."""
    live = LiveHand(Rules(), stacks)
    known = [CARDS[0], "????AhAs7c8c??", "4c??6h7d9sQc??"]
    while not live.due or live.due.kind == "cards":
        if live.due:
            seat = live.due.seat
            live.deal(seat, known[seat][2 * len(live.cards[seat]) : 2 * live.street])
        else:
            play(live, CALL if Action.CHECK_CALL in live.legal_actions() else "BRING_IN")
    return live


def test_it_waits_and_invents_nothing():
    live = LiveHand(Rules(), [99, 1], ["Ann", "Bo"])
    assert (live.due, live.pot, live.cards, live.street) == (Due("cards", 0), 2, ((), ()), 3)
    assert [type(event) for event in live.events] == [events.Anted] * 2
    assert live.players == ("Ann", "Bo")
    live = third_street()
    live.deal(1, "?? ?? Ah")
    play(live, "BRING_IN", CALL, "FOLD")
    assert (live.due, live.street, live.bets, live.to_call) == (Due("cards", 0), 4, (0, 0, 0), 0)
    assert [format_cards(cards) for cards in live.cards] == ["KcKd2c", "????Ah", "????6h"]


@pytest.mark.parametrize("cards", ["4dKs", "4c4dKs", CARDS[2], "4c 4d Ks Qc 9s 7d 6h"])
def test_a_show_gives_all_the_cards_or_those_not_known(cards):
    live = at_showdown()
    live.muck(1)
    live.show(2, cards)
    assert live.cards[2] == parse_cards(CARDS[2])
    assert live.events[-2:] == (events.Mucked(1), events.Showed(2, live.cards[2]))
    live.show(0)
    assert live.payoffs == (6, -3, -3)


def test_a_pot_that_nobody_shows_for_goes_to_the_last_to_muck():
    live = at_showdown()
    for seat in (1, 2, 0):
        assert live.due == Due("show", seat)
        live.muck(seat)
    assert (live.due, live.payoffs) == (None, (6, -3, -3))

    live = at_showdown(stacks=[99, 99, 2])  # and so does a side pot
    live.muck(1)
    live.show(2, CARDS[2])
    live.muck(0)
    assert live.settlement.payouts == (2, 0, 6)


def eight_on_seventh():
    hand = Hand(Rules(), [1] * 8, 1, ["As"])
    return next(live for live in follow(hand) if live.due.kind == "community")


def test_a_show_may_include_the_community_card():
    live = eight_on_seventh()
    live.deal_community(spare := min(set(range(52)) - set(sum(live.cards, ()))))
    seat = live.due.seat
    live.show(seat, [spare, *live.cards[seat]])
    assert live.showdown == ((seat, live.cards[seat]),)


def fourth_street():
    return play(betting(), "BRING_IN", CALL, CALL)


def betting():
    live = third_street()
    live.deal(1, "????Ah")
    return live


@pytest.mark.parametrize(
    ("start", "call", "error", "words"),
    [
        (third_street, ("deal", 1, "????Kc"), CardError, "duplicate card Kc: in seat 0"),
        (third_street, ("deal", 1, "AsAs3d"), CardError, "duplicate card As"),
        (third_street, ("deal", 1, "As??As"), CardError, "duplicate card As"),
        (third_street, ("deal", 1, "As3d??"), CardError, "up card must be known"),
        (third_street, ("deal", 1, "As3d"), CardError, "seat 1: .*3, not 2"),
        (third_street, ("deal", 1, "As3d4d5d"), CardError, "3, not 4"),
        (third_street, ("deal", 1, {1, 2, 3}), TypeError, "set"),
        (third_street, ("deal", 0, "5d"), IllegalActionError, "seat 1 is due cards"),
        (third_street, ("deal", 3, "5d"), TableError, "seat"),
        (third_street, ("deal", -1, "5d"), TableError, "seat"),
        (third_street, ("act", Action.BRING_IN), IllegalActionError, "seat 1 is due cards"),
        (third_street, ("deal_community", "5d"), IllegalActionError, "seat 1 is due cards"),
        (third_street, ("muck", 1), IllegalActionError, "seat 1 is due cards"),
        (fourth_street, ("deal", 1, None), CardError, "up card must be known"),
        (betting, ("deal", 1, "5d"), IllegalActionError, "seat 0 is to act"),
        (betting, ("act", Action.FOLD), IllegalActionError, "seat 0 are BET_RAISE, BRING_IN"),
        (eight_on_seventh, ("deal", 0, None), IllegalActionError, "the community card is due"),
        (eight_on_seventh, ("deal_community", "As"), CardError, "duplicate card As"),
        (at_showdown, ("show", 0), IllegalActionError, "seat 1 is due to show or muck"),
        (at_showdown, ("deal", 1, "2s"), IllegalActionError, "seat 1 is due to show or muck"),
        (at_showdown, ("show", 1), CardError, "without all of its unknown cards"),
        (at_showdown, ("show", 1, "3c3d??"), CardError, "without all of its unknown cards"),
        (at_showdown, ("show", 1, "3c3dKc"), CardError, "duplicate card Kc: in seat 0"),
        (at_showdown, ("show", 1, "3c3dAh"), CardError, "is shown, but"),
        (at_showdown, ("show", 1, "3c3dAhAs7c8dTd"), CardError, "is shown, but"),
        (at_showdown, ("show", 1, "3c3dTd2s"), CardError, "is shown, but"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(start, call, error, words):
    live = start()
    before = pickle.dumps(live)
    with pytest.raises(error, match=words):
        getattr(live, call[0])(*call[1:])
    assert pickle.dumps(live) == before


def test_a_finished_hand_takes_nothing_more():
    live = play(betting(), "BET_RAISE", "FOLD", "FOLD")
    assert (live.due, live.payoffs, live.showdown) == (None, (2, -1, -1), ())
    for call in (lambda: live.deal(0, "5d"), lambda: live.show(0), lambda: live.act(1)):
        with pytest.raises(IllegalActionError, match="the hand is over"):
            call()
