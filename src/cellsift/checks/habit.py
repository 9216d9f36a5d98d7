"""How likely a value is to be wrong, given how many others keep the habit that it breaks."""

from typing import NamedTuple

import numpy as np

from cellsift.support.arrays import Floats, Ints

_STEEPNESS = 3


class Habit(NamedTuple):
    """What is known of one kind of exception before any table is seen."""

    certainty: float = 0.9
    """The chance that a lone exception among very many values is wrong."""
    tolerance: float = 0.05
    """The share of exceptions at which they are as likely a second way of writing as a fault.

    About 0.02 for a rare shape, 0.1 for a stray mark, and 1 or more for what nobody means.
    """

    def strength(self, keeping: float, breaking: float) -> float:
        """Count distinct values or groups, or sum their `evidence`; never count rows.

        Where nothing breaks the habit yet, this is the strength of the first value that does.
        """
        breaking = max(breaking, 1)
        # Half an exception more is allowed for, so that a few values make no firm habit.
        share = (breaking + 0.5) / (keeping + breaking + 1)
        return float(self.certainty / (1 + (share / self.tolerance) ** _STEEPNESS))


def evidence(counts: Ints) -> Floats:
    """What each distinct value adds to a habit or to its exceptions: its copies add ever less."""
    return np.sqrt(counts)
