"""PokerKit, set up in the way that makes it a sound oracle."""

import pokerkit
from pokerkit import Automation

from studeval import Action

GAMES = {
    "stud8": pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter,
    "stud": pokerkit.FixedLimitSevenCardStud,
    "razz": pokerkit.FixedLimitRazz,
}
BY_HAND = tuple(set(Automation) - {Automation.HOLE_DEALING, Automation.CARD_BURNING})


def game(rules, automations=tuple(Automation)):
    return GAMES[rules.game](
        automations, True, rules.ante, rules.bring_in, rules.small_bet, rules.big_bet
    )


def legal_actions(state):
    offers = (
        state.can_fold(),
        state.can_check_or_call(),
        state.can_complete_bet_or_raise_to(),
        state.can_post_bring_in(),
    )
    return tuple(action for action, is_offered in zip(Action, offers, strict=False) if is_offered)


def act(state, action):
    (state.fold, state.check_or_call, state.complete_bet_or_raise_to, state.post_bring_in)[action]()
