"""Text as the values of a type, wherever that changes nothing in what it says."""

from contextlib import suppress
from datetime import datetime
from decimal import Decimal, InvalidOperation

import polars as pl

from cellsift.tables.text import column_text

_TRUTHS = {"true": True, "false": False}


def typed_values(new: pl.Series, kind: pl.DataType) -> pl.Series | None:
    """The new values as `kind`, or None if that would change what any of them says."""
    text = nulled(new)
    try:
        if kind == pl.Boolean:
            return text.str.to_lowercase().replace_strict(_TRUTHS, return_dtype=kind)
        if isinstance(kind, pl.Datetime):
            values = text.str.to_datetime(time_unit=kind.time_unit, time_zone=kind.time_zone)
        elif kind == pl.Time:
            values = text.str.to_time("%H:%M:%S%.f")
        elif kind == pl.Date:
            values = text.str.to_date("%Y-%m-%d")
        elif text.null_count() == len(text):
            values = pl.Series(dtype=kind).extend_constant(None, len(text))
        elif kind.is_nested():
            values = text.str.json_decode(kind)
        else:
            values = text.cast(kind)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    shown = column_text(values)
    differing = pl.DataFrame({"new": new, "shown": shown}).filter(shown != new).unique()
    return values if all(_same_value(*pair) for pair in differing.iter_rows()) else None


def retyped(text: pl.Series, kind: pl.DataType | None) -> pl.Series:
    """The column in its source's type if every value fits, and otherwise as text.

    `Unknown` stands for the bare values of a source that does not say which sort they are.
    """
    candidates = [] if kind is None else [kind]
    if kind == pl.Unknown:
        candidates = [pl.Int64(), pl.Float64(), pl.Boolean()]
    elif kind == pl.Decimal:
        scale = text.str.extract(r"\.(\d+)").str.len_bytes().fill_null(0).to_numpy().max(initial=0)
        candidates = [pl.Decimal(38, min(int(scale), 38))]
    fitting = (typed_values(text, each) for each in candidates)
    return next((each for each in fitting if each is not None), text).alias(text.name)


def _same_value(new: str, shown: str) -> bool:
    """Whether two spellings differ only as `12.50` and `12.5` do; `007` is not `7`."""
    with suppress(InvalidOperation):
        return Decimal(new) == Decimal(shown) and not (new[0] == "0" and new[1:2].isdigit())
    with suppress(ValueError):
        return datetime.fromisoformat(new) == datetime.fromisoformat(shown)
    return False


def nulled(text: pl.Series) -> pl.Series:
    return text.alias("").replace("", None)


def scattered(column: pl.Series, rows: pl.Series, values: pl.Series) -> pl.Series:
    """Unlike `Series.scatter`, this works for every type."""
    places = pl.int_range(len(column), len(column) + len(rows), eager=True)
    order = pl.int_range(len(column), eager=True).scatter(rows, places)
    return column.clone().append(values).gather(order)
