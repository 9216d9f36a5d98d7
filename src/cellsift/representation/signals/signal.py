"""What every signal about a single value is given, and what it gives back."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from cellsift.representation.column import Column, Readings
from cellsift.support.arrays import Floats
from cellsift.values.texts import Texts


@dataclass(frozen=True, eq=False)
class Values:
    """Distinct values of one column."""

    texts: Texts
    counts: Floats
    """How many reference rows hold each; 0 for a value that the reference lacks."""
    column: Column

    @property
    def own(self) -> Floats:
        """What to take from a reference count so that a cell does not vouch for itself."""
        return np.minimum(self.counts, 1)


class Signal(Protocol):
    FEATURES: ClassVar[tuple[str, ...]]

    def __init__(self, reference: Values) -> None: ...

    def measure(self, values: Values) -> Readings:
        """A value's readings depend on it and the reference alone. Features left out are 0."""
