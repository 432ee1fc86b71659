"""Runs a job's tasks here, on threads or on the caller's executor, with results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from .errors import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress: TypeAlias = Callable[[int, int], object]  # told the work done, and the work in all
Task = TypeVar("Task")
Result = TypeVar("Result")

EXECUTOR_BACKLOG = 512  # tasks in flight: enough for a cluster, and memory stays flat


def thread_count(threads: int | None) -> int:
    """None is every core that the process may use. More than that would never help."""
    if threads is not None and whole_number(threads, "threads", 1) == 1:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, threads or cores or 1)


@contextmanager
def run(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    threads: int = 1,
    executor: Executor | None = None,
) -> Iterator[Iterator[Result]]:
    """Gives the results. However the block is left, tasks that have not begun are cancelled.

    Tasks must be short: Python notices Ctrl-C only between them.
    """
    if executor is not None:
        if not hasattr(executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        with closing(_submit(executor, work, tasks, EXECUTOR_BACKLOG)) as results:
            yield results
    elif threads == 1:
        yield map(work, tasks)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # A pool for each job leaves no thread behind for a fork to lose.
        with (
            ThreadPoolExecutor(threads, "studeval") as pool,
            closing(_submit(pool, work, tasks, 4 * threads)) as results,
        ):
            yield results


def _submit(
    executor: Executor, work: Callable[[Task], Result], tasks: Iterable[Task], backlog: int
) -> Generator[Result, None, None]:
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(executor.submit(work, task))
            if len(pending) >= backlog:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
