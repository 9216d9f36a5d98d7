"""Give changes back in the caller's kind of frame, keeping types wherever the values fit."""

from collections import Counter
from typing import Any

import polars as pl

from cellsift.tables.frame_reading import FrameOrigin, arrow_column, is_instance, pandas_column
from cellsift.tables.typed_values import nulled, scattered, typed_values


def changed_frame(origin: FrameOrigin, cells: pl.DataFrame, changes: pl.DataFrame) -> Any:
    """`cells` is the table as text, with the changes already made."""
    frame = origin.frame
    touched = [
        (cells.get_column_index(name), part["row"], part["new"])
        for (name,), part in changes.group_by("column", maintain_order=True)
    ]
    if is_instance(frame, "pandas", "DataFrame"):
        frame = frame.copy()
        for place, rows, new in touched:
            column = _changed_pandas(frame.iloc[:, place], rows, new, cells.to_series(place))
            frame.isetitem(place, column)
    elif isinstance(frame, pl.DataFrame):
        frame = frame.clone()
        for place, rows, new in touched:
            column = _changed_polars(frame.to_series(place), rows, new, cells.to_series(place))
            frame.replace_column(place, column)
    else:
        for place, rows, new in touched:
            frame = _changed_arrow(frame, place, rows, new, cells.to_series(place))
    return frame.lazy() if origin.lazy else frame


def reshaped_frame(origin: FrameOrigin, before: pl.DataFrame, cells: pl.DataFrame) -> Any:
    """`cells` as the caller's kind; a column whose text is as `before` keeps its type."""
    frame = origin.frame
    same = {
        name: place
        for place, name in enumerate(before.columns)
        if name in cells.columns and cells.get_column(name).equals(before.to_series(place))
    }
    texts = {column.name: column for column in cells.iter_columns()}
    if is_instance(frame, "pandas", "DataFrame"):
        import pandas as pd

        labels = dict(zip(before.columns, frame.columns, strict=True))
        result = pd.DataFrame(
            {
                name: frame.iloc[:, same[name]].array if name in same else nulled(text).to_list()
                for name, text in texts.items()
            },
            index=frame.index if len(frame) == cells.height else None,
        )
        return result.set_axis([labels.get(name, name) for name in texts], axis="columns")
    if isinstance(frame, pl.DataFrame):
        columns = {
            name: frame.to_series(same[name]) if name in same else nulled(text)
            for name, text in texts.items()
        }
        return pl.LazyFrame(columns) if origin.lazy else pl.DataFrame(columns)
    arrays = [
        frame.column(same[name]) if name in same else nulled(text).to_arrow()
        for name, text in texts.items()
    ]
    return type(frame).from_arrays(arrays, names=list(texts))


def _changed_polars(
    column: pl.Series, rows: pl.Series, new: pl.Series, text: pl.Series
) -> pl.Series:
    values = typed_values(new, column.dtype)
    if values is None:
        return nulled(text).alias(column.name)
    if column.dtype == pl.String and not column.has_nulls():
        values = new
    return scattered(column, rows, values)


def _changed_arrow(frame: Any, place: int, rows: pl.Series, new: pl.Series, text: pl.Series) -> Any:
    import pyarrow as pa

    before, field = arrow_column(frame.column(place)), frame.schema.field(place)
    after = _changed_polars(before, rows, new, text)
    array = after.to_arrow()
    if after.dtype == before.dtype:
        try:
            array = array.cast(field.type)
        except pa.ArrowException:
            array = nulled(text).to_arrow()
    return frame.set_column(place, field.with_type(array.type).with_nullable(True), array)


def _changed_pandas(column: Any, rows: pl.Series, new: pl.Series, text: pl.Series) -> Any:
    import pandas as pd

    holds_objects = column.dtype == object
    values = typed_values(
        new, _usual_type(column) if holds_objects else pandas_column(column[:1]).dtype
    )
    if values is None and holds_objects:
        values = nulled(new)
    if values is not None:
        try:
            return _assigned(column.copy(), rows, values)
        except (TypeError, ValueError):
            pass  # pandas' type is narrower than its Polars twin, so the column becomes text.
    return pd.Series(nulled(text).to_list(), index=column.index)


def _assigned(column: Any, rows: pl.Series, values: pl.Series) -> Any:
    if column.dtype.name == "category":
        known = set(column.cat.categories)
        added = values.drop_nulls().unique(maintain_order=True)
        column = column.cat.add_categories([value for value in added if value not in known])
    elif values.has_nulls() and column.dtype.kind in "iub":
        column = column.convert_dtypes()
    items: Any = values.to_list()
    if column.dtype != object:
        import pandas as pd

        if isinstance(column.dtype, pd.ArrowDtype):
            if hasattr(column.dtype.pyarrow_dtype, "index_type"):
                # Older releases of pandas cannot assign into a dictionary.
                decoded = column.astype(pd.ArrowDtype(column.dtype.pyarrow_dtype.value_type))
                whole = (
                    _assigned(decoded, rows, values).astype(column.dtype).array.__arrow_array__()
                )
                coded = pd.arrays.ArrowExtensionArray(whole.cast(column.dtype.pyarrow_dtype))
                return pd.Series(coded, column.index, name=column.name)
            # Older releases of PyArrow build some types only by a cast.
            arrow = values.to_arrow().cast(column.dtype.pyarrow_dtype)
            items = pd.arrays.ArrowExtensionArray(arrow)
        else:
            items = pd.array(items, dtype=column.dtype)
    column.iloc[rows.to_numpy()] = items
    return column


def _usual_type(column: Any) -> pl.DataType:
    """The Polars type of what a column of Python objects mostly holds."""
    sample = column.iloc[:1000].dropna().tolist()
    usual = Counter(map(type, sample)).most_common(1)
    if not usual or usual[0][0].__module__ not in ("builtins", "datetime", "decimal"):
        return pl.String()
    example = next(value for value in sample if type(value) is usual[0][0])
    return pl.String() if isinstance(example, list | tuple | dict) else pl.Series([example]).dtype
