"""A column that was nearly always filled, and comes empty or full of null markers."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from cellsift.checks.rule import TableRule, Violation
from cellsift.checks.surge import surge
from cellsift.profile.column import ColumnProfile
from cellsift.profile.table import TableProfile


@dataclass(frozen=True, eq=False)
class NotEmpty(TableRule):
    kind = "not_empty"
    error_kind = "missing"
    compares_batches = True

    def sentence(self) -> str:
        return f"{self.column.name} is filled"

    def violations(self, cells: pl.DataFrame) -> Iterator[Violation]:
        batch = ColumnProfile(self.column.name, self.column.at, cells.to_series(self.column.at))
        lacking = ~batch.is_real[batch.codes]
        rows, strength = surge(lacking, self.tested - self.obeying, self.tested)
        reason = (
            f"{self.column.name} has no value in {len(rows):,} of {batch.rows:,} rows here, "
            f"and had one in {self.support()} learned from"
        )
        return (Violation(row, strength, reason) for row in rows)


def find(profile: TableProfile) -> Iterator[NotEmpty]:
    for column in profile.columns:
        if column.real_rows > 0.8 * column.rows:
            yield NotEmpty(column, obeying=column.real_rows, tested=column.rows)
