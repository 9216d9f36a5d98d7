"""The default sampler: a cluster first, then the row in it whose label should settle most."""

from collections.abc import Callable

import numpy as np

from cellsift.sampling.pool import Pool
from cellsift.support.arrays import Floats, Ints, Mask

_SUSPECT = 0.2


def pattern_clusters(priors: Floats, oddities: np.ndarray) -> Ints:
    """Rows by where and how their most suspect cell is odd. Both arrays are columns by rows."""
    worst, rows = priors.argmax(axis=0), np.arange(priors.shape[1])
    patterns = oddities[worst, rows].astype(np.intp) * len(priors) + worst
    return np.unique(patterns * (priors[worst, rows] > _SUSPECT), return_inverse=True)[1]


class ExpectedGainSampler:
    def __init__(self, pool: Pool, seed: int) -> None:
        self._clusters = pool.clusters
        self._ties = np.random.default_rng(seed).uniform(0.98, 1, len(pool.clusters))

    def choose(self, labelled: Mask, candidates: Mask, gains: Callable[[], Floats]) -> int:
        worth = np.where(candidates, (gains() + 1e-9) * self._ties, -1)
        best = np.full(self._clusters.max() + 1, -1.0)
        np.maximum.at(best, self._clusters, worth)
        asked = np.bincount(self._clusters[labelled], minlength=len(best))
        cluster = np.argmax(best / (1 + asked) ** 0.05)
        return int(np.argmax(np.where(self._clusters == cluster, worth, -1)))
