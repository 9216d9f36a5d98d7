import zipfile

import polars as pl
import pytest

from cellsift.errors import OutputError, TableError
from cellsift.tables.reading import is_table_file, read_table
from cellsift.tables.writing import write_copy

CSV = "id;city\r\n007;Rome\r\n008;Olso\r\n"


@pytest.fixture
def zipped(tmp_path):
    def save(members, name="table.zip"):
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for member, data in members.items():
                archive.writestr(member, data)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "members",
    [
        {"t.csv": CSV},
        {"export": CSV},
        {"d/": "", "d/t.csv": CSV, "__MACOSX/d/._t.csv": "x", "d/.DS_Store": "x"},
        {"README.txt": "About", "t.csv": CSV, "datapackage.json": "{}", "codebook.pdf": "%PDF-"},
        {"t.jsonl": '{"id": "007", "city": "Rome"}\n{"id": "008", "city": "Olso"}\n'},
    ],
    ids=range(5),
)
def test_the_one_table_in_a_zip_is_read(zipped, members):
    assert read_table(zipped(members)).cells.rows() == [("007", "Rome"), ("008", "Olso")]


def test_a_zip_may_hold_a_workbook_or_parquet(zipped, workbook, tmp_path, changes):
    pl.DataFrame({"a": [1], "b": [2]}).write_parquet(tmp_path / "t.parquet")
    for inner in workbook(Data=[["a", "b"], [1, 2]]), tmp_path / "t.parquet":
        table = read_table(zipped({inner.name: inner.read_bytes()}))
        write_copy(table, changes((0, "b", "3")), tmp_path / "out.zip")
        assert read_table(tmp_path / "out.zip").cells.rows() == [("1", "3")]


def test_a_copy_may_be_zipped_or_plain(zipped, saved, tmp_path, changes):
    table = read_table(zipped({"d/t.csv": CSV, "README.txt": "About"}))
    for name in "out.zip", "out.csv":
        write_copy(table, changes((1, "city", "Oslo")), tmp_path / name)
    with zipfile.ZipFile(tmp_path / "out.zip") as copy:
        assert copy.read("README.txt") == b"About"
        assert copy.read("d/t.csv") == (tmp_path / "out.csv").read_bytes()
        assert copy.read("d/t.csv").decode() == CSV.replace("Olso", "Oslo")
    with pytest.raises(OutputError, match="not a table's"):
        write_copy(read_table(saved(CSV)), changes(), tmp_path / "out.zip")


def test_zips_that_are_not_one_table(zipped, saved):
    with pytest.raises(TableError, match=r"2 files \(a.csv and b.csv\)"):
        read_table(zipped({"a.csv": CSV, "b.csv": CSV}))
    data = zipped({"t.csv": CSV}).read_bytes()
    with pytest.raises(TableError, match="damaged zip"):
        read_table(saved(data[:-30], "cut.zip"))
    flags = data.index(b"PK\x01\x02") + 8
    with pytest.raises(TableError, match="password"):
        read_table(saved(data[:flags] + b"\x01" + data[flags + 1 :], "locked.zip"))


def test_a_folder_scan_takes_zips_that_are_named_as_tables():
    assert is_table_file("orders.csv.zip")
    assert not is_table_file("photos.zip")
