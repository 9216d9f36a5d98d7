"""Names for the array types that pass between stages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]


def sums_by(codes: Ints, weights: np.ndarray) -> Floats:
    return np.bincount(codes, weights).astype(np.float64, copy=False)


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def logit(probabilities: Floats) -> Floats:
    inside = np.clip(probabilities, 1e-5, 1 - 1e-5)
    return np.log(inside / (1 - inside))
