"""`Table`, which keeps players and their stacks from hand to hand."""

from __future__ import annotations

from random import Random, SystemRandom
from typing import Literal, NamedTuple, overload

from .._checks import whole_number
from .._docs import with_field_docs
from .._seeds import Seed, seed_key
from ..cards import MOST_SEATS, CardsLike
from ..errors import TableError
from .hand import Hand
from .live import LiveHand
from .rules import Rules, checked_rules, rules_or_default
from .seats import FixedCards


@with_field_docs
class Player(NamedTuple):
    """Somebody seated at a `Table`.

    - `name`: the player's name.
    - `seat`: their place at the table. A hand numbers only those who are dealt in.
    - `stack`: their chips as of the last finished hand, with any that they have added since.
    - `sitting_out`: whether they are left out of new hands.
    """

    name: str
    seat: int
    stack: int
    sitting_out: bool = False


class Table:
    """A table of up to eight named players, whose chips carry over from hand to hand.

    Sitting down, sitting out and adding chips during a hand take effect from the next deal. With no
    `seed`, or with a `random.SystemRandom`, every hand is shuffled from the system's entropy.

    >>> table = Table(Rules(), seed=1)
    >>> table.sit("Ann", 100), table.sit("Bo", 100)
    (0, 1)
    >>> hand = table.deal(cards=["AsAd2c", "7h8dKs"])
    >>> hand.act(Action.BET_RAISE)
    >>> hand.act(Action.FOLD)
    >>> table.stacks
    {'Ann': 101, 'Bo': 99}
    """

    __slots__ = ("_hand", "_in_hand", "_players", "_random", "_rules")

    def __init__(self, rules: Rules | None = None, seed: Seed = None) -> None:
        self._rules = rules_or_default(rules)
        uses_entropy = seed is None or isinstance(seed, SystemRandom)
        self._random = None if uses_entropy else Random(seed_key(seed))
        self._players: dict[str, Player] = {}
        self._hand: Hand | LiveHand | None = None
        self._in_hand: dict[str, int] = {}  # by name, the seats whose results are still to come

    @property
    def hand(self) -> Hand | LiveHand | None:
        """The hand that is being played, or else the last one, or None before the first."""
        return self._hand

    @property
    def rules(self) -> Rules:
        """The rules for the next hand. You can set them between hands, to raise the limits."""
        return self._rules

    @rules.setter
    def rules(self, rules: Rules) -> None:
        checked_rules(rules)
        self._between_hands("change the rules")
        self._rules = rules

    @property
    def players(self) -> tuple[Player, ...]:
        """Everybody seated, in seat order."""
        self._collect()
        return tuple(sorted(self._players.values(), key=lambda player: player.seat))

    @property
    def stacks(self) -> dict[str, int]:
        """Each player's `stack` by name. It does not change with the bets of an unfinished hand."""
        return {player.name: player.stack for player in self.players}

    def sit(self, name: str, chips: int, seat: int | None = None) -> int:
        """Seats a player, by default in the first empty seat, and returns the seat."""
        if not isinstance(name, str) or not name:
            raise TableError(f"a player's name must be text, not {name!r}")
        if name in self._players:
            raise TableError(f"{name!r} is already at the table")
        stack = whole_number(chips, f"the chips of {name!r}", 1, error=TableError)
        empty = set(range(MOST_SEATS)) - {player.seat for player in self._players.values()}
        if not empty:
            raise TableError(f"there is no seat for {name!r}: all {MOST_SEATS} are taken")
        if seat is None:
            seat = min(empty)
        seat = whole_number(seat, "seat", 0, MOST_SEATS - 1, TableError)
        if seat not in empty:
            raise TableError(f"seat {seat} is taken")
        self._players[name] = Player(name, seat, stack)
        return seat

    def leave(self, name: str) -> int:
        """Frees the seat and returns the player's chips. A player in a hand must first fold."""
        chips, hand = self._player(name).stack, self._hand
        if hand and name in self._in_hand:
            if self._in_hand[name] in hand.live:
                raise TableError(f"{name!r} cannot leave during a hand without folding first")
            chips -= hand.put_in[self._in_hand.pop(name)]
        del self._players[name]
        return chips

    def sit_out(self, name: str) -> None:
        """Leaves a player out of the coming hands. They keep their seat."""
        self._players[name] = self._player(name)._replace(sitting_out=True)

    def sit_in(self, name: str) -> None:
        """Deals a player in again."""
        self._players[name] = self._player(name)._replace(sitting_out=False)

    def add_chips(self, name: str, chips: int) -> None:
        """Adds to a player's stack. They can bet those chips from the next deal."""
        player = self._player(name)
        stack = player.stack + whole_number(chips, "chips", 1, error=TableError)
        self._players[name] = player._replace(stack=stack)

    @overload
    def deal(
        self,
        cards: FixedCards | None = None,
        community: CardsLike | None = None,
        *,
        live: Literal[False] = False,
    ) -> Hand: ...
    @overload
    def deal(self, *, live: Literal[True]) -> LiveHand: ...
    def deal(
        self,
        cards: FixedCards | None = None,
        community: CardsLike | None = None,
        *,
        live: bool = False,
    ) -> Hand | LiveHand:
        """Starts and returns a hand among the players who have chips and are not sitting out.

        `hand.players` says who is in each of the hand's seats. With `live=True` it is a `LiveHand`,
        to which you deal the cards yourself.
        """
        self._between_hands("deal")
        playing = [player for player in self.players if player.stack and not player.sitting_out]
        if len(playing) < 2:
            raise TableError(f"a hand needs 2 players with chips, but the table has {len(playing)}")
        stacks, names = [player.stack for player in playing], [player.name for player in playing]
        hand: Hand | LiveHand
        if not live:
            hand = Hand(self.rules, stacks, self._random, cards, community, players=names)
        elif cards is None and community is None:
            hand = LiveHand(self.rules, stacks, names)
        else:
            raise TableError("a live hand takes no fixed cards: give them to its deal method")
        self._hand, self._in_hand = hand, {name: seat for seat, name in enumerate(names)}
        return hand

    def resume(self, hand: Hand | LiveHand) -> None:
        """Takes up a hand, whose players must be seated with the chips that they started it with.

        A player who has folded need not be seated, as they may have left.
        """
        if not isinstance(hand, Hand | LiveHand):
            raise TypeError(f"resume takes a Hand or a LiveHand, not {type(hand).__name__}")
        self._between_hands("resume a hand")
        if hand.players is None:
            raise TableError("the hand must have its players' names, to say whose it is")
        in_hand: dict[str, int] = {}
        for seat, (name, stack) in enumerate(zip(hand.players, hand.starting_stacks, strict=True)):
            if not stack or (name not in self._players and seat not in hand.live):
                continue
            if name in in_hand:
                raise TableError(f"{name!r} has two seats in the hand")
            if (held := self._player(name).stack) != stack:
                raise TableError(
                    f"{name!r} started the hand with {stack:,} chips, but has {held:,}"
                )
            in_hand[name] = seat
        self._hand, self._in_hand = hand, in_hand

    def _player(self, name: str) -> Player:
        self._collect()
        if name not in self._players:
            raise TableError(f"{name!r} is not at the table")
        return self._players[name]

    def _between_hands(self, purpose: str) -> None:
        self._collect()
        if self._in_hand:
            raise TableError(f"cannot {purpose} during a hand: play it out first")

    def _collect(self) -> None:
        """If the current hand is over, adds each player's result to their stack."""
        if self._hand and (payoffs := self._hand.payoffs):
            for name, seat in self._in_hand.items():
                player = self._players[name]
                self._players[name] = player._replace(stack=player.stack + payoffs[seat])
            self._in_hand = {}
