"""Any table that is written and read back keeps every cell."""

import csv
import io
import json
import re
from unittest.mock import patch

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.errors import TableError
from cellsift.tables import csv_reading
from cellsift.tables.csv_blocks import regular_run
from cellsift.tables.reading import read_table
from cellsift.tables.writing import changed_cells, write_cells, write_copy

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
PIECES = [*"ab1 ,;|\t\"'\n\r\\#=<&é漢\x01", "\r\n", '""', "007", "NA", "1.50", "_x0041_", "\ufeff"]
texts = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=3)


@st.composite
def tables(draw):
    """Every row holds some text, since empty rows are skipped."""
    names = ["id", "name", "city", "note"][: draw(st.integers(2, 4))]
    row = st.tuples(*[texts] * len(names)).filter(lambda cells: "".join(cells).strip())
    rows = draw(st.lists(row, min_size=1, max_size=8))
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")


def as_csv(cells, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([cells.columns, *cells.rows()])
    return text.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round_trips")


@seeded
@given(tables(), st.sampled_from(",;\t|"), st.booleans(), st.sampled_from([32, 64, 1 << 18]))
def test_what_the_csv_module_writes(cells, separator, quote_all, block):
    quoting = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    text = as_csv(cells, delimiter=separator, quoting=quoting)
    with patch.multiple(csv_reading, BLOCK_BYTES=block, BATCH_BYTES=3 * block):
        table = read_table(io.StringIO(text))
    assert table.cells.to_dicts() == cells.to_dicts()
    assert table.source_rows.tolist() == list(range(2, cells.height + 2))


@pytest.mark.parametrize(
    "opening",
    ["a\n1\n", "a,b\n1,2\n", "a, b\n1, 2\n", "a,b\n1,2,\n", "a,b,c\n1,2,3\n"],
    ids=["one column", "two", "spaced", "trailing", "three"],
)
@seeded
@given(st.lists(st.sampled_from([*'a,,"\n\r ', '"x"', ", ", "1,2\n", "\r\n"]), max_size=14))
def test_the_quick_check_agrees_with_the_grammar(opening, pieces):
    text = opening + opening.partition("\n")[2] * 12 + "".join(pieces) + "\n"

    def outcome():
        try:
            table = read_table(io.StringIO(text))
        except TableError as error:
            return str(error)
        return table.cells.rows(), table.source_rows.tolist(), table.odd_rows

    no_rows = regular_run(b"", read_table(io.StringIO(opening)).origin.layout)
    with patch.object(csv_reading, "regular_run", return_value=no_rows):
        expected = outcome()
    assert outcome() == expected


@pytest.mark.parametrize("name", ["t.csv", "t.tsv.gz", "t.jsonl", "t.json", "t.parquet", "t.xlsx"])
@settings(seeded, max_examples=30)
@given(cells=tables())
def test_what_we_write(folder, name, cells):
    write_cells(cells, folder / name)
    assert read_table(folder / name).cells.to_dicts() == cells.to_dicts()


@settings(seeded, max_examples=30)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from(["name", "qty", "err"]), texts)))
def test_what_we_put_in_an_ods_copy(folder, files, changes, wanted):
    table = read_table(files / "orders.ods")
    wanted = changes(
        *[(*cell, re.sub("[^\\S \t\n]|[\0-\b\x0e-\x1f]", "", new)) for *cell, new in wanted]
    )
    made = write_copy(table, wanted, folder / "copy.ods")
    assert read_table(folder / "copy.ods").cells.equals(changed_cells(table, made))


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".xlsx"])
@settings(seeded, max_examples=30)
@given(cells=tables(), data=st.data())
def test_a_copy_differs_in_the_changed_cells_alone(folder, changes, suffix, cells, data):
    source, copy = folder / f"source{suffix}", folder / f"copy{suffix}"
    cells = cells.with_columns(id=pl.lit("kept"))
    if suffix == ".jsonl":
        source.write_text("\n".join(map(json.dumps, cells.to_dicts())))
    else:
        write_cells(cells, source)
    change = st.tuples(st.integers(0, cells.height - 1), st.sampled_from(cells.columns[1:]), texts)
    wanted = changes(*data.draw(st.lists(change, max_size=5)))
    table = read_table(source)
    write_copy(table, wanted, copy)
    expected = cells.to_dicts()
    for row, column, new in wanted.rows():
        expected[row][column] = new
    assert read_table(copy).cells.to_dicts() == expected
    assert changed_cells(table, wanted).to_dicts() == expected
    assert table.cells.equals(cells)
