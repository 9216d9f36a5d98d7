"""Judge, explain and mend one batch of rows. Every interface, Spark included, runs this code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.classification.classifier import RIGHT, WRONG, Judge
from cellsift.explanation.explainer import Explainer
from cellsift.findings.choices import Choices
from cellsift.findings.layout import Layout
from cellsift.pipeline import Verdicts
from cellsift.support.arrays import Floats, Mask

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Repairer

_NEVER = -1
"""In place of a probability: a cell that no threshold may flag."""


@dataclass(frozen=True, eq=False)
class Inspector:
    judge: Judge
    get_repairer: "Callable[[], Repairer]"
    """Called only for suggestions, so that bare probabilities need not wait for its imports."""
    layout: Layout
    """The judged table's headers, in the pipeline's order."""
    choices: Choices
    """In terms of those headers."""
    scope: str
    verdicts: Verdicts = field(default_factory=dict)
    corrections: Mapping[tuple[int, int], str] = field(default_factory=dict)
    """Labels, where the judged table is the labelled one."""
    odd_rows: tuple[int, ...] = ()
    has_corrections: bool = field(default=False, kw_only=True)
    """Whether the labels, of this table or another, give any right values."""

    @property
    def repairer(self) -> "Repairer":
        return self.get_repairer()

    @property
    def explainer(self) -> Explainer:
        headers = self.layout.headers
        return Explainer(self.judge, self.repairer, headers, self.scope, self.has_corrections)

    def probabilities(self, batch: Batch, start: int = 0) -> Floats:
        """Rows by columns, for a batch that begins at row `start` of its table."""
        return np.maximum(self._chances(batch, start), 0)

    def examine(
        self, batch: Batch, start: int = 0, only: int | None = None
    ) -> tuple[Floats, pl.DataFrame]:
        """The probabilities, and the flagged cells of the batch or of `only` one of its rows."""
        chances = self._chances(batch, start)
        marks = chances >= np.float32(self.choices.threshold)
        if only is not None:
            marks[np.arange(len(marks)) != only] = False
        flagged = self.describe(batch, start, chances, marks)
        hidden = flagged.filter(pl.col("kind").is_in(self.choices.ignore))
        positions = [self.layout.positions[header] for header in hidden["column"]]
        chances[hidden["row"].to_numpy() - start, positions] = 0
        return np.maximum(chances, 0), flagged.filter(~pl.col("kind").is_in(self.choices.ignore))

    def describe_row(self, batch: Batch, start: int, row: int) -> pl.DataFrame:
        """Every cell of one row of the batch. Only flagged ones have a kind and a reason."""
        chances, flagged = self.examine(batch, start, only=row)
        cells = {
            "column": self.layout.headers,
            "value": batch.cells.row(row),
            "probability": chances[row].astype(np.float64).round(4),
        }
        details = flagged.select("column", "kind", "reason", "suggestion")
        return pl.DataFrame(cells).join(details, "column", "left")

    def describe(self, batch: Batch, start: int, chances: Floats, marks: Mask) -> pl.DataFrame:
        """The marked cells, each with its kind, reason, suggestion, safe, rule and cause."""
        found = self.explainer.describe(batch, chances, marks)
        found = found.with_columns(pl.col("row") + start, pl.col("column").cast(pl.UInt32))
        labelled = found.with_row_index().filter(pl.col("probability") == 1)
        if labelled.height:
            found = self._with_labels(found, labelled)
        return found.with_columns(column=pl.Series(self.layout.headers).gather(found["column"]))

    def _chances(self, batch: Batch, start: int) -> Floats:
        chances = self.judge.predict(batch).astype(np.float32)
        if self.has_corrections:
            chances = np.maximum(chances, self.repairer.taught_faults(batch.cells))
        chances = np.minimum(chances.round(4), 0.9999)
        rows = range(start, start + batch.cells.height)
        chances[[row - start for row in self.odd_rows if row in rows]] = _NEVER
        for header, values in self.choices.accept.items():
            at = self.layout.positions[header]
            chances[batch.cells.to_series(at).is_in(values).to_numpy(), at] = _NEVER
        for row, verdict in self.verdicts.items():
            if row in rows:
                chances[row - start, verdict == WRONG] = 1
                chances[row - start, verdict == RIGHT] = _NEVER
        ignored = [
            at for at, header in enumerate(self.layout.headers) if header in self.choices.ignore
        ]
        chances[:, ignored] = _NEVER
        return chances

    def _with_labels(self, found: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
        reasons, suggestions, safe = (
            found[name].clone() for name in ("reason", "suggestion", "safe")
        )
        reasons.scatter(labelled["index"], "you labelled this cell wrong")
        for index, row, column in labelled.select("index", "row", "column").rows():
            if (row, column) in self.corrections:
                suggestions[index], safe[index] = self.corrections[row, column], True
        return found.with_columns(reasons, suggestions, safe)
