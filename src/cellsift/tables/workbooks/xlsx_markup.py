"""What the XML of an .xlsx sheet says besides its values."""

import re
from collections import defaultdict
from string import ascii_uppercase, digits

from cellsift.tables import limits
from cellsift.tables.workbooks.areas import Area
from cellsift.tables.workbooks.package import Package

_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+\d{1,10})["'][^>]*+(?<!/)>""")
_MERGE = re.compile(rb"""mergeCell\s[^>]*?ref=["'](\w+):(\w+)""")
_ARRAY = re.compile(rb"<(?:\w+:)?f\s(?=[^>]*t=.(?:array|dataTable))[^>]*ref=.(\w+):(\w+)")
_FORMULA = re.compile(
    rb"""<(?:\w+:)?c(?=[^>]*\sr=["'](\w+))([^>]*+)>\s*<(?:\w+:)?f\b[^>]*+>"""
    rb"(?:[^<]*+</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_ANY_FORMULA = re.compile(rb"[<:]f[ >]")
_ASKS_FOR_CALCULATION = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")
_TEXT_RESULT = re.compile(rb"""\st=["']str""")


def check_extent(sheet_xml: bytes, name: str) -> None:
    """The reader allots every cell up to the farthest, so one stray cell could need terabytes."""
    references = b" ".join(_FILLED_CELL.findall(sheet_xml)).upper()
    letters = set(references.translate(None, digits.encode()).split())
    numbers = set(references.translate(None, ascii_uppercase.encode()).split())
    rows, columns = (
        max(map(int, numbers), default=0),
        max(map(column_place, letters), default=0) + 1,
    )
    limits.check_shape(name, rows, columns, len(sheet_xml) // 8)


def merged_areas(sheet_xml: bytes) -> list[Area]:
    return [_area(first, last) for first, last in _MERGE.findall(sheet_xml)]


def array_areas(sheet_xml: bytes) -> list[Area]:
    return [_area(first, last) for first, last in _ARRAY.findall(sheet_xml)]


def uncalculated_areas(package: Package, sheet_xml: bytes) -> list[Area]:
    """Each formula that no spreadsheet has worked out.

    Libraries leave the result out, or else write 0 for it and ask for a calculation on opening.
    """
    if not _ANY_FORMULA.search(sheet_xml):
        return []
    cells, results = [], defaultdict(list)
    for reference, attributes, result in _FORMULA.findall(sheet_xml):
        cell = _area(reference, reference)
        if result:
            results[cell.places].append((cell, result))
        elif not _TEXT_RESULT.search(attributes):
            cells.append(cell)
    was_calculated = package.linked(package.main, "calcChain")
    if _ASKS_FOR_CALCULATION.search(package.read(package.main)) and not was_calculated:
        for column in results.values():
            if all(result == b"0" for _, result in column):
                cells += [cell for cell, _ in column]
    return cells


def column_place(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    number = 0
    for letter in letters[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def column_letters(place: int) -> bytes:
    higher, last = divmod(place, 26)
    return (column_letters(higher - 1) if higher else b"") + bytes([ord("A") + last])


def _area(first: bytes, last: bytes) -> Area:
    (top, left), (bottom, right) = _position(first), _position(last)
    return Area(range(top, bottom + 1), range(left, right + 1))


def _position(reference: bytes) -> tuple[int, int]:
    letters = reference.rstrip(b"0123456789")
    return int(reference[len(letters) :][:10] or 0), column_place(letters.upper())
