"""Give each flagged cell its kind, reason and suggestion, all from one cause."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from cellsift.batch import Batch
from cellsift.classification.cases import Cases, build_cases
from cellsift.classification.classifier import Judge
from cellsift.classification.pretrained import PretrainedJudge
from cellsift.classification.prior import assess
from cellsift.explanation.causes import FIELDS, Causes
from cellsift.explanation.hints import HINT_SCHEMA, hints
from cellsift.explanation.suspects import Suspects
from cellsift.support.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Repairer

_UNRANKED = 0.3
"""The confidence in a value that a cause names and the repairer did not choose."""
_SUSPECT_SCHEMA = pl.Schema(
    {"row": pl.Int64, "column": pl.String, "value": pl.String, "probability": pl.Float64}
    | {"kind": pl.String, "proposed": pl.String, **HINT_SCHEMA}
)


@dataclass(frozen=True, eq=False)
class Explainer:
    judge: Judge
    repairer: "Repairer"
    scope: str
    has_corrections: bool

    def describe(self, batch: Batch, chances: Floats, marks: Mask) -> pl.DataFrame:
        """Row, column, value, probability, kind, reason, rule and cause, and the repair.

        `rule` and `cause` say what set the cell apart; `safe`, whether `fix` applies it unasked.
        """
        suspects, causes = self._gather(batch, chances, marks)
        repairs = self.repairer.suggest(suspects, batch.cells)
        suggestions, parts, start = repairs["suggestion"].to_numpy(), [], 0
        is_firm = (repairs["safe"] | repairs["basis"].is_not_null()).to_numpy()
        for each in causes:
            cells = slice(start, start := start + each.size)
            parts.append(each.describe(suggestions[cells], is_firm[cells]))
        said = _joined(parts, pl.Schema(dict.fromkeys(FIELDS, pl.String)))
        # What the repairer says of its own suggestion does not hold for a cause's.
        own = pl.when(said["suggestion"].eq_missing(repairs["suggestion"]))
        repairs = repairs.select(
            "safe",
            "basis",
            confidence=own.then("confidence").otherwise(_UNRANKED),
            rewrite=own.then("rewrite").otherwise(pl.lit("")),
        )
        found = (
            suspects.select("row", "column", "value", "probability").hstack(said).hstack(repairs)
        )
        if self.has_corrections and found.height:
            found = self._with_corrected_forms(found, batch)
        return found.drop("basis")

    def suspects(self, batch: Batch, chances: Floats, marks: Mask) -> pl.DataFrame:
        """The marked cells with their hints, in the form that the repairer takes."""
        return self._gather(batch, chances, marks)[0]

    def _gather(
        self, batch: Batch, chances: Floats, marks: Mask
    ) -> tuple[pl.DataFrame, list[Causes]]:
        label_evidence, cases = None, None
        if isinstance(self.judge, PretrainedJudge):
            label_evidence, cases = self.judge.label_evidence, partial(_cases, self.judge, batch)
        parts, causes = [], []
        for at in np.flatnonzero(marks.any(axis=0)).tolist():
            rows = np.flatnonzero(marks[:, at])
            suspects = Suspects(batch, at, rows, self.scope, label_evidence, cases)
            causes.append(Causes(suspects))
            expected, proposed = causes[-1].expectations()
            part = {
                "row": rows,
                "column": np.full(len(rows), str(at), object),
                "value": np.array(suspects.texts(at), object),
                "probability": chances[rows, at].astype(np.float64).round(4),
                "kind": causes[-1].kinds(),
            }
            parts.append(part | hints(suspects) | {"expected": expected, "proposed": proposed})
        return _joined(parts, _SUSPECT_SCHEMA), causes

    def _with_corrected_forms(self, found: pl.DataFrame, batch: Batch) -> pl.DataFrame:
        faults = self.repairer.taught_faults(batch.cells[found["row"]])
        columns = found["column"].cast(pl.Int64).to_numpy()
        taught = pl.when(pl.Series(faults[np.arange(len(columns)), columns] > 0))
        reason = "you corrected a value of this column that was written in the same way"
        return found.with_columns(
            kind=taught.then(pl.lit("format")).otherwise("kind"),
            reason=taught.then(pl.col("basis").fill_null(reason)).otherwise("reason"),
            rule=taught.then(pl.lit("corrected_form")).otherwise("rule"),
            cause=taught.then(pl.lit("")).otherwise("cause"),
        )


def _joined(parts: list[dict[str, np.ndarray]], schema: pl.Schema) -> pl.DataFrame:
    columns: dict[str, list] = {
        name: np.concatenate([part[name] for part in parts]).tolist() if parts else []
        for name in schema
    }
    return pl.DataFrame(columns, schema)


def _cases(judge: PretrainedJudge, batch: Batch, at: int, rows: Ints) -> Cases:
    return build_cases(assess(batch), judge.classifier.base_rates, at, rows)
