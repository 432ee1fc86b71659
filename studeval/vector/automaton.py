"""The betting as a lookup table, made by exploring `Round`.

While nobody can run out of chips, what may happen next does not depend on who is where: only on how
many are in the hand and still to act, and on the wagers so far. The C knows what each seat has in.
"""

from collections.abc import Hashable
from typing import NamedTuple

from ..cards import STREETS
from ..table.betting import Action, Round
from ..table.rules import Rules


class Situation(NamedTuple):
    """`studeval_turn` in studeval.h."""

    top: int
    next: list[int]
    legal: int


class Automaton:
    """Every turn that a round can come to, for two to `seats` players. The rules need a cap."""

    def __init__(self, rules: Rules, seats: int) -> None:
        self.turns: list[Situation] = []
        self._numbers: dict[Hashable, int] = {}
        self._to_come: list[tuple[int, int]] = []  # by turn: the highest top, and the most moves
        self.first_turns = {
            (street, players): self._explore(first_round(rules, street, players))
            for street in STREETS
            for players in range(2, seats + 1)
        }
        worst = [self._to_come[self.first_turns[street, seats]] for street in STREETS]
        self.most_put_in = rules.ante + sum(top for top, _ in worst)
        self.most_moves = sum(moves for _, moves in worst)

    def _explore(self, betting: Round) -> int:
        """Numbers a round's turn, once all that can follow from it has been."""
        situation = betting.situation()
        if situation not in self._numbers:
            after, top, moves = [0] * len(Action), betting.top, 0
            for action in betting.legal:
                twin = betting.copy(betting.stacks[:])
                twin.act(action)
                after[action] = self._explore(twin)
                later_top, later_moves = self._to_come[after[action]]
                top, moves = max(top, later_top), max(moves, 1 + later_moves)
            self._numbers[situation] = len(self.turns)
            self.turns.append(Situation(betting.top, after, sum(1 << a for a in betting.legal)))
            self._to_come.append((top, moves))
        return self._numbers[situation]


def first_round(rules: Rules, street: int, players: int) -> Round:
    """Everybody is taken to show a pair. The C bars the double bet where the cards do not."""
    assert rules.max_raises is not None
    endless = (rules.max_raises + 3) * rules.big_bet
    seats = range(players)
    pairs = tuple(seats) if rules.allows_double(street) else ()
    return Round(rules, street, [endless] * players, list(seats), pairs)
