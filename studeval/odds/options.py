"""The arguments of `equity` that say how to compute it, and the running of tasks by them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from .._native.equity import Sums
from .._util import parallel

if TYPE_CHECKING:
    from concurrent.futures import Executor

Method: TypeAlias = Literal["auto", "exact", "sample"]

STEPS_TO_SAMPLE = 16  # one seat's cards in a random deal
BUDGET_STEPS = 8 * 10**9  # the most that a call samples for by default: about five seconds


class Options(NamedTuple):
    """`key` is the seed, and `steps` is the budget, in the steps that exact.py defines."""

    method: Method
    samples: int | None
    key: bytes
    threads: int = 1
    executor: Executor | None = None
    progress: parallel.Progress | None = None
    steps: int = BUDGET_STEPS

    def shared_among(self, runs: int) -> Options:
        """Returns the same options for one of several runs that share the budget."""
        return self._replace(steps=self.steps // max(runs, 1))

    def add_up(
        self, work: Callable[[Any], Sums], tasks: Iterable[Any], in_all: int, is_by_deal: bool
    ) -> Sums:
        """Runs the tasks and adds their sums. Progress is out of `in_all` deals, or else tasks."""
        total = None
        with parallel.run(work, tasks, self.threads, self.executor) as results:
            for done, sums in enumerate(results, 1):
                total = sums if total is None else total.plus(sums)
                if self.progress:
                    self.progress(total.deals if is_by_deal else done, in_all)
        assert total is not None
        return total
