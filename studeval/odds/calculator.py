"""`equity` and `equity_by_street`, which read a question, choose a method, run it and report."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, get_args

from .._native.equity import Spot
from .._util import parallel
from .._util.checks import whole_number
from .._util.seeds import Seed, seed_key
from ..cards import CardsLike, KnownCardsLike
from ..errors import EquityError, TableError
from ..games import Game, row_of
from ..ranges.reading import RangeLike, Seat
from ..table import View
from ..table.machine import BaseHand
from ..table.rules import Rules, game_rules
from ..table.state import PublicState
from .chips import read_chips, with_chips
from .choosing import choose
from .exact import Count
from .options import Method, Options
from .question import Question, ask, ask_by_street, ask_now
from .results import Equity, SeatEquity, report, uncontested
from .sampling import MOST_SAMPLES
from .spot import among, build

if TYPE_CHECKING:
    from concurrent.futures import Executor

METHODS = get_args(Method)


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
    progress: parallel.Progress | None = None,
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
    options = Options(
        method, samples, seed_key(seed), parallel.thread_count(threads), executor, progress
    )
    wanted = _Wanted(by_next_card, by_holding, put_in, dead_chips, folded)
    if not isinstance(hands, PublicState):
        if ranges is not None:
            raise EquityError("ranges needs a view or a hand: with a list, put the ranges in it")
        question = ask(hands, dead, game_rules(game, rules), community)
        return _answer(question, len(question.hands), wanted, options)
    if game_rules(game, rules or hands.rules) != hands.rules or community is not None:
        raise EquityError("a view or a hand has its own rules and community card: do not pass them")
    if dead is not None and (not isinstance(dead, str) or dead):
        raise EquityError("a view or a hand has its own dead cards: do not pass dead")
    return _answer(ask_now(hands, ranges), len(hands.stacks), wanted, options)


def equity_by_street(
    hand: BaseHand | View, seed: Seed = None, threads: int | None = 1
) -> dict[int, Equity]:
    """Returns a dict from each street dealt so far to the equities at the start of it.

    Each result has `chips` for the pots at that moment, not counting a bet that was returned
    uncalled. The results use hindsight: they count every card that is known now and had been dealt
    by then, including the hole cards of a hand that folded.
    """
    streets = list(ask_by_street(hand))
    options = Options("auto", None, seed_key(seed), parallel.thread_count(threads))
    return {
        street: _answer(
            question, len(put_in), _Wanted(put_in=put_in), options.shared_among(len(streets))
        )
        for street, question, put_in in streets
    }


def _answer(question: Question, seats: int, wanted: _Wanted, options: Options) -> Equity:
    """Computes the result, with an entry for every seat, even one that is out of the hand."""
    game, contenders = row_of(question.rules.game), [hand.number for hand in question.hands]
    if wanted.folded is not None and wanted.put_in is None:
        raise TableError("folded needs put_in, to say which pots its chips are in")
    in_chips = wanted.put_in is not None or wanted.dead_chips != 0
    if in_chips:
        put_in, dead_chips = read_chips(wanted.put_in, wanted.folded, wanted.dead_chips, seats)
        contested_pots = {*sorted(put_in[seat] for seat in contenders)[:-1]}
        options = options.shared_among(len(contested_pots))
    if len(contenders) == 1:
        result = Equity((uncontested(game, wins=True),), True, 1, question.community is not None)
    else:
        result = _solve(*build(question, wanted.by_next_card, wanted.by_holding), options)
    if len(contenders) < seats:
        playing = dict(zip(contenders, result.players, strict=True))
        out = uncontested(game, wins=False)
        result = replace(result, players=tuple(playing.get(seat, out) for seat in range(seats)))
    if not in_chips:
        return result

    # Side pots get their own spot, since hole cards listed only for `by_holding` would slow them.
    without_breakdowns = cache(partial(build, question, by_next_card=False, by_holding=False))

    def side_pot(rivals: Sequence[int]) -> Sequence[SeatEquity]:
        spot, listed = without_breakdowns()
        places = [*map(contenders.index, rivals)]
        key = b"%b among %d" % (options.key, len(rivals))
        again = options._replace(key=key, method="exact" if result.exact else options.method)
        return _solve(among(spot, places), [listed[at] for at in places], again).players

    everybody = result.players + (uncontested(game, wins=False),) * (len(put_in) - seats)
    players = with_chips(everybody, contenders, put_in, dead_chips, question.rules, side_pot)
    return replace(result, players=players[:seats])


def _solve(spot: Spot, seats: Sequence[Seat], options: Options) -> Equity:
    """Returns the shares of one pot."""
    method = choose(spot, seats, options)
    sums = method.run(options)
    is_exact = isinstance(method, Count)
    deals = method.as_dealt(sums.deals, seats) if isinstance(method, Count) else sums.deals
    tallies = zip(seats, sums.tallies, strict=True)
    players = [report(seat, tally, spot.game, 0 if is_exact else deals) for seat, tally in tallies]
    if spot.has_breakdowns:
        from .breakdowns import Breakdowns  # it needs NumPy, which a plain question does not load

        rows = Breakdowns(method.spot, sums, is_sampled=not is_exact)
        if not isinstance(method, Count) and not options.samples:
            rows.top_up(method, options)
        players = [rows.added_to(players[at], at, seat) for at, seat in enumerate(seats)]
    return Equity(tuple(players), is_exact, deals, spot.has_community)
