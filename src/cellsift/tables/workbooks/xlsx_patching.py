"""Rewrite cells in the XML of an .xlsx workbook."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from xml.sax.saxutils import escape

from cellsift.tables.edits import Edit, spliced
from cellsift.tables.table import Table
from cellsift.tables.workbooks.areas import is_inside
from cellsift.tables.workbooks.changes import Change, Changes, damaged_row, typed
from cellsift.tables.workbooks.package import Package
from cellsift.tables.workbooks.reading import SheetColumn
from cellsift.tables.workbooks.writing import check_cell_length
from cellsift.tables.workbooks.xlsx_markup import array_areas, column_letters, column_place
from cellsift.tables.workbooks.xlsx_styles import Styles

_ROW = re.compile(rb"<((?:\w+:)?)row\b([^>]*+)>")
_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?c>)", re.DOTALL)
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(rb"""\ss=["'](\d{1,9})["']""")
_NOT_A_NUMBER = re.compile(rb"""\st=["'][^n]""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_CALCULATION = re.compile(rb"<(?:\w+:)?calcPr\b(?![^>]*fullCalcOnLoad)")
_FROM_1904 = re.compile(rb"date1904=.(1|true)")
# What XML cannot hold, and text that Excel would take for its own escapes of such characters.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class _Cell:
    start: int
    end: int
    style: int = 0
    is_number: bool = False
    is_formula: bool = False


def patched_xlsx(
    source: Package, table: Table, changes: Changes
) -> tuple[dict[str, bytes], list[Change]]:
    """The members that differ, and the changes left out because they fall on formulas."""
    part = source.sheet_part(str(table.sheet))
    workbook = source.read(source.main)
    styles_part = source.linked(source.main, "styles")
    styles = Styles(source.read(styles_part))
    sheet = _Sheet(source.read(part), styles, from_1904=bool(_FROM_1904.search(workbook)))
    edits: list[Edit[bytes]] = []
    unmade = []
    for number, by_place in changes.items():
        if (cells := sheet.cells_in(number)) is None:
            raise damaged_row(table.name, number)
        for place, change in by_place.items():
            cell = sheet.cell_at(cells, number, place)
            if cell.is_formula or is_inside(sheet.array_areas, number, place):
                unmade.append(change)
            else:
                edits.append((cell.start, cell.end, sheet.cell_xml(cell, number, change)))
    parts = {
        part: b"".join(spliced(sheet.xml, edits)),
        # Formulas that read a changed cell hold a stale result until they are worked out again.
        str(source.main): _CALCULATION.sub(rb'\g<0> fullCalcOnLoad="1"', workbook),
    }
    if styles_part and (added := styles.changed_xml()):
        parts[styles_part] = added
    return parts, unmade


class _Sheet:
    def __init__(self, xml: bytes, styles: Styles, *, from_1904: bool) -> None:
        self.xml, self._styles = xml, styles
        self._epoch = (
            datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
        )
        self._prefix = b""
        self._row_starts: dict[int, int] = {}
        self._model_styles: dict[int, int] = {}
        number = 0
        for row in _ROW.finditer(xml):
            reference = _REFERENCE.search(row[2])
            number = int(reference[2]) if reference else number + 1
            self._row_starts[number], self._prefix = row.end(), row[1]
        self.array_areas = array_areas(xml)

    def cells_in(self, number: int) -> dict[int, _Cell] | None:
        return dict(self._cells_in(number)) if number in self._row_starts else None

    def _cells_in(self, number: int) -> Iterator[tuple[int, _Cell]]:
        start, place = self._row_starts[number], -1
        end = self.xml.find(b"</%srow>" % self._prefix, start)
        for cell in _CELL.finditer(self.xml, start, end):
            attributes, body = cell[1], cell[2] or b""
            reference, style = _REFERENCE.search(attributes), _STYLE.search(attributes)
            place = column_place(reference[1]) if reference else place + 1
            is_number = bool(body) and not _NOT_A_NUMBER.search(attributes)
            is_formula = bool(_FORMULA.search(body))
            yield place, _Cell(*cell.span(), int(style[1]) if style else 0, is_number, is_formula)

    def cell_at(self, cells: dict[int, _Cell], number: int, place: int) -> _Cell:
        """The cell, or the empty stretch where it would go."""
        if place in cells:
            return cells[place]
        ends = [cell.end for other, cell in cells.items() if other < place]
        position = max(ends, default=self._row_starts[number])
        return _Cell(position, position)

    def cell_xml(self, cell: _Cell, number: int, change: Change) -> bytes:
        """The new cell, of its column's kind if the value is, and otherwise text."""
        column, old, new = change.column, change.old, change.new
        check_cell_length(len(new))
        style = cell.style if cell.end > cell.start else self._model_style(column)
        kind, body = "", ""
        if isinstance(truth := typed(new, column.kind), bool):
            kind, body = ' t="b"', f"<v>{truth:d}</v>"
        elif (value := self._stored_number(new, column.kind)) is not None:
            body = f"<v>{value}</v>"
            # A date is a number with a date's format, so the format must suit the new value.
            was_fitting = cell.is_number and self._stored_number(old, column.kind) is not None
            if not was_fitting:
                style = self._styles.formatted_like(style, self._model_style(column))
        elif new:
            text = _UNWRITABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", escape(new))
            kind, body = ' t="inlineStr"', f'<is><t xml:space="preserve">{text}</t></is>'
        reference = column_letters(column.place).decode() + str(number)
        styled = f' s="{style}"' if style else ""
        xml = f'<c r="{reference}"{styled}{kind}>{body}</c>'.encode()
        return re.sub(rb"</?", rb"\g<0>" + self._prefix, xml) if self._prefix else xml

    def _model_style(self, column: SheetColumn) -> int:
        if column.place not in self._model_styles:
            cells = self.cells_in(column.model_row) or {}
            self._model_styles[column.place] = cells.get(column.place, _Cell(0, 0)).style
        return self._model_styles[column.place]

    def _stored_number(self, text: str, kind: type) -> str | None:
        match value := typed(text, kind):
            case Decimal():
                return text
            case datetime.timedelta():
                return repr(value / _DAY)
            # Excel has no earlier dates, but for two months that it counts wrongly.
            case datetime.datetime() if (days := (value - self._epoch) / _DAY) > 60:
                return repr(days)
        return None
