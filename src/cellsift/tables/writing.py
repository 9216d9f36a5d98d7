"""The one way out: a table with changes made, as a frame or as a copy of its file.

`changes` is a frame with at least `row`, `column` and `new`.
"""

import codecs
import gzip
import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from cellsift.errors import OutputError, UsageError
from cellsift.support.inputs import Input
from cellsift.support.wording import counted
from cellsift.tables.csv_reading import CsvOrigin
from cellsift.tables.csv_writing import patched_csv, whole_csv
from cellsift.tables.databases.statements import DatabaseOrigin
from cellsift.tables.formats import Format, extension, format_of
from cellsift.tables.frame_reading import FrameOrigin, is_instance, typed_columns
from cellsift.tables.frame_writing import changed_frame, reshaped_frame
from cellsift.tables.json_reading import JsonOrigin
from cellsift.tables.json_writing import patched_json, whole_json
from cellsift.tables.parquet.reading import ParquetOrigin
from cellsift.tables.table import Table
from cellsift.tables.targets import (
    check_output,
    draft_for,
    is_packed,
    keeps_json,
    keeps_separator,
    keeps_workbook,
    output_format,
    separator_for,
    unzipped,
)
from cellsift.tables.typed_values import retyped


def changed_cells(table: Table, changes: pl.DataFrame) -> pl.DataFrame:
    """The table's text with the changes made."""
    cells = table.cells.clone()
    for (name,), part in _checked(table, changes).group_by("column"):
        column = cells.get_column(name).clone().scatter(part["row"], part["new"])
        cells.replace_column(cells.get_column_index(name), column)
    return cells


def with_changes(table: Table, changes: pl.DataFrame) -> Any:
    """The caller's kind of frame with the changes made; text where the table was not a frame."""
    cells, origin = changed_cells(table, changes), table.origin
    if isinstance(origin, FrameOrigin) and not origin.from_file:
        return changed_frame(origin, cells, _checked(table, changes))
    return cells


def like_source(cells: pl.DataFrame, table: Table) -> Any:
    """Text reshaped from `table`, as the kind of frame that `with_changes` gives."""
    if isinstance(table.origin, FrameOrigin) and not table.origin.from_file:
        return reshaped_frame(table.origin, table.cells, cells)
    return cells


def write_copy(
    table: Table, changes: pl.DataFrame, path: str | os.PathLike[str], inputs: Iterable[Input] = ()
) -> pl.DataFrame:
    """Write the table with the changes made, in the format that `path` names.

    In the source's own format, nothing else differs. Returns the changes that were made;
    `unmade_note` says why some may not be. `inputs` are those besides the table's own.
    """
    target, changes = unzipped(table, check_output(table, path)), _checked(table, changes)
    origin, kind = table.origin, output_format(table, target)
    keeps_parquet = isinstance(origin, ParquetOrigin) and kind is Format.PARQUET
    is_folder = keeps_parquet and origin.folder is not None
    with draft_for(table, Path(path), inputs, is_folder=is_folder) as draft:
        if keeps_parquet:
            from cellsift.tables.parquet.patching import patch_parquet

            return patch_parquet(table, changes, draft)
        if keeps_workbook(table, target):
            from cellsift.tables.workbooks.patching import patch_workbook

            return patch_workbook(table, changes, draft)
        if isinstance(origin, CsvOrigin) and kind is Format.CSV and keeps_separator(table, target):
            _write_text(patched_csv(origin, changes), origin.codec, draft, target)
        elif isinstance(origin, JsonOrigin) and kind is Format.JSON and keeps_json(table, target):
            _write_text(patched_json(origin, changes), origin.codec, draft, target)
        elif isinstance(origin, FrameOrigin) and kind is Format.PARQUET:
            typed = changed_frame(origin, changed_cells(table, changes), changes)
            _write_parquet(typed, table.cells.columns, draft)
        else:
            _write_whole(changed_cells(table, changes), table, draft, target)
    return changes


def unmade_note(table: Table, count: int) -> str:
    """Why a copy in the source's own format lacks `count` of the changes."""
    unmade = f"{counted(count, 'change')} could not be made"
    if isinstance(table.origin, ParquetOrigin):
        return (
            f"A Parquet copy keeps its columns' types and its partitions, so {unmade}. "
            "Write .csv to have every change."
        )
    return f"Formulas and the hidden parts of merged cells are never changed, so {unmade}."


def write_cells(
    cells: pl.DataFrame,
    path: str | os.PathLike[str],
    like: Table | None = None,
    inputs: Iterable[Input] = (),
) -> None:
    """Write a frame of text as a new table, with the separator, encoding and types of `like`."""
    target = unzipped(like, check_output(like, path))
    if format_of(target.name) is Format.EXCEL and extension(target.name) != ".xlsx":
        raise OutputError(
            f"Cannot write {target}: a reshaped table is a new workbook. End its name in .xlsx."
        )
    with draft_for(like, Path(path), inputs) as draft:
        _write_whole(cells.fill_null(""), like, draft, target)


def _checked(table: Table, changes: pl.DataFrame) -> pl.DataFrame:
    """One change for each cell, the last given."""
    changes = changes.cast({"row": pl.Int64, "column": pl.String, "new": pl.String})
    known = pl.col("column").is_in(table.cells.columns)
    inside = known & pl.col("row").is_between(0, table.cells.height - 1)
    for row, column in (
        changes.filter(~inside.fill_null(False)).select("row", "column").head(1).rows()
    ):
        raise UsageError(
            f"{table.name} has no cell at row {row} of column {column!r}. Rows count from 0, "
            "and columns go by their names."
        )
    changes = changes.with_columns(pl.col("new").fill_null(""))
    return changes.unique(["row", "column"], keep="last", maintain_order=True)


def _write_whole(cells: pl.DataFrame, like: Table | None, draft: Path, target: Path) -> None:
    origin = like and like.origin
    match output_format(like, target):
        case Format.EXCEL:
            from cellsift.tables.workbooks.writing import whole_workbook

            draft.write_bytes(whole_workbook(cells, like.sheet if like else None))
        case Format.PARQUET:
            if like and isinstance(origin, FrameOrigin):
                typed = reshaped_frame(origin, like.cells, cells)
            else:
                kinds = _kinds(like)
                typed = pl.DataFrame([retyped(each, kinds.get(each.name)) for each in cells])
            _write_parquet(typed, cells.columns, draft)
        case Format.JSON:
            as_array = extension(target.name) == ".json"
            _write_text(whole_json(cells, _kinds(like), as_array), "utf-8", draft, target)
        case Format.CSV if isinstance(origin, CsvOrigin):
            layout, mark = origin.layout, codecs.BOM_UTF8 * origin.has_mark
            separator, line_end = separator_for(like, target), layout.line_end.decode()
            text = whole_csv(cells, separator, line_end, layout.header is not None)
            _write_text(chain([mark], text), origin.codec, draft, target)
        case Format.CSV:
            text = whole_csv(cells, separator_for(like, target), "\n", has_header=True)
            _write_text(text, "utf-8", draft, target)


def _kinds(table: Table | None) -> Mapping[str, pl.DataType]:
    """The types of the columns that were not text in the source."""
    origin = table and table.origin
    if isinstance(origin, JsonOrigin):
        return {name: pl.Unknown() for name, key in origin.keys.items() if key in origin.unquoted}
    if isinstance(origin, DatabaseOrigin):
        return origin.kinds
    if table and isinstance(origin, FrameOrigin):
        typed = _as_polars(origin.frame[:0], table.cells.columns)
        return {name: kind for name, kind in typed.schema.items() if kind != pl.String}
    columns = getattr(origin, "columns", {})
    return {name: pl.Unknown() for name, column in columns.items() if column.kind is float}


def _as_polars(frame: Any, names: list[str]) -> pl.DataFrame:
    return pl.DataFrame(dict(zip(names, typed_columns(frame), strict=True)))


def _write_parquet(frame: Any, names: list[str], draft: Path) -> None:
    if is_instance(frame, "pyarrow", "Table"):
        from pyarrow import parquet

        parquet.write_table(
            frame.rename_columns(names) if frame.column_names != names else frame, draft
        )
        return
    try:
        with draft.open("wb") as file:
            _as_polars(frame, names).write_parquet(file)
    except pl.exceptions.PolarsError as error:
        # Polars wraps a full disk in an error of its own.
        raise OSError(str(error).partition("\n")[0]) from error


def _write_text(pieces: Iterable[bytes], codec: str, draft: Path, target: Path) -> None:
    """Write UTF-8 pieces in `codec`."""
    if codec != "utf-8":
        pieces = codecs.iterencode(codecs.iterdecode(pieces, "utf-8"), codec)
    try:
        with (
            draft.open("wb") as file,
            gzip.GzipFile("", "wb", 6, file) if is_packed(target) else nullcontext(file) as output,
        ):
            output.writelines(pieces)
    except UnicodeEncodeError as error:
        raise OutputError(
            f"Cannot write {target}: the input's encoding, {codec}, has no "
            f"{error.object[error.start]!r}. Save the input as UTF-8, or write .xlsx."
        ) from None
