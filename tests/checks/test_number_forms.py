import pytest

from cellsift.checks import number_forms
from tests.checks.flagging import changed, flags, rng, suggestions


def amounts():
    return [f"{each:.2f}" for each in rng().uniform(5, 90, 200)]


@pytest.mark.parametrize(
    ("wrong", "expected"),
    [("12,5", "12.5"), ("1O.5", "10.5"), ("33.9,", None), ("twelve", None), ("12.5 kg", None)],
)
def test_what_is_not_written_like_the_other_numbers_is_found(wrong, expected):
    table = {"mass": changed(amounts(), {9: wrong})}
    assert suggestions(number_forms, table) == {(9, "mass"): expected}


@pytest.mark.parametrize("right", ["<5", "-4.20", "(12.00)", "−4.0", "1e-3", "", "n/a", "7"])
def test_limits_negatives_and_blanks_are_right(right):
    assert not flags(number_forms, {"mass": changed(amounts(), {9: right})})


def test_a_point_between_thousands_is_found_among_counts():
    table = {"visitors": changed(rng().integers(500, 9000, 300), {2: "1.250"})}
    assert suggestions(number_forms, table) == {(2, "visitors"): "1250"}


def test_a_unit_that_is_missing_is_found_but_another_unit_is_right():
    doses = changed([f"{each} mg" for each in amounts()], {1: "20.50", 2: "50 mcg"})
    assert suggestions(number_forms, {"dose": doses}) == {(1, "dose"): "20.50 mg"}


def test_a_note_that_many_rows_hold_is_a_convention():
    assert not flags(number_forms, {"mass": amounts() + ["suppressed"] * 25})


def test_a_later_batch_with_decimal_commas_is_flagged():
    later = {"mass": [each.replace(".", ",") for each in amounts()]}
    assert len(flags(number_forms, {"mass": amounts()}, later)) == 200
