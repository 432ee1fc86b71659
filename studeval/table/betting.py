"""One round of fixed-limit betting. csrc/table/betting.h is the same in C, with the same names."""

from enum import IntEnum
from math import inf
from typing import TypeAlias

from .rules import Rules


class Action(IntEnum):
    """What a player may do. The size of every wager follows from the rules.

    - `FOLD`: give up the hand.
    - `CHECK_CALL`: call the current bet, or check if there is none.
    - `BET_RAISE`: bet, raise, or complete the bring-in to a full bet.
    - `BRING_IN`: make the small forced bet that opens third street.
    - `DOUBLE_BET`: make a big bet on fourth street, where a pair showing allows it.
    """

    FOLD = 0
    CHECK_CALL = 1
    BET_RAISE = 2
    BRING_IN = 3
    DOUBLE_BET = 4


FOLD, CHECK_CALL, BET_RAISE, BRING_IN, DOUBLE_BET = Action  # globals are faster to look up
_FOLD_CALL_RAISE, _CHECK_BET = (FOLD, CHECK_CALL, BET_RAISE), (CHECK_CALL, BET_RAISE)

Move: TypeAlias = tuple[int, int, Action, int]  # street, seat, action, chips put in


class Round:
    """One street's betting: whose turn it is, which actions are legal, and what they cost.

    The round subtracts each bet from the `stacks` list that it is given, in place.
    """

    __slots__ = (
        "acted",  # a bit for each seat that has acted since the last full wager
        "actor",
        "bets",  # by seat: chips put in on this street
        "bettor",  # the last to bet or raise
        "bring_in_due",
        "forced",  # the seat that must bring it in or bet, and so may not fold
        "legal",
        "level",  # the total after the last full wager, which the next raise adds to
        "open_pairs",  # the seats whose pair allows a double bet
        "opener",  # the first to act
        "rules",
        "stacks",
        "step",  # the size of a bet or raise
        "to_act",  # how many at the front of `turns` are still owed a turn
        "top",  # the amount to match
        "turns",  # the seats in the hand that have chips, the actor first
        "wagers_left",  # how many more full wagers the cap allows
    )

    actor: int | None
    legal: tuple[Action, ...]

    def __init__(
        self,
        rules: Rules,
        street: int,
        stacks: list[int],
        order: list[int],
        open_pairs: tuple[int, ...] = (),
    ) -> None:
        """`order` lists the live seats, clockwise from the opener. The round may modify it."""
        self.rules = rules
        self.stacks = stacks
        self.bets = [0] * len(stacks)
        self.turns = [seat for seat in order if stacks[seat]] if 0 in stacks else order
        self.to_act = len(self.turns)
        self.top = self.level = self.acted = 0
        self.step = rules.step(street)
        if rules.max_raises is None or (rules.uncapped_heads_up and len(order) == 2):
            self.wagers_left = inf
        else:
            self.wagers_left = 1 + rules.max_raises
        self.bring_in_due = street == 3
        self.forced = order[0]
        self.open_pairs = open_pairs
        self.bettor: int | None = None
        self._offer()
        self.opener = self.actor

    def to_call(self) -> int:
        seat = self.actor
        return 0 if seat is None else min(self.top - self.bets[seat], self.stacks[seat])

    def total_after(self, seat: int, action: Action) -> int:
        """Returns a seat's total on this street after it brings it in, bets or raises."""
        if action is BRING_IN:
            full = self.rules.bring_in
        else:
            full = self.level + (self.rules.big_bet if action is DOUBLE_BET else self.step)
        all_in = self.bets[seat] + self.stacks[seat]
        return full if full < all_in else all_in

    def act(self, action: Action) -> int:
        """Plays a legal action and returns the chips that it puts in."""
        turns, stacks, bets = self.turns, self.stacks, self.bets
        seat = turns.pop(0)
        self.to_act -= 1
        if action is FOLD:
            chips = 0
            if self.open_pairs:
                self.open_pairs = tuple(other for other in self.open_pairs if other != seat)
        else:
            if action is CHECK_CALL:
                chips = self.top - bets[seat]
            else:
                chips = self._wager(seat, action) - bets[seat]
                self.to_act = len(turns)
            if chips < stacks[seat]:
                turns.append(seat)
            else:
                chips = stacks[seat]
            stacks[seat] -= chips
            bets[seat] += chips
            self.acted |= 1 << seat
        self._offer()
        return chips

    def _wager(self, seat: int, action: Action) -> int:
        """Records a bring-in, bet or raise, and returns the seat's new total on this street."""
        rules = self.rules
        total = self.total_after(seat, action)
        self.bring_in_due = False
        if action is BRING_IN:
            self.top = rules.bring_in  # even if posted short
            if rules.first_raise == "on_top":
                self.level = rules.bring_in
            return total
        if action is DOUBLE_BET:
            self.step = rules.big_bet
            self.open_pairs = ()
        rise = total - self.level
        if rise == self.step or (rules.short_all_in == "half_bet" and 2 * rise >= self.step):
            self.level = total
            self.wagers_left -= 1
            self.acted = 0
        self.top = total
        self.bettor = seat
        return total

    def _offer(self) -> None:
        """Sets `actor` and `legal` for the next turn. If the round is over, `actor` is None."""
        turns, bets = self.turns, self.bets
        # The only seat with chips left gets no turn, unless it has a bet to call.
        if not self.to_act or (len(turns) == 1 and bets[turns[0]] == max(bets)):
            self.actor, self.legal = None, ()
            return
        seat = self.actor = turns[0]
        if self.bring_in_due:
            fold = () if seat == self.forced else (FOLD,)
            bet = (BET_RAISE,) if self._can_go_above(seat, self.rules.bring_in) else ()
            self.legal = (*fold, *bet, BRING_IN)
            return
        owed = self.top - bets[seat]
        may_fold = owed or self.rules.free_fold
        # A seat that has already acted may raise again only if short all-ins have added half a
        # bet since then. It matched `top` when it acted, so `owed` is what they have added.
        reopened = not self.acted >> seat & 1 or 2 * owed >= self.step
        if reopened and self.wagers_left > 0 and self._can_go_above(seat, self.top):
            self.legal = _FOLD_CALL_RAISE if may_fold else _CHECK_BET
            if self.open_pairs and self._may_double(seat):
                self.legal += (DOUBLE_BET,)
        else:
            self.legal = (FOLD, CHECK_CALL) if may_fold else (CHECK_CALL,)

    def _can_go_above(self, seat: int, top: int) -> bool:
        """Returns whether `seat` and some opponent can each put in more than `top`."""
        stacks, bets = self.stacks, self.bets
        if stacks[seat] + bets[seat] > top:
            for other in self.turns:
                if other != seat and stacks[other] + bets[other] > top:
                    return True
        return False

    def _may_double(self, seat: int) -> bool:
        entitled = self.rules.may_double == "anyone" or seat in self.open_pairs
        return entitled and self.total_after(seat, DOUBLE_BET) > self.total_after(seat, BET_RAISE)

    def copy(self, stacks: list[int]) -> "Round":
        """Returns a copy that takes its bets from `stacks`."""
        twin = Round.__new__(Round)
        for name in Round.__slots__:
            setattr(twin, name, getattr(self, name))
        twin.stacks = stacks
        twin.bets, twin.turns = self.bets[:], self.turns[:]
        return twin
