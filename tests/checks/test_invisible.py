import pytest

from cellsift.checks import invisible
from tests.checks.places import added, later

FAULTS = {
    "Old\u200b Mill": "Old Mill",
    "\ufeffOld Mill": "Old Mill",
    "Old\xa0Mill": "Old Mill",
    "Old Mill\xa0": "Old Mill",
    "Old Mill\u200e": "Old Mill",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(invisible, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(invisible, list(FAULTS)) == FAULTS


@pytest.mark.parametrize(
    "value", ["می\u200cخواهم", "10\xa0km", "Musée\xa0: Louvre", "東京\u3000駅", "ទំព័រ\u200bមុន"]
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(invisible, [value]) == {}
