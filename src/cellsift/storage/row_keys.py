"""From a row to the key that it is saved under, and back. Only the cells' text is compared."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from cellsift.storage.label_entries import RowKey


def key_of(cells: pl.DataFrame, row: int) -> RowKey:
    values = cells.row(row, named=True)
    earlier = _narrow(cells.head(row), {column: {value} for column, value in values.items()})
    return RowKey(frozenset(values.items()), copy=len(earlier))


def find_rows(cells: pl.DataFrame, keys: Iterable[RowKey]) -> dict[RowKey, int]:
    """Where each key's row stands now. Columns added since are disregarded."""
    by_columns = defaultdict(list)
    for key in keys:
        by_columns[frozenset(column for column, _ in key.cells)].append(key)
    found: dict[RowKey, int] = {}
    for columns, group in by_columns.items():
        if columns <= set(cells.columns):
            found |= _find(cells, [name for name in cells.columns if name in columns], group)
    return found


def _find(cells: pl.DataFrame, columns: list[str], keys: list[RowKey]) -> dict[RowKey, int]:
    texts = [dict(key.cells) for key in keys]
    rows = _narrow(cells, {column: {text[column] for text in texts} for column in columns})
    # Numbered names, as a header may clash with ours.
    names = [str(position) for position in range(len(columns))]
    candidates = pl.DataFrame(
        {name: column_values(cells, column) for name, column in zip(names, columns, strict=True)}
    )[rows]
    wanted = pl.DataFrame(
        [[text[column] for text in texts] for column in columns], schema=names, orient="col"
    )
    matches = (
        candidates.with_columns(row=rows)
        .join(wanted.with_row_index("key"), on=names)
        .group_by("key")
        .agg(pl.col("row").sort())
    )
    return {
        keys[position]: copies[keys[position].copy]
        for position, copies in zip(matches["key"], matches["row"], strict=True)
        if keys[position].copy < len(copies)
    }


def _narrow(cells: pl.DataFrame, allowed: dict[str, set[str]]) -> pl.Series:
    """The rows with an allowed value in every column. Few are left after the first columns."""
    rows = pl.int_range(cells.height, dtype=pl.UInt32, eager=True)
    for column, values in allowed.items():
        remaining = column_values(cells, column)
        if len(rows) < cells.height:
            remaining = remaining.gather(rows)
        rows = rows.filter(remaining.is_in(list(values)))
    return rows


def column_values(cells: pl.DataFrame, column: str) -> pl.Series:
    """A column under a plain name: Polars takes a header such as `^a.*$` for a pattern."""
    return cells.get_column(column).alias("value")
