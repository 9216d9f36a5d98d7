"""The folder of meta-datasets: a JSON Lines file of records for each smell."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from cellsift.errors import SavedFileError
from cellsift.smells.bert.records import KINDS, SCHEMA


def write_datasets(datasets: Mapping[str, pl.DataFrame], folder: Path) -> None:
    for kind, records in datasets.items():
        records.write_ndjson(_path(folder, kind))


def read_datasets(folder: str | Path) -> dict[str, pl.DataFrame]:
    return {kind: _read(_path(folder, kind)) for kind in KINDS}


def holds_datasets(folder: str | Path) -> bool:
    return any(_path(folder, kind).is_file() for kind in KINDS)


def is_dataset(path: Path) -> bool:
    return path in (_path(path.parent, kind) for kind in KINDS)


def _path(folder: str | Path, kind: str) -> Path:
    return Path(folder, f"{kind}.jsonl")


def _read(path: Path) -> pl.DataFrame:
    damaged = (
        f"{path} is not a meta-dataset: each line needs a table, a column, a text and a label of "
        "0 or 1. Mend it, or run 'cellsift smells build' again."
    )
    try:
        records = pl.read_ndjson(path.read_bytes(), schema=SCHEMA)
    except OSError as error:
        raise SavedFileError(
            f"Cannot read the meta-dataset {path}: {error.strerror}. "
            "Name the folder that 'cellsift smells build' wrote."
        ) from error
    except pl.exceptions.PolarsError as error:
        raise SavedFileError(damaged) from error
    if records.is_empty() or any(records.null_count().row(0)) or set(records["label"]) - {0, 1}:
        raise SavedFileError(damaged)
    return records
