import random
import tracemalloc

import numpy as np
import pytest

from studeval import CardError, EquityError, HandBatch, Rules, equity, equity_many, parse_cards
from support import GAMES, ctrl_c_ends, random_rows
from support.batches import random_actions


def spot(*hands):
    return [
        [-1 if name == "??" else parse_cards(name)[0] for name in hand.split()] for hand in hands
    ]


def with_nones(cards):
    return [None if card < 0 else int(card) for card in cards]


@pytest.mark.parametrize("game", GAMES)
def test_error_bars_are_honest_against_exact_counts(game):
    """Unknown cards anywhere, dead cards, and a folded seat."""
    rng, misses, scoops = random.Random(game), [], []
    for _ in range(40):
        deck = rng.sample(range(52), 52)
        cards = np.array([[deck.pop() for _ in range(7)] for _ in range(4)])
        for seat in range(4):
            cards[seat, rng.sample(range(7), rng.choice([1, 1, 2]))] = -1
        dead, live = [*deck[:3], -1], np.arange(4) != rng.randrange(4)
        gone = with_nones([*dead[:3], *cards[~live][0]])
        truth = equity(map(with_nones, cards[live]), gone, game, "exact").players
        result = equity_many([cards] * 25, [dead] * 25, [live] * 25, game=game, seed=rng)
        assert not np.any(
            [result.equity[:, ~live], result.scoop[:, ~live], result.std_error[:, ~live]]
        )
        assert result.equity.sum(axis=1) == pytest.approx(1)
        for player, seat in zip(truth, np.flatnonzero(live), strict=True):
            scoops.append(result.scoop[:, seat].mean() - player.scoop)
            if 0.1 < player.equity < 0.9:
                misses += [*(result.equity[:, seat] - player.equity) / result.std_error[:, seat]]
    assert len(misses) > 1000
    assert abs(np.mean(misses)) < 0.1
    assert 0.92 < np.std(misses) < 1.08
    assert np.abs(scoops).max() < 0.015


def late_spot(rng, seats, written, folded, dead):
    """The last seats have folded, with hole cards that nobody saw."""
    deck = rng.sample(range(52), 52)
    cards = np.array([[deck.pop() for _ in range(written)] for _ in range(seats)])
    cards[seats - folded :, [0, 1, *range(4, written)]] = -1
    return cards, deck[:dead], np.arange(seats) < seats - folded


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("seats", "written", "folded", "dead", "has_community"),
    [(2, 4, 0, 9, False), (8, 5, 6, 1, False), (5, 6, 1, 3, False), (8, 6, 0, 0, True),
     (8, 6, 1, 2, True), (2, 6, 0, 37, False)],
)  # fmt: skip
def test_every_deal_of_a_ring_is_uniform(game, seats, written, folded, dead, has_community):
    """One ring a row, so that a bias cannot hide behind reshuffling, and one long row."""
    cards, dead, live = late_spot(random.Random(game), seats, written, folded, dead)
    gone = with_nones([*dead, *cards[~live, :4].flat])
    truth = equity(cards[live].tolist(), gone, game, "exact")
    assert truth.community == has_community
    expected = np.array([player.equity for player in truth.players])
    for rows, samples in (20_000, 1), (1, 400_000):
        arrays = [np.repeat([each], rows, axis=0) for each in (cards, [*dead, -1], live)]
        result = equity_many(*arrays, game=game, samples=samples, seed=1)
        error = result.equity.std(axis=0) / rows**0.5 if rows > 1 else result.std_error[0]
        assert np.all(np.abs(result.equity.mean(axis=0)[live] - expected) <= 4 * error[live] + 1e-4)
    sampled = equity(cards[live].tolist(), gone, game, "sample", 200_000, seed=1)
    for player, exact in zip(sampled.players, truth.players, strict=True):
        assert player.equity == pytest.approx(exact.equity, abs=4 * player.std_error)
        assert player.categories == pytest.approx(dict(exact.categories), abs=0.006)
        assert player.lows == pytest.approx(dict(exact.lows), abs=0.006)


SPOTS = {
    "third street": ("As 2s 3d", "Kh Kd 9c"),
    "six seats": ("As 2s 3d", "?? ?? Kd", "?? ?? 4c", "?? ?? 9h", "?? ?? Qs", "?? ?? 7d"),
    "neighbouring deals agree": ("As 2d 3c 4h 7s Kd Kc", "?? " * 7),
    "each run of cards goes to three seats": ("Ks Kd 9c 9h 4s 3d 2c", *["?? " * 7] * 3),
    "and to six": ("As Ad Ac 9h 4s 3d 2c", *["?? " * 7] * 6),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SPOTS)
@pytest.mark.parametrize("samples", [1, 40, 64, 100, 200, 480, 1000])
def test_the_spread_over_seeds_is_within_the_standard_error(name, samples):
    cards = spot(*SPOTS[name])
    many = equity_many([cards] * 3000, game="stud", samples=samples, seed=1)
    hands = [with_nones(held) for held in cards]
    ones = [equity(hands, "", "stud", "sample", samples, seed).players[0] for seed in range(400)]
    for equities, errors in (
        (many.equity[:, 0], many.std_error[:, 0]),
        ([one.equity for one in ones], [one.std_error for one in ones]),
    ):
        ratio = np.std(equities) / np.sqrt(np.mean(np.square(errors)))
        assert (0.8 if samples >= 480 else 0.5 if samples >= 100 else 0.1) < ratio < 1.08
        assert np.mean(np.abs(equities - many.equity[:, 0].mean()) > 3 * np.array(errors)) < 0.025


@pytest.mark.parametrize("burns", [False, True])
def test_a_batch_s_arrays_fit_as_they_are_community_cards_and_all(burns):
    rules, rng, kinds = Rules(burns=burns), np.random.default_rng(1), set()
    batch = HandBatch(rules, 8, 12, seed=1)
    for step in range(100):
        batch.act(random_actions(batch, rng, 0.06))
        if step % 9 == 8:
            arrays = {"live": batch.live, "community": batch.community}
            result = equity_many(batch.cards, **arrays, rules=rules, samples=10_000, seed=1)
            for row in np.flatnonzero(~batch.is_over):
                one = equity(batch.hand(row), samples=30_000, seed=1)
                assert result.equity[row] == pytest.approx(
                    [p.equity for p in one.players], abs=0.025
                )
                kinds.add((one.community, batch.community[row] >= 0))
    assert len(kinds) == 3


def test_a_folded_seat_s_unseen_down_cards_shorten_the_deck():
    """Seven seats and a fold on fourth street leave six cards: all must share one."""
    deck = iter(sorted(range(52), key=lambda card: card >= 36))
    sixes = [[next(deck) for _ in range(6)] for _ in range(7)]
    folded = [-1, -1, next(deck), next(deck), -1, -1]
    live = [True] * 7 + [False]
    truth = equity(sixes, with_nones(folded[:4]))
    result = equity_many([[*sixes, folded]], live=[live], samples=200_000, seed=1)
    assert truth.community
    assert result.equity[0, :7] == pytest.approx([p.equity for p in truth.players], abs=0.004)


def test_what_is_certain_has_no_error():
    cards = spot("Ac 2d 3h 4s 6c Kd Kh", "As 2c 3d 4h 6d Qd Qh")
    result = equity_many([cards, cards], live=[[True, True], [False, True]], samples=7)
    assert (result.equity.tolist(), result.scoop.tolist()) == (
        [[0.75, 0.25], [0, 1]],
        [[0, 0], [0, 1]],
    )
    assert not result.std_error.any()
    with pytest.raises(ValueError, match="read-only"):
        result.equity[0] = 0


@pytest.mark.parametrize(("rows", "samples"), [(3000, 500), (3, 1_200_001)])
def test_a_row_depends_on_the_seed_its_number_and_its_own_cards_alone(rows, samples):
    cards = np.tile(spot("As 2s 3d", "Kh Kd 9c"), (rows, 1, 1))
    first, *others = (equity_many(cards, samples=samples, seed=1, threads=n) for n in (1, 2, None))
    for other in others:
        assert np.array_equal([first.equity, first.std_error], [other.equity, other.std_error])
    cards[0] = -1
    assert np.array_equal(
        equity_many(cards[:2], samples=samples, seed=1).equity[1], first.equity[1]
    )
    misses = (first.equity[:, 0] - 0.50188) / first.std_error[:, 0]
    assert np.abs(misses).max() < 5
    if rows > 3:
        assert 0.94 < misses.std() < 1.06
        assert abs(np.corrcoef(misses[1:], misses[:-1])[0, 1]) < 0.07


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        (
            {"cards": [spot("As 2s", "Kd Kh"), spot("As 2s", "Kd As")]},
            CardError,
            "row 1: .*seat 0 and in seat 1",
        ),
        ({"dead": [[-1, -1], [-1, 51]]}, CardError, "row 1: .*As: in seat 0 and in the dead"),
        ({"dead": [[-1], [300]]}, CardError, "row 1, the dead cards: card 300"),
        ({"dead": [1, 2]}, CardError, r"dead must have shape \(2, any\)"),
        ({"dead": [[-1] * 40, range(4, 44)]}, EquityError, "row 1: .*more than the deck"),
        ({"cards": np.full((2, 2, 8), -1)}, CardError, "up to 7"),
        (
            {"cards": [spot("?? " * 7, "?? " * 6 + "As")] * 2, "community": [-1, 0]},
            EquityError,
            "row 1, seat 1: .*seventh",
        ),
        ({"samples": 0}, EquityError, "samples"),
        ({"game": "omaha"}, ValueError, "omaha"),
    ],
)
def test_refusals_name_the_row_before_any_long_run(changes, error, words):
    with pytest.raises(error, match=words):
        equity_many(**{"cards": [spot("As 2s", "Kd Kh")] * 2, "samples": 10**12} | changes)


def test_memory_is_the_output_and_a_bounded_buffer():
    cards = np.tile(random_rows(1000, 14).reshape(-1, 2, 7).astype(int), (60, 1, 1))
    equity_many(cards[:0])
    tracemalloc.start()
    size = 3 * equity_many(cards, samples=1).equity.nbytes
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size + 800_000


@pytest.mark.parametrize("options", ["samples=10**12", "samples=10**4, threads=2"])
def test_ctrl_c_ends_a_run_that_would_take_minutes(options):
    assert ctrl_c_ends(f"studeval.equity_many(numpy.full((10**6, 8, 0), -1), {options})")
