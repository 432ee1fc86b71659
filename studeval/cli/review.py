"""Prints one replayed hand, in words or in JSON, with its equities if they are asked for."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.text import Text

from ..cards import format_cards
from ..games import DEFAULT_GAME
from ..history import Record
from ..history.replay import ReplayedHand
from ..odds import equity_by_street
from ..odds.question import Question, ask_by_street
from ..ranges.patterns import spell_card
from ..table import Hand, View, events
from .output import printable, say, say_json
from .pot_odds import ASSUMPTION, Call
from .story import Narrator, stakes_line

if TYPE_CHECKING:
    from .advice import Advice

_HINDSIGHT = "Each seat's share of the pots so far, in hindsight: cards shown later are counted."
_AT_THE_TIME = f"Equity is from what the player could see then, and assumes that {ASSUMPTION}."


class _Takes(NamedTuple):
    """What each seat can expect to take from the pots, at the start of one street."""

    chips: dict[int, float]  # by seat still in, in the record's own unit
    shares: dict[int, float]  # of all the pots together
    command: str  # a `studeval equity` command that works out the same spot


def tell(record: Record, hand: Hand, with_equity: bool, hero: str | None) -> None:
    """Prints a hand in words, followed by whether its payout agrees with the record.

    With a `hero`, it tells only what that player saw, and reviews each of their decisions.
    """
    seat = None if hero is None else record.players.index(hero)
    seen, decisions = hand if seat is None else hand.view(seat), _decisions(record, hand, seat)
    money, streets = record.money_text, dict(_streets(record, hand)) if with_equity else {}
    narrator = Narrator(record.players, money)
    title = f"Hand {printable(record.id)}: {stakes_line(record.rules, money)}"
    lines = [Text(title, "bold underline"), *[Text(_HINDSIGHT, "dim")] * bool(streets)]
    lines += [] if seat is None else [Text(_AT_THE_TIME, "dim")]

    def take(street: int, seat: int) -> Text:
        chips, share = streets[street].chips[seat], streets[street].shares[seat]
        return Text(f"  {share:6.1%}  takes {chips:,.{min(max(record.places, 1), 4)}f}", "magenta")

    for event in narrator.fresh(seen):
        lines += narrator.tell(seen, event)
        if isinstance(event, events.Acted) and event.seat == seat:
            advice, _ = next(decisions)
            lines[-1].append(Text(f"  ({advice or 'their cards are not recorded'})", "magenta"))
        if isinstance(event, events.Dealt) and event.street in streets:
            lines[-1].append(take(event.street, event.seat))
            if event.seat == max(streets[event.street].chips):
                lines.append(Text(f"  $ {streets[event.street].command}", "dim"))
        if isinstance(event, events.CommunityDealt) and streets:
            lines += (narrator.line(seat, take(7, seat)) for seat in streets[7].chips)
            lines.append(Text(f"  $ {streets[7].command}", "dim"))
    style = {True: "green", False: "bold red", None: "dim"}[record.agrees_with(hand)]
    words = printable(verdict(record, hand))
    say(*lines, Text(f"{words[0].upper()}{words[1:]}.", style), "")


def tell_json(record: Record, hand: Hand, with_equity: bool, hero: str | None) -> None:
    assumed = record.assumed_rake(hand)
    fields: dict[str, Any] = {
        "id": record.id,
        "game": record.game,
        "players": record.players,
        "net": hand.payoffs and [record.money_text(net) for net in hand.payoffs],
        "agrees": record.agrees_with(hand),
        "assumed_rake": record.money_text(assumed) if assumed else None,
        "file": record.file,
        "line": record.line,
    }
    if with_equity:
        streets, seats = dict(_streets(record, hand)), range(len(record.players))
        fields["equity"] = {at: [*map(each.shares.get, seats)] for at, each in streets.items()}
        fields["chips"] = {at: [*map(each.chips.get, seats)] for at, each in streets.items()}
        fields["commands"] = {at: each.command for at, each in streets.items()}
    if hero is not None:
        seat = record.players.index(hero)
        own = [
            event for event in hand.events if isinstance(event, events.Acted) and event.seat == seat
        ]
        fields["decisions"] = [
            {
                "street": acted.street,
                "verb": acted.verb,
                "to_call": record.money_text(view.to_call),
                "equity": advice and advice.at_random,
                "equity_by_betting": advice and advice.by_betting,
                "break_even": Call.facing(view, if_all_stay=True).break_even,
            }
            for acted, (advice, view) in zip(own, _decisions(record, hand, seat), strict=True)
        ]
    say_json(**fields)


def verdict(record: Record, hand: Hand) -> str:
    """Says whether the engine paid the hand as the record did, and if not, how they differ."""
    recorded = record.recorded_payoffs(hand)
    if hand.payoffs is None:
        return "the record stops here"
    if recorded is None:
        return "the record gives no result to check"
    differences = [
        f"{name} nets {record.money_text(paid)}, recorded as {record.money_text(given)}"
        for name, paid, given in zip(record.players, hand.payoffs, recorded, strict=True)
        if paid != given
    ]
    if differences:
        return f"the engine's payout disagrees with the record: {'; '.join(differences)}"
    if missing := record.assumed_rake(hand):
        return f"the engine's payout agrees, if the missing {record.money_text(missing)} is rake"
    return "the engine's payout agrees with the record"


def _decisions(
    record: Record, hand: Hand, seat: int | None
) -> Iterator[tuple["Advice | None", View]]:
    """Yields each of a seat's turns. There is no advice if the record lacks any of its cards."""
    if seat is None:
        return
    from .advice import Advice  # it needs NumPy and the bots, which a plain replay does not load

    again = ReplayedHand(record, hand.rules)
    for _, actor, action, _ in hand.moves:
        if actor == seat:
            view = again.view(actor)
            yield None if None in view.cards else Advice.from_view(view), view
        again.act(action)


def _streets(record: Record, hand: Hand) -> Iterator[tuple[int, _Takes]]:
    results = equity_by_street(hand, seed=0, threads=None)
    for street, question, put_in in ask_by_street(hand):
        players = {each.number: results[street].players[each.number] for each in question.hands}
        chips = {seat: (p.chips or 0) / 10**record.places for seat, p in players.items()}
        total = sum(chips.values())
        shares = {seat: chips[seat] / total if total else p.equity for seat, p in players.items()}
        yield street, _Takes(chips, shares, _command(question, put_in))


def _command(question: Question, put_in: list[int]) -> str:
    words = ["studeval", "equity", *(str(hand.reading).replace(" ", "") for hand in question.hands)]
    words += ["--dead", " ".join(map(spell_card, question.dead))] if question.dead else []
    words += ["--game", question.rules.game] if question.rules.game != DEFAULT_GAME else []
    words += ["--preset", "wsop"] if question.rules.burns else []
    if question.community is not None:
        words += ["--community", format_cards(question.community)]
    playing = {hand.number: put_in[hand.number] for hand in question.hands}
    folded = [str(chips) for seat, chips in enumerate(put_in) if chips and seat not in playing]
    if len(set(playing.values())) > 1:  # side pots
        words += ["--put-in", *map(str, playing.values()), *(folded and ["--folded", *folded])]
    return shlex.join(words)
