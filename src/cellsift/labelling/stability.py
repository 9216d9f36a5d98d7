"""Whether more labels still change the findings."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cellsift.support.arrays import Ints

ROWS_TO_SETTLE = 5
TOLERANCE = 0.02


@dataclass(frozen=True)
class Stability:
    steady_rows: int = 0
    """Rows labelled since the flagged cells last moved by more than `TOLERANCE`."""
    rows_to_settle: int = ROWS_TO_SETTLE
    settled: bool = False
    added: int = 0
    """Cells flagged by the latest update and not by the one before."""
    removed: int = 0


class StabilityWatch:
    def __init__(self) -> None:
        self._previous: Ints | None = None
        self._anchor: Ints = np.empty(0, dtype=np.int64)
        self._anchor_rows = 0

    def observe(self, flagged: Ints, labelled_rows: int) -> Stability:
        """Take the distinct numbers of the flagged cells after `labelled_rows` whole rows."""
        # Measured from where the steady run began, so that small moves cannot add up unseen.
        moved = _has_moved(self._anchor, flagged)
        if self._previous is None or moved or labelled_rows < self._anchor_rows:
            self._anchor, self._anchor_rows = flagged, labelled_rows
        previous = flagged if self._previous is None else self._previous
        self._previous = flagged
        kept = len(np.intersect1d(previous, flagged, assume_unique=True))
        steady_rows = labelled_rows - self._anchor_rows
        return Stability(
            steady_rows=steady_rows,
            settled=steady_rows >= ROWS_TO_SETTLE,
            added=len(flagged) - kept,
            removed=len(previous) - kept,
        )

    def recall(self, flagged: Ints, labelled_rows: int, earlier: Iterable[Ints]) -> Stability:
        """`observe`, for labels from an earlier run. `earlier` goes back one row at a time."""
        self._previous = self._anchor = flagged
        self._anchor_rows = labelled_rows
        for before in islice(earlier, ROWS_TO_SETTLE):
            if _has_moved(before, flagged):
                break
            self._anchor, self._anchor_rows = before, self._anchor_rows - 1
        return self.observe(flagged, labelled_rows)


def _has_moved(before: Ints, after: Ints) -> bool:
    return len(np.setxor1d(before, after, assume_unique=True)) > TOLERANCE * len(before)
