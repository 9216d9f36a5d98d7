import pytest

from cellsift.checks import error_values
from tests.checks.places import added, later

FAULTS = {"#VALUE!": "", "#DIV/0!": "", "#WERT!": "", "[object Object]": "", "#N/A": ""}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(error_values, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(error_values, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["#1 Mill", "N/A", "#NAME"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(error_values, [value]) == {}


def test_error_values_are_wrong_however_many():
    assert added(error_values, ["#REF!"] * 50, ["1", "2"]) == {"#REF!": ""}
