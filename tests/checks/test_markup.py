import pytest

from cellsift.checks import markup
from tests.checks.places import added, later

FAULTS = {
    "Mill &amp; Barn": "Mill & Barn",
    "Caf&#233;": "Café",
    "<b>Old Mill</b>": "Old Mill",
    "Old Mill[1]": "Old Mill",
    "Old%20Mill": "Old Mill",
    "O\\'Neill": "O'Neill",
    "Caf\\u00e9": None,
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(markup, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(markup, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["R&D; Sales", "a < b > c", "Mill [closed]"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(markup, [value]) == {}
