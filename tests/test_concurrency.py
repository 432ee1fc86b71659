import multiprocessing
import random
import subprocess
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from studeval import BotError, equity, evaluate, evaluate_many
from studeval.sim import match
from support import play_out, random_hand, random_rows

ROWS = random_rows(300_000)


def everything(seed):
    rng = random.Random(seed)
    return (
        [evaluate(row) for row in ROWS[seed::200].tolist()],
        np.asarray(evaluate_many(ROWS[seed:], threads=2)).tobytes(),
        equity(["(LL)8h", "KsKd9c"], samples=600_000, seed=seed, threads=2),
        equity(["As2s3d7c", "KhKd9c4h"], threads=2),
        [play_out(random_hand(rng), rng).events for _ in range(20)],
    )


def test_many_threads_at_once():
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(everything, range(16))) == list(map(everything, range(16)))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork")
@pytest.mark.filterwarnings("ignore:This process")
def test_after_fork_even_while_other_threads_are_at_work():
    expected = [everything(0), everything(1)]
    with ThreadPoolExecutor(1) as threads:
        busy = threads.submit(equity, ["x", "x"], samples=30_000_000, threads=2)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map_async(everything, [0, 1]).get(120) == expected
        assert busy.result().deals == 30_000_000


def test_a_run_that_is_stopped_leaves_no_thread_and_no_queued_work():
    def stop(done, total):
        raise KeyboardInterrupt

    before = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        equity(["x", "x"], samples=10**12, threads=2, progress=stop)
    assert threading.active_count() <= before

    futures = []
    with ThreadPoolExecutor(1) as pool:
        spy = SimpleNamespace(
            submit=lambda *task: futures.append(pool.submit(*task)) or futures[-1]
        )
        with pytest.raises(KeyboardInterrupt):
            equity(["x", "x"], samples=10**12, executor=spy, progress=stop)
        assert futures[-1].cancelled()


@pytest.fixture(scope="module", params=["processes", "dask"])
def executor(request):
    if request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        dask = pytest.importorskip("distributed")
        options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
        with dask.LocalCluster(n_workers=2, **options) as cluster, dask.Client(cluster) as client:
            yield client.get_executor()


def test_a_match_is_the_same_on_any_executor(executor):
    bots = ["tight", "random", "call"]
    assert match(bots, hands=600, seed=3, executor=executor) == match(bots, hands=600, seed=3)


@pytest.mark.parametrize("method", ["sample", "exact"])
def test_equity_is_the_same_on_any_executor(executor, method):
    hands = ["(KK)9c9d4h@0.3, (QQ)9c9d4h", "(LL)8h7h2c"]
    options = {"method": method, "samples": 12_000_000, "seed": 3, "by_next_card": True}
    assert equity(hands, executor=executor, **options) == equity(hands, **options)


def test_a_faulty_bot_is_reported_from_another_process(executor):
    with pytest.raises(BotError, match="seed 5 reproduces it"):
        match(["tight", "operator:add"], hands=8, seed=5, executor=executor)


def test_a_match_that_is_stopped_can_be_run_again_at_once(executor):
    def stop(done, total):
        raise KeyboardInterrupt

    for seed in range(6):  # it is a race
        bots, options = ["tight", "random"], {"hands": 100, "seed": seed}
        with pytest.raises(KeyboardInterrupt):
            match(bots, executor=executor, progress=stop, **options)
        assert match(bots, executor=executor, **options) == match(bots, **options)


def test_a_mended_bot_does_not_get_its_old_error(executor, tmp_path):
    bots = ["call", partial(by_the_book, tmp_path / "book")]
    with pytest.raises(BotError, match="FileNotFoundError") as kept:
        match(bots, hands=40, seed=1, executor=executor)
    (tmp_path / "book").write_text("-1")
    assert (match(bots, hands=40, seed=1, executor=executor).hands, kept.value.seed) == (40, 1)


def by_the_book(book, view, rng):
    return view.legal[int(book.read_text())]


def test_no_wait_on_a_result_is_without_a_limit():
    """On Windows, Ctrl-C could not end one."""
    limits = []

    class Slow(Future):
        def result(self, timeout=None):
            if not self.done():
                limits.append(timeout)
                self.set_result(self.work())
                raise TimeoutError
            return super().result()

    def submit(work, task):
        future = Slow()
        future.work = lambda: work(task)
        return future

    options = {"bots": ["call", "tight"], "hands": 8, "seed": 1}
    assert match(**options, executor=SimpleNamespace(submit=submit)) == match(**options)
    assert limits and all(0 < limit < 1 for limit in limits)


def test_compiled_code_runs_on_a_worker_that_was_started_by_itself(tmp_path):
    numba, dask = pytest.importorskip("numba"), pytest.importorskip("distributed")
    from studeval.numba import evaluate as scores

    @numba.njit
    def high(row):
        return scores(row)[0]

    options = {"host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    with dask.LocalCluster(n_workers=0, **options) as cluster, dask.Client(cluster) as client:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as worker:
            try:
                assert client.submit(high, ROWS[0]).result(100) == evaluate(ROWS[0])[0]
            finally:
                worker.kill()
