import pytest

from cellsift.checks import postcodes
from tests.checks.places import added, later

CODES = [f"LS{row % 29 + 1} {row % 9}AB" for row in range(250)]
FAULTS = {"LS1 4A": None, "LS1 OAB": None, "Leeds": None}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(postcodes, [value], CODES) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(postcodes, list(FAULTS), CODES) == FAULTS


@pytest.mark.parametrize("value", ["EC1A 1BB", "m1 1ae", "10115"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(postcodes, [value], CODES) == {}
