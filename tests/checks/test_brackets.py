import pytest

from cellsift.checks import brackets
from tests.checks.places import added, later

FAULTS = {
    "Old Mill (annex": None,
    "Old Mill annex)": None,
    "Old [Mill": None,
    'The "Old Mill': None,
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(brackets, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(brackets, list(FAULTS)) == FAULTS


@pytest.mark.parametrize(
    "value",
    ["Mill (old (east) wing)", "1) Mill", 'Pipe 12"', "(0, 5]", 'The "Old" Mill', "Mill :)"],
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(brackets, [value]) == {}
