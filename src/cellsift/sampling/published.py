"""JCED's sampling strategy, and the two that it is compared with."""

from collections.abc import Callable

import numpy as np

from cellsift.method import Method
from cellsift.sampling.pairs import RerankedPairs, distances_to_nearest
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
            worth = distances_to_nearest(self._vectors, self._vectors[labelled])
        else:
            worth = -distances_to_nearest(self._vectors, self._vectors.mean(axis=0, keepdims=True))
        return int(np.where(candidates, worth, -np.inf).argmax())


def build_sampler(pool: Pool, method: Method, seed: int) -> Sampler:
    builders: dict[str, Callable[[], Sampler]] = {
        "reranked_pair": lambda: RerankedPairs(pool, method.reranker_model),
        "heuristic": lambda: FarthestFirst(pool),
        "random": lambda: RandomRows(pool, seed),
    }
    return builders[method.sampling]()
