"""The zip archive that a workbook is, and where its parts lie in it."""

import io
import posixpath
import re
from functools import cached_property
from urllib.parse import unquote
from xml.etree import ElementTree

from cellsift.errors import TableError
from cellsift.tables.archives import copy_archive, member_key, open_archive, password_error

ODS_PART = "content.xml"
_ODS_MANIFEST = "META-INF/manifest.xml"
_ROOT_LINKS = "_rels/.rels"
_TYPES_PART = "[Content_Types].xml"
_USUAL_MAIN_PART = "xl/workbook.xml"
_ODS_WHITE_SPACE = re.compile(rb"<text:(tab|line-break)\b[^>]*/>")


class Package:
    def __init__(self, data: bytes, name: str) -> None:
        self.archive, self._data = open_archive(data, name), data
        self._members = {member_key(each): each for each in self.archive.namelist()}
        self.main = self.linked("", "officeDocument") or self.member(_USUAL_MAIN_PART)
        """The part of an Excel workbook that lists its sheets."""
        if b"encryption-data" in self.read(_ODS_MANIFEST):
            raise password_error(name)
        is_other = re.search(rb"(wordprocessing|presentation)ml\.\w+\.main", self.read(_TYPES_PART))
        if is_other or not (self.main or self.member(ODS_PART)):
            raise TableError(
                f"{name} is a zip archive or a document, not a workbook. Unpack or export the "
                "table in it, and read that."
            )

    @cached_property
    def extension(self) -> str | None:
        """What a changed copy must be called; Excel refuses a name and macros that disagree."""
        if self.main is None:
            return ".ods"
        if self.main.lower().endswith(".bin"):
            return None
        return ".xlsm" if b"sheet.macroEnabled.main" in self.read(_TYPES_PART) else ".xlsx"

    def member(self, part: str) -> str | None:
        """The archive's own name for a part."""
        return self._members.get(member_key(part)) or self._members.get(member_key(unquote(part)))

    def read(self, part: str | None) -> bytes:
        """Nothing, if there is no such part."""
        member = part and self.member(part)
        return self.archive.read(member) if member else b""

    def linked(self, part: str | None, wanted: str) -> str | None:
        """The member that `part` links to, by the link's id or the last word of its type."""
        folder, file = posixpath.split(member_key(part or ""))
        links = self.read(posixpath.join(folder, "_rels", f"{file}.rels"))
        for link in ElementTree.fromstring(links) if links else ():
            if wanted in (link.get("Id"), link.get("Type", "").rpartition("/")[2]):
                target = link.attrib["Target"].replace("\\", "/")
                return self.member(posixpath.normpath(posixpath.join("/", folder, target)))
        return None

    def sheet_part(self, sheet: str) -> str:
        workbook = ElementTree.fromstring(self.read(self.main))
        entries = {entry.get("name"): entry for entry in workbook.iterfind(".//{*}sheet")}
        ids = {key.rpartition("}")[2]: value for key, value in entries[sheet].attrib.items()}
        if (part := self.linked(self.main, ids["id"])) is None:
            raise LookupError(f"sheet {sheet!r} is missing")
        return part

    def for_calamine(self) -> bytes:
        """The workbook without those liberties of its format that calamine does not know."""
        changed = {}
        if self.main is None:
            xml = self.read(ODS_PART)
            if _ODS_WHITE_SPACE.search(xml):
                spaces = {b"tab": b"\t", b"line-break": b"\n"}
                changed[ODS_PART] = _ODS_WHITE_SPACE.sub(lambda tag: spaces[tag[1]], xml)
        elif self.extension:
            if b"\\" in (links := self.read(_ROOT_LINKS)):
                changed[str(self.member(_ROOT_LINKS))] = links.replace(b"\\", b"/")
            for kind in "sharedStrings", "styles":
                usual = posixpath.join(posixpath.dirname(member_key(self.main)), f"{kind}.xml")
                if (part := self.linked(self.main, kind)) and not self.member(usual):
                    changed[usual] = self.read(part)
        if not changed:
            return self._data
        copy_archive(self.archive, plain := io.BytesIO(), changed)
        return plain.getvalue()
