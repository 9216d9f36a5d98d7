import pytest

from cellsift.checks import misdecoded
from tests.checks.places import added, later

FAULTS = {
    "CafÃ© Royal": "Café Royal",
    "Peopleâ€™s Hall": "People’s Hall",
    "GdaÅ„sk": "Gdańsk",
    "M√ºnchen": "München",
    "Caf\ufffd": None,
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(misdecoded, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(misdecoded, list(FAULTS)) == FAULTS


@pytest.mark.parametrize("value", ["SÃO PAULO", "Café Ñandú", "Årøy", "“É”", "Москва"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(misdecoded, [value]) == {}
