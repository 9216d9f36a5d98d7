from datetime import timedelta

from cellsift.checks import orders
from tests.checks.flagging import days, flags, rng


def weather():
    low = rng().normal(10, 8, 200).round(1)
    return {"min_temp": list(low), "max_temp": list((low + rng(1).uniform(2, 9, 200)).round(1))}


def stays():
    starts = days(200, step=3)
    return {"arrived": starts, "left": [d + timedelta(1 + n % 9) for n, d in enumerate(starts)]}


def test_both_cells_of_a_swapped_pair_are_found():
    table = weather()
    table["min_temp"][4], table["max_temp"][4] = 14.0, 8.0
    assert flags(orders, table).keys() == {(4, "min_temp"), (4, "max_temp")}


def test_a_third_date_shows_which_of_the_two_is_wrong():
    table = stays() | {"booked": days(200, "2023-12-01", step=3)}
    table["left"][150] -= timedelta(365)
    found = flags(orders, table)
    assert found.keys() == {(150, "left")}
    assert "before" in found[150, "left"].reason


def test_numbers_that_usually_differ_one_way_may_cross():
    first = rng().normal(50, 20, 1500)
    assert not flags(
        orders, {"a": first.round(1), "b": (first + rng(1).normal(9, 3, 1500)).round(1)}
    )


def test_a_day_without_a_time_is_not_before_its_own_morning():
    table = stays()
    table["left"][3] = table["arrived"][3]
    table["arrived"] = [f"{day} 10:30" for day in table["arrived"]]
    assert not flags(orders, table)


def test_a_later_batch_with_its_columns_swapped_is_flagged():
    later = dict(zip(stays(), reversed(stays().values()), strict=True))
    assert len({row for row, _ in flags(orders, stays(), later)}) == 200


def test_the_later_column_takes_the_blame_when_nothing_else_tells():
    table = stays()
    for row in (90, 130):
        table["left"][row] = table["arrived"][row] - timedelta(5)
    assert {(row, "left") for row in (90, 130)} <= flags(orders, table).keys()
