"""What decides a match's cards, the removal of luck, and the honesty of its errors."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

from studeval import Action, BotError, HandBatch, Rules, TableError, equity, equity_many, sim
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
        assert other.players[0].std_error == pytest.approx(first.players[0].std_error)
    with ThreadPoolExecutor(2) as pool:
        longer = match(["tight", "call", "tight"], None, 3000, 1, pool, stack=70, **options)
    assert longer.winnings[:300] == pytest.approx(first.winnings)
    for result in first, longer:
        means, errors = zip(*((bot.mean, bot.std_error) for bot in result.players), strict=True)
        assert means == pytest.approx(result.winnings.mean(axis=0))
        by_deal = result.winnings.std(axis=0, ddof=1) / result.deals**0.5
        assert np.all((by_deal * 0.999999 < errors) & (errors < 1.4 * by_deal))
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


@pytest.mark.slow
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


def test_an_ordinary_bot_whose_mood_lasts_gets_an_honest_error():
    def moody_bot(seed):
        moods, turns = np.random.default_rng(seed).random(9999) < 0.5, count()

        def moody(view, rng):
            return Action.FOLD if moods[next(turns) // 12] and view.to_call else caller(view, rng)

        return moody

    rules = Rules(ante=100, max_raises=0, free_fold=True)
    runs = [
        match([moody_bot(seed), raising], rules, 640, seed, stack=110, keep_winnings=True)
        for seed in range(30)
    ]
    spread = np.std([run.players[0].mean for run in runs], ddof=1)
    assert np.mean([run.players[0].std_error for run in runs]) == pytest.approx(spread, rel=0.3)
    assert spread > 1.7 * runs[0].winnings[:, 0].std() / 640**0.5


def raising(view, rng):
    return Action.BET_RAISE if Action.BET_RAISE in view.legal else caller(view, rng)


@pytest.mark.parametrize("stack", [2, 3, 6, 12, 30])
@pytest.mark.parametrize("bots", [["tight", "call"], ["solid", "tight", "random"]])
def test_removing_luck_helps_a_short_match_of_short_stacks(bots, stack):
    plain, adjusted = (
        match(bots, None, 250, 1, stack=stack, adjust_luck=adjusts, keep_winnings=True)
        for adjusts in (False, True)
    )
    assert adjusted.winnings[:, 0].std() < 0.9 * plain.winnings[:, 0].std()


def own_policy(views, rng):
    return np.where(views.legal[:, Action.CHECK_CALL], Action.CHECK_CALL, Action.BRING_IN)


@pytest.mark.parametrize(
    ("bot", "advice"),
    [
        (own_policy, "wrap it in sim.BatchBot"),
        (sim.tight_policy, "wrap it in sim.BatchBot"),
        (lambda views, rng: np.ones(2, int), "wrap it in sim.BatchBot"),
        (BatchBot(raising), "without BatchBot"),
        (BatchBot(sim.solid_bot), "without BatchBot"),
        (BatchBot(lambda view, rng: Action.FOLD if view.to_call else 1), "without BatchBot"),
        (BatchBot(lambda view, rng: view.legal[0]), "without BatchBot"),
        (BatchBot(lambda view, rng: Action.FOLD), "without BatchBot"),
    ],
)
def test_a_bot_that_is_entered_as_the_wrong_kind_is_told_what_to_do(bot, advice):
    with pytest.raises(BotError, match=advice):
        match([bot, "call"], hands=1000, seed=1)


def test_a_bot_that_fails_later_is_given_no_such_advice():
    with pytest.raises(BotError, match="AttributeError") as failure:
        match([lambda view, rng: view.oops if view.street > 3 else caller(view, rng), "call"])
    assert "BatchBot" not in str(failure.value)


@pytest.mark.parametrize("name", ["random", "call", "tight", "solid"])
def test_a_hand_or_a_batch_is_not_a_view(name):
    batch = HandBatch(Rules(), 2, 3, seed=1)
    for wrong in batch, batch.hand(0), batch.views():
        with pytest.raises(TypeError, match=r"hand.view\(seat\)"):
            getattr(sim, f"{name}_bot")(wrong, None)
    for wrong in batch, batch.hand(0), batch.views()[0]:
        with pytest.raises(TypeError, match=r"batch.views\(\)"):
            getattr(sim, f"{name}_policy")(wrong, None)
    for function in equity, equity_many:
        with pytest.raises(TypeError, match=r"batch.views\(\)"):
            function(batch)


def test_acting_without_the_views_rows_says_to_pass_them():
    batch, rng = HandBatch(Rules(), 2, 50, seed=1), np.random.default_rng(1)
    with pytest.raises(TableError, match=r"act\(actions, views.rows\)"):
        while True:
            batch.act(sim.random_policy(batch.views(), rng))
