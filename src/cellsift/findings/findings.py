"""Everything found in one table, as plain data for the reports."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from cellsift.problems.review import Review
from cellsift.support.arrays import Floats
from cellsift.support.inputs import File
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
        "problem": pl.String,
    }
)


@dataclass(frozen=True, eq=False)
class Findings:
    review: Review
    """The flagged cells under the user's decisions."""
    probabilities: Floats
    """Rows by columns."""
    smells: pl.DataFrame
    threshold: float
    labelled_rows: int
    """Those with every cell labelled."""
    notes: tuple[str, ...] = ()
    """What the user should know about this run, such as columns that the model does not know."""
    skipped: tuple[str, ...] = ()
    """The columns that were not judged: ignored, or unknown to the model."""
    skipped_kinds: tuple[str, ...] = ()
    """The kinds of error and smell that were ignored."""
    labelled_cells: int = 0
    """Those labelled in other rows."""
    inputs: tuple[File, ...] = ()
    """The files that were read besides the table's own. No output may replace one."""

    @property
    def table(self) -> Table:
        return self.review.flags.table

    @cached_property
    def errors(self) -> pl.DataFrame:
        """Flagged cells in `ERROR_SCHEMA`, likeliest first."""
        return self._numbered(self.review.cells).select(ERROR_SCHEMA.names())

    @property
    def problems(self) -> pl.DataFrame:
        return self.review.problems

    @cached_property
    def changes(self) -> pl.DataFrame:
        """What `fix` changes: row, source_row, column, old, new, reason."""
        made = self.review.cells.filter(pl.col("safe") & (pl.col("value") != pl.col("suggestion")))
        reason = pl.when("corrected").then(pl.lit("your correction")).otherwise("reason")
        changes = self._numbered(made).sort("row", "column")
        return changes.select(
            "row", "source_row", "column", old="value", new="suggestion", reason=reason
        )

    def _numbered(self, cells: pl.DataFrame) -> pl.DataFrame:
        source_rows = self.table.source_rows[cells["row"].to_numpy()]
        return cells.with_columns(source_row=pl.Series(source_rows, dtype=pl.Int64))
