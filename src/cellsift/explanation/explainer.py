"""Give each flagged cell its kind, reason and suggestion, all from one cause."""

from collections.abc import Sequence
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
from cellsift.explanation.hints import HINT_SCHEMA, hints
from cellsift.explanation.reasons import explain
from cellsift.explanation.suspects import Suspects
from cellsift.support.arrays import Floats, Ints, Mask

if TYPE_CHECKING:
    from cellsift.repair.suggestions import Repairer

_SUSPECT_SCHEMA = pl.Schema(
    {
        "row": pl.Int64,
        "column": pl.String,
        "value": pl.String,
        "probability": pl.Float64,
        "kind": pl.String,
        "reason": pl.String,
        "rule": pl.String,
        "cause": pl.String,
        "proposed": pl.String,
    }
)
_SUSPECT_SCHEMA.update(HINT_SCHEMA)


@dataclass(frozen=True, eq=False)
class Explainer:
    judge: Judge
    repairer: "Repairer"
    headers: Sequence[str]
    scope: str
    has_corrections: bool

    def describe(self, batch: Batch, chances: Floats, marks: Mask) -> pl.DataFrame:
        """Row, column, value, probability, kind, reason, rule, cause, suggestion and safe.

        `rule` and `cause` say what set the cell apart; `safe`, whether `fix` applies it unasked.
        """
        suspects = self.suspects(batch, chances, marks)
        if self.has_corrections and suspects.height:
            suspects = self._with_taught_reasons(suspects, batch)
        repairs = self.repairer.suggest(suspects, batch.cells)
        return suspects.drop("proposed", *HINT_SCHEMA).hstack(repairs.select("suggestion", "safe"))

    def suspects(self, batch: Batch, chances: Floats, marks: Mask) -> pl.DataFrame:
        """The marked cells with their reasons and hints, in the form that the repairer takes."""
        label_evidence, cases = None, None
        if isinstance(self.judge, PretrainedJudge):
            label_evidence, cases = self.judge.label_evidence, partial(_cases, self.judge, batch)
        parts = []
        for at in np.flatnonzero(marks.any(axis=0)).tolist():
            rows = np.flatnonzero(marks[:, at])
            suspects = Suspects(batch, at, rows, self.headers, self.scope, label_evidence, cases)
            kinds, reasons = explain(suspects)
            part = {
                "row": rows,
                "column": np.full(len(rows), str(at), object),
                "value": np.array(suspects.texts(at), object),
                "probability": chances[rows, at].astype(np.float64).round(4),
                "kind": kinds,
                "reason": reasons,
                "rule": kinds.copy(),
                "cause": np.full(len(rows), "", object),
                "proposed": np.full(len(rows), None),
            }
            strongest = np.full(len(rows), 0.3)
            for each in (violations.among(rows) for violations in batch.violations[at]):
                for cell, place in zip(each.rows.tolist(), each.places.tolist(), strict=True):
                    if (found := each.found[place]).strength > strongest[cell]:
                        strongest[cell], kinds[cell] = found.strength, each.rule.error_kind
                        reasons[cell], part["proposed"][cell] = found.reason, found.expected
                        part["rule"][cell], part["cause"][cell] = each.rule.name, found.cause
            parts.append(part | hints(suspects))
        columns: dict[str, list] = {
            name: np.concatenate([part[name] for part in parts]).tolist() if parts else []
            for name in _SUSPECT_SCHEMA
        }
        return pl.DataFrame(columns, _SUSPECT_SCHEMA)

    def _with_taught_reasons(self, suspects: pl.DataFrame, batch: Batch) -> pl.DataFrame:
        faults = self.repairer.taught_faults(batch.cells[suspects["row"]])
        columns = suspects["column"].cast(pl.Int64).to_numpy()
        taught = pl.when(pl.Series(faults[np.arange(len(columns)), columns] > 0))
        reason = "you corrected a value of this column that was written in the same way"
        return suspects.with_columns(
            kind=taught.then(pl.lit("format")).otherwise("kind"),
            reason=taught.then(pl.lit(reason)).otherwise("reason"),
        )


def _cases(judge: PretrainedJudge, batch: Batch, at: int, rows: Ints) -> Cases:
    return build_cases(assess(batch), judge.classifier.base_rates, at, rows)
