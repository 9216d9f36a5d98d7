"""What a person needs beside a cell to judge it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from cellsift.storage.row_keys import column_values
from cellsift.tables.table import Table

SHOWN_VALUES = 6
SHOWN_ROWS = 5
SHOWN_COLUMNS = 12


@dataclass(frozen=True)
class Peers:
    """The other rows that have the same value as this one in the column `key`."""

    key: str
    key_value: str
    count: int
    values: list[tuple[str, int]]
    """What they hold in the cell's column, most common first."""
    columns: list[str]
    rows: list[tuple[int, list[str]]]
    """Source row and cells under `columns`: the cell's own row, then the nearest peers."""


@dataclass(frozen=True)
class Context:
    column: str
    value: str
    count: int
    """Rows that hold this value in this column, its own included."""
    distinct: int
    common: list[tuple[str, int]]
    peers: Peers | None
    row: list[tuple[str, str]]
    """The whole row, as pairs of column and value."""


class ContextFinder:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._common: dict[str, tuple[int, list[tuple[str, int]]]] = {}

    def context(self, row: int, column: str, keys: Sequence[str]) -> Context:
        """`keys` are the columns that determine `column`, best first."""
        values = column_values(self._table.cells, column)
        if column not in self._common:
            self._common[column] = _commonest(values)
        distinct, common = self._common[column]
        # A column that nothing determines is often a key itself, so it comes last.
        found = (self._peers(row, column, key) for key in [*keys, column])
        return Context(
            column=column,
            value=values[row],
            count=int((values == values[row]).sum()),
            distinct=distinct,
            common=common,
            peers=next(filter(None, found), None),
            row=list(self._table.cells.row(row, named=True).items()),
        )

    def _peers(self, row: int, column: str, key: str) -> Peers | None:
        cells = self._table.cells
        key_values = column_values(cells, key)
        key_value = key_values[row]
        rows = (key_values == key_value).arg_true().cast(pl.Int64)
        rows = rows.filter(rows != row)
        if not key_value.strip() or rows.is_empty():
            return None
        nearest = rows.gather((rows - row).abs().arg_sort().head(SHOWN_ROWS)).sort()
        columns = list(dict.fromkeys([key, column, *cells.columns]))[:SHOWN_COLUMNS]
        shown = [(peer, cells.row(peer, named=True)) for peer in [row, *nearest]]
        return Peers(
            key=key,
            key_value=key_value,
            count=len(rows),
            values=_commonest(column_values(cells, column).gather(rows))[1],
            columns=columns,
            rows=[
                (int(self._table.source_rows[peer]), [texts[name] for name in columns])
                for peer, texts in shown
            ],
        )


def _commonest(values: pl.Series) -> tuple[int, list[tuple[str, int]]]:
    """The number of distinct values, and the most common ones with their counts."""
    counts = values.value_counts().sort("value")
    # Ties are drawn by lot: the first in alphabetical order are often the column's oddities.
    lots = pl.lit(np.random.default_rng(0).permutation(counts.height))
    top = counts.top_k(SHOWN_VALUES, by=["count", lots])
    return counts.height, top.sort("count", "value", descending=[True, False]).rows()
