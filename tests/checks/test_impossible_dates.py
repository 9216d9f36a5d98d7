from cellsift.checks import impossible_dates
from tests.checks.flagging import changed, days, flags, suggestions


def test_a_day_that_does_not_exist_is_found_on_a_small_sheet():
    table = {"due": changed(days(8), {2: "2023-02-29"})}
    assert suggestions(impossible_dates, table) == {(2, "due"): None}


def test_a_month_first_date_among_day_first_ones_is_turned():
    due = changed([f"{day:%d/%m/%Y}" for day in days(60)], {2: "12/24/2024"})
    assert suggestions(impossible_dates, {"due": due}) == {(2, "due"): "24/12/2024"}


def test_zeros_for_unknown_days_are_a_convention_where_they_are_common():
    assert not flags(impossible_dates, {"due": days(60) + [f"2024-0{m}-00" for m in range(1, 9)]})
