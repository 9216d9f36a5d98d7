"""Everything found in one table, as plain data for the reports."""

from dataclasses import dataclass

import polars as pl

from cellsift.support.arrays import Floats
from cellsift.tables.table import Table

ERROR_KINDS = (
    "typo",
    "format",
    "missing",
    "placeholder",
    "outlier",
    "conflict",
    "duplicate",
    "encoding",
    "structure",
    "other",
)

ERROR_SCHEMA = pl.Schema(
    {
        "row": pl.Int64,
        "source_row": pl.Int64,
        "column": pl.String,
        "value": pl.String,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
        "suggestion": pl.String,
    }
)


@dataclass(frozen=True, eq=False)
class Findings:
    table: Table
    errors: pl.DataFrame
    """Flagged cells in `ERROR_SCHEMA`, likeliest first."""
    probabilities: Floats
    """Rows by columns."""
    smells: pl.DataFrame
    changes: pl.DataFrame
    """Corrections and confident suggestions: row, source_row, column, old, new, reason."""
    threshold: float
    labelled_rows: int
    notes: tuple[str, ...] = ()
    """What the user should know about this run, such as columns that the model does not know."""
