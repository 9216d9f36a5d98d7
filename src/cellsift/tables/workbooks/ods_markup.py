"""The XML of an .ods workbook, where one tag may stand for many rows or cells."""

import html
import re
from collections.abc import Iterable, Iterator

from cellsift.tables import limits
from cellsift.tables.workbooks.areas import Area

_CELL = re.compile(rb"<(table:(?:covered-)?table-cell)(\s[^>]*?|)(?:/>|>(.*?)</\1>)", re.DOTALL)
_ROW = re.compile(rb"<(table:table-row)(\s[^>]*?|)(?:/>|>(.*?)</\1>)", re.DOTALL)
_SHEET = re.compile(rb"""<table:table\s[^>]*?table:name=(["'])(.*?)\1""")
_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*+|/?)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_MERGED = re.compile(rb"""number-(rows|columns)-spanned=["'](\d{1,9})""")
_ARRAY = re.compile(rb"""matrix-(rows|columns)-spanned=["'](\d{1,9})""")

Element = tuple[re.Match[bytes], range]
"""A row's or a cell's XML, and the positions that it stands for."""


def check_extent(content_xml: bytes, name: str) -> None:
    """The reader allots every cell up to the farthest, and a tag can repeat one without end."""
    row = column = last_row = last_column = 0
    for tag in _TAG.finditer(content_xml):
        kind, attributes = tag.groups()
        count = _repeats(attributes)
        if kind == b"-cell":
            column += count
            if b"value-type" in attributes and (row > last_row or column > last_column):
                last_row, last_column = row, max(column, last_column)
                limits.check_shape(name, last_row, last_column, len(content_xml) // 8)
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            row = column = last_row = last_column = 0


def _repeats(attributes: bytes) -> int:
    return int(found[1]) if (found := _REPEATS.search(attributes)) else 1


def sheet_rows(content_xml: bytes, sheet: str) -> list[Element]:
    tags = _SHEET.finditer(content_xml)
    starts = {html.unescape(tag[2].decode(errors="replace")): tag.end() for tag in tags}
    start = starts.get(sheet, len(content_xml))
    end = content_xml.find(b"</table:table>", start)
    return list(_elements(_ROW.finditer(content_xml, start, end), first=1))


def row_cells(row_body: bytes | None) -> Iterator[Element]:
    return _elements(_CELL.finditer(row_body or b""), first=0)


def merged_areas(rows: Iterable[Element]) -> list[Area]:
    return list(_areas(rows, _MERGED))


def array_areas(rows: Iterable[Element]) -> list[Area]:
    return list(_areas(rows, _ARRAY))


def uncalculated_areas(rows: Iterable[Element]) -> list[Area]:
    """Formulas with neither a value nor a text."""
    return [
        Area(numbers, places)
        for row, numbers in rows
        if b"table:formula=" in row[0]
        for cell, places in row_cells(row[3])
        if b"table:formula=" in cell[2] and b"value-type" not in cell[2] and not cell[3]
    ]


def _elements(matches: Iterable[re.Match[bytes]], first: int) -> Iterator[Element]:
    for match in matches:
        positions = range(first, first + _repeats(match[2]))
        yield match, positions
        first = positions.stop


def _areas(rows: Iterable[Element], spanning: re.Pattern[bytes]) -> Iterator[Area]:
    for row, numbers in rows:
        for cell, places in row_cells(row[3]) if spanning.search(row[0]) else ():
            if spans := dict(spanning.findall(cell[2])):
                height, width = int(spans.get(b"rows", 1)), int(spans.get(b"columns", 1))
                across = range(places.start, places.start + width)
                yield Area(range(numbers.start, numbers.start + height), across)
                if len(numbers) > 1 and width > 1:
                    # The repeats of a row: an area hides all but its first cell, as here.
                    yield Area(numbers, across[1:])
