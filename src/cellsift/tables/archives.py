"""Zip archives: opened safely, copied with some members changed, and searched for one table."""

import copy
import io
import sys
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from cellsift.errors import TableError
from cellsift.support.wording import listed
from cellsift.tables import limits
from cellsift.tables.formats import extension, format_of

ZIP = b"PK\x03\x04"
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)
_ENCRYPTED = 1
_SIGNS_OF_A_DOCUMENT = {"[content_types].xml", "_rels/.rels", "content.xml", "xl/workbook.xml"}


def open_archive(data: bytes, name: str) -> zipfile.ZipFile:
    """Open it, having measured what it really unpacks to: the sizes it declares may be false."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_unpacking(name, len(data), sum(part.file_size for part in archive.infolist()))
    unpacked = 0
    for part in archive.infolist():
        if part.flag_bits & _ENCRYPTED:
            raise password_error(name)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("unknown compression")
        unbounded = copy.copy(part)
        unbounded.file_size = sys.maxsize
        with archive.open(unbounded) as file:
            while chunk := file.read(1 << 20):
                unpacked += len(chunk)
                limits.check_unpacking(name, len(data), unpacked)
    return archive


def password_error(name: str) -> TableError:
    return TableError(f"{name} is protected by a password. Save a copy without one, and read that.")


def member_key(name: str) -> str:
    """Some writers use backslashes, and an office document's names ignore case."""
    return name.replace("\\", "/").lstrip("/").lower()


def table_member(data: bytes, name: str) -> str | None:
    """The one table that an archive holds; None if the archive is itself an office document."""
    names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    if not _SIGNS_OF_A_DOCUMENT.isdisjoint(map(member_key, names)):
        return None
    files = [each for each in names if not _is_clutter(member_key(each))]
    tables = [each for each in files if format_of(each)]
    # Beside a table, a .txt or .json file is a description of it.
    surer = [each for each in tables if extension(each) not in (".txt", ".json")]
    if len(found := surer or tables or files) != 1:
        held = f"{len(found):,} files ({listed(found)})" if found else "no file"
        raise TableError(
            f"{name} is a zip archive of {held}, not of one table. Unpack it, and read the table "
            "or the folder."
        )
    return found[0]


def copy_archive(
    source: zipfile.ZipFile, target: Path | IO[bytes], changed: Mapping[str, bytes]
) -> None:
    """`changed` gives the members that differ, and any to add."""
    packing = {each.filename: each.compress_type for each in source.infolist()}
    with zipfile.ZipFile(target, "w") as archive:
        for name in {**packing, **changed}:
            data = changed[name] if name in changed else source.read(name)
            archive.writestr(name, data, packing.get(name))


def _is_clutter(key: str) -> bool:
    return key.endswith("/") or key.startswith("__macosx/") or PurePosixPath(key).name[:1] == "."
