import pytest

from cellsift.checks import phones
from tests.checks.places import added, later

NUMBERS = [f"212-555-{1000 + row}" for row in range(200)]
FAULTS = {"212-555-010": None, "112-555-0100": None, "call us": None}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(phones, [value], NUMBERS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(phones, list(FAULTS), NUMBERS) == FAULTS


@pytest.mark.parametrize("value", ["+44 20 7946 0958", "(303) 555-0100 x12", "n/a"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(phones, [value], NUMBERS) == {}


def test_made_up_numbers_are_not_judged():
    assert added(phones, [], [f"{100 + row}-555-0100" for row in range(99)], "phone") == {}
