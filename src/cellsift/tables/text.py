"""Typed values as the text that a person would write for them."""

import datetime
import json
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import polars as pl

_MOMENT = "%Y-%m-%d %H:%M:%S%.f"
_MOST_DAYS = 90_000_000
"""From 1970, to about where Polars' calendar ends."""
_TICKS_IN_A_DAY = {None: 1, "ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


class JsonNumber(str):
    """A number from a JSON file, as it was written there."""


def column_text(column: pl.Series) -> pl.Series:
    """The column as text, with "" for null and NaN."""
    column, kind = column.alias(""), column.dtype
    if kind.is_float():
        text = _floats_text(column)
    elif kind in (pl.Date, pl.Datetime):
        text = _dates_text(column)
    elif kind == pl.Time:
        text = column.dt.to_string("%H:%M:%S%.f")
    elif kind == pl.Binary and is_opaque(column):
        text = column.bin.encode("hex")
    elif kind.is_nested() or kind in (pl.Duration, pl.Binary, pl.Object):
        text = text_series([value_text(value) for value in _listed(column)])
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


def offset_text(moments: pl.Series, offset: str) -> pl.Series:
    """Moments in UTC as the clocks show them at an offset such as +05:30."""
    shift = datetime.datetime.strptime(offset, "%z").utcoffset()
    clocks = moments.alias("").dt.replace_time_zone(None) + shift
    return clocks.dt.to_string(_MOMENT + offset)


def is_opaque(column: pl.Series) -> bool:
    """Whether it holds bytes that are mostly not text, as UUIDs and hashes are not."""
    if isinstance(column.dtype, pl.BaseExtension):
        return is_opaque(column.ext.storage())
    if column.dtype != pl.Binary:
        return False
    sample = column.drop_nulls().head(100).to_list()
    return 2 * sum("\ufffd" in value.decode(errors="replace") for value in sample) > len(sample)


def _floats_text(column: pl.Series) -> pl.Series:
    text = column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    rows = text.str.contains("e", literal=True).arg_true()
    if rows.is_empty():
        return text
    return text.scatter(rows, [number_text(float(number)) for number in text.gather(rows)])


def _dates_text(column: pl.Series) -> pl.Series:
    days = (
        column.to_physical().cast(pl.Float64)
        / _TICKS_IN_A_DAY[getattr(column.dtype, "time_unit", None)]
    )
    if (endless := (days.abs() > _MOST_DAYS).arg_true()).len():
        # DuckDB and PostgreSQL store these words as the largest numbers there are.
        words = ["infinity" if each > 0 else "-infinity" for each in days.gather(endless)]
        return _dates_text(column.clone().scatter(endless, None)).scatter(endless, words)
    if getattr(column.dtype, "time_zone", None):
        return column.dt.to_string(_MOMENT + "%:z")
    # pandas has no type for dates, so it keeps them as midnights.
    only_dates = (column.dt.truncate("1d") == column).all()
    return column.dt.to_string("%Y-%m-%d" if only_dates else _MOMENT)


def _listed(column: pl.Series) -> list[Any]:
    try:
        return column.to_list()
    except TypeError:
        # A map whose keys are nested is no dict, but it is a list of keys and values.
        return column.cast(_without_maps(column.dtype)).to_list()


def _without_maps(kind: Any) -> Any:
    match kind:
        case pl.Map():
            return pl.List(_without_maps(pl.Struct({"key": kind.key, "value": kind.value})))
        case pl.List() | pl.Array():
            return pl.List(_without_maps(kind.inner))
        case pl.Struct():
            return pl.Struct({each.name: _without_maps(each.dtype) for each in kind.fields})
    return kind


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
