"""Saved models, later batches, and tables too large to learn from whole."""

import gzip
import json
from datetime import date
from pathlib import Path

import polars as pl
import pytest

import cellsift
from cellsift import pipeline
from cellsift.errors import CellsiftWarning, SavedFileError, TableError, UsageError
from cellsift.labels import RowLabel


@pytest.fixture(scope="module")
def dirty(sales):
    return cellsift.inject(sales, 0.03, seed=1).dirty


@pytest.fixture(scope="module")
def guard(sales):
    return cellsift.Detector().fit(sales)


@pytest.fixture
def model(tmp_path, guard):
    guard.save(path := tmp_path / "sales.cellsift")
    return path


def test_a_loaded_model_finds_what_the_saved_one_did(dirty, tmp_path):
    detector = cellsift.Detector(seed=3, threshold=0.4, ignore=["weight"], accept={"zip": ["x"]})
    detector.fit(dirty).label(5, corrections={"city": "Ely"})
    detector.skip(9)
    detector.save(tmp_path / "model")
    loaded = cellsift.Detector.load(tmp_path / "model")
    assert (loaded.choices, loaded.skipped, loaded.ask()) == (detector.choices, {9}, detector.ask())
    assert loaded.detect().errors.equals(detector.detect().errors)


def test_the_fitted_table_given_again_gets_the_same_probabilities(dirty):
    detector = cellsift.Detector().fit(dirty)
    assert detector.detect(dirty).probabilities.equals(detector.detect().probabilities)


def test_a_format_1_model_opens_whole():
    with pytest.warns(CellsiftWarning, match="made with cellsift 0.1.0"):
        detector = cellsift.Detector.load(Path(__file__).parent / "format1.cellsift")
    right = frozenset(detector.table.cells.columns) - {"city"}
    assert detector.labels == {2: RowLabel(frozenset({"city"}), right, {"city": "Denver"})}
    assert (detector.threshold, detector.ignore, detector.skipped) == (0.6, ("outlier",), {4})
    assert detector.accept == {"item": ("sofa",)}
    assert detector.detect().errors.row(0, named=True)["suggestion"] == "Denver"


def test_new_keys_and_dates_are_not_errors(guard, more_sales, edited, flagged):
    later = more_sales(300, seed=1, first_id=1600, start=date(2026, 1, 1))
    later = edited(later, {(0, "zip"): "55401", (0, "city"): "Denver"})
    assert flagged(guard.detect(later)) == set()
    wrong = {(5, "city"): "Bostn", (6, "weight"): "-3.0", (7, "ordered"): "2026-02-31"}
    assert flagged(guard.detect(edited(later, wrong))) == set(wrong)


def test_a_batch_of_one_row_or_none(guard, more_sales, edited, flagged):
    row = more_sales(1, seed=2, first_id=7000)
    other_city = "Austin" if row["city"][0] != "Austin" else "Denver"
    assert flagged(guard.detect(row)) == set()
    assert flagged(guard.detect(edited(row, {(0, "city"): other_city}))) == {(0, "city")}
    with pytest.raises(TableError, match="no rows"):
        guard.detect(row.clear())


def test_new_rows_that_share_a_new_key_check_each_other(guard, more_sales, edited, flagged):
    cells = {(row, "zip"): "55401" for row in range(12)} | {
        (r, "city"): "Denver" for r in range(11)
    }
    later = edited(more_sales(12, seed=3, first_id=7000), cells | {(11, "city"): "Austin"})
    assert flagged(guard.detect(later)) == {(11, "city")}


def test_columns_may_be_reordered_and_strangers_are_named(guard, dirty):
    expected = guard.detect(dirty).errors
    assert guard.detect(dirty.select(dirty.columns[::-1])).errors.equals(expected)
    with pytest.warns(CellsiftWarning, match="'note'"):
        assert guard.detect(dirty.with_columns(note=pl.lit("x"))).errors.equals(expected)
    with pytest.raises(TableError, match=r"needs: 'city'\. It has 'town'"):
        guard.detect(dirty.rename({"city": "town"}))


def test_batches_change_nothing_and_row_order_only_the_rules_on_order(
    guard, more_sales, monkeypatch
):
    later = cellsift.inject(more_sales(900, seed=4), 0.05).dirty
    whole = guard.detect(later)
    monkeypatch.setattr(pipeline, "_BATCH_CELLS", 1)
    assert guard.detect(later).errors.equals(whole.errors)
    monkeypatch.setattr(pipeline, "table_violations", lambda rules, cells: [])
    forward, backward = (guard.detect(each).probabilities for each in (later, later.reverse()))
    assert backward.reverse().equals(forward)


def test_a_sampled_table_has_every_cell_judged(more_sales, edited, flagged, monkeypatch, tmp_path):
    monkeypatch.setattr(pipeline, "REFERENCE_ROWS", 400)
    wrong = {(row, "city"): "Dnever" for row in range(0, 2000, 100)} | {(1999, "order_id"): "S1001"}
    table = edited(more_sales(2000), wrong)
    detector = cellsift.Detector().fit(table)
    outside = next(row for row, _ in wrong if row not in detector.model.reference_rows)
    detector.label(outside, errors=["city"])
    assert flagged(detector.detect()) == set(wrong)
    assert detector.inspect(outside).filter(column="city")["probability"].item() == 1
    detector.save(tmp_path / "model")
    loaded = cellsift.Detector.load(tmp_path / "model")
    assert (loaded.table.cells.height, len(loaded.labels)) == (401, 1)
    assert flagged(loaded.detect(table)) >= set(wrong)
    with pytest.raises(UsageError, match="only a sample"):
        loaded.detect()


def rewritten(data, **changes):
    return gzip.compress(json.dumps(json.loads(gzip.decompress(data)) | changes).encode())


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a cellsift model"),
        (lambda data: b"id,name\n", "not a cellsift model"),
        (lambda data: gzip.compress(b"[]"), "not a cellsift model"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-6] + b"\0" * 6, "damaged"),
        (lambda data: rewritten(data, column_order=["x"]), "damaged"),
        (lambda data: rewritten(data, reference_rows=[9999]), "damaged"),
        (lambda data: rewritten(data, version=99), "newer release"),
    ],
)
def test_a_bad_model_file_is_explained_and_untouched(model, damage, message):
    model.write_bytes(data := damage(model.read_bytes()))
    with pytest.raises(SavedFileError, match=message):
        cellsift.Detector.load(model)
    assert model.read_bytes() == data


def test_a_model_never_replaces_its_table(sales, tmp_path):
    sales.write_csv(path := tmp_path / "sales.csv")
    with pytest.raises(cellsift.CellsiftError):
        cellsift.Detector().fit(path).save(path)
    assert path.read_text() == sales.write_csv()
