"""Rewrite cells in the XML of an .ods workbook."""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cache, partial
from xml.sax.saxutils import escape

from cellsift.errors import OutputError
from cellsift.tables.edits import Edit, spliced
from cellsift.tables.table import Table
from cellsift.tables.workbooks.areas import is_inside
from cellsift.tables.workbooks.changes import Change, Changes, damaged_row, typed
from cellsift.tables.workbooks.ods_markup import Element, array_areas, row_cells, sheet_rows
from cellsift.tables.workbooks.package import ODS_PART, Package
from cellsift.tables.workbooks.reading import SheetColumn

_META_PART = "meta.xml"
_GENERATOR = re.compile(rb"(?<=<meta:generator>)[^<]*")
_REPEATS = re.compile(rb"""\stable:number-\w+-repeated=["']\d+["']""")
_VALUE = re.compile(rb"""\s(?:office|calcext):[\w-]+=(["']).*?\1""")
_STYLE = re.compile(rb"""\stable:style-name=["']([^"']*)["']""")
_UNFORMATTED_STYLE = re.compile(
    rb"""<style:style(?![^>]*data-style-name)(?=[^>]*parent-style-name=.Default["'])"""
    rb"""[^>]*\sstyle:name=["']([^"']*)"""
)
_KIND = re.compile(rb"office:value-type=.(\w+)")
_UNIT = re.compile(rb"""\soffice:(?:value-type=.(?:percentage|currency)|currency=.\w+).""")
# Comments and drawings that are attached to a cell have paragraphs of their own.
_ATTACHED_OR_TEXT = re.compile(
    rb"(<(office:annotation|draw:[\w-]+)\b[^>]*(?<!/)>.*?</\2>)|<text:p\b(?:[^>]*/>|.*?</text:p>)",
    re.DOTALL,
)
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")
_FRAGILE_SPACE = re.compile(r"^ |(?<= ) | $")


def patched_ods(
    source: Package, table: Table, changes: Changes
) -> tuple[dict[str, bytes], list[Change]]:
    """The members that differ, and the changes left out because they fall on formulas."""
    xml = source.read(ODS_PART)
    rows = sheet_rows(xml, str(table.sheet))
    if (last := max(changes, default=0)) >= (rows[-1][1].stop if rows else 1):
        raise damaged_row(table.name, last)
    areas = array_areas(rows)
    unmade = []

    unformatted = set(_UNFORMATTED_STYLE.findall(xml))
    model_style = cache(partial(_model_style, rows))

    def changed_cell(number: int, cell: re.Match[bytes], place: int) -> bytes:
        change = changes[number][place]
        if b"table:formula=" in cell[2] or is_inside(areas, number, place):
            unmade.append(change)
            return _repeated(cell, b"columns", 1)
        return _cell_xml(cell, change, model_style(change.column), unformatted)

    def changed_row(row: re.Match[bytes], number: int) -> bytes:
        body = _filled_out(row[3] or b"", width=max(changes[number]) + 1)
        cells = row_cells(body)
        edits = _edits(cells, b"columns", changes[number], partial(changed_cell, number))
        return _tag(row[1], _REPEATS.sub(b"", row[2]), b"".join(spliced(body, edits)))

    parts = {ODS_PART: b"".join(spliced(xml, _edits(rows, b"rows", changes, changed_row)))}
    if source.member(_META_PART):
        # LibreOffice works formulas out again only in files that another program wrote.
        parts[_META_PART] = _GENERATOR.sub(b"cellsift", source.read(_META_PART))
    return parts, unmade


def _edits(
    elements: Iterable[Element],
    axis: bytes,
    wanted: Iterable[int],
    changed: Callable[[re.Match[bytes], int], bytes],
) -> Iterator[Edit[bytes]]:
    """Replace the elements at the `wanted` positions, cutting repeated ones around them."""
    waiting = sorted(wanted, reverse=True)
    for match, positions in elements:
        pieces, done = [], positions.start
        while waiting and waiting[-1] in positions:
            position = waiting.pop()
            pieces += [_repeated(match, axis, position - done), changed(match, position)]
            done = position + 1
        if pieces:
            pieces.append(_repeated(match, axis, positions.stop - done))
            yield match.start(), match.end(), b"".join(pieces)


def _repeated(element: re.Match[bytes], axis: bytes, count: int) -> bytes:
    repeats = b' table:number-%s-repeated="%d"' % (axis, count) if count > 1 else b""
    attributes = _REPEATS.sub(b"", element[2]) + repeats
    return _tag(element[1], attributes, element[3] or b"") if count else b""


def _tag(name: bytes, attributes: bytes, body: bytes) -> bytes:
    return b"<%s%s>%s</%s>" % (name, attributes, body, name)


def _filled_out(row_body: bytes, width: int) -> bytes:
    missing = width - sum(len(places) for _, places in row_cells(row_body))
    return row_body + b"<table:table-cell/>" * missing


def _model_style(rows: list[Element], column: SheetColumn) -> bytes:
    body = next((row[3] for row, numbers in rows if column.model_row in numbers), None) or b""
    cells = row_cells(body)
    style = _STYLE.search(next((cell[2] for cell, places in cells if column.place in places), b""))
    return style[0] if style else b""


def _cell_xml(
    cell: re.Match[bytes], change: Change, model_style: bytes, unformatted: set[bytes]
) -> bytes:
    attributes = _VALUE.sub(b"", _REPEATS.sub(b"", cell[2]))
    kind, stored = b' office:value-type="%s"', b""
    match value := typed(change.new, change.column.kind):
        case bool():
            stored = kind % b"boolean" + b' office:boolean-value="%s"' % str(value).lower().encode()
        case Decimal():
            unit = b"".join(_UNIT.findall(cell[2]))
            stored = (unit or kind % b"float") + b' office:value="%s"' % change.new.encode()
        case datetime.datetime():
            moment = change.new.replace(" ", "T").encode()
            stored = kind % b"date" + b' office:date-value="%s"' % moment
        case datetime.timedelta():
            parts = tuple(change.new.encode().split(b":"))
            stored = kind % b"time" + b' office:time-value="PT%sH%sM%sS"' % parts
        case str() if value:
            stored = kind % b"string"
    is_plain = isinstance(value, Decimal) and not unformatted.isdisjoint(_STYLE.findall(cell[2]))
    if not (isinstance(value, str) or is_plain) and _KIND.findall(stored) != _KIND.findall(cell[2]):
        # The format must suit the new value, or a number would show as a date.
        attributes = _STYLE.sub(b"", attributes) + model_style
    body = _ATTACHED_OR_TEXT.sub(rb"\1", cell[3] or b"") + _paragraphs(change.new)
    return _tag(cell[1], attributes + stored, body)


def _paragraphs(text: str) -> bytes:
    if unwritable := _UNWRITABLE.search(text):
        raise OutputError(
            f"An .ods cell cannot hold the character {unwritable[0]!r}. Write .xlsx or .csv."
        )
    lines = (_FRAGILE_SPACE.sub("<text:s/>", escape(line)) for line in text.split("\n") if text)
    return (
        "".join(f"<text:p>{line}</text:p>" for line in lines).replace("\t", "<text:tab/>").encode()
    )
