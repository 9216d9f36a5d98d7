"""The zip archive that a workbook is: whether it is safe to open, and where a sheet lies in it."""

import copy
import io
import posixpath
import re
import sys
import zipfile
from string import ascii_uppercase, digits
from xml.etree import ElementTree

from cellsift.errors import TableError
from cellsift.tables import limits

WORKBOOK_PART = "xl/workbook.xml"
ODS_PART = "content.xml"
_TYPES_PART = "[Content_Types].xml"
_BINARY_WORKBOOK_PART = "xl/workbook.bin"
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]+\d{1,10})["'][^>]*+(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^>]*+|/?)>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_RESULT = b't="str"'


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """Open it, having measured what it really unpacks to: the sizes it declares may be false."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {WORKBOOK_PART, ODS_PART, _BINARY_WORKBOOK_PART} & set(archive.namelist()):
        raise TableError(
            f"{name} is a zip archive, not a workbook. Unpack it, and read the table inside."
        )
    limits.check_unpacking(name, len(data), sum(part.file_size for part in archive.infolist()))
    unpacked = 0
    for part in archive.infolist():
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("unknown compression")
        unbounded = copy.copy(part)
        unbounded.file_size = sys.maxsize
        with archive.open(unbounded) as file:
            while chunk := file.read(1 << 20):
                unpacked += len(chunk)
                limits.check_unpacking(name, len(data), unpacked)
    return archive


def copy_extension(archive: zipfile.ZipFile) -> str | None:
    """What a changed copy must be called; Excel refuses a name and macros that disagree."""
    names = archive.namelist()
    if WORKBOOK_PART not in names:
        return ".ods" if ODS_PART in names else None
    has_macros = _TYPES_PART in names and b"sheet.macroEnabled.main" in archive.read(_TYPES_PART)
    return ".xlsm" if has_macros else ".xlsx"


def sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    """The name of the member that holds a sheet of an .xlsx workbook."""
    workbook = ElementTree.fromstring(archive.read(WORKBOOK_PART))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    entries = {entry.get("name"): entry for entry in workbook.iterfind(".//{*}sheet")}
    ids = {key.rpartition("}")[2]: value for key, value in entries[sheet].attrib.items()}
    return posixpath.normpath(posixpath.join("/xl", targets[ids["id"]])).lstrip("/")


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


def check_ods_extent(content_xml: bytes, name: str) -> None:
    """The same for every sheet of an .ods file, where one tag can repeat a cell without end."""
    row = column = last_row = last_column = 0
    for tag in _ODS_TAG.finditer(content_xml):
        kind, attributes = tag.groups()
        repeats = ods_repeats(attributes)
        if kind == b"-cell":
            column += repeats
            if b"value-type" in attributes and (row > last_row or column > last_column):
                last_row, last_column = row, max(column, last_column)
                limits.check_shape(name, last_row, last_column, len(content_xml) // 8)
        elif kind == b"-row":
            row, column = row + repeats, 0
        else:
            row = column = last_row = last_column = 0


def ods_repeats(attributes: bytes) -> int:
    return int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1


def has_uncalculated_formulas(sheet_xml: bytes) -> bool:
    """Whether a program wrote formulas that no spreadsheet has yet worked out."""
    for match in _UNCALCULATED.finditer(sheet_xml):
        cell = sheet_xml[sheet_xml.rfind(b"<c ", 0, match.start()) : match.start()]
        if _EMPTY_TEXT_RESULT not in cell:
            return True
    return False


def column_place(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    number = 0
    for letter in letters[:8]:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def column_letters(place: int) -> bytes:
    higher, last = divmod(place, 26)
    return (column_letters(higher - 1) if higher else b"") + bytes([ord("A") + last])
