"""Small operations on arrays that hold one vector a row."""

from collections.abc import Sequence
from hashlib import shake_128

import numpy as np

from cellsift.support.arrays import Floats


def unit(vectors: Floats) -> Floats:
    """Each vector scaled to length 1; zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return (vectors / np.maximum(lengths, 1e-9)).astype(np.float32)


def identities(texts: Sequence[str], width: int) -> Floats:
    """A fixed unit vector for each text, unrelated to that of any other."""
    digests = b"".join(shake_128(text.encode()).digest(width) for text in texts)
    return unit(np.frombuffer(digests, dtype=np.uint8).reshape(-1, width) - 127.5)


def projection(source: int, target: int, name: str = "") -> Floats:
    """A fixed random map to fewer dimensions, which keeps distances roughly as they were."""
    return identities([f"{name}:{axis}" for axis in range(source)], target)
