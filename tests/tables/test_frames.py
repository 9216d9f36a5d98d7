import datetime as dt
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from cellsift.errors import TableError
from cellsift.tables.reading import read_table
from cellsift.tables.writing import like_source, with_changes, write_copy

TEXT = {
    "id": ["1", "2", "3"],
    "price": ["12", "", "0.00000025"],
    "city": ["Rome", "", "Oslo"],
    "kind": ["a", "b", "a"],
    "ok": ["true", "false", "true"],
    "day": ["2024-01-31", "", "2024-02-01"],
    "at": ["2024-01-31 00:00:00", "2024-01-31 09:05:00", ""],
    "took": ["36:00:00", "0:00:01.5", ""],
    "cost": ["1.50", "", "2.00"],
    "tags": ['["x", "y"]', "[]", ""],
}
FITTING = {
    "id": "7",
    "price": "2.5",
    "city": "Bern",
    "kind": "c",
    "ok": "true",
    "day": "2024-05-06",
    "at": "2024-05-06 07:08:09",
    "cost": "3.25",
}


def typed():
    return pl.DataFrame(
        {
            "id": [1, 2, 3],
            "price": [12.0, float("nan"), 2.5e-7],
            "city": ["Rome", None, "Oslo"],
            "kind": pl.Series(["a", "b", "a"], dtype=pl.Categorical),
            "ok": [True, False, True],
            "day": [dt.date(2024, 1, 31), None, dt.date(2024, 2, 1)],
            "at": [dt.datetime(2024, 1, 31), dt.datetime(2024, 1, 31, 9, 5), None],
            "took": [dt.timedelta(hours=36), dt.timedelta(seconds=1.5), None],
            "cost": [Decimal("1.50"), None, Decimal("2.00")],
            "tags": [["x", "y"], [], None],
        }
    )


KINDS = {
    "polars": typed,
    "lazy": lambda: typed().lazy(),
    "arrow": lambda: typed().to_arrow(),
    "batch": lambda: typed().to_arrow().to_batches()[0],
    "pandas": lambda: typed().to_pandas().set_axis(["x", "y", "x"]),
    "nullable": lambda: typed().to_pandas().convert_dtypes(),
    "arrow-backed": lambda: typed().to_pandas(use_pyarrow_extension_array=True),
}


@pytest.fixture(params=KINDS)
def frame(request):
    return KINDS[request.param]()


def text_of(frame):
    return read_table(frame).cells.to_dict(as_series=False)


def types_of(frame):
    if isinstance(frame, pd.DataFrame):
        return [kind.name for kind in frame.dtypes]
    return frame.schema.types if hasattr(frame.schema.__class__, "types") else frame.dtypes


def eager(frame):
    return frame.collect() if isinstance(frame, pl.LazyFrame) else frame


def test_every_kind_of_frame_gives_the_same_text(frame):
    assert text_of(frame) == TEXT
    assert read_table(frame).source_rows.tolist() == [1, 2, 3]


def test_values_that_fit_keep_the_type(frame, changes):
    fixed = with_changes(read_table(frame), changes(*[(1, *cell) for cell in FITTING.items()]))
    assert type(fixed) is type(frame)
    assert types_of(eager(fixed)) == types_of(eager(frame))
    assert text_of(fixed) == {
        name: [first, FITTING.get(name, second), third]
        for name, (first, second, third) in TEXT.items()
    }
    assert text_of(frame) == TEXT


@pytest.mark.parametrize("new", ["", "007", "1.2345678901234567891", "unknown"])
def test_any_value_arrives_as_given(frame, changes, new):
    fixed = with_changes(read_table(frame), changes(*[(0, name, new) for name in TEXT]))
    assert text_of(fixed) == {name: [new, *rest] for name, (_, *rest) in TEXT.items()}


def test_a_reshaped_frame_keeps_the_types_of_the_rest(frame):
    table = read_table(frame)
    reshaped = like_source(table.cells.select("id", joined="city"), table)
    assert type(reshaped) is type(frame)
    assert text_of(reshaped) == {"id": TEXT["id"], "joined": TEXT["city"]}
    assert types_of(eager(reshaped))[0] == types_of(eager(frame))[0]


def test_frames_write_to_files(frame, tmp_path, changes):
    for name in ["out.parquet", "out.csv", "out.jsonl"]:
        write_copy(read_table(frame), changes((0, "id", "9")), tmp_path / name)
        assert text_of(tmp_path / name) == TEXT | {"id": ["9", "2", "3"]}
    assert pl.read_parquet(tmp_path / "out.parquet")["id"].to_list() == [9, 2, 3]
    assert (tmp_path / "out.jsonl").read_text().startswith('{"id": 9, "price": 12, "city": "Rome"')


def test_pandas_keeps_its_index_and_headers(changes):
    frame = pd.DataFrame([[1, 2, "x"], [3, 4, 5]], index=["b", "b"], columns=[2020, 2020, ("a", 1)])
    table = read_table(frame)
    assert table.cells.columns == ["2020", "2020_2", "a 1"]
    fixed = with_changes(table, changes((0, "2020_2", ""), (0, "a 1", "y")))
    assert fixed.index.equals(frame.index)
    assert fixed.columns.equals(frame.columns)
    assert [kind.name for kind in fixed.dtypes] == ["int64", "Int64", "object"]
    assert fixed.iloc[:, 2].tolist() == ["y", 5]


def test_unusual_pandas_columns(changes):
    moments = pd.to_datetime(["2024-01-31 09:00", None])
    frame = pd.DataFrame(
        {
            "zoned": moments.tz_localize("Europe/Paris"),
            "offset": moments.tz_localize(dt.timezone(dt.timedelta(hours=2))),
            "month": moments.to_period("M"),
            "band": pd.cut([1, 9], [0, 5]),
            "small": np.array([0.1, np.inf], dtype="float32"),
            "sparse": pd.arrays.SparseArray([1.5, np.nan]),
            "complex": [1j, 2],
            "mixed": [{"a": 1}, b"\xff"],
        }
    )
    assert text_of(frame) == {
        "zoned": ["2024-01-31 09:00:00+01:00", ""],
        "offset": ["2024-01-31 09:00:00+02:00", ""],
        "month": ["2024-01", ""],
        "band": ["(0, 5]", ""],
        "small": ["0.1", "inf"],
        "sparse": ["1.5", ""],
        "complex": ["1j", "(2+0j)"],
        "mixed": ['{"a": 1}', "\\xff"],
    }
    table = read_table(frame)
    wanted = changes(*[(1, name, table.cells[name][0]) for name in frame.columns])
    fixed = with_changes(table, wanted)
    assert read_table(fixed).cells.rows() == [table.cells.row(0)] * 2
    assert fixed["zoned"].dtype == frame["zoned"].dtype


def test_unusual_arrow_columns(changes):
    frame = pa.table(
        {
            "offset": pa.array([0, 3600], pa.timestamp("s", "+05:30")),
            "hash": [b"\xff\x00", b"\x80a"],
        }
    )
    assert text_of(frame) == {
        "offset": ["1970-01-01 05:30:00+05:30", "1970-01-01 06:30:00+05:30"],
        "hash": ["ff00", "8061"],
    }
    fixed = with_changes(read_table(frame), changes((0, "offset", "1970-01-01 06:30:00+05:30")))
    assert fixed["offset"].equals(frame["offset"].take([1, 1]))


def test_headers_that_polars_takes_for_patterns(changes):
    frame = pa.table([[1.5], ["a"], [2]], names=["*", "^x$", "*"])
    fixed = with_changes(read_table(frame), changes((0, "*", "3"), (0, "^x$", "b")))
    assert fixed.equals(pa.table([[3.0], ["b"], [2]], names=["*", "^x$", "*"]))


def test_pandas_needs_no_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import pandas as pd, polars as pl
from cellsift.tables.reading import read_table
from cellsift.tables.writing import with_changes
frame = pd.DataFrame({"a": ["x", None], "b": pd.array([1, None]), "c": pd.Categorical(["u", "v"]),
                      "d": pd.to_datetime(["2024-01-31", None])})
changes = pl.DataFrame({"row": 1, "column": list("abcd"), "new": ["y", "2", "w", "2024-02-01"]})
fixed = with_changes(read_table(frame), changes)
print(read_table(fixed).cells.rows(), list(map(str, fixed.dtypes)) == list(map(str, frame.dtypes)))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    expected = "[('x', '1', 'u', '2024-01-31'), ('y', '2', 'w', '2024-02-01')] True\n"
    assert done.stdout == expected, done.stderr


def test_parquet(tmp_path, saved, changes):
    path = tmp_path / "in [1].parquet"
    typed().write_parquet(path)
    table, wanted = read_table(path), changes((1, "day", "2024-05-06"))
    assert table.cells.to_dict(as_series=False) == TEXT
    assert set(with_changes(table, wanted).dtypes) == {pl.String}
    write_copy(table, wanted, tmp_path / "out.parquet")
    assert pl.read_parquet(tmp_path / "out.parquet").schema == typed().schema
    with pytest.raises(TableError, match="damaged"):
        read_table(saved(path.read_bytes()[:-20], "cut.parquet"))


@pytest.mark.parametrize("source", [None, [1, 2], pd.Series([1]), pl.DataFrame()])
def test_what_is_no_table(source):
    with pytest.raises(TableError, match=r"table"):
        read_table(source)
