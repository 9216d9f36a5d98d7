"""Parquet files and folders, with PyArrow as the independent reader."""

import datetime
import subprocess
import sys
import uuid
from decimal import Decimal

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.cli import main
from cellsift.errors import OutputError, TableError
from cellsift.tables.parquet.file import ParquetFile
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy

# Older releases of PyArrow misread their own INT96 times before 1970.
MOMENTS = st.datetimes(datetime.datetime(1970, 1, 2), datetime.datetime(9999, 12, 30))
WORDS = st.text("ab é\n", min_size=1, max_size=4)
NOT_TEXT = st.binary(min_size=3, max_size=3).map(lambda value: b"\xff" + value)
VALUES = {
    pa.bool_(): st.booleans(),
    pa.int8(): st.integers(-128, 127),
    pa.uint32(): st.integers(0, 2**32 - 1),
    pa.int64(): st.integers(-(2**63), 2**63 - 1),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float16(): st.integers(-100, 100).map(lambda number: number / 4),
    pa.float32(): st.floats(width=32, allow_nan=False),
    pa.float64(): st.floats(allow_nan=False),
    pa.decimal128(7, 2): st.decimals(-9999, 9999, places=2),
    pa.decimal128(30, 4): st.decimals(-(10**20), 10**20, places=4),
    pa.string(): WORDS,
    pa.large_string(): WORDS,
    pa.dictionary(pa.int32(), pa.string(), ordered=True): WORDS,
    pa.binary(): NOT_TEXT,
    pa.binary(4): NOT_TEXT,
    pa.uuid(): st.binary(min_size=15, max_size=15).map(lambda value: b"\xff" + value),
    pa.json_(): st.integers().map('{{"a": {}}}'.format),
    pa.date32(): st.dates(),
    pa.time32("ms"): st.times().map(lambda time: time.replace(microsecond=0)),
    pa.time64("us"): st.times(),
    pa.timestamp("us"): MOMENTS,
    pa.timestamp("us", "+05:30"): MOMENTS,
    pa.timestamp("us", "-03:30"): MOMENTS,
    pa.timestamp("us", "UTC"): MOMENTS,
    pa.list_(pa.int32()): st.lists(st.integers(0, 9), max_size=3),
    pa.struct({"a": pa.string(), "b": pa.int64()}): st.fixed_dictionaries(
        {"a": WORDS, "b": st.integers(0, 9)}
    ),
}
WRITING = st.fixed_dictionaries(
    {
        "compression": st.sampled_from(["none", "snappy", "zstd"]),
        "row_group_size": st.integers(2, 12),
        "use_dictionary": st.booleans(),
        "data_page_version": st.sampled_from(["1.0", "2.0"]),
        "use_deprecated_int96_timestamps": st.booleans(),
        "store_decimal_as_integer": st.booleans(),
        "write_page_index": st.booleans(),
    }
)


def read_back(path):
    return pq.read_table(path, coerce_int96_timestamp_unit="us")


def copy_of(path, wanted):
    made = write_copy(read_table(path), wanted, copy := path.with_name("copy.parquet"))
    return copy, made


@pytest.mark.parametrize("kind", VALUES, ids=str)
@settings(max_examples=8, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_a_copy_differs_only_in_the_changed_cells(kind, data, tmp_path_factory, changes):
    """One cell takes the text of another, so it must come back with that one's value."""
    rows, draw = data.draw(st.integers(2, 12)), data.draw
    fields, arrays = [], []
    for at, each in enumerate([draw(st.sampled_from(list(VALUES))), kind, pa.duration("s")]):
        field = pa.field(f"c{at}", each, draw(st.booleans()), {"about": "a field"})
        values = VALUES.get(each, st.integers(0, 99)) | (
            st.none() if field.nullable else st.nothing()
        )
        fields.append(field)
        arrays.append(pa.array(draw(st.lists(values, min_size=rows, max_size=rows)), each))
    path = tmp_path_factory.mktemp("parquet") / "table.parquet"
    source = pa.table(arrays, schema=pa.schema(fields, {"about": "a table"}))
    pq.write_table(source, path, **draw(WRITING))
    row, other = draw(st.integers(0, rows - 1)), draw(st.integers(0, rows - 1))
    if not arrays[1][other].is_valid and not arrays[1].null_count:
        other = row

    copy, made = copy_of(path, changes((row, "c1", read_table(path).cells["c1"][other])))

    before, after = read_back(path), read_back(copy)
    assert after.schema.equals(before.schema, check_metadata=True)
    assert pq.ParquetFile(copy).schema.equals(pq.ParquetFile(path).schema)
    assert after.drop_columns("c1").equals(before.drop_columns("c1"))
    assert made.height == 1 or (pa.types.is_nested(kind) and not fields[1].nullable)
    expected = before["c1"].to_pylist()
    expected[row] = expected[other if made.height else row]
    assert after["c1"].to_pylist() == expected
    assert read_table(copy).cells["c0"].equals(read_table(path).cells["c0"])


def test_a_footer_is_written_as_it_was_read(tmp_path):
    frame = pa.table({f"c{at}": [at, None] for at in range(20)})
    pq.write_table(frame, tmp_path / "t.parquet", write_page_index=True)
    data = (tmp_path / "t.parquet").read_bytes()
    assert data[:-8].endswith(bytes(ParquetFile(data).footer))


def test_the_timestamps_of_spark_keep_their_far_dates(tmp_path, changes):
    far = [datetime.datetime(9999, 12, 31), datetime.datetime(1, 1, 1)]
    frame, path = pa.table({"until": far, "all": [far, []]}), tmp_path / "t.parquet"
    pq.write_table(frame, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_table(path).cells.row(0) == (
        "9999-12-31",
        '["9999-12-31 00:00:00", "0001-01-01 00:00:00"]',
    )
    copy, _ = copy_of(path, changes((1, "until", "9000-01-02 03:04:05")))
    assert pq.ParquetFile(copy).schema.column(0).physical_type == "INT96"
    assert read_back(copy)["until"].to_pylist() == [far[0], datetime.datetime(9000, 1, 2, 3, 4, 5)]


def test_a_frame_from_pandas_comes_back_as_it_was(tmp_path, changes):
    sizes = pd.CategoricalDtype(["small", "medium", "large", "huge"], ordered=True)
    frame = pd.DataFrame(
        {"size": pd.Series(["large", "small", "large"], dtype=sizes), "n": pd.array([1, None, 3])}
    ).set_axis(pd.Index(["x", "y", "z"], name="key"))
    frame.to_parquet(tmp_path / "t.parquet")
    copy, _ = copy_of(tmp_path / "t.parquet", changes((0, "size", "medium"), (1, "n", "2")))
    frame.loc["x", "size"], frame.loc["y", "n"] = "medium", 2
    pd.testing.assert_frame_equal(pd.read_parquet(copy), frame)


def test_an_arrow_table_is_saved_with_its_own_types(tmp_path, changes):
    at = pa.array([0], pa.timestamp("ms", "+05:30"))
    frame = pa.table({"at": at, "n": [1]}, metadata={"about": "a table"})
    write_copy(read_table(frame), changes((0, "n", "2")), tmp_path / "copy.parquet")
    assert read_back(tmp_path / "copy.parquet").schema.equals(frame.schema)
    assert read_back(tmp_path / "copy.parquet").schema.metadata == frame.schema.metadata


def test_types_that_polars_lacks_are_read_quietly(tmp_path, capfd):
    frame = pa.table(
        {
            "india": pa.array([0], pa.timestamp("ms", "+05:30")),
            "utc": pa.array([0], pa.timestamp("ms", "UTC")),
            "inner": pa.array([{"at": 0}], pa.struct({"at": pa.timestamp("ms", "+05:45")})),
            "map": pa.array([[([1], 2)]], pa.map_(pa.list_(pa.int8()), pa.int8())),
            "day": pa.array([2**31 - 1], pa.date32()),
            "moment": pa.array([1 - 2**63], pa.timestamp("us")),
        }
    )
    pq.write_table(frame, tmp_path / "t.parquet")
    assert read_table(tmp_path / "t.parquet").cells.row(0) == (
        "1970-01-01 05:30:00+05:30",
        "1970-01-01 00:00:00+00:00",
        '{"at": "1970-01-01 00:00:00+00:00"}',
        '[{"key": [1], "value": 2}]',
        "infinity",
        "-infinity",
    )
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("values", "new"),
    [
        (pa.array([1, 2]), "007"),
        (pa.array([1, 2], pa.int8()), "300"),
        (pa.array([Decimal("1.5")] * 2), "1.25"),
        (pa.array([0, 1], pa.time32("ms")), "00:00:00.000001"),
        (pa.array([0, 1], pa.date64()), "2024-01-31 09:00:00"),
        (pa.array([b"ab", b"cd"], pa.binary(2)), "abc"),
        (pa.array([uuid.UUID(int=2**128 - 1).bytes] * 2, pa.uuid()), "ff"),
        (pa.array(["1", "2"], pa.json_()), "{"),
        (pa.array([None, None]), "a"),
    ],
    ids=str,
)
def test_a_change_that_the_type_cannot_hold_is_not_made(values, new, tmp_path, changes):
    pq.write_table(pa.table({"a": values, "b": ["x", "y"]}), path := tmp_path / "t.parquet")
    copy, made = copy_of(path, changes((0, "a", new), (0, "b", "z")))
    assert made.rows() == [(0, "b", "z")]
    assert read_back(copy).equals(read_back(path).set_column(1, "b", [["z", "y"]]))


def test_a_long_column_is_written_in_many_pages(tmp_path, changes):
    texts = [None if row % 7 == 0 or 20_000 <= row < 40_000 else f"v{row}" for row in range(99_999)]
    pq.write_table(pa.table({"a": texts}), path := tmp_path / "t.parquet")
    copy, _ = copy_of(path, changes((99_998, "a", "last")))
    assert read_back(copy)["a"].to_pylist() == pl.read_parquet(copy)["a"].to_list()
    assert read_back(copy)["a"].to_pylist() == [*texts[:-1], "last"]


def test_a_copy_needs_no_pyarrow(tmp_path):
    pl.DataFrame({"a": ["x", "y"], "b": [1, 2]}).write_parquet(tmp_path / "t.parquet")
    script = """
import sys
sys.modules["pyarrow"] = None
import polars as pl
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy
changes = pl.DataFrame({"row": 1, "column": ["a", "b"], "new": ["z", "3"]})
write_copy(read_table(sys.argv[1] + "/t.parquet"), changes, sys.argv[1] + "/copy.parquet")
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    assert read_back(tmp_path / "copy.parquet").to_pydict() == {"a": ["x", "z"], "b": [1, 3]}


@pytest.fixture
def partitioned(tmp_path):
    frame = pa.table({"n": [1, 2, 3, 4], "zip": ["02108", "02108", "a/b c", None]})
    pq.write_to_dataset(frame, tmp_path / "orders", partition_cols=["zip"])
    (tmp_path / "orders" / "_SUCCESS").touch()
    (tmp_path / "orders" / ".part-0.parquet.crc").write_text("crc")
    return tmp_path / "orders"


def test_a_partitioned_folder_is_one_table(partitioned, capsys):
    assert read_table(partitioned).cells.rows() == [
        ("1", "02108"),
        ("2", "02108"),
        ("4", ""),
        ("3", "a/b c"),
    ]
    assert main(["scan", str(partitioned)]) == 0
    assert "orders: 4 rows, 2 columns; 3 Parquet files" in capsys.readouterr().out
    assert main(["scan", str(partitioned.parent)]) == 0
    assert "1 table scanned" in capsys.readouterr().out


def test_the_copy_of_a_folder_is_a_folder(partitioned, changes):
    copy, made = copy_of(partitioned, changes((3, "n", "30"), (0, "zip", "02109")))
    assert made.rows() == [(3, "n", "30")]
    assert read_table(copy).cells["n"].to_list() == ["1", "2", "4", "30"]
    files = [[f.relative_to(top) for f in sorted(top.glob("*/*"))] for top in (copy, partitioned)]
    assert files[0] == files[1]
    with pytest.raises(OutputError, match="it is a folder"):
        copy_of(partitioned, changes())
    with pytest.raises(OutputError, match="outside that folder"):
        write_copy(read_table(partitioned), changes(), partitioned / "copy.csv")


def test_parts_are_in_order_and_may_gain_columns(tmp_path):
    pl.DataFrame({"a": [2], "b": [1]}).write_parquet(tmp_path / "part-2.parquet")
    pl.DataFrame({"a": [10.5], "b": [1], "c": ["x"]}).write_parquet(tmp_path / "part-10.parquet")
    assert read_table(tmp_path).cells.rows() == [("2", "1", ""), ("10.5", "1", "x")]


def test_folders_that_are_not_one_table(tmp_path):
    pl.DataFrame({"id": [1], "total": [2]}).write_parquet(tmp_path / "orders.parquet")
    pl.DataFrame({"id": [1], "name": ["x"]}).write_parquet(tmp_path / "people.parquet")
    with pytest.raises(TableError, match="not one table"):
        read_table(tmp_path)
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(TableError, match="Delta Lake"):
        read_table(tmp_path)
