"""The labels file: a header line, then one JSON line for each thing the user said.

Lines are only ever added, under a lock, so a crash can harm nothing but the last one.
"""

import codecs
import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cellsift.errors import OutputError, SavedFileError, UsageError
from cellsift.storage.label_entries import Entry, from_record, to_record
from cellsift.support.atomic import atomic_path
from cellsift.support.inputs import File
from cellsift.support.overwriting import LABELS_SUFFIX, refuse_overwriting

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 2
"""Format 1 is the same, without decisions on problems."""

_HEADER = {"cellsift": "labels", "format": FORMAT}
_ENTRY_START = b'{"action": "'
_LOCK_SECONDS = 10


def default_labels_path(table_path: str | os.PathLike[str], sheet: str | None = None) -> Path:
    """`TABLE.labels.jsonl`, or `TABLE.SHEET.labels.jsonl` for a sheet of a workbook."""
    table = Path(table_path)
    if sheet is None:
        return table.with_name(table.name + LABELS_SUFFIX)
    portable = re.sub(r'[\x00-\x1f<>:"/\\|?*]', lambda found: f"%{ord(found[0]):02X}", sheet)
    return table.with_name(f"{table.name}.{portable}{LABELS_SUFFIX}")


@dataclass(frozen=True)
class Saved:
    entries: tuple[Entry, ...] = ()
    """Oldest first."""
    sound: bytes = b""
    """The file without its torn end."""
    torn: bool = False
    """Whether the last line was cut short, as by a crash before its label was confirmed."""
    format: int = FORMAT
    """That of its first header."""


class LabelsFile:
    """A labels file, which need not exist yet. Reading never writes and takes no lock."""

    def __init__(self, path: str | os.PathLike[str], inputs: Sequence[File] = ()) -> None:
        """`inputs` are the table's files. It is made no more readable than they are."""
        refuse_overwriting(path, inputs)
        self.path, self._inputs = Path(path), inputs
        self._saved = Saved()

    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> Saved:
        """What the file holds now. Only lines added since the last call are parsed."""
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = b""
        except OSError as error:
            raise SavedFileError(
                f"Cannot read the labels file {self.path}: {error.strerror}. "
                "Name a readable file with --labels-file."
            ) from error
        known = self._saved
        if content == known.sound and not known.torn:
            return known
        if not (known.entries and known.sound.endswith(b"\n") and content.startswith(known.sound)):
            known = Saved()
        self._saved = self._parse(content, known)
        return self._saved

    def append(self, entry: Entry) -> None:
        """Add an entry. It is on disk when this returns."""
        try:
            line = _line(to_record(entry))
        except UnicodeEncodeError as error:
            raise UsageError(
                "That text holds bytes that are not valid Unicode, so it was not saved. "
                "Type it again; a terminal must be set to UTF-8."
            ) from error
        with self.locked():
            saved = self.read()
            sound = saved.sound
            if not sound.removeprefix(codecs.BOM_UTF8).strip():
                self._create(_line(_HEADER) + line)
                return
            if saved.format < FORMAT:
                self._create(_migrated(sound) + line)
                return
            os.truncate(self.path, len(sound))
            try:
                with self.path.open("ab") as file:
                    file.write(line if sound.endswith(b"\n") else b"\n" + line)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError:
                # The user is told that it was not saved, so no part of it may stay.
                os.truncate(self.path, len(sound))
                raise

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other writers out, so that what is read inside still holds when appending."""
        try:
            with self._lock:
                yield
        except TimeoutError as error:
            raise OutputError(
                f"Cannot save to {self.path}: another cellsift has held it for "
                f"{_LOCK_SECONDS} seconds. Close that one and try again."
            ) from error
        except OSError as error:
            raise OutputError(
                f"Cannot save to {self.path}: {error.strerror or error}. Free some space, "
                "or choose a writable place with --labels-file."
            ) from error

    @cached_property
    def _lock(self) -> "BaseFileLock":
        # Imported here because commands that only read labels should start quickly.
        from filelock import FileLock

        target = self.path.resolve()
        return FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_SECONDS)

    def _create(self, content: bytes) -> None:
        target = self.path.resolve()
        with atomic_path(target, self._inputs) as draft:
            draft.write_bytes(content)
        # The new name must reach the disk too. Windows and some file systems cannot be asked.
        with suppress(OSError):
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _parse(self, content: bytes, known: Saved) -> Saved:
        entries = list(known.entries)
        has_header, version = bool(entries), known.format
        lines = content[len(known.sound) :].removeprefix(codecs.BOM_UTF8).split(b"\n")
        torn = has_header or any(line.strip() for line in lines[:-1])
        torn = torn and _is_torn(lines[-1])
        if torn:
            content = content[: -len(lines.pop())]
        for number, line in enumerate(lines, start=known.sound.count(b"\n") + 1):
            if not line.strip():
                continue
            record = _record(line)
            # A header may come again, where two files were joined end to end.
            if not has_header or (record is not None and "cellsift" in record):
                found = self._check_header(record)
                version = version if has_header else found
                has_header = True
            else:
                entries.append(self._entry(record, number))
        return Saved(tuple(entries), content, torn, version)

    def _check_header(self, record: dict[str, Any] | None) -> int:
        version = record.get("format") if record and record.get("cellsift") == "labels" else None
        if not isinstance(version, int) or version < 1:
            raise SavedFileError(
                f"{self.path} is not a cellsift labels file, so it was left untouched. "
                "Move it away, or name another file with --labels-file."
            )
        if version > FORMAT:
            raise SavedFileError(
                f"{self.path} was written by a newer cellsift (labels format {version}; this "
                f"release reads up to {FORMAT}), so it was left untouched. Upgrade cellsift."
            )
        return version

    def _entry(self, record: dict[str, Any] | None, number: int) -> Entry:
        try:
            return from_record(record)
        except ValueError as error:
            raise SavedFileError(
                f"The labels file {self.path} is damaged at line {number}: {error}. "
                "It was left untouched. Mend or delete that line; the others stand without it."
            ) from error


def _migrated(content: bytes) -> bytes:
    """An older file under today's header, so that an older release says that it is too new."""
    _, _, entries = content.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")
    return _line(_HEADER) + entries + b"\n" * (entries[-1:] not in (b"", b"\n"))


def _line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def _record(line: bytes) -> dict[str, Any] | None:
    try:
        record = json.loads(line.decode())
        if b"\\u" in line:
            _line(record)  # An escape can spell half a surrogate pair, which is not text.
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _is_torn(last_line: bytes) -> bool:
    """Whether this is the start of an entry. A power cut can leave zeros in place of the rest."""
    start = last_line.rstrip(b"\0")[: len(_ENTRY_START)]
    return bool(last_line) and _ENTRY_START.startswith(start) and _record(last_line) is None
