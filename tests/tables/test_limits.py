import gzip
import random
import subprocess
import sys
import zipfile

import polars as pl
import pytest
import xlsxwriter

from cellsift.errors import TableError
from cellsift.tables import limits
from cellsift.tables.reading import read_table

CAPPED = """
import os, resource, sys
os.environ["POLARS_MAX_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from cellsift.errors import TableError
from cellsift.tables.reading import read_table
for path in sys.argv[1:]:
    try:
        print(path, "was read:", read_table(path).cells.shape)
    except TableError as error:
        print(error)
"""


def test_wide_tables_and_long_cells_are_read(saved):
    names = ",".join(f"c{place}" for place in range(2_500))
    assert read_table(saved(f"{names}\n{names}\n")).cells.shape == (1, 2_500)
    cell = "ab,\n" * 500_000
    assert read_table(saved(f'a,b\n1,"{cell}"\n2,x\n')).cells["b"].to_list() == [cell, "x"]


def test_too_long_a_cell(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELL_BYTES", 300_000)
    cell = "x" * 300_001
    sources = {
        "row 202": saved("a,b\n" + "1,2\n" * 200 + f"3,{cell}\n"),
        "row 1": saved(f'{{"a": "{cell}"}}', "t.jsonl"),
        "row 2": pl.DataFrame({"a": ["x", cell]}),
    }
    for where, source in sources.items():
        with pytest.raises(TableError, match=f"{where}: a cell holds 300,001 bytes"):
            read_table(source)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (random.Random(0).randbytes(5000), "binary file"),
        (bytes(5000), "binary"),
        ("a,b\n1,2\n".encode("utf-16-le"), "--encoding utf-16"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table></table></html>", "web page"),
        (gzip.compress(b"a,b\n1,2\n")[:-6], "unfinished gzip"),
        (gzip.compress(gzip.compress(b"a,b\n")), "archive"),
    ],
    ids=range(7),
)
def test_what_is_no_table_is_refused(saved, data, cause):
    with pytest.raises(TableError, match=cause):
        read_table(saved(data))


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
def test_bombs_are_refused_under_a_cap(saved, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a")
        sheet.write("XFD1048576", "b")
    with zipfile.ZipFile(
        tmp_path / "liar.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as liar:
        liar.writestr("xl/workbook.xml", bytes(120_000_000))
        liar.infolist()[0].file_size = 10
    with zipfile.ZipFile(tmp_path / "repeats.ods", "w") as repeats:
        repeats.writestr(
            "content.xml",
            '<table:table><table:table-row table:number-rows-repeated="1000000"><table:table-cell '
            'office:value-type="float" office:value="1" table:number-columns-repeated="90"/>',
        )
    long_text = pl.lit("x" * 1_000_000, dtype=pl.Categorical)
    pl.select(a=long_text, b=pl.int_range(20_000)).write_parquet(tmp_path / "long.parquet")
    pl.select(a=pl.repeat(None, 40_000_000, dtype=pl.Boolean)).write_parquet(
        tmp_path / "null.parquet"
    )
    header = ",".join(f"c{place}" for place in range(10_000))
    keys = "".join(f'{{"k{row % 10_000}": 1}}\n' for row in range(20_000))
    causes = {
        saved(gzip.compress(b"1,2\n" * 2_500_000) * 500, "5GB.csv.gz"): "unpacks to more than",
        tmp_path / "liar.xlsx": "unpacks to more than",
        tmp_path / "stray.xlsx": "the limit",
        tmp_path / "repeats.ods": "1,000,000 rows by 90 columns",
        saved("a," * 5_000_000, "wide.csv"): "more than 16,384 columns",
        saved(header + "\n" + "1\n" * 500_000, "sparse.csv"): "nearly all empty",
        saved(keys, "sparse.jsonl"): "nearly all empty",
        saved("a,b\n" + "1,2\n" * 200 + '"' * 16_000_001, "quotes.csv"): "never closed",
        tmp_path / "long.parquet": "unpacks to more than",
        tmp_path / "null.parquet": "nearly all empty",
        "/dev/zero": "binary",
    }
    done = subprocess.run([sys.executable, "-c", CAPPED, *causes], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for message, cause in zip(done.stdout.splitlines(), causes.values(), strict=True):
        assert cause in message
