"""JCED's sampling strategy, and the two that it is compared with."""

from collections.abc import Callable

import numpy as np

from cellsift.method import Method
from cellsift.sampling.pairs import RerankedPairs
from cellsift.sampling.pool import Pool, Sampler
from cellsift.support.arrays import Floats, Mask


class RandomRows:
    def __init__(self, pool: Pool, seed: int) -> None:
        self._order = np.random.default_rng(seed).permutation(len(pool.clusters))

    def choose(self, labelled: Mask, candidates: Mask, gains: Callable[[], Floats]) -> int:
        return int(self._order[candidates[self._order].argmax()])


class FarthestFirst:
    """The most central row, and from then on the row least like any that is labelled."""

    def __init__(self, pool: Pool) -> None:
        self._vectors = pool.vectors

    def choose(self, labelled: Mask, candidates: Mask, gains: Callable[[], Floats]) -> int:
        if labelled.any():
            worth = np.min([self._distances(each) for each in self._vectors[labelled]], axis=0)
        else:
            worth = -self._distances(self._vectors.mean(axis=0))
        return int(np.where(candidates, worth, -np.inf).argmax())

    def _distances(self, point: Floats) -> Floats:
        return np.linalg.norm(self._vectors - point, axis=1)


def build_sampler(pool: Pool, method: Method, seed: int) -> Sampler:
    builders: dict[str, Callable[[], Sampler]] = {
        "reranked_pair": lambda: RerankedPairs(pool, method.reranker_model),
        "heuristic": lambda: FarthestFirst(pool),
        "random": lambda: RandomRows(pool, seed),
    }
    return builders[method.sampling]()
