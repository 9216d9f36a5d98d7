import gzip
import json
import subprocess
import sys

import polars as pl
import pytest

from cellsift.errors import OutputError, TableError, UsageError
from cellsift.tables import content
from cellsift.tables.reading import read_table
from cellsift.tables.writing import check_output, with_changes, write_cells, write_copy


@pytest.mark.parametrize(
    "name",
    [
        *["comma", "semi", "tab", "bom", "crlf", "mixed_eol", "blank", "title", "title_padded"],
        *["trailing_delim", "inch2", "qnl", "long_mid", "short_mid", "footer", "cp1252", "utf16"],
    ],
)
def test_only_the_changed_bytes_differ(files, tmp_path, changes, name):
    encoding = {"cp1252": "cp1252", "utf16": "utf-16-le"}.get(name, "utf-8")
    table = read_table(files / f"{name}.csv", encoding=encoding.removesuffix("-le"))
    write_copy(table, changes((1, "name", "Zoë")), tmp_path / "out.csv")
    expected = table.path.read_bytes().replace("Bob".encode(encoding), "Zoë".encode(encoding))
    assert (tmp_path / "out.csv").read_bytes() == expected


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ('"a","b"\n"1","2"\n', (0, "b", "3"), '"a","b"\n"1","3"\n'),
        ('a,b\n"1","x,y"\n', (0, "b", "z"), 'a,b\n"1",z\n'),
        ("a,b\n1,2", (0, "a", 'x,"y"'), 'a,b\n"x,""y""",2'),
        ("a, b\n1, 2\n", (0, "b", "3"), "a, b\n1, 3\n"),
        ("a,b,c\n1,2,3\n4\n", (1, "c", "6"), "a,b,c\n1,2,3\n4,,6\n"),
        ("a,b\n1,2\n3,4,5\n", (1, "b", "4"), "a,b\n1,2\n3,4\n"),
        ("a,b\n1,2\n3,4,5\n", (1, "a", "9"), "a,b\n1,2\n9,4,5\n"),
        ("a,b\n1,2,\n3,4,\n", (1, "b", "5"), "a,b\n1,2,\n3,5,\n"),
        ("a,b\n1,2,\n1,2,\n3,4,5,\n", (2, "b", "6"), "a,b\n1,2,\n1,2,\n3,6,\n"),
        (",a,b\n,1,2\n", (0, "a", "3"), ",a,b\n,3,2\n"),
        ("a\n1\n2\n", (0, "a", ""), 'a\n""\n2\n'),
    ],
)
def test_a_changed_row_keeps_its_habits(saved, tmp_path, changes, before, change, after):
    write_copy(read_table(saved(before)), changes(change), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == after


def test_a_short_row_is_lengthened_once(saved, tmp_path, changes):
    wanted = changes((1, "d", "8"), (1, "b", "6"), (1, "a", "0"))
    write_copy(read_table(saved("a,b,c,d\n1,2,3,4\n5\n")), wanted, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "a,b,c,d\n1,2,3,4\n0,6,,8\n"


def test_big_endian_text_stays_so(saved, tmp_path, changes):
    table = read_table(saved("\ufeffa,b\n1,2\n".encode("utf-16-be")), encoding="utf-16-be")
    write_copy(table, changes((0, "a", "é")), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == "\ufeffa,b\né,2\n".encode("utf-16-be")


def test_the_extension_picks_the_format(files, tmp_path, changes):
    table, wanted = read_table(files / "semi.csv"), changes((0, "city", "=Lyon"))
    for name in ["out.tsv", "out.csv.gz", "out.xlsx", "out.jsonl", "out.json", "out.parquet"]:
        write_copy(table, wanted, tmp_path / name)
        assert read_table(tmp_path / name).cells.equals(with_changes(table, wanted))
    assert (tmp_path / "out.tsv").read_text().startswith("id\tname\tcity\n000\tAnn\t=Lyon\n")
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()).startswith(b"id;name;city\n")
    assert len(json.loads((tmp_path / "out.json").read_text())) == 6


def test_a_reshaped_table_is_written_like_its_source(saved, tmp_path):
    table = read_table(saved("\ufeffa;b\r\n1;2\r\n"))
    write_cells(pl.DataFrame({"ab": ["1;2"], "c": [""]}), tmp_path / "out.csv", like=table)
    assert (tmp_path / "out.csv").read_bytes() == '\ufeffab;c\r\n"1;2";\r\n'.encode()


def test_the_input_is_never_overwritten(saved, tmp_path, changes):
    path = saved("a,b\n1,2\n")
    (tmp_path / "soft.csv").symlink_to(path)
    (tmp_path / "hard.csv").hardlink_to(path)
    for name in ["table.csv", "soft.csv", "hard.csv"]:
        with pytest.raises(OutputError, match="input"):
            write_copy(read_table(path), changes((0, "a", "9")), tmp_path / name)
    assert path.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize("name", ["out.html", "out", "out.xls", "out.xlsx.gz", "absent/out.csv"])
def test_a_bad_output_is_refused_before_the_work(files, tmp_path, name):
    with pytest.raises(OutputError, match="Cannot write"):
        check_output(read_table(files / "comma.csv"), tmp_path / name)


def test_a_failed_write_leaves_the_old_output(files, saved, tmp_path, changes):
    table, output = read_table(files / "cp1252.csv", encoding="cp1252"), saved("old")
    with pytest.raises(OutputError, match="cp1252, has no 'Ł'"):
        write_copy(table, changes((5, "city", "Łódź")), output)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(output, "old")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_one_message_and_no_file(files, tmp_path):
    script = """
import resource, sys
from cellsift.errors import OutputError
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_cells
cells = read_table(sys.argv[1]).cells
resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))
for name in ["a.csv", "a.csv.gz", "a.xlsx", "a.parquet", "a.jsonl"]:
    try:
        write_cells(cells, name)
    except OutputError:
        print("refused")
"""
    command = [sys.executable, "-B", "-c", script, files / "comma.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["refused"] * 5, "")
    assert not list(tmp_path.iterdir())


def test_a_large_file_that_changed_is_not_patched(saved, tmp_path, changes, monkeypatch):
    monkeypatch.setattr(content, "_MAPPED_FROM", 1)
    table = read_table(saved("a,b\n1,2\n"))
    write_copy(table, changes((0, "a", "9")), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "a,b\n9,2\n"
    saved("a,b\n0,0\n1,2\n")
    with pytest.raises(TableError, match="has changed"):
        write_copy(table, changes((0, "a", "9")), tmp_path / "out.csv")


@pytest.mark.parametrize("change", [(6, "id", "x"), (-1, "id", "x"), (0, "zip", "x")])
def test_a_change_outside_the_table(files, changes, change):
    with pytest.raises(UsageError, match="no cell"):
        with_changes(read_table(files / "comma.csv"), changes(change))
