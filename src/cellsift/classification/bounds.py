"""What holds in any table, whatever the networks make of an unfamiliar one, until labels differ.

- A column's typical cell is right.
- So is a value that fills much of its column, unless rows with the same key say otherwise.
- A row that breaks a rule which nearly all others obey has a wrong cell.
"""

import numpy as np

from cellsift.classification.cases import CASE_FEATURES, TRAIT, Cases
from cellsift.classification.prior import Assessment
from cellsift.support.arrays import Floats, Mask
from cellsift.support.hashing import Index

_TYPICAL, _HABITUAL, _BLAMED = -2.0, -0.8, 0.8
"""Logits: the most for a column's median cell and for a habit, the least for a broken rule."""
_HABIT, _HABIT_OF_BLANKS, _FEWEST_ROWS = 0.08, 0.03, 5
_NEARLY_ALWAYS = 0.7
"""The weight of a formula or an order that 95% of rows obey."""
_RARE_SIGN = 0.025


class Bounds:
    def __init__(self, reference: Assessment) -> None:
        self._overreach = np.zeros(len(reference.logits), np.float32)
        for at, column in enumerate(reference.batch.columns):
            # Rows that share a key are real witnesses, even against most of a column.
            witnessed = column.context.get("conflict", 0) > 0.02
            logits = np.sort(np.where(witnessed, -np.inf, reference.logits[at]))
            self._overreach[at] = max(logits[len(logits) // 2] - _TYPICAL, 0)
        self._is_positive = np.array(
            [
                max(each.rows_with("is_negative"), 1) < _RARE_SIGN * each.rows_with("is_number")
                for each in reference.batch.evidence.profiles
            ]
        )

    def apply(
        self, cases: Cases, logits: Floats, fitted: Floats, labelled: Cases, wrong: Mask
    ) -> Floats:
        """`fitted` is each case's chance of being wrong by the fit to the labels."""
        width = len(self._overreach)
        untaught = np.bincount(labelled.columns[wrong], minlength=width) == 0
        logits = logits - (self._overreach * untaught)[cases.columns]

        condemned = Index(np.unique(labelled.traits[TRAIT["value"], wrong]))
        excused = _is_habit(cases) & (fitted < 0.3)
        excused &= condemned.find(cases.traits[TRAIT["value"]]) < 0
        logits = np.where(excused, -np.logaddexp(-logits, -_HABITUAL), logits)

        tested = self._breaks_a_rule(labelled)
        votes = np.bincount(labelled.columns[tested], np.where(wrong, 1, -1)[tested], width)
        blamed = self._breaks_a_rule(cases) & (votes >= 0)[cases.columns]
        return np.where(blamed, np.logaddexp(logits, _BLAMED), logits)

    def _breaks_a_rule(self, cases: Cases) -> Mask:
        """The rule's result takes the blame, unless another of its cells looks wrong."""
        read = dict(zip(CASE_FEATURES, cases.features, strict=True))
        firm = (read["conflict_strength"] > -np.log(0.05)) & (read["log_peers"] > np.log(15))
        broken = firm & (read["conflict"] > 0.8)
        broken |= np.maximum(read["wrong_result"], read["too_early"]) > _NEARLY_ALWAYS
        negative = (read["is_negative"] > 0) & self._is_positive[cases.columns]
        return negative | (broken & (read["partner_worst"] < 0.5))


def _is_habit(cases: Cases) -> Mask:
    read = dict(zip(CASE_FEATURES, cases.features, strict=True))
    # A frequent negative, such as -1, is as good as a null marker.
    is_blank = read["is_empty"] + read["is_placeholder"] + read["is_negative"] > 0
    is_common = read["share"] ** 2 > np.where(is_blank, _HABIT_OF_BLANKS, _HABIT)
    against = read["conflict"] + read["wrong_result"] + read["too_early"]
    # Sources should agree, so there the slightest dissent counts.
    against += (read["conflict"] > 0.02) & (cases.traits[TRAIT["source"]] != 0)
    return is_common & (read["log_count"] > np.log(_FEWEST_ROWS - 0.5)) & (against < 0.4)
