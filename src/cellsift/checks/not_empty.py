"""A column that was nearly always filled, and comes empty or full of null markers."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.surge import SurgeRule
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile
from cellsift.support.arrays import Mask


@dataclass(frozen=True, eq=False)
class NotEmpty(SurgeRule):
    kind = "not_empty"
    error_kind = "missing"

    def sentence(self) -> str:
        return f"{self.column.name} is filled"

    def marks(self, cells: pl.DataFrame) -> Mask:
        batch = ColumnProfile(self.column.name, self.column.at, cells.to_series(self.column.at))
        return ~batch.is_real[batch.codes]

    def reason(self, text: str) -> str:
        return f"{self.column.name} has no value here, and had one in {self.support()} learned from"


def find(profile: TableProfile) -> Iterator[NotEmpty]:
    for column in profile.columns:
        if column.real_rows > 0.8 * column.rows:
            yield NotEmpty(column, obeying=column.real_rows, tested=column.rows)
