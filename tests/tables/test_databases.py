import io
import json
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
import zipfile
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import polars as pl
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cellsift.cli import main
from cellsift.errors import CellsiftError, OutputError, TableError
from cellsift.support.urls import Url
from cellsift.tables.databases.sqlite import file_uri
from cellsift.tables.reading import read_table, source_name
from cellsift.tables.text import value_text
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
CREATE TABLE sales.times (z timestamptz, t timestamp, d timestamp, c time,
    f float8, a int[], y bytea);
INSERT INTO sales.times VALUES
    ('2024-01-31 09:00:00.5+05:30', '2024-01-31 09:00', '2024-01-31', '09:00:00.25', 0.00001,
     '{1,2}', '\\xff00'),
    (NULL, '2024-02-01', NULL, NULL, 'NaN', NULL, NULL);
CREATE FUNCTION wipe() RETURNS integer AS 'DELETE FROM plain RETURNING 1' LANGUAGE sql;
"""
ACCENTS = r"""CREATE TABLE U&"caf\00e9" AS SELECT U&'Z\00fcrich' AS U&"l\00e0" """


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
        options = f"-k '' -h 127.0.0.1 -p {port}"
        run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
        try:
            address = f"host=127.0.0.1 port={port} user=ann dbname=postgres password={PASSWORD}"
            run("psql", address, "-c", SCHEMA + POSTGRES_SCHEMA)
            for encoding in "LATIN1", "WIN1252":
                name = encoding.lower()
                run(
                    "psql",
                    address,
                    "-c",
                    f"CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0",
                )
                run("psql", f"{address} dbname={name}", "-c", ACCENTS)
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


def test_numbers_stay_numbers_in_a_copy(url, tmp_path, changes):
    table = read_table(url, table=ODD_NAME)
    for name in "out.parquet", "out.jsonl":
        write_copy(table, changes((1, "qty", "4")), tmp_path / name)
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [("007", 12, 1.5), ("", 4, 3.0)]
    first = (tmp_path / "out.jsonl").read_text().splitlines()[0]
    assert json.loads(first) == {"id": "007", "qty": 12, "price": 1.5}


@pytest.mark.parametrize(
    ("creation", "query"),
    [
        ("fts5(a); INSERT INTO v VALUES ('7')", "SELECT a FROM v WHERE v MATCH '7'"),
        ("rtree(a, low, high); INSERT INTO v VALUES (7, 0, 1)", "SELECT a FROM v WHERE low < 1"),
    ],
)
def test_sqlite_virtual_tables(creation, query, tmp_path):
    with closing(sqlite3.connect(tmp_path / "v.db")) as database:
        database.executescript(f"CREATE VIRTUAL TABLE v USING {creation}")
    assert read_table(tmp_path / "v.db", query=query).cells.rows() == [("7",)]
    assert read_table(tmp_path / "v.db", table="v").cells["a"].to_list() == ["7"]


def test_sqlite_in_wal_mode_is_read_whole_and_left_as_it_was(tmp_path):
    with closing(sqlite3.connect(tmp_path / "w.db")) as database:
        database.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA}")
        assert read_table(tmp_path / "w.db", table="plain").cells.height == 2
    assert read_table(tmp_path / "w.db", table="plain").cells.height == 2
    assert [path.name for path in tmp_path.iterdir()] == ["w.db"]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\server\share\a b.db"), "file:////server/share/a%20b.db"),
        (PureWindowsPath(r"C:\data\a.db"), "file:///C:/data/a.db"),
        (PurePosixPath("/data/50%?#.db"), "file:///data/50%25%3F%23.db"),
    ],
)
def test_sqlite_paths_have_no_host(path, uri):
    assert file_uri(path) == uri


SQLITE_VALUES = [
    st.integers(-(2**63), 2**63 - 1),
    st.floats(allow_nan=False),
    st.text() | st.sampled_from(["null", "\\x", "a\0b", '","', ",", ""]),
    st.binary(max_size=2),
]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_sqlite_values_keep_their_text_however_they_are_fetched(data, tmp_path_factory):
    """The last row comes after the batch that shows what a column holds."""
    usual = [data.draw(st.none() | each) for each in SQLITE_VALUES]
    last = [data.draw(st.one_of(st.none(), each, *SQLITE_VALUES)) for each in SQLITE_VALUES]
    rows, path = [usual] * 150 + [last], tmp_path_factory.mktemp("sqlite") / "t.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE t (a, b, c, d)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?, ?)", rows)
    expected = [tuple(map(value_text, row)) for row in rows]
    assert read_table(path).cells.rows() == expected
    assert read_table(path, query="SELECT * FROM t").cells.rows() == expected


def test_sqlite_tables_of_every_build(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database:
        database.executescript("""
            CREATE TABLE keyed (a PRIMARY KEY) WITHOUT ROWID; INSERT INTO keyed VALUES (1);
            CREATE VIEW seen AS SELECT * FROM keyed;
            CREATE TABLE shadowed (_rowid_); INSERT INTO shadowed VALUES ('1');
            CREATE TABLE empty (a);
            CREATE TABLE latin (a); INSERT INTO latin VALUES (CAST(x'e9' AS TEXT));
        """)
    wanted = {"keyed": ["1"], "seen": ["1"], "shadowed": ["1"], "empty": [], "latin": ["\\xe9"]}
    for name, cells in wanted.items():
        assert read_table(tmp_path / "t.db", table=name).cells.to_series().to_list() == cells


@pytest.mark.sql
@pytest.mark.parametrize("name", ["latin1", "win1252"])
def test_postgres_in_another_encoding(postgres, name):
    table = read_table(postgres.replace("/postgres?", f"/{name}?"), table="café")
    assert table.cells.to_dicts() == [{"là": "Zürich"}]


@pytest.mark.sql
def test_postgres_reads_as_its_export_does(postgres, tmp_path, changes, monkeypatch):
    from adbc_driver_postgresql import dbapi

    monkeypatch.setenv("PGTZ", "America/Denver")
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    with dbapi.connect(postgres.replace(f":{PASSWORD}", "")) as link, link.cursor() as cursor:
        cursor.execute("SELECT * FROM sales.times")
        pq.write_table(cursor.fetch_arrow_table(), tmp_path / "export.parquet")
    table = read_table(postgres, table="sales.times")
    assert table.cells["z"][0] == "2024-01-31 03:30:00.500+00:00"
    assert table.cells.rows() == read_table(tmp_path / "export.parquet").cells.rows()
    write_copy(table, changes(), tmp_path / "copy.parquet")
    copy, export = (pl.read_parquet(tmp_path / f"{each}.parquet") for each in ("copy", "export"))
    assert copy.dtypes[:5] == export.dtypes[:5]


@pytest.mark.sql
def test_postgres_values_that_a_cast_would_respell(postgres):
    query = "SELECT '10.0.0.1'::inet, '10.0.0.1/8'::inet, 'infinity'::timestamptz, '24:00'::time"
    row = read_table(postgres, query=query).cells.row(0)
    assert row == ("10.0.0.1", "10.0.0.1/8", "infinity", "24:00:00")


@pytest.mark.parametrize("login", ["", "ann@", "ann:pw@"])
@pytest.mark.parametrize("hosts", ["a:5432,b:5433/shop", "a,b:5433", "[::1]:5432,b/shop"])
def test_several_hosts_and_an_at_sign_in_an_option(login, hosts):
    url = Url.parse(f"postgresql://{login}{hosts}?application_name=me@work")
    assert (url.location, url.options) == (hosts, "application_name=me@work")
    assert url.shown == f"postgresql://{login.replace(':pw', '')}{hosts}"


@pytest.mark.sql
def test_postgres_on_several_hosts(postgres, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    host = Url.parse(postgres).location.partition("/")[0]
    url = f"postgresql://{host},{host}?dbname=postgres&user=ann&application_name=me@work"
    query = "SELECT current_setting('application_name')"
    assert read_table(url, query=query).cells.item() == "me@work"
