import pytest

from cellsift.checks import doubled_words
from tests.checks.places import added, later

FAULTS = {"Mill of of Leeds": "Mill of Leeds", "8GB GB RAM": "8GB RAM"}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(doubled_words, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(doubled_words, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["Walla Walla", "Lathe the Mill", "to today"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(doubled_words, [value]) == {}
