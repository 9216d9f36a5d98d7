"""One correction of a form mends its column, through the public API."""

import polars as pl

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
