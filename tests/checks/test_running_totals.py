import numpy as np
import pytest

from cellsift.checks import running_totals
from tests.checks.flagging import days, flags, rng


def totals():
    return np.cumsum(rng().integers(20, 60, 200))


@pytest.mark.parametrize("slip", [-90, 90])
def test_the_cell_that_breaks_the_rise_takes_the_blame(slip):
    cases = totals()
    cases[70] += slip
    assert flags(running_totals, {"date": days(200), "cases": cases}).keys() == {(70, "cases")}


def test_each_region_has_its_own_total():
    cases = np.concatenate([totals(), totals() // 2])
    cases[300] -= 500
    table = {"region": np.repeat(["east", "west"], 200), "date": days(200) * 2, "cases": cases}
    assert flags(running_totals, table).keys() == {(300, "cases")}


def test_a_total_may_start_again():
    assert not flags(running_totals, {"date": days(400), "cases": [*totals(), *totals()]})


def test_what_merely_grows_may_fall():
    output = (1000 + np.cumsum(rng().normal(10, 6, 200))).round(1)
    assert not flags(running_totals, {"date": days(200), "output": output})
