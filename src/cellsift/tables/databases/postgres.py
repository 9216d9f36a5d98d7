"""PostgreSQL. The server writes the text, since the driver has only bytes for many types."""

from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

import polars as pl

from cellsift.errors import TableError
from cellsift.support.extras import require
from cellsift.support.urls import Url
from cellsift.tables import limits
from cellsift.tables.databases.statements import (
    DatabaseOrigin,
    brief,
    failure,
    quoted,
    statement_for,
)
from cellsift.tables.frame_reading import table_of
from cellsift.tables.table import Table
from cellsift.tables.text import column_text

_TABLES = """
    SELECT n.nspname::text, c.relname::text, pg_table_is_visible(c.oid)
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
      AND n.nspname NOT IN ('pg_catalog', 'information_schema')
    ORDER BY 1, 2
"""
_TYPE_NAME = """(
    SELECT CASE WHEN t.typcategory = 'A' THEN 'array' ELSE coalesce(base.typname, t.typname) END
    FROM pg_type t LEFT JOIN pg_type base ON base.oid = t.typbasetype WHERE t.oid = pg_typeof({})
)::text"""
# A cast to text would add /32 to an address, and give a moment in the session's zone.
_AS_TEXT = {
    "array": "to_jsonb({})::text",
    "bytea": "encode({}, 'hex')",
    "inet": "format('%s', {})",
    "timestamptz": "({} AT TIME ZONE 'UTC')::text",
}
_KINDS: dict[str, pl.DataType] = {
    "bool": pl.Boolean(),
    "int2": pl.Int16(),
    "int4": pl.Int32(),
    "int8": pl.Int64(),
    "float4": pl.Float32(),
    "float8": pl.Float64(),
    "numeric": pl.Decimal(),
    "date": pl.Date(),
    "time": pl.Time(),
    "timestamp": pl.Datetime("us"),
    "timestamptz": pl.Datetime("us", "UTC"),
}


def read_postgres(url: Url, table: str | None, query: str | None) -> Table:
    arrow = require("pyarrow", "sql", "Reading PostgreSQL")
    driver = require("adbc_driver_postgresql.dbapi", "sql", "Reading PostgreSQL")
    try:
        connection = driver.connect(_address(url))
    except (driver.Error, UnicodeError) as error:
        raise TableError(
            f"Cannot connect to {url.shown}: {brief(url.scrub(str(error)))}. "
            "Check the host, port, database, user and password."
        ) from None
    try:
        with connection, connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION READ ONLY")
            cursor.execute("SET LOCAL DateStyle = ISO")
            cursor.execute("SET LOCAL extra_float_digits = 3")
            cursor.execute(_TABLES)
            tables = {
                name: f"{quoted(schema)}.{quoted(relation)}"
                for schema, relation, visible in cursor.fetchall()
                for name in [relation] * visible + [f"{schema}.{relation}"]
            }
            statement, note, _ = statement_for(url.shown, tables, table, query)
            headers, types, columns = _fetch(cursor, statement, url.shown)
    except (driver.Error, arrow.ArrowException, OSError) as error:
        raise failure(url.shown, url.scrub(str(error)), query) from None
    read = table_of(headers, list(map(_as_exported, columns, types)), url.shown)
    named = zip(read.cells.columns, types, strict=True)
    kinds = {name: _KINDS[each] for name, each in named if each in _KINDS}
    return replace(read, notes=(note,), origin=DatabaseOrigin(kinds))


def _address(url: Url) -> str:
    password = "" if url.password is None else ":" + quote(unquote(url.password), safe="")
    user = f"{url.user}{password}@" if url.user or password else ""
    # A later setting wins. Without a path before it, libpq would take an option's @ for a login's.
    own = url.options.replace("@", "%40")
    options = "&".join(filter(None, ["connect_timeout=15", own, "client_encoding=UTF8"]))
    return f"postgresql://{user}{url.location}?{options}"


def _fetch(cursor: Any, statement: str, name: str) -> tuple[list[str], list[str], list[pl.Series]]:
    """The columns' names, their types' names and their text."""
    source = f"(\n{statement}\n) AS source"
    cursor.execute(f"SELECT * FROM {source} LIMIT 0")
    headers = cursor.fetch_arrow_table().schema.names
    if not (aliases := [f"c{place}" for place in range(len(headers))]):
        return [], [], []
    source += f" ({', '.join(aliases)})"
    cursor.execute(
        f"SELECT {', '.join(map(_TYPE_NAME.format, aliases))} "
        f"FROM (SELECT 1) AS one LEFT JOIN (SELECT * FROM {source} LIMIT 0) AS no_rows ON true"
    )
    types = [column[0].as_py() for column in cursor.fetch_arrow_table().columns]
    texts = (
        f"{_AS_TEXT.get(kind, '{}::text').format(alias)} AS {alias}"
        for kind, alias in zip(types, aliases, strict=True)
    )
    cursor.execute(f"SELECT {', '.join(texts)} FROM {source}")
    frame = pl.DataFrame(schema=dict.fromkeys(aliases, pl.String))
    for batch in cursor.fetch_record_batch():
        frame.vstack(pl.DataFrame(batch), in_place=True)
        limits.check_shape(name, *frame.shape)
    return headers, types, frame.get_columns()


def _as_exported(text: pl.Series, type_name: str) -> pl.Series:
    """The text that the same values have in a frame or in Parquet, for one model to serve both."""
    kind = _KINDS.get(type_name, pl.String())
    if type_name == "bytea":
        return text.str.decode("hex")
    if isinstance(kind, pl.Datetime):
        values = text.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", strict=False)
        values = values.dt.replace_time_zone(kind.time_zone)
    elif kind == pl.Time:
        values = text.str.to_time("%H:%M:%S%.f", strict=False)
    elif kind.is_float():
        values = text.cast(kind)
    else:
        return text
    # Such as `infinity`, `24:00:00` and dates BC stay as the server wrote them.
    return column_text(values).zip_with(values.is_not_null(), text)
