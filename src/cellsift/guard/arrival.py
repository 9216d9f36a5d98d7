"""A batch as the guard needs it, so that a long history need not be in memory at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import TableError
from cellsift.guard.reference import thin
from cellsift.profile.batch_summary import BatchSummary, summarise_rows
from cellsift.support.inputs import File
from cellsift.tables.table import Table

SUMMARISED_ROWS = 50_000
"""Beyond this, shares and quantiles gain nothing that a feed's own swings would not drown."""


@dataclass(frozen=True, eq=False)
class Arrival:
    totals: BatchSummary
    """With no columns yet: those are read as the feed writes them."""
    sample: pl.DataFrame
    inputs: tuple[File, ...] = ()
    table: Table | None = None
    frame: Any = None
    """The whole batch is one of these two, while it is needed: here, or on a cluster."""

    @staticmethod
    def of(table: Table, seed: int) -> "Arrival":
        if table.cells.is_empty():
            raise TableError(
                f"{table.name} has a header but no rows, so there is nothing to judge or learn "
                "from. Check the export or the step that made it."
            )
        cells = table.cells
        if 0 < len(table.odd_rows) < cells.height:
            # A broken row's cells are astray, and would blame its columns too.
            cells = cells[np.delete(np.arange(cells.height), [odd.row for odd in table.odd_rows])]
        sample = thin(cells, SUMMARISED_ROWS, seed)
        return Arrival(summarise_rows(table), sample, table.inputs, table)


def under_headers(table: Table, known: Sequence[str]) -> Table:
    """`table`, where a header differs from a known one in case or outer spaces alone."""
    headers = matched_headers(table.cells.columns, known)
    if headers == table.cells.columns:
        return table
    return replace(table, cells=pl.DataFrame([*map(pl.Series.alias, table.cells, headers)]))


def matched_headers(headers: Sequence[str], known: Sequence[str]) -> list[str]:
    loose = {header.strip().lower(): header for header in known if header not in headers}
    return [each if each in known else loose.pop(each.strip().lower(), each) for each in headers]
