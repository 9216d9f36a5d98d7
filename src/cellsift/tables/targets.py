"""What an output's name asks for: its format, its separator and its packing."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cellsift.errors import OutputError
from cellsift.support.inputs import Input
from cellsift.support.overwriting import check_output_path, output_path
from cellsift.tables.archives import copy_archive
from cellsift.tables.content import Content
from cellsift.tables.csv_reading import CsvOrigin
from cellsift.tables.formats import Format, extension, format_of
from cellsift.tables.json_reading import JsonOrigin
from cellsift.tables.parquet.reading import ParquetOrigin
from cellsift.tables.table import Table

_SEPARATORS = {".tsv": "\t", ".tab": "\t", ".psv": "|"}


def check_output(table: Table | None, path: str | os.PathLike[str]) -> Path:
    """Fail now, rather than after the work, if a copy of `table` cannot be written to `path`."""
    target = check_output_path(path, table.inputs if table else ())
    inner = unzipped(table, target)
    kind, suffix = format_of(inner.name), extension(inner.name)
    if kind is Format.EXCEL and suffix != ".xlsx" and not keeps_workbook(table, target):
        raise OutputError(
            f"Cannot write {target}: only an .xlsx, .xlsm or .ods input can be copied in its own "
            "format. Name the output .xlsx for the table's values alone; to keep other sheets "
            "and formats, first save the input as .xlsx in a spreadsheet."
        )
    packed_binary = kind in (Format.EXCEL, Format.PARQUET) and is_packed(target)
    if packed_binary or (kind is None and not _has_source_extension(table, inner)):
        raise OutputError(
            f"Cannot write {target}: its extension is not a table's. End it in .csv, .tsv, "
            ".xlsx, .jsonl, .json or .parquet."
        )
    return target


def keeps_workbook(table: Table | None, path: str | os.PathLike[str]) -> bool:
    """Whether a copy at `path` has the source's other sheets, formulas and formats."""
    named = extension(unzipped(table, Path(path)).name)
    return getattr(table and table.origin, "extension", None) == named


@contextmanager
def draft_for(
    table: Table | None, target: Path, inputs: Iterable[Input], *, is_folder: bool = False
) -> Iterator[Path]:
    """Where to write the table. If `target` is a zip archive, it takes the old table's place."""
    inputs = [*(table.inputs if table else ()), *inputs]
    with output_path(target, inputs, is_folder=is_folder) as draft:
        yield draft
        if (content := _content(table)) and content.member and unzipped(table, target) != target:
            copy_archive(content.archive(), draft, {content.member: draft.read_bytes()})


def _content(table: Table | None) -> Content | None:
    origin = table and table.origin
    return (
        origin.parts[0].content
        if isinstance(origin, ParquetOrigin)
        else getattr(origin, "content", None)
    )


def unzipped(table: Table | None, target: Path) -> Path:
    """For a zip archive that copies the source's, the name of the table in it."""
    content = _content(table)
    if content and content.member and target.suffix.lower() == ".zip":
        return target / Path(content.member).name
    return target


def is_packed(target: Path) -> bool:
    return target.suffix.lower() == ".gz"


def _has_source_extension(table: Table | None, target: Path) -> bool:
    return _source_extension(table) == extension(target.name)


def _source_extension(table: Table | None) -> str | None:
    content = _content(table)
    return extension(content.file_name) if content and (content.path or content.member) else None


def output_format(table: Table | None, target: Path) -> Format:
    """An extension that says nothing, such as .dat, stands for the format of the source."""
    own = {JsonOrigin: Format.JSON, ParquetOrigin: Format.PARQUET}
    return format_of(target.name) or own.get(type(table.origin if table else None), Format.CSV)


def keeps_json(table: Table, target: Path) -> bool:
    as_array = extension(target.name) == ".json"
    return _has_source_extension(table, target) or table.origin.is_array == as_array


def keeps_separator(table: Table, target: Path) -> bool:
    return separator_for(table, target) == table.origin.layout.dialect.separator.decode()


def separator_for(table: Table | None, target: Path) -> str:
    """The source's separator, unless a change of extension asks for another."""
    named = _SEPARATORS.get(extension(target.name))
    if table is None or not isinstance(table.origin, CsvOrigin):
        return named or ","
    own = table.origin.layout.dialect.separator.decode()
    if _has_source_extension(table, target):
        return own
    to_commas = extension(target.name) == ".csv" and _source_extension(table) in _SEPARATORS
    return named or ("," if to_commas else own)
