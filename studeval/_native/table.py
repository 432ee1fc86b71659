"""The C functions that deal, play and pay hands."""

from collections.abc import Iterable, Sequence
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
    logs: Any
    streets: Any
    observers: Any


class Plays:
    """The functions of rows.h, bound to one batch.

    They release the GIL, so the caller must hold a lock.
    """

    def __init__(self, table: bytes, seed: int, arrays: PlayArrays) -> None:
        self._alive = table, arrays
        fields = (pointer(table), seed, len(arrays.plays), *map(pointer_or_null, arrays))
        self._rows = ffi.new("studeval_plays *", fields)

    def fill_decks(self, decks: Any) -> None:
        lib.studeval_fill_decks(self._rows, pointer(decks))

    def deal(self, stacks: Any, decks: Any) -> int:
        stride = stacks.shape[1] if stacks.ndim == 2 else 0
        arguments = pointer(stacks), stride, pointer_or_null(decks)
        return int(lib.studeval_deal_rows(self._rows, *arguments))

    def act(self, actions: Any) -> int:
        return int(lib.studeval_act_rows(self._rows, pointer(actions)))

    def legal(self, out: Any) -> None:
        lib.studeval_legal_rows(self._rows, pointer(out))

    def payoffs(self, out: Any) -> None:
        lib.studeval_payoffs_rows(self._rows, pointer(out))

    def stacks(self, out: Any) -> None:
        lib.studeval_stacks_rows(self._rows, pointer(out))

    def observe(self, form: Any, out: Any) -> None:
        lib.studeval_observe_rows(self._rows, [form], pointer(out))

    def view(self, form: Any, chosen: Any, views: Any) -> bytes:
        """Fills in `views`, and returns their moves."""
        where = pointer(chosen), len(chosen), pointer(views)
        moves = bytearray(lib.studeval_view_rows(self._rows, [form], *where))
        lib.studeval_copy_moves(self._rows, *where, pointer(moves))
        return bytes(moves)


def observe_views(views: Any, moves: bytes, form: Any, out: Any) -> None:
    lib.studeval_observe_views(pointer(views), len(views), moves, [form], pointer(out))


def key_after(key: int, seat: int, action: int) -> int:
    return int(lib.studeval_key_after(key, seat, action))
