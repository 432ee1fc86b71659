"""Pays a showdown of each game in H.O.R.S.E., from a simulator's own arrays.

Each game only has to be scored. `settle_scores` then does the side pots, splits and odd chips.
"""

from itertools import combinations

import numpy as np

from studeval import Encoding, evaluate_many, format_cards, settle_scores

# This simulator numbers its cards suit * 13 + rank.
CARDS = Encoding(lambda name: 13 * "cdhs".index(name[1]) + "23456789TJQKA".index(name[0]))

# By game: a seat's own cards, the cards on the board, and the game that studeval scores it as.
GAMES = {
    "hold'em": (2, 5, "stud"),
    "Omaha hi/lo": (4, 5, "stud8"),
    "razz": (7, 0, "razz"),
    "stud": (7, 0, "stud"),
    "stud8": (7, 0, "stud8"),
}
# In Omaha a hand is exactly two of a seat's four cards, and three of the board's five.
OMAHA = [two + three for two in combinations(range(4), 2) for three in combinations(range(4, 9), 3)]


def pay(game, put_in, own, board, live):
    """Returns (N, seats) payouts. `own` has shape (N, seats, cards), and `board` (N, cards)."""
    boards = np.repeat(board[:, None], own.shape[1], axis=1)
    cards = CARDS.decode(np.concatenate([own, boards], axis=2))
    scored_as = GAMES[game][2]
    if game == "Omaha hi/lo":
        each_live = np.repeat(live[..., None], len(OMAHA), axis=2)
        highs, lows = evaluate_many(cards[..., OMAHA], scored_as, live=each_live)
        return settle_scores(put_in, highs.max(axis=2), lows.max(axis=2), live)
    return settle_scores(put_in, *evaluate_many(cards, scored_as, live=live), live)


if __name__ == "__main__":
    rng = np.random.default_rng(1)
    put_in = np.array([[40, 100, 100, 10]])  # seat 0 is all-in, and seat 3 has folded
    live = np.array([[True, True, True, False]])
    for game, (held, shared, _) in GAMES.items():
        deck = rng.permutation(52)
        own, board = deck[: 4 * held].reshape(1, 4, held), deck[None, 52 - shared :]
        hands = " ".join(format_cards(cards) for cards in CARDS.decode(own[live]))
        shown = f"{hands} on {format_cards(CARDS.decode(board[0]))}" if shared else hands
        print(f"{game}: {shown} pays {pay(game, put_in, own, board, live)[0].tolist()}")
