"""The C functions that deal, play and pay hands."""

from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, NamedTuple

from .._core import ffi, lib
from . import check, pointer, pointer_or_null

ACTIONS: int = lib.STUDEVAL_ACTIONS
MOST_CHIPS: int = lib.STUDEVAL_MOST_CHIPS  # in a compiled hand
MOST_SETTLED: int = 1 << lib.STUDEVAL_CHIP_BITS  # chips, in a row of settle_many
MOVES: int = lib.STUDEVAL_MOVES
UNLIMITED: int = lib.STUDEVAL_UNLIMITED

_DEALS = ffi.typeof("studeval_deals *")


def make_table(rules: dict[str, int], seats: int) -> bytes:
    """Returns a `studeval_table`, from the fields of a `studeval_rules`."""
    table = ffi.new("studeval_table *")
    check(lib.studeval_make_table(table, ffi.new("studeval_rules *", rules), seats))
    return bytes(ffi.buffer(table))


class DealArrays(NamedTuple):
    """The arrays of `studeval_deals` in arrays.h."""

    cards: Any
    live: Any
    community: Any
    dead: Any

    def in_c(self) -> Any:
        dead_width = 0 if self.dead is None else self.dead.shape[1]
        return ffi.new(_DEALS, (*self.cards.shape, dead_width, *map(pointer_or_null, self)))


def settle_rows(deals: DealArrays, table: bytes, put_in: Any, payouts: Any) -> int:
    """Pays each row. Returns how many were paid before any bad row."""
    house = pointer(table)  # the house rules are a table's first field
    done: int = lib.studeval_settle_rows(deals.in_c(), house, pointer(put_in), pointer(payouts))
    return done


def settle_scored_rows(
    table: bytes, put_in: Any, high: Any, low: Any, live: Any, payouts: Any
) -> int:
    """Pays each row from its scores. Returns how many were paid before any bad row."""
    arrays = map(pointer_or_null, (put_in, high, low, live, payouts))
    done: int = lib.studeval_settle_scored_rows(pointer(table), *put_in.shape, *arrays)
    return done


def played(table: bytes, deck: bytes, stacks: Sequence[int], actions: Iterable[int]) -> bytes:
    """Deals a `studeval_play` from `deck`, plays `actions` on it, and returns it."""
    rules, play = pointer(table), ffi.new("studeval_play *")
    check(lib.studeval_deal_deck_with_stacks(rules, play, deck, stacks))
    for action in actions:
        check(lib.studeval_act(rules, play, action))
    return bytes(ffi.buffer(play))


def payoffs(table: bytes, play: bytes) -> list[int]:
    chips = ffi.new("int64_t[]", lib.STUDEVAL_SEATS)
    lib.studeval_payoffs(pointer(table), pointer(play), chips)
    return list(chips)


class PlayArrays(NamedTuple):
    """The arrays of `studeval_plays` in rows.h."""

    space: Any
    moves: Any
    plays: Any
    legal: Any
    deals: Any
    fixed: Any
    logs: Any
    streets: Any
    observers: Any


class Plays:
    """The functions of rows.h, bound to one batch.

    They release the GIL, so the caller must hold a lock. `seed` is the seed and the first row.
    """

    def __init__(self, table: bytes, seed: tuple[int, int], arrays: PlayArrays) -> None:
        self._alive = table, arrays
        fields = (pointer(table), *seed, len(arrays.plays), *map(pointer_or_null, arrays))
        self._rows = ffi.new("studeval_plays *", fields)

    def deal(self, stacks: Any, cards: Any) -> int:
        """`stacks` and `cards` are each for every row alike, or have an axis of rows in front."""
        stacks_stride = stacks.shape[1] if stacks.ndim == 2 else 0
        cards_stride = prod(cards.shape[1:]) if cards is not None and cards.ndim == 3 else 0
        arguments = pointer(stacks), stacks_stride, pointer_or_null(cards), cards_stride
        return int(lib.studeval_deal_rows(self._rows, *arguments))

    def resample(self, views: Any, moves: bytes, repeats: int) -> None:
        lib.studeval_resample_views(self._rows, pointer(views), moves, repeats)

    def act(self, actions: Any, chosen: Any) -> int:
        is_taken = None if chosen is None else bytearray(self._rows.size)
        arguments = pointer_or_null(chosen), len(actions), pointer_or_null(is_taken)
        return int(lib.studeval_act_rows(self._rows, pointer(actions), *arguments))

    def legal(self, out: Any) -> None:
        lib.studeval_legal_rows(self._rows, pointer(out))

    def payoffs(self, out: Any) -> None:
        lib.studeval_payoffs_rows(self._rows, pointer(out))

    def stacks(self, out: Any) -> None:
        lib.studeval_stacks_rows(self._rows, pointer(out))

    def observe(self, form: Any, out: Any) -> None:
        lib.studeval_observe_rows(self._rows, [form], pointer(out))

    def view(self, chosen: Any, views: Any) -> None:
        lib.studeval_view_rows(self._rows, pointer(chosen), len(chosen), pointer(views))


def copy_logs(views: Any, moves: Any) -> bytes:
    """Returns the views' own part of `moves`, and points their logs at that."""
    own = bytearray(int(views["log"]["count"].sum()))
    lib.studeval_copy_logs(pointer(views), len(views), pointer(moves), pointer(own))
    return bytes(own)


def observe_views(views: Any, moves: bytes, form: Any, out: Any) -> None:
    lib.studeval_observe_views(pointer(views), len(views), moves, [form], pointer(out))


def tight_views(views: Any, game: int, steps: Sequence[int], actions: Any) -> None:
    lib.studeval_tight_views(pointer(views), len(views), game, steps, pointer(actions))


def key_after(key: int, seat: int, action: int) -> int:
    return int(lib.studeval_key_after(key, seat, action))
