"""examples/solve.py on a tiny deck, against the linear program for the game's value."""

import runpy
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from studeval import Rules, parse_cards
from support import reference

optimize, sparse = pytest.importorskip("scipy.optimize"), pytest.importorskip("scipy.sparse")

EXAMPLE = runpy.run_path(Path(__file__).parents[2] / "examples" / "solve.py")
BOARDS, UNSEEN = ["7d4c5h2s", "9cKhQd3d"], parse_cards("Ac 2c 4d 7h 9d Js Ks")
POT, BET, FIRST = 70, 20, 1  # the king-high board acts first


def lines(raises, turn=FIRST, moves=(), bets=(0, 0)):
    """Every way that one round can go: its moves, each seat's chips, and who folded."""
    owed, wagers = bets[1 - turn] - bets[turn], sum(move == "bet" for _, move in moves)

    def paying(chips):
        return tuple(bet + chips * (seat == turn) for seat, bet in enumerate(bets))

    if owed:
        yield (*moves, (turn, "fold")), bets, turn
    if moves:
        yield (*moves, (turn, "call")), paying(owed), None
    else:
        yield from lines(raises, 1 - turn, ((turn, "call"),), bets)
    if wagers <= raises:
        yield from lines(raises, 1 - turn, (*moves, (turn, "bet")), paying(owed + BET))


def endings(street, raises):
    """The same for the rest of the hand. Each move says how many down cards its seat has seen."""
    for moves, bets, folded in lines(raises):
        moves = tuple((*move, street - 4) for move in moves)
        if street == 7 or folded is not None:
            yield moves, bets, folded
            continue
        for more, further, folded_later in endings(7, raises):
            yield moves + more, np.add(bets, further), folded_later


def deals(weight_of):
    for first in combinations(UNSEEN, 2):
        for second in combinations([card for card in UNSEEN if card not in first], 2):
            left = [card for card in UNSEEN if card not in first + second]
            for last, other in [(a, b) for a in left for b in left if a != b]:
                yield ((*first, last), (*second, other)), weight_of(first)


def value_by_sequence_form(street, raises, weight_of):
    """Seat 0's mean net chips (Koller, Megiddo and von Stengel, 1994). Each seat recalls all."""
    sequences, parents, payoffs = [{None: 0}, {None: 0}], [{}, {}], defaultdict(float)
    total, boards = 0, [*map(parse_cards, BOARDS)]
    for down, weight in deals(weight_of):
        total += weight
        share = float(
            sum(reference.halves([reference.score(boards[s] + down[s]) for s in (0, 1)])[0])
        )
        for moves, bets, folded in endings(street, raises):
            last = [0, 0]
            for at, (seat, move, seen) in enumerate(moves):
                known = down[seat][:seen], moves[:at]
                parents[seat][known] = last[seat]
                last[seat] = sequences[seat].setdefault((known, move), len(sequences[seat]))
            won = share if folded is None else folded
            payoffs[*last] += weight * (won * (POT + sum(bets)) - POT / 2 - bets[0])

    def flow(seat):
        """A row for each decision: its actions' chances add up to that of reaching it."""
        rows = {known: row for row, known in enumerate(parents[seat], 1)}
        matrix = sparse.lil_array((len(rows) + 1, len(sequences[seat])))
        for sequence, column in sequences[seat].items():
            matrix[rows[sequence[0]] if sequence else 0, column] = 1
        for known, parent in parents[seat].items():
            matrix[rows[known], parent] = -1
        return matrix

    ours, theirs = flow(0), flow(1)
    game = sparse.coo_array(([*payoffs.values()], np.transpose([*payoffs]))) / total
    plans, bounds = ours.shape[1], theirs.shape[0]
    return -optimize.linprog(
        -np.eye(1, plans + bounds, plans)[0],
        A_ub=sparse.hstack([-game.T, theirs.T]),
        b_ub=np.zeros(theirs.shape[1]),
        A_eq=sparse.hstack([ours, sparse.coo_array((ours.shape[0], bounds))]),
        b_eq=np.eye(1, ours.shape[0])[0],
        bounds=[(0, None)] * plans + [(None, None)] * bounds,
    ).fun


@pytest.mark.slow
@pytest.mark.parametrize(("street", "raises"), [(7, 2), (6, 1)])
def test_the_best_responses_close_in_on_the_game_s_value(street, raises):
    dead = sorted({*range(52)} - {*parse_cards(BOARDS), *UNSEEN})
    ranges = ["(xx)7d4c5h2s@0.25, (Ax)7d4c5h2s", "(xx)9cKhQd3d"]
    solver = EXAMPLE["Solver"](BOARDS, ranges, POT, street, Rules(max_raises=raises), dead)
    value = value_by_sequence_form(street, raises, lambda hole: 1 if max(hole) >= 48 else 0.25)
    for target in 0.02, 0.0005:
        exploitability, best = solver.solve(target)
        assert -best[1] - 1e-9 <= value <= best[0] + 1e-9
        assert exploitability == pytest.approx(sum(best) / 2 / POT)
        assert exploitability <= target
