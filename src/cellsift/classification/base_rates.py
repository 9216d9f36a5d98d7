"""How much the prior suspects in the reference rows.

A lone oddity in a tidy table is less likely an error than the same oddity in a table full of typos.
"""

import numpy as np

from cellsift.classification.prior import Assessment
from cellsift.representation.signals import VALUE_FEATURES

_MARKS = ("is_single", "is_empty", "slipped_word", "nearness", "lone_trigrams")
_STRAYS = 2
"""So few wrong cells make no table dirty, however small it is."""
_LEVELS = ("expected", "likely", "sure", "sure_values")
"""The last counts a value once, since one fault in many rows says little of the other cells."""
BASE_RATE_FEATURES = (
    *(f"{scope}_{level}" for scope in ("column", "table", "typical_column") for level in _LEVELS),
    *("log_rows", "log_columns"),
    *(f"{scope}_{name}" for scope in ("column", "table") for name in _MARKS),
)


class BaseRates:
    def __init__(self, reference: Assessment) -> None:
        priors = reference.probabilities
        width, height = priors.shape
        sure = priors > 0.9
        values = [
            len(np.unique(column.codes[marks]))
            for column, marks in zip(reference.batch.columns, sure, strict=True)
        ]
        counts = np.column_stack(
            [*(each.sum(axis=1) for each in (priors, priors > 0.5, sure)), values]
        )
        # At least one, since the cell being judged may be the first of its kind.
        by_column = np.log(np.maximum(counts, 1) / height)
        by_table = np.log(np.maximum(counts.sum(axis=0), 1) / priors.size)
        typical = np.log(np.median(counts, axis=0) / height + 1e-4)
        shared = [*by_table, *typical, np.log(min(height, 5000)), np.log(min(width, 40))]
        places = [VALUE_FEATURES.index(name) for name in _MARKS]
        means = reference.batch.evidence.column_features[:, places]
        everywhere = np.tile(shared, (width, 1)), means, np.tile(means.mean(axis=0), (width, 1))
        self.features = np.hstack([by_column, *everywhere]).astype(np.float32)
        """Columns by `BASE_RATE_FEATURES`."""
        wrong = np.sqrt(sure.sum() * sum(values))
        self.plainly_wrong = float(max(wrong - _STRAYS, 0) / priors.size)
        """Their share of the cells: midway between counting cells and counting values."""
        self.row_total = float(reference.row_totals.mean())
