"""The bytes of a file or stream: unpacked, and turned into UTF-8 by one decode."""

import codecs
import gzip
import io
import mmap
import os
import stat
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from cellsift.errors import TableError, UsageError
from cellsift.tables import limits

Data = bytes | mmap.mmap

_CHUNK = 1 << 20
_MAPPED_FROM = 64 << 20
_GZIP = b"\x1f\x8b"
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r\x1b"))
# Longest first: UTF-32's little-endian mark opens with UTF-16's.
_BYTE_ORDERS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


@dataclass(frozen=True)
class Content:
    """Where a table's bytes are, so that a writer can have them again."""

    name: str
    path: Path | None = None
    stamp: tuple[int, int] | None = None
    held: bytes | None = None
    """The bytes themselves, unless they are many and can be read again."""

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

    def load(self) -> Data:
        data = self.held if self.held is not None else self._mapped()
        return _unpack(data, self.name) if data[:2] == _GZIP else data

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


def codec_for(encoding: str | None, data: Data) -> str:
    """`encoding` in the form that keeps a byte order mark as text, so that a copy keeps it."""
    try:
        codec = codecs.lookup(encoding or "utf-8").name
        "a".encode(codec)
    except (LookupError, ValueError, TypeError):
        raise UsageError(
            f"{encoding!r} is not a text encoding. Give --encoding a name such as "
            "utf-8, cp1252 or utf-16."
        ) from None
    for mark, ordered in _BYTE_ORDERS.items():
        if data[: len(mark)] == mark and ordered.startswith(codec):
            return ordered
    return {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}.get(codec, codec)


def as_utf8(data: Data, codec: str, name: str) -> Data:
    """The text as valid UTF-8, with its byte order mark if it has one."""
    decoder = codecs.getincrementaldecoder(codec)()
    converted = io.BytesIO()
    for start in range(0, len(data), _CHUNK):
        try:
            text = decoder.decode(data[start : start + _CHUNK], start + _CHUNK >= len(data))
            if codec != "utf-8":
                converted.write(text.encode())
        except UnicodeError as error:
            raise _undecodable(data, start + getattr(error, "start", 0), codec, name) from None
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


def _undecodable(data: Data, offset: int, codec: str, name: str) -> TableError:
    for mark, ordered in _BYTE_ORDERS.items():
        if data[: len(mark)] == mark and codec != ordered:
            family = ordered[:6]
            return TableError(
                f"{name} is {family.upper()} text, not {codec.upper()}. Pass --encoding {family}."
            )
    if b"\0" in data[:4096] and codec == "utf-8":
        return _not_text(name)
    return TableError(
        f"{name}, line {line_at(data, offset)}: the text is not {codec.upper()}. Pass --encoding "
        "with the encoding it was saved in (Excel on Western Windows uses cp1252), "
        "or save it as UTF-8."
    )


def _not_text(name: str) -> TableError:
    return TableError(
        f"{name} is binary data, not a table in CSV, Excel, Parquet or JSON Lines. Export it as "
        "one of those; or, if it is UTF-16 text, pass --encoding utf-16."
    )
