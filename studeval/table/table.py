"""`Table`, which keeps players and their stacks from hand to hand."""

from __future__ import annotations

from random import Random, SystemRandom
from typing import Any, Literal, Self, overload

from .._util.checks import whole_number
from .._util.seeds import Seed, seed_key
from ..cards import MOST_SEATS, CardsLike
from ..errors import IllegalActionError, TableError
from .betting import Action
from .hand import Hand, View
from .live import LiveHand
from .plain import rules_as_dict
from .player import Player
from .rules import Rules, checked_rules, rules_or_default
from .seats import FixedCards
from .snapshot import Stored, read_snapshot, write_snapshot
from .transcript import at_seats


class Table:
    """A table of up to eight named players, whose chips carry over from hand to hand.

    A player has the same seat number in every hand as at the table. Sitting down, sitting out and
    adding chips during a hand take effect from the next deal. With no `seed`, or with a
    `random.SystemRandom`, every hand is shuffled from the system's entropy.

    >>> table = Table(Rules(), seed=1)
    >>> table.sit("Ann", 100), table.sit("Bo", 100)
    (0, 1)
    >>> hand = table.deal(cards=["AsAd2c", "7h8dKs"])
    >>> table.act("Ann", Action.BET_RAISE)
    >>> table.act("Bo", Action.FOLD)
    >>> table.stacks
    {'Ann': 101, 'Bo': 99}
    """

    __slots__ = ("_dealt_in", "_hand", "_is_playing", "_players", "_random", "_rules")

    def __init__(self, rules: Rules | None = None, seed: Seed = None) -> None:
        self._rules = rules_or_default(rules)
        uses_entropy = seed is None or isinstance(seed, SystemRandom)
        self._random = None if uses_entropy else Random(seed_key(seed))
        self._players: dict[str, Player] = {}
        self._hand: Hand | LiveHand | None = None
        self._dealt_in: set[str] = set()  # the hand's players, less any who have left since
        self._is_playing = False  # whether the hand's results have yet to reach their stacks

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
        _, seat, chips, _ = self._player(name)
        if self._hand and self._is_playing and name in self._dealt_in:
            if seat in self._hand.live:
                raise TableError(f"{name!r} cannot leave during a hand without folding first")
            chips -= self._hand.put_in[seat]
        self._dealt_in.discard(name)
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

        The hand's seats are the table's, up to the last that is dealt in. Any other seat among them
        has 0 chips and the name None. `cards` goes by those seats, as in `{2: "AsAd2c"}`. With
        `live=True` it is a `LiveHand`, to which you deal the cards yourself.
        """
        self._between_hands("deal")
        playing = [player for player in self.players if player.stack and not player.sitting_out]
        if len(playing) < 2:
            raise TableError(f"a hand needs 2 players with chips, but the table has {len(playing)}")
        names: list[str | None] = [None] * (playing[-1].seat + 1)
        stacks = [0] * len(names)
        for player in playing:
            names[player.seat], stacks[player.seat] = player.name, player.stack
        hand: Hand | LiveHand
        if not live:
            hand = Hand(self.rules, stacks, self._random, cards, community, players=names)
        elif cards is None and community is None:
            hand = LiveHand(self.rules, stacks, names)
        else:
            raise TableError("a live hand takes no fixed cards: give them to its deal method")
        self._hand, self._is_playing = hand, True
        self._dealt_in = {player.name for player in playing}
        return hand

    def act(self, name: str, action: Action | int) -> None:
        """Plays a legal action if it is that player's turn, or raises `IllegalActionError`."""
        hand = self._hand
        if hand is None or hand.is_over:
            raise IllegalActionError(f"{name!r} cannot act: no hand is being played")
        if (seat := self._seat_in_hand(name)) is None:
            raise IllegalActionError(f"{name!r} cannot act: they are not in the hand")
        if hand.actor not in (None, seat):
            actor = next(player.name for player in self.players if player.seat == hand.actor)
            raise IllegalActionError(f"{name!r} cannot act: it is the turn of {actor!r}")
        hand.act(action, seat)

    def view(self, name: str | None = None) -> View | None:
        """Returns a player's `View` of the current or last hand, or None before the first.

        Anybody who was not dealt in, or has left since, gets a spectator's view.
        """
        return None if self._hand is None else self._hand.view(self._seat_in_hand(name))

    def to_dict(self, name: str | None = None) -> dict[str, Any]:
        """Returns all that a player's client needs to draw the table, as data for `json.dumps`.

        It has the `rules`, the seated `players`, and the `hand`, which is `view(name).to_dict()` or
        None. It has no card that the player may not see.
        """
        view = self.view(name)
        return {
            "rules": rules_as_dict(self._rules),
            "players": [player._asdict() for player in self.players],
            "hand": view and view.to_dict(),
        }

    def snapshot(self) -> dict[str, Any]:
        """Returns the whole table as data for `json.dumps`, which `Table.restore` opens.

        It has every card, including those not yet dealt, so keep it private.

        >>> table = Table()
        >>> table.sit("Ann", 100)
        0
        >>> Table.restore(table.snapshot()).stacks
        {'Ann': 100}
        """
        stored = Stored(self._rules, self.players, self._hand, self._dealt_in, self._random)
        return write_snapshot(stored)

    @classmethod
    def restore(cls, data: dict[str, Any]) -> Self:
        """Returns a table that goes on exactly as the one that made this `snapshot` would have.

        Raises `TableError` if the snapshot is damaged, or is in the format of a later release.
        """
        rules, players, hand, dealt_in, random = read_snapshot(data)
        table = cls(rules)
        table._players = {player.name: player for player in players}
        table._hand, table._dealt_in, table._random = hand, dealt_in, random
        table._is_playing = hand is not None and not hand.is_over
        return table

    def resume(self, hand: Hand | LiveHand) -> None:
        """Continues a hand from elsewhere, such as `record.resume()`, and takes on its rules.

        Its players must be seated with the chips that they started it with, except that one who has
        folded may have left. Play on through `table.hand`, which has the table's seat numbers: it
        is a copy if the hand's own are different.
        """
        if not isinstance(hand, Hand | LiveHand):
            raise TypeError(f"resume takes a Hand or a LiveHand, not {type(hand).__name__}")
        self._between_hands("resume a hand")
        if hand.players is None:
            raise TableError("the hand must have its players' names, to say whose it is")
        seated: dict[int, Player] = {}  # by their seat in the hand
        for seat, (name, stack) in enumerate(zip(hand.players, hand.starting_stacks, strict=True)):
            if name is None or not stack or (name not in self._players and seat not in hand.live):
                continue
            if (player := self._player(name)) in seated.values():
                raise TableError(f"{name!r} has two seats in the hand")
            if player.stack != stack:
                raise TableError(
                    f"{name!r} started the hand with {stack:,} chips, but has {player.stack:,}"
                )
            seated[seat] = player
        self._hand = at_seats(hand, {seat: player.seat for seat, player in seated.items()})
        self._rules, self._is_playing = hand.rules, True
        self._dealt_in = {player.name for player in seated.values()}

    def _player(self, name: str) -> Player:
        self._collect()
        if name not in self._players:
            raise TableError(f"{name!r} is not at the table")
        return self._players[name]

    def _seat_in_hand(self, name: str | None) -> int | None:
        if not isinstance(name, str | None):
            raise TypeError(f"a table takes a player's name, not {name!r}")
        return self._players[name].seat if name in self._dealt_in else None

    def _between_hands(self, purpose: str) -> None:
        self._collect()
        if self._is_playing:
            raise TableError(f"cannot {purpose} during a hand: play it out first")

    def _collect(self) -> None:
        """If the hand has just ended, adds each player's result to their stack."""
        if self._hand and self._is_playing and (payoffs := self._hand.payoffs):
            for name in self._dealt_in:
                player = self._players[name]
                self._players[name] = player._replace(stack=player.stack + payoffs[player.seat])
            self._is_playing = False
