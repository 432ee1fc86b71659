"""Everything that studeval raises for bad input, besides TypeError."""


class StudevalError(ValueError):
    """The base of studeval's errors."""


class CardError(StudevalError):
    """A card is unreadable, outside the deck or repeated, or there are too few or too many."""


class RulesError(StudevalError):
    """A game, a rule or a stake makes no sense."""


class TableError(StudevalError):
    """Seats, stacks or players cannot be arranged as asked."""


class IllegalActionError(StudevalError):
    """The rules do not allow that action now. The hand is unchanged."""


class RangeError(StudevalError):
    """A range is unreadable, empty or too large."""


class EquityError(StudevalError):
    """A spot cannot be dealt, or not worked out in the way asked."""


class HistoryError(StudevalError):
    """A hand history is damaged, or not in a format that is read.

    It has the `cause`, the `file` and the `line`, which is None if it is the whole file.
    """

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}" if place else self.cause


class BotError(StudevalError):
    """A bot raised an exception or played an illegal action. A match with `seed` repeats it."""

    def __init__(self, message: str, seed: int) -> None:
        super().__init__(message, seed)
        self.seed = seed

    def __str__(self) -> str:
        return f"{self.args[0]}; seed {self.seed} reproduces it"
