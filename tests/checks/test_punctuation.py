import pytest

from cellsift.checks import punctuation
from tests.checks.places import PLACES, added, later

FAULTS = {
    "Old Mill,": "Old Mill",
    ": Old Mill": "Old Mill",
    "Old Mill,, Leeds": "Old Mill, Leeds",
    '"Old Mill"': "Old Mill",
    'The ""Old"" Mill': 'The "Old" Mill',
    "O''Neill": "O'Neill",
    "Old Mill:": "Old Mill",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(punctuation, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(punctuation, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["Mill Co.", "Wait...", ".NET", 'The "Old" Mill', "C++"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(punctuation, [value]) == {}


def test_a_mark_that_the_whole_column_has_is_a_habit():
    assert added(punctuation, [], [f"{place};" for place in PLACES]) == {}


def test_a_missing_full_stop_is_found_among_values_that_end_in_one():
    assert added(punctuation, ["Old Mill"], [f"{each}." for each in PLACES]) == {
        "Old Mill": "Old Mill."
    }
