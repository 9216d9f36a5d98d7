"""Folders of Parquet files that hold one table, as Spark, Hive and Arrow write them."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

from cellsift.errors import TableError
from cellsift.tables.formats import Format, format_of

_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_PARTITION = re.compile(r"([^=]+)=(.*)")
_PART = re.compile(r"(part|data)[-._]\d|[0-9a-f]{32}-\d|\d+\.p")
# These keep old versions of rows beside the present ones, and a log of which is which.
_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}


def is_one_table(folder: Path) -> bool:
    """Whether a folder bears the marks of one table, and is not a collection of them."""
    try:
        entries = [entry for entry in folder.iterdir() if not _is_hidden(entry.name)]
        if format_of(folder.resolve().name) is Format.PARQUET or _log_in(folder):
            return True
        return bool(entries) and all(map(_is_piece, entries))
    except OSError:
        return False


def parquet_parts(folder: Path) -> list[Path]:
    """The table's files, in the order in which their rows are numbered."""
    if kind := _log_in(folder):
        raise TableError(
            f"{folder.name} is a table of {kind}, whose files also hold rows that were since "
            "changed. Load it with its own library or with Spark, and pass the frame."
        )
    paths = []
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        paths += [Path(parent, name) for name in names if not _is_hidden(name)]
    others = [path for path in paths if not _is_parquet(path)]
    if not paths or others:
        holding = f", and {others[0].name} in it is not Parquet" if others else ""
        raise TableError(f"{folder.name} is a folder{holding}. Name a table inside it.")
    # Hive leaves files of no bytes for empty parts.
    return sorted(filter(os.path.getsize, paths), key=_natural_order) or paths


def partition_values(relative: Path) -> dict[str, str]:
    found = filter(None, map(_PARTITION.fullmatch, relative.parts[:-1]))
    return {unquote(each[1]): unquote(each[2].replace(_NULL_PARTITION, "")) for each in found}


def _is_piece(entry: Path) -> bool:
    if entry.is_dir():
        return _PARTITION.fullmatch(entry.name) is not None
    return format_of(entry.name) is Format.PARQUET and _PART.match(entry.name) is not None


def _is_parquet(path: Path) -> bool:
    return format_of(path.name) is Format.PARQUET or bool(re.fullmatch(r"\d+_\d+", path.name))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "_")) and "=" not in name


def _log_in(folder: Path) -> str | None:
    return next((kind for pattern, kind in _LOGS.items() if any(folder.glob(pattern))), None)


def _natural_order(path: Path) -> list[str | int]:
    pieces = re.split(r"([0-9]+)", path.as_posix())
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)]


def _raise(error: OSError) -> None:
    raise error
