"""Cut one long table into batches by a column of dates."""

import warnings
from dataclasses import replace

import numpy as np

from cellsift.errors import CellsiftWarning, TableError, UsageError
from cellsift.profile.column import ColumnProfile
from cellsift.profile.content import Content
from cellsift.support.arrays import Ints
from cellsift.support.wording import counted, listed, quote, quoted
from cellsift.tables.table import Table

PERIODS = ("day", "week", "month")
_LEAST_COVER = 0.9


def cut(table: Table, by: str, every: str | None) -> list[Table]:
    """Oldest first. Weeks begin on Monday."""
    if every not in PERIODS:
        raise UsageError(
            f"To cut a table by {quote(by)}, say how long one batch is: every day, week or month."
        )
    if by not in table.cells.columns:
        raise UsageError(
            f"There is no column {quote(by)} in {table.name}. "
            f"Choose from {quoted(table.cells.columns, 30)}."
        )
    column = ColumnProfile(by, 0, table.cells.get_column(by))
    if column.content is not Content.DATE:
        raise TableError(
            f"Cannot cut {table.name} by {quote(by)}: its values, such as "
            f"{quote(column.values[0])}, are not dates. Name a column of dates."
        )
    days = column.numbers[column.codes]
    dated = np.flatnonzero(np.isfinite(days))
    starts, codes = np.unique(_starts(days[dated], every), return_inverse=True)
    parts = np.split(dated[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])
    names = [f"the {every} of {start}" for start in starts]
    left_out = [f"{counted(len(days) - len(dated), 'row')} with no date"] * (len(dated) < len(days))
    # An export seldom begins and ends with a period, and half a week would pass for a small one.
    spans = [np.ptp(days[rows]) for rows in parts]
    if len(parts) > 2:
        usual = np.min(spans[1:-1]) if len(parts) < 6 else np.quantile(spans[1:-1], 0.2)
        for end in (0, -1):
            if spans[end] < _LEAST_COVER * usual:
                parts.pop(end)
                left_out.append(f"{names.pop(end)}, which it covers only in part")
    if left_out:
        message = f"Left out of the history of {table.name}: {listed(left_out)}."
        warnings.warn(message, CellsiftWarning, stacklevel=3)
    return [
        replace(some_rows(table, rows), name=name, path=None)
        for name, rows in zip(names, parts, strict=True)
    ]


def some_rows(table: Table, rows: Ints) -> Table:
    """`rows` ascend."""
    odd = [each for each in table.odd_rows if each.row in rows]
    places = np.searchsorted(rows, [each.row for each in odd]).tolist()
    odd_rows = tuple(replace(each, row=at) for each, at in zip(odd, places, strict=True))
    cells, source_rows = table.cells[rows], table.source_rows[rows]
    return replace(table, cells=cells, source_rows=source_rows, odd_rows=odd_rows, origin=None)


def _starts(days: np.ndarray, every: str) -> np.ndarray:
    whole = np.floor(days).astype(np.int64)
    if every == "week":
        whole -= (whole + 3) % 7  # 1 January 1970 was a Thursday.
    dates = whole.astype("M8[D]")
    return dates.astype("M8[M]") if every == "month" else dates
