"""Converts a view to plain data for a client. docs/card-room.md lists the fields."""

from dataclasses import asdict
from typing import Any

from ..cards import KnownCards, format_cards
from .betting import CHECK_CALL, FOLD, Action


def view_as_dict(view: Any) -> dict[str, Any]:
    """Reads only the public attributes of a `View`, so it can hold nothing that the view hides."""
    rules = asdict(view.rules)
    if type(rules["rake_percent"]) is not int:
        rules["rake_percent"] = float(rules["rake_percent"])
    is_actor = view.seat is not None and view.seat == view.actor
    by_seat = "players", "live", "starting_stacks", "stacks", "bets", "put_in", "payoffs"
    return {
        **{name: getattr(view, name) for name in ("seat", "street", "actor", "is_over", "pot")},
        **{name: _listed(getattr(view, name)) for name in by_seat},
        "rules": rules,
        "cards": format_cards(view.cards),
        "known_cards": [*map(format_cards, view.known_cards)],
        "up_cards": [*map(format_cards, view.up_cards)],
        "community": None if view.community is None else format_cards([view.community]),
        "due": view.due and asdict(view.due),
        "legal": [_offer(view, action) for action in view.legal] if is_actor else [],
        "showdown": [{"seat": seat, "cards": _named(cards)} for seat, cards in view.showdown],
    }


def _offer(view: Any, action: Action) -> dict[str, Any]:
    bet, total = view.bets[view.actor], view.total_after(action)
    total = {FOLD: bet, CHECK_CALL: bet + view.to_call}.get(action, total)
    return {"action": action.name, "chips": total - bet, "total": total}


def _listed(items: tuple[Any, ...] | None) -> list[Any] | None:
    return None if items is None else list(items)


def _named(cards: KnownCards | None) -> str | None:
    return None if cards is None else format_cards(cards)
