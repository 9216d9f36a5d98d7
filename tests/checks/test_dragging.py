import numpy as np

from cellsift.checks import dragging
from tests.checks.flagging import flags, suggestions


def test_a_year_that_counts_up_is_found():
    years = [2019] * 30 + [2015] * 30 + [2019] * 5 + [2020, 2021, 2022] + [2012] * 30
    assert suggestions(dragging, {"year": years}) == {(row, "year"): "2019" for row in (65, 66, 67)}


def test_a_name_that_ends_in_a_number_is_counted_up_too():
    causes = ["flu", "COVID-19"] * 30 + ["COVID-19", "COVID-20", "COVID-21", "flu"]
    assert flags(dragging, {"cause": causes}).keys() == {(61, "cause"), (62, "cause")}


def test_a_sorted_column_counts_up_by_itself():
    orders = np.repeat(range(100, 130), [5] * 20 + [1] * 4 + [5] * 6)
    assert not flags(dragging, {"order_id": orders})
