"""Repeats in a column whose values are otherwise all different."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.representation.column import Column
from cellsift.representation.relations.tally import Tally
from cellsift.support.arrays import Hashes, Mask
from cellsift.support.hashing import Index, encode, hash_texts, padded

FEATURES = ("repeated", "first_of_repeats")
COLUMN_FEATURES = ("uniqueness", "sortedness", "named_like_id", "repeats_over_chance")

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
    """In the order of `COLUMN_FEATURES`."""

    @property
    def looks_like_id(self) -> bool:
        _, sortedness, is_named, repeats_over_chance = self.features
        # A sorted measurement repeats about as often as chance would have it; a counter doesn't.
        return bool(is_named) or (sortedness > 0.9 and repeats_over_chance < -2)


def describe_key(at: int, column: Column, header: str, share: float, rows: int) -> Key | None:
    """`share` and `rows` are the whole table's, since any sample looks more unique than it."""
    if share < NEARLY_UNIQUE or len(column.texts) < _FEWEST_ROWS:
        return None
    slots = column.texts.slots
    low, high = np.quantile(slots, [0.05, 0.95], axis=0)
    chance = min(rows / np.prod(high - low + 1) / 2, 0.4)
    features = (
        -np.log(1.001 - share),
        abs(2 * _rises(column.cells).mean() - 1),
        bool(_ID_HEADER.search(header.lower())),
        np.log((1.001 - share) / (chance + 0.001)),
    )
    return Key(at, share, tuple(map(float, features)))


def _rises(cells: pl.Series) -> Mask:
    """Whether each cell is no less than the one before; shorter comes first, as 9 before 10."""
    growth = np.diff(cells.str.len_bytes().to_numpy().astype(np.intp))
    return (growth > 0) | ((growth == 0) & (cells[1:] >= cells[:-1]).to_numpy())


def rightful_rows(key: Key, cells: pl.DataFrame) -> Hashes:
    """For each repeated value, the fingerprint of the row that has the best claim to it."""
    values = cells.to_series(key.column)
    _, codes = encode(hash_texts(values))
    rows = np.flatnonzero((np.bincount(codes)[codes] > 1) & (values != "").to_numpy())
    rises = _rises(values)
    if abs(2 * rises.mean() - 1) > 0.6:
        steps = np.pad(rises == (rises.mean() > 0.5), 1, constant_values=True)
        rows = rows[np.argsort(~(steps[rows] & steps[rows + 1]), kind="stable")]
    return np.unique(cells[rows[encode(codes[rows].view(np.uint64))[0]]].hash_rows().to_numpy())


class Repeats:
    def __init__(self, key: Key, tally: Tally, rightful: Hashes) -> None:
        self.key = key
        repeated = np.flatnonzero(tally.rows > 1)
        self._index = Index(hash_texts(tally.values.gather(repeated)))
        self._rows = padded(tally.rows[repeated])
        self._rightful = Index(rightful)

    def measure(self, cells: pl.DataFrame, columns: list[Column]) -> None:
        column = columns[self.key.column]
        holders = self._rows[self._index.find(column.hashes)]
        rows = np.flatnonzero(holders)
        rightful = np.zeros(cells.height, np.bool_)
        rightful[rows] = self._rightful.find(cells[rows].hash_rows().to_numpy()) >= 0
        column.context["holders"] = holders
        column.context["repeated"] = (holders > 0) & ~rightful
        column.context["first_of_repeats"] = rightful
