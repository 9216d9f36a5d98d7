"""No output replaces an input, or is open to more readers than one."""

import os
import sqlite3
import stat
from contextlib import closing

import pytest

from cellsift import Detector
from cellsift.cli import main
from cellsift.errors import OutputError, TableError
from cellsift.support.overwriting import output_path
from cellsift.support.passwords import hide_passwords
from cellsift.tables.reading import read_table
from cellsift.tables.writing import write_copy

has_modes = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")


def write(path, inputs):
    with output_path(path, inputs) as draft:
        draft.write_text("new")
        return mode_of(draft)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("source", ["s b.db", "sqlite:///s b.db", "sqlite:///s%20b.db?mode=ro"])
def test_a_database_is_guarded_however_it_is_named(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect("s b.db")) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE t (a); INSERT INTO t VALUES (1)"
        )
        table = read_table(source)
        monkeypatch.chdir(tmp_path.parent)
        for name in "s b.db", "s b.db-wal":
            with pytest.raises(OutputError, match="it is an input"):
                write(tmp_path / name, table.inputs)


def test_the_file_behind_an_open_file_is_guarded(saved, changes):
    path = saved("a,b\n1,2\n")
    with path.open() as file:
        table = read_table(file)
    with pytest.raises(OutputError, match="it is an input"):
        write_copy(table, changes(), path)


def test_other_inputs_are_guarded(saved, changes):
    table, other = read_table(saved("a,b\n1,2\n")), saved("a,b\n3,4\n", "other.csv")
    with pytest.raises(OutputError, match="it is an input"):
        write_copy(table, changes(), other, inputs=[other])


def test_labels_are_guarded_by_name_and_by_content(saved, changes, tmp_path):
    table = read_table(saved("a,b\n1,2\n"))
    labels = saved('{"cellsift": "labels", "format": 1}\n', "mine.jsonl")
    for path in labels, tmp_path / "table.csv.labels.jsonl":
        with pytest.raises(OutputError, match="labels"):
            write_copy(table, changes(), path)


def test_nothing_is_written_into_a_folder_that_is_an_input(tmp_path):
    (inner := tmp_path / "data" / "year=1").mkdir(parents=True)
    with pytest.raises(OutputError, match="outside that folder"):
        write(inner / "new.parquet", [tmp_path / "data"])
    write(tmp_path / "new.parquet", [tmp_path / "data"])


@has_modes
@pytest.mark.parametrize(
    ("given", "expected"), [(0o600, 0o600), (0o400, 0o600), (0o640, 0o640), (0o666, 0o644)]
)
def test_an_output_is_no_more_readable_than_its_input(
    given, expected, saved, tmp_path, usual_umask
):
    source, public = saved("a"), saved("a", "public.csv")
    source.chmod(given)
    for output in tmp_path / "new.csv", saved("old", "old.csv"):
        assert write(output, [public, source]) == mode_of(output) == expected


@has_modes
def test_a_private_output_stays_private(saved, usual_umask):
    (output := saved("old", "old.csv")).chmod(0o600)
    assert write(output, [saved("a")]) == mode_of(output) == 0o600


@pytest.mark.parametrize(
    "address",
    [
        "ann:hunter2@db/shop",
        "ann:hunter2@db",
        "ann:hunter2 x@y@db:5432/shop",
        "ann:/hunter2@db/shop",
        "//ann:hunter2@db/shop",
        "postgresql//ann:hunter2@db/shop",
        "postgresql:ann:hunter2@db/shop",
        "ann@server:hunter2@db/shop",
    ],
)
def test_a_url_without_its_scheme_shows_no_password(address):
    with pytest.raises(TableError, match="postgresql://") as caught:
        read_table(address)
    assert "hunter2" not in str(caught.value)


def test_a_password_is_hidden_within_a_line():
    assert hide_passwords("unknown: ann:hunter2@db/x") == "unknown: ann:***@db/x"


@pytest.mark.parametrize(
    "text",
    [
        "email: ann@example.com",
        r"C:\Users\ann@corp\t.csv",
        "C:/ann@corp/t.csv",
        "postgresql://ann@db/shop",
        "sent at 12:30 to ann@example.com",
    ],
)
def test_text_with_no_password_is_left_alone(text):
    assert hide_passwords(text) == text


@has_modes
def test_the_commands_keep_a_private_table_private(saved, tmp_path, usual_umask):
    (source := saved("a,b\n" + "1,x\n" * 20)).chmod(0o600)
    for command, output in ("fix", "out.csv"), ("fit", "m.cellsift"), ("scan", "report.html"):
        assert main([command, str(source), "-o", str(tmp_path / output)]) == 0
    modes = {path.name: mode_of(path) for path in tmp_path.iterdir() if path.name[0] != "."}
    assert len(modes) == 5 and set(modes.values()) == {0o600}


def test_no_call_replaces_what_a_detector_was_fitted_on(saved, tmp_path):
    with closing(sqlite3.connect(tmp_path / "s.db")) as database:
        database.executescript("CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 2)")
    with pytest.raises(OutputError, match="it is an input"):
        Detector().fit(f"sqlite:///{tmp_path}/s.db", table="t").save(tmp_path / "s.db")
    fitted, later = saved("a,b\n1,2\n"), saved("a,b\n3,4\n", "later.csv")
    result = Detector().fit(fitted).detect(later)
    for save in result.save, result.save_fixed:
        with pytest.raises(OutputError, match="it is an input"):
            save(fitted)
