"""What a scan gives back."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

import polars as pl

from cellsift.findings.findings import Findings


class Result:
    """The wrong cells and the smells of one table."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    @property
    def errors(self) -> pl.DataFrame:
        """A row for each flagged cell, likeliest first."""
        return self.findings.errors

    @property
    def smells(self) -> pl.DataFrame:
        """A row for each finding about whole columns, most serious first."""
        return self.findings.smells

    @property
    def probabilities(self) -> pl.DataFrame:
        """The probability that each cell is wrong, in the table's shape."""
        columns = self.findings.table.cells.columns
        return pl.DataFrame(self.findings.probabilities, schema=columns, orient="row")

    @property
    def changes(self) -> pl.DataFrame:
        """What `fixed` changes: row, source_row, column, old, new, reason."""
        return self.findings.changes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report: .html, .xlsx, .csv, .json or .parquet."""
        from cellsift.reports import write_report

        write_report(self.findings, path)

    def fixed(self, join: Iterable[Sequence[str]] = (), split: Iterable[str] = ()) -> Any:
        """The table with corrections and confident suggestions applied."""
        from cellsift.tables.writing import with_changes

        return with_changes(self.findings.table, self.findings.changes)
