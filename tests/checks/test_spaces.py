import pytest

from cellsift.checks import spaces
from tests.checks.places import PLACES, added, later

FAULTS = {
    " Old Mill": "Old Mill",
    "Old Mill \n": "Old Mill",
    " Old  Mill ": "Old Mill",
    "Old\nMill": "Old Mill",
    "Old Mill , Leeds": "Old Mill, Leeds",
    "Sierra- Leone": None,
    "M I L L": None,
    "Coeur d' Alene": "Coeur d'Alene",
    "St.Louis": "St. Louis",
    " ": "",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(spaces, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(spaces, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["Pre- and Post-War Museum", "Old Mill - Annex", "ASP.NET", ""])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(spaces, [value]) == {}


def test_a_space_in_a_third_of_a_column_is_a_fault_and_in_all_of_it_a_habit():
    padded = [f"{place} " for place in PLACES]
    assert added(spaces, padded[:100], PLACES[100:]) == {
        each: each.strip() for each in padded[:100]
    }
    assert added(spaces, [], padded) == {}


def test_a_small_sheet_is_checked():
    assert added(spaces, ["Oslo "], ["Lima", "Quito", "Bern"]) == {"Oslo ": "Oslo"}


def test_padding_to_one_width_is_no_fault():
    assert added(spaces, ["Ann ", "Bo  "], ["Carl", "Dora", "Emil", "Finn", "Gus1", "Hana"]) == {}


def test_a_missing_space_needs_values_that_have_it():
    spaced = [place.replace(" ", ", ") for place in PLACES]
    assert added(spaces, ["Leeds,UK"], spaced) == {"Leeds,UK": "Leeds, UK"}
    assert added(spaces, ["Leeds,UK"]) == {}
