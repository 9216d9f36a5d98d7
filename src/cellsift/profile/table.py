"""The profile of a table."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from cellsift.grouping.dependencies import Dependency, find_dependencies
from cellsift.profile.column import ColumnProfile
from cellsift.profile.keys import Key, describe_key
from cellsift.profile.series import RowOrder, find_row_order


class TableProfile:
    """`cells` are the rows learned from, in their order: all of `table_rows`, or a sample."""

    def __init__(
        self,
        cells: pl.DataFrame,
        headers: Sequence[str] | None = None,
        table_rows: int | None = None,
        seed: int = 0,
        unique_shares: Mapping[int, float] | None = None,
        related: Mapping[int, Sequence[int]] | None = None,
    ) -> None:
        self.cells, self.seed = cells, seed
        self.related = related or {}
        """For each column, those that go with it by the method's measure, if it names one."""
        self._unique_shares = unique_shares or {}
        self.headers = tuple(cells.columns if headers is None else headers)
        self.rows, self.table_rows = cells.height, table_rows or cells.height
        self.columns = [
            ColumnProfile(name, at, series)
            for at, (name, series) in enumerate(zip(self.headers, cells, strict=True))
        ]

    @property
    def is_sample(self) -> bool:
        return self.rows < self.table_rows

    @cached_property
    def row_order(self) -> RowOrder:
        return find_row_order(self)

    @cached_property
    def keys(self) -> tuple[Key, ...]:
        """The columns whose values are nearly all different."""
        found = (
            describe_key(column, self._unique_shares.get(column.at), self.table_rows)
            for column in self.columns
        )
        return tuple(key for key in found if key)

    @cached_property
    def dependencies(self) -> tuple[Dependency, ...]:
        """Which columns decide which, firmly or loosely."""
        codes = [np.where(c.texts.lengths[c.codes] > 0, c.codes, -1) for c in self.columns]
        return find_dependencies(np.column_stack(codes), self.seed)
