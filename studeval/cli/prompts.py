"""What `studeval play` tells a player at their turn, and the answers that it accepts."""

from ..cards import RANKS, known
from ..games import Game, row_of
from ..table import Action, Hand, View
from ..table.plain import offer_as_dict
from .advice import Advice
from .draws import name_so_far
from .pot_odds import ASSUMPTION, Call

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
            return _wager(hand)
        case Action.BRING_IN:
            return f"bring [i]n {total}"
        case Action.DOUBLE_BET:
            return f"[d]ouble to {total}"


def _wager(hand: Hand) -> str:
    """Offers a bet, a completion or a raise. A full bet in place of the bring-in completes it."""
    total = hand.raise_to
    match offer_as_dict(hand, Action.BET_RAISE)["verb"]:
        case "complete":
            return f"[r] complete to {total}"
        case "raise":
            return f"[r]aise to {total}"
    completes = Action.BRING_IN in hand.legal_actions() and total == hand.rules.small_bet
    return f"[b]et {total} to complete" if completes else f"[b]et {total}"
