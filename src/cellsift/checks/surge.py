"""How sure it is that a cell is wrong, when a later batch has far more of its like."""

import numpy as np

from cellsift.support.arrays import Mask

_SWING = 3
"""Healthy batches differ, so a share may grow by this factor and mean nothing."""
_FEWEST_ROWS = 10


def surge(marks: Mask, usual: int, among: int) -> tuple[list[int], float]:
    """The marked rows, if they are too many beside `usual` in `among`, and their strength.

    The strength is the share of them that the table learned from does not account for.
    """
    count = int(marks.sum())
    expected = _SWING * (usual + 3) / (among + 3) * len(marks)
    if count < max(2 * expected, _FEWEST_ROWS, 0.2 * len(marks)):
        return [], 0.0
    return np.flatnonzero(marks).tolist(), min(1 - expected / count, 0.95)
