"""Runs a job's tasks here, on threads or on the caller's executor, with results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import cycle, repeat
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ._checks import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress: TypeAlias = Callable[[int, int], object]  # told the work done, and the work in all
Task = TypeVar("Task")
Result = TypeVar("Result")

EXECUTOR_BACKLOG = 512  # tasks in flight: enough for a cluster, and memory stays flat
_GLANCE = 0.2  # seconds. On Windows, Ctrl-C cannot end a wait that has no limit.


def thread_count(threads: int | None) -> int:
    """None is every core that the process may use. More than that would never help."""
    if type(threads) is int and threads == 1:
        return 1
    threads = None if threads is None else whole_number(threads, "threads", 1)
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
        once = partial(_once, os.urandom(16), work)
        with closing(_share(executor, once, tasks, EXECUTOR_BACKLOG, repeat(False))) as results:
            yield results
    elif threads == 1:
        yield map(work, tasks)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # A pool for each job leaves no thread behind for a fork to lose. The caller is one of the
        # threads: if it slept instead, the system would often start the others on a single core.
        turns_here = cycle([True] + [False] * (threads - 1))
        with (
            ThreadPoolExecutor(threads - 1, "studeval") as pool,
            closing(_share(pool, work, tasks, 4 * threads, turns_here)) as results,
        ):
            yield results


def _once(job: bytes, work: Callable[[Task], Result], task: Task) -> Result:
    """To Dask, equal calls are one, with one error and one cancellation. `job` tells them apart."""
    return work(task)


def _share(
    executor: Executor,
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    backlog: int,
    turns_here: Iterator[bool],
) -> Generator[Result, None, None]:
    pending: deque[tuple[Task, Future[Result] | None]] = deque()

    def next_result() -> Result:
        task, future = pending[0]
        while future and not future.done():
            with suppress(TimeoutError):
                future.result(_GLANCE)
        pending.popleft()
        return future.result() if future else work(task)

    try:
        for task in tasks:
            pending.append((task, None if next(turns_here) else executor.submit(work, task)))
            if len(pending) >= backlog:
                yield next_result()
        while pending:
            yield next_result()
    finally:
        for _, future in pending:
            if future:
                future.cancel()
