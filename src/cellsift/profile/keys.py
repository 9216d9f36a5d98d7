"""Columns whose values are nearly all different, and how much each looks like an id."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.support.arrays import Mask
from cellsift.support.hashing import hash_texts

KEY_FEATURES = ("uniqueness", "sortedness", "named_like_id", "repeats_over_chance")

NEARLY_UNIQUE = 0.75
_FEWEST_ROWS = 10
_ID_HEADER = re.compile(r"(id|key|code|ref|sku|number|[\W_](no|nr|num)|#|index)\W*(\(.*\))?$")


def unique_share(cells: pl.Series) -> float:
    """Different values as a share of the filled cells."""
    hashes = np.sort(hash_texts(cells.filter(cells != "")))
    return (1 + np.count_nonzero(np.diff(hashes))) / len(hashes) if len(hashes) else 0.0


@dataclass(frozen=True)
class Key:
    column: int
    unique_share: float
    features: tuple[float, ...]
    """In the order of `KEY_FEATURES`."""

    @property
    def looks_like_id(self) -> bool:
        _, sortedness, is_named, repeats_over_chance = self.features
        # A sorted measurement repeats about as often as chance would have it; a counter doesn't.
        return bool(is_named) or (sortedness > 0.9 and repeats_over_chance < -2)


def describe_key(column: ColumnProfile, share: float | None, rows: int) -> Key | None:
    """`share` and `rows` are the whole table's, since any sample looks more unique than it."""
    filled = column.texts.lengths > 0
    share = share or filled.sum() / max(column.rows_with(filled), 1)
    if share < NEARLY_UNIQUE or len(column.texts) < _FEWEST_ROWS:
        return None
    slots = column.texts.slots
    low, high = np.quantile(slots, [0.05, 0.95], axis=0)
    chance = min(rows / np.prod(high - low + 1) / 2, 0.4)
    features = (
        -np.log(1.001 - share),
        abs(2 * rises(column.cells).mean() - 1),
        bool(_ID_HEADER.search(column.name.lower())),
        np.log((1.001 - share) / (chance + 0.001)),
    )
    return Key(column.at, float(share), tuple(map(float, features)))


def rises(cells: pl.Series) -> Mask:
    """Whether each cell is no less than the one before; shorter comes first, as 9 before 10."""
    growth = np.diff(cells.str.len_bytes().to_numpy().astype(np.intp))
    return (growth > 0) | ((growth == 0) & (cells[1:] >= cells[:-1]).to_numpy())
