from cellsift.checks import joined_words
from tests.checks.places import PLACES, added, later


def test_words_that_the_column_has_apart_are_parted():
    assert added(joined_words, ["Old RiverSchool"]) == {"Old RiverSchool": "Old River School"}
    assert later(joined_words, ["Valleymuseum"]) == {"Valleymuseum": "Valley museum"}


def test_a_compound_word_is_left():
    assert added(joined_words, ["Old Airport"], [f"{each} Air Port" for each in PLACES]) == {}


def test_a_column_that_often_joins_words_has_no_habit_to_break():
    joined = ["".join(place.rsplit(" ", 1)) for place in PLACES[:40]]
    assert added(joined_words, joined) == {}
