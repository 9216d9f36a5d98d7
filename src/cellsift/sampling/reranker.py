"""The cross-encoder that judges how alike two rows are (JCED eq. 20)."""

from collections.abc import Sequence

import numpy as np

from cellsift.representation.joint.pretrained import load_model
from cellsift.support.arrays import Floats

_MAX_TOKENS = 128


def similarities(name: str, pairs: Sequence[tuple[str, str]]) -> Floats:
    """A score for each pair of texts; higher is more alike."""
    model = load_model("CrossEncoder", name, _MAX_TOKENS)
    # Raw scores: a sigmoid would round every pair of near-equal rows to 1.
    scores = model.predict(list(pairs), activation_fn=lambda raw: raw, show_progress_bar=False)
    return np.asarray(scores, dtype=np.float32).reshape(len(pairs), -1)[:, -1]
