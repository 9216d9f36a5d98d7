from cellsift.checks import repeated_rows
from tests.checks.flagging import suggestions
from tests.checks.places import PLACES


def sites(name, visitors):
    return {
        "id": range(101),
        "site": [*PLACES[:100], name],
        "visitors": [*range(100, 3100, 30), visitors],
        "rooms": [row % 9 for row in range(100)] + [0],
    }


def test_a_row_entered_again_in_other_letters_is_found():
    found = suggestions(repeated_rows, sites("green river-school", 100))
    assert found == {(100, "site"): "Green River School"}


def test_a_like_name_with_other_facts_is_another_row():
    assert not suggestions(repeated_rows, sites("green river-school", 101))
