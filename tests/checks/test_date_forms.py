import pytest

from cellsift.checks import date_forms
from tests.checks.flagging import changed, days, flags, suggestions


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [
        ("45473", "2024-06-30"),
        ("2024-3-05", "2024-03-05"),
        ("2024–03-05", "2024-03-05"),
        ("03/25/24", "2024-03-25"),
        ("5 March 2024", "2024-03-05"),
        ("03/05/2024", None),
        ("2024-03-O5", None),
        ("2024-0305", None),
        ("2024-03-05,", "2024-03-05"),
    ],
)
def test_a_date_in_another_form_is_found(wrong, expected):
    table = {"seen": changed(days(40), {6: wrong})}
    assert suggestions(date_forms, table) == {(6, "seen"): expected}


def test_a_year_of_two_digits_falls_in_the_columns_century():
    born = changed(days(200, "1935-01-01", step=110), {0: "12/27/42"})
    assert suggestions(date_forms, {"born": born}) == {(0, "born"): "1942-12-27"}


def test_a_column_may_pad_its_months_and_not_its_days():
    assert not flags(date_forms, {"seen": [f"{d.day}/{d:%m/%Y}" for d in days(200)]})


def test_a_partly_known_date_is_right():
    assert not flags(date_forms, {"seen": changed(days(200), {1: "2024", 2: "2024-05"})})


def test_later_dates_pass_and_a_batch_of_serial_numbers_does_not():
    assert not flags(date_forms, {"seen": days(40)}, {"seen": days(40, "2031-01-01")})
    assert len(flags(date_forms, {"seen": days(40)}, {"seen": range(45400, 45440)})) == 40
