"""How people write numbers."""

import numpy as np
import polars as pl

from cellsift.support.arrays import Floats
from cellsift.values.texts import Texts

_AFFIX = r"[^\d\s.,+\-−]"
_NUMBER = rf"^\s*[-+−]?{_AFFIX}{{0,3}} ?[-+−]?(?:\d[\d.,'’\s]*|[.,]\d+)(?:{_AFFIX}[^\d]{{0,11}})?$"


def uses_decimal_comma(texts: pl.Series) -> bool:
    """Whether more of these can only be read with a decimal comma than only with a point."""
    digits = r"(?:\d{1,2}|\d{4,})\D*$"
    comma = texts.str.contains(rf"\d,{digits}|\.\d{{3}}[.,]\d|^\D*0,\d").sum()
    point = texts.str.contains(rf"\d\.{digits}|,\d{{3}}[.,]\d|^\D*0\.\d").sum()
    return comma > point


def to_number(text: pl.Expr, decimal_comma: bool = False) -> pl.Expr:
    """The number in `1,200.50`, `$5` or `12 oz`; null where the text is no such thing."""
    mark = "," if decimal_comma else "."
    # The hyphen of `SO-1001` is no minus sign.
    bare = text.str.replace("−", "-", literal=True).str.replace_all(
        rf"^\s*\pL+-|[^\d\-{mark}]|[\-{mark}][^\d]*[^\d{mark}]$|[\-{mark}]$", ""
    )
    if decimal_comma:
        bare = bare.str.replace(",", ".", literal=True)
    return pl.when(text.str.contains(_NUMBER)).then(bare.cast(pl.Float64, strict=False))


def read_numbers(texts: Texts, decimal_comma: bool) -> Floats:
    """NaN where a text is no number."""
    numbers = np.full(len(texts), np.nan)
    if not decimal_comma:
        numbers[:] = texts.series.cast(pl.Float64, strict=False).to_numpy()
    if len(rest := np.flatnonzero(np.isnan(numbers) & (texts.lengths > 0))):
        dressed = texts.clipped.gather(rest).to_frame("text")
        numbers[rest] = dressed.select(to_number(pl.col("text"), decimal_comma))[:, 0]
    numbers[abs(numbers) > 1e100] = np.nan
    return numbers
