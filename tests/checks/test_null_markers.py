import pytest

from cellsift.checks import null_markers
from tests.checks.places import added, later

AMOUNTS = [*range(200), *[""] * 100]
FAULTS = {"NaN": "", "NULL": "", "-": "", "n/a": ""}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(null_markers, [value], AMOUNTS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(null_markers, list(FAULTS), AMOUNTS) == FAULTS


@pytest.mark.parametrize("value", ["unknown", "None"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(null_markers, [value], AMOUNTS) == {}


def test_the_columns_own_marker_is_right():
    assert added(null_markers, ["n/a"] * 60, range(200)) == {}


def test_namibia_is_not_missing():
    assert added(null_markers, ["NA"], ["DE", "FR", ""] * 100, "country") == {}
