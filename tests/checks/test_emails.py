import pytest

from cellsift.checks import emails
from tests.checks.flagging import rules
from tests.checks.places import added, later

ADDRESSES = [f"user{row}@example.com" for row in range(50)]
FAULTS = {
    "ann.example.com": None,
    "ann@example": None,
    "ann@@example.com": "ann@example.com",
    "ann @example.com": "ann@example.com",
    "ann@example,com": "ann@example.com",
    "ann@gmial.com": "ann@gmail.com",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(emails, [value], ADDRESSES) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(emails, list(FAULTS), ADDRESSES) == FAULTS


@pytest.mark.parametrize(
    "value",
    [
        "ann+news@example.com",
        "o'neill@example.com",
        "a@example.com; b@example.com",
        "ann@mail.com",
        "jörg@müller.de",
        "n/a",
    ],
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(emails, [value], ADDRESSES) == {}


def test_the_rule_gives_its_support():
    (rule,) = rules(emails, {"email": [*ADDRESSES, "ann@", ""]})
    assert rule.support() == "50 of 51 rows"
