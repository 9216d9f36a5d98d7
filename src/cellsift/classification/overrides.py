"""The one place where scoring departs from the networks.

- A column's typical cell is right, until labels say otherwise.
- The networks learned from errors that were put in, which stand out more than people's do. In a
  tidy table, what they alone suspect is far less often wrong than they think.
- A value is right if it fills much of its column, unless rows with the same key say otherwise.
- Once labels have shown some sources to be wrong, so is a report that is clearly outvoted.
- A violation keeps its strength however tidy the table is. Only labels on violations of the same
  rule move it, and it passes to another cell of the rule if that looks wrong on its own.
"""

import numpy as np

from cellsift.classification.base_rates import BaseRates
from cellsift.classification.cases import TRAIT, Cases
from cellsift.classification.label_evidence import LABEL_AWARE_FEATURES, LabelEvidence
from cellsift.classification.prior import Assessment
from cellsift.support.arrays import Floats, Mask, logit, sigmoid
from cellsift.support.hashing import Index, padded

_TYPICAL, _HABITUAL, _OUTVOTED = -2.0, -0.8, 0.8
"""Logits: the most for a column's median cell and for a habit, the least for a lost vote."""
_HABIT, _HABIT_OF_BLANKS, _FEWEST_ROWS = 0.08, 0.03, 5
_TIDY, _DIRTY, _DISCOUNT = 0.011, 0.02, 5.0
"""Shares of plainly wrong cells, and the log odds taken off in a tidy table."""
_RULE_VARIANCE = 3.0
"""Of the shift in log odds that a rule may need in one table."""
_FITTED, _MARGIN = map(LABEL_AWARE_FEATURES.index, ("fitted", "vote_margin"))


def column_excess(reference: Assessment, base_rates: BaseRates) -> Floats:
    """The log odds to take off in each column, until a label there is wrong."""
    excess = np.zeros(len(reference.logits), np.float32)
    for at, column in enumerate(reference.batch.columns):
        # Rows that share a key are real witnesses, even against most of a column.
        witnessed = column.context.get("conflict", 0) > 0.02
        logits = np.sort(np.where(witnessed, -np.inf, reference.logits[at]))
        excess[at] = max(logits[len(logits) // 2] - _TYPICAL, 0)
    tidiness = np.interp(base_rates.plainly_wrong, [_TIDY, _DIRTY], [1, 0])
    return excess + np.float32(_DISCOUNT * tidiness)


class Overrides:
    """Under one set of labels."""

    def __init__(self, excess: Floats, labels: LabelEvidence) -> None:
        labelled, wrong = labels.labelled, labels.wrong
        # A right report that most sources contradict shows them to be wrong.
        refutes = (labelled.traits[TRAIT["source"]] != 0) & (labelled.feature("conflict") > 0)
        self._faults = np.bincount(labelled.columns[wrong | refutes], minlength=len(excess))
        self._excess = excess * (self._faults == 0)
        self._condemned = Index(np.unique(labelled.traits[TRAIT["value"], wrong]))
        rules, strengths = labelled.traits[TRAIT["rule"]], labelled.feature("violation")
        tried = np.unique(rules[rules != 0])
        self._rules = Index(tried)
        shifts = [_shift(strengths[rules == rule], wrong[rules == rule]) for rule in tried]
        self._shifts = padded(np.array(shifts, np.float32))
        cleared = (rules != 0) & ~wrong
        self._cleared = Index(np.unique(_violation_keys(labelled)[cleared]))

    def apply(self, logits: Floats, cases: Cases, features: Floats, blamed: Mask) -> Floats:
        """`features` are those that the label-aware model made the `logits` of."""
        logits = logits - self._excess[cases.columns]
        excused = _is_habit(cases) & (features[_FITTED] < 0.3)
        excused &= self._condemned.find(cases.traits[TRAIT["value"]]) < 0
        logits = np.where(excused, -np.logaddexp(-logits, -_HABITUAL), logits)
        outvoted = (features[_MARGIN] < -1) & (self._faults[cases.columns] >= 3)
        logits = np.where(outvoted, np.logaddexp(logits, _OUTVOTED), logits)

        strengths = cases.feature("violation")
        stands = blamed & (strengths > 0) & (self._cleared.find(_violation_keys(cases)) < 0)
        floors = logit(strengths) + self._shifts[self._rules.find(cases.traits[TRAIT["rule"]])]
        return np.where(stands, np.maximum(logits, floors), logits)


def _violation_keys(cases: Cases) -> np.ndarray:
    """Equal where one rule objects to one value under one key."""
    rule, value, group = (cases.traits[TRAIT[name]] for name in ("rule", "value", "group"))
    return value + rule + group * (cases.feature("violation_conflict") > 0)


def _shift(strengths: Floats, wrong: Mask) -> float:
    """The likeliest shift in log odds of a rule's strengths, given how its violations fared."""
    shifts = np.linspace(-8, 8, 129)[:, None]
    chances = sigmoid(logit(strengths) + shifts)
    fits = np.log(np.where(wrong, chances, 1 - chances) + 1e-9).sum(axis=1)
    return float(shifts[np.argmax(fits - shifts[:, 0] ** 2 / (2 * _RULE_VARIANCE)), 0])


def _is_habit(cases: Cases) -> Mask:
    read = cases.feature
    # A frequent negative, such as -1, is as good as a null marker.
    is_blank = read("is_empty") + read("is_placeholder") + read("is_negative") > 0
    is_common = read("share") ** 2 > np.where(is_blank, _HABIT_OF_BLANKS, _HABIT)
    against = read("conflict") + read("violation_conflict")
    # Sources should agree, so there the slightest dissent counts.
    against += (read("conflict") > 0.02) & (cases.traits[TRAIT["source"]] != 0)
    return is_common & (read("log_count") > np.log(_FEWEST_ROWS - 0.5)) & (against < 0.4)
