"""The one way in: any source becomes a `Table` of text."""

import io
import os
import re
import sys
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from cellsift.errors import TableError, UsageError
from cellsift.support.inputs import STANDARD_INPUT, files_behind
from cellsift.support.passwords import hide_passwords
from cellsift.support.threads import refuse_fork
from cellsift.support.urls import Url
from cellsift.tables.content import Content, Data
from cellsift.tables.csv_reading import read_csv
from cellsift.tables.formats import Format, format_of
from cellsift.tables.table import Table

_SQLITE = b"SQLite format 3\0"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:')
_FOREIGN = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b": "a packed archive",
    rb"(?s).{257}ustar[\0 ]": "a tar archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)\b": "a web page or XML",
}


def read_table(
    source: Any,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    table: str | None = None,
    query: str | None = None,
) -> Table:
    """Read a path, "-" for standard input, an open file, a database URL or a frame.

    Options that the source's format has no use for are passed over, so that one set of them can
    serve a folder of mixed files.
    """
    refuse_fork()
    if isinstance(source, Table):
        return source
    if header_row is not None and (not isinstance(header_row, Integral) or header_row < 0):
        raise UsageError(f"--header-row must be a row number, or 0 for none; not {header_row!r}.")
    if not isinstance(source, str | os.PathLike | io.IOBase):
        from cellsift.tables.frame_reading import read_frame

        return read_frame(source)
    read = _read(source, encoding, separator, header_row, sheet, table, query)
    return replace(read, inputs=files_behind([source, *read.inputs]))


def _read(
    source: Any,
    encoding: str | None,
    separator: str | None,
    header_row: int | None,
    sheet: str | int | None,
    table: str | None,
    query: str | None,
) -> Table:
    name = source_name(source)
    try:
        if isinstance(source, str) and (url := Url.parse(source)):
            from cellsift.tables.databases import read_database

            return read_database(url, table, query)
        if isinstance(source, str | os.PathLike) and os.path.isdir(os.path.expanduser(source)):  # noqa: PTH111, PTH112
            from cellsift.tables.parquet.reading import read_parquet_folder

            return read_parquet_folder(Path(source).expanduser())
        content = _content_of(source, name).with_member()
        data = content.load()
        if data[: len(_SQLITE)] == _SQLITE and content.path and not content.member:
            from cellsift.tables.databases.sqlite import read_sqlite

            return read_sqlite(content.path, table, query)
        if table is not None or query is not None:
            raise UsageError(
                f"--table and --query are for databases, and {name} is not one. "
                "For a sheet of a workbook, pass --sheet."
            )
        if isinstance(source, io.TextIOBase):
            encoding = None
        match _format_in(data, content):
            case Format.EXCEL:
                from cellsift.tables.workbooks.reading import read_excel

                return read_excel(content, data[:], sheet, header_row)
            case Format.PARQUET:
                from cellsift.tables.parquet.reading import read_parquet

                return read_parquet(content, data)
            case Format.JSON:
                from cellsift.tables.json_reading import read_json

                return read_json(content, data, encoding)
        return read_csv(content, data, encoding, separator, header_row)
    except FileNotFoundError:
        mend = "Begin a database's URL with postgresql://" if "***" in name else "Check the path"
        raise TableError(f"There is no file {name}. {mend}.") from None
    except OSError as error:
        raise TableError(
            f"Cannot read {name}: {error.strerror or error}. Check the path and its permissions."
        ) from None
    except MemoryError:
        raise TableError(f"{name} does not fit in memory. Split it by rows.") from None
    except RecursionError:
        raise TableError(f"{name} nests values too deeply. Flatten them first.") from None


def is_table_file(path: str | os.PathLike[str]) -> bool:
    """Whether a folder scan should take this file for a table.

    Labels, hidden files and Excel's lock files are not tables, and .txt and .json seldom are.
    """
    name = Path(path).name.lower().removesuffix(".gz").removesuffix(".zip")
    passed_over = name.startswith((".", "~$")) or name.endswith((".labels.jsonl", ".txt", ".json"))
    return not passed_over and format_of(name) is not None


def source_name(source: Any) -> str:
    """What to call a source in a message, before it is read. It never holds a password."""
    if not isinstance(source, str | os.PathLike):
        return "table"
    text = os.fsdecode(source)
    if text == STANDARD_INPUT:
        return "standard input"
    if url := Url.parse(text):
        return url.shown
    return text if os.path.lexists(text) else hide_passwords(text)


def _content_of(source: Any, name: str) -> Content:
    if isinstance(source, io.TextIOBase):
        return Content(name, held=source.read().encode(errors="backslashreplace"))
    if isinstance(source, io.IOBase):
        return Content.of_stream(source, name)  # type: ignore[arg-type]
    if source == STANDARD_INPUT:
        if sys.stdin is None or sys.stdin.isatty():
            raise TableError("Nothing is piped to standard input. Pipe a table in, or name a file.")
        return Content.of_stream(sys.stdin.buffer, name)
    if "\0" in (path := os.fsdecode(source)) or not path:
        raise FileNotFoundError
    return Content.of_file(Path(path).expanduser())


def _format_in(data: Data, content: Content) -> Format:
    """The bytes decide where they can: exports named .xls are often CSV, and the reverse."""
    head, named = data[:4096], format_of(content.file_name)
    if head.startswith(_WORKBOOKS):
        return Format.EXCEL
    if head.startswith(b"PAR1") and (named is Format.PARQUET or data[-4:] == b"PAR1"):
        return Format.PARQUET
    for opening, kind in _FOREIGN.items():
        if re.match(opening, head):
            raise TableError(
                f"{content.name} is {kind}, not a table. Unpack or export the table as CSV, "
                "Excel, Parquet or JSON Lines, and read that."
            )
    if named is Format.PARQUET and head:
        return Format.PARQUET
    return Format.JSON if named is Format.JSON or _JSON_OPENING.match(head) else Format.CSV
