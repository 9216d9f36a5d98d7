"""Read one sheet of a workbook (.xlsx, .xls, .ods) as the text that its cells show."""

import datetime
import io
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import polars as pl
import python_calamine as calamine

from cellsift.errors import TableError
from cellsift.support.wording import counted
from cellsift.tables import archives, limits
from cellsift.tables.content import Content
from cellsift.tables.headers import (
    SAMPLED_ROWS,
    Row,
    choose_header,
    header_note,
    named_cells,
    rows_holding,
    skipped_note,
)
from cellsift.tables.non_records import with_non_records
from cellsift.tables.stacked_headers import stacked_header
from cellsift.tables.table import Table
from cellsift.tables.text import number_text, text_series, value_text
from cellsift.tables.workbooks import ods_markup, xlsx_markup
from cellsift.tables.workbooks.areas import Area, hidden_parts, rows_within
from cellsift.tables.workbooks.package import ODS_PART, Package

# Calamine reports some damage by a Rust panic, whose class has no importable name.
_PANIC = "PanicException"
_DAMAGE = (
    calamine.CalamineError,
    *archives.DAMAGE,
    ParseError,
    LookupError,
    OSError,
    RuntimeError,
)


@dataclass(frozen=True)
class SheetColumn:
    place: int
    """0 for column A."""
    kind: type
    """What most of its cells hold."""
    model_row: int
    """A row whose cell is of that kind, and so has a format that suits it."""


@dataclass(frozen=True)
class ExcelOrigin:
    content: Content
    extension: str | None
    """That of a copy with changed cells; None for formats that cannot be changed in a copy."""
    columns: dict[str, SheetColumn]


def read_excel(
    content: Content, data: bytes, sheet: str | int | None, header_row: int | None
) -> Table:
    try:
        workbook = _Workbook(data, content.name)
        chosen = workbook.choose(sheet)
        values = chosen.values.to_python(skip_empty_area=False, preserve_errors=True)
    except BaseException as error:
        if not _is_damage(error):
            raise
        if _has_password(data):
            raise archives.password_error(content.name) from None
        raise TableError(
            f"{content.name} is damaged, or is not a workbook ({error}). "
            "Open it in a spreadsheet and save it again as .xlsx."
        ) from None

    where = f"{content.name}, sheet {chosen.values.name!r}"
    for area in chosen.uncalculated:
        for line in values[area.numbers.start - 1 : area.numbers.stop - 1]:
            span = slice(area.places.start, area.places.stop)
            line[span] = [""] * len(line[span])
    header = _header(values, chosen.merged, header_row, where)
    first = header.number if header else 0
    headers = header.fields if header else [""] * len(values[0])
    columns = list(zip(*values[first:], strict=True)) or [()] * len(headers)
    grid = pl.DataFrame({str(place): _column_text(cells) for place, cells in enumerate(columns)})
    if workbook.extension == ".ods":
        # Calamine hands over a duration of a day or more as it is stored.
        grid = grid.select(pl.all().str.replace(r"^PT(\d+)H(\d\d)M([\d.]+)S$", "$1:$2:$3"))
    row, size = limits.longest_cell(grid)
    limits.check_cell_size(where, first + row + 1, size)
    kept = np.delete(np.arange(grid.height), rows_holding(grid, [""] * grid.width))
    cells, places = named_cells(grid[kept], headers)
    rows = kept + first + 1
    described = {name: _describe(columns[place], place, first) for name, place in places.items()}
    notes = (workbook.sheet_note(chosen), header_note(header), *skipped_note(rows), *chosen.notes)
    origin = ExcelOrigin(content, workbook.extension, described)
    table = Table(cells, rows, content.name, notes, (), origin, content.path, chosen.values.name)
    covered = rows_within([*hidden_parts(chosen.merged), *chosen.uncalculated], rows, places)
    return with_non_records(
        replace(table, sheets=tuple(workbook.names), covered=covered),
        [headers[place] for place in places.values()],
    )


@dataclass(frozen=True)
class _Sheet:
    values: calamine.CalamineSheet
    merged: Sequence[Area]
    uncalculated: Sequence[Area]
    """Formulas that no spreadsheet has worked out."""

    @property
    def notes(self) -> tuple[str, ...]:
        formulas = counted(len(self.uncalculated), "formula")
        note = f"{formulas} with no saved result read as empty (save it in Excel first)"
        return (note,) if self.uncalculated else ()


class _Workbook:
    def __init__(self, data: bytes, name: str) -> None:
        self._name = name
        self._package = package = Package(data, name) if data[:2] == b"PK" else None
        self.extension = package.extension if package else None
        if package and self.extension == ".ods":
            ods_markup.check_extent(package.read(ODS_PART), name)
        readable = package.for_calamine() if package else data
        self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(readable))
        self._sheets = [
            sheet
            for sheet in self._book.sheets_metadata
            if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        self.names = [sheet.name for sheet in self._sheets]

    def choose(self, wanted: str | int | None) -> _Sheet:
        """The sheet asked for, or else the first in view that holds more than notes."""
        if wanted is not None:
            return self._load(self._resolve(wanted))
        fallback = None
        visible = calamine.SheetVisibleEnum.Visible
        for entry in [entry for entry in self._sheets if entry.visible == visible] or self._sheets:
            sheet = self._load(entry.name)
            if sheet.values.height > 1 and sheet.values.width > 1:
                return sheet
            if fallback is None or sheet.values.height > fallback.values.height:
                fallback = sheet
        if fallback is None:
            raise TableError(
                f"{self._name} has no sheet of cells. Check that it is the right file."
            )
        return fallback

    def sheet_note(self, sheet: _Sheet) -> str:
        others = [repr(name) for name in self.names if name != sheet.values.name]
        shown = ", ".join(others[:5]) + (", ..." if len(others) > 5 else "")
        return f"sheet {sheet.values.name!r}" + (f" (--sheet can pick {shown})" if others else "")

    def _resolve(self, wanted: str | int) -> str:
        by_position = {str(position): name for position, name in enumerate(self.names, 1)}
        by_name = {name.strip().casefold(): name for name in self.names}
        if wanted in self.names:
            return str(wanted)
        if name := (by_name | by_position).get(str(wanted).strip().casefold()):
            return name
        raise TableError(
            f"{self._name} has no sheet {wanted!r}. Give --sheet a position from 1, or one of: "
            f"{', '.join(map(repr, self.names))}."
        )

    def _load(self, name: str) -> _Sheet:
        where = f"{self._name}, sheet {name!r},"
        marked = self._marked_areas(name, where)
        values = self._book.get_sheet_by_name(name, load_merged_cells=marked is None)
        if values.end:
            limits.check_shape(where, values.end[0] + 1, values.end[1] + 1)
        if marked:
            return _Sheet(values, *marked)
        merged = [
            Area(range(top + 1, bottom + 2), range(left, right + 1))
            for (top, left), (bottom, right) in values.merged_cell_ranges
        ]
        return _Sheet(values, merged, [])

    def _marked_areas(self, name: str, where: str) -> tuple[list[Area], list[Area]] | None:
        """The merged and the uncalculated areas, if the format is one of XML."""
        if self._package is None or self.extension is None:
            return None
        if self.extension == ".ods":
            rows = ods_markup.sheet_rows(self._package.read(ODS_PART), name)
            return ods_markup.merged_areas(rows), ods_markup.uncalculated_areas(rows)
        xml = self._package.read(self._package.sheet_part(name))
        xlsx_markup.check_extent(xml, where)
        return xlsx_markup.merged_areas(xml), xlsx_markup.uncalculated_areas(self._package, xml)


def _has_password(data: bytes) -> bool:
    """Calamine tells a password from damage only by a path, whose ending names the format."""
    if data.startswith(archives.ZIP):
        return False
    with suppress(OSError), TemporaryDirectory() as folder:
        for name in "book.xlsx", "book.xls":
            (path := Path(folder, name)).write_bytes(data)
            try:
                calamine.CalamineWorkbook.from_path(path).close()
            except BaseException as error:
                if isinstance(error, calamine.PasswordError):
                    return True
                if not _is_damage(error):
                    raise
    return False


def _is_damage(error: BaseException) -> bool:
    return isinstance(error, _DAMAGE) or type(error).__name__ == _PANIC


def _header(
    values: list[list[Any]], merged: Sequence[Area], header_row: int | None, where: str
) -> Row | None:
    # Even a header that the user names reaches as far as its merged cells do.
    own = [area.numbers for area in merged if (header_row or 0) in area.numbers]
    own = [numbers for numbers in own if len(numbers) > 1]
    skipped = max(min([header_row or 0, *(numbers.start for numbers in own)]) - 1, 0)
    rows = (
        Row(number, [cell_text(value) for value in row])
        for number, row in enumerate(values[skipped:], skipped + 1)
    )
    sample = list(islice((row for row in rows if row.filled), SAMPLED_ROWS))
    if not sample and not header_row:
        raise TableError(f"{where} is empty. Check the export, or pick another with --sheet.")
    header = choose_header(sample, header_row, where)
    if header is None or (header_row and not own):
        return header
    spans = (area.numbers for area in merged if header.number in area.numbers)
    return stacked_header(header, sample, {n for numbers in spans for n in numbers[1:SAMPLED_ROWS]})


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        # Arithmetic leaves noise past the 15 digits that a spreadsheet shows: 0.1 + 0.2 is 0.3.
        text = number_text(value)
        if len(text) > 15 and len(shown := number_text(float(f"{value:.15g}"))) < len(text) - 4:
            return shown
        return text
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, calamine.CellError):
        return value.value
    return value_text(value)


def _column_text(values: Sequence[Any]) -> pl.Series:
    kinds = Counter(map(type, values))
    texts = [value if type(value) is str else cell_text(value) for value in values]
    if kinds[datetime.datetime] > kinds[datetime.date] > 0:
        # Among moments, one that arrives as a bare date is midnight.
        texts = [
            f"{text} 00:00:00" if type(value) is datetime.date else text
            for value, text in zip(values, texts, strict=True)
        ]
    return text_series(texts)


def _describe(values: Sequence[Any], place: int, rows_above: int) -> SheetColumn:
    step = max(len(values) // 1000, 1)
    sample = [(row, values[row]) for row in range(0, len(values), step) if values[row] != ""]
    kinds = [float if type(value) is int else type(value) for _, value in sample]
    if not kinds:
        return SheetColumn(place, str, rows_above + 1)
    kind = Counter(kinds).most_common(1)[0][0]
    return SheetColumn(place, kind, rows_above + 1 + sample[kinds.index(kind)][0])
