"""Runs tasks in the calling thread, on a thread pool or on an executor, with results in order."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import cycle, repeat
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from .checks import whole_number

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Progress: TypeAlias = Callable[[int, int], object]  # called as progress(done, total)
Task = TypeVar("Task")
Result = TypeVar("Result")

EXECUTOR_BACKLOG = 512  # tasks in flight: enough for a cluster, and memory stays flat
_LONGEST_WAIT = 0.2  # seconds. On Windows, Ctrl-C cannot interrupt a wait that has no timeout.


def thread_count(threads: int | None) -> int:
    """Returns how many threads to use: at most one for each usable core, or all if None."""
    if type(threads) is int and threads == 1:
        return 1
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    cores = usable or 1
    return cores if threads is None else min(cores, whole_number(threads, "threads", 1))


@contextmanager
def run(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    threads: int = 1,
    executor: Executor | None = None,
) -> Iterator[Iterator[Result]]:
    """Yields an iterator of `work(task)` for each task. Leaving the block cancels unstarted tasks.

    Tasks must be short: Python notices Ctrl-C only between them.
    """
    if executor is not None:
        if not hasattr(executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        once = partial(_unique_call, os.urandom(16), work)
        with closing(_share(executor, once, tasks, EXECUTOR_BACKLOG, repeat(False))) as results:
            yield results
    elif threads == 1:
        yield map(work, tasks)
    else:
        from concurrent.futures import ThreadPoolExecutor

        # Each job gets its own pool, because a pool that was kept would not survive a fork. The
        # caller works too: if it slept, the system would often start the others on a single core.
        runs_here = cycle([True] + [False] * (threads - 1))
        with (
            ThreadPoolExecutor(threads - 1, "studeval") as pool,
            closing(_share(pool, work, tasks, 4 * threads, runs_here)) as results,
        ):
            yield results


def _unique_call(job: bytes, work: Callable[[Task], Result], task: Task) -> Result:
    """Calls `work(task)`, with a `job` argument that makes the call unique.

    Dask merges equal calls, so two jobs would otherwise share their errors and cancellations.
    """
    return work(task)


def _share(
    executor: Executor,
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    backlog: int,
    runs_here: Iterator[bool],
) -> Generator[Result, None, None]:
    """Yields results in order. A task runs in the calling thread when `runs_here` yields True."""
    pending: deque[tuple[Task, Future[Result] | None]] = deque()

    def next_result() -> Result:
        task, future = pending[0]
        while future and not future.done():
            with suppress(TimeoutError):
                future.result(_LONGEST_WAIT)
        pending.popleft()
        return future.result() if future else work(task)

    try:
        for task in tasks:
            pending.append((task, None if next(runs_here) else executor.submit(work, task)))
            if len(pending) >= backlog:
                yield next_result()
        while pending:
            yield next_result()
    finally:
        for _, future in pending:
            if future:
                future.cancel()
