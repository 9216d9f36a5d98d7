"""Run an inspector over a whole table and gather the findings."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.checks.rule import Violations
from cellsift.findings.findings import Findings
from cellsift.inspection import Inspector
from cellsift.pipeline import Pipeline
from cellsift.problems.decision import Decision
from cellsift.problems.flags import FLAG_SCHEMA, Flags
from cellsift.problems.review import Review
from cellsift.representation.evidence import Peers
from cellsift.support.arrays import Floats, Mask
from cellsift.support.wording import listed
from cellsift.tables.table import Table


class Detection:
    """`cells` is `table` in the pipeline's form, and `peers` describes it.

    The table is judged once, however many sets of decisions its findings are asked for under.
    """

    def __init__(
        self,
        pipeline: Pipeline,
        inspector: Inspector,
        table: Table,
        cells: pl.DataFrame,
        peers: Peers,
        violations: Sequence[Violations] | None = None,
    ) -> None:
        self._violations = violations
        self._pipeline, self._inspector = pipeline, inspector
        self._table, self._cells, self._peers = table, cells, peers
        self._judged: tuple[Floats, Flags] | None = None

    @property
    def table(self) -> Table:
        return self._table

    def probabilities(self, decisions: Mapping[str, Decision]) -> Floats:
        """Rows by the table's own columns."""
        if self._judged or decisions or self._inspector.overrides.ignored_kinds:
            return self._decided(self.review(decisions)).copy()
        return self._run(explain=False)[0]

    def review(self, decisions: Mapping[str, Decision]) -> Review:
        return Review(self._judge()[1], decisions)

    def findings(
        self,
        smells: pl.DataFrame,
        labelled_rows: int,
        decisions: Mapping[str, Decision] | None = None,
    ) -> Findings:
        """Under these decisions or, by default, the inspector's own."""
        choices, known = self._inspector.choices, self._inspector.layout.positions
        review = self.review(choices.decisions if decisions is None else decisions)
        extra = [header for header in self._table.cells.columns if header not in known]
        notes = []
        if extra:
            names = listed([*map(repr, extra)])
            notes.append(f"Not judged, because the model has no such column: {names}.")
        return Findings(
            review,
            self._decided(review),
            smells,
            choices.threshold,
            labelled_rows,
            tuple(notes),
            skipped=(*(name for name in choices.ignore if name in known), *extra),
            skipped_kinds=tuple(self._inspector.overrides.ignored_kinds),
        )

    def inspect(self, row: int, decisions: Mapping[str, Decision]) -> pl.DataFrame:
        """Every cell of one row of the pipeline's own table, without judging the others."""
        batch, place = self._pipeline.locate(row)
        chances, flagged = self._inspector.examine(batch, row - place, only=place)
        one = Table(self._table.cells.slice(row, 1), self._table.source_rows[row : row + 1])
        flags = Flags(
            one, flagged.with_columns(row=pl.lit(0, pl.Int64)), None, lambda h: self._exempt(h, row)
        )
        review = Review(flags, decisions)
        headers, positions = one.cells.columns, self._inspector.layout.positions
        judged = chances[place, [positions[header] for header in headers]].astype(float).round(4)
        cells = pl.DataFrame({"column": headers, "value": one.cells.row(0), "judged": judged})
        decided = pl.concat([review.cells, review.cleared]).select("column", "probability")
        details = review.cells.select("column", "kind", "reason", "suggestion")
        cells = cells.join(decided, "column", "left", maintain_order="left")
        cells = cells.select("column", "value", pl.coalesce("probability", "judged"))
        return cells.join(details, "column", "left", maintain_order="left")

    def _judge(self) -> tuple[Floats, Flags]:
        if self._judged is None:
            probabilities, parts = self._run(explain=True)
            probabilities.flags.writeable = False
            flagged = pl.concat([FLAG_SCHEMA.to_frame(), self._structure(), *parts], how="diagonal")
            learned, headers = self._pipeline.profile.headers, self._inspector.layout.headers
            names = dict(zip(learned, headers, strict=True))
            self._judged = probabilities, Flags(self._table, flagged, names, self._exempt)
        return self._judged

    def _exempt(self, header: str, only: int | None = None) -> Mask:
        at = self._inspector.layout.positions[header]
        column = self._cells.to_series(at)
        if only is None:
            return self._inspector.overrides.exempt(column, at)
        return self._inspector.overrides.exempt(column.slice(only, 1), at, only)

    def _decided(self, review: Review) -> Floats:
        """The probabilities, with those of the cells that a decision settles at 1 or 0."""
        probabilities = self._judge()[0]
        if not review.decisions:
            return probabilities
        settled = pl.concat([review.cells.filter("approved"), review.cleared]).drop_nulls("column")
        at = settled["column"].cast(pl.Enum(self._table.cells.columns)).to_physical().to_numpy()
        probabilities = probabilities.copy(order="F")
        probabilities[settled["row"].to_numpy(), at] = settled["probability"].to_numpy()
        return probabilities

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

        outcomes = self._pipeline.over_batches(self._cells, self._peers, work, self._violations)
        return probabilities, [part for parts in outcomes for part in parts]

    def _structure(self) -> pl.DataFrame:
        overrides = self._inspector.overrides
        odd_rows = () if "structure" in overrides.ignored_kinds else self._table.odd_rows
        rows = [
            (odd.row, odd.text, 1.0, "structure", odd.reason, odd.row in overrides.structure)
            for odd in odd_rows
            if overrides.structure.get(odd.row, True)
        ]
        names = ("row", "value", "probability", "kind", "reason", "labelled")
        return pl.DataFrame(rows, {name: FLAG_SCHEMA[name] for name in names}, orient="row")
