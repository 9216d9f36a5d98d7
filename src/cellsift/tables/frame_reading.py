"""Read typed tables: pandas, Polars and Arrow frames."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from cellsift.errors import TableError
from cellsift.tables import limits
from cellsift.tables.headers import distinct_names
from cellsift.tables.table import Table
from cellsift.tables.text import column_text, encodable, offset_text, text_series, value_text

POLARS_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


@dataclass(frozen=True)
class FrameOrigin:
    frame: Any
    """The typed table: the caller's own, or a Polars frame where it came from a file."""
    from_file: bool = False
    lazy: bool = False


def is_instance(value: Any, library: str, *classes: str) -> bool:
    """`isinstance` for a library that is not imported unless the caller has done so."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, c) for c in classes))


def read_frame(source: Any) -> Table:
    lazy = isinstance(source, pl.LazyFrame)
    if is_instance(source, "pandas", "DataFrame"):
        source = source.copy(deep=False)
        limits.check_shape("table", *source.shape)
        headers = [_header_text(header) for header in source.columns]
    elif is_instance(source, "pyarrow", "Table", "RecordBatch"):
        headers = source.schema.names
    else:
        source = _polars_frame(source)
        headers = source.columns
    table = table_of(headers, typed_columns(source), "table")
    return replace(table, origin=FrameOrigin(source, lazy=lazy))


def typed_columns(frame: Any) -> list[pl.Series]:
    """The columns of a pandas, Polars or Arrow frame, in Polars."""
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        return frame.lazy().collect().get_columns()
    if is_instance(frame, "pandas", "DataFrame"):
        return [pandas_column(column) for _, column in frame.items()]
    return [arrow_column(column) for column in frame.columns]


def arrow_column(array: Any) -> pl.Series:
    try:
        return pl.Series(array)
    except POLARS_FAILURES:
        # Polars lacks a few of Arrow's types, such as unions and time zones like +05:30.
        if zone := getattr(array.type, "tz", None):
            return offset_text(pl.Series(array.cast(f"timestamp[{array.type.unit}]")), zone)
        return text_series([value_text(value) for value in array.to_pylist()])


def table_of(headers: Sequence[str], columns: Sequence[pl.Series], name: str) -> Table:
    """Columns of any type as a table whose rows are numbered from 1."""
    if not columns:
        raise TableError(f"{name} has no columns. Check the export or the step that made it.")
    limits.check_shape(name, len(columns[0]), len(columns))
    names = distinct_names([encodable(header) for header in headers])
    cells = pl.DataFrame(
        [column_text(column).alias(name) for name, column in zip(names, columns, strict=True)]
    )
    row, size = limits.longest_cell(cells)
    limits.check_cell_size(name, row + 1, size)
    return Table(cells, np.arange(1, cells.height + 1), name)


def pandas_column(column: Any) -> pl.Series:
    """A pandas column in Polars, without the help of PyArrow, which may not be installed."""
    kind = column.dtype
    if kind.name == "category":
        codes = pl.Series(column.cat.codes.to_numpy()).cast(pl.Int64).replace(-1, None)
        return pandas_column(column.cat.categories.to_series()).gather(codes)
    if getattr(kind, "storage", None) == "pyarrow":
        return arrow_column(column.array.__arrow_array__())
    if isinstance(kind, np.dtype) and kind.kind in "mM":
        unit = "ns" if np.datetime_data(kind)[0] == "ns" else "us"
        return pl.Series(column.dt.as_unit(unit).to_numpy())
    if zone := getattr(kind, "tz", None):
        if getattr(zone, "key", str(zone)) == "UTC" or hasattr(zone, "key"):
            instants = pandas_column(column.dt.tz_convert(None)).dt.replace_time_zone("UTC")
            return instants.dt.convert_time_zone(getattr(zone, "key", "UTC"))
    elif kind.kind in "iufb" and kind.name != "float16":
        storage = getattr(kind, "numpy_dtype", None) or getattr(kind, "subtype", kind)
        missing = column.isna().to_numpy(dtype=bool)
        values = column.fillna(storage.type(0)) if missing.any() else column
        return pl.Series(values.to_numpy(dtype=storage)).scatter(np.flatnonzero(missing), None)
    objects = column.to_numpy(dtype=object, copy=True)
    objects[column.isna().to_numpy(dtype=bool)] = ""
    return text_series([v if type(v) is str else str(value_text(v)) for v in objects.tolist()])


def _header_text(header: Any) -> str:
    parts = header if isinstance(header, tuple) else (header,)
    return " ".join(filter(None, map(value_text, parts)))


def _polars_frame(source: Any) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame):
        return source.clone()
    if isinstance(source, pl.LazyFrame):
        return source.collect()
    if is_instance(source, "pandas", "Series"):
        raise TableError("A pandas Series is not a table. Pass series.to_frame().")
    if hasattr(source, "__arrow_c_stream__"):
        return pl.DataFrame(source)
    raise TableError(
        f"Cannot read a {type(source).__name__} as a table. Pass a path, a database URL, "
        "or a pandas, Polars or Arrow table."
    )
