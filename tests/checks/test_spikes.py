import numpy as np
import pytest

from cellsift.checks import spikes
from tests.checks.flagging import changed, days, flags, rng


def levels(count=200, seed=0):
    return (60 + 15 * np.sin(np.arange(count) / 20) + rng(seed).normal(0, 0.7, count)).round(1)


@pytest.mark.parametrize("rows", [(50,), (50, 51)])
def test_a_leap_within_the_columns_range_is_found(rows):
    table = {"date": days(200), "temp": changed(levels(), dict.fromkeys(rows, 13.1))}
    assert flags(spikes, table).keys() == {(row, "temp") for row in rows}


def test_each_station_is_a_series_of_its_own():
    temps = np.column_stack([levels(), levels(seed=1) - 40]).ravel()
    table = {"date": np.repeat(days(200), 2), "station": ["north", "south"] * 200, "temp": temps}
    assert not flags(spikes, table)
    temps[60] = temps[61]
    assert flags(spikes, table).keys() == {(60, "temp")}


@pytest.mark.parametrize(
    "clock",
    [
        {"year": np.repeat(range(2000, 2020), 12), "month": [*range(1, 13)] * 20},
        {"period": [f"{year}Q{n}" for year in range(1960, 2020) for n in (1, 2, 3, 4)]},
        {"date": days(240)[::-1]},
    ],
)
def test_time_may_be_told_in_other_ways(clock):
    assert flags(spikes, clock | {"temp": changed(levels(240), {50: 13.1})}).keys() == {
        (50, "temp")
    }


def test_a_lasting_step_and_showers_are_right():
    rain = (rng().exponential(5, 200) * (rng(1).random(200) < 0.3)).round(1)
    table = {"date": days(200), "level": levels() + 50 * (np.arange(200) > 90), "rain": rain}
    assert not flags(spikes, table)


def test_rows_that_follow_no_time_are_no_series():
    assert not flags(spikes, {"temp": changed(levels(), {50: 13.1})})
