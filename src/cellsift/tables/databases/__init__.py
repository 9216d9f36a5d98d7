"""Read a table or a query from SQLite or PostgreSQL, with no right to write."""

from cellsift.errors import TableError
from cellsift.support.urls import Url
from cellsift.tables.table import Table


def read_database(url: Url, table: str | None, query: str | None) -> Table:
    if url.file is not None:
        from cellsift.tables.databases.sqlite import read_sqlite

        return read_sqlite(url.file, table, query)
    if url.scheme in ("postgres", "postgresql"):
        from cellsift.tables.databases.postgres import read_postgres

        return read_postgres(url, table, query)
    raise TableError(
        f"Cannot read {url.shown}: only sqlite:// and postgresql:// URLs are read. "
        "Download or export the table, and give the file's path."
    )
