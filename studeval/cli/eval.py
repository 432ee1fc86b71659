"""The command `studeval eval`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from os.path import exists
from typing import Any

from rich.text import Text

from .._native.equity import WHOLE_POT
from ..cards import MOST_SEATS, Cards, format_cards, parse_card, parse_cards
from ..errors import CardError
from ..games import Game, row_of
from ..scoring import best_five, parse_hand
from ..table import Rules, settle
from .options import add_game
from .output import cards_text, say, say_json

LONGEST_LINE = 10_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "hands",
        nargs="*",
        metavar="HAND",
        help='cards such as "As 2d 3h 4s 5c", or a file of hands (default: standard input)',
    )
    add_game(parser)
    parser.add_argument("--community", metavar="CARD", help="a card to add to every hand")


def run(args: Namespace) -> int:
    shared = (parse_card(args.community, "--community"),) if args.community else ()
    hands = _hands(args.hands or ["-"], shared)
    first = list(islice(hands, MOST_SEATS + 1))
    if not first:
        raise CardError("there are no hands to score")
    takings: list[tuple[Fraction, str]] = []
    not_a_deal = None
    if 2 <= len(first) <= MOST_SEATS:
        try:
            takings = _takings(first, args.game, args.community)
        except CardError as error:
            not_a_deal = f"These hands are not one deal: {error}."
    for seat, hand in enumerate(chain(first, hands)):
        report = _print_json if args.json else partial(_print, seat)
        report(hand + shared, args.game, takings[seat] if takings else None)
    if not_a_deal and not args.json:
        say(not_a_deal)
    return 0


def _hands(arguments: Sequence[str], shared: Cards) -> Iterator[Cards]:
    words = [word for word in arguments if word != "/"]
    if len(words) > 1 and all(len(word) <= 3 and not _is_file(word) for word in words):
        arguments = [" ".join(arguments)]  # one hand, typed without quotes
    for argument in arguments:
        for place, text in _lines(argument) if _is_file(argument) else [("", argument)]:
            try:
                hand = parse_cards(text)
                parse_hand(hand + shared)
            except CardError as error:
                raise CardError(f"{place}{error}") from None
            yield hand


def _is_file(argument: str) -> bool:
    looks_like_one = argument == "-" or "." in argument or _starts_with_a_folder(argument)
    return looks_like_one or exists(argument)  # noqa: PTH110 (Path.exists fails on a long name)


def _starts_with_a_folder(argument: str) -> bool:
    """A slash may instead set a hand's down cards apart, as in `As 2s / 3d 4h 5c`."""
    before, slash, after = argument.partition("/")
    try:
        return bool(after) and not parse_cards(before)
    except CardError:
        return bool(slash)


def _lines(path: str) -> Iterator[tuple[str, str]]:
    source, name = (sys.stdin.fileno(), "standard input") if path == "-" else (path, path)
    with open(source, encoding="utf-8-sig", errors="replace", closefd=path != "-") as file:
        for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), 1):
            place = f"{name}, line {number}: "
            if len(line) > LONGEST_LINE:
                raise CardError(f"{place}a line may have at most {LONGEST_LINE:,} characters")
            if "\ufffd" in (text := line.partition("#")[0].strip()):
                raise CardError(f"{place}the text is not UTF-8: save the file as UTF-8")
            if text.strip(",; \t"):
                yield place, text


def _takings(hands: list[Cards], game: Game, community: str | None) -> list[tuple[Fraction, str]]:
    """Returns each hand's share of a pot with no odd chip, and the halves that it comes from."""
    pot = settle([WHOLE_POT] * len(hands), hands, Rules(game=game), community).pots[0]
    takings = []
    for seat in range(len(hands)):
        chips = sum(award.chips for award in pot.awards if award.seat == seat)
        halves = [
            half if len(winners) == 1 else f"a share of {half}"
            for half, winners in (("the high", pot.high_winners), ("the low", pot.low_winners))
            if seat in winners
        ]
        takings.append((Fraction(chips, pot.amount), " and ".join(halves)))
    return takings


def _print(seat: int, cards: Cards, game: Game, taking: tuple[Fraction, str] | None) -> None:
    lines = [Text.assemble((f"Seat {seat}  ", "cyan"), cards_text(cards))]
    for half, five in best_five(cards, game)._asdict().items():
        if five:
            score = f"  {half:<4}  {five.rank:>4}  "
            lines.append(Text.assemble(score, cards_text(five.cards), f"  {five.name}"))
        elif row_of(game).has_qualifier:
            lines.append(Text("  low      0  no low", "dim"))
    if taking:
        share, halves = taking
        part = "the whole pot" if share == 1 else f"{share} of the pot"
        line = Text(f"  takes {part}: {halves}", "bold") if share else Text("  takes nothing")
        lines.append(line)
    say(*lines)


def _print_json(cards: Cards, game: Game, taking: tuple[Fraction, str] | None) -> None:
    fields: dict[str, Any] = {"cards": format_cards(cards), "game": game}
    for half, five in best_five(cards, game)._asdict().items():
        fields[half] = five.rank if five else 0
        fields[f"{half}_name"] = five and five.name
        fields[f"{half}_cards"] = five and format_cards(five.cards)
    say_json(**fields, share=taking and str(taking[0]))
