import pytest

from cellsift.checks import near_values
from tests.checks.places import added, later

KINDS = [
    "Province",
    "Autonomous region",
    "Type II",
    "Hepatitis C",
    "Zone 12",
    "Insured",
    "Iceland",
] * 30
FAULTS = {
    "Provicne": "Province",
    "Prov1nce": "Province",
    "Autonomous regions": "Autonomous region",
    "P": "Province",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(near_values, [value], KINDS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(near_values, list(FAULTS), KINDS) == FAULTS


@pytest.mark.parametrize(
    "value", ["Type III", "Hepatitis B", "Zone 13", "Uninsured", "Ireland", "Province 2"]
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(near_values, [value], KINDS) == {}


def test_another_way_to_answer_is_found():
    assert added(near_values, ["Y", "false"], ["Yes", "No"] * 50) == {"Y": "Yes", "false": "No"}


def test_values_that_are_one_letter_apart_anyway_may_have_one_more():
    assert added(near_values, ["Xaltor"], ["Xalton", "Xaltos", "Xaltom"] * 40) == {}


def test_a_long_word_among_few_labels_may_be_two_slips_off():
    labels = ["LessThan50K", "MoreThan50K"] * 100
    assert added(near_values, ["Lessan50K", "LessThan60K"], labels) == {"Lessan50K": "LessThan50K"}


def test_a_real_town_is_no_slip_for_a_larger_one():
    assert added(near_values, ["Pittsburg", "Charlestown"], ["Pittsburgh", "Charleston"] * 99) == {}
