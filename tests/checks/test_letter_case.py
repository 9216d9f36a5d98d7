import pytest

from cellsift.checks import letter_case
from tests.checks.places import PLACES, added, later

FAULTS = {"quiet mill": "Quiet mill", "ancient Mill": "Ancient Mill", "OLD NORTHERN MILL": None}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(letter_case, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(letter_case, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["eBay Museum", "NASA", "de Young Museum"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(letter_case, [value]) == {}


def test_a_column_in_one_case_keeps_to_it():
    hashes = [f"{row * 2654435761:016x}" for row in range(1, 200)]
    assert added(letter_case, ["00AB", "N/A"], hashes) == {"00AB": "00ab"}
    assert added(letter_case, ["Old Mill"], [each.upper() for each in PLACES]) == {
        "Old Mill": "OLD MILL"
    }


def test_a_column_of_mixed_habits_has_none_to_break():
    assert added(letter_case, [each.lower() for each in PLACES[:60]]) == {}


def test_a_value_that_lost_its_first_letter_is_not_given_a_capital():
    assert added(letter_case, ["reen River School"]) == {"reen River School": "Green River School"}
    assert added(letter_case, ["irstview Mill"]) == {"irstview Mill": None}


def test_a_much_used_value_may_have_capitals_of_its_own():
    sources = [each.lower() for each in PLACES] * 4
    assert added(letter_case, ["BBC"], sources) == {"BBC": "bbc"}
    assert added(letter_case, ["BBC"] * 20, sources) == {}
