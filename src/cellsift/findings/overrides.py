"""Everything the user has said that outranks the classifier, for one table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from cellsift.classification.classifier import RIGHT, WRONG
from cellsift.findings.choices import Choices
from cellsift.findings.layout import Layout
from cellsift.pipeline import Verdicts
from cellsift.rules.stated import StatedRules
from cellsift.support.arrays import Floats, Ints, Mask

NEVER = -1
"""In place of a probability: a cell that no threshold may flag."""


@dataclass(frozen=True, eq=False)
class Overrides:
    """From the weakest: the classifier, stated rules, decisions, accepted values, labels, ignoring.

    Decisions are laid on last, by `Review`, so that one costs no new judging. `exempt` keeps them
    from the cells that the stronger ones speak for.
    """

    layout: Layout
    """The judged table's headers, in the pipeline's order."""
    choices: Choices
    """In terms of those headers."""
    stated: StatedRules
    """Ready for this table."""
    odd_rows: tuple[int, ...] = ()
    covered: Mapping[str, Ints] = field(default_factory=dict)
    """The rows, and by header the cells, that have no values of their own to judge."""
    verdicts: Verdicts = field(default_factory=dict)
    corrections: Mapping[tuple[int, int], str] = field(default_factory=dict)
    structure: Mapping[int, bool] = field(default_factory=dict)
    """Labels, where the judged table is the labelled one."""

    @property
    def ignored_kinds(self) -> list[str]:
        return self.choices.ignored_kinds(self.layout.headers)

    def apply(self, chances: Floats, cells: pl.DataFrame, start: int) -> Floats:
        """`chances` are for `cells`, which begin at row `start`. Only certainty is given 1."""
        chances = np.minimum(chances.round(4), 0.9999)
        for at, column in enumerate(cells):
            chances[self.exempt(column, at, start), at] = NEVER
        for row, verdict in self.verdicts.items():
            if start <= row < start + cells.height:
                chances[row - start, (verdict == WRONG) & ~self._is_ignored] = 1
        return chances

    def enforce_rules(self, chances: Floats, cells: pl.DataFrame) -> pl.DataFrame:
        """Raise to 1, among what `apply` gave, the cells that break a stated rule. Return those."""
        broken = self.stated.breaks(cells)
        broken = broken.filter(chances[broken["row"].to_numpy(), broken["column"].to_numpy()] >= 0)
        chances[broken["row"].to_numpy(), broken["column"].to_numpy()] = 1
        return broken

    def exempt(self, column: pl.Series, at: int, start: int = 0) -> Mask:
        """The cells of a column that nothing may flag."""
        header, rows = self.layout.headers[at], range(start, start + len(column))
        marks = np.full(len(column), header in self.choices.ignore)
        if header in self.choices.ignore:
            return marks
        for unjudged in (self.odd_rows, self.covered.get(header, ())):
            if len(unjudged):
                places = np.asarray(unjudged, np.intp) - start
                marks[places[(places >= 0) & (places < len(column))]] = True
        if accepted := self.choices.accept.get(header):
            marks |= column.is_in(accepted).to_numpy()
        for row, verdict in self.verdicts.items():
            if row in rows and verdict[at] in (RIGHT, WRONG):
                marks[row - start] = verdict[at] == RIGHT
        return marks

    def with_labels(self, flagged: pl.DataFrame) -> pl.DataFrame:
        """Say which of the flagged cells were labelled wrong. `column` holds positions."""
        labels = [
            (row, at, True, self.corrections.get((row, at)))
            for row, verdict in self.verdicts.items()
            for at in np.flatnonzero(verdict == WRONG).tolist()
        ]
        if not labels:
            return flagged
        schema = {"row": pl.Int64, "column": pl.UInt32, "labelled": pl.Boolean, "typed": pl.String}
        said = pl.DataFrame(labels, pl.Schema(schema), orient="row")
        labelled, corrected = pl.col("labelled").fill_null(False), pl.col("typed").is_not_null()
        found = flagged.drop("labelled").join(
            said, ["row", "column"], "left", maintain_order="left"
        )
        return found.with_columns(
            labelled,
            *(
                pl.when(corrected).then(pl.lit(text, pl.String)).otherwise(name).alias(name)
                for name, text in {"rule": "correction", "cause": "", "rewrite": None}.items()
            ),
            corrected=corrected,
            reason=pl.when(labelled)
            .then(pl.lit("you labelled this cell wrong"))
            .otherwise("reason"),
            suggestion=pl.coalesce("typed", "suggestion"),
            safe=corrected | pl.col("safe"),
        ).drop("typed")

    @property
    def _is_ignored(self) -> Mask:
        return np.isin(self.layout.headers, self.choices.ignore)
