"""Where the doubt in a table lies, and how much of it one row's label would settle."""

import numpy as np

from cellsift.classification.cases import TRAIT, Cases
from cellsift.support.arrays import Floats, Ints, sums_by
from cellsift.support.hashing import combine, encode

_SUREST = 0.98
"""So that many alike cells are worth a question even when all look plainly wrong."""
_PER_STRATUM = 2
_MOST_SHAPES = 3
"""A shape with fewer cells than this is lumped with the column's other rare ones."""
_SHARING = {
    **{"shape": 0.5, "oddity": 1.0, "value": 1.0, "suffix": 0.3},
    **{"group": 1.0, "witness": 0.5, "breach": 0.5, "rule": 1.0},
}
"""The traits along which a label carries over to other cells, and how well."""


class Strata:
    """The pool's cells in sets that look alike, so that a few of each can speak for the rest."""

    def __init__(self, cases: Cases, stands_for: Floats, seed: int) -> None:
        """`stands_for` says how many of the reference's rows each row of the pool represents."""
        self._rows = len(stands_for)
        self._weights = np.tile(stands_for, len(cases) // self._rows)
        self._suspect = cases.suspicions > 0.2
        self._buckets = {}
        for name in _SHARING:
            trait = cases.traits[TRAIT[name]]
            self._buckets[name] = (encode(combine(trait, cases.columns))[1] + 1) * (trait != 0)
        shapes = self._buckets["shape"]
        shapes = shapes * (np.bincount(shapes)[shapes] >= _MOST_SHAPES)
        self._strata = encode(combine(shapes.astype(np.uint64), self._buckets["oddity"]))[1]
        shuffled = np.random.default_rng(seed).permutation(len(cases))
        order = shuffled[np.argsort(self._strata[shuffled], kind="stable")]
        sizes = np.bincount(self._strata)
        ranks = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[self._strata[order]]
        chosen = order[(ranks < _PER_STRATUM) | (ranks % 64 == 0)]
        self.representatives, self._spoken_for = cases.take(chosen), self._strata[chosen]

    def gains(self, chances: Floats, settled: Ints) -> Floats:
        """`chances` are the representatives' of being wrong; `settled` are the labelled cells."""
        chances = np.minimum(chances, _SUREST)
        doubts = sums_by(self._spoken_for, chances * (1 - chances))
        doubts = (doubts / np.bincount(self._spoken_for))[self._strata]
        if self._weights.max() > 1:
            # A large table has more kinds of fault than labels, so columns must take turns.
            shown = np.bincount(
                settled // self._rows, self._suspect[settled], len(doubts) // self._rows
            )
            doubts /= np.repeat(1 + shown, self._rows)
        gains = doubts.copy()
        for name, buckets in self._buckets.items():
            doubt = np.bincount(buckets, doubts * self._weights)
            doubt[0] = 0
            asked = np.bincount(buckets[settled], minlength=len(doubt))
            gains += (_SHARING[name] * doubt / (1 + asked) ** 1.5).take(buckets)
        return gains.reshape(-1, self._rows).sum(axis=0)
