"""Read a table or a query from SQLite or PostgreSQL, with no right to write."""

import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from cellsift.errors import TableError, UsageError
from cellsift.support.extras import require
from cellsift.support.urls import Url
from cellsift.tables import limits
from cellsift.tables.frame_reading import table_of
from cellsift.tables.table import Table
from cellsift.tables.text import text_series, value_text

_BATCH_ROWS = 50_000
_SQLITE_READS = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
_SQLITE_TABLES = """
    SELECT name FROM sqlite_master
    WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY name
"""
_POSTGRES_TABLES = """
    SELECT n.nspname::text, c.relname::text, pg_table_is_visible(c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND n.nspname NOT IN ('pg_catalog', 'information_schema')
    ORDER BY 1, 2
"""


def read_database(url: Url, table: str | None, query: str | None) -> Table:
    if url.file is not None:
        return read_sqlite(url.file, table, query)
    if url.scheme in ("postgres", "postgresql"):
        return _read_postgres(url, table, query)
    raise TableError(
        f"Cannot read {url.shown}: only sqlite:// and postgresql:// URLs are read. "
        "Download or export the table, and give the file's path."
    )


def read_sqlite(path: Path, table: str | None, query: str | None) -> Table:
    """Python's own driver is used, because ADBC's refuses a column that mixes types."""
    if not path.is_file():
        raise TableError(
            f"There is no SQLite database at {path}. Write sqlite:///relative/path.db "
            "or sqlite:////absolute/path.db."
        )
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            database.text_factory = lambda text: text.decode(errors="backslashreplace")
            tables = {name: _quoted(name) for (name,) in database.execute(_SQLITE_TABLES)}
            statement, note = _statement(path.name, tables, table, query)
            if query is not None:
                # A read-only connection could still make files with ATTACH or VACUUM INTO.
                database.set_authorizer(_allow_reading)
            cursor = database.execute(statement)
            headers = [column[0] for column in cursor.description or ()]
            columns = [text_series([]) for _ in headers]
            while rows := cursor.fetchmany(_BATCH_ROWS):
                limits.check_shape(path.name, len(columns[0]) + len(rows), len(columns))
                for column, values in zip(columns, zip(*rows, strict=True), strict=True):
                    column.append(text_series([value_text(value) for value in values]))
    except (sqlite3.Error, ValueError) as error:
        raise _failure(path.name, str(error), query) from None
    return replace(table_of(headers, columns, path.name), notes=(note,))


def _allow_reading(action: int, subject: str | None, *_: Any) -> int:
    # Table-valued functions such as json_each register themselves in the schema, in memory.
    registering = action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master"
    return sqlite3.SQLITE_OK if action in _SQLITE_READS or registering else sqlite3.SQLITE_DENY


def _read_postgres(url: Url, table: str | None, query: str | None) -> Table:
    arrow = require("pyarrow", "sql", "Reading PostgreSQL")
    driver = require("adbc_driver_postgresql.dbapi", "sql", "Reading PostgreSQL")
    try:
        connection = driver.connect(_postgres_address(url))
    except driver.Error as error:
        raise TableError(
            f"Cannot connect to {url.shown}: {_brief(url.scrub(str(error)))}. "
            "Check the host, port, database, user and password."
        ) from None
    try:
        with connection, connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION READ ONLY")
            cursor.execute("SET LOCAL DateStyle = ISO")
            cursor.execute(_POSTGRES_TABLES)
            tables = {
                name: f"{_quoted(schema)}.{_quoted(relation)}"
                for schema, relation, visible in cursor.fetchall()
                for name in [relation] * visible + [f"{schema}.{relation}"]
            }
            statement, note = _statement(url.shown, tables, table, query)
            headers, columns = _fetch_as_text(cursor, statement, url.shown)
    except (driver.Error, arrow.ArrowException, OSError) as error:
        raise _failure(url.shown, url.scrub(str(error)), query) from None
    return replace(table_of(headers, columns, url.shown), notes=(note,))


def _postgres_address(url: Url) -> str:
    password = "" if url.password is None else ":" + quote(unquote(url.password), safe="")
    user = f"{url.user}{password}@" if url.user or password else ""
    # A later setting wins, so the user's own timeout replaces this one.
    options = "&".join(filter(None, ["connect_timeout=15", url.options]))
    return f"postgresql://{user}{url.location}?{options}"


def _fetch_as_text(cursor: Any, statement: str, name: str) -> tuple[list[str], list[pl.Series]]:
    """The server writes the text, since the driver has only bytes for UUIDs, ranges and such."""
    source = f"(\n{statement}\n) AS source"
    cursor.execute(f"SELECT * FROM {source} LIMIT 0")
    headers = cursor.fetch_arrow_table().schema.names
    aliases = [f"c{place}" for place in range(len(headers))]
    texts = ", ".join(f"{alias}::text" for alias in aliases)
    cursor.execute(f"SELECT {texts} FROM {source} ({', '.join(aliases)})")
    frame = pl.DataFrame(schema=dict.fromkeys(aliases, pl.String))
    for batch in cursor.fetch_record_batch():
        frame.vstack(pl.DataFrame(batch), in_place=True)
        limits.check_shape(name, *frame.shape)
    return headers, frame.get_columns()


def _statement(
    name: str, tables: dict[str, str], table: str | None, query: str | None
) -> tuple[str, str]:
    """The SQL to run, and a note on it. `tables` maps what users call a table to its SQL."""
    if query is not None:
        if table is not None:
            raise UsageError("Give either --table or --query, not both.")
        return query.strip().rstrip("; \t\r\n"), "the rows of a query"
    if table is None and len(set(tables.values())) == 1:
        table = next(iter(tables))
    matches = [known for known in tables if known.casefold() == str(table).casefold()]
    if table not in tables and table is not None and len(matches) == 1:
        table = matches[0]
    if table is None or table not in tables:
        problem = "needs a table to be named" if table is None else f"has no table {table!r}"
        shortest = {sql: known for known, sql in reversed(tables.items())}
        raise TableError(
            f"{name} {problem}. Pass --query, or --table with one of its tables: "
            f"{_listed(sorted(shortest.values()))}."
        )
    return f"SELECT * FROM {tables[table]}", f"table {table!r}"


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:20]) + (", ..." if len(names) > 20 else "") or "(it has none)"


def _brief(message: str) -> str:
    """The server's own words, without the driver's prefixes and the echo of the statement."""
    first_line = message.strip().partition("\n")[0]
    return re.sub(r"^.*?(ERROR|FATAL|Failed to connect):\s*", "", first_line).rstrip(".")


def _failure(name: str, message: str, query: str | None) -> TableError:
    mend = (
        "Check that the database is intact and that you may read it."
        if query is None
        else "The query must be one SELECT that changes nothing."
    )
    return TableError(f"Cannot read {name}: {_brief(message)}. {mend}")
