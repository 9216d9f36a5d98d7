"""The model file: gzipped JSON that holds the reference rows, the labels and the settings.

It holds no derived statistics. They are learned again on loading, so a later release can change
them and still open the file.
"""

import gzip
import json
import os
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cellsift import __version__
from cellsift.errors import CellsiftError, SavedFileError
from cellsift.findings.choices import Choices
from cellsift.labels import RowLabel
from cellsift.method import Method, resolve
from cellsift.rules.reading import statement_from
from cellsift.rules.statement import RuleSet
from cellsift.storage.decision_records import decision_from, decision_record
from cellsift.support.arrays import Ints
from cellsift.support.inputs import Input
from cellsift.support.overwriting import output_path
from cellsift.tables.table import OddRow, Table
from cellsift.weights import weights_id

FORMAT, VERSION = "cellsift model", 2
_MOST_BYTES = 2**31
_OPENING = b'{"format": "cellsift model"'
_DAMAGE = (
    *(LookupError, TypeError, ValueError, AttributeError, OverflowError),
    *(CellsiftError, pl.exceptions.PolarsError),
)


class _SeedError(ValueError):
    pass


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
    history: Any = None
    """The guard's record of earlier batches, as JSON data."""
    rules: RuleSet = field(default_factory=RuleSet)
    release: str = __version__
    weights: str | None = field(default_factory=weights_id)
    """What made it. A model in format 1 does not name its weights."""

    def note_on_origin(self, path: str | os.PathLike[str]) -> str | None:
        """What to tell the user, if the model was made by another release or other weights."""
        if self.release != __version__:
            origin = f"cellsift {self.release}, and this is {__version__}"
        elif self.weights not in (None, weights_id()):
            origin = f"the weights {self.weights}, and these are {weights_id()}"
        else:
            return None
        return (
            f"The model {path} was made with {origin}. It opens whole, but its findings may "
            "differ from those it gave then. Save it again once you have checked them."
        )


def write_model(
    model: SavedModel, path: str | os.PathLike[str], inputs: Iterable[Input] = ()
) -> None:
    table = model.table
    document = {
        "format": FORMAT,
        "version": VERSION,
        "release": model.release,
        "weights": model.weights,
        "method": str(model.method),
        "seed": model.seed,
        **vars(model.choices),
        "decisions": [*map(decision_record, model.choices.decisions.values())],
        "rules": [each.record() for each in model.rules.statements],
        "covered": {name: [*map(int, rows)] for name, rows in table.covered.items()},
        "history": model.history,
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
                "structure": label.structure,
            }
            for row, label in sorted(model.labels.items())
        ],
        "skipped": sorted(model.skipped),
        "odd_rows": [vars(odd) for odd in table.odd_rows],
        "reference_rows": model.reference_rows.tolist(),
        "source_rows": table.source_rows.tolist(),
        "cells": {series.name: series.to_list() for series in table.cells},
    }
    with output_path(path, [*table.inputs, *inputs]) as draft:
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
        return _parse(_migrated(document))
    except _SeedError as error:
        raise SavedFileError(
            f"The model {path} is damaged: its seed is {error}, and a seed is a whole number from "
            f"0 to {2**31 - 1}. Restore it from a copy, or fit it again."
        ) from error
    except _DAMAGE as error:
        raise damaged from error


def _from_format_1(document: dict[str, Any]) -> dict[str, Any]:
    added: dict[str, Any] = {
        "release": "0.1.0",
        "weights": None,
        "decisions": [],
        "rules": [],
        "covered": {},
        "history": None,
    }
    labels = [each | {"structure": None} for each in document["labels"]]
    return document | added | {"labels": labels}


_MIGRATIONS = {1: _from_format_1}
"""Each takes a document in that format to the next."""


def _migrated(document: dict[str, Any]) -> dict[str, Any]:
    while (version := document["version"]) != VERSION:
        document = _MIGRATIONS[version](document) | {"version": version + 1}
    return document


def _parse(document: dict[str, Any]) -> SavedModel:
    decisions = {each.problem: each for each in map(decision_from, document["decisions"])}
    cells = pl.DataFrame(document["cells"], dict.fromkeys(document["cells"], pl.String))
    statements = [
        statement_from(record, f"The model's rule {number}")
        for number, record in enumerate(document["rules"], start=1)
    ]
    covered = {name: np.array(rows, np.intp) for name, rows in document["covered"].items()}
    odd_rows = tuple(OddRow(**odd) for odd in document["odd_rows"])
    source_rows = np.array(document["source_rows"], np.int64)
    model = SavedModel(
        Table(cells, source_rows, str(document["table_name"]), odd_rows=odd_rows, covered=covered),
        np.array(document["reference_rows"], np.intp),
        tuple(document["column_order"]),
        int(document["table_rows"]),
        {name: float(share) for name, share in dict(document["unique_shares"]).items()},
        resolve(document["method"]),
        int(document["seed"]),
        Choices.checked(document["threshold"], document["ignore"], document["accept"], decisions),
        {
            int(each["row"]): RowLabel(
                frozenset(each["wrong"]),
                frozenset(each["right"]),
                dict(each["corrections"]),
                each["structure"],
            )
            for each in document["labels"]
        },
        frozenset(map(int, document["skipped"])),
        document["history"],
        RuleSet(tuple(filter(None, statements))),
        str(document["release"]),
        document["weights"],
    )
    if not 0 <= model.seed < 2**31:
        raise _SeedError(model.seed)
    rows = [*model.reference_rows.tolist(), *model.labels, *model.skipped]
    named = {*model.unique_shares, *model.choices.accept}.union(
        *(label.wrong | label.right | set(label.corrections) for label in model.labels.values())
    )
    if not (
        sorted(model.column_order) == sorted(cells.columns)
        and named <= set(cells.columns)
        and len(source_rows) == cells.height >= len(model.reference_rows) > 0
        and 0 <= min(rows) <= max(rows) < cells.height
        and not any(series.has_nulls() for series in cells)
    ):
        raise ValueError("the parts do not fit together")
    return model
