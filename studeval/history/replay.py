"""Plays a record on the real Hand. The engine decides; the record only deals."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..cards import Card, KnownCards
from ..table import Action, Dealer, Hand
from ..table.dealer import OutOfCards
from ..table.pots import rake_in_turn
from ..table.showdown import Score
from .record import Entry, Record, could_be_rake

# A recorded bet may be a double one, or an all-in for no more than the bring-in.
_MEANINGS = {Action.BET_RAISE: (Action.BET_RAISE, Action.DOUBLE_BET, Action.BRING_IN)}


class RecordedDealer(Dealer):
    __slots__ = ("record",)

    def __init__(self, record: Record) -> None:
        self.record = record

    def deal(self, hand: Hand, seat: int, street: int) -> KnownCards:
        cards = self.record.cards
        if any(len(cards[other]) < street for other in hand.live):
            raise OutOfCards
        return cards[seat][:street]

    def community(self, hand: Hand) -> Card:
        if self.record.community is None:
            raise OutOfCards
        return self.record.community

    def opener(self, hand: Hand) -> int:
        boards = hand.up_cards
        if not any(None in boards[seat] for seat in hand.live):
            return super().opener(hand)
        for entry in self.record.entries:
            if entry.street == hand.street and entry.seat in hand.live:
                # Who folds first on third street was passed the turn by a player all-in.
                before = hand.live[hand.live.index(entry.seat) - 1]
                return entry.seat if hand.stacks[before] else before
        raise OutOfCards

    def showdown(self, hand: Hand, scores: Mapping[int, Score]) -> Sequence[tuple[int, bool]]:
        turns = {seat: shows for seat, shows in self.record.showdown if seat in scores}
        contenders = [seat for seat in scores if turns.get(seat, True)]
        partly_unknown = [seat for seat in contenders if None in hand.cards[seat]]
        if partly_unknown and len(contenders) > 1:
            # Unless the hand was paid on what was shown, unknown cards would decide it.
            shown = [seat for seat, shows in turns.items() if shows]
            is_decided = len(shown) == 1 or (shown and all(any(scores[seat]) for seat in shown))
            if not is_decided or self.record.recorded_payoffs(hand) is None:
                raise OutOfCards
        for seat in contenders:
            turns.setdefault(seat, seat not in partly_unknown and len(contenders) > 1)
        return list(turns.items())

    def rake(self, hand: Hand, pots: list[int]) -> Sequence[int]:
        record = self.record
        rake = record.rake
        if rake is None:
            payoffs = record.recorded_payoffs(hand)
            if payoffs is None:
                return super().rake(hand, pots)
            rake = -sum(payoffs) if could_be_rake(-sum(payoffs), sum(pots)) else 0
        if rake > sum(pots):
            raise record.error(f"the rake of {record.money_text(rake)} is more than the pot")
        rakes = [pot - left for pot, left in zip(pots, record.pots, strict=False)]
        if len(rakes) == len(pots) and sum(rakes) == rake and min(rakes) >= 0:
            return rakes
        return rake_in_turn(pots, Fraction(rake, sum(pots) or 1))


def replay(record: Record) -> Hand:
    hand = Hand(record.rules, record.stacks, players=record.players, dealer=RecordedDealer(record))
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
    """Some records have a check by the only player with chips, whom the engine does not ask."""
    put_in = hand.put_in
    with_chips = [seat for seat in hand.live if put_in[seat] < hand.starting_stacks[seat]]
    return entry.action is Action.CHECK_CALL and not entry.total and with_chips == [entry.seat]


def _action(record: Record, hand: Hand, entry: Entry) -> Action:
    """The legal action that an entry stands for."""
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
    cause = f"{name!r} goes to {record.money_text(entry.total)}, where the rules give {due}"
    raise record.error(cause, entry.line)


def _what_is_missing(record: Record, hand: Hand) -> str:
    if hand.actor is not None:
        return f"it is the turn of {record.players[hand.actor]!r} on street {hand.street}"
    if hand.street == 7:
        return "it does not give the cards that decide the showdown"
    return f"it does not deal and open as the rules ask after street {hand.street}"
