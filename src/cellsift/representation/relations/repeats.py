"""Repeats in a column whose values are otherwise all different."""

import numpy as np
import polars as pl

from cellsift.profile.keys import Key, rises
from cellsift.representation.column import Column
from cellsift.representation.relations.tally import Tally
from cellsift.support.arrays import Hashes
from cellsift.support.hashing import Index, encode, hash_texts, padded


def rightful_rows(key: Key, cells: pl.DataFrame) -> Hashes:
    """For each repeated value, the fingerprint of the row that has the best claim to it."""
    values = cells.to_series(key.column)
    _, codes = encode(hash_texts(values))
    rows = np.flatnonzero((np.bincount(codes)[codes] > 1) & (values != "").to_numpy())
    rising = rises(values)
    if abs(2 * rising.mean() - 1) > 0.6:
        steps = np.pad(rising == (rising.mean() > 0.5), 1, constant_values=True)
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
