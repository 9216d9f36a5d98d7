import io
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from cellsift.cli import main
from cellsift.errors import CellsiftError, OutputError, TableError
from cellsift.tables.reading import read_table, source_name
from cellsift.tables.writing import write_copy

ODD_NAME = 'my "orders"; DROP TABLE plain'
PASSWORD = "s3cr@t/#?x"
SCHEMA = """
CREATE TABLE plain (a integer);
INSERT INTO plain VALUES (1), (2);
CREATE TABLE "my ""orders""; DROP TABLE plain" (id text, qty integer, price real);
INSERT INTO "my ""orders""; DROP TABLE plain" VALUES ('007', 12, 1.5), ('', NULL, 3);
"""
POSTGRES_SCHEMA = """
CREATE SCHEMA sales;
CREATE TABLE sales.typed (u uuid, n numeric(5, 2), d date, b boolean, j jsonb, i inet);
INSERT INTO sales.typed VALUES
    ('a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 1.5, '2024-01-31', true, '{"a": 1}', NULL);
CREATE FUNCTION wipe() RETURNS integer AS 'DELETE FROM plain RETURNING 1' LANGUAGE sql;
"""


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my shop.db")) as database:
        database.executescript(SCHEMA)
    return f"sqlite:///{tmp_path}/my shop.db"


@pytest.fixture(scope="module")
def postgres():
    """A real server on a free loopback port. It refuses to run as root."""
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    if not found[0]:
        pytest.fail("These tests need PostgreSQL (Debian's package postgresql).")
    programs, user = Path(found[0]).parent, "postgres" if os.geteuid() == 0 else None

    def run(program, *arguments):
        command = [programs / program, *arguments]
        subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(PASSWORD)
        Path(folder, "password").chmod(0o644)
        login = ["-U", "ann", "--pwfile=password", "-A", "scram-sha-256"]
        run("initdb", "-D", "data", "--no-sync", "-E", "UTF8", "--no-locale", *login)
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        settings = f"-k '' -h 127.0.0.1 -p {port}"
        run("pg_ctl", "-D", "data", "-l", "log", "-o", settings, "-w", "start")
        try:
            address = f"host=127.0.0.1 port={port} user=ann dbname=postgres password={PASSWORD}"
            run("psql", address, "-c", SCHEMA + POSTGRES_SCHEMA)
            yield f"postgresql://ann:{PASSWORD}@127.0.0.1:{port}/postgres?sslmode=disable"
        finally:
            run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.sql)])
def url(request):
    return request.getfixturevalue(request.param)


def test_a_table_by_its_name(url):
    table = read_table(url, table=ODD_NAME)
    assert table.cells.rows() == [("007", "12", "1.5"), ("", "", "3")]
    assert table.source_rows.tolist() == [1, 2]
    assert PASSWORD not in repr(table)


def test_a_query(url):
    table = read_table(url, query="SELECT a, a, '5%?' AS b FROM plain ORDER BY 1 DESC; ")
    assert table.cells.to_dict(as_series=False) == {
        "a": ["2", "1"],
        "a_2": ["2", "1"],
        "b": ["5%?"] * 2,
    }
    assert read_table(url, query="SELECT a FROM plain WHERE a > 5 -- none").cells.shape == (0, 1)


@pytest.mark.parametrize("table", [None, "absent", "plain; DELETE FROM plain"])
def test_the_tables_are_listed_when_none_matches(url, table):
    with pytest.raises(TableError, match=r"one of its tables: .*plain"):
        read_table(url, table=table)


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM plain",
        "SELECT 1; DELETE FROM plain",
        "SELECT 1) AS a; COMMIT; DELETE FROM plain; COMMIT; SELECT * FROM (SELECT 1",
        "WITH gone AS (DELETE FROM plain RETURNING a) SELECT * FROM gone",
        "SELECT wipe()",
        "VACUUM INTO 'copy.db'",
        "ATTACH 'other.db' AS other",
    ],
)
def test_a_query_cannot_write(url, query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.iterdir())
    with pytest.raises(TableError, match="one SELECT"):
        read_table(url, query=query)
    assert read_table(url, table="PLAIN").cells.height == 2
    assert set(tmp_path.iterdir()) == before


def test_sqlite_columns_may_mix_types(sqlite, tmp_path):
    query = "SELECT 1 AS v UNION ALL SELECT 'n/a' UNION ALL SELECT 2.5 UNION ALL SELECT x'ff'"
    for source in [sqlite, tmp_path / "my shop.db"]:
        assert read_table(source, query=query).cells["v"].to_list() == ["1", "n/a", "2.5", "\\xff"]


def test_sqlite_files_are_neither_made_nor_replaced(sqlite, tmp_path, changes):
    with pytest.raises(TableError, match="no SQLite database"):
        read_table(f"sqlite:///{tmp_path}/absent.db")
    assert not (tmp_path / "absent.db").exists()
    (tmp_path / "link.csv").symlink_to(tmp_path / "my shop.db")
    with pytest.raises(OutputError, match="input"):
        write_copy(read_table(sqlite, table="plain"), changes(), tmp_path / "link.csv")


@pytest.mark.sql
def test_postgres_writes_its_own_types_as_text(postgres):
    row = read_table(postgres, table="sales.typed").cells.row(0)
    uuid = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"
    assert row == (uuid, "1.50", "2024-01-31", "true", '{"a": 1}', "")


@pytest.mark.sql
def test_the_password_may_be_in_the_environment(postgres, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert read_table(postgres.replace(f":{PASSWORD}", ""), table="plain").cells.height == 2


@pytest.mark.sql
def test_a_failed_login_does_not_show_the_password(postgres):
    secret = "hunter2"
    wrong = [
        postgres.replace(PASSWORD, secret),
        postgres.replace(PASSWORD, f"{secret}%zz"),
        postgres.replace(f":{PASSWORD}", "") + f"&password={secret}%zz",
        postgres.replace(PASSWORD, secret) + "&no such option",
    ]
    for address in wrong:
        with pytest.raises(TableError, match="Cannot connect") as caught:
            read_table(address, table="plain")
        assert secret not in "".join(traceback.format_exception(caught.value))


@pytest.mark.sql
def test_no_output_of_the_commands_holds_the_password(postgres, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("\nq\n"))
    source = [postgres, "--table", "plain", "--labels-file", "plain.labels.jsonl"]
    assert main(["label", *source, "--terminal"]) == 0
    assert main(["scan", *source, "-o", "r.html", "-o", "r.json", "-o", "r.xlsx"]) == 0
    assert main(["fit", *source, "-o", "plain.cellsift"]) == 0
    assert main(["fix", *source, "-o", "fixed.csv"]) == 0
    written = ["".join(capsys.readouterr()).encode()]
    for path in tmp_path.iterdir():
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                written += map(archive.read, archive.namelist())
        written.append(path.read_bytes())
    assert b"postgresql://ann@127.0.0.1" in written[0]
    assert (tmp_path / "plain.labels.jsonl").exists()
    assert not any(PASSWORD[:4].encode() in text for text in written)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://ann:hunter2@db:5432/shop",
        "postgresql+psycopg2://ann:a@hunter2/#?@db/shop?sslmode=require",
        "postgresql://ann:hunter2?a=b@db/shop",
        "postgres://db/shop?user=ann&password=a@hunter2",
        "postgresql://ann:hunter2/shop",
        "postgresql:/ann:hunter2@db/shop",
        "host=db password=hunter2",
    ],
)
def test_names_hold_no_password(address):
    assert "hunter2" not in source_name(address)


def test_other_urls_are_refused():
    secret = "hunter2"
    with pytest.raises(CellsiftError, match="mysql://ann@db/shop: only sqlite") as caught:
        read_table(f"mysql://ann:{secret}@db/shop")
    assert secret not in str(caught.value)
