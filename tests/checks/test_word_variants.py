import pytest

from cellsift.checks import word_variants
from tests.checks.places import PLACES, added, later

NAMES = [*PLACES, *(f"GitHub Café {place}" for place in PLACES[:30])]
FAULTS = {
    "Old river Mill": "Old River Mill",
    "Old RIver Mill": "Old River Mill",
    "Github Mill": "GitHub Mill",
    "Cafe Mill": "Café Mill",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(word_variants, [value], NAMES) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(word_variants, list(FAULTS), NAMES) == FAULTS


@pytest.mark.parametrize("value", ["OLD RIVER MILL", "Mill on the River", "Rivers"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(word_variants, [value], NAMES) == {}


def test_a_word_in_a_sentence_may_lose_its_capital():
    notes = [
        f"River levels were checked on day {day} of the survey by the team" for day in range(99)
    ]
    assert added(word_variants, ["On day 5 the team saw that the river had risen"], notes) == {}
