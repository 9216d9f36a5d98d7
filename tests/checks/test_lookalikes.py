import pytest

from cellsift.checks import lookalikes
from tests.checks.places import added, later

FAULTS = {
    "Cafe\u0301": "Café",
    "Ofﬁce": "Office",
    "M\u043escow": "Moscow",
    "d´Or": "d'Or",
    "M?nchen": None,
    "Lond0n": None,
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(lookalikes, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(lookalikes, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["Café", "Москва", "Who? Me", "東京（本社）", "H2O"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(lookalikes, [value]) == {}
