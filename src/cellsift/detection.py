"""Run an inspector over a whole table and gather the findings."""

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.findings.findings import ERROR_KINDS, ERROR_SCHEMA, Findings
from cellsift.inspection import Inspector
from cellsift.pipeline import Pipeline
from cellsift.representation.evidence import Peers
from cellsift.support.arrays import Floats
from cellsift.support.wording import listed
from cellsift.tables.table import Table


class Detection:
    """`cells` is `table` in the pipeline's form, and `peers` describes it."""

    def __init__(
        self,
        pipeline: Pipeline,
        inspector: Inspector,
        table: Table,
        cells: pl.DataFrame,
        peers: Peers,
        is_whole: bool = True,
    ) -> None:
        self._is_whole = is_whole
        self._pipeline, self._inspector = pipeline, inspector
        self._table, self._cells, self._peers = table, cells, peers

    def probabilities(self) -> Floats:
        """Rows by the table's own columns."""
        needs_kinds = not set(self._inspector.choices.ignore).isdisjoint(ERROR_KINDS)
        return self._run(explain=needs_kinds)[0]

    def findings(self, smells: pl.DataFrame, labelled_rows: int) -> Findings:
        probabilities, parts = self._run(explain=True)
        empty = (
            ERROR_SCHEMA.to_frame()
            .drop("source_row")
            .with_columns(safe=False, rule=pl.lit(""), cause=pl.lit(""))
            .clear()
        )
        flagged = pl.concat([empty, *parts], how="diagonal")
        errors = pl.concat([self._structure(), flagged], how="diagonal")
        errors = self._numbered(errors).select(ERROR_SCHEMA.names())
        errors = errors.sort(-pl.col("probability"), "row", maintain_order=True)
        known = self._inspector.layout.positions
        extra = [repr(header) for header in self._table.cells.columns if header not in known]
        notes = (
            (f"Not judged, because the model has no such column: {listed(extra)}.",)
            if extra
            else ()
        )
        threshold, changes = self._inspector.choices.threshold, self._changes(flagged)
        return Findings(
            self._table, errors, probabilities, smells, changes, threshold, labelled_rows, notes
        )

    def _run(self, explain: bool) -> tuple[Floats, list[pl.DataFrame]]:
        inspector, cells = self._inspector, self._table.cells
        probabilities = np.zeros(cells.shape, np.float32, order="F")
        places = [cells.get_column_index(header) for header in inspector.layout.headers]

        def work(batch: Batch, start: int) -> list[pl.DataFrame]:
            if explain:
                chances, *flagged = inspector.examine(batch, start)
            else:
                chances, flagged = inspector.probabilities(batch, start), []
            probabilities[start : start + len(chances), places] = chances
            return flagged

        outcomes = self._pipeline.over_batches(self._cells, self._peers, work, self._is_whole)
        return probabilities, [part for parts in outcomes for part in parts]

    def _structure(self) -> pl.DataFrame:
        odd_rows = () if "structure" in self._inspector.choices.ignore else self._table.odd_rows
        rows = [
            (odd.row, None, None, odd.text, 1.0, "structure", odd.reason, None) for odd in odd_rows
        ]
        return pl.DataFrame(rows, ERROR_SCHEMA, orient="row")

    def _changes(self, flagged: pl.DataFrame) -> pl.DataFrame:
        confident = flagged.filter("safe").select(
            "row", "column", old="value", new="suggestion", reason="reason"
        )
        headers = self._inspector.layout.headers
        corrected = [
            (row, headers[at], self._cells.item(row, at), text, "your correction")
            for (row, at), text in self._inspector.corrections.items()
        ]
        changes = pl.concat([pl.DataFrame(corrected, confident.schema, orient="row"), confident])
        changes = changes.unique(["row", "column"], keep="first", maintain_order=True)
        changes = self._numbered(changes.filter(pl.col("old") != pl.col("new")))
        return changes.sort("row", "column").select("row", "source_row", *confident.columns[1:])

    def _numbered(self, found: pl.DataFrame) -> pl.DataFrame:
        source_rows = self._table.source_rows[found["row"].to_numpy()]
        return found.with_columns(source_row=pl.Series(source_rows, dtype=pl.Int64))
