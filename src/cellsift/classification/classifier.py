"""What every classifying strategy must do."""

from dataclasses import dataclass
from typing import Protocol

from cellsift.batch import Batch
from cellsift.support.arrays import Floats, Ints, Mask

WRONG, RIGHT, UNKNOWN = 1, 0, -1


@dataclass(frozen=True, eq=False)
class Examples:
    """The labelled rows: first those in the pool, then any others."""

    pooled: Ints
    """Positions in the pool."""
    others: Batch | None
    verdicts: Ints
    """Rows by columns: `WRONG`, `RIGHT` or `UNKNOWN`."""
    weights: Floats
    """Each row's inverse propensity."""
    corrected: Mask
    """Rows by columns: the wrong cells that were given a right value."""


class Judge(Protocol):
    """A classifier that has learned from some labels."""

    def predict(self, batch: Batch, only: int | None = None) -> Floats:
        """Rows by columns. With `only`, the other rows may be left roughly judged."""

    def gains(self) -> Floats:
        """What a label on each row of the pool is expected to settle."""


class Classifier(Protocol):
    def __init__(self, reference: Batch, pool: Ints, seed: int) -> None:
        """`pool` gives the reference rows that may be asked about."""

    def learn(self, examples: Examples) -> Judge: ...
