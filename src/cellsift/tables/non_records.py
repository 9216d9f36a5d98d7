"""Rows that people put among their data but are no records: units, totals, the header again.

They are reported as odd rows, so that their cells are neither flagged one by one nor repaired.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from cellsift.tables.headers import is_value, rows_holding, value_places
from cellsift.tables.table import OddRow, Table

_GLANCED_ROWS = 20
_FEWEST_RECORDS = 3
_TOTAL = re.compile(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|gesamt|итого|всего|合计|总计|合計|المجموع):?"
)


def with_non_records(table: Table, headers: Sequence[str]) -> Table:
    """`headers` are the columns' names as the file has them."""
    cells, known = table.cells, {odd.row: odd for odd in table.odd_rows}
    if cells.width == 1 or cells.height <= _FEWEST_RECORDS:
        return table
    for row, reason in _non_records(cells, headers):
        known.setdefault(row, OddRow(row, ", ".join(filter(None, cells.row(row))), reason))
    return replace(table, odd_rows=tuple(known[row] for row in sorted(known)))


def _non_records(cells: pl.DataFrame, headers: Sequence[str]) -> Iterator[tuple[int, str]]:
    # Files that were joined end to end may bring a byte order mark with each header.
    for first in headers[0], "\ufeff" + headers[0]:
        for row in rows_holding(cells, [first, *headers[1:]]).tolist():
            yield row, "the row repeats the header"
    first_row, *below = cells.head(_GLANCED_ROWS).rows()
    if _holds_units(first_row, below):
        yield 0, "the row holds units or notes on the columns, not a record"
    for row in range(cells.height - _FEWEST_RECORDS, cells.height):
        if row >= _FEWEST_RECORDS and _holds_totals(cells, row):
            yield row, "the row holds totals, not a record"


def _holds_units(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether it has words above columns of numbers, and nothing anywhere else."""
    filled = {place for place, text in enumerate(row) if text.strip()}
    return bool(filled) and not any(map(is_value, row)) and filled <= value_places(below)


def _holds_totals(cells: pl.DataFrame, row: int) -> bool:
    """Whether it is a word for "total", which is nowhere else in its column, and then numbers."""
    filled = [(place, text) for place, text in enumerate(cells.row(row)) if text.strip()]
    if len(filled) < 2:
        return False
    (place, label), *figures = filled
    return (
        _TOTAL.fullmatch(label.strip().lower()) is not None
        and all(is_value(text) for _, text in figures)
        and (cells.to_series(place) == label).sum() == 1
    )
