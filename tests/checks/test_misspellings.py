import pytest

from cellsift.checks import misspellings
from tests.checks.flagging import flags
from tests.checks.places import PLACES, added, later

FAULTS = {
    "Green Valley Libary": "Green Valley Library",
    "Goverment Museum": "Government Museum",
    "ROYAL HOSPTIAL": "ROYAL HOSPITAL",
    "Mountian Musuem": "Mountain Museum",
}


@pytest.mark.parametrize(("value", "mended"), FAULTS.items())
def test_a_fault_is_found_with_its_mend(value, mended):
    assert added(misspellings, [value]) == {value: mended}


def test_a_later_batch_is_flagged_though_the_faults_fill_it():
    assert later(misspellings, list(FAULTS)) == FAULTS


@pytest.mark.parametrize(
    "value",
    [
        "Pittsburg Museum",
        "Kowalczyk School",
        "www.libary.org",
        "LibAry",
        "Zyxtrel Garden",
        "Université Laval",
    ],
)
def test_what_only_looks_like_a_fault_is_left(value):
    assert added(misspellings, [value]) == {}


def test_a_column_is_read_in_its_own_language():
    german = [
        "Die Lieferung kam zu spät",
        "Der Kunde war sehr zufrieden",
        "Bitte noch einmal anrufen",
    ]
    assert added(misspellings, ["Die Rechnung wurde geschreiben"], german) == {
        "Die Rechnung wurde geschreiben": "Die Rechnung wurde geschrieben"
    }


def test_a_term_that_no_list_has_is_learned_from_the_column():
    terms = [f"Kubernetes {place}" for place in PLACES[:40]]
    assert added(misspellings, ["Kuberentes Garden"], terms) == {
        "Kuberentes Garden": "Kubernetes Garden"
    }


def test_peoples_names_have_no_spelling():
    assert added(misspellings, ["Green Libary"], header="last_name") == {}


def test_the_reason_names_the_word_and_the_suggestion():
    (found,) = flags(misspellings, {"place": [*PLACES, "Goverment Museum"]}).values()
    assert "'Goverment'" in found.reason
    assert "the English 'Government'" in found.reason


def test_a_lost_first_letter_comes_back_as_the_column_writes_it():
    assert added(misspellings, ["Green ountain"]) == {"Green ountain": "Green Mountain"}
