"""The pretrained prior: from a cell's evidence to a probability, with no labels."""

from functools import cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np

from cellsift.classification.network import load_network
from cellsift.representation.batch import Batch
from cellsift.representation.column import Column
from cellsift.representation.evidence import COLUMN_FEATURES, CONTEXT_FEATURES
from cellsift.representation.signals import VALUE_FEATURES
from cellsift.support.arrays import Floats, Ints, Mask, sigmoid

PRIOR_FEATURES = (*VALUE_FEATURES, *CONTEXT_FEATURES, *COLUMN_FEATURES)
SUMMARY_WIDTH = 16
"""The width of the prior's last hidden layer, which the label-aware model reads."""
PLAINLY_RIGHT = -5.0

_ALARMS = {
    "conflict": 0.02,
    "worst_break": 0.1,
    "wrong_result": 0,
    "wrong_operand": 0,
    "order_gap": 0,
    "off_trend": 1.5,
    "repeated": 0,
    "not_quoted": 0,
    "misquotes": 0,
}
_ASSESSMENTS: "WeakKeyDictionary[Batch, Assessment]" = WeakKeyDictionary()


class Assessment:
    """The prior on every cell of a batch.

    Each distinct value is scored once on its own. Only the cells that this leaves in doubt, or
    that clash with another cell, are scored again in their context.
    """

    def __init__(self, batch: Batch) -> None:
        self.batch: Batch = proxy(batch)
        network = load_network("prior", PRIOR_FEATURES)
        self.logits = np.empty((batch.cells.width, batch.cells.height), np.float32)
        """Columns by rows."""
        self._outputs: list[tuple[Floats, Ints]] = []
        for at, column in enumerate(batch.columns):
            fixed, values = batch.evidence.column_features[at], column.matrix(VALUE_FEATURES)
            outputs, places = network.run(values, fixed), column.codes
            if column.context:
                doubtful = (outputs[:, -1] > PLAINLY_RIGHT).take(places)
                rows = np.flatnonzero(doubtful | alarmed(column))
                context = column.some(rows).matrix(CONTEXT_FEATURES)
                inputs = np.vstack([values.take(places[rows], axis=1), context])
                places = places.copy()
                places[rows] = len(outputs) + np.arange(len(rows))
                outputs = np.vstack([outputs, network.run(inputs, fixed)])
            self.logits[at] = outputs[:, -1].take(places)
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
        return outputs.take(places[rows], axis=0)


def assess(batch: Batch) -> Assessment:
    """A batch is assessed once, and the assessment lives no longer than the batch."""
    if batch not in _ASSESSMENTS:
        _ASSESSMENTS[batch] = Assessment(batch)
    return _ASSESSMENTS[batch]


def alarmed(column: Column) -> Mask:
    alarms = np.zeros(len(column.codes), np.bool_)
    for name in _ALARMS.keys() & column.context.keys():
        alarms |= column.context[name] > _ALARMS[name]
    return alarms
