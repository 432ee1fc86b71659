import pytest

from studeval import history
from support import REAL_HANDS, needs_real_hands
from support.histories import FORMS, edited, nets, replay_all, replay_text

ACR = (FORMS / "acr.txt").read_text("utf-8")


@needs_real_hands
def test_the_real_hand_with_its_side_pot_and_jackpot_fee(tmp_path):
    ((record, hand),), errors = replay_all(REAL_HANDS / "acr")
    expected = ["2.66", "-0.02", "-1.67", "-0.02", "-0.07", "-1.82", "2.66", "-1.82"]
    assert (nets(record, hand), record.is_certain(hand), errors) == (expected, True, [])
    history.write_phh(hand, tmp_path / "a.phh")
    assert nets(*replay_all(tmp_path / "a.phh")[0][0]) == expected


@pytest.mark.parametrize(
    "changes",
    [
        (", Ante $0.02", ""),
        ("H/L (", "H/L("),
        (" ", "\xa0"),
        ("Hand #", "Game Hand #"),
        ("\n", "\r\n"),
        ("Tovi", "Marlo folds"),
        ("Tovi", "Hand #1"),
        ("Tovi", "Hand #12 - x"),
        ("Tovi", "Hand #12 -"),
        ("Marlo", "a Hand #1 - 2026/1/1"),
        ("Tovi folds\n", "Hand #9 - y joins the table\nTovi folds\n"),
        ("Uncalled bet ($0.05) returned to Marlo\n", ""),
    ],
)
def test_forms_of_a_hand(tmp_path, changes):
    ((record, hand),), errors = replay_text(tmp_path, edited(ACR, *changes))
    assert (nets(record, hand), record.is_certain(hand), errors) == (["0.07", "-0.07"], True, [])


def test_other_games_and_damage_spare_the_next_hand(tmp_path):
    holdem = edited(ACR, "7Stud H/L (Fixed", "Holdem (No", "3rd STREET", "HOLE CARDS")
    text = f"{holdem}\n{edited(ACR, '[5s]', '[5x]')}\n{ACR[:-60]}{edited(ACR, '770020', '9')}"
    good, (error,) = replay_text(tmp_path, text)
    assert (good[-1][0].id, nets(*good[-1])) == ("9", ["0.07", "-0.07"])
    assert "hand 770020: '5x' is not a card" in error.cause


def test_cards_before_third_street_are_damage(tmp_path):
    early = "Dealt to Tovi [5s]\nTovi folds\n"
    _, (error,) = replay_text(tmp_path, edited(ACR, "Tovi posts ante $0.02\n", early))
    assert "'Tovi' cannot be dealt [5s] here" in error.cause
