"""JCED's two-stage sampling: the best cluster, then its most typical and most outlying rows."""

from collections.abc import Callable

import numpy as np

from cellsift.sampling import reranker
from cellsift.sampling.pool import Pool
from cellsift.support.arrays import Floats, Ints, Mask

_ALPHA = 0.95
_SHORTLIST = 4
_FRESH_SHARE = 0.2
"""Of a cluster's open rows, only this share competes: those least like any labelled row."""
_ROW_CHARACTERS = 200


def distances_to_nearest(vectors: Floats, others: Floats) -> Floats:
    """Each vector's distance from the nearest of one or more others."""
    return np.min([np.linalg.norm(vectors - other, axis=1) for other in others], axis=0)


class RerankedPairs:
    """Asks for the two rows of a pair in turn, so an odd number of labels ends on half a pair."""

    def __init__(self, pool: Pool, model: str) -> None:
        self._pool, self._model = pool, model
        self._sizes = np.bincount(pool.clusters)
        self._remoteness = np.zeros(len(pool.clusters))
        for cluster in range(len(self._sizes)):
            members = pool.vectors[pool.clusters == cluster]
            squares = ((members - members.mean(axis=0)) ** 2).sum(axis=1)
            self._remoteness[pool.clusters == cluster] = squares
        spreads = np.bincount(pool.clusters, self._remoteness) / self._sizes
        self._wcss = spreads / max(spreads.max(initial=0), 1e-12)

    def cluster_scores(self, labels: Ints) -> Floats:
        """Eq. 18, given the labels in each cluster. Those short of their share come first."""
        shortfall = self._sizes / self._sizes.sum() - labels / max(labels.sum(), 1)
        return _ALPHA * shortfall + (1 - _ALPHA) * (1 - self._wcss)

    def choose(self, labelled: Mask, candidates: Mask, gains: Callable[[], Floats]) -> int:
        clusters = self._pool.clusters
        labels = np.bincount(clusters[labelled], minlength=len(self._sizes))
        available = np.bincount(clusters[candidates], minlength=len(self._sizes)) > 0
        half_done = available & (labels % 2 == 1)
        eligible = half_done if half_done.any() else available
        best = np.where(eligible, self.cluster_scores(labels), -np.inf).argmax()

        members = np.flatnonzero(clusters == best)
        members = members[np.argsort(self._remoteness[members], kind="stable")]
        open_rows = self._fresh(members[candidates[members]], labelled)
        outlying = bool(half_done[best])
        # A cross-encoder is too slow for every member, so it reranks the vectors' shortlist.
        shortlist = open_rows[-_SHORTLIST:] if outlying else open_rows[:_SHORTLIST]
        anchor = self._text(members[0])
        pairs = [(anchor, self._text(row)) for row in shortlist]
        scores = reranker.similarities(self._model, pairs)
        return int(shortlist[scores.argmin() if outlying else scores.argmax()])

    def _fresh(self, rows: Ints, labelled: Mask) -> Ints:
        """Or else every round would ask about near copies of the first typical row."""
        if not labelled.any():
            return rows
        distances = distances_to_nearest(self._pool.vectors[rows], self._pool.vectors[labelled])
        kept = max(int(_FRESH_SHARE * len(rows)), _SHORTLIST)
        return rows[np.sort(np.argsort(-distances, kind="stable")[:kept])]

    def _text(self, row: int) -> str:
        """Long cells are cut, so that every column fits in the reranker's input."""
        cells = self._pool.cells.row(int(row))
        room = max(_ROW_CHARACTERS // len(cells), 4)
        return ", ".join(cell[:room] for cell in cells)
