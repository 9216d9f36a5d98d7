import polars as pl

import cellsift

PLACES = [("Salem", "OR"), ("Fort Worth", "TX"), ("Boulder", "CO"), ("San Jose", "CA")] * 40


def findings(rows):
    errors = cellsift.scan(pl.DataFrame(rows, ["city", "state"], orient="row")).errors
    return set(errors.select("row", "column", "suggestion").rows())


def test_both_cells_are_given_their_own_value():
    found = findings([("Eugene OR", ""), ("El Paso, TX", ""), *PLACES])
    assert found == {
        (0, "city", "Eugene"),
        (0, "state", "OR"),
        (1, "city", "El Paso"),
        (1, "state", "TX"),
    }


def test_a_column_that_always_ends_so_is_left_alone():
    rows = [(f"{city} {state}", state) for city, state in PLACES]
    assert not findings([("Eugene OR", ""), ("El Paso TX", ""), *rows])
