"""Infers a seat's down cards from its betting, by Bayes' rule."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._util.checks import errors_about, whole_number
from .._util.seeds import Seed, seed_key, seed_number
from ..cards import DECK, MOST_CARDS, STREETS, UP, down_cards, known
from ..drawing.seats import card_array
from ..errors import RangeError, TableError
from ..ranges import Range
from ..table import View
from ..table.hand import checked_view
from ..vector import HandBatch
from .policies import POLICIES, Policy, PolicyLike, actions_for, load_policy

_SEVENTH = MOST_CARDS - 1


def infer_range(
    view: View, seat: int, policy: PolicyLike, repeats: int = 1, seed: Seed = None
) -> Range:
    """Returns the range that `seat` holds if it plays by `policy`, given what `view` has seen.

    The hand is replayed `repeats` times with each holding that the seat could have, in each order
    of its hole cards. A holding's weight is the share of its replays in which the policy makes
    every move that the seat made, so a policy that uses its `rng` needs several. `policy` is a
    policy, a `BatchBot` or a bundled bot's name. If no holding fits, this raises `RangeError`.

    >>> hand = Hand(Rules(), [100, 100], cards=["Ks2s3d", "QhQd9c"])
    >>> hand.act(Action.BRING_IN)
    >>> hand.act(Action.BET_RAISE)
    >>> belief = sim.infer_range(hand.view(0), 1, "tight")
    >>> len(belief.holdings())
    30
    """
    checked_view(view, "infer_range")
    seat = whole_number(seat, "seat", 0, len(view.stacks) - 1, TableError)
    repeats, key = whole_number(repeats, "repeats", 1), b"infer " + seed_key(seed)
    held, policy = view.known_cards[seat], load_policy(policy)
    if not held or known(down_cards(held)):
        raise RangeError(f"seat {seat} has no down cards that are hidden from this view")
    if any(None in board for board in view.up_cards):
        raise RangeError("the hand cannot be replayed, because some of its up cards are unknown")

    seen = card_array(view.known_cards)
    unseen = np.setdiff1d(np.arange(DECK), [*seen.flat, *known([view.community])])
    holes = np.tile(seen[seat], (len(unseen) * (len(unseen) - 1) // 2, 1))
    holes[:, 1], holes[:, 0] = (unseen[each] for each in np.triu_indices(len(unseen), 1))
    holdings, hole_of = holes, np.arange(len(holes))
    if len(held) == MOST_CARDS:
        hole_of, last = np.nonzero((holes[:, :1] != unseen) & (holes[:, 1:2] != unseen))
        holdings = holes[hole_of]
        holdings[:, _SEVENTH] = unseen[last]

    fits = np.zeros(len(holdings))
    orders = 1 if policy in POLICIES.values() else 2  # ours do not tell the hole cards apart
    for repeat in range(replays := repeats * orders):
        replay = view, seat, policy, b"%b %d" % (key, repeat), repeat % 2 == 1
        # Before seventh street, all the holdings with the same hole cards play alike.
        left = np.flatnonzero(_makes_the_moves(holes, STREETS[:-1], *replay)[hole_of])
        fits[left] += _makes_the_moves(holdings[left], STREETS[-1:], *replay)
    if not fits.any():
        raise RangeError(f"no holding makes the policy play as seat {seat} did")
    return Range.from_weights(holdings[fits > 0, : len(held)], fits[fits > 0] / replays)


def _makes_the_moves(
    holdings: NDArray[Any],
    streets: range,
    view: View,
    seat: int,
    policy: Policy,
    key: bytes,
    swaps_hole: bool,
) -> NDArray[np.bool_]:
    """Returns whether each holding makes the policy play as the seat did on these streets."""
    fits = np.ones(len(holdings), bool)
    turns = [at for at, move in enumerate(view.moves) if move[0] in streets and move[1] == seat]
    if not turns:
        return fits
    cards = np.tile(card_array(view.known_cards), (len(holdings), 1, 1))
    cards[:, seat] = holdings
    if swaps_hole:  # a policy may tell the first hole card from the second
        cards[:, seat, : UP.start] = holdings[:, UP.start - 1 :: -1]
    rng = np.random.default_rng(seed_number(b"%b policy %d" % (key, streets.start)))
    batches = HandBatch._retrace(view, len(cards), cards, key)
    for (street, actor, action, _), batch in zip(
        view.moves[: turns[-1] + 1], batches, strict=False
    ):
        if street in streets and actor == seat and fits.any():
            views = batch.views(fits)
            result = policy(views, rng)
            with errors_about("the policy, which must take a ViewBatch"):
                fits[views.rows] = actions_for(views, result) == action
    return fits
