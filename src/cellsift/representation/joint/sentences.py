"""Cells as a Sentence Transformer sees them (JCED eq. 9)."""

from collections.abc import Sequence

import numpy as np

from cellsift.representation.joint.pretrained import load_model
from cellsift.representation.joint.vectors import projection, unit
from cellsift.support.arrays import Floats
from cellsift.support.progress import report

WIDTH = 48
_MAX_TOKENS = 24
_TEXTS_A_STEP = 8192
_REMEMBERED = 500_000


def encode(name: str, texts: Sequence[str]) -> Floats:
    """A unit vector for each of one or more texts, projected from the model's width to ours."""
    model = load_model("SentenceTransformer", name, _MAX_TOKENS)
    vectors = model.encode(list(texts), batch_size=48, show_progress_bar=False)
    return unit(vectors @ projection(vectors.shape[1], WIDTH))


class SentenceEmbedding:
    """Encodes each distinct text once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        # Texts of like length share a batch, so little is spent on padding.
        new = sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), _TEXTS_A_STEP):
            report("Embedding cells", start, len(new))
            step = new[start : start + _TEXTS_A_STEP]
            self._known.update(zip(step, encode(self._name, step), strict=True))
        return np.array([self._known[text] for text in texts], dtype=np.float32).reshape(-1, WIDTH)
