"""What holds in any table, whatever the networks make of an unfamiliar one, until labels differ.

- A column's typical cell is right.
- So is a value that fills much of its column, unless rows with the same key say otherwise.
- A row that breaks a rule which nearly all others obey has a wrong cell.
- Once labels have shown some sources to be wrong, so is a report that is clearly outvoted.
"""

import numpy as np

from cellsift.classification.cases import CASE_FEATURES, TRAIT, Cases
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES, LabelEvidence
from cellsift.classification.prior import Assessment
from cellsift.representation.column import Column
from cellsift.representation.evidence import Evidence
from cellsift.support.arrays import Floats, Mask
from cellsift.support.hashing import Index

_TYPICAL, _HABITUAL, _BLAMED = -2.0, -0.8, 0.8
"""Logits: the most for a column's median cell and for a habit, the least for a broken rule."""
_HABIT, _HABIT_OF_BLANKS, _FEWEST_ROWS = 0.08, 0.03, 5
_BROKEN = {"wrong_result": 0.7, "too_early": 0.7, "not_quoted": 0.92, "conflict": 0.8}
"""The levels for a formula or an order that 95% of rows obey, and a quotation that 98.5% do."""
_RARE_SIGN, _UNIQUE = 0.025, 0.97
_FITTED, _MARGIN = map(LABEL_AWARE_FEATURES.index, ("fitted", "vote_margin"))


def may_break_a_rule(column: Column) -> Mask:
    return column.exceeds(_BROKEN | {"repeated": 0})


class Bounds:
    def __init__(self, reference: Assessment) -> None:
        self._overreach = np.zeros(len(reference.logits), np.float32)
        for at, column in enumerate(reference.batch.columns):
            # Rows that share a key are real witnesses, even against most of a column.
            witnessed = column.context.get("conflict", 0) > 0.02
            logits = np.sort(np.where(witnessed, -np.inf, reference.logits[at]))
            self._overreach[at] = max(logits[len(logits) // 2] - _TYPICAL, 0)
        evidence = reference.batch.evidence
        self._is_id = _id_columns(evidence)
        self._is_positive = np.array(
            [
                max(each.rows_with("is_negative"), 1) < _RARE_SIGN * each.rows_with("is_number")
                for each in evidence.profiles
            ]
        )
        self._has_one_date_form = np.array(
            [
                min(each.rows_with("is_date"), each.usual("shape")[1])
                > 0.95 * max(each.rows - each.rows_with("is_empty"), each.rows / 10)
                for each in evidence.profiles
            ]
        )

    def apply(
        self, logits: Floats, cases: Cases, features: Floats, label_evidence: LabelEvidence
    ) -> Floats:
        """`features` are those that the label-aware model made the `logits` of."""
        labelled, wrong, width = label_evidence.labelled, label_evidence.wrong, len(self._overreach)
        faults = np.bincount(labelled.columns[wrong], minlength=width)[cases.columns]
        logits = logits - self._overreach[cases.columns] * (faults == 0)

        condemned = Index(np.unique(labelled.traits[TRAIT["value"], wrong]))
        excused = _is_habit(cases) & (features[_FITTED] < 0.3)
        excused &= condemned.find(cases.traits[TRAIT["value"]]) < 0
        logits = np.where(excused, -np.logaddexp(-logits, -_HABITUAL), logits)

        tested = self._breaks_a_rule(labelled)
        votes = np.bincount(labelled.columns[tested], np.where(wrong, 1, -1)[tested], width)
        blamed = self._breaks_a_rule(cases) & (votes >= 0)[cases.columns]
        blamed |= (features[_MARGIN] < -1) & (faults >= 3)
        return np.where(blamed, np.logaddexp(logits, _BLAMED), logits)

    def _breaks_a_rule(self, cases: Cases) -> Mask:
        """The rule's result takes the blame, unless another of its cells looks wrong."""
        read = dict(zip(CASE_FEATURES, cases.features, strict=True))
        over = {name: read[name] > level for name, level in _BROKEN.items()}
        ruled_out = over.pop("conflict") & (read["log_peers"] > np.log(7.5))
        ruled_out &= read["conflict_strength"] > -np.log(0.05)
        # Of two columns that decide each other, only the likelier is blamed.
        ruled_out &= (read["worst_break"] < 0.8) | (cases.priors >= read["partner_worst"])
        broken = np.any([ruled_out, *over.values()], axis=0) & (read["partner_worst"] < 0.5)
        broken |= (read["repeated"] > 0) & self._is_id[cases.columns]
        broken |= (read["impossible_date"] > 0) & (read["share"] ** 2 < _HABIT_OF_BLANKS)
        is_stray = (read["shape_share"] < np.log(_HABIT_OF_BLANKS)) & (read["is_empty"] == 0)
        broken |= is_stray & self._has_one_date_form[cases.columns]
        return broken | ((read["is_negative"] > 0) & self._is_positive[cases.columns])


def _id_columns(evidence: Evidence) -> Mask:
    """Nearly unique codes that mix letters with digits, are named like ids, or count upward."""
    found = np.zeros(len(evidence.profiles), np.bool_)
    for key in evidence.keys:
        rows_with = evidence.profiles[key.column].rows_with
        others = sum(map(rows_with, ("has_space", "is_date", "is_number"))) - rows_with("is_whole")
        is_code = others < 0.1 * rows_with("has_digit")
        is_lettered = rows_with("has_upper") + rows_with("has_lower") > 0.9 * rows_with("has_digit")
        is_id = is_code and (key.looks_like_id or is_lettered)
        found[key.column] = is_id and key.unique_share >= _UNIQUE
    return found


def _is_habit(cases: Cases) -> Mask:
    read = dict(zip(CASE_FEATURES, cases.features, strict=True))
    # A frequent negative, such as -1, is as good as a null marker.
    is_blank = read["is_empty"] + read["is_placeholder"] + read["is_negative"] > 0
    is_common = read["share"] ** 2 > np.where(is_blank, _HABIT_OF_BLANKS, _HABIT)
    against = read["conflict"] + read["wrong_result"] + read["too_early"]
    # Sources should agree, so there the slightest dissent counts.
    against += (read["conflict"] > 0.02) & (cases.traits[TRAIT["source"]] != 0)
    return is_common & (read["log_count"] > np.log(_FEWEST_ROWS - 0.5)) & (against < 0.4)
