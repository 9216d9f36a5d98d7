"""The nearest value that is more frequent."""

from typing import ClassVar

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from cellsift.representation.signals.signal import Readings, Values
from cellsift.support.hashing import padded
from cellsift.values.texts import LOWER, UPPER

_COMPARISONS = 600_000
"""Bounds the reference's values times the frequent ones that they are compared with."""
_FAR = 40


class Neighbours:
    FEATURES: ClassVar[tuple[str, ...]] = (
        *("nearness", "likeness", "neighbour_ratio", "neighbour_share", "only_case"),
        *("same_pattern", "same_length", "is_longer", "same_letters", "rival_neighbours"),
    )

    def __init__(self, reference: Values) -> None:
        texts, self._rows = reference.texts, reference.counts.sum()
        counts = reference.counts * (texts.lengths > 0)
        has_letters = texts.shapes["symbols"] & (1 << LOWER | 1 << UPPER) > 0
        # Among amounts and the like, every value has near neighbours and none means anything.
        is_measure = len(texts) > self._rows / 2 and has_letters.mean() < 0.05
        fewest = max(2, self._rows / (50 if is_measure else 4000))
        most = int(np.clip(_COMPARISONS / len(texts), 30, 1000))
        frequent = np.argsort(-counts, kind="stable")[: min(most, np.sum(counts >= fewest))]
        self._lowered = texts.clipped.gather(frequent).str.to_lowercase().to_list()
        self._texts = np.array([*texts.series.gather(frequent).to_list(), None], object)
        self._counts = counts[frequent]
        self._lengths = texts.lengths[frequent]
        self._patterns = texts.shapes["pattern"][frequent]
        self._letters = texts.letter_sums[frequent]

    def measure(self, values: Values) -> Readings:
        if not self._lowered:
            return {}
        texts, counts = values.texts, np.maximum(values.counts, 1)
        lowered = texts.clipped.str.to_lowercase().to_list()
        distances = cdist(
            self._lowered, lowered, scorer=OSA.distance, score_cutoff=_FAR, dtype=np.uint8
        )
        distances[self._counts[:, None] <= counts] = _FAR + 1
        nearest, distance = distances.argmin(axis=0), distances.min(axis=0)
        longer = np.maximum(texts.lengths, self._lengths[nearest])
        found = (distance <= _FAR) & (texts.lengths > 0) & (distance <= np.maximum(0.6 * longer, 1))
        features = {
            "nearness": 1 / np.maximum(distance, 1),
            "likeness": 1 - distance / longer,
            "neighbour_ratio": np.log(self._counts[nearest] / counts),
            "neighbour_share": np.sqrt(self._counts[nearest] / self._rows),
            "only_case": distance == 0,
            "same_pattern": self._patterns[nearest] == texts.shapes["pattern"],
            "same_length": self._lengths[nearest] == texts.lengths,
            "is_longer": texts.lengths > self._lengths[nearest],
            "same_letters": self._letters[nearest] == texts.letter_sums,
            "rival_neighbours": np.log((distances == distance).sum(axis=0, dtype=np.uint16)),
        }
        nearest[~found] = -1
        return {name: feature * found for name, feature in features.items()} | {
            "neighbour": self._texts[nearest],
            "neighbour_distance": distance,
            "neighbour_count": padded(self._counts)[nearest],
        }
