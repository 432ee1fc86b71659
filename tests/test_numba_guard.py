"""Code that can raise never runs where numba would lose the exception, in any order."""

import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.experimental import jitclass
from numba.extending import register_jitable

from studeval import BettingTable, Rules, StudevalError
from studeval.numba import category, rank_board
from studeval.vector.numba import deal

TABLE = BettingTable(Rules(), 2)
# Each returns 1 for an input of 1, and is given bad input by -1.
CALLS = {
    "rank_board": lambda x: int(rank_board((x, 7)) > 0),
    "category": lambda x: category(x) + 1,
    "deal": lambda x: deal(TABLE, 1, (50, 50 * x)).pot // 2,
    "resample": lambda x: deal(TABLE, 1).resample(x, 1).pot // 2,
    "equity": lambda x: int(deal(TABLE, 1).equity(x, 9, 1) >= 0),
}
INPUTS = np.where(np.arange(200) == 100, -1, 1)
EXPECTED = (INPUTS > 0).tolist()


def in_a_prange(helper):
    @numba.njit(parallel=True)
    def loop(inputs):
        found = np.full(len(inputs), -7)
        for at in numba.prange(len(inputs)):
            found[at] = helper(inputs[at])
        return found

    return loop(INPUTS).tolist()


def in_a_ufunc(helper):
    return numba.vectorize(["int64(int64)"], target="parallel")(lambda x: helper(x))(
        INPUTS
    ).tolist()


def in_a_cfunc(helper):
    callback = numba.cfunc("int64(int64)")(lambda x: helper(x) + 7)  # a lost error returns 0
    return [callback.ctypes(x) - 7 for x in INPUTS.tolist()]


def keeps_its_error(helper):
    with pytest.raises(StudevalError):
        helper(-1)
    return helper(1) == 1


@pytest.mark.parametrize("call", CALLS)
def test_a_helper_that_has_been_run_is_quiet_in_a_prange(call):
    helper = numba.njit(CALLS[call])
    assert keeps_its_error(helper)
    assert in_a_prange(helper) == EXPECTED
    assert keeps_its_error(helper)


@pytest.mark.parametrize("place", [in_a_prange, in_a_ufunc, in_a_cfunc])
def test_nested_helpers_that_were_first_compiled_there_keep_their_errors(place):
    inner = numba.njit(CALLS["rank_board"])
    outer = numba.njit(lambda x: inner(x))
    assert place(outer) == EXPECTED
    assert keeps_its_error(outer) and keeps_its_error(inner)


def test_a_ufunc_that_ordinary_code_compiles_is_quiet():
    ufunc = numba.vectorize(CALLS["rank_board"])
    assert numba.njit(lambda inputs: ufunc(inputs))(INPUTS).tolist() == EXPECTED


def test_recursive_helpers():
    @numba.njit
    def even(x, depth):
        return int(rank_board((x, 7)) > 0) if depth == 0 else odd(x, depth - 1)

    @numba.njit
    def odd(x, depth):
        return 0 if depth < 0 else even(x, depth - 1)

    @numba.njit("int64(int64, int32)")
    def typed(x, depth):
        return even(x, 2)

    helper = numba.njit(lambda x: typed(x, 1.5))
    assert keeps_its_error(helper)
    assert in_a_prange(helper) == EXPECTED
    assert in_a_prange(numba.njit(inline="always")(lambda x: odd(x, 1))) == EXPECTED


def test_a_helper_that_is_an_argument():
    helper, call = numba.njit(CALLS["rank_board"]), numba.njit(lambda function, x: function(x))
    assert keeps_its_error(lambda x: call(helper, x))
    assert in_a_prange(numba.njit(lambda x: call(helper, x))) == EXPECTED


def test_an_overload_follows_its_caller():
    helper = register_jitable(lambda x: int(rank_board((x, 7)) > 0))
    assert keeps_its_error(numba.njit(lambda x: helper(x)))
    assert in_a_prange(helper) == EXPECTED


def test_what_cannot_be_copied_is_refused():
    @jitclass([])
    class Ranker:
        def __init__(self): ...

        def rank(self, x):
            return rank_board((x, 7))

    inner = register_jitable(lambda x: rank_board((x, 7)))
    outer = register_jitable(lambda x: inner(x))
    numba.njit(lambda x: outer(x))(1)
    for helper in outer, numba.njit(inline="always")(lambda x: Ranker().rank(x)):
        with pytest.raises(numba.TypingError, match="call an @njit function"):
            in_a_prange(helper)


def test_a_first_class_function_keeps_its_error_in_serial_code():
    """numba 0.60 lost it."""
    helpers = tuple(numba.njit("int64(int64)")(CALLS[call]) for call in ("rank_board", "category"))
    call = numba.njit(lambda helpers, which, x: helpers[which](x))
    with pytest.warns(numba.NumbaExperimentalFeatureWarning):
        assert keeps_its_error(lambda x: call(helpers, 0, x))
        assert keeps_its_error(lambda x: call(helpers, 1, x))


def run(script, *arguments):
    return subprocess.check_output([sys.executable, "-I", script, *arguments], text=True).split()


@pytest.mark.slow
def test_a_cached_helper_is_quiet_in_a_prange_and_keeps_its_error(tmp_path):
    (script := tmp_path / "cached.py").write_text("""
import numba, studeval
@numba.njit(cache=True)
def is_board(x): return studeval.rank_board((x, 7)) > 0
@numba.njit(parallel=True)
def total():
    boards = 0
    for x in numba.prange(-100, 5):
        boards += is_board(x + 0)
    return boards
print(total(), len(is_board.stats.cache_hits))
try: is_board(-1)
except studeval.CardError: print("raised")""")
    assert [run(script), run(script)] == [["5", "0", "raised"], ["5", "1", "raised"]]


def test_other_code_compiles_without_numba_s_private_names(tmp_path):
    (script := tmp_path / "other.py").write_text("""
import numba, numba.core.caching as caching, numpy as np
loader = caching.CompileResultCacheImpl.rebuild
import studeval.vector.numba
studeval.numba.guard.ConfigStack = None
helper = numba.njit(lambda x: np.arange(x).sum())
print(numba.njit(parallel=True)(lambda: np.ones(3).sum() + helper(4))(), len(helper.signatures))
print(caching.CompileResultCacheImpl.rebuild is loader)""")
    assert run(script) == ["9.0", "1", "True"]


@pytest.mark.parametrize("order", ["numba, studeval", "studeval, numba"])
def test_a_hand_or_a_table_can_be_passed_with_no_other_import(tmp_path, order):
    (script := tmp_path / "hand.py").write_text(f"""
import {order}
hand, table = studeval.Hand(studeval.Rules(), [9, 9]), studeval.BettingTable(studeval.Rules(), 3)
print(numba.njit(lambda hand, table: hand.pot + table.seats)(hand, table))""")
    assert run(script) == ["5"]


@pytest.mark.slow
def test_code_that_another_release_cached_is_compiled_again(tmp_path):
    """The first run stands for a release whose C functions have other names."""
    (script := tmp_path / "cached.py").write_text("""
import sys, numba, studeval
from studeval.numba import calls
if sys.argv[1:]:
    calls.INTERFACE, declare, address = sys.argv[1], calls.c_function, calls.address
    calls.c_function = lambda name, signature: declare(f"other_{name}", signature)
    calls.address = lambda name: address(name.removeprefix("other_"))
from studeval.vector.numba import deal
TABLE = studeval.BettingTable(studeval.Rules(), 3)
@numba.njit(cache=True)
def pot(): return deal(TABLE, 1).pot
@numba.njit(cache=True, parallel=True)
def pots():
    total = 0
    for seed in numba.prange(2):
        total += deal(TABLE, seed).pot
    return total
@numba.njit(cache=True)
def low(): return studeval.evaluate((48, 1, 6, 11, 12))[1]
for each in pot, pots, low:
    print(f"{each()},{len(each.stats.cache_hits)}")""")
    compiled, loaded = ["3,0", "6,0", "6175,0"], ["3,1", "6,1", "6175,1"]
    assert [run(script, "_other"), run(script), run(script)] == [compiled, compiled, loaded]
