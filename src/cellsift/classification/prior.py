"""The pretrained prior: from a cell's evidence to a probability, with no labels."""

from functools import cached_property
from weakref import proxy

import numpy as np

from cellsift.batch import Batch
from cellsift.checks.summary import SUMMARY_FEATURES
from cellsift.networks import load_network
from cellsift.representation.column import Column
from cellsift.representation.evidence import COLUMN_FEATURES
from cellsift.representation.relations import conflicts
from cellsift.representation.signals import VALUE_FEATURES
from cellsift.support.arrays import Floats, Ints, Mask, sigmoid

CONTEXT_FEATURES = (*conflicts.FEATURES, *SUMMARY_FEATURES)
PRIOR_FEATURES = (*VALUE_FEATURES, *CONTEXT_FEATURES, *COLUMN_FEATURES)
SUMMARY_WIDTH = 16
"""The width of the prior's last hidden layer, which the label-aware model reads."""

_LARGE = 5000
_ODD, _CLEARED = -1.0, -7.0
_ALARMS = {"conflict": 0.02, "worst_break": 0.1, "violation": 0, "implicated": 0}


class Assessment:
    """The prior on every cell of a batch.

    Each distinct value is scored once on its own. Only the cells that this leaves in doubt, or
    that clash with another cell, are scored again in their context. In a large table, a value that
    is not odd and that its row bears out is cleared without that.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch: Batch = proxy(batch)
        self._network = load_network("prior", PRIOR_FEATURES)
        is_large = batch.evidence.reference.height > _LARGE
        self.plainly_right = -3.0 if is_large else -5.0
        """The logit under which a cell gets no closer look unless labels call for one."""
        self.logits = np.empty((batch.cells.width, batch.cells.height), np.float32)
        """Columns by rows."""
        self._outputs: list[tuple[Floats, Ints]] = []
        for at, column in enumerate(batch.columns):
            values, fixed = column.matrix(VALUE_FEATURES), batch.evidence.column_features[at]
            outputs, patterns = self._network.run_patterns(values, fixed)
            places = patterns.take(column.codes)
            logits = self.logits[at]
            logits[:] = outputs[:, -1].take(places)
            if column.context:
                doubtful = (logits > self.plainly_right) | alarmed(column)
                if is_large:
                    cleared = np.flatnonzero(doubtful & (logits < _ODD) & _borne_out(column))
                    doubtful[cleared], logits[cleared], places[cleared] = False, _CLEARED, -1
                rows = np.flatnonzero(doubtful)
                places[rows] = len(outputs) + np.arange(len(rows))
                outputs = np.vstack([outputs, self._in_context(at, rows)])
                logits[rows] = outputs[places[rows], -1]
            self._outputs.append((outputs, places))
        self.probabilities = sigmoid(self.logits)
        self.row_totals = self.probabilities.sum(axis=0, dtype=np.float64)

    @cached_property
    def row_worst(self) -> Floats:
        """The highest and the second highest probability in each row."""
        worst = np.zeros((2, self.probabilities.shape[1]), np.float32)
        for column in self.probabilities:
            np.maximum(worst[1], np.minimum(worst[0], column), out=worst[1])
            np.maximum(worst[0], column, out=worst[0])
        return worst

    def outputs(self, column: int, rows: Ints) -> Floats:
        """The summary of these cells' evidence, and then their logit."""
        outputs, places = self._outputs[column]
        found = outputs.take(places[rows], axis=0)
        if len(cleared := np.flatnonzero(places[rows] < 0)):
            found[cleared] = self._in_context(column, rows[cleared])
        return found

    def _in_context(self, at: int, rows: Ints) -> Floats:
        inputs = self.batch.columns[at].some(rows).matrix((*VALUE_FEATURES, *CONTEXT_FEATURES))
        return self._network.run(inputs, self.batch.evidence.column_features[at])


def assess(batch: Batch) -> Assessment:
    """A batch is assessed once, and the assessment lives no longer than the batch."""
    return batch.derived(Assessment)


def alarmed(column: Column) -> Mask:
    return column.exceeds(_ALARMS)


def _borne_out(column: Column) -> Mask:
    """Weak dependencies raise alarms on many right cells, which a firm one overrules."""
    loud = _ALARMS | {"conflict": 0.35, "worst_break": 0.35}
    return column.exceeds({"best_support": 0.75, "confirmed": 0}) & ~column.exceeds(loud)
