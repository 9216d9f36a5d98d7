"""One column of a batch of rows, with the evidence on each of its cells."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.profile.column import ColumnProfile
from cellsift.profile.distinct import Distinct
from cellsift.representation.relations.agreement import Agreement
from cellsift.support.arrays import Floats, Ints, Mask

Readings = dict[str, np.ndarray]
"""Arrays with an item for each value. Those not in `FEATURES` are facts for the reasons."""


class Column:
    def __init__(self, cells: pl.Series, profile: ColumnProfile) -> None:
        self.cells, self.profile = cells, profile
        self.is_reference = cells is profile.cells
        distinct = profile if self.is_reference else Distinct(cells)
        self.hashes, self.firsts, self.codes = distinct.hashes, distinct.firsts, distinct.codes
        self.values, self.texts = distinct.values, distinct.texts
        """The distinct values; `codes` gives each row's."""
        self.reference_rows = 0
        self.readings: Readings = {}
        """Evidence on each distinct value."""
        self.context: Readings = {}
        """Evidence on each row's cell that comes from other columns or other rows."""
        self.claims: dict[tuple[int, ...], tuple[Agreement, Ints]] = {}
        """By the keys that decide this column: their counts, and each row's claim among them."""
        self.deferred: Callable[[Ints], Readings] | None = None
        """More context, worked out only for the rows that are asked about."""

    @cached_property
    def value_numbers(self) -> Floats:
        """Each distinct value's number, or its date in days; NaN where it has neither."""
        return self.profile.numbers if self.is_reference else self.profile.read(self.texts)

    @cached_property
    def numbers(self) -> Floats:
        """The same for each row; all NaN in a column that is no quantity."""
        if not self.profile.is_quantity:
            return np.full(len(self.codes), np.nan)
        return self.value_numbers[self.codes]

    @property
    def holds_dates(self) -> bool:
        return self.profile.date_style is not None

    def raise_to(self, name: str, levels: np.ndarray) -> None:
        """Keep the greater of `levels` and what the context already has under that name."""
        self.context[name] = np.maximum(self.context.get(name, 0), levels, dtype=np.float32)

    def exceeds(self, levels: Mapping[str, float]) -> Mask:
        """The rows whose context is above any of these levels."""
        marks = np.zeros(len(self.codes), np.bool_)
        for name in levels.keys() & self.context.keys():
            marks |= self.context[name] > levels[name]
        return marks

    def matrix(self, names: tuple[str, ...]) -> Floats:
        """Readings, as features by distinct values."""
        features = np.zeros((len(names), len(self.texts)), np.float32)
        for feature, name in zip(features, names, strict=True):
            if name in self.readings:
                feature[:] = self.readings[name]
        return features

    def some(self, rows: Ints) -> "Cells":
        return Cells(self, rows)


class Cells:
    """Some rows of a column, with every reading and every fact of context by name."""

    def __init__(self, column: Column, rows: Ints) -> None:
        self.column, self.rows, self.codes = column, rows, column.codes.take(rows)

    @cached_property
    def _deferred(self) -> Readings:
        return self.column.deferred(self.rows) if self.column.deferred else {}

    def get(self, name: str) -> np.ndarray | None:
        if name in self.column.context:
            return self.column.context[name].take(self.rows)
        if name in self.column.readings:
            return self.column.readings[name].take(self.codes)
        return self._deferred.get(name)

    def __getitem__(self, name: str) -> np.ndarray:
        """0 for each cell where the column has no such reading."""
        found = self.get(name)
        return np.zeros(len(self.rows), np.float32) if found is None else found

    def matrix(self, names: tuple[str, ...]) -> Floats:
        """Features by rows."""
        return np.array([self[name] for name in names], np.float32)
