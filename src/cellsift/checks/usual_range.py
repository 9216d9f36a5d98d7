"""Amounts of a steady size, and a later batch that is full of far larger or smaller ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.checks.surge import SurgeRule
from cellsift.profile.content import Content
from cellsift.profile.table import TableProfile
from cellsift.representation.column import Column
from cellsift.support.arrays import Mask
from cellsift.support.wording import quote

_FEWEST_VALUES = 10
_SEASONS = 3
"""A feed moves, so a value must lie this many times the usual range beyond it."""


@dataclass(frozen=True, eq=False)
class UsualRange(SurgeRule):
    kind = "usual_range"
    error_kind = "outlier"

    low: float
    high: float

    def sentence(self) -> str:
        low, high = map(self.column.number_style.write, (self.low, self.high))
        return f"{self.column.name} lies between {low} and {high}"

    def marks(self, cells: pl.DataFrame) -> Mask:
        numbers = Column(cells.to_series(self.column.at), self.column).numbers
        margin = _SEASONS * (self.high - self.low)
        return (numbers < self.low - margin) | (numbers > self.high + margin)

    def reason(self, text: str) -> str:
        return f"{self.sentence()} in {self.support()} learned from, far from {quote(text)}"


def find(profile: TableProfile) -> Iterator[UsualRange]:
    for column in profile.columns:
        is_amount = column.content in (Content.MONEY, Content.COUNT, Content.MEASURE)
        if not is_amount or np.isfinite(column.numbers).sum() < _FEWEST_VALUES:
            continue
        numbers = column.row_numbers[np.isfinite(column.row_numbers)]
        # Counters and running totals leave their range by nature.
        if 0.2 < np.mean(np.diff(numbers) > 0) < 0.8:
            low, high = np.quantile(numbers, [0.01, 0.99], method="nearest").tolist()
            obeying = int(np.sum((numbers >= low) & (numbers <= high)))
            yield UsualRange(column, low, high, obeying=obeying, tested=len(numbers))
