"""Typed values as the text that a person would write for them."""

import datetime
import json
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl


class JsonNumber(str):
    """A number from a JSON file, as it was written there."""


def column_text(column: pl.Series) -> pl.Series:
    """The column as text, with "" for null and NaN."""
    column, kind = column.alias(""), column.dtype
    if kind.is_float():
        text = _floats_text(column)
    elif isinstance(kind, pl.Datetime):
        text = _datetimes_text(column, kind)
    elif kind == pl.Time:
        text = column.dt.to_string("%H:%M:%S%.f")
    elif kind == pl.Binary and _is_opaque(column):
        text = column.bin.encode("hex")
    elif kind.is_nested() or kind in (pl.Duration, pl.Binary, pl.Object):
        text = text_series([value_text(value) for value in column.to_list()])
    elif isinstance(kind, pl.BaseExtension):
        text = column_text(column.ext.storage())
    else:
        text = column.cast(pl.String)
    return text.fill_null("")


def text_series(texts: Sequence[str]) -> pl.Series:
    try:
        return pl.Series(texts, dtype=pl.String)
    except UnicodeEncodeError:
        # Half of a surrogate pair has no UTF-8, so it is shown as its escape.
        return pl.Series([encodable(text) for text in texts], dtype=pl.String)


def encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def value_text(value: Any) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool() | np.bool_():
            return "true" if value else "false"
        case float() | np.floating():
            return number_text(float(str(value)))
        case Decimal():
            return "" if value.is_nan() else format(value, "f")
        case datetime.timedelta():
            return _duration_text(value)
        case bytes() | bytearray():
            return value.decode(errors="backslashreplace")
        case Mapping() | list() | tuple() | np.ndarray():
            return _json_text(value)
    return str(value)


def number_text(number: float) -> str:
    """The shortest text that gives the number back; a whole number has no `.0`."""
    if math.isnan(number):
        return ""
    text = repr(number)
    if "e-" in text and abs(number) >= 1e-9:
        return np.format_float_positional(number)
    return text.removesuffix(".0")


def _is_opaque(column: pl.Series) -> bool:
    """Whether bytes are mostly not text, as UUIDs and hashes are not."""
    sample = column.drop_nulls().head(100).to_list()
    return 2 * sum("\ufffd" in value.decode(errors="replace") for value in sample) > len(sample)


def _floats_text(column: pl.Series) -> pl.Series:
    text = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    rows = text.str.contains("e", literal=True).arg_true()
    if rows.is_empty():
        return text
    return text.scatter(rows, [number_text(float(number)) for number in text.gather(rows)])


def _datetimes_text(column: pl.Series, kind: pl.Datetime) -> pl.Series:
    if kind.time_zone:
        return column.dt.to_string("%Y-%m-%d %H:%M:%S%.f%:z")
    # pandas has no type for dates, so it keeps them as midnights.
    only_dates = (column.dt.truncate("1d") == column).all()
    return column.dt.to_string("%Y-%m-%d" if only_dates else "%Y-%m-%d %H:%M:%S%.f")


def _duration_text(duration: datetime.timedelta) -> str:
    minutes, seconds = divmod(abs(duration) // datetime.timedelta(seconds=1), 60)
    fraction = f".{abs(duration).microseconds:06}".rstrip(".0")
    sign = "-" if duration < datetime.timedelta() else ""
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction}"


def _json_text(value: Any) -> str:
    match value:
        case np.ndarray():
            return _json_text(value.tolist())
        case Mapping():
            members = (f"{_json_text(str(key))}: {_json_text(item)}" for key, item in value.items())
            return "{" + ", ".join(members) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(_json_text, value)) + "]"
        case None | JsonNumber() | int() | float() | Decimal() | np.number() | np.bool_():
            return value_text(value) or "null"
    return json.dumps(value_text(value), ensure_ascii=False)
