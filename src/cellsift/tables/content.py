"""The bytes of a file or stream: unpacked, and turned into UTF-8 by one decode."""

import codecs
import gzip
import io
import mmap
import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from cellsift.errors import TableError, UsageError
from cellsift.tables import archives, limits
from cellsift.tables.formats import Format, format_of

Data = bytes | mmap.mmap

_CHUNK = 1 << 20
_MAPPED_FROM = 64 << 20
_GZIP = b"\x1f\x8b"
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r\x1b"))


@dataclass(frozen=True)
class Content:
    """Where a table's bytes are, so that a writer can have them again."""

    name: str
    path: Path | None = None
    stamp: tuple[int, int] | None = None
    held: bytes | None = None
    """The bytes themselves, unless they are many and can be read again."""
    member: str | None = None
    """The table's name in the zip archive that holds it."""

    @classmethod
    def of_file(cls, path: Path) -> "Content":
        with path.open("rb") as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                return cls.of_stream(file, path.name)
            if status.st_size < _MAPPED_FROM:
                return cls(path.name, path, held=file.read())
            return cls(path.name, path, _stamp(status))

    @classmethod
    def of_stream(cls, stream: IO[bytes], name: str) -> "Content":
        received = io.BytesIO()
        while chunk := stream.read(_CHUNK):
            if not received.tell() and not chunk.strip(b"\0"):
                raise _not_text(name)
            received.write(chunk)
            if received.tell() > limits.MAX_UNPACKED_BYTES:
                raise TableError(
                    f"{name} holds more than {limits.MAX_UNPACKED_BYTES:,} bytes, which is the "
                    "limit for a stream. Save it to a file, and read that."
                )
        return cls(name, held=received.getvalue())

    @property
    def file_name(self) -> str:
        """The name whose extension is the table's."""
        return self.member or self.name

    def with_member(self) -> "Content":
        """The table inside, if this is a zip archive of one."""
        if (data := self._stored())[:4] != archives.ZIP:
            return self
        try:
            return replace(self, member=archives.table_member(data[:], self.name))
        except archives.DAMAGE as error:
            if format_of(self.name) is Format.EXCEL:
                return self
            raise _damaged_zip(self.name, error) from None

    def archive(self) -> zipfile.ZipFile:
        try:
            return archives.open_archive(self._stored()[:], self.name)
        except archives.DAMAGE as error:
            raise _damaged_zip(self.name, error) from None

    def load(self) -> Data:
        data = self.archive().read(self.member) if self.member else self._stored()
        return _unpack(data, self.name) if data[:2] == _GZIP else data

    def _stored(self) -> Data:
        return self.held if self.held is not None else self._mapped()

    def _mapped(self) -> mmap.mmap:
        assert self.path is not None
        if not self.path.exists() or _stamp(self.path.stat()) != self.stamp:
            raise TableError(f"{self.name} has changed since it was read. Read it again.")
        with self.path.open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def release(data: Data) -> None:
    """Let go of the pages of a mapped file that have been read; they return on demand."""
    if isinstance(data, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        data.madvise(mmap.MADV_DONTNEED)


def chunks(data: Any, start: int, end: int) -> Iterator[Any]:
    """A stretch of bytes or text, without ever holding much of a mapped file in memory."""
    for position in range(start, end, _CHUNK):
        yield data[position : min(position + _CHUNK, end)]
        release(data)


def codec_for(encoding: str | None) -> str:
    try:
        codec = codecs.lookup(encoding or "utf-8").name
        "a".encode(codec)
    except (LookupError, ValueError, TypeError):
        raise UsageError(
            f"{encoding!r} is not a text encoding. Give --encoding a name such as "
            "utf-8, cp1252 or utf-16."
        ) from None
    return codec


def as_utf8(data: Data, codec: str, name: str) -> Data:
    """The text as valid UTF-8. Text that is so already is checked, and not copied."""
    converted, lines = io.BytesIO(), 1
    try:
        for text in codecs.iterdecode(chunks(data, 0, len(data)), codec):
            lines += text.count("\n")
            if codec != "utf-8":
                converted.write(text.encode())
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            lines += error.object.count(b"\n", 0, error.start)
        raise TableError(
            f"{name}, line {lines}: this is not {codec.upper()} text. Pass --encoding with the "
            "encoding it was saved in (Excel writes cp1252 in the West, and utf-16 for Unicode "
            "Text). If it is a binary file, export its table as CSV, Excel or Parquet."
        ) from None
    result = data if codec == "utf-8" else converted.getvalue()
    head = result[:4096]
    if len(head.translate(None, _CONTROL_BYTES)) < 0.7 * len(head):
        raise _not_text(name)
    return result


def text_start(data: Data) -> int:
    return len(codecs.BOM_UTF8) if data[:3] == codecs.BOM_UTF8 else 0


def line_at(data: Data, offset: int) -> int:
    """The line number that a text editor shows for a byte."""
    before = data[:offset]
    return 1 + before.count(b"\n") + before.count(b"\r") - before.count(b"\r\n")


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def _unpack(data: Data, name: str) -> bytes:
    packed, unpacked = io.BytesIO(data), io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            while chunk := file.read(_CHUNK):
                unpacked.write(chunk)
                limits.check_unpacking(name, packed.tell(), unpacked.tell())
    except (OSError, EOFError, zlib.error) as error:
        raise TableError(
            f"{name} is a damaged or unfinished gzip file ({error}). Fetch or pack it again."
        ) from None
    return unpacked.getvalue()


def _damaged_zip(name: str, error: Exception) -> TableError:
    return TableError(
        f"{name} is a damaged zip archive, or is packed in a rare way ({error}). Unpack it, or "
        "fetch it again."
    )


def _not_text(name: str) -> TableError:
    return TableError(
        f"{name} is binary data, not a table in CSV, Excel, Parquet or JSON Lines. Export it as "
        "one of those; or, if it is UTF-16 text, pass --encoding utf-16-le."
    )
