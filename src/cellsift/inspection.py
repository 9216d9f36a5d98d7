"""Judge, explain and mend one batch of rows. Every interface, Spark included, runs this code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from cellsift.classification.cases import Cases, build_cases
from cellsift.classification.classifier import RIGHT, WRONG, Judge
from cellsift.classification.pretrained import PretrainedJudge
from cellsift.classification.prior import assess
from cellsift.findings.choices import Choices
from cellsift.findings.explanation import HINT_SCHEMA, explain, hints
from cellsift.findings.layout import Layout
from cellsift.findings.suspects import Suspects
from cellsift.pipeline import Verdicts
from cellsift.representation.batch import Batch
from cellsift.support.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Mender

_NEVER = -1
"""In place of a probability: a cell that no threshold may flag."""

_SUSPECT_SCHEMA = pl.Schema(
    {
        "row": pl.Int64,
        "column": pl.String,
        "value": pl.String,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
    }
)
_SUSPECT_SCHEMA.update(HINT_SCHEMA)


@dataclass(frozen=True, eq=False)
class Inspector:
    judge: Judge
    get_mender: "Callable[[], Mender]"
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
    def mender(self) -> "Mender":
        return self.get_mender()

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
        """The marked cells, each with its kind, reason, suggestion and confidence."""
        suspects = self.suspects(batch, chances, marks)
        if self.has_corrections and suspects.height:
            suspects = self._with_taught_reasons(suspects, batch)
        mended = self.mender.suggest(suspects, batch.cells)
        found = suspects.drop(HINT_SCHEMA.names()).hstack(mended)
        found = found.with_columns(pl.col("row") + start, pl.col("column").cast(pl.UInt32))
        labelled = found.with_row_index().filter(pl.col("probability") == 1)
        if labelled.height:
            found = self._with_labels(found, labelled)
        return found.with_columns(column=pl.Series(self.layout.headers).gather(found["column"]))

    def suspects(self, batch: Batch, chances: Floats, marks: Mask) -> pl.DataFrame:
        """The marked cells with their reasons and hints, in the form that the mender takes."""
        lessons, cases = None, None
        if isinstance(self.judge, PretrainedJudge):
            lessons, cases = self.judge.lessons, partial(_cases, self.judge, batch)
        parts = []
        for at in np.flatnonzero(marks.any(axis=0)).tolist():
            rows = np.flatnonzero(marks[:, at])
            suspects = Suspects(batch, at, rows, self.layout.headers, self.scope, lessons, cases)
            kinds, reasons = explain(suspects)
            part = {
                "row": rows,
                "column": np.full(len(rows), str(at), object),
                "value": np.array(suspects.texts(at), object),
                "probability": chances[rows, at].astype(np.float64).round(4),
                "kind": kinds,
                "reason": reasons,
            }
            parts.append(part | hints(suspects))
        columns: dict[str, list] = {
            name: np.concatenate([part[name] for part in parts]).tolist() if parts else []
            for name in _SUSPECT_SCHEMA
        }
        return pl.DataFrame(columns, _SUSPECT_SCHEMA)

    def _chances(self, batch: Batch, start: int) -> Floats:
        chances = self.judge.predict(batch).astype(np.float32)
        if self.has_corrections:
            chances = np.maximum(chances, self.mender.taught_faults(batch.cells))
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

    def _with_taught_reasons(self, suspects: pl.DataFrame, batch: Batch) -> pl.DataFrame:
        faults = self.mender.taught_faults(batch.cells[suspects["row"]])
        columns = suspects["column"].cast(pl.Int64).to_numpy()
        taught = pl.when(pl.Series(faults[np.arange(len(columns)), columns] > 0))
        reason = "you corrected a value of this column that was written in the same way"
        return suspects.with_columns(
            kind=taught.then(pl.lit("format")).otherwise("kind"),
            reason=taught.then(pl.lit(reason)).otherwise("reason"),
        )

    def _with_labels(self, found: pl.DataFrame, labelled: pl.DataFrame) -> pl.DataFrame:
        reasons, suggestions, confidences = (
            found[name].clone() for name in ("reason", "suggestion", "confidence")
        )
        reasons.scatter(labelled["index"], "you labelled this cell wrong")
        for index, row, column in labelled.select("index", "row", "column").rows():
            if (row, column) in self.corrections:
                suggestions[index], confidences[index] = self.corrections[row, column], 1.0
        return found.with_columns(reasons, suggestions, confidences)


def _cases(judge: PretrainedJudge, batch: Batch, at: int, rows: Ints) -> Cases:
    return build_cases(assess(batch), judge.classifier.climate, at, rows)
