import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from cellsift.values.spelling import Vocabulary, corrections, is_listed, language_of, spell
from cellsift.values.typos import edit_between

WORDS = st.lists(st.text("abé", min_size=2, max_size=5), min_size=1, max_size=20, unique=True)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(WORDS, WORDS)
def test_corrections_are_the_words_one_edit_away(known, written):
    vocabulary = Vocabulary.of(spell(known), np.ones(len(known)))
    found = {(written[each.at], each.word) for each in vocabulary.corrections(written)}
    assert found == {(a, b) for a in written for b in known if OSA.distance(a, b) == 1}


def test_words_names_and_places_are_listed_and_slips_are_not():
    assert is_listed(spell(["colour", "Rechnung", "Nguyen", "Brockville", "Sao"])).all()
    assert not is_listed(spell(["recieve", "goverment", "Rechnnug"])).any()


def test_the_commoner_correction_has_the_greater_frequency():
    found = {each.word: each.frequency for each in corrections(["recieve"])}
    assert found["receive"] > found["relieve"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("the parcel came late", "en"),
        ("die Lieferung kam spät", "de"),
        ("le colis est arrivé", "fr"),
        ("посылка пришла поздно", "ru"),
        ("xqzt wvkp jjrm", None),
    ],
)
def test_the_language_is_told_from_a_few_words(text, language):
    words = text.split()
    assert language_of(spell(words), np.ones(len(words))) == language


def test_a_near_key_is_the_likelier_slip_and_an_ending_the_likelier_relative():
    assert edit_between("street", "streer").chance > edit_between("street", "streep").chance
    assert edit_between("party", "parti").kinship > edit_between("party", "praty").kinship
