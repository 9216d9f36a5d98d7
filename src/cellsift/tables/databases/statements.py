"""What the databases share: the statement for a table or a query, and what to say if it fails."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from cellsift.errors import TableError, UsageError
from cellsift.support.wording import listed


@dataclass(frozen=True)
class DatabaseOrigin:
    kinds: Mapping[str, pl.DataType]
    """Of the columns that are not text."""


def statement_for(
    name: str, tables: dict[str, str], table: str | None, query: str | None
) -> tuple[str, str, str | None]:
    """The SQL to run, a note on it, and the table. `tables` maps users' names for them to SQL."""
    if query is not None:
        if table is not None:
            raise UsageError("Give either --table or --query, not both.")
        return query.strip().rstrip("; \t\r\n"), "the rows of a query", None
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
            f"{listed(sorted(shortest.values()), 20) or '(it has none)'}."
        )
    return f"SELECT * FROM {tables[table]}", f"table {table!r}", table


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def brief(message: str) -> str:
    """The server's own words, without the driver's prefixes and the echo of the statement."""
    first_line = message.strip().partition("\n")[0]
    return re.sub(r"^.*?(ERROR|FATAL|Failed to connect):\s*", "", first_line).rstrip(".")


def failure(name: str, message: str, query: str | None) -> TableError:
    mend = (
        "Check that the database is intact and that you may read it."
        if query is None
        else "The query must be one SELECT that changes nothing."
    )
    return TableError(f"Cannot read {name}: {brief(message)}. {mend}")
