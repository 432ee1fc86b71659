"""What decides a match's cards, the removal of luck, and the honesty of its errors."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from studeval import Action, HandBatch, Rules, sim
from studeval.sim import BatchBot, match
from studeval.sim.luck import Ledger
from support import GAMES
from support.batches import random_actions


def tight(view, rng):
    return sim.tight_bot(view, rng)


def caller(view, rng):
    return sim.call_bot(view, rng)


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize("adjust_luck", [False, True])
def test_names_and_kinds_of_bot_decide_nothing(duplicate, adjust_luck):
    options = {"duplicate": duplicate, "adjust_luck": adjust_luck, "keep_winnings": True}
    hands, policy = 900 if duplicate else 300, BatchBot(lambda *a: sim.tight_policy(*a), "zeta")
    first, *others = (
        match(bots, hands=hands, seed=1, stack=70, **options)
        for bots in (["tight", "call", "tight"], [tight, caller, "tight"], [policy, caller, tight])
    )
    for other in others:
        assert other.winnings == pytest.approx(first.winnings)
    with ThreadPoolExecutor(2) as pool:
        longer = match(["tight", "call", "tight"], None, 3000, 1, pool, stack=70, **options)
    assert longer.winnings[:300] == pytest.approx(first.winnings)
    for result in first, longer:
        means, errors = zip(*((bot.mean, bot.std_error) for bot in result.players), strict=True)
        assert means == pytest.approx(result.winnings.mean(axis=0))
        assert errors == pytest.approx(result.winnings.std(axis=0, ddof=1) / result.deals**0.5)
        assert result.winnings.sum(axis=1) == pytest.approx(0, abs=1e-3)
    halfway = longer.checkpoints[49]
    assert halfway.players[0].mean == pytest.approx(longer.winnings[: halfway.deals, 0].mean())
    assert match(["tight", "call"], hands=10).winnings is None


def test_ordinary_bots_alone_finish_each_hand_before_the_next():
    streets = []

    def spy(view, rng):
        streets.append(view.street)
        return sim.call_bot(view, rng)

    match([spy, "call"], hands=40, seed=1, adjust_luck=True)
    assert streets == [3, 4, 5, 6, 7] * 40


@pytest.mark.parametrize("seats", [2, 6])
def test_removing_luck_cuts_the_variance_four_times(seats):
    plain, adjusted = (
        match(["tight"] * seats, hands=6000, seed=1, adjust_luck=adjusts).players[0].std_error
        for adjusts in (False, True)
    )
    assert plain > 2 * adjusted


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seats", [3, 8])
def test_every_term_of_luck_has_a_mean_of_zero(game, seats):
    """The betting depends on the cards, and there are side pots, run-outs and community cards."""
    rng, size = np.random.default_rng(1), 5000
    rules = Rules(game=game, burns=True)
    batch = HandBatch(rules, seats, size, 1, rng.integers(5, 160, (size, seats)))
    ledger = Ledger(batch)
    while len(views := batch.views()):
        actions = random_actions(batch, rng, 0.03)[views.rows]
        is_tight = views.seat == 0
        actions[is_tight] = sim.tight_policy(views, rng)[is_tight]
        batch.act(actions, views.rows)
        ledger.update()
    assert seats < 8 or 0 < (batch.community >= 0).mean() < 1
    terms = ledger.luck(range(size), seed=1)[:, :2]
    assert np.abs(terms.mean(axis=0) / terms.std(axis=0) * size**0.5).max() < 4


@pytest.mark.parametrize(
    ("bots", "rules", "stack", "duplicate"),
    [
        (["call", "call"], Rules(), None, False),
        (["random"] * 3, Rules(), 25, True),
        (["tight", "random", "call"], Rules(rake_percent=10, rake_cap=6), 45, False),
    ],
)
def test_over_many_seeds_removing_luck_changes_no_mean(bots, rules, stack, duplicate):
    options = {"stack": stack, "duplicate": duplicate}
    truth = match(bots, rules, 150_000, 99, **options).players[0]
    runs = [match(bots, rules, 900, s, adjust_luck=True, **options).players[0] for s in range(50)]
    means, errors = np.array([(run.mean, run.std_error) for run in runs]).T
    assert abs(means.mean() - truth.mean) < 3.5 * np.hypot(means.std() / 7, truth.std_error)
    assert means.std() == pytest.approx(errors.mean(), rel=0.3)


def test_a_policy_that_draws_once_a_call_gets_an_honest_error():
    def moody(views, rng):
        folds = (rng.random() < 0.5) & (views.to_call > 0) & (views.street == 3)
        return np.where(folds, Action.FOLD, sim.call_policy(views, rng))

    def raiser(views, rng):
        opens = views.legal[:, Action.BET_RAISE] & (views.street == 3)
        return np.where(opens, Action.BET_RAISE, Action.CHECK_CALL)

    rules, bots = Rules(ante=100, free_fold=True), [BatchBot(moody), BatchBot(raiser)]
    runs = [match(bots, rules, 6400, seed, keep_winnings=True) for seed in range(24)]
    spread = np.std([run.players[0].mean for run in runs], ddof=1)
    assert np.mean([run.players[0].std_error for run in runs]) == pytest.approx(spread, rel=0.4)
    assert spread > 3 * runs[0].winnings[:, 0].std() / 80
