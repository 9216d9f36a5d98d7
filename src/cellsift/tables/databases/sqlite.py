"""SQLite, through Python's own driver: ADBC's refuses a column that mixes types."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import polars as pl

from cellsift.errors import TableError
from cellsift.tables import limits
from cellsift.tables.databases.statements import DatabaseOrigin, failure, quoted, statement_for
from cellsift.tables.frame_reading import table_of
from cellsift.tables.table import Table
from cellsift.tables.text import column_text, text_series, value_text

_BATCH_CELLS = 750_000
_TABLES = """
    SELECT name FROM sqlite_master
    WHERE type IN ('table', 'view') AND substr(name, 1, 7) != 'sqlite_' ORDER BY name
"""
_ORDINARY = "SELECT 1 FROM sqlite_master WHERE name = ? AND type = 'table' AND rootpage > 0"
_WAL_VERSIONS = b"\2\2"
"""Bytes 18 and 19 of a database in WAL mode."""
_KINDS = {str: pl.String, int: pl.Int64, float: pl.Float64}
_WHOLE_NUMBERS = r'^(?:(?:-?[0-9]+|""),?)+$'
_PLAIN_TEXTS = r'^(?:"[^"\\]*",?)+$'
_TEXTS = r'^(?:"(?:[^"\\]|\\[^x])*",?)+$'

_Batch = list[tuple[pl.Series, int]]
"""For each column, its text and how many of its values are numbers."""


def read_sqlite(path: Path, table: str | None, query: str | None) -> Table:
    if not path.is_file():
        raise TableError(
            f"There is no SQLite database at {path}. Write sqlite:///relative/path.db "
            "or sqlite:////absolute/path.db."
        )
    try:
        with _connected(path.resolve()) as database:
            tables = {name: quoted(name) for (name,) in database.execute(_TABLES)}
            statement, note, table = statement_for(path.name, tables, table, query)
            cursor = database.execute(statement)
            if cursor.description is None:
                raise failure(path.name, "the statement gives no rows", query)
            headers = [column[0] for column in cursor.description]
            columns, numbers = [text_series([]) for _ in headers], [0] * len(headers)
            is_ordinary = table is not None and _has_rowids(database, table, headers)
            batches = (
                _by_columns(database, str(table), headers) if is_ordinary else _by_rows(cursor)
            )
            for batch in batches:
                for place, (texts, count) in enumerate(batch):
                    columns[place].append(texts)
                    numbers[place] += count
                limits.check_shape(path.name, len(columns[0]), len(columns))
    except (sqlite3.Error, ValueError) as error:
        raise failure(path.name, str(error), query) from None
    read = table_of(headers, columns, path.name)
    counts = zip(read.cells, numbers, strict=True)
    kinds = {
        each.name: pl.Unknown()
        for each, count in counts
        if count and 2 * count > (each != "").sum()
    }
    return replace(read, notes=(note,), origin=DatabaseOrigin(kinds))


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a network path keeps its two slashes after `file://`."""
    posix = path.as_posix()
    return (
        "file://" + "/" * (not posix.startswith("/")) + quote(posix, "/:", errors="surrogateescape")
    )


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    """A reader of a database in WAL mode would make two files, and lack the right to remove them.

    If there is no log, no program has the database open and its one file is the whole of it.
    """
    with path.open("rb") as file:
        is_at_rest = file.read(20)[18:] == _WAL_VERSIONS
    is_at_rest &= not Path(f"{path}-wal").exists()
    before = path.stat()
    uri = f"{file_uri(path)}?mode=ro&immutable={is_at_rest:d}"
    with closing(sqlite3.connect(uri, uri=True)) as database:
        database.text_factory = lambda text: text.decode(errors="backslashreplace")
        # A read-only connection could still make files with ATTACH or VACUUM INTO.
        database.set_authorizer(_refuse_attaching)
        database.execute("BEGIN")
        yield database
    after = path.stat()
    if is_at_rest and (before.st_mtime_ns, before.st_size) != (after.st_mtime_ns, after.st_size):
        raise TableError(f"{path.name} was changed while it was being read. Read it again.")


def _refuse_attaching(action: int, *_: Any) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_ATTACH else sqlite3.SQLITE_OK


def _by_rows(cursor: sqlite3.Cursor) -> Iterator[_Batch]:
    while rows := cursor.fetchmany(_BATCH_CELLS // len(cursor.description)):
        yield _of_rows(rows)


def _of_rows(rows: Sequence[Sequence[Any]]) -> _Batch:
    return [_of_values([row[place] for row in rows]) for place in range(len(rows[0]))]


def _of_values(values: Sequence[Any]) -> tuple[pl.Series, int]:
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) == 1 and (kind := _KINDS.get(next(iter(kinds)))):
        typed = pl.Series(values, dtype=kind)
        return column_text(typed), typed.count() * kind.is_numeric()
    numbers = sum(isinstance(value, int | float) for value in values)
    return text_series(list(map(value_text, values))), numbers


def _has_rowids(database: sqlite3.Connection, table: str, headers: Sequence[str]) -> bool:
    try:
        database.execute(f"SELECT _rowid_ FROM {quoted(table)} LIMIT 0")
    except sqlite3.OperationalError:
        return False
    is_ordinary = database.execute(_ORDINARY, [table]).fetchone() is not None
    return is_ordinary and "_rowid_" not in map(str.lower, headers)


def _by_columns(
    database: sqlite3.Connection, table: str, headers: Sequence[str]
) -> Iterator[_Batch]:
    """SQLite hands over a column as JSON several times faster than value by value.

    But JSON has no bytes, and rounds floats, so columns that hold those are fetched by rows.
    """
    names = as_json = list(map(quoted, headers))
    for within in _ranges(database, table, _BATCH_CELLS // len(names)):
        batch = _json_columns(database, as_json, within)
        as_json = list(batch)
        if others := [name for name in names if name not in batch]:
            rows = database.execute(f"SELECT {', '.join(others)} {within}").fetchall()
            batch |= zip(others, _of_rows(rows), strict=True)
        yield [batch[name] for name in names]


def _ranges(database: sqlite3.Connection, table: str, rows: int) -> Iterator[str]:
    """A clause for each batch of rows. The first is short, since it shows what suits JSON."""
    source, size = f"FROM {quoted(table)} NOT INDEXED", 100
    start = database.execute(f"SELECT _rowid_ {source} LIMIT 1").fetchone()
    while start:
        onwards = f"{source} WHERE _rowid_ >= {start[0]}"
        start = database.execute(f"SELECT _rowid_ {onwards} LIMIT 1 OFFSET {size}").fetchone()
        yield f"{onwards} AND _rowid_ < {start[0]}" if start else onwards
        size = rows


def _json_columns(
    database: sqlite3.Connection, names: Sequence[str], within: str
) -> dict[str, tuple[pl.Series, int]]:
    """Those of the columns that hold only text, or only whole numbers."""
    # Bytes sort after all else. Leaving them out makes the array too short.
    arrays = (
        f"json_group_array(ifnull({name}, '')) FILTER (WHERE ({name} >= x'') IS NOT 1)"
        for name in names
    )
    try:
        query = f"SELECT {', '.join(['count(*)', *arrays])} {within}"
        count, *found = database.execute(query).fetchone()
    except (sqlite3.OperationalError, sqlite3.DataError):  # Too wide or too long for SQLite.
        return {}
    columns = zip(names, map(_of_json, found), strict=True)
    return {name: column for name, column in columns if len(column[0]) == count}


def _of_json(text: str) -> tuple[pl.Series, int]:
    array = pl.Series([text[1:-1]])
    if array.str.contains(_WHOLE_NUMBERS).item():
        numbers = array.str.split(",").item()
        return numbers.str.strip_chars('"'), int((numbers != '""').sum())
    if array.str.contains(_PLAIN_TEXTS).item():
        return pl.Series([text[2:-2]]).str.split('","').item(), 0
    if array.str.contains(_TEXTS).item():
        return pl.Series([text]).str.json_decode(pl.List(pl.String)).item(), 0
    return text_series([]), 0
