"""JCED's classifier: logistic regression on cross-entropy weighted by inverse propensity.

A cell's log odds are a linear term that all columns share, so that an error labelled in one
column teaches the others, plus a kernel term of its own column.
"""

from collections.abc import Mapping

import numpy as np

from cellsift.support.arrays import Floats, Ints, sigmoid

_PRIOR_LOG_ODDS = -3.0
_PRIOR_REMOTENESS = 4.0
"""With no labels, only a cell very far from the centre of its column is thought wrong."""
_SHARED_VARIANCE = 80.0
_COLUMN_VARIANCE = 9.0
_KERNEL_VARIANCE = 40.0
_KERNEL_DECAY = 0.4
_MAX_SPREAD = 1.5
_NEWTON_STEPS = 40


def weighted_cross_entropy(logits: Floats, wrong: Floats, weights: Floats) -> float:
    """The loss of JCED eq. 27."""
    return float((weights * (np.logaddexp(0, logits) - wrong * logits)).sum())


class WeightedClassifier:
    """`verdicts` is examples by columns: 1 wrong, 0 right, -1 unknown. Nothing in it is random."""

    def __init__(
        self,
        reference_vectors: Mapping[str, Floats],
        example_vectors: Mapping[str, Floats],
        verdicts: Ints,
        weights: Floats,
    ) -> None:
        self._centres, self._spreads = {}, {}
        for name, vectors in reference_vectors.items():
            count = max(len(vectors), 1)
            self._centres[name] = vectors.sum(axis=0) / count
            self._spreads[name] = np.linalg.norm(vectors - self._centres[name]) / count**0.5
        # The kernel suits vectors of about unit length; longer ones are brought down to that.
        self._scale = _MAX_SPREAD / float(max(_MAX_SPREAD, *self._spreads.values()))
        self._examples = np.stack(
            [self._features(name, example_vectors[name]) for name in self._centres]
        ).astype(np.float64)
        cell_weights = np.asarray(weights, dtype=np.float64) * (verdicts >= 0).T
        wrong = (verdicts == 1).T.astype(np.float64)
        self._shared, self._local = _fit(self._examples, wrong, cell_weights)

    def predict(self, vectors: Mapping[str, Floats]) -> Floats:
        """Each cell's probability of being wrong, rows by columns."""
        logits = []
        for name, examples, local in zip(self._centres, self._examples, self._local, strict=True):
            features = self._features(name, vectors[name]).astype(np.float64)
            learned = features @ self._shared + _kernel(features, examples) @ local
            logits.append(_prior(features) + learned)
        return sigmoid(np.column_stack(logits))

    def _features(self, name: str, vectors: Floats) -> Floats:
        """The centred vector, then its length against the column's usual length."""
        centred = (vectors - self._centres[name]) * self._scale
        lengths = np.linalg.norm(centred, axis=1)
        remoteness = np.log((lengths + 0.1) / (self._spreads[name] * self._scale + 0.1))
        return np.column_stack([centred, remoteness])


def _prior(features: Floats) -> Floats:
    return _PRIOR_LOG_ODDS + _PRIOR_REMOTENESS * features[..., -1]


def _kernel(features: Floats, examples: Floats) -> Floats:
    left, right = features[:, :-1], examples[:, :-1]
    lengths = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
    distances = np.maximum(lengths - 2 * left @ right.T, 0)
    return _KERNEL_VARIANCE * np.exp(-_KERNEL_DECAY * distances) + _COLUMN_VARIANCE


def _fit(features: Floats, wrong: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Minimise the penalised loss by Newton's method. Arrays are columns by examples."""
    kernels = np.stack([_kernel(column, column) for column in features])
    flat, prior = features.reshape(-1, features.shape[2]), _prior(features)

    def evaluate(shared: Floats, local: Floats) -> tuple[Floats, float]:
        own = _apply(kernels, local)
        learned = features @ shared + own
        penalty = shared @ shared / _SHARED_VARIANCE + (local * own).sum()
        return learned, weighted_cross_entropy(prior + learned, wrong, weights) + penalty / 2

    shared, local = np.zeros(flat.shape[1]), np.zeros(wrong.shape)
    learned, loss = evaluate(shared, local)
    for _ in range(_NEWTON_STEPS):
        chances = sigmoid(prior + learned)
        curvature = np.maximum(chances * (1 - chances), 1e-4)
        targets = learned + (wrong - chances) / curvature
        # Eliminating each column's own term leaves one small system for the shared term.
        roots = np.sqrt(weights * curvature)
        outer = roots[:, :, None] * roots[:, None, :]
        inverses = outer * np.linalg.inv(np.eye(wrong.shape[1]) + outer * kernels)
        whitened = (inverses @ features).reshape(flat.shape)
        system = np.eye(len(shared)) / _SHARED_VARIANCE + flat.T @ whitened
        shared_step = np.linalg.solve(system, whitened.T @ targets.ravel()) - shared
        local_step = _apply(inverses, targets - features @ (shared + shared_step)) - local
        for size in 0.5 ** np.arange(12):
            trial = (shared + size * shared_step, local + size * local_step)
            learned, trial_loss = evaluate(*trial)
            if trial_loss <= loss:
                break
        (shared, local), gain, loss = trial, loss - trial_loss, trial_loss
        if gain < 1e-4:
            break
    return shared, local


def _apply(matrices: Floats, vectors: Floats) -> Floats:
    return (matrices @ vectors[:, :, None])[:, :, 0]
