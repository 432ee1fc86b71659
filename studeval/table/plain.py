"""Converts rules and views to plain data for a client. docs/card-room.md lists the fields."""

from dataclasses import asdict
from operator import sub
from typing import Any

from ..cards import KnownCards, format_cards
from .betting import CHECK_CALL, FOLD, Action
from .events import verb_of
from .pots import called_chips, cut_pots
from .rules import Rules
from .showdown import hand_names


def rules_as_dict(rules: Rules) -> dict[str, Any]:
    percent = rules.rake_percent
    return asdict(rules) | {"rake_percent": percent if type(percent) is int else float(percent)}


def view_as_dict(view: Any) -> dict[str, Any]:
    """Reads only the public attributes of a `View`, so it can hold nothing that the view hides."""
    is_actor = view.seat is not None and view.seat == view.actor
    by_seat = "players", "live", "starting_stacks", "stacks", "bets", "put_in", "payoffs"
    return {
        **{name: getattr(view, name) for name in ("seat", "street", "actor", "is_over", "pot")},
        **{name: _listed(getattr(view, name)) for name in by_seat},
        "rules": rules_as_dict(view.rules),
        "cards": format_cards(view.cards),
        "known_cards": [*map(format_cards, view.known_cards)],
        "up_cards": [*map(format_cards, view.up_cards)],
        "community": None if view.community is None else format_cards([view.community]),
        "due": view.due and asdict(view.due),
        "legal": [offer_as_dict(view, action) for action in view.legal] if is_actor else [],
        "pots": _pots(view),
        "showdown": [_turn(view, seat, cards) for seat, cards in view.showdown],
    }


def offer_as_dict(view: Any, action: Action) -> dict[str, Any]:
    """Describes one of the actor's legal actions, from a view or a hand."""
    bet, total = view.bets[view.actor], view.total_after(action)
    total = {FOLD: bet, CHECK_CALL: bet + view.to_call}.get(action, total)
    verb = verb_of(view.rules, view.street, action, total - bet, total, max(view.bets))
    return {"action": action.name, "verb": verb, "chips": total - bet, "total": total}


def _pots(view: Any) -> list[dict[str, Any]]:
    """Cuts the pots as a dealer does, who gathers the bets only when their round has ended."""
    gathered = view.put_in if view.actor is None else [*map(sub, view.put_in, view.bets)]
    pots = zip(*cut_pots(called_chips(gathered), view.live), strict=True)
    return [{"amount": amount, "players": list(seats)} for amount, seats in pots]


def _turn(view: Any, seat: int, cards: KnownCards | None) -> dict[str, Any]:
    names = hand_names(cards or (), view.community, view.rules.game)
    return {"seat": seat, "cards": cards and format_cards(cards), "hands": names}


def _listed(items: tuple[Any, ...] | None) -> list[Any] | None:
    return None if items is None else list(items)
