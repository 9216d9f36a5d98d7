"""The column's frequent values that a wrong value is closest to."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from cellsift.repair.changes import is_miswriting
from cellsift.repair.labelled import Labelled
from cellsift.repair.usage import Usage

_MOST_CHOICES = 400
_LONGEST = 250
_LONGEST_SINGLE = 32
_FARTHEST = 40
_EDIT_COST = 4
"""How many doublings of its count make up for a value being one edit further away."""
_KEPT = 3
_BLOCK = 4096


class Neighbours:
    def __init__(self, usage: Usage, labelled: Labelled) -> None:
        counts, corrections = usage.counts, labelled.corrections
        # A good value that strayed into the wrong row is still right for others.
        strays = {old for old, new, _ in corrections if not is_miswriting(old, new)}
        unfit = {"", *labelled.wrong} - {value for value in strays if value and counts[value] > 2}
        self._choices = [
            value
            for value in dict.fromkeys((*usage.values[:_MOST_CHOICES], *sorted(labelled.right)))
            if value not in unfit
            and len(value) <= (_LONGEST_SINGLE if counts[value] == 1 else _LONGEST)
        ]
        self._places = {value: at for at, value in enumerate(self._choices)}
        self._counts = np.array([max(counts[value], 1) for value in self._choices])
        self._rarity = np.log2(usage.rows / self._counts).round().astype(np.uint8)

    def near(self, values: Sequence[str]) -> Iterator[tuple[int, str, int]]:
        """For each value's few nearest: its position, the neighbour and their distance."""
        for start in range(0, len(values) if self._choices else 0, _BLOCK):
            block = values[start : start + _BLOCK]
            clipped = [value[: _LONGEST + _FARTHEST] for value in block]
            distances = cdist(
                clipped, self._choices, scorer=OSA.distance, score_cutoff=_FARTHEST, dtype=np.uint8
            )
            costs = distances * np.uint8(_EDIT_COST) + self._rarity
            rows = np.arange(len(block))
            itself = np.array([self._places.get(value, -1) for value in block])
            costs[rows[itself >= 0], itself[itself >= 0]] = 255
            reach = np.array([min(0.6 * len(value) + 1, _FARTHEST) for value in block])
            first = costs.min(axis=1).astype(int)
            for _ in range(min(_KEPT, len(self._choices))):
                best = costs.argmin(axis=1)
                distance = distances[rows, best]
                close = (distance <= reach) & (costs[rows, best] <= first + 2 * _EDIT_COST)
                kept = np.flatnonzero(close & (distance > 0))
                texts = [self._choices[at] for at in best[kept].tolist()]
                yield from zip((kept + start).tolist(), texts, distance[kept].tolist(), strict=True)
                costs[rows, best] = 255
