"""A game is a row: the code asks the row, and the fourth game works wherever the others do."""

import re
from typing import get_args

import pytest

from studeval import Action, EquityError, Hand, Rules, equity, history, settle
from studeval.games import GAMES, Game
from support import ROOT, play, random_rows, reference


def test_the_type_and_the_reference_list_every_row():
    assert GAMES == get_args(Game) == tuple(reference.GAMES)


def test_no_code_compares_a_game_with_a_name():
    names = "|".join(GAMES)
    compares = re.compile(rf'(?:[=!]=|\bin|\bcase) \(?"(?:{names})"|"(?:{names})"(?::| [=!]=)')
    sources = [*(ROOT / "studeval").rglob("*.py")]
    assert [path.name for path in sources if compares.search(path.read_text("utf-8"))] == []


def test_in_hilo_regular_the_highest_card_brings_it_in_and_any_low_splits_the_pot():
    rules = Rules.preset("wsop", game="hilo-regular")
    hand = Hand(rules, [99, 99], cards=["2c2dKs7c", "3c3dAsAd"])
    assert (hand.actor, rules.opener_tie, Rules(game=rules.game).may_double) == (
        0,
        "position",
        "nobody",
    )
    assert play(hand, "BRING_IN", "CHECK_CALL").actor == 0  # K-7 is lower than a pair of aces
    assert Action.DOUBLE_BET not in hand.legal_actions()
    assert settle([10, 11], ["KsKdKhQcQdQh9s", "JsJd9c9dTcTd2c"], rules).payouts == (10, 11)


def test_hilo_regular_is_stored_under_a_code_of_its_own(tmp_path):
    history.write_phh(Hand(Rules(game="hilo-regular"), [99, 99], 1), tmp_path / "a.phh")
    assert 'variant = "F7S/R"' in (tmp_path / "a.phh").read_text()
    assert next(history.read(tmp_path)).game == "hilo-regular"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("seats", "street"), [*((n, 6) for n in range(2, 9)), (2, 5), (2, 4)])
def test_late_spots_are_exact_by_default(game, seats, street):
    hands = random_rows(1, seats * street, seed=seats).reshape(seats, street).tolist()
    exact = equity(hands, game=game)
    sampled = equity(hands, game=game, method="sample", samples=200_000, seed=1)
    assert exact.exact
    for truth, player in zip(exact.players, sampled.players, strict=True):
        assert player.equity == pytest.approx(truth.equity, abs=4.5 * player.std_error + 1e-12)
        assert player.lows == pytest.approx(truth.lows, abs=0.005)
        assert player.low == pytest.approx(truth.low, abs=0.005)


def test_a_count_with_too_many_kinds_of_low_is_sampled_or_refused():
    hands = ["KsKd9c", "QhQd7s"]
    assert not equity(hands, game="hilo-regular", samples=1000).exact
    with pytest.raises(EquityError, match="too large to count"):
        equity(hands, game="hilo-regular", method="exact")
