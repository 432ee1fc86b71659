"""The format of a table's snapshot. Users store it, so every later release must read format 1."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from ..cards import Card, format_cards, parse_card, parse_cards, parse_dealt
from ..errors import TableError
from .betting import Action
from .deck import DeckParts
from .hand import Hand
from .live import LiveHand
from .player import Player
from .pots import rake_rate
from .rules import Rules
from .transcript import Transcript, transcript_of

FORMAT = 1
_TWISTER_VERSION = 3  # of the state that `Random.getstate` returns


class Stored(NamedTuple):
    """The parts of a table. Each is a field of the snapshot, and has a checksum there."""

    rules: Rules
    players: Sequence[Player]
    hand: Hand | LiveHand | None
    dealt_in: set[str]
    random: Random | None


def write_snapshot(table: Stored) -> dict[str, Any]:
    parts = {
        "rules": _write_rules(table.rules),
        "players": [player._asdict() for player in table.players],
        "hand": table.hand and _write_hand(transcript_of(table.hand)),
        "dealt_in": sorted(table.dealt_in),
        "random": table.random and list(table.random.getstate()[1]),
    }
    checksums = {name: _checksum(part) for name, part in parts.items()}
    return {"format": FORMAT, **parts, "checksums": checksums}


def read_snapshot(data: dict[str, Any]) -> Stored:
    _check(data)
    random = None
    if data["random"]:
        random = Random()
        random.setstate((_TWISTER_VERSION, tuple(data["random"]), None))
    return Stored(
        _read_rules(data["rules"]),
        [Player(**player) for player in data["players"]],
        data["hand"] and _read_hand(data["hand"]).play(),
        set(data["dealt_in"]),
        random,
    )


def _check(data: object) -> None:
    """Raises `TableError` unless every part is as it was written, so that it can be trusted."""
    if not isinstance(data, dict):
        raise TableError(f"a snapshot is a dict, as from json.loads, not {type(data).__name__}")
    version = data.get("format")
    if type(version) is not int or version < 1:
        raise TableError(f"the snapshot is damaged, or is not one: its format is {version!r}")
    if version > FORMAT:
        raise TableError(
            f"the snapshot is in format {version}, from a later release, and this one reads only "
            f"format {FORMAT}: upgrade studeval"
        )
    checksums = data.get("checksums")
    if not isinstance(checksums, dict):
        raise TableError("the snapshot is damaged: it has no 'checksums'")
    for name in Stored._fields:
        if name not in data:
            raise TableError(f"the snapshot is damaged: it has no {name!r}")
        if _checksum(data[name]) != checksums.get(name):
            raise TableError(f"the snapshot is damaged: {name!r} does not match its checksum")


def _checksum(part: object) -> int:
    return crc32(json.dumps(part, sort_keys=True, default=repr).encode())


def _write_rules(rules: Rules) -> dict[str, Any]:
    """The rake is text, such as "4.1" or "1/3", since a store may round or respell a float."""
    percent: object = rules.rake_percent
    if not isinstance(percent, int | float):
        percent = "{}/{}".format(*(100 * rake_rate(rules)).as_integer_ratio())
    return asdict(rules) | {"rake_percent": str(percent)}


def _read_rules(data: dict[str, Any]) -> Rules:
    text = data["rake_percent"]
    return Rules(**data | {"rake_percent": Fraction(text) if "/" in text else json.loads(text)})


def _write_hand(hand: Transcript) -> dict[str, Any]:
    return {
        "rules": _write_rules(hand.rules),
        "players": hand.players and list(hand.players),
        "starting_stacks": list(hand.starting_stacks),
        "deck": hand.deck and _write_deck(hand.deck),
        "cards": [*map(format_cards, hand.cards)],
        "community": _write_card(hand.community),
        "moves": [[street, seat, action.name, chips] for street, seat, action, chips in hand.moves],
        "showdown": [*map(list, hand.showdown)],
        "rakes": hand.rakes,
    }


def _read_hand(data: dict[str, Any]) -> Transcript:
    return Transcript(
        _read_rules(data["rules"]),
        data["players"],
        data["starting_stacks"],
        data["deck"] and _read_deck(data["deck"]),
        [*map(parse_dealt, data["cards"])],
        _read_card(data["community"]),
        [(street, seat, Action[name], chips) for street, seat, name, chips in data["moves"]],
        data["showdown"],
        data["rakes"] and tuple(data["rakes"]),
    )


def _write_deck(deck: DeckParts) -> dict[str, Any]:
    return {
        "order": format_cards(deck.order),
        "set_aside": [*map(format_cards, deck.set_aside)],
        "community": _write_card(deck.community),
    }


def _read_deck(data: dict[str, Any]) -> DeckParts:
    set_aside = [*map(parse_dealt, data["set_aside"])]
    return DeckParts(parse_cards(data["order"]), set_aside, _read_card(data["community"]))


def _write_card(card: Card | None) -> str | None:
    return None if card is None else format_cards([card])


def _read_card(name: str | None) -> Card | None:
    return None if name is None else parse_card(name)
