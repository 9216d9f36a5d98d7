"""Judge, explain and mend one batch of rows. Every interface, Spark included, runs this code."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.classification.classifier import Judge
from cellsift.explanation.explainer import Explainer
from cellsift.findings.choices import Choices
from cellsift.findings.layout import Layout
from cellsift.findings.overrides import Overrides
from cellsift.problems.flags import FLAG_SCHEMA
from cellsift.support.arrays import Floats

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Repairer


@dataclass(frozen=True, eq=False)
class Inspector:
    judge: Judge
    get_repairer: "Callable[[], Repairer]"
    """Called only for suggestions, so that bare probabilities need not wait for its imports."""
    overrides: Overrides
    scope: str
    has_corrections: bool = False
    """Whether the labels, of this table or another, give any right values."""

    @property
    def layout(self) -> Layout:
        return self.overrides.layout

    @property
    def choices(self) -> Choices:
        return self.overrides.choices

    @property
    def repairer(self) -> "Repairer":
        return self.get_repairer()

    @property
    def explainer(self) -> Explainer:
        return Explainer(self.judge, self.repairer, self.scope, self.has_corrections)

    def probabilities(self, batch: Batch, start: int = 0) -> Floats:
        """Rows by columns, for a batch that begins at row `start` of its table."""
        chances = self._chances(batch, start)
        self.overrides.enforce_rules(chances, batch.cells)
        return np.maximum(chances, 0)

    def examine(
        self, batch: Batch, start: int = 0, only: int | None = None
    ) -> tuple[Floats, pl.DataFrame]:
        """The probabilities, and the flagged cells of the batch or of `only` one of its rows."""
        chances = self._chances(batch, start, only)
        marks = chances >= np.float32(self.choices.threshold)
        if only is not None:
            marks[np.arange(len(marks)) != only] = False
        # Only what the classifier flags is explained by it: a stated rule gives its own reason.
        found = self.explainer.describe(batch, chances, marks)
        found = pl.concat([FLAG_SCHEMA.to_frame(), found], how="diagonal")
        found = found.with_columns(pl.col("column").cast(pl.UInt32))
        broken = self.overrides.enforce_rules(chances, batch.cells)
        if only is not None:
            broken = broken.filter(row=only)
        found = self.overrides.stated.explain(found, broken, batch.cells)
        found = self.overrides.with_labels(found.with_columns(pl.col("row") + start))
        headers = pl.Series(self.layout.headers).gather(found["column"])
        flagged = found.with_columns(column=headers).select(*FLAG_SCHEMA)
        if kinds := self.overrides.ignored_kinds:
            is_hidden = pl.col("kind").is_in(kinds) & ~pl.col("corrected").fill_null(False)
            hidden, flagged = flagged.filter(is_hidden), flagged.filter(~is_hidden)
            at = hidden["column"].cast(pl.Enum(self.layout.headers)).to_physical().to_numpy()
            chances[hidden["row"].to_numpy() - start, at] = 0
        return np.maximum(chances, 0), flagged

    def _chances(self, batch: Batch, start: int, only: int | None = None) -> Floats:
        chances = self.judge.predict(batch, only).astype(np.float32)
        if self.has_corrections:
            rows = slice(None) if only is None else slice(only, only + 1)
            cells = batch.cells if only is None else batch.cells[rows]
            chances[rows] = np.maximum(chances[rows], self.repairer.taught_faults(cells))
        return self.overrides.apply(chances, batch.cells, start)
