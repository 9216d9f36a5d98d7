"""The model file: gzipped JSON that holds the reference rows, the labels and the settings.

It holds no derived statistics. They are learned again on loading, so a later release can change
them and still open the file.
"""

import gzip
import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import CellsiftError, SavedFileError
from cellsift.findings.choices import Choices
from cellsift.labels import RowLabel
from cellsift.method import Method, resolve
from cellsift.support.arrays import Ints
from cellsift.support.atomic import atomic_path
from cellsift.tables.table import OddRow, Table

FORMAT, VERSION = "cellsift model", 1
_MOST_BYTES = 2**31
_OPENING = b'{"format": "cellsift model"'


@dataclass(frozen=True, eq=False)
class SavedModel:
    table: Table
    """The reference rows, and any labelled ones beside them."""
    reference_rows: Ints
    column_order: tuple[str, ...]
    table_rows: int
    unique_shares: Mapping[str, float]
    method: Method
    seed: int
    choices: Choices
    labels: Mapping[int, RowLabel]
    skipped: frozenset[int]


def write_model(model: SavedModel, path: str | os.PathLike[str]) -> None:
    table = model.table
    document = {
        "format": FORMAT,
        "version": VERSION,
        "method": str(model.method),
        "seed": model.seed,
        **vars(model.choices),
        "table_name": Path(table.name).name if table.path else table.name,
        "table_rows": model.table_rows,
        "unique_shares": model.unique_shares,
        "column_order": model.column_order,
        "labels": [
            {
                "row": row,
                "wrong": sorted(label.wrong),
                "right": sorted(label.right),
                "corrections": label.corrections,
            }
            for row, label in sorted(model.labels.items())
        ],
        "skipped": sorted(model.skipped),
        "odd_rows": [vars(odd) for odd in table.odd_rows],
        "reference_rows": model.reference_rows.tolist(),
        "source_rows": table.source_rows.tolist(),
        "cells": {series.name: series.to_list() for series in table.cells},
    }
    with atomic_path(path) as draft:
        draft.write_bytes(gzip.compress(json.dumps(document).encode(), compresslevel=3, mtime=0))


def read_model(path: str | os.PathLike[str]) -> SavedModel:
    mend = "Make one with 'cellsift fit TABLE -o MODEL'."
    damaged = SavedFileError(
        f"The model {path} is damaged. Restore it from a copy, or fit it again."
    )
    try:
        with gzip.open(path) as file:
            opening = file.read(len(_OPENING))
            if opening != _OPENING:
                raise SavedFileError(f"{path} is not a cellsift model. {mend}")
            document = json.loads(opening + file.read(_MOST_BYTES))
    except gzip.BadGzipFile as error:
        if str(error).startswith("Not a gzipped file"):
            raise SavedFileError(f"{path} is not a cellsift model. {mend}") from error
        raise damaged from error
    except OSError as error:
        raise SavedFileError(f"Cannot read the model {path}: {error.strerror}. {mend}") from error
    except (EOFError, zlib.error, ValueError, RecursionError) as error:
        raise damaged from error
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise SavedFileError(
            f"The model {path} is in format {version}, from a newer release; this one reads up to "
            f"format {VERSION}. Upgrade cellsift."
        )
    try:
        return _parse(document)
    except (LookupError, TypeError, ValueError, CellsiftError, pl.exceptions.PolarsError) as error:
        raise damaged from error


def _parse(document: dict[str, Any]) -> SavedModel:
    cells = pl.DataFrame(document["cells"], dict.fromkeys(document["cells"], pl.String))
    odd_rows = tuple(OddRow(**odd) for odd in document["odd_rows"])
    source_rows = np.array(document["source_rows"], np.int64)
    model = SavedModel(
        Table(cells, source_rows, str(document["table_name"]), odd_rows=odd_rows),
        np.array(document["reference_rows"], np.intp),
        tuple(document["column_order"]),
        int(document["table_rows"]),
        {name: float(share) for name, share in dict(document["unique_shares"]).items()},
        resolve(document["method"]),
        int(document["seed"]),
        Choices.checked(document["threshold"], document["ignore"], document["accept"]),
        {
            int(each["row"]): RowLabel(
                frozenset(each["wrong"]), frozenset(each["right"]), dict(each["corrections"])
            )
            for each in document["labels"]
        },
        frozenset(map(int, document["skipped"])),
    )
    rows = [*model.reference_rows.tolist(), *model.labels, *model.skipped]
    named = {*model.unique_shares, *model.choices.accept}.union(
        *(label.wrong | label.right | set(label.corrections) for label in model.labels.values())
    )
    if not (
        document["version"] == VERSION
        and sorted(model.column_order) == sorted(cells.columns)
        and named <= set(cells.columns)
        and len(source_rows) == cells.height >= len(model.reference_rows) > 0
        and 0 <= min(rows) <= max(rows) < cells.height
        and not any(series.has_nulls() for series in cells)
    ):
        raise ValueError("the parts do not fit together")
    return model
