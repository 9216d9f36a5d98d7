"""One column of a batch of rows, with the evidence on each of its cells."""

from functools import cached_property

import numpy as np
import polars as pl

from cellsift.representation.signals.signal import Readings
from cellsift.representation.texts import Texts
from cellsift.support.arrays import Floats, Ints
from cellsift.support.hashing import encode, hash_texts


class Column:
    def __init__(self, cells: pl.Series) -> None:
        self.cells = cells
        self.hashes = hash_texts(cells)
        self.firsts, self.codes = encode(self.hashes)
        self.texts = Texts(cells.gather(self.firsts))
        """The distinct values; `codes` gives each row's."""
        self.reference_rows = 0
        self.readings: Readings = {}
        """Evidence on each distinct value."""
        self.context: Readings = {}
        """Evidence on each row's cell that comes from other columns or other rows."""

    @cached_property
    def numbers(self) -> Floats:
        """Each row's number, or its date in days; NaN where it has neither."""
        return self.readings.get("number", np.full(len(self.texts), np.nan))[self.codes]

    @property
    def holds_dates(self) -> bool:
        return bool(np.any(self.readings.get("is_date", False)))

    def raise_to(self, name: str, levels: np.ndarray) -> None:
        """Keep the greater of `levels` and what the context already has under that name."""
        self.context[name] = np.maximum(self.context.get(name, 0), levels, dtype=np.float32)

    def matrix(self, names: tuple[str, ...], rows: Ints | None = None) -> Floats:
        """Readings as features by distinct values or, given `rows`, context by those rows."""
        source = self.readings if rows is None else self.context
        features = np.zeros((len(names), len(self.texts if rows is None else rows)), np.float32)
        for feature, name in zip(features, names, strict=True):
            if name in source:
                feature[:] = source[name] if rows is None else source[name].take(rows)
        return features
