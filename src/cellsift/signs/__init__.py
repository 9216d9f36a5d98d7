"""What can be said against a cell that breaks no rule: it is rare, or near a commoner value."""

import numpy as np

from cellsift.batch import Batch
from cellsift.signs.key_signs import KEY_SIGNS
from cellsift.signs.sign import SuspectCells
from cellsift.signs.value_signs import VALUE_SIGNS
from cellsift.support.arrays import Ints, Mask

SIGNS = (*VALUE_SIGNS, *KEY_SIGNS)
_WORTH_SAYING = 0.25


def has_a_case(batch: Batch, at: int, rows: Ints) -> Mask:
    """Whether there is anything to say against each of these cells."""
    cells = SuspectCells(batch, at, rows)
    found = cells["violation"] + cells["implicated"] > 0
    for sign in SIGNS:
        if found.all():
            break
        found |= sign.strength(cells) >= _WORTH_SAYING
    return np.asarray(found)
