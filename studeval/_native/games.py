"""The rows of `STUDEVAL_GAMES` in studeval.h."""

from typing import Any

from .._core import ffi, lib

ANY_LOW: int = lib.STUDEVAL_ANY_LOW
BEST_LOW: int = lib.STUDEVAL_BEST_LOW


def rows() -> list[dict[str, Any]]:
    """Returns each game's fields by name, with text as `str`."""

    def value(field: Any) -> Any:
        return field if isinstance(field, int) else ffi.string(field).decode()

    names = [name for name, _ in ffi.typeof("studeval_game_row").fields]
    return [{name: value(getattr(row, name)) for name in names} for row in lib.studeval_games]
