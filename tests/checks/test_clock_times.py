import pytest

from cellsift.checks import clock_times
from tests.checks.flagging import changed, flags, suggestions


def hours():
    return [f"Sa {n % 12:02}:30-{13 + n % 7}:00" for n in range(84)]


def test_a_point_for_a_colon_is_found():
    table = {"open": changed(hours(), {3: "Sa 08:00-12.00"})}
    assert suggestions(clock_times, table) == {(3, "open"): "Sa 08:00-12:00"}


@pytest.mark.parametrize("wrong", ["10:75", "10:5", "43:10", "15:30 am"])
def test_a_time_that_does_not_exist_is_found(wrong):
    times = [f"{n % 24}:{n % 60:02}" for n in range(200)]
    assert flags(clock_times, {"at": changed(times, {3: wrong})}).keys() == {(3, "at")}


def test_a_timetable_runs_past_midnight():
    assert not flags(clock_times, {"at": [f"{n % 24}:15:00" for n in range(200)] + ["25:10:00"]})
