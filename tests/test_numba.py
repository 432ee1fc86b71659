import subprocess
import sys

import numba
import numpy as np
import pytest

from studeval import CardError, RulesError, evaluate_many
from studeval.numba import evaluate, evaluate_or_zero
from support import GAMES, random_rows


@numba.njit(nogil=True)
def score_rows(rows, game):
    scores = np.empty((2, len(rows)), np.int64)
    for index in range(len(rows)):
        scores[0, index], scores[1, index] = evaluate(rows[index], game)
    return scores


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("width", [5, 6, 7])
def test_rows_score_as_they_do_in_python(game, width):
    rows = random_rows(20_000, width)
    for form in (rows, np.asfortranarray(rows.astype(np.int64))):
        assert np.array_equal(score_rows(form, game), evaluate_many(rows, game))


def test_tuples_lists_and_constant_games():
    @numba.njit
    def wheel():
        return evaluate((48, 1, 6, 11, 12)), evaluate([48, 1, 6, 11, 12], game="razz")

    assert wheel() == ((5854, 6175), (0, 6175))


@pytest.mark.parametrize(
    "row",
    [
        *([0, 1, 2, 3, card] for card in (3, 52, -1, 256 + 9, 2**40, -(2**63))),
        [0, 1, 2, 3],
        list(range(8)),
        list(range(40)),
    ],
)
def test_bad_cards_raise(row):
    with pytest.raises(CardError):
        score_rows(np.array([row]), "stud8")


def test_a_tuple_of_mixed_ints():
    last_card = numba.njit(lambda row, card: evaluate((row[0], row[1], row[2], row[3], card)))
    assert last_card(np.uint8([48, 1, 6, 11]), 12) == (5854, 6175)
    with pytest.raises(CardError):
        last_card(np.uint8([48, 1, 6, 11]), 256 + 12)


def test_in_a_parallel_loop_a_bad_row_is_zero_and_spares_the_rest():
    @numba.njit(parallel=True)
    def highs(rows):
        scores = np.full(len(rows), -1)
        for index in numba.prange(len(rows)):
            scores[index] = evaluate_or_zero(rows[index])[0]
        return scores

    rows = random_rows(64)
    expected = evaluate_many(rows)[0]
    rows[5, 0], expected[5] = 99, 0
    assert highs(rows).tolist() == [evaluate_or_zero(row)[0] for row in rows] == expected.tolist()


@pytest.mark.parametrize("called", ["directly", "by a helper", "by helpers that have been run"])
def test_evaluate_does_not_compile_where_its_error_would_be_lost(called):
    rows = random_rows(4)
    numba.njit(lambda rows: evaluate(rows[0]))(rows)  # nor because it has compiled elsewhere
    score = helper = evaluate if called == "directly" else numba.njit(lambda row: evaluate(row))
    if called == "by helpers that have been run":
        score = numba.njit(lambda row: helper(row))
        score(rows[0])

    @numba.njit(parallel=True)
    def total(rows):
        highs = 0
        for index in numba.prange(len(rows)):
            highs += score(rows[index])[0]
        return highs

    with pytest.raises(numba.TypingError, match="use evaluate_or_zero"):
        total(rows)


@pytest.mark.parametrize("has_been_run", [False, True])
@pytest.mark.parametrize("target", ["cpu", "parallel"])
def test_nor_in_a_ufunc_or_a_cfunc(target, has_been_run):
    score = numba.njit(lambda card: evaluate((48, 1, 6, 11, card))[0])
    if has_been_run:
        score(12)

    def into(card, out):
        out[0] = score(card)

    for build in (
        lambda: numba.vectorize(["int64(int64)"], target=target)(lambda card: score(card)),
        lambda: numba.guvectorize(["int64, int64[:]"], "()->()", target=target)(into),
        lambda: numba.cfunc("int64(int64)")(lambda card: score(card)),
    ):
        with pytest.raises(numba.TypingError, match="use evaluate_or_zero"):
            build()


def test_a_ufunc_may_use_evaluate_or_zero():
    @numba.vectorize(["int64(int64)"], target="parallel")
    def high(card):
        return evaluate_or_zero((48, 1, 6, 11, card))[0]

    assert high(np.array([12, 99])).tolist() == [5854, 0]


def test_numba_loads_nothing_of_studeval_until_a_program_does():
    script = """
import sys, numba
numba.njit(parallel=True)(lambda: 1)()
print("studeval" in sys.modules)
from studeval import evaluate
print(numba.njit(lambda: evaluate((48, 1, 6, 11, 12)))())"""
    output = subprocess.check_output([sys.executable, "-I", "-c", script], text=True)
    assert output.splitlines() == ["False", "(5854, 6175)"]


def test_the_game_may_be_an_item_of_an_array():
    row = (48, 1, 6, 11, 32)
    score = numba.njit(lambda games: [evaluate_or_zero(row, game) for game in games])
    for games in [*GAMES, "stu", "stud88", "razz 8", ""], ["stud", "hilo", "razz"]:
        assert score(np.array(games)) == [evaluate_or_zero(row, game) for game in games]


def test_a_game_that_is_missing_scores_zero_and_spares_the_rest_of_a_parallel_loop():
    @numba.njit(parallel=True)
    def highs(games):
        scores = np.full(8, -1)
        for index in numba.prange(8):
            scores[index] = evaluate_or_zero((48, 1, 6, 11, 12), games.get(np.int64(index)))[0]
        return scores

    games = numba.typed.Dict()
    for index in 0, 1, 2, 3, 4, 6, 7:
        games[index] = "stud"
    assert highs(games).tolist() == [5854] * 5 + [0, 5854, 5854]


def test_a_bad_game_or_floats_are_refused():
    with_the_bytes_of_razz = b"razzrazz".decode("utf-16-le")
    for game in "omaha", "", "stu", "studs", "Stud", "hilo-regulas", with_the_bytes_of_razz:
        with pytest.raises(RulesError):
            score_rows(random_rows(1), game)
    with pytest.raises(numba.TypingError, match="game must be text"):
        score_rows(random_rows(1), 1)
    with pytest.raises(numba.TypingError, match="ints"):
        score_rows(np.zeros((1, 7)), "stud8")


def test_cached_code_runs_in_a_new_process(tmp_path):
    (tmp_path / "cached.py").write_text(
        "import numba\n"
        "from studeval.numba import evaluate\n"
        "@numba.njit(nogil=True, cache=True)\n"
        "def wheel(): return evaluate((48, 1, 6, 11, 12))\n"
        "print(wheel(), len(wheel.stats.cache_hits))\n"
    )
    command = [sys.executable, "-I", tmp_path / "cached.py"]
    runs = [subprocess.check_output(command, text=True).strip() for _ in range(2)]
    assert runs == ["(5854, 6175) 0", "(5854, 6175) 1"]
