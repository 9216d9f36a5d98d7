import pytest

from cellsift.checks import links
from tests.checks.places import added, later

LINKS = [f"https://example.org/{row}" for row in range(300)]
FAULTS = {
    "https:/example.org": "https://example.org",
    "hhttps://example.org": "https://example.org",
    "http//example.org": "http://example.org",
    "http://https://example.org": "https://example.org",
    "https://example.o": None,
    "example.org/a": None,
    "see above": None,
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(links, [value], LINKS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(links, list(FAULTS), LINKS) == FAULTS


@pytest.mark.parametrize(
    "value",
    [
        "http://10.0.0.1:8080/a",
        "https://bücher.de",
        "https://example.org/?to=https://example.com",
        "https://example.org/a;b",
        "ftp://example.org",
    ],
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(links, [value], LINKS) == {}
