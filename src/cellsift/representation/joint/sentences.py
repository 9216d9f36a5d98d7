"""Cells as a Sentence Transformer sees them (JCED eq. 9)."""

from collections.abc import Sequence

import numpy as np

from cellsift.representation.joint.pretrained import load_model
from cellsift.representation.joint.vectors import projection, unit
from cellsift.support.arrays import Floats
from cellsift.support.progress import report

WIDTH = 48
_MAX_TOKENS = 24
_TOKENS_A_BATCH = 1024
_TEXTS_A_STEP = 4096
_REMEMBERED = 500_000


def encode(name: str, texts: Sequence[str]) -> Floats:
    """A unit vector for each of one or more texts, projected from the model's width to ours."""
    model = load_model("SentenceTransformer", name, _MAX_TOKENS)
    tokens = model.tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)["input_ids"]
    lengths = np.array([len(each) for each in tokens])
    parts = []
    # Batches of one length need no padding, which saves a quarter of the time.
    for length in np.unique(lengths).tolist():
        batch = [texts[at] for at in np.flatnonzero(lengths == length).tolist()]
        size = _TOKENS_A_BATCH // max(length, 1)
        parts.append(model.encode(batch, batch_size=size, show_progress_bar=False))
    vectors = np.empty_like(joined := np.vstack(parts))
    vectors[np.argsort(lengths, kind="stable")] = joined
    return unit(vectors @ projection(vectors.shape[1], WIDTH))


class SentenceEmbedding:
    """Encodes each distinct text once."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        new = sorted(set(texts) - self._known.keys())
        for start in range(0, len(new), _TEXTS_A_STEP):
            report("Embedding cells", start, len(new))
            step = new[start : start + _TEXTS_A_STEP]
            self._known.update(zip(step, encode(self._name, step), strict=True))
        return np.array([self._known[text] for text in texts], dtype=np.float32).reshape(-1, WIDTH)
