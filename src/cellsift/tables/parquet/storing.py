"""A cell's new text as the value that its column stores."""

import json
from contextlib import suppress
from typing import Any

import numpy as np
import polars as pl

from cellsift.tables.parquet.file import Element, Physical
from cellsift.tables.parquet.pages import INT96_BYTES
from cellsift.tables.parquet.thrift import Struct
from cellsift.tables.typed_values import typed_values

_NANOSECONDS = {"ms": 10**6, "us": 10**3, "ns": 1}
_DAY = 86_400 * 10**9
_JULIAN_EPOCH = 2_440_588
# The numbers of converted types and of logical types in parquet.thrift.
_CONVERTED_UNITS = {6: _DAY, 7: 10**6, 8: 10**3, 9: 10**6, 10: 10**3}
_CONVERTED_JSON, _LOGICAL_JSON, _LOGICAL_DATE, _LOGICAL_CLOCKS, _UNIT = 19, 12, 6, (7, 8), 2
_LOGICAL_UNITS = {1: 10**6, 2: 10**3, 3: 1}
_BITS = {Physical.INT32: 32, Physical.INT64: 64}


def storable(
    texts: list[str], column: pl.Series, element: Struct, *, in_hex: bool
) -> dict[str, Any]:
    """The stored form of each text that the column's type can hold exactly. None is null."""
    if isinstance(column.dtype, pl.BaseExtension):
        column = column.ext.storage()
    kind = column.dtype
    stored: dict[str, Any] = {}
    is_text = kind in (pl.String, pl.Categorical, pl.Binary)
    for text in texts:
        with suppress(ValueError, OverflowError):
            if (
                not text
                and element.get(Element.REPETITION)
                and (kind != pl.String or column.has_nulls())
            ):
                stored[text] = None
            elif is_text:
                stored[text] = _bytes(text, element, in_hex)
    if not is_text:
        for text, value in _typed([text for text in texts if text], kind).items():
            with suppress(ValueError, OverflowError):
                stored[text] = _stored(value, element)
    return stored


def _typed(texts: list[str], kind: pl.DataType) -> dict[str, pl.Series]:
    """Each text that is a value of this kind, as a series of one."""
    if not texts or kind == pl.Null:
        return {}
    if (values := typed_values(pl.Series(texts), kind)) is not None:
        return {text: values.slice(at, 1) for at, text in enumerate(texts)}
    half = len(texts) // 2
    return _typed(texts[:half], kind) | _typed(texts[half:], kind) if half else {}


def _bytes(text: str, element: Struct, in_hex: bool) -> bytes:
    logical = element.get(Element.LOGICAL_TYPE, ())
    if _LOGICAL_JSON in logical or element.get(Element.CONVERTED_TYPE) == _CONVERTED_JSON:
        json.loads(text)
    stored = bytes.fromhex(text) if in_hex else text.encode()
    if element[Element.TYPE] == Physical.FIXED_BYTES and len(stored) != element[Element.LENGTH]:
        raise ValueError
    return stored


def _stored(value: pl.Series, element: Struct) -> Any:
    kind, physical = value.dtype, element[Element.TYPE]
    if isinstance(kind, pl.Enum):
        return value.item().encode()
    if kind == pl.Float16:
        return np.float16(value.item()).tobytes()
    number = value.to_physical().item()
    if physical in (Physical.BOOLEAN, Physical.FLOAT, Physical.DOUBLE):
        return number
    if kind in (pl.Date, pl.Datetime, pl.Time):
        unit = _DAY if kind == pl.Date else _NANOSECONDS[getattr(kind, "time_unit", "ns")]
        if physical == Physical.INT96:
            days, rest = divmod(number * unit, _DAY)
            return (days + _JULIAN_EPOCH << 64 | rest).to_bytes(INT96_BYTES, "little")
        number, rest = divmod(number * unit, _stored_unit(element) or unit)
        if rest:
            raise ValueError
    if physical in _BITS:
        # An unsigned number is stored as the signed one with the same bits.
        bits = number.to_bytes(
            _BITS[physical] // 8, "little", signed=not kind.is_unsigned_integer()
        )
        return int.from_bytes(bits, "little", signed=True)
    if kind != pl.Decimal:
        raise ValueError
    size = (
        element[Element.LENGTH]
        if physical == Physical.FIXED_BYTES
        else number.bit_length() // 8 + 1
    )
    return number.to_bytes(size, "big", signed=True)


def _stored_unit(element: Struct) -> int | None:
    """In nanoseconds."""
    logical = element.get(Element.LOGICAL_TYPE, ())
    if _LOGICAL_DATE in logical:
        return _DAY
    for clock in _LOGICAL_CLOCKS:
        if clock in logical:
            return _LOGICAL_UNITS[next(iter(logical[clock][_UNIT].fields))]
    return _CONVERTED_UNITS.get(element.get(Element.CONVERTED_TYPE))
