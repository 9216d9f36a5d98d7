from datetime import timedelta

from cellsift.checks import date_gaps
from tests.checks.flagging import changed, days, flags, suggestions


def events():
    starts = days(100, "2019-01-01", step=17)
    return {"start": starts, "end": [day + timedelta(n % 4) for n, day in enumerate(starts)]}


def test_a_start_in_the_wrong_year_is_found():
    table = events()
    right = table["start"][10]
    table["start"][10] = right.replace(year=2010)
    assert suggestions(date_gaps, table) == {(10, "start"): str(right)}


def test_of_two_copies_of_a_date_the_one_that_repeats_is_wrong():
    compact = [f"{day:%Y%m%d}" for day in days(200)]
    table = {"date": days(200), "key": changed(compact, {30: compact[29]})}
    assert flags(date_gaps, table).keys() == {(30, "key")}


def test_a_long_event_is_right():
    table = events()
    table["end"][10] += timedelta(75)
    assert not flags(date_gaps, table)
