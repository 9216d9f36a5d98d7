"""What one correction does to the rest of its column, through the public API."""

from random import Random

import polars as pl
import pytest

import cellsift


def test_one_correction_mends_a_column_that_is_wrong_throughout():
    sizes = {"12.0 oz": "12", "16.0 oz": "16", "12.0 OZ.": "12", "19.2 ounce": "19.2"}
    table = pl.DataFrame({"size": list(sizes) * 60, "style": ["ale", "lager", "stout"] * 80})
    detector = cellsift.Detector().fit(table)
    detector.label(0, corrections={"size": "12"})
    mended = table.with_columns(pl.col("size").replace(sizes))
    assert detector.detect().fixed().equals(mended)
    later = detector.detect(table[1:3])
    assert later.fixed().equals(mended[1:3])
    assert set(later.errors["kind"]) == {"format"}


def orders():
    rng = Random(0)
    return pl.DataFrame(
        {
            "status": rng.choices(["delivered", "shipped", "returned"], (3, 6, 1), k=400),
            "balance": [f"{rng.uniform(-50, 200):.2f}" for _ in range(400)],
            "city": rng.choices(["Denver", "Austin", "Portland"], k=400),
        }
    )


@pytest.mark.parametrize(
    ("column", "start", "corrected"),
    [("status", "delivered", lambda _: "returned"), ("balance", "-", lambda text: text[1:])],
)
def test_a_fact_about_one_row_flags_and_changes_no_other(column, start, corrected):
    table = orders()
    row = table[column].str.starts_with(start).arg_true()[0]
    detector = cellsift.Detector().fit(table)
    detector.label(row, corrections={column: corrected(table[row, column])})
    result = detector.detect()
    assert result.changes["row"].to_list() == result.errors["row"].to_list() == [row]


def test_cells_with_one_value_are_changed_alike():
    table = orders()
    table[list(range(0, 400, 50)), "city"] = "Denver "
    changes = cellsift.scan(table).changes
    assert changes.select("row", "new").rows() == [(row, "Denver") for row in range(0, 400, 50)]
