import csv
import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from cellsift.errors import OutputError, UsageError
from cellsift.reports import FORMATS
from cellsift.reports.records import write_records


def read_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_json_has_the_documented_shape(towns, tmp_path):
    towns.save(tmp_path / "out.json")
    document = json.loads((tmp_path / "out.json").read_bytes())
    assert (document["rows"], document["columns"]) == (250, ["id", "city", "zip"])
    assert document["errors"] == towns.errors.to_dicts()
    assert document["smells"] == towns.smells.to_dicts()
    assert document["flagged_share"] == 7 / 750


def test_json_and_parquet_keep_text_exactly(hostile, tmp_path):
    hostile.save(tmp_path / "out.JSON")
    hostile.save(tmp_path / "out.parquet")
    assert json.loads((tmp_path / "out.JSON").read_bytes())["errors"] == hostile.errors.to_dicts()
    assert_frame_equal(pl.read_parquet(tmp_path / "out.parquet"), hostile.errors)


def test_csv_tells_an_empty_suggestion_from_none(towns, tmp_path):
    towns.save(tmp_path / "out.csv")
    assert_frame_equal(pl.read_csv(tmp_path / "out.csv", schema=towns.errors.schema), towns.errors)


def test_csv_marks_formulas_as_text_and_leaves_numbers(tmp_path):
    formulas = ["=1+1", "+A1", "-A1", "@SUM(1)", " =1", "\t=1", "-1+cmd", "-1\n=2"]
    plain = ["-5", "+1.5e3", "-", "-1,200.50", "a=b"]
    write_records(pl.DataFrame({"value": formulas + plain}), tmp_path / "out.csv")
    written = [row["value"] for row in read_csv(tmp_path / "out.csv")]
    assert written == [f"'{text}" for text in formulas] + plain


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("=+-@ \t\r\n\"',;1aé"), min_size=1))
def test_csv_adds_at_most_an_apostrophe(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    write_records(pl.DataFrame({"row": range(len(texts)), "value": texts}), path)
    for text, row in zip(texts, read_csv(path), strict=True):
        assert row["value"] in (text, f"'{text}")
        assert not row["value"].lstrip().startswith(("=", "@"))


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_takes_one_empty_cell_and_no_findings(make_result, tmp_path, suffix):
    make_result({"only": [""]}).save(tmp_path / f"out{suffix}")
    assert list(tmp_path.iterdir()) == [tmp_path / f"out{suffix}"]
    assert (tmp_path / f"out{suffix}").stat().st_size > 0


def test_an_unknown_format_or_a_missing_folder_is_refused(towns, tmp_path):
    with pytest.raises(UsageError, match=r"\.html, \.xlsx"):
        towns.save(tmp_path / "out.pdf")
    with pytest.raises(OutputError, match="no folder"):
        towns.save(tmp_path / "absent" / "out.csv")
