"""Picking values out of a column's profile, to count them or to show them."""

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.support.arrays import Mask

EXAMPLES = 3
_LONGEST = 2_000


def commonest(column: ColumnProfile, marks: Mask, most: int = EXAMPLES) -> list[str]:
    """Of the marked values. One that is very long is cut short."""
    places = np.flatnonzero(marks)
    chosen = places[np.argsort(-column.counts[places], kind="stable")[:most]]
    texts = (column.values[at] for at in chosen.tolist())
    return [text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…" for text in texts]


def real_values(column: ColumnProfile) -> pl.Series:
    return column.values if column.is_real.all() else column.values.filter(column.is_real)


def matching(column: ColumnProfile, pattern: str) -> Mask:
    """The real values in which `pattern` is found."""
    return column.values.str.contains(pattern).to_numpy() & column.is_real
