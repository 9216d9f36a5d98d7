"""The zip archive that a workbook is: whether it is safe to open, and where a sheet lies in it."""

import copy
import io
import posixpath
import re
import sys
import zipfile
from xml.etree import ElementTree

from cellsift.errors import TableError
from cellsift.tables import limits

WORKBOOK_PART = "xl/workbook.xml"
_OTHER_WORKBOOK_PARTS = {"xl/workbook.bin", "content.xml"}
_FILLED_CELL_COLUMN = re.compile(rb"""\sr=["']([A-Z]+)\d+["'][^>]*+(?<!/)>""")
_FILLED_ROW = re.compile(rb"""row\s[^>]*?(?<=\s)r=["'](\d{1,10})["'][^>]*+(?<!/)>""")
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT_RESULT = b't="str"'


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """Open it, having measured what it really unpacks to: the sizes it declares may be false."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    if not {WORKBOOK_PART, *_OTHER_WORKBOOK_PARTS} & set(archive.namelist()):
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
    columns = max(map(column_place, set(_FILLED_CELL_COLUMN.findall(sheet_xml))), default=0) + 1
    rows = max(map(int, _FILLED_ROW.findall(sheet_xml)), default=0)
    limits.check_shape(name, rows, columns, len(sheet_xml) // 8)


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
