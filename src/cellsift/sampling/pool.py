"""The rows that may be asked about, and what every sampling strategy must do."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import polars as pl

from cellsift.support.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Pool:
    cells: pl.DataFrame
    vectors: Floats
    """One vector a row."""
    clusters: Ints
    """Each row's cluster, numbered from 0 with no gaps."""


class Sampler(Protocol):
    def choose(self, labelled: Mask, candidates: Mask, gains: Callable[[], Floats]) -> int:
        """The position in the pool of the candidate to ask about next.

        The answer depends on the arguments alone, so resumed work asks the same row. `gains`
        gives what each row's label is expected to settle; it costs a pass of the classifier.
        """
