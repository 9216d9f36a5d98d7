import pytest

from cellsift.checks import limits
from tests.checks.flagging import changed, flags, rng


@pytest.mark.parametrize(
    ("header", "low", "high", "wrong"),
    [("age", 18, 90, 210), ("month", 1, 13, 13), ("humidity", 30, 99, 140), ("weight", 1, 90, -4)],
)
def test_what_a_quantity_cannot_be_is_found(header, low, high, wrong):
    table = {header: changed(rng().integers(low, high, 200), {5: wrong})}
    assert flags(limits, table).keys() == {(5, header)}


def test_ages_in_months_pass_the_limit_for_years():
    assert not flags(limits, {"age": rng().gamma(3, 15, 500).astype(int)})


def test_a_change_may_be_negative():
    assert not flags(limits, {"weight_change": changed(rng().integers(1, 90, 200), {5: -4})})


def test_a_scale_has_a_top_and_a_count_has_none():
    table = {"stars": changed(rng().integers(1, 6, 300), {0: 7}), "calls": rng().poisson(2, 300)}
    assert flags(limits, table).keys() == {(0, "stars")}


def test_a_small_sheet_has_its_limits_too():
    table = {"age": [34, 51, 28, 210, 45, 39, 62, 23, 47, 30], "month": range(5, 15)}
    assert flags(limits, table).keys() == {(3, "age")}
