"""JCED's classifier as a strategy: a fit to the cell embeddings of the labelled rows."""

from dataclasses import dataclass

import numpy as np

from cellsift.batch import Batch
from cellsift.classification.classifier import Examples
from cellsift.classification.weighted import WeightedClassifier
from cellsift.support.arrays import Floats, Ints


class EmbeddedClassifier:
    def __init__(self, reference: Batch, pool: Ints, seed: int) -> None:
        self._pool = {name: vectors[pool] for name, vectors in reference.vectors.items()}

    def learn(self, examples: Examples) -> "EmbeddedJudge":
        vectors = {name: each[examples.pooled] for name, each in self._pool.items()}
        if others := examples.others:
            vectors = {name: np.vstack([vectors[name], others.vectors[name]]) for name in vectors}
        fitted = WeightedClassifier(self._pool, vectors, examples.verdicts, examples.weights)
        return EmbeddedJudge(fitted, self._pool)


@dataclass(frozen=True, eq=False)
class EmbeddedJudge:
    fitted: WeightedClassifier
    pool: dict[str, Floats]

    def predict(self, batch: Batch, only: int | None = None) -> Floats:
        return self.fitted.predict(batch.vectors)

    def gains(self) -> Floats:
        chances = self.fitted.predict(self.pool)
        return (chances * (1 - chances)).sum(axis=1)
