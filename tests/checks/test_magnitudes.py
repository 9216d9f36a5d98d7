import pytest

from cellsift.checks import magnitudes
from tests.checks.flagging import changed, flags, rng, suggestions


def test_a_wind_of_a_thousand_miles_an_hour_is_found():
    wind = changed(rng().gamma(4, 2.5, 2000).round(1), {40: 1048.4})
    assert flags(magnitudes, {"wind": wind}).keys() == {(40, "wind")}


def test_a_slipped_decimal_point_is_put_back():
    heights = changed(rng().normal(172, 9, 100).round(1), {1: 1755, 2: 1.68})
    assert suggestions(magnitudes, {"cm": heights}) == {(1, "cm"): "175.5", (2, "cm"): "168.0"}


def test_a_doubled_digit_is_found_on_a_short_scale():
    assert flags(magnitudes, {"q1": changed(rng().integers(1, 6, 100), {3: 55})}).keys() == {
        (3, "q1")
    }


@pytest.mark.parametrize("seed", range(10))
def test_a_heavy_tail_is_right(seed):
    assert not flags(magnitudes, {"amount": (100 * (1 + rng(seed).pareto(1, 1000))).round(2)})


def test_a_row_that_is_large_throughout_is_right():
    staff = [*rng().integers(80, 120, 50), 5000]
    assert flags(magnitudes, {"staff": staff})
    assert not flags(magnitudes, {"staff": staff, "desks": [each + 7 for each in staff]})


def test_a_later_batch_in_another_unit_is_flagged():
    heights = rng().normal(172, 9, 100).round(1)
    assert len(flags(magnitudes, {"cm": heights}, {"cm": heights * 100})) == 100


def test_being_last_in_an_unrelated_column_explains_nothing():
    table = {"staff": [*rng().integers(80, 120, 50), 5000], "age": range(20, 71)}
    assert flags(magnitudes, table).keys() == {(50, "staff")}
