"""One hand of stud, from the antes to the payout."""

from collections.abc import Iterable, Mapping
from functools import partial
from operator import sub

from .._checks import in_order, whole_number
from .._seeds import Seed, seed_key
from ..cards import DECK, UP, Card, CardsLike, KnownCards, parse_dealt
from ..errors import CardError, IllegalActionError, TableError
from .betting import BET_RAISE, FOLD, Action, Round
from .boards import clockwise, may_show_pair
from .dealer import Dealer, OutOfCards, ShuffledDealer
from .events import Event, Move, retell
from .pots import Settlement, Showdown, pay
from .rules import Rules, needs_community_card, rules_or_default
from .seats import chips_by_seat, parse_deal
from .showdown import score
from .view import View


class Hand:
    """Deals, moves from street to street and pays by itself: the caller only acts.

    A hand knows every card. Give a player `view(seat)`, never the hand.
    """

    __slots__ = (
        "_cards",
        "_live",
        "_moves",
        "_put_in",
        "_round",
        "_stacks",
        "actor",
        "community",
        "dealer",
        "is_over",
        "payoffs",
        "players",
        "rules",
        "settlement",
        "showdown",
        "starting_stacks",
        "street",
    )

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int],
        seed: Seed = None,
        cards: Iterable[CardsLike | None] | Mapping[int, CardsLike] | None = None,
        community: CardsLike | None = None,
        *,
        players: Iterable[str] | None = None,
        dealer: Dealer | None = None,
    ) -> None:
        self.rules = rules = rules_or_default(rules)
        self.starting_stacks = tuple(chips_by_seat(stacks, "stacks", 1))
        seats = len(self.starting_stacks)
        self.players = None if players is None else _names(players, seats)
        if dealer is None:
            dealer = _shuffled_dealer(seats, seed, cards, community)
        elif seed is not None or cards is not None or community is not None:
            raise TypeError("a hand takes a dealer, or a seed and fixed cards, but not both")
        self.dealer = dealer

        ante = rules.ante
        self._stacks = [stack - ante if stack > ante else 0 for stack in self.starting_stacks]
        self._cards: list[KnownCards] = [()] * seats
        self._live = list(range(seats))
        self._moves: list[Move] = []
        self._round: Round | None = None
        self._put_in: tuple[int, ...] | None = None  # kept once winnings are in the stacks
        self.community: Card | None = None
        self.street = 3
        self.actor: int | None = None
        self.is_over = False
        self.showdown: tuple[tuple[int, KnownCards | None], ...] = ()  # None is a muck
        self.settlement: Settlement | None = None
        self.payoffs: tuple[int, ...] | None = None
        self._advance(3)

    def legal_actions(self) -> tuple[Action, ...]:
        return self._round.legal if self._round else ()

    def act(self, action: Action | int) -> None:
        """Plays the actor's action. An illegal one raises, and changes nothing."""
        if type(action) is not Action:
            action = Action(whole_number(action, "an action", 0, 4, IllegalActionError))
        seat, betting = self.actor, self._round
        if seat is None or betting is None or action not in betting.legal:
            raise IllegalActionError(self._why_not(action))
        self._moves.append((self.street, seat, action, betting.act(action)))
        if action is FOLD:
            self._live.remove(seat)
        self.actor = betting.actor
        if betting.actor is None:
            self._advance(self.street + 1)

    def view(self, seat: int) -> View:
        if type(seat) is not int or not 0 <= seat < len(self._cards):
            seat = whole_number(seat, "seat", 0, len(self._cards) - 1, TableError)
        return View(
            seat,
            self.rules,
            self._cards[seat],
            self.up_cards,
            self.community,
            self.street,
            self.actor,
            self.legal_actions(),
            self.to_call,
            self.raise_to,
            self.pot,
            tuple(self._live),
            self.starting_stacks,
            tuple(self._stacks),
            self.bets,
            tuple(self._moves),
            self.showdown,
            self.settlement,
            self.payoffs,
        )

    def copy(self) -> "Hand":
        """A hand that goes on by itself from here, with the same cards to come."""
        twin = object.__new__(type(self))
        for name in Hand.__slots__:
            setattr(twin, name, getattr(self, name))
        twin._stacks, twin._cards = self._stacks[:], self._cards[:]
        twin._live, twin._moves = self._live[:], self._moves[:]
        twin._round = self._round and self._round.copy(twin._stacks)
        return twin

    __copy__ = copy

    @property
    def stacks(self) -> tuple[int, ...]:
        return tuple(self._stacks)

    @property
    def put_in(self) -> tuple[int, ...]:
        return self._put_in or tuple(map(sub, self.starting_stacks, self._stacks))

    @property
    def pot(self) -> int:
        return sum(self.put_in)

    @property
    def bets(self) -> tuple[int, ...]:
        """Each seat's chips on this street."""
        return tuple(self._round.bets) if self._round else (0,) * len(self._stacks)

    @property
    def to_call(self) -> int:
        return self._round.to_call() if self._round else 0

    @property
    def raise_to(self) -> int | None:
        return self.total_after(BET_RAISE)

    def total_after(self, action: Action) -> int | None:
        """The actor's street total after a bring-in, bet or raise. None if it is illegal."""
        seat, betting = self.actor, self._round
        if seat is None or betting is None or action < BET_RAISE or action not in betting.legal:
            return None
        return betting.total_after(seat, action if type(action) is Action else Action(action))

    @property
    def live(self) -> tuple[int, ...]:
        """The seats that have not folded."""
        return tuple(self._live)

    @property
    def cards(self) -> tuple[KnownCards, ...]:
        return tuple(self._cards)

    @property
    def up_cards(self) -> tuple[KnownCards, ...]:
        return tuple([cards[UP] for cards in self._cards])

    @property
    def first_to_show(self) -> int | None:
        """Who shows first after seventh street's betting. None if there was none."""
        betting = self._round
        if betting is None or self.street < 7:
            return None
        by_bettor = self.rules.show_first == "bettor" and betting.bettor is not None
        return betting.bettor if by_bettor else betting.opener

    @property
    def moves(self) -> tuple[Move, ...]:
        return tuple(self._moves)

    @property
    def events(self) -> tuple[Event, ...]:
        return tuple(retell(self, self._cards))

    def __repr__(self) -> str:
        state = "over" if self.is_over else f"street {self.street}, actor {self.actor}"
        return f"<Hand of {self.rules.game}, {len(self._stacks)} seats, pot {self.pot}, {state}>"

    def _advance(self, next_street: int) -> None:
        """Deals on until somebody has a decision, or pays."""
        try:
            if len(self._live) > 1:
                for street in range(next_street, 8):
                    self._deal(street)
                    self._open_betting()
                    if self.actor is not None:
                        return
            self._pay()
        except OutOfCards:
            pass

    def _deal(self, street: int) -> None:
        cards, live, dealer = self._cards, self._live, self.dealer
        if street == 7 and needs_community_card(
            DECK - sum(map(len, cards)), len(live), self.rules.burns
        ):
            self.community = dealer.community(self)
        else:
            for seat in live:
                cards[seat] = dealer.deal(self, seat, street)
        self.street = street
        self._round = None

    def _open_betting(self) -> None:
        rules, stacks, live = self.rules, self._stacks, self._live
        if 0 in stacks and sum(1 for seat in live if stacks[seat]) < 2:
            return
        open_pairs: tuple[int, ...] = ()
        if self.street == 4 and rules.may_double != "nobody":
            open_pairs = tuple(seat for seat in live if may_show_pair(self._cards[seat]))
        order = clockwise(live, self.dealer.opener(self))
        self._round = Round(rules, self.street, stacks, order, open_pairs)
        self.actor = self._round.actor

    def _pay(self) -> None:
        cards, seats, shown = self._cards, self._live, {}
        if len(seats) > 1:
            scores = {seat: score(cards[seat], self.community, self.rules.game) for seat in seats}
            turns = self.dealer.showdown(self, scores)
            seats = [seat for seat, _ in turns]
            shown = {seat: scores[seat] for seat, shows in turns if shows}
            self.showdown = tuple([(seat, cards[seat] if shows else None) for seat, shows in turns])
        put_in = self.put_in
        showdown = Showdown(seats, shown, cards, self.community)
        self.settlement = pay(self.rules, put_in, showdown, partial(self.dealer.rake, self))
        self.payoffs = tuple(map(sub, self.settlement.payouts, put_in))
        self._put_in = put_in
        for seat, chips in enumerate(self.settlement.payouts):
            self._stacks[seat] += chips
        self.is_over = True

    def _why_not(self, action: Action) -> str:
        if self.actor is None:
            reason = "the hand is over" if self.is_over else "the hand's record ends here"
            return f"{action.name} is illegal: {reason}"
        legal = ", ".join(legal.name for legal in self.legal_actions())
        return f"{action.name} is illegal for seat {self.actor} now; the legal actions are {legal}"


def _names(players: Iterable[str], seats: int) -> tuple[str, ...]:
    names = tuple(in_order(players, "players"))
    if len(names) != seats or not all(isinstance(name, str) for name in names):
        raise TableError(f"players must be {seats} names, one for each stack, not {names!r}")
    return names


def _shuffled_dealer(
    seats: int,
    seed: Seed,
    cards: Iterable[CardsLike | None] | Mapping[int, CardsLike] | None,
    community: CardsLike | None,
) -> ShuffledDealer:
    if cards is None and community is None:
        return ShuffledDealer(seed_key(seed), seats)
    if isinstance(cards, Mapping):
        for seat in cards:
            whole_number(seat, "a seat in cards", 0, seats - 1, TableError)
        hands = [cards.get(seat) for seat in range(seats)]
    else:
        hands = [] if cards is None else list(in_order(cards, "cards"))
    if len(hands) > seats:
        raise TableError(f"cards has {len(hands)} seats, but there are {seats} stacks")
    fixed, shared = parse_deal(hands, community, parse_dealt)
    for seat, held in enumerate(fixed):
        if len(held) > 7:
            raise CardError(f"seat {seat}: a player gets at most 7 cards, not {len(held)}")
    return ShuffledDealer(seed_key(seed), seats, fixed, shared)
