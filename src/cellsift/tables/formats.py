"""File formats, by extension."""

from enum import Enum, auto
from pathlib import PurePath


class Format(Enum):
    CSV = auto()
    EXCEL = auto()
    JSON = auto()
    PARQUET = auto()


_FORMATS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".psv", ".txt"], Format.CSV),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], Format.EXCEL),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], Format.JSON),
    **dict.fromkeys([".parquet", ".pq"], Format.PARQUET),
}


def extension(name: str) -> str:
    """In lower case, and looking through `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix


def format_of(name: str) -> Format | None:
    return _FORMATS.get(extension(name))
