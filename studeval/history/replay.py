"""Replays a record as a `Hand`. The record supplies the cards, and the hand applies the rules."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..cards import Card, KnownCards
from ..table import Action, Hand, Rules, View, boards
from ..table.deck import CardSource
from ..table.pots import rake_in_turn
from ..table.rules import CHOICES
from ..table.showdown import Showdown, Turns, score
from .facts import Entry, Facts

# A recorded bet may stand for a double bet, or for an all-in of no more than the bring-in.
_MEANINGS = {Action.BET_RAISE: (Action.BET_RAISE, Action.DOUBLE_BET, Action.BRING_IN)}


def could_be_rake(missing: int, pot: int) -> bool:
    """Returns whether `missing` chips that nobody won may be rake: at most a tenth of the pot."""
    return 0 <= missing <= -(-pot // 10)


class _RecordedCards(CardSource):
    """Deals the cards that a record gives. A seat gets nothing once its recorded cards run out."""

    __slots__ = ("_record",)

    def __init__(self, record: Facts) -> None:
        self._record = record

    def deal(self, cards: list[KnownCards], live: Sequence[int], street: int) -> None:
        for seat in live:
            if len(recorded := self._record.cards[seat]) >= street:
                cards[seat] = recorded[:street]

    def community(self, cards: Sequence[KnownCards]) -> Card | None:
        return self._record.community


class Replayed:
    """What a replayed hand and its views keep of the record."""

    __slots__ = ()

    _record: Facts
    _follows_opener_tie: bool

    @property
    def record(self) -> Facts:
        """The record that the hand was replayed from. A view's gives away no hidden card."""
        return self._record

    @property
    def follows_opener_tie(self) -> bool:
        """False if boards tied, and the record's opener is not the one `rules.opener_tie` picks."""
        return self._follows_opener_tie


class ReplayedHand(Replayed, Hand):
    """A `Hand` that is dealt from a record.

    If the record stops before the next cards, so does the hand: it is not over, and has no actor.
    """

    __slots__ = ("_follows_opener_tie", "_record")

    def __init__(self, record: Facts, rules: Rules) -> None:
        self._record, self._follows_opener_tie = record, True
        super().__init__(rules, record.stacks, cards=_RecordedCards(record), players=record.players)

    def view(self, seat: int | None) -> View:
        """Returns a `View` of all that `seat` may know now. With None, it is a spectator's."""
        return ReplayedView(self, seat)

    def _deal(self, street: int) -> bool:
        if street == 7 and self._is_deck_short():
            are_recorded = [self._record.community is not None]
        else:
            are_recorded = [len(self._record.cards[seat]) >= street for seat in self._live]
        if any(are_recorded) or street == 3:  # a hand is on third street before it has any cards
            super()._deal(street)
        return all(are_recorded)

    def _opener(self) -> int | None:
        live = self._live
        if any(None in self._up_cards[seat] for seat in live):
            first = self._first_to_act()
            if first is None:
                return None
            # If the previous seat is all-in, it may be the real opener, whose turn was skipped.
            # Assume that it is, because the opener may not fold on third street and others may.
            before = live[live.index(first) - 1]
            return first if self._stacks[before] else before
        opener = super()._opener()
        if self._street > 3 and "opener_tie" in self._record.unstated_rules:
            return self._tied_opener(opener)
        return opener

    def _first_to_act(self) -> int | None:
        """Returns the live seat that acts first on this street in the record, if there is one."""
        turns = (entry for entry in self._record.entries if entry.street == self._street)
        return next((entry.seat for entry in turns if entry.seat in self._live), None)

    def _tied_opener(self, by_rule: int | None) -> int | None:
        """Among seats tied for the best board, returns one that fits the recorded first actor."""
        tied = boards.best_boards(self._rules.game, self._up_cards, self._live)
        first, fitting = self._first_to_act(), []
        for seat in tied:
            with_chips = (each for each in boards.clockwise(self._live, seat) if self._stacks[each])
            if next(with_chips, None) == first:
                fitting.append(seat)
        if by_rule in fitting or not fitting:
            return by_rule
        self._follows_opener_tie = False
        return fitting[0]

    def _show_down(self) -> Showdown | None:
        """Shows and mucks as the record does. Returns None if it stops before the result."""
        record, cards = self._record, self._cards
        turns = {seat: shows for seat, shows in record.showdown if seat in self._live}
        if len(turns) < len(self._live) and (record.lists_showdown or record.is_unpaid(self)):
            self._showdown = self._turns(turns)
            return None
        contenders = [seat for seat in self._live if turns.get(seat, True)]
        partly_unknown = [seat for seat in contenders if None in cards[seat]]
        has_shown = any(turns.values())
        for seat in contenders:
            turns.setdefault(seat, seat not in partly_unknown and len(contenders) > 1)
        if partly_unknown and len(contenders) > 1:
            # Unknown cards could change the winner. So go on only if the record has a result, and
            # the hands that were shown are enough to decide it.
            shown = [score(cards[s], self._community, record.game) for s in turns if turns[s]]
            is_decided = has_shown and (len(shown) == 1 or all(map(any, shown)))
            if not is_decided or record.recorded_payoffs(self) is None:
                return None
        return self._showdown_of(self._turns(turns))

    def _turns(self, shows: dict[int, bool]) -> Turns:
        return tuple((seat, self._cards[seat] if shows[seat] else None) for seat in shows)

    def _rake(self, pots: list[int]) -> Sequence[int]:
        """Returns each pot's rake as recorded, or else as implied by the recorded result."""
        record = self._record
        rake = record.rake
        if rake is None:
            payoffs = record.recorded_payoffs(self)
            if payoffs is None:
                return super()._rake(pots)
            missing = -sum(payoffs)
            rake = missing if missing > record.slack and could_be_rake(missing, sum(pots)) else 0
        if rake > sum(pots):
            raise record.error(f"the rake of {record.money_text(rake)} is more than the pot")
        rakes = [pot - left for pot, left in zip(pots, record.pots, strict=False)]
        if len(rakes) == len(pots) and sum(rakes) == rake and min(rakes) >= 0:
            return rakes
        return rake_in_turn(pots, Fraction(rake, sum(pots) or 1))

    def _waiting_for(self) -> str:
        is_stopped = self._actor is None and not self.is_over
        return "the hand's record ends here" if is_stopped else super()._waiting_for()


class ReplayedView(Replayed, View):
    """A view of a replayed hand. It keeps the part of the record that the seat may know."""

    __slots__ = ("_follows_opener_tie", "_record")

    def __init__(self, hand: ReplayedHand, seat: int | None) -> None:
        super().__init__(hand, seat)
        self._record, self._follows_opener_tie = hand.record.seen_in(self), hand.follows_opener_tie

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        own = {name: getattr(self, name) for name in self.__slots__}
        return None, super().__getstate__()[1] | own


def replay(record: Facts) -> Hand:
    """Plays a record and returns the `Hand`.

    If the record does not state how opener ties or odd chips are decided, the choices are tried in
    turn, and the hand gets the one that fits.
    """
    hand = _play(record, record.rules)
    if not hand.follows_opener_tie:
        hand = _play(record, replace(hand.rules, opener_tie="suit"))
    if "odd_chip" in record.unstated_rules and record.agrees_with(hand) is False:
        choices: Any = CHOICES["odd_chip"]
        others = (_play(record, replace(hand.rules, odd_chip=choice)) for choice in choices)
        return next(filter(record.agrees_with, others), hand)
    return hand


def _play(record: Facts, rules: Rules) -> ReplayedHand:
    """Plays a record under `rules`, and raises `HistoryError` if the two do not fit."""
    hand = ReplayedHand(record, rules)
    for entry in record.entries:
        if hand.actor == entry.seat or not _is_idle_check(hand, entry):
            hand.act(_action(record, hand, entry))
    if not hand.is_over and record.recorded_payoffs(hand) is not None:
        raise record.error(f"it has a result, but {_what_is_missing(record, hand)}")
    if hand.is_over or hand.actor is not None:
        for name, recorded, dealt in zip(record.players, record.cards, hand.cards, strict=True):
            if len(recorded) > len(dealt):
                raise record.error(f"{name!r} gets {len(recorded)} cards, but is due {len(dealt)}")
        if record.community != hand.community:
            raise record.error("it has a community card where none is due")
    return hand


def _is_idle_check(hand: Hand, entry: Entry) -> bool:
    """Returns whether this is a check by the only player with chips, which a `Hand` skips."""
    put_in = hand.put_in
    with_chips = [seat for seat in hand.live if put_in[seat] < hand.starting_stacks[seat]]
    return entry.action is Action.CHECK_CALL and not entry.total and with_chips == [entry.seat]


def _action(record: Facts, hand: Hand, entry: Entry) -> Action:
    """Returns the legal action that an entry stands for, or raises `HistoryError`."""
    name = record.players[entry.seat]
    if (hand.actor, hand.street) != (entry.seat, entry.street):
        reason = "the hand is over" if hand.is_over else _what_is_missing(record, hand)
        raise record.error(f"{name!r} acts on street {entry.street}, but {reason}", entry.line)
    legal = hand.legal_actions()
    if entry.total is None and entry.action in legal:
        return entry.action
    meanings = [action for action in _MEANINGS.get(entry.action, [entry.action]) if action in legal]
    if entry.total is None or not meanings:
        options = " or ".join(action.name for action in legal)
        raise record.error(f"{name!r} may not {entry.action.name}, only {options}", entry.line)

    call = hand.bets[entry.seat] + hand.to_call
    totals = {action: hand.total_after(action) or call for action in meanings}
    for action, total in totals.items():
        if total == entry.total:
            return action
    # Some records trim a wager to what the opponents can match. The excess comes back anyway.
    reach = max(hand.bets[seat] + hand.stacks[seat] for seat in hand.live if seat != entry.seat)
    for action, total in totals.items():
        if reach <= entry.total < total:
            return action
    due = " or ".join(record.money_text(total) for total in totals.values())
    cause = f"{name!r} makes it {record.money_text(entry.total)}, but the rules allow only {due}"
    raise record.error(cause, entry.line)


def _what_is_missing(record: Facts, hand: Hand) -> str:
    """Explains why a replayed hand has stopped short of the end."""
    if hand.actor is not None:
        return f"it is the turn of {record.players[hand.actor]!r} on street {hand.street}"
    if hand.street == 7:
        return "it does not give the cards that decide the showdown"
    return f"its cards or its opener do not follow the rules, from street {hand.street}"
