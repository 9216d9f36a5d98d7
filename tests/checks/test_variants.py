import pytest

from cellsift.checks import variants
from tests.checks.flagging import flags
from tests.checks.places import added, later

FIRMS = [
    "Harlow Logistics Ltd",
    "Café Zoë",
    "Marsh & Doyle",
    "TRV Systems",
    "Kestrel Engineering LLC",
    "Plan 1.5",
    "Grade A",
] * 30
FAULTS = {
    "harlow logistics ltd": "Harlow Logistics Ltd",
    "Harlow Logistics Limited": "Harlow Logistics Ltd",
    "Harlow Logistics": "Harlow Logistics Ltd",
    "Cafe Zoe": "Café Zoë",
    "Marsh and Doyle": "Marsh & Doyle",
    "T.R.V. Systems": "TRV Systems",
    "Kestrel Eng. LLC": "Kestrel Engineering LLC",
    "Engineering Kestrel LLC": "Kestrel Engineering LLC",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(variants, [value], FIRMS) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(variants, list(FAULTS), FIRMS) == FAULTS


@pytest.mark.parametrize(
    "value",
    [
        "Harlow Dental Ltd",
        "Harlow Logistics GmbH",
        "Plan 15",
        "Plan -1.5",
        "Grade A+",
        "TRV Systems ",
    ],
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(variants, [value], FIRMS) == {}


def test_the_spellings_of_one_name_share_a_cause():
    found = flags(variants, {"vendor": [*FIRMS, "trv systems", "T.R.V. Systems", "Cafe Zoe"]})
    assert [each.cause for _, each in sorted(found.items())] == ["TRV Systems"] * 2 + ["Café Zoë"]


def test_a_grade_keeps_its_sign_and_a_unit_its_case():
    assert added(variants, ["BBB-"], ["BBB", "AAA", "AA"] * 30) == {}
    assert added(variants, ["5mW"], ["5MW", "2kW", "9kW"] * 30) == {}


def test_like_names_that_the_row_tells_apart_are_two_things():
    towns = ["La Grange", "Austin", "Denver", "Boston", "Tulsa"] * 30 + ["LaGrange"]
    states = ["IL", "TX", "CO", "MA", "OK"] * 30
    assert flags(variants, {"town": towns, "state": [*states, "IL"]})
    assert not flags(variants, {"town": towns, "state": [*states, "GA"]})


def test_a_variant_of_a_few_labels_is_found_in_a_tenth_of_the_rows():
    bands = ["Under18Years", "Over65Years"] * 500
    assert added(variants, ["Over65Years**"] * 100, bands) == {"Over65Years**": "Over65Years"}
    assert added(variants, ["A*"] * 10, ["A", "Bee", "Sea"] * 99) == {}
