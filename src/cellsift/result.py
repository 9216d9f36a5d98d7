"""What a scan gives back."""

import os
import warnings
from collections.abc import Sequence
from typing import Any

import polars as pl

from cellsift.errors import CellsiftWarning
from cellsift.findings.findings import Findings
from cellsift.problems.deciding import spellings
from cellsift.reports import write_report
from cellsift.reports.text import one_line
from cellsift.support.terminal import printable


class Result:
    """The wrong cells and the smells of one table."""

    def __init__(self, findings: Findings) -> None:
        self.findings = findings

    @property
    def errors(self) -> pl.DataFrame:
        """A row for each flagged cell, likeliest first."""
        return self.findings.errors

    @property
    def problems(self) -> pl.DataFrame:
        """A row for each set of cells that one decision settles, the weightiest first."""
        return self.findings.problems

    @property
    def dismissed(self) -> pl.DataFrame:
        """The dismissed problems, the latest first, each with how many cells it hides here."""
        return self.findings.review.dismissed

    def spellings(self, problem: str) -> list[tuple[str, int]]:
        """The variants that a problem merges, the survivor first, each with its number of rows."""
        return spellings(self.findings.review, problem)

    @property
    def smells(self) -> pl.DataFrame:
        """A row for each finding about whole columns, most serious first."""
        return self.findings.smells

    @property
    def probabilities(self) -> pl.DataFrame:
        """The probability that each cell is wrong, in the table's shape."""
        columns = self.findings.table.cells.columns
        return pl.DataFrame(dict(zip(columns, self.findings.probabilities.T, strict=True)))

    @property
    def changes(self) -> pl.DataFrame:
        """What `fixed` changes: row, source_row, column, old, new, reason."""
        return self.findings.changes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a report: .html, .xlsx, .csv, .json or .parquet."""
        write_report(self.findings, path)

    def fixed(self, *, join: Sequence[Any] = (), split: Sequence[str] = ()) -> Any:
        """The table with your corrections, the safe repairs and the approved ones applied.

        It is the kind of frame that was scanned, or a Polars frame of text for a path. `join`
        names columns to make one of, as `["first", "last"]` or a list of such groups; `split`
        names columns whose cells hold several values.
        """
        from cellsift.tables.writing import like_source, with_changes

        if join or split:
            return like_source(self._reshaped(join, split), self.findings.table)
        return with_changes(self.findings.table, self.changes)

    def save_fixed(
        self, path: str | os.PathLike[str], *, join: Sequence[Any] = (), split: Sequence[str] = ()
    ) -> pl.DataFrame:
        """Write what `fixed` gives, in the form of the file that was scanned.

        Returns the changes made: `changes`, less any that the format cannot take.
        """
        from cellsift.tables.writing import unmade_note, write_cells, write_copy

        table = self.findings.table
        if not (join or split):
            made = write_copy(table, self.changes, path, self.findings.inputs)
            if unmade := self.changes.height - made.height:
                warnings.warn(unmade_note(table, unmade), CellsiftWarning, stacklevel=2)
            return made
        write_cells(self._reshaped(join, split), path, table, self.findings.inputs)
        return self.changes

    def _reshaped(self, join: Sequence[Any], split: Sequence[str]) -> pl.DataFrame:
        from cellsift.smells.reshaping import join_split, split_multiple
        from cellsift.tables.writing import changed_cells

        cells = changed_cells(self.findings.table, self.changes)
        for group in [join] if join and isinstance(join[0], str) else join:
            cells = join_split(cells, group)
        for column in [split] if isinstance(split, str) else split:
            cells = split_multiple(cells, column)
        return cells

    def __repr__(self) -> str:
        return printable(f"<Result of {self.findings.table.name}: {one_line(self.findings)}>")

    def _repr_html_(self) -> str:
        from cellsift.reports.notebook import notebook_html

        return notebook_html(self.findings)
