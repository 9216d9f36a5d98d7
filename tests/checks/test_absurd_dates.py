import pytest

from cellsift.checks import absurd_dates
from tests.checks.flagging import changed, days, flags, rng, suggestions


@pytest.mark.parametrize("wrong", ["2204-03-05", "2042-03-05", "1024-03-05", "1924-03-05"])
def test_a_mistyped_year_is_found(wrong):
    assert flags(absurd_dates, {"paid": changed(days(100), {5: wrong})}).keys() == {(5, "paid")}


def test_a_year_without_its_century_is_found():
    years = changed(rng().integers(1990, 2020, 100), {5: 98})
    assert flags(absurd_dates, {"year": years}).keys() == {(5, "year")}


def test_a_date_that_fits_only_with_day_and_month_swapped_is_turned():
    table = {"paid": changed(days(40, "2024-03-01"), {5: "2024-11-03"})}
    assert suggestions(absurd_dates, table) == {(5, "paid"): "2024-03-11"}


def test_a_long_thin_past_is_right():
    assert not flags(absurd_dates, {"year": 2020 - rng().exponential(40, 500).astype(int)})


def test_later_batches_pass():
    assert not flags(absurd_dates, {"paid": days(40)}, {"paid": days(400, "2030-01-01")})
