import pytest

from cellsift.checks import standard_codes
from tests.checks.places import added, later

CODES = ["DE", "FR", "ES", "IT", "PL", "NL", "SE", "AT"] * 100
FAULTS = {"SP": None, "Spain": None}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(standard_codes, [value], CODES, header="country") == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(standard_codes, list(FAULTS), CODES, header="country") == FAULTS


@pytest.mark.parametrize("value", ["NA", "XK", "TV"])
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(standard_codes, [value], CODES, header="country") == {}


def test_a_state_is_judged_by_the_columns_country():
    states = ["TX", "CA", "NY", "OH", "WA", "FL"] * 200
    assert added(standard_codes, ["NX", "PR"], states, "state") == {"NX": None}


def test_currencies_and_languages_are_known():
    currencies, languages = ["USD", "EUR", "JPY", "CHF"] * 200, ["en", "de", "fr", "es"] * 200
    assert added(standard_codes, ["UDS", "DEM"], currencies, "currency") == {"UDS": None}
    assert added(standard_codes, ["jp", "ja"], languages, "language") == {"jp": None}


def test_a_code_that_the_table_often_uses_is_its_own():
    assert added(standard_codes, ["UK"] * 40, CODES, "country") == {}
