"""The one way in: any source becomes a `Table` of text."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from cellsift.tables.table import Table


def is_table_file(path: str | os.PathLike[str]) -> bool:
    """Whether a folder scan should take this file for a table."""
    return Path(path).suffix.lower() in {".csv", ".tsv", ".parquet"}


def read_table(
    source: Any,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header_row: int | None = None,
    sheet: str | int | None = None,
    table: str | None = None,
    query: str | None = None,
) -> Table:
    """Read a path or a pandas, Polars or Arrow table."""
    if isinstance(source, Table):
        return source
    path, first_row = None, 1
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if path.suffix.lower() == ".parquet":
            frame = pl.read_parquet(path)
        else:
            frame = pl.read_csv(path, infer_schema=False, separator=separator or ",")
            first_row = 2
    else:
        frame = source if isinstance(source, pl.DataFrame) else pl.DataFrame(source)
    cells = frame.cast(pl.String).fill_null("")
    rows = np.arange(cells.height) + first_row
    return Table(cells, rows, path.name if path else "table", origin=source, path=path)
