"""What `studeval play` tells a player at their turn, and the answers that it accepts."""

from collections import Counter

from ..cards import MOST_CARDS, RANKS, Cards, ace_low, known, rank_of
from ..games import Game, row_of
from ..scoring import best_five
from ..scoring.names import high_name, low_name
from ..table import Action, Hand, View
from .pot_odds import ASSUMPTION, Advice, Call

_ANSWERS = {
    Action.FOLD: ("f", "fold"),
    Action.CHECK_CALL: ("c", "k", "check", "call"),
    Action.BET_RAISE: ("b", "r", "bet", "raise", "complete"),
    Action.BRING_IN: ("i", "bring in", "bring-in", "bring"),
    Action.DOUBLE_BET: ("d", "double"),
}
HELP, HINT = ("?", "help"), ("h", "hint")
_MEANINGS = {
    Action.FOLD: "give up the hand, and what you have put in",
    Action.CHECK_CALL: "stay in, by matching the bet if there is one",
    Action.BET_RAISE: "put in more, so that the others must match it or fold",
    Action.BRING_IN: "post the small forced bet, which the worst up card must pay",
    Action.DOUBLE_BET: "make a big bet on fourth street, which a pair showing allows",
}
_ACE = RANKS.index("A")
_BY_SETS = {
    (): "high card",
    (2,): "pair",
    (2, 2): "two pair",
    (3,): "three of a kind",
    (4,): "four of a kind",
}


def aim(game: Game) -> str:
    """Says what wins in a game."""
    row = row_of(game)
    if row.has_qualifier:
        low = f"five different ranks, A to {RANKS[row.highest_low_rank]}"
        return f"The best high splits the pot with the best low: {low}."
    if row.is_split:
        return "The best high splits the pot with the best low. Aces are low; pairs are bad."
    if row.plays_high:
        return "The best five of your seven cards take the pot."
    return "The lowest five of your seven cards take the pot. Aces are low; pairs are bad."


def situation(view: View) -> str:
    """Describes the player's hand, the pot, and the odds of a call if there is a bet."""
    name = name_so_far(tuple(known([*view.cards, view.community])), view.rules.game)
    text = f"Your hand: {name}.\nPot {view.pot}, your stack {view.stacks[view.actor or 0]}."
    call, later = (Call.facing(view, if_all_stay) for if_all_stay in (False, True))
    if not call.chips:
        return text
    odds = f"Pot odds {call.pot / call.chips:.1f} to 1: a call needs {call.break_even:.0%} equity"
    return f"{text} {odds}{f', or {later.break_even:.0%} if all stay' * (later.pot > call.pot)}."


def hint(view: View) -> str:
    """Gives the player's equity beside the price of a call."""
    return f"You have about {Advice.from_view(view)}.\nThe first figure assumes that {ASSUMPTION}."


def question(hand: Hand) -> str:
    """Returns the prompt that lists the legal actions, such as "[f]old, [c]all 10, ..."."""
    offers = ", ".join(_offer(hand, action) for action in hand.legal_actions())
    return f"{offers}, [h]int, [q]uit, [?]: "


def explanations(hand: Hand) -> list[str]:
    """Returns a line of help for each legal action."""
    return [f"  {_offer(hand, action)}: {_MEANINGS[action]}" for action in hand.legal_actions()]


def action_named(answer: str, hand: Hand) -> Action | None:
    """Returns the legal action that the player typed, or None if there is no such action."""
    if answer in ("k", "check") and hand.to_call:  # a check must never turn into a call
        return None
    return next((action for action in hand.legal_actions() if answer in _ANSWERS[action]), None)


def _offer(hand: Hand, action: Action) -> str:
    total = hand.total_after(action)
    match action:
        case Action.FOLD:
            return "[f]old"
        case Action.CHECK_CALL:
            return f"[c]all {hand.to_call}" if hand.to_call else "[c]heck"
        case Action.BET_RAISE:
            return f"[r]aise to {total}" if any(hand.bets) else f"[b]et {total}"
        case Action.BRING_IN:
            return f"bring [i]n {total}"
        case Action.DOUBLE_BET:
            return f"[d]ouble to {total}"


def name_so_far(cards: Cards, game: Game) -> str:
    """Describes three to seven cards as a player would, including any draw to a low."""
    high, low = best_five(cards, game) if len(cards) >= 5 else (None, None)
    row = row_of(game)
    names = [high.name if high else _short_high_name(cards)] if row.plays_high else []
    top = row.highest_low_rank
    lows = {rank_of(card): card for card in cards if rank_of(card) in (*range(top + 1), _ACE)}
    if low:
        names.append(f"{low.name} low")
    elif row.plays_low and len(lows) + MOST_CARDS - len(cards) >= 5:
        draw = low_name(map(rank_of, sorted(lows.values(), key=ace_low, reverse=True)))
        names.append(f"drawing to a low with {draw}" if len(lows) > 1 else "one low card")
    elif row.plays_low:
        names.append("no low" if row.has_qualifier else "drawing to a paired low")
    return "; ".join(names)


def _short_high_name(cards: Cards) -> str:
    """Names the high of fewer than five cards, which cannot be a straight or a flush."""
    counts = Counter(map(rank_of, cards))
    best_first = sorted(cards, key=lambda card: (counts[rank_of(card)], card), reverse=True)
    sets = tuple(count for count in counts.values() if count > 1)
    return high_name(_BY_SETS[sets], [*map(rank_of, best_first)])
