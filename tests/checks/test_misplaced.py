import pytest

from cellsift.checks import misplaced
from tests.checks.flagging import days, flags, rng, suggestions


def people():
    return {
        "email": [f"user{n}@example.com" for n in range(200)],
        "joined": days(200),
        "plan": list(rng().choice(["free", "pro", "team"], 200)),
        "status": list(rng(1).choice(["active", "closed"], 200)),
        "height": list(rng().integers(155, 195, 200)),
        "weight": list(rng(1).integers(50, 95, 200)),
    }


@pytest.mark.parametrize("pair", [("email", "joined"), ("plan", "status"), ("height", "weight")])
def test_two_swapped_cells_are_swapped_back(pair):
    table, (one, other) = people(), pair
    expected = {(6, name): str(table[name][6]) for name in pair}
    table[one][6], table[other][6] = table[other][6], table[one][6]
    assert suggestions(misplaced, table) == expected


def test_a_value_in_the_next_column_is_found():
    table = people()
    table["plan"][6], table["status"][6] = "active", ""
    assert flags(misplaced, table).keys() == {(6, "plan")}


def test_two_columns_of_the_same_things_share_their_values():
    towns = rng().choice(["Oslo", "Bergen", "Molde"], (2, 200))
    assert not flags(misplaced, {"from": [*towns[0], "Alta"], "to": [*towns[1], "Oslo"]})


def test_a_large_number_is_not_the_code_beside_it():
    people = [*rng().integers(100, 9000, 299), 162367]
    assert not flags(misplaced, {"code": range(100_001, 100_301), "people": people})
