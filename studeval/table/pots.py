"""How a hand is paid: the uncalled bet, side pots, rake, split pots and odd chips."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations
from operator import sub
from typing import Literal, NamedTuple, TypeAlias

from .._native.scoring import HIGH, LOW
from .._util.checks import errors_about
from .._util.field_docs import with_field_docs
from ..cards import MOST_CARDS, Card, CardsLike, KnownCards, ace_low, known, rank_of
from ..errors import TableError
from ..games import Game, row_of
from ..scoring import Five, best_five, evaluate, parse_hand
from .rules import Rules, rules_or_default
from .seats import by_seat, chips_by_seat, parse_deal
from .showdown import Showdown

Half: TypeAlias = Literal["high", "low", "both"]


@with_field_docs
class Award(NamedTuple):
    """What one seat takes from one pot.

    - `seat`: the seat that wins it.
    - `chips`: the number of chips won.
    - `half`: "high", "low" or "both", or None if no hand was shown for it.
    - `cards`: the seat's cards as shown, with any community card.
    - `game`: the game that they were judged in.
    """

    seat: int
    chips: int
    half: Half | None
    cards: KnownCards
    game: Game

    @property
    def hands(self) -> tuple[Five, ...]:
        """The five cards that won each half, the high first."""
        playing = known(self.cards)
        if len(playing) < 5:
            return ()
        halves = best_five(playing, self.game)._asdict().items()
        return tuple(five for half, five in halves if five and self.half in (half, "both"))


@with_field_docs
class Pot(NamedTuple):
    """The main pot or a side pot, and how it was decided.

    - `amount`: its chips, before rake.
    - `players`: the seats that could win it.
    - `high_winners`: the seats that take or share the high.
    - `low_winners`: the seats that take or share the low.
    - `rake`: what the house took from it.
    - `awards`: an `Award` for each share.
    """

    amount: int
    players: tuple[int, ...]
    high_winners: tuple[int, ...]
    low_winners: tuple[int, ...]
    rake: int
    awards: tuple[Award, ...]


@with_field_docs
class Settlement(NamedTuple):
    """How a hand was paid.

    - `payouts`: the chips that each seat takes, uncalled ones included.
    - `pots`: each `Pot`, the main pot first.
    - `rake`: what the house took in all.
    - `uncalled`: each seat's chips that nobody matched, which were returned to it.
    """

    payouts: tuple[int, ...]
    pots: tuple[Pot, ...]
    rake: int
    uncalled: tuple[int, ...]


def settle(
    put_in: Iterable[int],
    hands: Iterable[CardsLike | None],
    rules: Rules | None = None,
    community: CardsLike | None = None,
) -> Settlement:
    """Pays a finished hand without playing it, and returns the `Settlement`.

    `put_in[seat]` is the chips that a seat put in, and `hands[seat]` is its cards, or None if it
    folded. Side pots, split pots, ties, odd chips and rake all follow `rules`. In this example,
    seat 0 is all-in for less than the others, and has the only low:

    >>> hands = ["As2d3h4c6dJhTs", "KsKdKh9c9dQs5c", "QdQhJcJd8c7s2h"]
    >>> settle([10, 30, 30], hands).payouts
    (15, 55, 0)
    """
    rules = rules_or_default(rules)
    totals, hands = chips_by_seat(put_in, "put_in", 0), by_seat(hands, "hands")
    if len(hands) != len(totals):
        raise TableError(f"there are {len(totals)} seats in put_in but {len(hands)} hands")
    live = [seat for seat, hand in enumerate(hands) if hand is not None]
    if not live:
        raise TableError("every hand is folded: somebody must be left to take the pot")
    cards, shared = parse_deal(hands, community)
    is_contested = len(live) > 1
    for seat in live if is_contested else ():
        if not 5 <= len(cards[seat]) + (shared is not None) <= MOST_CARDS:
            with errors_about(f"seat {seat}"):
                parse_hand(known([*cards[seat], shared]))
    turns = [(seat, cards[seat] if is_contested else None) for seat in live]
    return pay(rules, totals, Showdown(turns, shared, rules.game), partial(house_rake, rules))


def pay(
    rules: Rules,
    put_in: Sequence[int],
    showdown: Showdown,
    take_rake: Callable[[list[int]], Sequence[int]],
) -> Settlement:
    """Works out who gets which chips at the end of a hand, and returns the `Settlement`.

    It returns any uncalled bet, divides the other chips into the main pot and side pots, and awards
    each pot after rake. `take_rake` is called with the pots' amounts, and returns the rake for
    each. The arguments are not checked: `settle` is the public form, which checks them.
    """
    called = called_chips(put_in)
    uncalled = tuple(map(sub, put_in, called))
    amounts, players = cut_pots(called, sorted(showdown.cards))
    rakes = take_rake(amounts)
    payouts = list(uncalled)
    pots = []
    for amount, rake, seats in zip(amounts, rakes, players, strict=True):
        pot = _decide(rules, amount, rake, seats, showdown)
        for award in pot.awards:
            payouts[award.seat] += award.chips
        pots.append(pot)
    return Settlement(tuple(payouts), tuple(pots), sum(rakes), uncalled)


def called_chips(put_in: Sequence[int]) -> list[int]:
    """Returns each seat's chips in the pots, leaving out a bet that nobody matched.

    For example, totals of [50, 30, 10] give [30, 30, 10].
    """
    called = list(put_in)
    called[called.index(max(called))] = sorted(called)[-2]
    return called


def cut_pots(called: list[int], live: list[int]) -> tuple[list[int], list[tuple[int, ...]]]:
    """Returns the amount of each pot and the seats that can win it, the main pot first.

    There is one pot for each distinct total among the `live` seats.
    """
    amounts, players, so_far = [], [], 0
    *side_levels, top = sorted({called[seat] for seat in live})
    for level in filter(None, side_levels):
        up_to_level = sum([total if total < level else level for total in called])
        amounts.append(up_to_level - so_far)
        players.append(tuple([seat for seat in live if called[seat] >= level]))
        so_far = up_to_level
    amounts.append(sum(called) - so_far)  # with any folded chips above the top level
    players.append(tuple([seat for seat in live if called[seat] == top]))
    return amounts, players


def house_rake(rules: Rules, pots: list[int]) -> list[int]:
    """Returns the rake that `rules` take from each pot."""
    if not rules.rake_percent:
        return [0] * len(pots)
    return rake_in_turn(pots, rake_rate(rules), rules.rake_cap)


def rake_rate(rules: Rules) -> Fraction:
    """Returns the rake as an exact fraction of the pot.

    A float is converted through its decimal text, so that 4.1% of 1,000 is exactly 41.
    """
    return Fraction(str(rules.rake_percent)) / 100


def rake_in_turn(pots: list[int], rate: Fraction, cap: int | None = None) -> list[int]:
    """Returns the rake for each pot, the main pot first.

    Each pot pays enough to bring the total rake to `rate` of the pots so far, rounded down and
    limited to `cap`. For example, 10% of pots of 15 and 15 is 1 and then 2.
    """
    rakes: list[int] = []
    for count in range(1, len(pots) + 1):
        due = int(rate * sum(pots[:count]))
        rakes.append((due if cap is None else min(due, cap)) - sum(rakes))
    return rakes


def _decide(
    rules: Rules, amount: int, rake: int, players: tuple[int, ...], showdown: Showdown
) -> Pot:
    """Awards one pot among its own players. A low held by anybody else does not split it."""
    chips = amount - rake
    is_low_only = not row_of(rules.game).plays_high
    shown = [seat for seat in players if seat in showdown.scores]
    high: tuple[int, ...]
    low: tuple[int, ...]
    if not shown:
        last = (max(players, key=list(showdown.cards).index),)  # the last to muck
        awards = [Award(last[0], chips, None, (), rules.game)]
        high, low = ((), last) if is_low_only else (last, ())
    elif is_low_only:
        high, low = (), _best(shown, showdown, LOW)
        awards = _share(rules, chips, "low", low, showdown)
    else:
        high, low = _best(shown, showdown, HIGH), _best(shown, showdown, LOW)
        if not showdown.scores[low[0]][LOW]:  # nobody has a qualifying low
            low = ()
            awards = _share(rules, chips, "high", high, showdown)
        elif low == high:
            awards = _share(rules, chips, "both", high, showdown)
        else:
            low_half = chips // 2  # the odd chip goes high
            awards = _share(rules, chips - low_half, "high", high, showdown)
            awards += _share(rules, low_half, "low", low, showdown)
    return Pot(amount, players, high, low, rake, tuple(awards))


def _best(seats: list[int], showdown: Showdown, half: int) -> tuple[int, ...]:
    """Returns the seats that have the best score for one half."""
    winners: tuple[int, ...] = ()
    best, scores = -1, showdown.scores
    for seat in seats:
        score = scores[seat][half]
        if score > best:
            best, winners = score, (seat,)
        elif score == best:
            winners += (seat,)
    return winners


def _share(
    rules: Rules, chips: int, half: Half, winners: Sequence[int], showdown: Showdown
) -> list[Award]:
    """Divides `chips` equally among `winners`. Any odd chips go one each, in `_odd_chip_order`."""
    each, odd_chips = divmod(chips, len(winners))
    favoured = _odd_chip_order(rules, half, winners, showdown)[:odd_chips] if odd_chips else ()
    shared = () if showdown.community is None else (showdown.community,)
    awards = []
    for seat in winners:
        cards = (showdown.cards[seat] or ()) + shared
        awards.append(Award(seat, each + (seat in favoured), half, cards, rules.game))
    return awards


def _odd_chip_order(
    rules: Rules, half: Half, winners: Sequence[int], showdown: Showdown
) -> Sequence[int]:
    """Sorts tied winners, with the one who gets the first odd chip first."""
    if rules.odd_chip == "position":
        return winners
    if rules.odd_chip == "best_five":
        return sorted(winners, key=lambda seat: _top_card(showdown, seat, half), reverse=True)
    own = {seat: known(showdown.cards[seat] or ()) for seat in winners}
    if half == "low":
        return sorted(winners, key=lambda seat: min(map(ace_low, own[seat])))
    return sorted(winners, key=lambda seat: max(own[seat]), reverse=True)


def _top_card(showdown: Showdown, seat: int, half: Half) -> int:
    """Returns a sort key for the highest card that a seat can play in its best five.

    The community card does not count. An ace is the lowest card in a low or in A-2-3-4-5.
    """
    own, side = known(showdown.cards[seat] or ()), LOW if half == "low" else HIGH
    places = [0]
    for five in combinations(known([*own, showdown.community]), 5):
        if evaluate(five, showdown.game)[side] == showdown.scores[seat][side]:
            place_of = ace_low if half == "low" or _is_wheel(five) else int
            places += [place_of(card) for card in five if card in own]
    return max(places)


def _is_wheel(five: Sequence[Card]) -> bool:
    return {rank_of(ace_low(card)) for card in five} == set(range(5))
