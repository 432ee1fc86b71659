"""examples/horse.py, against PokerKit."""

import random
import runpy
from collections import Counter

import numpy as np
import pokerkit
import pytest
from pokerkit import Automation

from studeval import Rules, format_cards
from support import ROOT, peer

HORSE = runpy.run_path(str(ROOT / "examples" / "horse.py"))
CHIP = 1680  # every pot then splits evenly, so PokerKit's rule for odd chips does not matter
BY_HAND = tuple(set(peer.BY_HAND) - {Automation.BOARD_DEALING, Automation.CHIPS_PUSHING})
WITH_BOARDS = {
    "hold'em": pokerkit.FixedLimitTexasHoldem,
    "Omaha hi/lo": pokerkit.FixedLimitOmahaHoldemHighLowSplitEightOrBetter,
}


def played_by_pokerkit(game, stacks, own, board, rng):
    """Returns each seat's chips put in, whether it is live, and its payout."""
    if game in WITH_BOARDS:
        rules = WITH_BOARDS[game](BY_HAND, True, 0, (CHIP, 2 * CHIP), 2 * CHIP, 4 * CHIP)
    else:
        rules = peer.game(Rules(2 * CHIP, 4 * CHIP, CHIP, CHIP, game), BY_HAND)
    state, live = rules(stacks, len(stacks)), [True] * len(stacks)
    own, board = [[*map(format_cards, cards)] for cards in own], [*map(format_cards, board)]
    while not state.can_push_chips():
        if state.can_burn_card("??"):
            state.burn_card("??")
        elif state.hole_dealee_index is not None:
            state.deal_hole(own[state.hole_dealee_index].pop())
        elif state.board_dealing_count:
            state.deal_board("".join(board.pop() for _ in range(state.board_dealing_count)))
        else:
            legal, seat = peer.legal_actions(state), state.actor_index
            (action,) = rng.choices(legal, [1 if action else 0.15 for action in legal])
            live[seat] = bool(action)
            peer.act(state, action)
    behind = [*state.stacks]
    while state.can_push_chips():
        state.push_chips()
    return np.subtract(stacks, behind), live, np.subtract(state.stacks, behind)


@pytest.mark.filterwarnings("ignore::UserWarning")  # PokerKit doubts cards that it did not choose
@pytest.mark.parametrize("game", HORSE["GAMES"])
def test_it_pays_what_pokerkit_pays(game):
    """PokerKit mispays the side pots of split games, so those have deep stacks."""
    (held, shared, scored_as), rng, met = HORSE["GAMES"][game], random.Random(1), Counter()
    for _ in range(30):
        deck = np.array(rng.sample(range(52), 52))
        own, board = deck[: 5 * held].reshape(5, held), deck[52 - shared :]
        stacks = [CHIP * rng.choice([999] if scored_as == "stud8" else [9, 30, 999]) for _ in own]
        put_in, live, expected = played_by_pokerkit(game, stacks, own, board, rng)
        theirs = [HORSE["CARDS"].encode(cards)[None] for cards in (own, board)]
        (paid,) = HORSE["pay"](game, put_in[None], *theirs, np.array([live]))
        assert paid.tolist() == expected.tolist()
        met["several winners"] += np.count_nonzero(paid) > 1
        met["a fold"] += not all(live)
    assert min(met.values()) >= 3
