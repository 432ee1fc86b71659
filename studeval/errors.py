"""The exceptions that studeval raises for bad input, besides `TypeError`."""


class StudevalError(ValueError):
    """The base class of studeval's errors."""


class CardError(StudevalError):
    """A card is unreadable, outside the deck or repeated, or there are too few or too many."""


class RulesError(StudevalError):
    """A game, a rule or a stake is invalid."""


class TableError(StudevalError):
    """Seats, stacks or players cannot be arranged as asked."""


class IllegalActionError(StudevalError):
    """The rules do not allow that action now. The hand is unchanged."""


class RangeError(StudevalError):
    """A range is unreadable, empty or too large."""


class EquityError(StudevalError):
    """The cards cannot be dealt as given, or their equity cannot be computed in the way asked."""


class HistoryError(StudevalError):
    """A hand history is damaged, or in an unsupported format.

    `cause` says what is wrong, and `file` and `line` say where. `line` is None if the error is
    about the whole file.
    """

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}" if place else self.cause


class BotError(StudevalError):
    """A bot raised an exception or played an illegal action.

    To reproduce it, run the match again with this error's `seed`.
    """

    def __init__(self, message: str, seed: int) -> None:
        super().__init__(message, seed)
        self.seed = seed

    def __str__(self) -> str:
        return f"{self.args[0]}; seed {self.seed} reproduces it"
