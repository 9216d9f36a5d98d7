import pytest

from cellsift.checks import list_items
from tests.checks.flagging import changed, suggestions
from tests.checks.places import added, later

_TAGS = [
    "Python",
    "Kotlin",
    "Java",
    "Rust",
    "Swift",
    "Scala",
    "Erlang",
    "Pascal",
    "Fortran",
    "Prolog",
]
LISTS = [f"{a}; {b}" for a in _TAGS for b in _TAGS if a != b and "Rust" not in a]
FAULTS = {
    "Rust; python": "Rust; Python",
    "Kotiln; Rust": "Kotlin; Rust",
    "Rust; Java; Rust": "Rust; Java",
    "Rust, Java; Swift": "Rust; Java; Swift",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(list_items, [value], LISTS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(list_items, list(FAULTS), LISTS) == FAULTS


@pytest.mark.parametrize("value", ["Rust; Haskell", "Java"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(list_items, [value], LISTS) == {}


def test_an_item_that_no_row_has_as_its_key_is_found():
    codes = [a + b + "X" for a in "ABCDEFGHIJ" for b in "KLMNOPQRST"]
    borders = [f"{codes[row - 1]}; {codes[row - 7]}" for row in range(100)]
    table = {"code": codes, "borders": changed(borders, {5: "AKX; ZZZ"})}
    assert suggestions(list_items, table) == {(5, "borders"): None}
