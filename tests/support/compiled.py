"""All that can be asked of a hand in numba, and a check of that against Hand."""

import numba

from studeval import betting_key


@numba.njit
def described(hand):
    return (
        (hand.actor, hand.street, hand.pot, hand.to_call, hand.is_over, hand.community, hand.key),
        [action for action in range(-9, 70) if hand.is_legal(action)],
        [seat for seat in range(-9, 70) if hand.is_live(seat)],
        [[hand.card(seat, nth) for nth in range(-1, 9)] for seat in range(-1, 9)],
        hand.put_in,
        hand.bets,
        hand.stacks,
        hand.payoffs,
    )


def assert_is(description, hand):
    figures, legal, live, rows, put_in, bets, stacks, payoffs = description
    seats = len(hand.stacks)
    assert figures == (
        -1 if hand.is_over else hand.actor,
        *(hand.street, hand.pot, hand.to_call, hand.is_over),
        -1 if hand.community is None else hand.community,
        betting_key(hand),
    )
    assert (tuple(legal), tuple(live)) == (hand.legal_actions(), hand.live)
    held = [(), *hand.cards, *[()] * (9 - seats)]
    assert rows == [[-1, *cards, *[-1] * (9 - len(cards))] for cards in held]
    padding = (0,) * (8 - seats)
    assert (put_in, stacks) == (hand.put_in + padding, hand.stacks + padding)
    assert bets == hand.bets + padding
    assert payoffs == (hand.payoffs or (0,) * seats) + padding
