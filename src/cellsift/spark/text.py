"""Arrow batches from Spark as the text that one machine would read."""

from collections.abc import Sequence
from datetime import datetime

import polars as pl
import pyarrow as pa

from cellsift.tables.frame_reading import arrow_column
from cellsift.tables.text import column_text

ID = "id"


def cell_name(at: int) -> str:
    return f"cell{at}"


def cells_text(rows: pa.Table | pa.RecordBatch, names: Sequence[str]) -> pl.DataFrame:
    """These columns in the pipeline's form."""
    columns = (arrow_column(rows[name]) for name in names)
    return pl.DataFrame([_text(column).alias(str(at)) for at, column in enumerate(columns)])


def with_large_text(table: pa.Table) -> pa.Table:
    """As Spark expects it where `useLargeVarTypes` is set."""
    large = {pa.string(): pa.large_string(), pa.list_(pa.string()): pa.list_(pa.large_string())}
    return table.cast(
        pa.schema({each.name: large.get(each.type, each.type) for each in table.schema})
    )


def _text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.Datetime) and not column.dtype.time_zone:
        # The whole column has times of day, though this part of it may hold only midnights.
        noon = pl.Series(column.name, [datetime(2000, 1, 1, 12)], column.dtype)
        return column_text(pl.concat([column, noon]))[:-1]
    return column_text(column)
