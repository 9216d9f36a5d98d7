from datetime import timedelta

import pytest

from cellsift.checks import date_parts
from tests.checks.flagging import changed, days, flags, suggestions


@pytest.mark.parametrize(("form", "wrong"), [("%A", "Friday"), ("%b", "Jun"), ("%Y", "2026")])
def test_a_part_that_disagrees_with_its_date_is_found(form, wrong):
    dates = days(300, step=6)
    parts = [day.strftime(form) for day in dates]
    table = {"date": dates, "when": changed(parts, {20: wrong})}
    assert suggestions(date_parts, table) == {(20, "when"): parts[20]}


def test_a_year_that_starts_in_july_is_another_thing():
    dates = days(300, step=6)
    assert not flags(
        date_parts, {"date": dates, "year": [(d + timedelta(184)).year for d in dates]}
    )
