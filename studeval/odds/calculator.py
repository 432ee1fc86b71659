"""The public `equity` and `equity_by_street`: their arguments, and the side pots."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from math import hypot
from operator import sub
from typing import TYPE_CHECKING, NamedTuple, get_args

from .. import _parallel
from .._checks import in_order, whole_number
from .._seeds import Seed, seed_key
from ..cards import CardsLike, KnownCardsLike
from ..errors import EquityError, TableError
from ..games import Game
from ..ranges.reading import RangeLike
from ..table import View
from ..table.machine import BaseHand
from ..table.pots import called_chips, cut_pots, house_rake
from ..table.rules import Rules, game_rules
from ..table.seats import chips_by_seat
from ..table.state import PublicState
from .question import Question, ask, ask_by_street, ask_now
from .results import Equity, SeatEquity, uncontested
from .running import How, Method, run
from .sampling import MOST_SAMPLES
from .spot import among, build

if TYPE_CHECKING:
    from concurrent.futures import Executor

METHODS = get_args(Method)
_MOST_CHIPS = 10**100  # small enough that a mean fits in a float


class _Wanted(NamedTuple):
    """The arguments of `equity` that ask for optional results."""

    by_next_card: bool = False
    by_holding: bool = False
    put_in: Iterable[int] | None = None
    dead_chips: int = 0
    folded: Iterable[int] | None = None


def equity(
    hands: Iterable[RangeLike] | View | BaseHand,
    dead: KnownCardsLike = "",
    game: Game | None = None,
    method: Method = "auto",
    samples: int | None = None,
    seed: Seed = None,
    threads: int | None = 1,
    executor: Executor | None = None,
    *,
    rules: Rules | None = None,
    community: CardsLike | None = None,
    ranges: Mapping[int, RangeLike] | None = None,
    put_in: Iterable[int] | None = None,
    dead_chips: int = 0,
    folded: Iterable[int] | None = None,
    by_next_card: bool = False,
    by_holding: bool = False,
    progress: _parallel.Progress | None = None,
) -> Equity:
    """Returns each seat's share of the pot, assuming that everybody stays to the showdown.

    - `hands`: cards, range text or a `Range` for each seat. You can instead pass a `View`, to use
      what one seat knows, or a hand, to use every card dealt. Either supplies its own rules and
      dead cards.
    - `ranges`: with a view or a hand, a dict from seat to the range that you put it on.
    - `dead`: cards that are out of play.
    - `community`: a community card that has already been dealt.
    - `game`: "stud8" (the default), "stud", "razz" or "hilo-regular".
    - `rules`: a `Rules`, from which the game, the burns and the rake are taken.
    - `method`: "exact", "sample", or "auto" to count exactly whenever that is fast.
    - `samples`, `seed`: how many deals to sample, and their seed. The default is enough for a
      standard error of 0.0005, and of 0.0025 for each holding or next card, but never more than
      about five seconds of work.
    - `put_in`: the chips that each seat has put in. Pass it to get each seat's expected `chips`.
    - `folded`: with `put_in`, the chips put in by each seat that is not in `hands`.
    - `dead_chips`: any other chips in the main pot.
    - `by_next_card`, `by_holding`: whether to compute the equity for each next card or holding.
    - `threads`, `executor`: where the work runs.
    - `progress`: a callback, called as `progress(done, total)`.

    >>> result = equity(["As2s3d7c", "KhKd9c4h"])
    >>> result.exact, round(result.players[0].equity, 4)
    (True, 0.5205)
    """
    if method not in METHODS:
        raise EquityError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if samples is not None:
        samples = whole_number(samples, "samples", 1, MOST_SAMPLES, EquityError)
    how = How(method, samples, seed_key(seed), _parallel.thread_count(threads), executor, progress)
    wanted = _Wanted(by_next_card, by_holding, put_in, dead_chips, folded)
    if not isinstance(hands, PublicState):
        if ranges is not None:
            raise EquityError("ranges needs a view or a hand: with a list, put the ranges in it")
        question = ask(hands, dead, game_rules(game, rules), community)
        return _answer(question, len(question.hands), wanted, how)
    if game_rules(game, rules or hands.rules) != hands.rules or community is not None:
        raise EquityError("a view or a hand has its own rules and community card: do not pass them")
    if dead is not None and (not isinstance(dead, str) or dead):
        raise EquityError("a view or a hand has its own dead cards: do not pass dead")
    return _answer(ask_now(hands, ranges), len(hands.stacks), wanted, how)


def equity_by_street(
    hand: BaseHand | View, seed: Seed = None, threads: int | None = 1
) -> dict[int, Equity]:
    """Returns a dict from each street dealt so far to the equities at the start of it.

    Each result has `chips` for the pots at that moment, not counting a bet that was returned
    uncalled. The results use hindsight: they count every card that is known now and had been dealt
    by then, including the hole cards of a hand that folded.
    """
    streets = list(ask_by_street(hand))
    how = How("auto", None, seed_key(seed), _parallel.thread_count(threads))
    how = how.shared_among(len(streets) or 1)
    return {
        street: _answer(
            question, len(put_in), _Wanted(put_in=put_in), how.shared_among(len(streets))
        )
        for street, question, put_in in streets
    }


def _answer(question: Question, seats: int, wanted: _Wanted, how: How) -> Equity:
    """Computes the result, with an entry for every seat, even one that is out of the hand."""
    game, contenders = question.rules.game, [hand.number for hand in question.hands]
    if wanted.folded is not None and wanted.put_in is None:
        raise TableError("folded needs put_in, to say which pots its chips are in")
    in_chips = wanted.put_in is not None or wanted.dead_chips != 0
    if in_chips:
        put_in, dead_chips = _checked_chips(wanted, seats)
        contested_pots = {*sorted(put_in[seat] for seat in contenders)[:-1]}
        how = how.shared_among(len(contested_pots) or 1)
    if len(contenders) == 1:
        result = Equity((uncontested(game, wins=True),), True, 1, question.community is not None)
    else:
        result = run(*build(question, wanted.by_next_card, wanted.by_holding), how)
    if len(contenders) < seats:
        playing = dict(zip(contenders, result.players, strict=True))
        out = uncontested(game, wins=False)
        result = replace(result, players=tuple(playing.get(seat, out) for seat in range(seats)))
    if not in_chips:
        return result

    # Side pots get their own spot, since hole cards listed only for `by_holding` would slow them.
    undivided = cache(partial(build, question, by_next_card=False, by_holding=False))

    def contest(rivals: Sequence[int]) -> Sequence[SeatEquity]:
        spot, listed = undivided()
        places = [*map(contenders.index, rivals)]
        key = b"%b among %d" % (how.key, len(rivals))
        again = how._replace(key=key, method="exact" if result.exact else how.method)
        return run(among(spot, places), [listed[at] for at in places], again).players

    everybody = result.players + (uncontested(game, wins=False),) * (len(put_in) - seats)
    players = _with_chips(everybody, contenders, put_in, dead_chips, question.rules, contest)
    return replace(result, players=players[:seats])


def _checked_chips(wanted: _Wanted, seats: int) -> tuple[list[int], int]:
    """Returns the chips put in by each seat and then by each folded one, and the dead chips."""
    put_in = [0] * seats if wanted.put_in is None else chips_by_seat(wanted.put_in, "put_in", 0)
    if len(put_in) != seats:
        raise TableError(f"there are {len(put_in)} seats in put_in but {seats} hands")
    if wanted.folded is not None:
        put_in = chips_by_seat(chain(put_in, in_order(wanted.folded, "folded")), "folded", 0)
    dead_chips = whole_number(wanted.dead_chips, "dead_chips", 0, error=TableError)
    if max(*put_in, dead_chips) > _MOST_CHIPS:
        raise TableError(f"an amount of chips may be at most {_MOST_CHIPS:g}")
    return put_in, dead_chips


def _with_chips(
    players: Sequence[SeatEquity],
    contenders: Sequence[int],
    put_in: Sequence[int],
    dead_chips: int,
    rules: Rules,
    contest: Callable[[Sequence[int]], Sequence[SeatEquity]],
) -> tuple[SeatEquity, ...]:
    """Adds each seat's expected chips, including any uncalled bet that it gets back.

    `contest(seats)` returns the shares of a side pot among those seats.
    """
    called = called_chips(put_in)
    amounts, rivals = cut_pots(called, list(contenders))
    if len(rivals[0]) < len(contenders):  # a seat that put in nothing can still win dead chips
        amounts, rivals = [0, *amounts], [tuple(contenders), *rivals]
    amounts[0] += dead_chips
    chips = [float(uncalled) for uncalled in map(sub, put_in, called)]
    errors = [0.0] * len(put_in)
    for pot, seats in zip(map(sub, amounts, house_rake(rules, amounts)), rivals, strict=True):
        if len(seats) == 1:
            chips[seats[0]] += pot
            continue
        is_side_pot = len(seats) < len(contenders)
        shares = contest(seats) if is_side_pot else [players[seat] for seat in seats]
        for seat, share in zip(seats, shares, strict=True):
            chips[seat] += pot * share.equity
            errors[seat] = hypot(errors[seat], pot * share.std_error)  # the samples are independent
    return tuple(
        replace(player, chips=taken, chips_error=error)
        for player, taken, error in zip(players, chips, errors, strict=True)
    )
